"""What every result shares: its tables as DataFrames, its printed form, and its report."""

import math
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sheetfit.cells.errors import CellError
from sheetfit.cells.table.rows import Spill
from sheetfit.core.errors import FitError
from sheetfit.core.text import printable
from sheetfit.reports.document import Document
from sheetfit.reports.render.formats import FORMATS
from sheetfit.reports.render.html import as_fragment
from sheetfit.reports.render.text import as_text
from sheetfit.reports.saving import save_for_user

if TYPE_CHECKING:
    from pandas import DataFrame


def as_frame(rows: Any, headings: Sequence[object] | None, index: Any = None) -> DataFrame:
    # Fitting arrays needs no pandas, which takes longer to load than most fits take.
    from pandas import DataFrame

    return DataFrame(rows, columns=headings, index=index)


def table_frame(table: Spill) -> DataFrame:
    """A worksheet function's table, indexed by its first column, with NaN for each error."""
    headings, *rows = table
    cells = [[math.nan if c == "" or isinstance(c, CellError) else c for c in row] for row in rows]
    return as_frame(cells, headings).set_index(headings[0])


class Result(ABC):
    @abstractmethod
    def _document(self) -> Document:
        """Its report."""

    @abstractmethod
    def _headline(self) -> tuple[str, DataFrame]:
        """Its finding and its main table."""

    def summary(self) -> str:
        """The text that the command line prints."""
        return as_text(self._document())

    def report(self, path: str | PathLike[str]) -> Path:
        """Write the report as a workbook or a web page, in place of any file of that name."""
        if (path := Path(path)).suffix.lower() not in FORMATS:
            raise FitError(
                "The report is a workbook or a web page; end its name in .xlsx or .html."
            )
        content = FORMATS[path.suffix.lower()](self._document())
        save_for_user(path, content, "close it, or choose another name")
        return path

    def __repr__(self) -> str:
        finding, table = self._headline()
        rows = table.to_string(max_rows=60, line_width=120, float_format=_number)
        return f"{textwrap.fill(printable(finding), 100, break_on_hyphens=False)}\n\n{rows}"

    def _repr_html_(self) -> str | None:
        try:
            content = as_fragment(self._document())
        except FitError:
            # A fit may have too few rows for a report. The notebook then shows its printed form.
            return None
        # A notebook would set the text between two dollar signs as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{content}</div>'


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 10_000 else f"{value:.5g}"
