"""A text file's bytes as text: UTF-8, UTF-16 or Windows-1252."""

import codecs
import re

from sheetfit.cells.errors import VALUE, RefusalError

_WESTERN = "cp1252"
# Windows' other code pages, and by how much each must lead. A lone £ or é is about as likely in
# several that have one byte to a letter. A few headers can't tell these apart, so all are refused.
_LEADS = dict.fromkeys(("cp932", "gb18030", "cp949", "cp950"), 0.0) | dict.fromkeys(
    ("cp874", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"), 0.025
)
_SAMPLE_BYTES, _PLAIN_WORDS = 1000, 6


def decoded(content: bytes, file_name: str) -> str:
    # UTF-16 shows by its mark, or by the zero byte in each line's end.
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\n\0" in content
    try:
        text = content.decode("utf-16" if is_utf16 else "utf-8")
    except UnicodeDecodeError as error:
        if b"\0" in content:
            raise _not_a_table(file_name) from None
        text = _western(content, error.start, file_name)
    text = text.removeprefix("\ufeff")
    if "\0" in text or re.match(r"\s*<[?!a-zA-Z]+[ >]", text):
        raise _not_a_table(file_name)
    return text


def _western(content: bytes, first_accent: int, file_name: str) -> str:
    import chardet

    sample = content[max(first_accent - _SAMPLE_BYTES, 0) : first_accent + _SAMPLE_BYTES]
    guesses = chardet.detect_all(
        _words(sample),
        ignore_threshold=True,
        include_encodings=(_WESTERN, *_LEADS),
        no_match_encoding=None,
        compat_names=False,
    )
    scores = {guess["encoding"]: guess["confidence"] for guess in guesses}
    is_likely = _WESTERN in scores and all(
        scores.get(page, 0) <= scores[_WESTERN] + lead
        for page, lead in _LEADS.items()
        if sample.decode(page, "replace") != sample.decode(_WESTERN, "replace")
    )
    if is_likely and "\ufffd" not in (text := content.decode(_WESTERN, "replace")):
        return text
    raise RefusalError(
        VALUE,
        f"{file_name} doesn't say which alphabet it uses, so its names could be misread; "
        "open it in Excel, and save it as CSV UTF-8.",
    )


def _words(sample: bytes) -> bytes:
    """chardet knows prose. Numbers, or many English words, would drown a few foreign ones."""
    words = dict.fromkeys(re.findall(rb"[@-\xff]+", sample))
    surplus = [word for word in words if word.isascii()][_PLAIN_WORDS:]
    return b" ".join(word for word in words if word not in surplus)


def _not_a_table(file_name: str) -> RefusalError:
    return RefusalError(
        VALUE, f"{file_name} is not a table of text; open it in Excel, and save it as .xlsx."
    )
