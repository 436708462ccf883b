"""A Document as HTML, for a file, a notebook and the page."""

from importlib.resources import files

from sheetfit.reports.document import Document
from sheetfit.reports.render.html.blocks import Renderer
from sheetfit.reports.render.html.markup import Html, html


def stylesheet() -> Html:
    """Its rules reach nothing outside a report."""
    return Html(files(__name__).joinpath("report.css").read_text("utf-8"))


def as_fragment(document: Document) -> Html:
    return html(t"<style>{stylesheet()}</style>{Renderer().document(document)}")


def as_html(document: Document) -> str:
    """A file that needs no other, and has no script."""
    return html(t"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{document.title}</title></head>
<body>{as_fragment(document)}</body></html>
""")
