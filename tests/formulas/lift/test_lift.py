import numpy as np
import pandas as pd
import pytest

from sheetfit.formulas import Area, CellError, Place, Range, evaluate
from tests.support.regions import (
    BEFORE,
    END,
    LENGTH,
    MONDAY,
    NAMES,
    START,
    arguments,
    figures,
    regions,
)

SALES = regions(1500)
FOUND = figures(SALES)
DETECTABLE = "Smallest detectable lift"


def changed(row, name, value):
    frame = SALES.astype(object)
    frame.loc[frame.index[row], name] = value
    return frame


def test_the_table_has_its_published_rows():
    usual = ["Statistic", "Lift", "Lower", "Upper", "Lift %", "p", DETECTABLE]
    assert [row[0] for row in evaluate("LR_LIFT", *arguments(SALES), START)] == usual
    assert list(figures(SALES, spend=1)) == [*usual[1:], "ROAS", "ROAS lower", "ROAS upper"]


@pytest.mark.parametrize("lift", [0, 700])
def test_regions_in_exact_proportion_give_the_exact_lift(lift):
    frame = SALES.assign(North=100 + 0.5 * SALES[NAMES[1:]].sum(axis=1))
    baseline = frame["North"].iloc[BEFORE:].sum()
    frame.iloc[BEFORE:, 0] += lift
    found = figures(frame)
    assert found["Lift"] == pytest.approx(LENGTH * lift, abs=1e-6 * baseline)
    assert found["Lift %"] == pytest.approx(LENGTH * lift / baseline, abs=1e-6)
    assert (found["Lower"] > 0, found["Upper"] > 0) == (lift > 0, True)


@pytest.mark.parametrize("control", [NAMES[1:], ()])
def test_a_planted_lift_moves_the_estimate_by_as_much(control):
    none, some = (figures(regions(lift), control=control) for lift in (0, 1500))
    for name in ("Lift", "Lower", "Upper"):
        assert some[name] - none[name] == pytest.approx(LENGTH * 1500)


def test_intervals_cover_the_truth_and_a_detectable_lift_is_found():
    runs = [figures(regions(seed=seed)) for seed in range(80)]
    assert np.mean([run["Lower"] < 0 < run["Upper"] for run in runs]) >= 0.9
    assert 0.7 <= np.mean([run["Lower"] + run[DETECTABLE] > 0 for run in runs]) <= 0.95


def test_p_is_the_level_at_which_the_interval_reaches_zero():
    level = 1 - figures(regions(300))["p"]
    found = figures(regions(300), options=f"level={level:.12f}")
    assert min(abs(found["Lower"]), abs(found["Upper"])) < 1e-3


@pytest.mark.parametrize(("lift", "spend"), [(1500, 4000), (-1500, -4000)])
def test_roas_is_the_lift_over_the_spend_in_a_pause_too(lift, spend):
    found = figures(regions(lift), spend=spend, options="value=2")
    bounds = sorted(2 * found[name] / spend for name in ("Lower", "Upper"))
    assert [found["ROAS lower"], found["ROAS upper"]] == pytest.approx(bounds)
    assert found["ROAS"] == pytest.approx(2 * found["Lift"] / spend)
    assert 0 < bounds[0] < 2 * LENGTH * 1500 / 4000 < bounds[1]


def test_tested_regions_are_added_up():
    both = figures(SALES, test=NAMES[:2], control=NAMES[2:])
    summed = SALES.assign(North=SALES["North"] + SALES["South"])
    assert both == pytest.approx(figures(summed, control=NAMES[2:]))


@pytest.mark.parametrize(
    "control", [None, "", [[None]] * 59, Range([Area([], 1_048_576, 2, Place(1, 9))])]
)
def test_with_an_empty_control_the_baseline_is_the_forecast(control):
    test, _, dates = arguments(SALES)
    ahead = evaluate("LR_FORECAST", test[: BEFORE + 1], dates[: BEFORE + 1], LENGTH)[1:]
    found = dict(evaluate("LR_LIFT", test, control, dates, START))
    actual = SALES["North"].iloc[BEFORE:].sum()
    assert found["Lift"] == pytest.approx(actual - sum(row[1] for row in ahead))
    assert found[DETECTABLE] > 2 * FOUND[DETECTABLE]


@pytest.mark.parametrize("control", [NAMES[1:], ()])
def test_a_planned_test_gives_only_the_smallest_lift(control):
    plan = figures(SALES[:BEFORE], START, END, 500, control=control)
    smallest = plan.pop(DETECTABLE)
    assert smallest == pytest.approx(figures(SALES, control=control)[DETECTABLE], rel=0.3)
    assert set(plan.values()) == {CellError("#N/A")}
    assert "starts after the last row" in plan["ROAS"].reason
    later = figures(SALES[:BEFORE], "2026-03-01", "2026-04-11", control=control)
    assert later[DETECTABLE] == smallest


def test_rows_after_the_end_and_their_order_change_nothing():
    assert figures(changed(-1, "South", None), end="2026-01-26") == figures(SALES[:-2])
    assert figures(SALES.sample(frac=1, random_state=0)) == FOUND


def test_a_row_of_totals_is_left_out_and_a_table_may_run_across():
    test, control, dates = arguments(SALES)
    sums = SALES.sum().tolist()
    ranges = [*test, sums[:1]], [*control, sums[1:]], [*dates, ["Total"]]
    assert dict(evaluate("LR_LIFT", *ranges, START)[1:]) == FOUND
    turned = (list(map(list, zip(*cells, strict=True))) for cells in (test, control, dates))
    assert dict(evaluate("LR_LIFT", *turned, START)[1:]) == pytest.approx(FOUND)


