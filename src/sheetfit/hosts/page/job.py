"""What the controls ask for: an analysis, its columns and its options."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from sheetfit.analyses.ad_spend.spend import Spend, summed_spend
from sheetfit.analyses.row_counts import summing_notes
from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.packing import Cells, packed
from sheetfit.cells.grid.ranges import Grid
from sheetfit.cells.options.regression import BetaSpec, RegressionSpec
from sheetfit.cells.options.specs import CELL_OPTIONS, Spec, TableReading
from sheetfit.cells.table.periods import Summed, sum_by_period
from sheetfit.core.errors import FitError
from sheetfit.core.text import listed, quoted
from sheetfit.hosts.dialogue import proposal
from sheetfit.hosts.dialogue.dialogues import dialogue_for
from sheetfit.hosts.dialogue.offers import offer_for
from sheetfit.hosts.files.tables import Cells as SheetCells
from sheetfit.hosts.files.text_files import TextSheet
from sheetfit.hosts.page.exports import (
    EXPORT,
    ExportChoice,
    export_choices,
    is_only_an_export,
    read_exports,
)
from sheetfit.hosts.page.form import Form
from sheetfit.hosts.page.markets import MARKET_DATES, MARKET_TABLE, market_table, named_by_file
from sheetfit.hosts.page.options import (
    APPLY,
    OPTION,
    given_options,
    pairs_in,
    spec_for,
    usual_options,
)
from sheetfit.hosts.page.roles import ROLE, Answer, answers_to
from sheetfit.hosts.page.suggestions import analysis_for, main_table
from sheetfit.hosts.page.tables import Table
from sheetfit.reports.ad_spend.notes import export_notes
from sheetfit.reports.document import Document
from sheetfit.reports.kind import Kind
from sheetfit.reports.kinds import REPORTS

ANALYSIS, TABLE, TRIED = "analysis", "table", "tried"
# Hidden fields say what the controls were made for.
SHOWN_ANALYSIS, SHOWN_TABLE = "shown.analysis", "shown.table"
OFFERED = "shown.offer"
# The script's action when files are added.
_FILES = "files"
_ON_THE_RIBBON = re.compile(r" [^.]+ on the SheetFit tab\.$")


@dataclass(frozen=True)
class Job:
    kind: Kind[Any]
    table: Table
    tables: Sequence[Table]
    answers: Sequence[Answer]
    exports: Sequence[ExportChoice]
    # The table of the market's prices, for an analysis that needs those.
    market: Table | None
    options: dict[str, str]
    # Only exports were given, and the user has not taken one of them for the outcome.
    lacks_sales: bool

    @property
    def used_exports(self) -> list[ExportChoice]:
        return [choice for choice in self.exports if choice.is_used]

    @property
    def used_tables(self) -> list[Table]:
        exports = (choice.table for choice in self.used_exports)
        return list(dict.fromkeys([self.table, *(a.table for a in self.answers), *exports]))


@dataclass(frozen=True)
class Inputs:
    """A job's cells, as a report takes them."""

    job: Job
    spec: Spec
    ranges: dict[str, Cells]
    # This is given where the spend was summed from exports.
    spend: Spend | None = None
    # And this where the table's rows were summed into periods.
    summed: Summed | None = None

    def document(self) -> Document:
        document = self.job.kind.document(self.ranges, self.spec)
        notes = [_ON_THE_RIBBON.sub("", note) for note in document.notes]
        notes += [*_uncounted_spend(self.job), *export_notes(self.spend)] if self.spend else ()
        notes += summing_notes(self.summed) if self.summed else ()
        source = "; ".join(table.label for table in self.job.used_tables)
        return replace(document, notes=notes, source=f"Source: {source}")


def job_for(tables: Sequence[Table], form: Form) -> Job:
    """Choices that were made for another table or analysis are taken off the form."""
    chosen = None if _FILES in form.actions else form.choice(TABLE)
    table = next((each for each in tables if each.key == chosen), None) or main_table(tables)
    if form.text(SHOWN_TABLE) != table.key:
        form.forget((ROLE, OPTION, EXPORT, SHOWN_ANALYSIS, OFFERED, ANALYSIS))
    name = form.actions.get(ANALYSIS) or form.choice(ANALYSIS) or analysis_for(table, tables)
    kind, shown = REPORTS[name], REPORTS.get(form.text(SHOWN_ANALYSIS))
    form.chosen |= {ANALYSIS} & form.actions.keys()
    if kind is not shown:
        form.forget((ROLE, TRIED))
    if shown is None or shown.spec is not kind.spec:
        form.forget(OPTION, kept=[OPTION + each for each in CELL_OPTIONS])
        _apply(usual_options(kind), form)
    _apply(pairs_in(form.actions.get(APPLY, "")), form)

    dialogue = dialogue_for(kind.name)
    takes_exports = any(question.after_export for question in dialogue.questions)
    exports = export_choices(table, tables, form) if takes_exports else []
    has_market = any(question.role == MARKET_DATES for question in dialogue.questions)
    market = _market(table, tables, form) if has_market else None
    has_exports = any(each.is_used for each in exports)
    answers = answers_to(dialogue, table, form, has_exports, market)
    lacks_sales = has_exports and is_only_an_export(table) and f"{ROLE}y" not in form.chosen
    if lacks_sales:
        answers[0] = answers[0]._replace(lanes=())
    job = Job(kind, table, tables, answers, exports, market, given_options(kind, form), lacks_sales)
    if kind is not shown or any(name.startswith(ROLE) for name in form.actions):
        _apply(_offered(job, form), form)
    return replace(job, options=given_options(kind, form))


