"""Building the page. Its parts come from npm and PyPI, at the hashes that the lock files give."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from sheetfit.hosts.page.build.assembly import page_html
from sheetfit.hosts.page.build.licences import licences
from sheetfit.hosts.page.build.parts import (
    bundle_scripts,
    compile_python,
    install_libraries,
    install_runtime,
)


def build_page(stage: Callable[[str], None]) -> bytes:
    with tempfile.TemporaryDirectory(prefix="sheetfit-page-") as name:
        folder = Path(name)
        stage("Fetching Pyodide")
        web = install_runtime(folder)
        stage("Fetching the libraries")
        libraries = install_libraries(folder)
        notices = licences(web, libraries)
        stage("Compiling")
        script, worker = bundle_scripts(web)
        parts = {"worker": worker, **compile_python(web, libraries)}
        stage("Packing")
        return page_html(script, parts, notices).encode()
