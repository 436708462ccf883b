import pytest

from sheetfit.cells.errors import CellError, RefusalError
from sheetfit.cells.options import OPTIONS
from sheetfit.cells.options.option_text import options_text, read_options
from sheetfit.cells.options.regression import RegressionSpec
from sheetfit.cells.options.specs import (
    AdSpendSpec,
    ForecastSpec,
    spec_from,
    values_in,
)
from sheetfit.core.regression.settings import Settings
from sheetfit.formulas.catalog import CATALOG
from sheetfit.reports.kinds import REPORTS


@pytest.mark.parametrize(
    "given",
    [
        "level=90%, intercept=false",
        " LEVEL = 0.9 ; Intercept = FALSE, ",
        "level=0,9,intercept=false",
        "level=90 intercept=false",
        [["level", 0.9], ["Intercept", False], [None, None]],
        [["level", "intercept"], ["90 %", "false"]],
        [["level=.9"], ["intercept=false"]],
    ],
)
def test_spellings_agree(given):
    assert read_options(given, RegressionSpec, OPTIONS, "f") == RegressionSpec(
        level=0.9, settings=Settings(intercept=False)
    )


@pytest.mark.parametrize("given", [None, "", " ", [[None]]])
def test_nothing_gives_the_defaults(given):
    assert read_options(given, RegressionSpec, OPTIONS, "f") == RegressionSpec()


def test_a_term_may_hold_commas_and_spaces():
    assert (
        read_options("term=Spend, net, header=true", RegressionSpec, OPTIONS, "f").term
        == "Spend, net"
    )


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("intercpt=false", "unknown to LR_R2; the nearest is intercept"),
        ("level=90%", "doesn't apply to LR_R2"),
        ("intercept=maybe", "use true or false"),
        ("intercept=true, intercept=false", "two values"),
        ("intercept", "name=value"),
        (False, "name=value"),
        ([["intercept", None]], "name=value"),
        (CellError("#REF!"), "holds the error"),
    ],
)
def test_refusals(given, message):
    with pytest.raises(RefusalError, match=message):
        read_options(given, RegressionSpec, RegressionSpec.NAMES, "LR_R2")


@pytest.mark.parametrize("level", ["0", "1", "5", "100%", "-0.5", "nan", ""])
def test_a_level_must_be_a_share(level):
    with pytest.raises(RefusalError, match="such as 95%"):
        read_options(f"level={level}", RegressionSpec, OPTIONS, "f")


@pytest.mark.parametrize(
    ("text", "name", "value"),
    [
        ("margin=33.333%", "margin", 0.33333),
        ("margin=1", "margin", 1),
        ("margin=40", "margin", 0.4),
        ("budget=$60,000", "budget", 60_000),
        ("budget=1,250,000", "budget", 1_250_000),
        ("value=0.00001", "value", 1e-5),
        ("value=1.1250", "value", 1.125),
        ("lags=1,000", "lags", 1000),
    ],
)
def test_numbers_are_read_as_typed_and_written_so_as_to_read_back(text, name, value):
    kind = RegressionSpec if name == "lags" else AdSpendSpec
    spec = read_options(text, kind, OPTIONS, "f")
    assert values_in(spec) == {name: value}
    assert read_options(options_text(spec), kind, OPTIONS, "f") == spec


@pytest.mark.parametrize(
    "text",
    [
        "budget=60,000",
        "budget=60,500",
        "value=2.000",
        "budget=-5",
        "value=5%",
        "margin=120%",
        "lags=0.002",
    ],
)
def test_a_doubtful_or_impossible_amount_is_refused(text):
    with pytest.raises(RefusalError, match="can't be"):
        read_options(text, AdSpendSpec, OPTIONS, "f")


def test_a_forecast_s_choice_of_no_log_is_written_down():
    assert (
        options_text(read_options("periods=3, log=none", ForecastSpec, OPTIONS, "f"))
        == "log=none, periods=3"
    )


def test_every_option_that_is_taken_has_a_place_in_its_spec():
    takers = [(function.spec, function.options) for function in CATALOG.values()]
    takers += [(kind.spec, kind.spec.NAMES + kind.extra_options) for kind in REPORTS.values()]
    for kind, names in takers:
        for name in names:
            assert values_in(spec_from(kind, {name: "given"})) == {name: "given"}
