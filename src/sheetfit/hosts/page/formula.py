"""The LR_ formula that gives a report's main table in the add-in."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from sheetfit.analyses.row_counts import RowCount
from sheetfit.cells.grid.packing import Cells, PackedRange, packed
from sheetfit.cells.grid.ranges import Area, Grid, Place, Range, area_address, as_grid
from sheetfit.cells.options.option_text import value_text
from sheetfit.cells.options.specs import values_in
from sheetfit.core.text import listed, quoted
from sheetfit.formulas import CATALOG
from sheetfit.formulas.catalog import Function
from sheetfit.hosts.dialogue.dialogues import dialogue_for
from sheetfit.hosts.page.formula_rows import ranges_without_labels
from sheetfit.hosts.page.job import Inputs
from sheetfit.hosts.page.markets import MARKET_DATES

# Each gives the main table of the report whose options it takes.
_FUNCTIONS = ("LR_COEFS", "LR_ROI", "LR_FORECAST", "LR_LIFT", "LR_BETA")
SUMS_SHEET = "Spend"
_NEEDS_LABELS = (
    "There is none, because a formula would not see the labels that tell totals or repeats from "
    "your other rows. Delete such rows, and give the data again."
)


class Formula(NamedTuple):
    text: str
    # Where the data must be for its addresses to hold or, with no text, why there is none.
    advice: str


def formula_for(inputs: Inputs, count: RowCount) -> Formula | None:
    job = inputs.job
    functions = (CATALOG[name] for name in _FUNCTIONS)
    function = next((each for each in functions if each.spec is job.kind.spec), None)
    if function is None or inputs.summed:
        return None
    arguments = _arguments(function, job.kind.name)
    if (ranges := ranges_without_labels(inputs, count)) is None:
        return Formula("", _NEEDS_LABELS)
    texts = {role: _reference(cells) for role, cells in ranges.items()}
    advice = "It gives the main figures, and follows the cells. "
    advice += "Its addresses are those shown under Your data."
    if len({table.upload for table in job.tables}) > 1:
        sheets = dict.fromkeys(quoted(answer.table.sheet.name) for answer in job.answers)
        advice += f" It expects the data in one workbook, on {listed(list(sheets))}."
    if inputs.spend:
        advice += f" Copy the summed spend from there to A1 of a sheet named {SUMS_SHEET}."
    if MARKET_DATES in function.arguments:
        texts.setdefault(MARKET_DATES, texts["dates"])
    values = values_in(inputs.spec)
    if "dates" in texts and "dates" not in arguments and "time" not in values:
        # A regression's formula takes its dates as one more x.
        (dates,) = (a for a in job.answers if a.question.role == "dates")
        x, days = (packed(ranges[role], role) for role in ("x", "dates"))
        texts["x"] = _reference(x._replace(areas=x.areas + days.areas))
        values["time"] = dates.table.layout.table.names[dates.lanes[0]] or f"#{len(x.areas) + 1}"
    given = {arguments[role]: text for role, text in texts.items() if role in arguments}
    given |= {name: _constant(values.pop(name)) for name in function.arguments if name in values}
    if pairs := [f"{n}={value_text(v)}" for n, v in values.items() if n in function.options]:
        given["options"] = _constant(", ".join(pairs))
    written = ",".join(given.get(name, "") for name in function.arguments).rstrip(",")
    return Formula(f"={function.name}({written})", advice)


def _arguments(function: Function, kind: str) -> Mapping[str, str]:
    """The function's name for each of the report's roles, which its dialogue asks in that order."""
    roles, names = (
        [q.role for q in dialogue_for(each).questions] for each in (kind, function.name)
    )
    named_alike = {role: role for role in roles if role in function.arguments}
    return dict(zip(roles, names, strict=False)) | named_alike


def _reference(cells: Cells) -> str:
    """Summed spend is to be pasted on a sheet of its own, and typed rows are written out."""
    if isinstance(cells, Range):
        (sums,) = cells.areas
        return _address(replace(sums, place=Place(1, 1, SUMS_SHEET)))
    if not isinstance(cells, PackedRange):
        return _array(as_grid(cells))
    areas: list[Area] = []
    for each in cells.areas:
        last = areas[-1] if areas else None
        if (
            last
            and last.place
            and each.place == last.place._replace(column=last.place.column + last.width)
        ):
            areas[-1] = replace(last, width=last.width + each.width)
        else:
            areas.append(Area([], each.height, each.width, each.place))
    references = list(map(_address, areas))
    return references[0] if len(references) == 1 else f"({','.join(references)})"


def _address(area: Area) -> str:
    assert area.place is not None
    sheet = area.place.sheet.replace("'", "''")
    return f"'{sheet}'!{area_address(area)}" if sheet else area_address(area)


def _array(rows: Grid) -> str:
    return "{" + ";".join(",".join(map(_constant, row)) for row in rows) + "}"


def _constant(value: object) -> str:
    if isinstance(value, float | int):
        return f"{value:.15g}"
    return '"' + str(value or "").replace('"', '""') + '"'
