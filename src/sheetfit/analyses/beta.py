"""Each asset's beta against the market, from two series of prices."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sheetfit.analyses.cache import recall
from sheetfit.analyses.row_counts import RowCount
from sheetfit.cells.errors import DIV0, VALUE, RefusalError
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.regression import BetaSpec
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.prices import Quotes, read_quotes
from sheetfit.core.arrays import Floats
from sheetfit.core.beta import PERIODS_IN_A_YEAR, Returns, may_date_by_start, shared_returns
from sheetfit.core.errors import FitError
from sheetfit.core.regression.model import LinearModel
from sheetfit.core.regression.regress import fit_sample
from sheetfit.core.regression.settings import Settings
from sheetfit.core.terms.sample import Sample, name_predictors
from sheetfit.core.text import counted, quoted

FEWEST_RETURNS = 3
# The longest usual gap, in days, between the dates that each frequency needs.
_LONGEST_STEP = {"daily": 4, "weekly": 10, "monthly": 45}


class Estimate(NamedTuple):
    value: float
    lower: float
    upper: float


@dataclass(frozen=True, eq=False)
class Beta:
    name: str
    returns: Returns
    # Of the returns over the risk-free rate.
    model: LinearModel
    spec: BetaSpec

    @property
    def beta(self) -> Estimate:
        return Estimate(*self._bounds[1].tolist())

    @property
    def alpha(self) -> Estimate:
        """For a year: that of one period, times the periods in a year."""
        return Estimate(*(self._bounds[0] * PERIODS_IN_A_YEAR[self.spec.frequency]).tolist())

    @property
    def _bounds(self) -> Floats:
        margins = self.model.critical_t_at(self.spec.level) * self.model.standard_errors
        bounds: Floats = self.model.coefficients[:, None] + np.outer(margins, [0, -1, 1])
        return bounds


class Failure(NamedTuple):
    name: str
    observations: int
    error: FitError


@dataclass(frozen=True, eq=False)
class Betas:
    assets: list[Beta | Failure]
    market_name: str
    spec: BetaSpec
    # Those of each asset, and then the market's.
    quotes: list[Quotes]

    @property
    def row_count(self) -> RowCount:
        frames = [quotes.frame for quotes in self.quotes]
        causes = [frame.cause(int(row)) for frame in frames for row in frame.left_out.nonzero()[0]]
        return RowCount(int(frames[0].used.sum()), causes, [frame.y_strip for frame in frames])


def analyse_betas(
    dates: Cells, prices: Cells, market_dates: Cells, market_prices: Cells, spec: BetaSpec
) -> Betas:
    """An asset with too few returns fails alone, unless every asset fails."""
    cells = {"market_dates": market_dates, "market_prices": market_prices}
    *assets, market = quotes = recall(_read, spec.reading, dates=dates, prices=prices, **cells)
    found = [
        _beta(asset.name or f"Asset {place}", asset, market, spec)
        for place, asset in enumerate(assets, 1)
    ]
    if isinstance(first := found[0], Failure) and all(isinstance(each, Failure) for each in found):
        raise first.error
    return Betas(found, market.name, spec, quotes)


def _read(
    reading: TableReading, dates: Cells, prices: Cells, market_dates: Cells, market_prices: Cells
) -> tuple[list[Quotes], int]:
    assets = read_quotes(dates, prices, ("dates", "prices"), reading)
    markets = read_quotes(market_dates, market_prices, ("market_dates", "market_prices"), reading)
    if len(markets) > 1:
        raise RefusalError(VALUE, "market_prices must be one column, such as its adjusted close.")
    quotes = [*assets, *markets]
    return quotes, sum(2 * each.frame.byte_count for each in quotes)


def _beta(name: str, asset: Quotes, market: Quotes, spec: BetaSpec) -> Beta | Failure:
    returns = shared_returns(asset.prices, market.prices, spec.frequency)
    free = spec.risk_free / PERIODS_IN_A_YEAR[spec.frequency]
    excess = returns.asset - free, returns.market[:, None] - free
    try:
        _require_enough(name, asset, market, len(returns.days), spec)
        model = fit_sample(Sample(*excess, None, name, name_predictors("Market")), Settings())
    except FitError as error:
        return Failure(name, len(returns.days), error.with_traceback(None))
    return Beta(name, returns, model, spec)


def _require_enough(name: str, asset: Quotes, market: Quotes, count: int, spec: BetaSpec) -> None:
    own, theirs = asset.prices.days, market.prices.days
    if may_date_by_start(own, theirs) or may_date_by_start(theirs, own):
        raise RefusalError(
            VALUE,
            f"{quoted(name)} and the market have different intervals, and the longer is dated by "
            "its first day, so their prices may be from different days; download both daily.",
        )
    shared = np.intersect1d(own, theirs, assume_unique=True)
    first, last = (shared[0], shared[-1]) if len(shared) else (-np.inf, np.inf)
    spanned = min(
        np.count_nonzero((d >= first) & (d <= last)) for d, _ in (asset.prices, market.prices)
    )
    # Two monthly downloads that date their months differently meet only by chance.
    if 2 * len(shared) < spanned or len(shared) == 0:
        raise RefusalError(
            VALUE,
            f"{quoted(name)} and the market share only {counted(len(shared), 'date')}; download "
            "both for the same years and at the same interval, daily if you can.",
        )
    if len(shared) > 1 and (step := np.median(np.diff(shared))) > _LONGEST_STEP[spec.frequency]:
        raise RefusalError(
            VALUE,
            f"The prices of {quoted(name)} and the market are about {step:.0f} days apart, too far "
            f"for {spec.frequency} returns; change the option frequency, or download daily prices.",
        )
    if count < FEWEST_RETURNS:
        raise RefusalError(
            DIV0,
            f"A beta needs at least {FEWEST_RETURNS} {spec.frequency} returns, but {quoted(name)} "
            f"has {count}; add more prices, or use a shorter frequency.",
        )
