"""Ad platforms' exports among the user's tables, and the spend that they sum to."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from sheetfit.cells.ad_spend.downloads import cost_column, date_column, require_by_date
from sheetfit.cells.ad_spend.exports import Export, read_export
from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.layouts import label_strips, outcome_strip
from sheetfit.cells.options.specs import TableReading
from sheetfit.core.errors import FitError
from sheetfit.core.names import name_key
from sheetfit.hosts.files.columns import columns_of
from sheetfit.hosts.files.tables import find_sections
from sheetfit.hosts.page.form import Form
from sheetfit.hosts.page.outcomes import named_outcomes
from sheetfit.hosts.page.tables import Table

EXPORT = "export."
# A browser adds this to the name of a file that it has downloaded before.
_COPY_NUMBER = re.compile(r" ?\(\d+\)$")
_SAYS_PLATFORM = re.compile(r"campaign|\bad (set|group)|impr|click|channel|platform", re.IGNORECASE)


class ExportChoice(NamedTuple):
    """A table that could be an export, and what its columns are taken to be."""

    table: Table
    is_used: bool
    dates: int | None
    cost: int | None
    # The column that names the channels. With none, all its rows are of the one called `name`.
    channels: int | None
    name: str

    def field(self, part: str) -> str:
        return f"{EXPORT}{self.table.key}.{part}"


def looks_like_export(table: Table) -> bool:
    return _proposed(table).is_used


def is_only_an_export(table: Table) -> bool:
    """A table of sales may have a Cost too. The sales in a platform's export are only its own."""
    return looks_like_export(table) and (
        not named_outcomes(table.scene()) or any(map(_SAYS_PLATFORM.search, table.names))
    )


def export_choices(main: Table, tables: Sequence[Table], form: Form) -> list[ExportChoice]:
    """One for each other sheet. Downloads that are pasted one below another are one export."""
    firsts = {id(table.sheet): table for table in reversed(tables) if not table.layout.across}
    others = [t for t in tables if t in firsts.values() and t.sheet is not main.sheet]
    # Two downloads of one report are one channel, so that any days in both aren't counted twice.
    names: dict[tuple[str, ...], str] = {}
    choices = []
    for choice in map(_proposed, others):
        report = (_COPY_NUMBER.sub("", choice.name), *choice.table.names)
        name = names.setdefault(report, choice.name)
        choices.append(_as_chosen(choice._replace(name=name), form))
    return choices


def read_exports(choices: Sequence[ExportChoice], options: TableReading) -> list[Export]:
    exports = []
    for choice in choices:
        try:
            exports.append(_read(choice, replace(options, header=None)))
        except FitError as error:
            remedy = error.remedy if isinstance(error, RefusalError) else ""
            raise RefusalError(VALUE, f"In {choice.table.label}: {error}", remedy) from None
    return exports


def _proposed(table: Table) -> ExportChoice:
    names, layout = table.names, table.layout
    dates = date_column(names, set(filter(layout.is_dates, layout.table.numeric)))
    cost, keys = cost_column(names), list(map(name_key, names))
    channels = next((n for n, key in enumerate(keys) if key in ("channel", "platform")), None)
    name = table.sheet.name or PurePath(table.upload.name).stem
    is_export = not layout.across and None not in (dates, cost)
    return ExportChoice(table, is_export, dates, cost, channels, name[:1].upper() + name[1:])


def _as_chosen(proposed: ExportChoice, form: Form) -> ExportChoice:
    def lane(part: str, usual: int | None) -> int | None:
        text = form.choice(proposed.field(part))
        return usual if text is None else int(text) if text else None

    used = form.choice(proposed.field("used"))
    return ExportChoice(
        proposed.table,
        proposed.is_used if used is None else bool(used),
        lane("dates", proposed.dates),
        lane("cost", proposed.cost),
        lane("channels", proposed.channels),
        form.choice(proposed.field("name")) or proposed.name,
    )


def _read(choice: ExportChoice, options: TableReading) -> Export:
    if choice.dates is None or choice.cost is None:
        raise RefusalError(VALUE, "Choose its columns of dates and of cost, under Exports.")
    cells = choice.table.cells
    section, *others = find_sections(cells, None, joins_alike=True)
    if others:
        raise RefusalError(
            VALUE, f"Another table starts at row {others[0].body.start + 1}; keep only the export."
        )
    columns = columns_of(cells, section, options, is_long=True)
    named = [] if choice.channels is None else [choice.channels]
    amounts, dates, channels = columns.ranges([choice.cost], [choice.dates], named)
    export = read_export(
        outcome_strip(dates, "dates"),
        outcome_strip(channels, "channels") if named else choice.name,
        outcome_strip(amounts, "amounts"),
        options,
        label_strips(amounts) or (),
        columns.titles,
    )
    return require_by_date(export)
