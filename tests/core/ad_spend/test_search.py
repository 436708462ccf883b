import numpy as np
import pytest
from scipy.optimize import lsq_linear

from sheetfit.cells.ad_spend.reader import read_ad_spend
from sheetfit.cells.options.specs import TableReading
from sheetfit.core.ad_spend import estimation
from sheetfit.core.ad_spend.search import Linearisation, least_squares_within
from sheetfit.core.ad_spend.selection import concave_estimate
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.formulas.sample_sheet import sample_range
from tests.support.scipy_search import scipy_search

NO_BOUNDS = np.full(2, -np.inf), np.full(2, np.inf)


def rosenbrock(point):
    x, y = point
    return Linearisation(
        np.array([10 * (y - x * x), 1 - x]), lambda: np.array([[-20 * x, 10], [-1, 0]])
    )


def test_the_search_keeps_to_its_bounds():
    tried = []

    def misses(point):
        tried.append(point)
        return Linearisation(point - [0.5, 3.0], lambda: np.eye(2))

    found = least_squares_within(misses, *np.array([[9, 0.1], [0, 0], [1, 2]]))
    assert found == pytest.approx([0.5, 2.0], abs=1e-3)
    assert ((np.array(tried) >= 0) & (np.array(tried) <= [1, 2])).all()


def test_it_follows_a_curved_valley_to_its_floor_or_to_a_bound():
    start = np.array([-1.2, 1.0])
    assert least_squares_within(rosenbrock, start, *NO_BOUNDS) == pytest.approx([1, 1])
    bounded = least_squares_within(rosenbrock, start, NO_BOUNDS[0], np.array([0.5, np.inf]))
    assert bounded == pytest.approx([0.5, 0.25], abs=1e-4)


@pytest.mark.parametrize("seed", range(20))
def test_it_finds_scipys_least_sum_of_squares_among_overlapping_columns(seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=(40, 8)) + 3 * random.normal(size=(40, 1))
    y = x @ random.normal(0.5, 1, 8) + random.normal(size=40)
    found = least_squares_within(
        lambda point: Linearisation(x @ point - y, lambda: x), np.zeros(8), np.zeros(8), np.ones(8)
    )
    least = 2 * lsq_linear(x, y, (0, 1), method="bvls").cost
    assert np.sum((x @ found - y) ** 2) == pytest.approx(least, rel=1e-4)


def test_it_steps_back_from_a_point_that_has_no_value():
    def logs(point):
        value = np.log(point[0]) if point[0] > 0 else np.nan
        return Linearisation(np.array([value]), lambda: np.array([[1 / point[0], 0]]))

    assert least_squares_within(logs, np.array([50.0, 7.0]), *NO_BOUNDS) == pytest.approx([1, 7])


def test_the_references_returns_are_those_of_scipys_best_fit(monkeypatch):
    cells = sample_range("F", "F", 27), sample_range("G", "H", 27), sample_range("E", "E", 27)
    history = read_ad_spend(*cells, None, TableReading()).history
    with quiet_arithmetic():
        rough = concave_estimate(history, False, np.ones(2, dtype=bool))
        ours = estimation.as_model(rough).response.returns(history.spend).sum(axis=0)
        monkeypatch.setattr(
            estimation, "least_squares_within", lambda *given: scipy_search(*given[:4], 1e-15)
        )
        best = estimation.as_model(rough).response.returns(history.spend).sum(axis=0)
    assert ours == pytest.approx(best, rel=1e-6)
