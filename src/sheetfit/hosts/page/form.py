"""The state of the page's controls. It all comes with each request, so none is lost on Cancel."""

from collections import defaultdict
from collections.abc import Iterable

# A hidden field lists the controls that the user has set. The others follow the proposals.
CHOSEN = "chosen"


class Form:
    def __init__(
        self, fields: Iterable[tuple[str, str]], actions: Iterable[tuple[str, str]]
    ) -> None:
        """`actions` are the name and value of each control that was just changed or pressed."""
        self._values: defaultdict[str, list[str]] = defaultdict(list)
        for name, value in fields:
            self._values[name].append(value)
        self.actions = dict(actions)
        self.chosen = {*self._values[CHOSEN], *self.actions}

    def values(self, name: str) -> list[str]:
        return self._values[name]

    def text(self, name: str) -> str:
        return next(iter(self._values[name]), "").strip()

    def choice(self, name: str) -> str | None:
        """What the user set the control to, if they did."""
        return self.text(name) if name in self.chosen else None

    def set(self, name: str, value: str) -> None:
        self._values[name] = [value]

    def forget(self, prefix: str | tuple[str, ...], kept: Iterable[str] = ()) -> None:
        """Return the controls whose names start so to their proposals."""
        names = {name for name in (*self._values, *self.chosen) if name.startswith(prefix)}
        for name in names - {*kept}:
            self._values.pop(name, None)
            self.chosen.discard(name)
