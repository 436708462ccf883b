"""A kind of report's options, as controls and as the spec that those make."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any, Literal, NamedTuple

from sheetfit.cells.options import OPTIONS
from sheetfit.cells.options.option_text import read_pairs
from sheetfit.cells.options.specs import ForecastSpec, Spec, TableReading
from sheetfit.cells.options.values import parse_names
from sheetfit.core.errors import FitError
from sheetfit.hosts.dialogue.dialogues import dialogue_for
from sheetfit.hosts.page.form import Form
from sheetfit.reports.kind import Kind

OPTION = "option."
# A button of this name has the text of options as its value.
APPLY = "apply"
# The ribbon leaves it to LR_PIVOT to sum a list of orders for a forecast. The page does it itself.
SUMMING = ("per", "repeats")
_MOST_IN_VIEW = 4
_PAIR = re.compile(r"(?:^|, )(\w+)=(.*?)(?=, \w+=|$)")

type Group = Literal["main", "more", "reading"]


class Control(NamedTuple):
    name: str
    group: Group
    # The values to choose from, or none if the value is typed.
    choices: tuple[str, ...]
    # The one of those that holds unless another is chosen.
    default: str | None


@cache
def controls_for(kind: Kind[Any]) -> list[Control]:
    """The first few that the ribbon's prompt mentions are in view, and the rest are folded."""
    dialogue = dialogue_for(kind.name)
    names = [*kind.extra_options, *kind.spec.NAMES, *kind.spec.FOR_ONE_FIT]
    names += SUMMING if kind.spec is ForecastSpec else ()
    mentioned = [dialogue.bare_number, *re.findall(r"(\w+)=", dialogue.typed_prompt)]
    main = [name for name in dict.fromkeys(mentioned) if name in names][:_MOST_IN_VIEW]
    reading = {name for name in names if hasattr(TableReading, name) and not takes_names(name)}

    def control(name: str) -> Control:
        group: Group = "main" if name in main else "reading" if name in reading else "more"
        choices = tuple(choices_of(name))
        defaults = (each for each in choices if _spec_with(kind, name, each) == kind.spec())
        return Control(name, group, choices, next(defaults, None))

    return list(map(control, dict.fromkeys([*main, *names])))


def choices_of(name: str) -> list[str]:
    """An option's values, if its help lists them all: as words, or as a short run of numbers."""
    values = OPTIONS[name].values
    if run := re.fullmatch(r"(\d) to (\d\d?)", values):
        return list(map(str, range(int(run[1]), int(run[2]) + 1)))
    is_list = re.fullmatch(r"([\w-]+, )*[\w-]+ or [\w-]+", values)
    return re.split(", | or ", values) if is_list else []


def takes_names(name: str) -> bool:
    return OPTIONS[name].parse is parse_names


def pairs_in(text: str) -> dict[str, str]:
    """The options in a text that SheetFit itself wrote, such as a remedy."""
    return dict(_PAIR.findall(text))


def given_options(kind: Kind[Any], form: Form) -> dict[str, str]:
    """The text of each option that differs from its default."""
    texts = {control: form.text(OPTION + control.name) for control in controls_for(kind)}
    return {each.name: text for each, text in texts.items() if text not in ("", each.default)}


def spec_for(kind: Kind[Any], given: Mapping[str, str]) -> Any:
    return read_pairs(given.items(), kind.spec, given.keys(), kind.name)


def usual_options(kind: Kind[Any]) -> dict[str, str]:
    """What the ribbon's prompt holds at first, apart from what only restates a default."""
    dialogue = dialogue_for(kind.name)
    typed = pairs_in(dialogue.options_in(dialogue.usually_typed)).items()
    return {name: text for name, text in typed if _spec_with(kind, name, text) != kind.spec()}


def file_reading(form: Form) -> TableReading:
    """The options that are needed to open a file, before its analysis is known."""
    pairs = [(name, text) for name in ("header", "decimal") if (text := form.text(OPTION + name))]
    return read_pairs(pairs, Spec, OPTIONS, "the page").reading


def _spec_with(kind: Kind[Any], name: str, text: str) -> Any:
    with suppress(FitError):
        return spec_for(kind, {name: text})
    return None
