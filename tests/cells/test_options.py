import pytest

from sheetfit.cells.errors import CellError, RefusalError
from sheetfit.cells.options import FIT_OPTIONS, OPTIONS, Options, read_options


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
    assert read_options(given, OPTIONS, "f") == Options(level=0.9, intercept=False)


@pytest.mark.parametrize("given", [None, "", " ", [[None]]])
def test_nothing_gives_the_defaults(given):
    assert read_options(given, OPTIONS, "f") == Options()


def test_a_term_may_hold_commas_and_spaces():
    assert read_options("term=Spend, net, header=true", OPTIONS, "f").term == "Spend, net"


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
        read_options(given, FIT_OPTIONS, "LR_R2")


@pytest.mark.parametrize("level", ["0", "1", "5", "100%", "-0.5", "nan", ""])
def test_a_level_must_be_a_share(level):
    with pytest.raises(RefusalError, match="such as 95%"):
        read_options(f"level={level}", OPTIONS, "f")
