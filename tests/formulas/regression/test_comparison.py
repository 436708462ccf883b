import numpy as np
import pytest

from benchmarks.groups import panel
from benchmarks.series import months
from sheetfit.formulas import evaluate
from tests.support.data import column, columns_of, grid, public_frame
from tests.support.tables import as_table, call

RANDOM = np.random.default_rng(0)
PRICE, JUNK = RANDOM.uniform(1, 9, (2, 25))
UNITS = 900 * PRICE**-1.5 * np.exp(RANDOM.normal(0, 0.05, 25))


def refitted_error(y, x, options):
    """Leave each row out in turn, and predict it."""
    predictions = [
        evaluate("LR_PREDICT", [*y[:row], [None], *y[row + 1 :]], x, None, options)[row][0]
        for row in range(1, len(y))
    ]
    return np.sqrt(np.mean((np.ravel(y[1:]) - predictions) ** 2))


@pytest.mark.parametrize("given", [None, "log=y+#1, degree=2", "intercept=false"])
@pytest.mark.parametrize(
    "names", [["Price", "Junk"], ["a=b", "x"], ["Same", "same"], ["Cost, net", "X1"]]
)
def test_each_row_is_what_its_options_select(names, given):
    y, x = column("Units", *UNITS), [names, *np.c_[PRICE, JUNK - 5].tolist()]
    _, *rows = evaluate("LR_COMPARE", y, x, given)
    assert len(rows) >= 8
    assert [row[2] for row in rows] == sorted(row[2] for row in rows)
    for _, options, error, adjusted_r2, _ in rows:
        assert error == pytest.approx(refitted_error(y, x, options), rel=1e-9)
        assert adjusted_r2 == pytest.approx(evaluate("LR_ADJR2", y, x, options), rel=1e-13)


def test_the_true_model_wins_and_impossible_logs_are_passed_over():
    table = evaluate("LR_COMPARE", column(*UNITS), column(*PRICE))
    assert table[1][:2] == ["Log of both", "log=both"]
    negative = evaluate("LR_COMPARE", column(*(UNITS - 100)), column(*(PRICE - 5)))
    assert sorted(columns_of(negative)["Options"]) == ["degree=1", "degree=2", "degree=3"]


def test_advertising_is_better_without_newspaper():
    frame = public_frame("Advertising.csv")
    options = columns_of(evaluate("LR_COMPARE", grid(frame.sales), grid(frame.iloc[:, :3])))[
        "Options"
    ]
    assert options.index("omit=newspaper") < options.index("degree=1") < options.index("omit=TV")


@pytest.mark.parametrize(
    "options",
    [
        "omit=Month",
        "omit=Month, log=y, degree=2, weights=Year",
        "omit=Month, intercept=false",
        "omit=Month, absorb=Year",
        "time=Month, log=both",
    ],
)
def test_a_rival_without_a_column_scores_as_it_does_when_fitted_by_itself(options):
    frame = panel(0, 6, 20).sample(frac=1, random_state=0).assign(Month=months(120))
    frame = frame.assign(Twice=2 * frame.Price, Region=frame.State.isin(["State 0", "State 1"]))
    frame["Region"] = frame.Region.map({True: "North", False: "South"})
    rivals = as_table(call("LR_COMPARE", frame, "Sales", options))
    smaller = rivals[rivals.index.str.startswith("Without")]
    assert len(smaller) >= 5
    for _, (own, error, adjusted, _) in smaller.iterrows():
        alone = as_table(call("LR_COMPARE", frame, "Sales", own))
        (found,) = alone[alone.Options == own].to_numpy()
        assert list(found[1:3]) == pytest.approx([error, adjusted])
