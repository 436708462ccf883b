"""Finding the things that a user named."""

import difflib
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from sheetfit.core.errors import ChoiceError
from sheetfit.core.text import quoted


# Each of a wide table's names is looked up among all of the others.
@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """Names match whatever their letter case and spacing."""
    return "".join(name.split()).casefold()


def find_name(
    wanted: str, names: Sequence[str], kind: str, aliases: Mapping[str, int] | None = None
) -> int:
    """The position of `wanted` among `names`; an exact spelling wins over one in another case."""
    keys, key = list(map(name_key, names)), name_key(wanted)
    matches = [index for index, name in enumerate(names) if name == wanted] or [
        index for index, other in enumerate(keys) if other == key
    ]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise ChoiceError(f"More than one {kind} is named {quoted(wanted)}; rename one.")
    for alias, index in (aliases or {}).items():
        if name_key(alias) == key:
            return index
    key = key[:100]
    # "Revenue" is nearer to "Total revenue (USD, net)" than their spellings are.
    close = [other for other in keys if len(key) > 2 and key in other]
    close += difflib.get_close_matches(key, keys, n=3, cutoff=0.5)
    offered = [names[keys.index(other)] for other in dict.fromkeys(close)][:3] or names[:8]
    advice = "did you mean" if close else "choose from"
    raise ChoiceError(
        f"There is no {kind} named {quoted(wanted)}; "
        f"{advice} {', '.join(map(quoted, offered))}{'?' if close else '.'}",
    )


def split_names(text: str, known: Sequence[str]) -> Iterator[str]:
    """Split "y+Price" at each plus that isn't part of a known name."""
    pieces, keys = text.split("+"), set(map(name_key, known))
    longest = max(key.count("+") for key in keys) + 1
    while pieces:
        counts = range(min(longest, len(pieces)), 1, -1)
        count = next((n for n in counts if name_key("+".join(pieces[:n])) in keys), 1)
        yield "+".join(pieces[:count]).strip()
        del pieces[:count]
