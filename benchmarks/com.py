"""The add-in's calls through xlwings' real DLL and COM, beside a stock xlwings function."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import HEADING
from tests.support import wine
from tests.support.data import ROOT

_PEER_WHEELS = wine.HOME / "peer-wheels"
_PEERS = ("pandas", "statsmodels")


def _environment(folder: Path) -> Path:
    """One for both, compiled as pip would leave it. The add-in's server never loads the peers."""
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", str(_PEER_WHEELS)]
    subprocess.run([*download, *wine.WINDOWS_WHEELS, *_PEERS], check=True, capture_output=True)
    python = folder / "Scripts" / "python.exe"
    wine.run(wine.UV, "venv", wine.windows_path(folder))
    locked, source = wine.windows_path(ROOT / "requirements.lock"), wine.windows_path(ROOT)
    install = [wine.UV, "pip", "install", "--python", wine.windows_path(python)]
    install += ["--compile-bytecode", "--reinstall-package", "sheetfit"]
    install += [f"--find-links={wine.windows_path(each)}" for each in (wine.WHEELS, _PEER_WHEELS)]
    for wanted in (["--requirements", locked], [*_PEERS, source]):
        if "error" in (output := wine.run(*install, *wanted)):
            raise RuntimeError(output)
    return python


def run() -> None:
    if not wine.is_ready():
        print("Skipped. Set Wine up with: python -m tests.support.wine")
        return
    wine.start()
    try:
        with tempfile.TemporaryDirectory(dir=wine.PREFIX / "drive_c") as folder:
            python = _environment(Path(folder, "env"))
            output = wine.run(python, "-X", "utf8", "-m", "benchmarks.windows.client", folder=ROOT)
            print(HEADING, re.sub(r"xlwings server running.*\n", "", output), sep="\n", end="")
    finally:
        wine.stop()
