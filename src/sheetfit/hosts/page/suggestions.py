"""Which table and which analysis the user most likely wants."""

import re
from collections.abc import Sequence

from sheetfit.cells.grid.ranges import is_number
from sheetfit.hosts.dialogue import proposal
from sheetfit.hosts.page.exports import is_only_an_export, looks_like_export
from sheetfit.hosts.page.markets import is_market, is_price_download, market_table
from sheetfit.hosts.page.outcomes import named_outcomes
from sheetfit.hosts.page.tables import Table
from sheetfit.reports.ad_spend import AD_SPEND_ROI
from sheetfit.reports.beta import BETA
from sheetfit.reports.forecast import FORECAST
from sheetfit.reports.lift import LIFT_TEST
from sheetfit.reports.regression import FIT_LINE, REGRESSION

_MEDIUM = re.compile(
    r"(?i)(google|meta|facebook|instagram|tiktok|linkedin|youtube|bing|tv|radio|print)( ads)?"
)
_STOCK_INDEX = re.compile(r"(?i)s&p|\b(spx|spy|gspc|ftse|dax|nasdaq|msci|stoxx)\b")


def main_table(tables: Sequence[Table]) -> Table:
    """The first table of the latest file, apart from those that only add to another."""
    candidates = [table for table in tables if not is_only_an_export(table)] or tables
    assets = [table for table in candidates if not is_market(table)] or candidates
    # Of two downloads of prices, the asset's is most likely given first.
    if len(assets) > 1 and all(map(is_price_download, assets)):
        return assets[0]
    return max(assets, key=lambda table: (table.upload.id, table.refusal is None))


def analysis_for(main: Table, tables: Sequence[Table]) -> str:
    scene, names = main.scene(), main.names
    dated = proposal.dates(scene).lanes
    # Cells that are pasted again, with the same headers, have most likely been corrected.
    others = (t for t in tables if t is not main and (t.names != names or is_only_an_export(t)))
    if dated and any(map(looks_like_export, others)):
        return AD_SPEND_ROI
    if is_price_download(main) and market_table(main, tables) is not main:
        return BETA
    amounts = [lane for lane in main.layout.measures() if lane not in dated]
    if dated and (len(amounts) == 1 or (is_price_download(main) and "Open" in names)):
        return FORECAST
    if dated and any(proposal.SAYS_TESTED.search(names[lane]) for lane in amounts):
        return LIFT_TEST
    channels = proposal.spend(main.scene([*proposal.outcome(scene).lanes, *dated])).lanes
    if dated and sum(bool(proposal.SAYS_SPEND.search(names[lane])) for lane in channels) > 1:
        return AD_SPEND_ROI
    are_media = len(channels) > 1 and all(_MEDIUM.fullmatch(names[lane]) for lane in channels)
    if dated and are_media and named_outcomes(scene):
        return AD_SPEND_ROI
    if dated and _has_prices_beside_an_index(main):
        return BETA
    xs = proposal.model_x(main.scene(proposal.model_y(scene).lanes)).lanes
    return FIT_LINE if len(xs) < 2 else REGRESSION


def _has_prices_beside_an_index(table: Table) -> bool:
    scene = table.scene()
    lanes = proposal.amounts(scene)
    return (
        any(_STOCK_INDEX.search(table.names[lane]) for lane in lanes)
        and all(cell > 0 for lane in lanes for cell in table.layout.body(lane) if is_number(cell))
        and not named_outcomes(scene)
    )
