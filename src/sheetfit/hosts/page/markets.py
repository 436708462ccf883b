"""The market's prices for a beta, which often come in a download of their own."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from sheetfit.cells.grid.packed_grid import PackedGrid
from sheetfit.cells.grid.packing import PackedRange
from sheetfit.hosts.dialogue import proposal
from sheetfit.hosts.dialogue.beta import closing_prices, markets_among
from sheetfit.hosts.dialogue.proposal import Proposal, Scene
from sheetfit.hosts.dialogue.questions import Question
from sheetfit.hosts.page.tables import Table
from sheetfit.reports.beta.wording import name_of

MARKET_TABLE, MARKET_DATES = "role.market_table", "market_dates"


def is_price_download(table: Table) -> bool:
    scene = table.scene()
    names = (table.names[lane] for lane in proposal.amounts(scene))
    return bool(proposal.dates(scene).lanes) and any(not name_of(name, "") for name in names)


def is_market(table: Table) -> bool:
    """Whether it is a download whose name is that of an index."""
    return is_price_download(table) and bool(markets_among([table.label], [0]))


def market_table(main: Table, tables: Sequence[Table]) -> Table:
    """Another download, unless the table has a column for the market itself."""
    if markets_among(main.names, proposal.amounts(main.scene())):
        return main
    others = [table for table in tables if table is not main and is_price_download(table)]
    return max(others, key=is_market, default=main)


def asked_of_market(question: Question) -> Question | None:
    """The question as it is put to the market's own table, if it is one about the market."""
    if question.role == MARKET_DATES:
        return replace(question, propose=proposal.dates, is_optional=False)
    return replace(question, propose=_closing_price) if question.role == "x" else None


def named_by_file(prices: PackedRange, table: Table, lanes: Sequence[int]) -> PackedRange:
    """A download's heading is only "Adj Close", so its sheet or its file names it."""
    heading, body = table.names[lanes[0]], table.section.body
    if len(lanes) > 1 or table.layout.across or name_of(heading, ""):
        return prices
    name = table.sheet.name or PurePath(table.upload.name).stem
    cells = table.sheet.column(lanes[0], slice(body.start + 1, body.stop))
    return prices._replace(
        areas=(prices.areas[0]._replace(grid=PackedGrid.of_column([name, *cells])),)
    )


def _closing_price(scene: Scene) -> Proposal:
    return Proposal(closing_prices(scene.layout.table.names, proposal.amounts(scene))[:1])
