"""The controls: the files, the analysis, its columns and its options."""

import re
from collections.abc import Iterable, Iterator, Sequence

from sheetfit.cells.options import OPTIONS
from sheetfit.cells.options.values import parse_date
from sheetfit.hosts.page.exports import EXPORT, ExportChoice
from sheetfit.hosts.page.form import CHOSEN, Form
from sheetfit.hosts.page.job import ANALYSIS, OFFERED, SHOWN_ANALYSIS, SHOWN_TABLE, TABLE, Job
from sheetfit.hosts.page.markets import MARKET_TABLE
from sheetfit.hosts.page.options import OPTION, Control, Group, controls_for, takes_names
from sheetfit.hosts.page.roles import ROLE, Answer
from sheetfit.hosts.page.tables import Upload
from sheetfit.reports.kinds import REPORTS
from sheetfit.reports.render.html.markup import Html, flag, html, joined

_FOLDED: dict[Group, str] = {"more": "More options", "reading": "How cells are read"}
_PROPOSED = (ANALYSIS, TABLE, ROLE, EXPORT, OPTION)


def controls_html(uploads: Sequence[Upload], job: Job | None, form: Form) -> Html:
    """Without a job, a file couldn't be opened, and all that the user can do is remove it."""
    files = html(t'<ul id="files">{map(_file, uploads)}</ul>')
    if job is None:
        return files
    chosen = [(CHOSEN, name) for name in sorted(form.chosen) if name.startswith(_PROPOSED)]
    hidden = [(SHOWN_ANALYSIS, job.kind.name), (SHOWN_TABLE, job.table.key), *chosen]
    hidden.append((OFFERED, form.text(OFFERED)))
    state = (html(t'<input type="hidden" name="{name}" value="{text}">') for name, text in hidden)
    columns = [_answer(answer) for answer in job.answers if answer.typed is None]
    if len(job.tables) > 1:
        tables = [(table.key, table.label) for table in job.tables]
        columns.insert(0, _select(TABLE, "The table to analyse", tables, job.table.key))
        if job.market:
            columns.insert(1, _select(MARKET_TABLE, "The market's table", tables, job.market.key))
    return html(t"""{files}<div id="state">{state}</div>
<fieldset id="analyses"><legend>Analysis</legend>{(_analysis(n, job) for n in REPORTS)}</fieldset>
<fieldset id="columns"><legend>Columns</legend>{columns}</fieldset>
{_exports(job.exports)}
<fieldset id="options"><legend>Options</legend>{_options(job, "main")}</fieldset>
{(_folded(job, group) for group in _FOLDED)}""")


