"""A refusal, with a button for each option that would settle it."""

import re
from collections.abc import Iterator, Sequence

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.ranges import Place, cell_address, column_number
from sheetfit.core.errors import FitError
from sheetfit.hosts.page.job import Job
from sheetfit.hosts.page.options import APPLY, OPTION, controls_for, pairs_in
from sheetfit.hosts.page.tables import Table
from sheetfit.hosts.page.views.controls import option_label
from sheetfit.reports.render.html.markup import Html, html

# The other hosts' ways to sum rows that share a date.
_HOW_TO_SUM = ", or sum the rows with LR_PIVOT or, on the command line, --per"
_QUOTED = re.compile(r'"[^"]*"')


def refusal_html(error: FitError, job: Job | None) -> Html:
    if job and _HOW_TO_SUM in str(error):
        can_sum = any(control.name == "per" for control in controls_for(job.kind))
        advice = ", or sum the rows with per=day, per=week or per=month" if can_sum else ""
        error = RefusalError(VALUE, str(error).replace(_HOW_TO_SUM, advice), advice and "per=day")
    buttons = list(_buttons(error, job)) if job else []
    return html(t'<div class="refusal" role="alert"><p>{error}</p><div>{buttons}</div></div>')


def places_in(error: FitError, tables: Sequence[Table]) -> Iterator[tuple[Table, Place]]:
    """The cells that a message names. A whole row has 0 for its column.

    The user's own texts are in quotation marks, so a header such as Q1 is no address.
    """
    message = _QUOTED.sub("", str(error))
    named = next((t for t in tables if message.startswith(f"In {t.label}: ")), None)
    for table in tables:
        prefix = re.escape(cell_address(Place(1, 1, table.sheet.name)).removesuffix("A1"))
        if is_meant := table is (named or tables[0]):
            prefix = f"(?:{prefix})?"
        found = re.findall(rf"(?<![^ (]){prefix}([A-Z]+)(\d+)\b", message)
        if is_meant and not found:
            found = [("", row) for row in re.findall(r"\b[Rr]ow (\d+)\b(?!, column)", message)[:1]]
        for letters, row in found:
            if int(row) <= table.sheet.height and column_number(letters) <= table.sheet.width:
                yield table, Place(int(row), column_number(letters))


def _buttons(error: FitError, job: Job) -> Iterator[Html]:
    if not (isinstance(error, RefusalError) and error.remedy):
        return
    controls = {control.name: control for control in controls_for(job.kind)}
    remedy = pairs_in(error.remedy)
    if not remedy.keys() <= controls.keys():
        return
    if empty := [name for name, text in remedy.items() if not text]:
        for name in empty:
            label = f"Set {option_label(name)}"
            yield html(t'<button type="button" data-focus="{OPTION}{name}">{label}</button>')
        return
    # Where the data has two readings, the message gives both, and only the user can choose.
    mentioned = [
        f"{name}={text}"
        for name, text in re.findall(r"(\w+)=([\w-]+)", str(error))
        if name in controls and text in controls[name].choices and job.options.get(name) != text
    ]
    for text in dict.fromkeys([error.remedy, *mentioned]):
        yield html(t'<button type="button" name="{APPLY}" value="{text}">Use {text}</button>')