@pytest.mark.parametrize(
    ("dates", "start", "end"),
    [
        (None, MONDAY + 7 * BEFORE, [[END]]),
        (None, "5 Jan 2026", "2026-02-15"),
        (None, "2025-12-30", END),
        (None, START, [[None]]),
        (range(1, 59), 53, "58"),
        (SALES.index.strftime("%d/%m/%Y"), "05/01/2026", "09/02/2026"),
        (list(map(int, SALES.index.strftime("%G%V"))), 202602, 202607),
        (list(map(int, SALES.index.strftime("%Y%m%d"))), 20260105, END),
        (SALES.index.strftime("%G-W%V"), "2026-W02", None),
        ([f"Q{n % 4 + 1} {2000 + n // 4}" for n in range(58)], "2013 Q1", "Q2 2014"),
        (range(1960, 2018), 2012, 2017),
    ],
)
def test_start_and_end_may_be_written_as_the_dates_are(dates, start, end):
    assert figures(SALES, start, end, dates=dates) == FOUND


def test_a_workbook_that_counts_from_1904():
    test, control, dates = arguments(SALES)
    earlier = [dates[0], *([day - 1462] for (day,) in dates[1:])]
    cells = Range([Area(earlier, 59, 1, Place(1, 1))], date1904=True)
    for start in (START, earlier[BEFORE + 1][0]):
        assert dict(evaluate("LR_LIFT", test, control, cells, start)[1:]) == FOUND


def test_working_days_may_have_a_holiday_but_not_a_missing_week():
    days = SALES.set_axis(pd.bdate_range("2025-10-23", periods=58))
    assert figures(days.drop(days.index[-3]))["Lower"] > 0
    assert "has a gap" in figures(days.drop(days.index[-5:-1])).reason


def test_options_settle_blanks_and_zeros():
    skipped = figures(changed(9, "East", None), options="blanks=skip")
    assert skipped == figures(SALES.drop(SALES.index[9]))
    zero = figures(changed(9, "East", None), options="blanks=zero")
    assert zero == figures(changed(9, "East", 0))
    assert figures(changed(-1, NAMES, 0), options="zeros=skip") == figures(SALES[:-1])
    kept = figures(changed(-1, "North", 0), options="zeros=keep")
    assert kept["Lift"] == pytest.approx(FOUND["Lift"] - SALES["North"].iloc[-1])


def test_a_baseline_of_losses_has_no_percentage():
    found = figures(SALES.assign(North=SALES["North"] - 50_000))
    assert found["Lower"] < LENGTH * 1500 < found["Upper"]
    assert "not above zero" in found["Lift %"].reason


@pytest.mark.parametrize(
    ("frame", "given", "reason"),
    [
        (SALES, {"control": NAMES}, '"North" is in both test and control'),
        (SALES, {"test": ["North", "North"]}, '"North" is twice in test'),
        (SALES.assign(All=SALES.sum(axis=1)), {"control": [*NAMES[1:], "All"]}, '"All" in control'),
        (SALES.assign(East="shut"), {}, '"East" in control holds words'),
        (SALES.assign(East=0), {}, '"East" is zero in every row'),
        (SALES.assign(North=0), {}, "has no baseline"),
        (SALES.assign(East=MONDAY + 7 * np.arange(58)), {}, "holds the dates"),
        (changed(9, "East", None), {}, '"East" has a gap at row 11, column 2 of control'),
        (changed(-1, "North", "n/a"), {"options": "blanks=skip"}, '"North" has a gap at row 59'),
        (changed(9, "East", CellError("#REF!")), {}, "holds the error #REF!"),
        (changed(-2, "West", 0), {}, '"West" is zero at row 58'),
        (changed(-1, NAMES, 0), {}, "zeros=skip"),
        (SALES.drop(SALES.index[-3]), {}, "no data for 2026-01-26"),
        (SALES.drop(SALES.index[BEFORE]), {}, "no data for 2026-01-05"),
        (pd.concat([SALES, SALES[3:4]]), {}, "is repeated"),
        (SALES[35:], {}, "a test of 6 weeks needs at least 18 before it, but has 17"),
        (SALES[:2], {}, "has 2 in all"),
        (SALES, {"start": "2024-01-01"}, "No row comes before start"),
        (SALES, {"start": "2026-01-07"}, "start falls between the rows of 2026-01-05 and"),
        (SALES, {"end": "2026-01-28"}, "end falls between the rows of 2026-01-26 and"),
        (SALES, {"end": "2025-12-01"}, "end is earlier than start"),
        (SALES, {"end": "2026-02-16"}, "The data stops at 2026-02-09, before end"),
        (SALES, {"start": "2026-03-02"}, "give its end too"),
        (SALES, {"start": "2026-03-02", "end": "2062-04-06"}, "check start and end"),
        (SALES, {"start": "1/5/2026"}, "either way round"),
        (SALES, {"start": "soon"}, "a date"),
        (SALES, {"start": [[None]]}, "start is missing"),
        (SALES, {"start": [[START], [END]]}, "start must be one date"),
        (SALES, {"dates": range(1, 59)}, "give start as a number"),
        (SALES, {"spend": 0}, "other than 0"),
        (SALES, {"spend": [[1], [2]]}, "one amount"),
        (SALES, {"options": "value=20"}, "give spend too"),
    ],
)
def test_bad_input_is_refused_by_its_cause(frame, given, reason):
    assert reason in figures(frame, **given).reason
