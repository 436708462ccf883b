"""HTML from template strings, in which a user's text can only ever be text."""

from collections.abc import Iterable
from html import escape
from string.templatelib import Template


class Html(str):
    """Markup that needs no more escaping."""


def html(template: Template) -> Html:
    """Escape each value, unless it is markup. A list gives its items, and None gives nothing."""
    return Html(
        "".join(
            part if isinstance(part, str) else _markup(part.value, part.format_spec)
            for part in template
        )
    )


def joined(parts: Iterable[object]) -> Html:
    return Html("".join(map(_markup, parts)))


def flag(attribute: str, is_set: bool) -> Html:
    """An attribute that has no value, such as `checked`."""
    return Html(f" {attribute}" if is_set else "")


def _markup(value: object, format_spec: str = "") -> str:
    if isinstance(value, Html):
        return value
    if isinstance(value, Iterable) and not isinstance(value, str):
        return joined(value)
    return "" if value is None else escape(format(value, format_spec))
