"""A text file's bytes as text: UTF-8, UTF-16 or Windows-1252."""

import re

import charset_normalizer

from sheetfit.cells.errors import VALUE, RefusalError

# With more code pages to choose from, "Spend £" is taken for Japanese or Polish.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252"]
# No Western word has three such signs in a row, but a Russian or Japanese one comes out so.
_NOT_WESTERN = re.compile(r"([^\0-\x7f])(?!\1\1)[^\0-\x7f]{2}")


def decoded(content: bytes, file_name: str) -> str:
    best = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=1.0).best()
    text = "" if best is None else str(best)
    if (
        "\0" in text
        or (best is None and b"\0" in content)
        or re.match(r"\s*<[?!a-zA-Z]+[ >]", text)
    ):
        raise RefusalError(
            VALUE, f"{file_name} is not a table of text; open it in Excel, and save it as .xlsx."
        )
    # Any bytes can pass for UTF-16, but a real file of it has zero bytes.
    is_unicode = best is not None and (best.encoding == "utf_8" or b"\0" in content)
    if best is None or (not is_unicode and _NOT_WESTERN.search(text)):
        raise RefusalError(
            VALUE,
            f"{file_name} doesn't say which alphabet it uses, so its names could be misread; "
            "open it in Excel, and save it as CSV UTF-8.",
        )
    return text
