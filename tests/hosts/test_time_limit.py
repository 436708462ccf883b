"""Formulas stop at a deadline. The clock here moves only when a test moves it, or when read."""

import numpy as np
import pytest

import sheetfit
from sheetfit.analyses.cache import RECENT
from sheetfit.analyses.regression import result as regression
from sheetfit.cells.errors import ERROR_NUMBERS, NUM
from sheetfit.core import deadline
from sheetfit.core.deadline import TimeLimitError, check_deadline, time_limit
from sheetfit.core.errors import FitError
from sheetfit.core.regression import comparison
from sheetfit.formulas import CATALOG, evaluate
from sheetfit.formulas.reference import example_arguments
from sheetfit.hosts.calls import ADDIN_SECONDS, calculate, explain

STOPPED = [[ERROR_NUMBERS[NUM]]]
X = np.random.default_rng(0).uniform(1, 9, (30, 3))
Y = X.sum(axis=1, keepdims=True) + np.random.default_rng(1).normal(size=(30, 1))


class Clock:
    def __init__(self):
        self.now, self.tick, self.readings = 0.0, 0.0, 0

    def __call__(self):
        self.readings += 1
        self.now += self.tick
        return self.now


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(deadline, "monotonic", clock)
    monkeypatch.setattr(deadline, "_RETRY_AT", {})
    RECENT.clear()
    return clock


def slowed(monkeypatch, clock, module, seconds):
    """Gives a list with an entry for each fit that the module begins."""
    fits, work = [], module.fit_sample

    def slow(*given):
        fits.append(given)
        clock.now += seconds
        return work(*given)

    monkeypatch.setattr(module, "fit_sample", slow)
    return fits


def sent(*arguments):
    """As a spreadsheet sends them, in new objects each time."""
    return [
        [(a if isinstance(a, str) else tuple(map(tuple, np.asarray(a).tolist())),)]
        for a in arguments
    ]


def readings_for(clock, name, *arguments):
    RECENT.clear()
    clock.readings = 0
    with time_limit(1):
        evaluate(name, *arguments)
    return clock.readings


def test_a_slow_formula_is_refused_with_a_reason(monkeypatch, clock):
    slowed(monkeypatch, clock, regression, 61)
    assert explain("LR_R2", sent(Y, X)) == [
        [
            "LR_R2 gives #NUM!: The calculation was stopped after 60 seconds; use fewer rows or "
            "columns, or the command line or Python, which have no time limit."
        ]
    ]


def test_a_formula_within_the_limit_is_answered(monkeypatch, clock):
    slowed(monkeypatch, clock, regression, 59)
    assert calculate("LR_R2", sent(Y, X)) == [[evaluate("LR_R2", Y.tolist(), X.tolist())]]


def test_python_has_no_limit_even_for_a_fit_that_was_just_stopped(monkeypatch, clock):
    slowed(monkeypatch, clock, regression, 1000)
    assert calculate("LR_R2", sent(Y, X)) == STOPPED
    clock.readings = 0
    assert evaluate("LR_R2", Y.tolist(), X.tolist()) == pytest.approx(sheetfit.fit(Y, X).r2)
    assert clock.readings == 0