def option_label(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _file(upload: Upload) -> Html:
    return html(t"""<li><span>{upload.name}</span><button type="button" class="quiet"
data-remove="{upload.id}" aria-label="Remove {upload.name}">Remove</button></li>""")


def _analysis(name: str, job: Job) -> Html:
    checked = flag("checked", name == job.kind.name)
    return html(t"""<label class="chip"><input type="radio" id="{ANALYSIS}.{name.replace(" ", "-")}"
name="{ANALYSIS}" value="{name}"{checked}>{name}</label>""")


def _answer(answer: Answer) -> Html:
    names, field = answer.table.names, answer.field
    if answer.typed is not None:
        return html(t"""<div class="field"><label for="{field}">{answer.label}</label>
<textarea id="{field}" name="{field}" rows="2">{answer.typed}</textarea>
<small>Paste rows, or type them with commas between the values.</small></div>""")
    if not answer.takes_several:
        lanes = [(str(lane), names[lane]) for lane in answer.offered]
        if answer.question.is_optional or not answer.lanes:
            lanes.insert(0, ("", "None"))
        return _select(field, answer.label, lanes, "".join(map(str, answer.lanes)))
    boxes = [
        _checkbox(field, str(lane), names[lane], lane in answer.lanes) for lane in answer.offered
    ]
    return html(t"""<fieldset class="field" id="{field}"><legend>{answer.label}</legend>
<div class="boxes">{boxes or Html("<small>No column is left.</small>")}</div></fieldset>""")


def _exports(choices: Sequence[ExportChoice]) -> Html | None:
    if not choices:
        return None
    parts = map(_export, choices)
    return html(t'<fieldset id="exports"><legend>Exports of ad spend</legend>{parts}</fieldset>')


def _export(choice: ExportChoice) -> Html:
    box = _checkbox(choice.field("used"), "yes", choice.table.label, choice.is_used)
    if not choice.is_used:
        return box
    names = choice.table.names
    lanes = [("", "None"), *((str(lane), name) for lane, name in enumerate(names))]
    selects = [
        _select(choice.field(part), label, lanes, "" if lane is None else str(lane))
        for part, label, lane in (
            ("dates", "Dates", choice.dates),
            ("cost", "Cost", choice.cost),
            ("channels", "A column that names the channels", choice.channels),
        )
    ]
    if choice.channels is None:
        selects.append(_input(choice.field("name"), "The name of its channel", choice.name))
    summary = "Choose its columns"
    if choice.cost is not None and choice.dates is not None:
        summary = f"{names[choice.cost]} by {names[choice.dates]}"
    return html(t"""{box}<details class="export" id="{choice.field("details")}">
<summary>{summary}</summary>{selects}</details>""")


def _folded(job: Job, group: Group) -> Html:
    count = sum(c.name in job.options for c in controls_for(job.kind) if c.group == group)
    typed = [_answer(each) for each in job.answers if each.typed is not None and group == "more"]
    summary = f"{_FOLDED[group]} ({count} set)" if count else _FOLDED[group]
    fields = joined([*_options(job, group), *typed])
    return html(t'<details id="{group}"><summary>{summary}</summary>{fields}</details>')


def _options(job: Job, group: Group) -> Iterator[Html]:
    return (_option(each, job) for each in controls_for(job.kind) if each.group == group)


def _option(control: Control, job: Job) -> Html:
    option, field = OPTIONS[control.name], OPTION + control.name
    label, text = option_label(control.name), job.options.get(control.name, "")
    if control.choices:
        choices = [("" if each == control.default else each, each) for each in control.choices]
        if control.default is None:
            choices.insert(0, ("", "not set"))
        return _select(field, label, choices, text, option.help)
    layout = job.table.layout
    if option.parse is parse_date and any(map(layout.is_dates, layout.table.numeric)):
        return _input(field, label, text, option.help, "date")
    hints = re.findall(r"(\w+),(?= .*or names)", option.values)
    if takes_names(control.name):
        hints += (a.table.names[n] for a in job.answers if a.question.role == "x" for n in a.lanes)
    return _input(field, label, text, f"{option.help} Type {option.values}.", hints=hints)


def _select(
    field: str, label: str, choices: Iterable[tuple[str, str]], chosen: str, help: str = ""
) -> Html:
    options = (
        html(t'<option value="{value}"{flag("selected", value == chosen)}>{text}</option>')
        for value, text in choices
    )
    return _field(field, label, html(t"<select {_naming(field)}>{options}</select>"), help)


def _input(
    field: str, label: str, text: str, help: str = "", kind: str = "text", hints: Sequence[str] = ()
) -> Html:
    options = (html(t'<option value="{hint}"></option>') for hint in hints)
    box = html(t'<input type="{kind}" {_naming(field)} list="{field}.hints" value="{text}">')
    return _field(
        field, label, html(t'{box}<datalist id="{field}.hints">{options}</datalist>'), help
    )


def _naming(field: str) -> Html:
    return html(t'id="{field}" name="{field}" aria-describedby="{field}.help"')


def _field(field: str, label: str, control: Html, help: str) -> Html:
    return html(t"""<div class="field"><label for="{field}">{label}</label>{control}
<small id="{field}.help">{help}</small></div>""")


def _checkbox(field: str, value: str, label: str, is_checked: bool) -> Html:
    return html(t"""<label class="box"><input type="checkbox" id="{field}.{value}" name="{field}"
value="{value}"{flag("checked", is_checked)}>{label}</label>""")
