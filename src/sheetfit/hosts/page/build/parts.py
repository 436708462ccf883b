"""Fetching the page's parts, and cutting and compiling them so that it is small and starts fast."""

import io
import json
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Mapping
from pathlib import Path

import sheetfit
from sheetfit.cells.text.date_text import LANGUAGES
from sheetfit.hosts.diagnosis import SetupError

WEB = Path(__file__).parents[1] / "web"
_WHEELS = Path(__file__).with_name("wheels.lock")
# Nothing that the page runs needs these.
_UNUSED = (
    *("bin", "*.dist-info", "**/tests", "**/*.pyi", "**/*.a", "**/*.h", "**/*.pxd", "**/*.po"),
    *("numpy/f2py", "numpy/testing", "numpy/random/_examples", "babel/messages"),
    *("sheetfit/api", "sheetfit/hosts/calc", "sheetfit/hosts/cli", "sheetfit/hosts/excel"),
    *("sheetfit/hosts/page/build", "holidays/locale/[!e]*", "olefile/olefile2.py", "olefile/doc"),
)
_UNUSED_STANDARD = (
    *("_pyrepl", "multiprocessing", "sqlite3", "unittest", "wsgiref", "xmlrpc", "http/cookie*"),
    *("http/server.py", "?db.py", "doctest.py", "pydoc.py", "mailbox.py", "optparse.py"),
    *("ftplib.py", "imaplib.py", "poplib.py", "smtplib.py", "pickletools.py", "plistlib.py"),
)
# The parents of the languages whose months we read.
_LOCALES = {*LANGUAGES, "root", "no"}


def install_runtime(folder: Path) -> Path:
    """Give a copy of the script's folder, with its packages."""
    web = shutil.copytree(WEB, folder / "web", ignore=shutil.ignore_patterns("node_modules"))
    _run([_program("npm"), "ci", "--omit=dev", "--no-audit", "--no-fund"], web)
    return web


def install_libraries(folder: Path) -> Path:
    """The wheels are those for the Python and the ABI that this Pyodide has."""
    lock = folder / "web/node_modules/pyodide/pyodide-lock.json"
    runtime, libraries = json.loads(lock.read_text("utf-8"))["info"], folder / "libraries"
    # SheetFit's own environment may have no pip, but every Python can make one that has.
    _run([sys.executable, "-m", "venv", "pip"], folder)
    python = folder / "pip" / ("Scripts/python" if sys.platform == "win32" else "bin/python")
    command: list[str | Path] = [python, "-m", "pip", "install", "--target", libraries]
    command += ["--requirement", _WHEELS]
    command += ["--require-hashes", "--no-deps", "--no-compile", "--only-binary=:all:"]
    command += ["--python-version", runtime["python"]]
    _run([*command, "--platform", f"pyemscripten_{runtime['abi_version']}_wasm32"], folder)
    return libraries


def bundle_scripts(web: Path) -> tuple[str, bytes]:
    """Give the page's script and its worker's."""
    _run([_program("node"), "bundle.ts"], web)
    return (web / "dist/main.js").read_text("utf-8"), (web / "dist/worker.js").read_bytes()


def compile_python(web: Path, libraries: Path) -> dict[str, bytes]:
    """Give Pyodide's parts and ours. Compiling in the browser would add seconds to each start."""
    runtime, standard = web / "node_modules/pyodide", libraries.with_name("standard")
    shutil.unpack_archive(runtime / "python_stdlib.zip", standard)
    skipped = shutil.ignore_patterns("__pycache__", WEB.name)
    shutil.copytree(Path(sheetfit.__file__).parent, libraries / "sheetfit", ignore=skipped)
    languages = libraries.glob("babel/locale-data/*.dat")
    _remove([path for path in languages if path.stem not in _LOCALES])
    _remove([path for pattern in _UNUSED for path in libraries.glob(pattern)])
    _remove([path for pattern in _UNUSED_STANDARD for path in standard.glob(pattern)])
    _run([_program("node"), "compile.ts", standard, libraries], web)
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, content in _compiled_files(standard).items():
            zipped.writestr(zipfile.ZipInfo(name), content)
    return {
        "pyodide.asm.wasm": (runtime / "pyodide.asm.wasm").read_bytes(),
        "python_stdlib.zip": archive.getvalue(),
        "libraries": bundled(_compiled_files(libraries)),
    }


def bundled(files: Mapping[str, bytes]) -> bytes:
    """A line of JSON with each file's name and size, and then their contents."""
    index = json.dumps([[name, len(content)] for name, content in files.items()])
    return b"".join([index.encode(), b"\n", *files.values()])


def _remove(paths: list[Path]) -> None:
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def _compiled_files(folder: Path) -> dict[str, bytes]:
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file() and path.suffix != ".py")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _program(name: str) -> str:
    if (path := shutil.which(name)) is None:
        raise SetupError(f"Building the page needs {name}; install Node.js 26 or later.")
    return path


def _run(command: list[str | Path], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        reason = " ".join((done.stderr or done.stdout).split())[-600:]
        raise SetupError(f"{Path(command[0]).stem} failed while building the page: {reason}")