CALLS = {name: (name, *example_arguments(function)) for name, function in CATALOG.items()} | {
    "windows fitted one by one": ("LR_ROLLING", Y.tolist(), X.tolist(), 28, "method=gd"),
    "groups fitted one by one": ("LR_BY", Y.tolist(), X.tolist(), [["a"], ["b"]] * 15, "method=gd"),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_a_stop_at_any_check_gives_no_result_and_spoils_no_later_one(call, clock):
    """Several functions carry on after a fit fails, and must not take a stop for that."""
    whole = evaluate(*call)
    clock.readings = 0
    RECENT.clear()
    with time_limit(1):
        evaluate(*call)
        check_deadline()
    readings, clock.tick = clock.readings, 1.0
    assert readings > 2
    for seconds in np.unique(np.linspace(0, readings - 1, 25).astype(int)).tolist():
        RECENT.clear()
        deadline._RETRY_AT.clear()
        result = whole
        with pytest.raises(TimeLimitError), time_limit(seconds):  # noqa: PT012
            result = evaluate(*call)
            clock.now += readings
            check_deadline()
        assert result == whole
        assert evaluate(*call) == whole


def test_a_stop_is_no_refusal_until_the_outermost_limit():
    def carry_on():
        try:
            with time_limit(1000):
                check_deadline()
        except Exception:
            pytest.fail("The stop was caught.")

    with pytest.raises(FitError, match="stopped after 0 seconds"), time_limit(0):
        carry_on()
    check_deadline()


def test_explaining_a_stopped_formula_does_not_wait_again(monkeypatch, clock):
    fits = slowed(monkeypatch, clock, comparison, 25)
    assert calculate("LR_COMPARE", sent(Y, X)) == STOPPED
    assert len(fits) == 3
    assert (
        "60 seconds, and is not tried again for 5 minutes"
        in explain("LR_COMPARE", sent(Y, X))[0][0]
    )
    assert calculate("LR_COMPARE", sent(Y, X)) == STOPPED
    assert len(fits) == 3
    # The fit that they share was finished.
    assert calculate("LR_R2", sent(Y, X)) != STOPPED


def test_formulas_that_share_a_stopped_fit_wait_once(monkeypatch, clock):
    fits = slowed(monkeypatch, clock, regression, ADDIN_SECONDS)
    assert calculate("LR_R2", sent(Y, X)) == STOPPED
    assert calculate("LR_SLOPE", sent(Y, X, "term=X2")) == STOPPED
    for row in X:
        assert calculate("LR_PREDICT", sent(Y, X, [row])) == STOPPED
    assert len(fits) == 1


def test_other_cells_or_options_are_tried(monkeypatch, clock):
    fits, words = slowed(monkeypatch, clock, regression, ADDIN_SECONDS), [["a"], ["b"]] * 15
    calls = [(Y, X), (Y[::-1], X), (Y, X, "degree=2"), (Y, words), (Y, words[::-1])]
    for call in calls:
        calculate("LR_R2", sent(*call))
    assert len(fits) == len(calls)


def test_a_stopped_formula_is_tried_again_however_often_it_was_refused(monkeypatch, clock):
    with monkeypatch.context() as busy:
        slowed(busy, clock, regression, ADDIN_SECONDS)
        assert calculate("LR_R2", sent(Y, X)) == STOPPED
    for _ in range(deadline.RETRY_MINUTES):
        assert calculate("LR_R2", sent(Y, X)) == calculate("LR_MSE", sent(Y, X)) == STOPPED
        clock.now += 60
    assert STOPPED not in (calculate("LR_R2", sent(Y, X)), calculate("LR_MSE", sent(Y, X)))


def test_a_fit_that_only_began_late_is_not_held_back(monkeypatch, clock):
    def report():
        clock.now += 59
        evaluate("LR_R2", Y.tolist(), X.tolist())

    slowed(monkeypatch, clock, regression, 2)
    with pytest.raises(TimeLimitError), time_limit(ADDIN_SECONDS):
        report()
    assert calculate("LR_R2", sent(Y, X)) != STOPPED


def test_longer_loops_check_more_often(clock):
    def descent(steps):
        return readings_for(clock, "LR_DESCENT", Y.tolist(), X.tolist(), f"rate=1e-6, {steps=}")

    def amounts(rows):
        texts = [[f"${row}.50"] for row in range(rows)]
        return readings_for(clock, "LR_AUDIT", texts, texts)

    def forecast(rows):
        y = np.random.default_rng(0).uniform(5, 9, (rows, 1)).tolist()
        return readings_for(clock, "LR_FORECAST", y, [[45_000.0 + n] for n in range(rows)], 3)

    assert descent(1000) > descent(500) + 100
    assert amounts(400) > amounts(200) + 100
    assert forecast(400) > forecast(200) + 100


@pytest.mark.parametrize("button", ["FitLine", "LR_SLOPE"])
def test_a_button_stops_too_and_adds_nothing(monkeypatch, clock, excel, button):
    slowed(monkeypatch, clock, regression, 61)
    (message,) = excel.press(button)
    assert "stopped after 60 seconds" in message
    assert excel.sheet_names() == ["Sheet1"]
    assert excel.evaluate("ActiveSheet.UsedRange.Address") == "$A$1:$B$6"
