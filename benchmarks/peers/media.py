"""pymc-marketing's standard model, with its default priors, a trend and a yearly season."""

import numpy as np
import pandas as pd
from pymc_marketing.mmm import MMM, GeometricAdstock, LogisticSaturation

from benchmarks.advertisers import Advertiser
from sheetfit.core.arrays import Floats


def roas_with_interval(case: Advertiser) -> Floats:
    """Rows of median, lower and upper bound."""
    channels = [f"channel {number}" for number in range(case.spend.shape[1])]
    frame = pd.DataFrame(case.spend, columns=channels)
    frame["date"] = pd.to_datetime(case.dates, unit="D", origin="1899-12-30")
    frame["trend"] = np.linspace(-1, 1, len(frame))
    model = MMM(
        date_column="date",
        channel_columns=channels,
        control_columns=["trend"],
        adstock=GeometricAdstock(l_max=8),
        saturation=LogisticSaturation(),
        yearly_seasonality=2,
    )
    revenue = pd.Series(case.revenue, name="y")
    model.fit(
        frame,
        revenue,
        chains=2,
        cores=1,
        draws=500,
        tune=500,
        nuts_sampler="nutpie",
        progressbar=False,
        random_seed=0,
    )
    # Contributions come as shares of the largest revenue.
    totals = model.idata.posterior["channel_contribution"].sum("date").sel(channel=channels)
    draws = totals.to_numpy().reshape(-1, len(channels)) * case.revenue.max()
    bounds: Floats = np.quantile(draws / case.spend.sum(axis=0), [0.5, 0.025, 0.975], axis=0).T
    return bounds
