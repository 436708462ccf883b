"""Charts that follow cells which are already on a sheet."""

from dataclasses import dataclass
from typing import Any, cast

from sheetfit.reports.charts import Chart, Variable
from sheetfit.reports.render.xlsx.charts import DataColumn, draw


def cells_under(sheet: str, top: int, column: int, count: int) -> OnSheet:
    """The `count` cells below the row `top`."""
    return OnSheet("", where=DataColumn(sheet, top, column, [None] * count))


@dataclass(frozen=True, eq=False, kw_only=True)
class OnSheet(Variable):
    where: DataColumn


def live_chart(book: Any, chart: Chart, title: object = None) -> Any:
    return draw(book, chart, lambda variable: cast(OnSheet, variable).where, title)
