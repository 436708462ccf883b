"""Answers the page's script. The other side is web/protocol.ts."""

import json
import re
from collections.abc import Buffer, Callable, Sequence
from pathlib import PurePath

from sheetfit.analyses.row_counts import summing_notes
from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.ranges import Range, cell_address
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.collector import collector_paused
from sheetfit.core.errors import FitError
from sheetfit.core.text import listed
from sheetfit.hosts.page.form import Form
from sheetfit.hosts.page.formula import formula_for
from sheetfit.hosts.page.job import TRIED, Job, inputs_for, job_for
from sheetfit.hosts.page.options import file_reading
from sheetfit.hosts.page.tables import Shelf, Upload
from sheetfit.hosts.page.views.controls import controls_html
from sheetfit.hosts.page.views.data import MOST_MARKED, Marks, data_html
from sheetfit.hosts.page.views.refusal import places_in, refusal_html
from sheetfit.hosts.page.views.result import PageRenderer
from sheetfit.reports.render.formats import FORMATS


class Session:
    def __init__(
        self,
        read: Callable[[int], Buffer | None],
        send: Callable[[str], None],
        save: Callable[[str, bytes], None],
    ) -> None:
        """`read` gives a file's content, `send` takes a reply as JSON, and `save` a download."""
        self._read, self._send, self._save = read, send, save
        self._shelf = Shelf(self._content)

    def answer(self, request: str) -> None:
        asked = json.loads(request)
        uploads = [Upload(**each) for each in asked["uploads"]]
        form = Form(asked["fields"], asked["actions"])
        with quiet_arithmetic(), collector_paused():
            try:
                self._answer(uploads, form, asked["save"])
            except MemoryError:
                error = FitError("The browser ran out of memory; use fewer rows or columns.")
                self._reply(result=refusal_html(error, None))

    def _answer(self, uploads: Sequence[Upload], form: Form, ending: str | None) -> None:
        self._reply(stage="Reading your data")
        try:
            job = job_for(self._shelf.tables_in(uploads, reading := file_reading(form)), form)
            # A remedy, or a change of table, may have changed how the files are to be read.
            if file_reading(form) != reading:
                job = job_for(self._shelf.tables_in(uploads, file_reading(form)), form)
        except FitError as error:
            controls = controls_html(uploads, None, form)
            self._reply(controls=controls, data="", result=refusal_html(error, None))
            return
        # The controls go first, so that a long calculation can be cancelled and changed.
        self._reply(
            stage=f"Calculating: {job.kind.name}", controls=controls_html(uploads, job, form)
        )
        try:
            self._report(job, form, ending)
        except FitError as error:
            self._refuse(job, error)

    def _report(self, job: Job, form: Form, ending: str | None) -> None:
        inputs = inputs_for(job)
        document = inputs.document()
        if ending:
            self._reply(stage="Writing the report")
            kind = re.sub(r"\W+", "-", document.name.lower())
            name = f"{PurePath(job.table.upload.name).stem}-{kind}{ending}"
            self._save(name, FORMATS[ending](document))
        count = job.kind.count_rows(inputs.ranges, inputs.spec)
        places = [each for each in count.places(MOST_MARKED) if each.sheet == job.table.sheet.name]
        note = count.note
        if inputs.summed:
            note = f"{next(summing_notes(inputs.summed))} Of the sums: {note}"
        if places:
            first = listed([cell_address(place._replace(sheet="")) for place in places[:3]])
            note += f" See {first}{', among others' if len(places) > 3 else ''}."
        if len(count.left_out) > MOST_MARKED:
            note += f" Only the first {MOST_MARKED} are marked."
        spend = inputs.spend and inputs.spend.cells
        sums = spend.areas[0].rows if isinstance(spend, Range) else None
        renderer = PageRenderer(form.text(TRIED))
        result = renderer.result(document, formula_for(inputs, count))
        data = data_html(job, job.table, note, Marks(left_out=places), sums)
        self._reply(data=data, result=result, plots=renderer.plots)

    def _refuse(self, job: Job, error: FitError) -> None:
        named = list(places_in(error, job.used_tables))
        table = named[0][0] if named else job.table
        marks = Marks(faults=[place for owner, place in named if owner is table])
        self._reply(data=data_html(job, table, "", marks, None), result=refusal_html(error, job))

    def _reply(self, **parts: object) -> None:
        self._send(json.dumps(parts, allow_nan=False))

    def _content(self, upload: Upload) -> bytes:
        if (content := self._read(upload.id)) is None:
            raise RefusalError(
                VALUE, f"{upload.name} can't be read; if it is a file, close it and add it again."
            )
        return bytes(content)
