"""From known_y, known_x and the arguments beside them to a Frame."""

from sheetfit.cells.grid.layouts import label_strips, outcome_strip, strip_beside, strips_beside
from sheetfit.cells.grid.packing import Cells, packed
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.regression.history import looking_back
from sheetfit.cells.regression.roles import with_identifiers, with_roles, with_table_dates
from sheetfit.cells.table.frame import Frame
from sheetfit.cells.table.reader import Selection, read_frame
from sheetfit.core.terms.choice import TermSettings


def read_regression(
    known_y: Cells,
    known_x: Cells,
    reading: TableReading,
    settings: TermSettings,
    weights: Cells = None,
    dates: Cells = None,
    groups: Cells = None,
    table_dates: Cells = None,
) -> Frame:
    """`table_dates` are those of the table that the cells lie in, where the host knows them."""
    cells = packed(known_y, "known_y")
    y = outcome_strip(cells, "known_y")
    xs = strips_beside(y, known_x, "known_x")
    weight, time, group = (
        None if given is None else strip_beside(y, given, argument)
        for given, argument in ((weights, "weights"), (dates, "dates"), (groups, "groups"))
    )
    selection = Selection([y], xs, weight, time, group, label_strips(cells))
    selection = selection._replace(takes_answers=True, takes_gaps=bool(settings.select))
    data = with_roles(read_frame(selection, reading), known_x, reading)
    if table_dates is not None and data.times is None:
        data = with_table_dates(data, table_dates, are_needed=settings.looks_back)
    return looking_back(with_identifiers(data) if settings.select else data, settings)
