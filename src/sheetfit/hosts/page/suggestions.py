"""Which table and which analysis the user most likely wants."""

from collections.abc import Sequence

from sheetfit.hosts.dialogue import proposal
from sheetfit.hosts.page.exports import looks_like_export
from sheetfit.hosts.page.markets import is_market, is_price_download, market_table
from sheetfit.hosts.page.tables import Table
from sheetfit.reports.ad_spend import AD_SPEND_ROI
from sheetfit.reports.beta import BETA
from sheetfit.reports.forecast import FORECAST
from sheetfit.reports.lift import LIFT_TEST
from sheetfit.reports.regression import FIT_LINE, REGRESSION


def main_table(tables: Sequence[Table]) -> Table:
    """The first table of the latest file, apart from those that only add to another."""
    candidates = [table for table in tables if not looks_like_export(table)] or tables
    assets = [table for table in candidates if not is_market(table)] or candidates
    # Of two downloads of prices, the asset's is most likely given first.
    if len(assets) > 1 and all(map(is_price_download, assets)):
        return assets[0]
    return max(assets, key=lambda table: (table.upload.id, table.refusal is None))


def analysis_for(main: Table, tables: Sequence[Table]) -> str:
    scene, names = main.scene(), main.names
    dated = proposal.dates(scene).lanes
    if dated and any(looks_like_export(table) for table in tables if table is not main):
        return AD_SPEND_ROI
    if is_price_download(main) and market_table(main, tables) is not main:
        return BETA
    amounts = [lane for lane in main.layout.measures() if lane not in dated]
    if dated and (len(amounts) == 1 or (is_price_download(main) and "Open" in names)):
        return FORECAST
    if dated and any(proposal._TESTED.search(names[lane]) for lane in amounts):
        return LIFT_TEST
    channels = proposal.spend(main.scene([*proposal.outcome(scene).lanes, *dated])).lanes
    if dated and sum(bool(proposal._SPEND.search(names[lane])) for lane in channels) > 1:
        return AD_SPEND_ROI
    xs = proposal.model_x(main.scene(proposal.model_y(scene).lanes)).lanes
    return FIT_LINE if len(xs) < 2 else REGRESSION
