"""Putting the parts into one file, under a policy that lets it reach nothing outside itself."""

import base64
import gzip
import hashlib
import json
from collections.abc import Mapping
from string import Template

from sheetfit.hosts.page.build.examples import Example, examples
from sheetfit.hosts.page.build.parts import WEB
from sheetfit.hosts.page.job import ANALYSIS
from sheetfit.hosts.page.options import APPLY
from sheetfit.hosts.page.tables import MAX_FILE_BYTES
from sheetfit.reports.render.html import stylesheet
from sheetfit.reports.render.html.markup import Html, html, joined

# WebKit takes seconds to parse one element with megabytes of text.
_PIECE = 60_000


def page_html(script: str, parts: Mapping[str, bytes], licences: Mapping[str, str]) -> str:
    style = stylesheet() + (WEB / "page.css").read_text("utf-8")
    # A worker that starts from a blob inherits this policy.
    policy = (
        f"default-src 'none'; script-src '{_digest(script)}' 'wasm-unsafe-eval'; worker-src blob:; "
        f"style-src '{_digest(style)}'; img-src data:; form-action 'none'; base-uri 'none'"
    )
    notices = (html(t"<h3>{title}</h3><pre>{text}</pre>") for title, text in licences.items())
    return Template((WEB / "page.html").read_text("utf-8")).substitute(
        policy=policy,
        style=style,
        most_bytes=MAX_FILE_BYTES,
        most_megabytes=MAX_FILE_BYTES // 1_000_000,
        examples=joined(map(_example, examples())),
        licences=joined(notices),
        script=script,
        parts="\n".join(part_html(name, content) for name, content in parts.items()),
    )


def part_html(name: str, content: bytes) -> str:
    """Z85 is a sixteenth shorter than base64. Its one sign that HTML would read is replaced."""
    zipped = gzip.compress(content, 9, mtime=0)
    padded = zipped + bytes(-len(zipped) % 4)
    text = base64.z85encode(padded).decode().replace("<", "~")
    opening = f'<script type="application/gzip" data-part="{name}" data-size="{len(zipped)}">'
    pieces = (text[start : start + _PIECE] for start in range(0, len(text), _PIECE))
    return "".join(f"{opening}{piece}</script>" for piece in pieces)


def _example(example: Example) -> Html:
    actions = [[ANALYSIS, example.analysis], [APPLY, example.options]]
    content = json.dumps({"files": example.files, "actions": actions})
    return html(t"""<button type="button" data-example="{content}">
<b>{example.analysis}</b> <span>{example.question}</span></button>""")


def _digest(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"
