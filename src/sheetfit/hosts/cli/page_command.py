"""sheetfit page: build the one HTML file that runs SheetFit in a browser."""

import argparse
from pathlib import Path

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.core.text import printable
from sheetfit.hosts.cli.progress import Progress
from sheetfit.hosts.page.build import build_page
from sheetfit.reports.saving import save_for_user


def run_page(arguments: argparse.Namespace, progress: Progress) -> str:
    path: Path = arguments.output or Path("SheetFit.html")
    if path.suffix.lower() != ".html":
        raise RefusalError(VALUE, "The page is an HTML file; give -o a name that ends in .html.")
    if not path.parent.is_dir():
        raise RefusalError(VALUE, f"There is no folder at {path.parent}; create it first.")
    content = build_page(progress.stage)
    save_for_user(path, content, "use another -o")
    return f"Wrote {printable(str(path))} ({len(content) / 1e6:.1f} MB). Open it in a browser."
