"""scipy's bounded search, as an oracle and as the search that release 0.1.0 used."""

from cachetools import LRUCache
from scipy.optimize import least_squares

from sheetfit.analyses import cache
from sheetfit.core.ad_spend import estimation
from sheetfit.core.ad_spend.search import ROUGHLY


def scipy_search(linearised, start, lowest, highest, least_gain):
    return least_squares(
        lambda point: linearised(point).residuals,
        start.clip(lowest, highest),
        lambda point: linearised(point).jacobian(),
        (lowest, highest),
        ftol=least_gain,
        xtol=1e-10,
        max_nfev=60,
    ).x


def use_scipy_search(monkeypatch):
    """Stop where that release stopped. It made no full search at the end."""

    def as_released(linearised, start, lowest, highest, least_gain):
        if least_gain != ROUGHLY:
            return start
        return scipy_search(linearised, start, lowest, highest, 1e-5)

    monkeypatch.setattr(estimation, "least_squares_within", as_released)
    # No fit that one search made may be recalled for the other.
    monkeypatch.setattr(cache, "RECENT", LRUCache(cache.MAX_BYTES))
