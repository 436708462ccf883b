"""CSV files, with any usual separator."""

import csv
import io
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import charset_normalizer

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.ranges import Cell
from sheetfit.hosts.cli.fields import is_iso_date, read_fields
from sheetfit.hosts.cli.sheets import DATE_FORMAT

# In order of trust: commas also occur inside numbers and titles.
SEPARATORS = "\t;|,"


class TextSheet:
    name = ""

    def __init__(self, path: Path) -> None:
        decoded = charset_normalizer.from_path(
            path, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0
        ).best()
        if decoded is None or "\0" in (text := str(decoded)):
            raise RefusalError(VALUE, f"{path.name} is not readable text; save it as CSV UTF-8.")
        try:
            self._separator = max(SEPARATORS, key=lambda mark: _rows_split_alike(text, mark))
            self._rows = list(_reader(text, self._separator, strict=True))
        except csv.Error as error:
            raise RefusalError(
                VALUE, f"{path.name} can't be read as CSV ({error}); check its quotation marks."
            ) from None
        self.height, self.width = len(self._rows), max(map(len, self._rows), default=0)

    def column(self, index: int, rows: slice) -> list[Cell]:
        fields = [row[index] if index < len(row) else "" for row in self._rows[rows]]
        return read_fields(fields, self._separator)

    def number_formats(self, row: int) -> Sequence[str]:
        votes: Counter[int] = Counter()
        for fields in self._rows[row : row + 20]:
            for index, field in enumerate(map(str.strip, fields)):
                votes[index] += 1 if is_iso_date(field) else -field[-1:].isdigit()
        return [DATE_FORMAT if votes[index] > 0 else "" for index in range(self.width)]

    def require_aligned(self, header: int) -> None:
        expected = len(self._rows[header])
        if expected == self.width:
            return
        for number, row in enumerate(self._rows[header:], start=header + 1):
            if any(field.strip() for field in row[expected:]):
                raise RefusalError(
                    VALUE,
                    f"Row {number} has {len(row)} values but row {header + 1} has {expected}; "
                    'put quotes around any value that holds the separator, as in "1,200".',
                )


def _reader(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _rows_split_alike(text: str, separator: str) -> int:
    widths = Counter(map(len, islice(_reader(text[:100_000], separator), 200)))
    return max((count for width, count in widths.items() if width > 1), default=0)
