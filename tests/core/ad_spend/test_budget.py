import numpy as np
import pytest

from sheetfit.core.ad_spend.budget import Bounds, recommended_split
from sheetfit.core.ad_spend.response import BEND, KINDS, SIZE, TOE, Response


def curves(random, count, most_toe):
    response = Response(np.zeros(len(KINDS) * count + 1), random.uniform(5, 20, count), 0.0)
    for kind, low, high in ((SIZE, 5, 50), (BEND, 0.1, 0.9), (TOE, 0, most_toe)):
        response = response.having(kind, random.uniform(low, high, count))
    return response


@pytest.mark.parametrize("seed", range(20))
def test_no_split_on_a_fine_grid_beats_the_best_one_of_s_curves(seed):
    random = np.random.default_rng(seed)
    response, lowest = curves(random, 3, 1.5), random.uniform(0, 3, 3)
    highest = lowest + random.uniform(5, 40, 3)
    budget = lowest.sum() + random.random() * (highest - lowest).sum()
    split = recommended_split(response, lowest, budget, Bounds(lowest, highest))
    first, second = np.meshgrid(*np.linspace(lowest, highest, 300).T[:2])
    grid = np.stack([first, second, budget - first - second], axis=-1).reshape(-1, 3)
    grid = grid[(grid[:, 2] >= lowest[2]) & (grid[:, 2] <= highest[2])]
    assert split.sum() == pytest.approx(budget)
    assert ((lowest <= split) & (split <= highest)).all()
    assert response.steady(split).sum() >= response.steady(grid).sum(axis=1).max() - 1e-9


def test_forty_concave_curves_end_with_one_slope():
    response, bounds = (
        curves(np.random.default_rng(0), 40, 0),
        Bounds(np.zeros(40), np.full(40, 99)),
    )
    split = recommended_split(response, np.zeros(40), 600.0, bounds)
    slopes = response.steady_slope(split)
    assert np.ptp(slopes[split > 0]) < 1e-5
    assert slopes[split == 0].max(initial=0) <= slopes[split > 0].min()