def inputs_for(job: Job) -> Inputs:
    if job.lacks_sales:
        raise RefusalError(
            VALUE,
            "So far there is only ad spend; add a file of your sales by day or by week, or paste "
            "them. If the outcome is in one of these tables, choose its column.",
        )
    for table in dict.fromkeys(answer.table for answer in job.answers):
        if table.refusal:
            raise table.refusal
    for answer in job.answers:
        if not (answer.lanes or answer.question.is_optional):
            advice = "choose a column for it" if answer.offered else "no column is left for it"
            label = answer.label[:1].lower() + answer.label[1:]
            raise RefusalError(VALUE, f"{job.kind.name} needs {label}; {advice}.")
    spec = spec_for(job.kind, job.options)
    ranges = _ranges(job.answers, spec)
    summed = None
    # An analysis that takes per sums the rows itself, but exports need their periods first.
    if spec.reading.per and (job.used_exports or "per" not in spec.NAMES):
        summed, ranges = _summed_by_period(ranges, spec.reading, spec.reading.per)
        spec = replace(spec, reading=replace(spec.reading, per=None))
    if not job.used_exports:
        return Inputs(job, spec, ranges, summed=summed)
    exports = read_exports(job.used_exports, spec.reading)
    spend = summed_spend(exports, ranges["y"], ranges.get("dates"), spec.reading)
    return Inputs(job, spec, ranges | {"x": spend.cells}, spend, summed)


def _summed_by_period(
    ranges: dict[str, Cells], options: TableReading, unit: str
) -> tuple[Summed, dict[str, Cells]]:
    """Each y is summed, and each of a forecast's drivers or of ad spend's controls averaged."""
    if "dates" not in ranges:
        raise RefusalError(VALUE, "Rows are summed by their dates; choose a column for those.")
    y, dates = packed(ranges["y"], "y"), packed(ranges["dates"], "dates")
    first, others = (y._replace(areas=areas) for areas in (y.areas[:1], y.areas[1:]))
    role = "controls" if "controls" in ranges else "x"
    averaged = packed(ranges.get(role, y._replace(areas=())), role)
    summed = sum_by_period(first, others, dates, averaged, unit, options)
    sums = summed.outcome._replace(areas=summed.outcome.areas + summed.xs.areas)
    means: dict[str, Cells] = {role: summed.controls} if averaged.areas else {}
    return summed, ranges | {"y": sums, "dates": summed.dates} | means


def _uncounted_spend(job: Job) -> Iterator[str]:
    """With exports, the table's own columns of spend are not channels."""
    scene = job.table.scene([lane for answer in job.answers for lane in answer.lanes])
    names = (job.table.names[lane] for lane in proposal.spend(scene).lanes)
    if own := [quoted(name) for name in names if proposal.SAYS_SPEND.search(name)]:
        yield (
            f"Not counted as spend, which comes only from the exports: {listed(own)}. To count "
            "a channel, add its dates and cost as one more export."
        )


def _typed_rows(answer: Answer) -> Grid:
    sheet = TextSheet((answer.typed or "").encode(errors="replace"), "the text", None)
    return SheetCells(sheet).rows(0, sheet.height)


def _market(table: Table, tables: Sequence[Table], form: Form) -> Table:
    if MARKET_TABLE in form.actions or _FILES in form.actions:
        form.forget((f"{ROLE}x", ROLE + MARKET_DATES))
    chosen = (each for each in tables if each.key == form.choice(MARKET_TABLE))
    return next(chosen, None) or market_table(table, tables)


def _offered(job: Job, form: Form) -> dict[str, str]:
    """The options that the ribbon would propose for these columns, unless the user has set them.

    Any that were proposed for the earlier columns are taken back.
    """
    options = dict.fromkeys(pairs_in(form.text(OFFERED)), "")
    with suppress(FitError):
        if job.kind.spec is RegressionSpec:
            offer = offer_for(job.kind.name, inputs_for(job).ranges)
            form.set(OFFERED, offer.options if offer else "")
            options |= pairs_in(form.text(OFFERED))
    return {name: text for name, text in options.items() if OPTION + name not in form.chosen}


def _apply(options: dict[str, str], form: Form) -> None:
    for name, text in options.items():
        form.set(OPTION + name, text)


def _ranges(answers: Sequence[Answer], spec: Spec) -> dict[str, Cells]:
    ranges: dict[str, Cells] = {a.question.role: _typed_rows(a) for a in answers if a.typed}
    # Dates that only order a regression's rows stay among the columns that may label a total.
    groups: dict[tuple[Table, bool], list[Answer]] = {}
    for answer in answers:
        if answer.lanes:
            groups.setdefault((answer.table, answer.question.needs_proposal), []).append(answer)
    for (table, _), own in groups.items():
        found = table.ranges([answer.lanes for answer in own], spec.reading)
        for answer, cells in zip(own, found, strict=True):
            is_price = isinstance(spec, BetaSpec) and answer.question.role in ("y", "x")
            named = named_by_file(cells, table, answer.lanes) if is_price else cells
            ranges[answer.question.role] = named
    return ranges
