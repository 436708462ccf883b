import numpy as np
from numpy.testing import assert_allclose
from scipy.signal import lfilter
from scipy.stats import poisson

from sheetfit.core.ad_spend.adstock import Adstock


def test_the_stock_is_a_poisson_lag_and_then_a_geometric_average():
    spend, before = np.random.default_rng(0).uniform(0, 9, (60, 3)), np.array([4.0, 0.0, 2.0])
    delay, retention = np.array([0.0, 2.5, 20.0]), np.array([0.6, 0.0, 0.3])
    stock = Adstock(spend, before, delay, retention).stock
    for channel, kept in enumerate(retention):
        series = np.r_[np.full(300, before[channel]), spend[:, channel]]
        lagged = lfilter(poisson.pmf(np.arange(100), delay[channel]), 1, series)
        assert_allclose(stock[:, channel], lfilter([1 - kept], [1, -kept], lagged)[300:], atol=1e-7)
