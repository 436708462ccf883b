"""What a kind of report consists of."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from sheetfit.analyses.row_counts import RowCount
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.grid.ranges import Argument
from sheetfit.cells.options.option_text import read_options
from sheetfit.cells.options.specs import Spec
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.reports.document import Document


@dataclass(frozen=True)
class Kind[AnySpec: Spec]:
    # A report's record keeps this, so it must never change.
    name: str
    spec: type[AnySpec]
    # The options that it takes besides those of its subject.
    extra_options: tuple[str, ...]
    # The ranges that it can't do without, from the record's ROLES.
    roles: tuple[str, ...]
    build: Callable[[Mapping[str, Cells], AnySpec], Document]
    count: Callable[[Mapping[str, Cells], AnySpec], RowCount]

    def read_options(self, text: Argument, user: str = "") -> AnySpec:
        return read_options(
            text,
            self.spec,
            self.spec.NAMES + self.spec.FOR_ONE_FIT + self.extra_options,
            user or self.name,
        )

    @quiet_arithmetic()
    def document(self, ranges: Mapping[str, Cells], spec: AnySpec) -> Document:
        return self.build(spec.reading.prepared(ranges), spec)

    @quiet_arithmetic()
    def count_rows(self, ranges: Mapping[str, Cells], spec: AnySpec) -> RowCount:
        return self.count(spec.reading.prepared(ranges), spec)
