"""`sheetfit.beta` and its result."""

from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from sheetfit.analyses.beta import Betas, analyse_betas
from sheetfit.api.arguments import as_arrays, dates_or_index, is_spelling, read_keywords, selected
from sheetfit.api.results import Result, table_frame
from sheetfit.cells.options.regression import BetaSpec
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.formulas.beta import beta_table
from sheetfit.reports.beta import beta_report
from sheetfit.reports.document import Document

if TYPE_CHECKING:
    from pandas import DataFrame


class BetaResult(Result):
    """Each asset's beta against the market."""

    def __init__(self, found: Betas) -> None:
        self._betas = found

    @quiet_arithmetic()
    def table(self) -> DataFrame:
        """The table of LR_BETA, by asset."""
        return table_frame(beta_table(self._betas))

    def _document(self) -> Document:
        return beta_report(self._betas)

    def _headline(self) -> tuple[str, DataFrame]:
        return self._document().summary, self.table()


@quiet_arithmetic()
def beta(
    prices: ArrayLike | str,
    market: ArrayLike | str,
    *,
    data: DataFrame | None = None,
    dates: ArrayLike | str | None = None,
    market_dates: ArrayLike | None = None,
    **options: object,
) -> BetaResult:
    """Each column of prices against the market's. With `data`, they may be column names.

    Every option of LR_BETA is a keyword. Without `dates`, those in each index or in `data` serve.
    """
    if is_spelling(dates, data):
        options["dates"], dates = dates, None
    spec = read_keywords(options, BetaSpec, [], "sheetfit.beta")
    given: dict[str, Any] = as_arrays(
        dates=selected(data, dates, "dates"),
        prices=selected(data, prices, "prices"),
        market_dates=market_dates,
        market_prices=selected(data, market, "market"),
    )
    if market_dates is None:
        found = dates_or_index(data, given["market_prices"]) if dates is None else given["dates"]
        given["market_dates"] = found
    if dates is None:
        given["dates"] = dates_or_index(data, given["prices"])
    # The two downloads have different indexes, so each is prepared by itself.
    pairs = (("dates", "prices"), ("market_dates", "market_prices"))
    own, theirs = (spec.reading.prepared({name: given[name] for name in pair}) for pair in pairs)
    return BetaResult(analyse_betas(**own, **theirs, spec=spec))
