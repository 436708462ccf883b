"""Finding the thing that a user named."""

import difflib
from collections.abc import Sequence

from sheetfit.cells.errors import VALUE, RefusalError, quoted
from sheetfit.cells.text import name_key


def find_name(wanted: str, names: Sequence[str], kind: str) -> int:
    """The position of `wanted` among `names`; an exact spelling wins over one in another case."""
    keys = [name_key(name) for name in names]
    matches = [index for index, name in enumerate(names) if name == wanted] or [
        index for index, key in enumerate(keys) if key == name_key(wanted)
    ]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise RefusalError(VALUE, f"More than one {kind} is named {quoted(wanted)}; rename one.")
    close = difflib.get_close_matches(name_key(wanted)[:100], keys, n=3, cutoff=0.5)
    offered = [names[keys.index(key)] for key in close] or names[:8]
    advice = "did you mean" if close else "choose from"
    raise RefusalError(
        VALUE,
        f"There is no {kind} named {quoted(wanted)}; "
        f"{advice} {', '.join(map(quoted, offered))}{'?' if close else '.'}",
    )
