import numpy as np
import pytest
from scipy import stats
from statsmodels.regression.linear_model import GLS

from sheetfit.core.lift import controls
from sheetfit.core.lift.placebos import Counterfactual, Placebos
from tests.support.regions import BEFORE, LENGTH, regions


def test_one_candidate_predicts_as_generalised_least_squares_does(monkeypatch):
    """With one penalty and one kind of error, each path is Goldberger's best linear prediction."""
    monkeypatch.setattr(controls, "_RIDGES", (1.5,))
    monkeypatch.setattr(controls, "_LASTING", [(0.3, 0.7)])
    sales, periods = regions().to_numpy(), np.arange(BEFORE + LENGTH)
    found = controls.from_controls(sales[:BEFORE, 0], sales[:, 1:], periods, LENGTH)

    size, fixed, own = controls._features(sales[:, 1:], BEFORE)
    lasting = 0.3 * 0.7 ** abs(periods[:, None] - periods) / (1 - 0.7**2)
    sigma, y = np.eye(len(periods)) + lasting + 1.5 * own @ own.T, sales[:, 0] / size
    for origin, path in ((20, found.placebos.paths[20 - 6]), (BEFORE, found.baseline)):
        past, span = slice(origin), slice(origin, origin + LENGTH)
        fit = GLS(y[past], fixed[past], sigma[past, past]).fit()
        carried = np.linalg.solve(sigma[past, past], sigma[past, span]).T
        expected = fit.predict(fixed[span]) + carried @ fit.resid
        assert path == pytest.approx(size[span] * expected, rel=1e-5)

    rest = fixed[span] - carried @ fixed[past]
    errors = fit.scale * (sigma[span, span] - carried @ sigma[past, span])
    errors += rest @ fit.cov_params() @ rest.T
    assert found.spread**2 == pytest.approx(size[span] @ errors @ size[span], rel=1e-4)


def test_a_placebo_owes_nothing_to_its_own_or_later_outcomes():
    sales, periods = regions().to_numpy(), np.arange(BEFORE + LENGTH)
    changed = sales[:BEFORE, 0] + 3000 * (periods[:BEFORE] >= 30)
    one, other = (
        controls.from_controls(y, sales[:, 1:], periods, LENGTH).placebos
        for y in (sales[:BEFORE, 0], changed)
    )
    assert one.paths[one.starts <= 30] == pytest.approx(other.paths[one.starts <= 30], rel=1e-6)


def test_placebos_that_do_not_overlap_give_a_t_test():
    history = np.array([10.0, 13, 10, 6, 10, 10])
    placebos = Placebos(history, np.array([0, 2, 4]), np.full((3, 2), 10.0), np.ones(3))
    found = Counterfactual(np.full(2, 10.0), 2.0, placebos, least_scale=1.0)
    error = 2 * np.sqrt((9 + 16 + 0) / 3)
    assert (placebos.errors.tolist(), placebos.freedom) == ([3, -4, 0], 3)
    assert found.margin(0.95) == pytest.approx(stats.t.ppf(0.975, 3) * error)
    assert found.p_value(-7) == pytest.approx(2 * stats.t.sf(7 / error, 3))
    assert found.detectable(0.9) == pytest.approx(stats.t.ppf([0.95, 0.8], 3).sum() * error)


def test_placebos_that_overlap_count_for_less():
    placebos = Placebos(np.ones(4), np.arange(3), np.ones((3, 2)), np.ones(3))
    assert placebos.freedom == 9 / (3 + 4 * 0.5**2)
