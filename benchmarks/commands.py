"""The `sheetfit` command, from its start to its end."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import samples
from benchmarks.timing import HEADING, Contender, compare

_SCRIPT = Path(__file__).parent / "peers" / "script.py"
# So that the round to warm up compiles both sides' libraries, as pip would have.
_WITH_BYTECODE = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}


def _python(*arguments: str | Path) -> Contender:
    return lambda path: subprocess.run(
        [sys.executable, *arguments, path], check=True, capture_output=True, env=_WITH_BYTECODE
    )


def ours(report: Path, command: str, *arguments: str) -> Contender:
    return _python("-m", "sheetfit", command, *arguments, "--y", "Sales", "-o", report)


def script(report: Path) -> Contender:
    return _python(_SCRIPT, report)


def _spend(x: Any) -> dict[str, Any]:
    return {f"Ads{number}": column for number, column in enumerate(x.T)}


def fit_file(path: Path, rows: int, columns: int) -> tuple[Path]:
    y, x = samples.arrays(rows, columns)
    return samples.csv_file(path, _spend(x) | {"Sales": y})


def _dated_file(path: Path, days: int) -> tuple[Path]:
    revenue, spend, dates = samples.advertising(days, 3)
    return samples.csv_file(path, {"Day": dates, "Sales": revenue} | _spend(spend))


def run() -> None:
    print(HEADING)
    with tempfile.TemporaryDirectory() as folder:
        data, report = Path(folder, "data.csv"), Path(folder, "report.xlsx")

        for rows, columns in ((200, 1), (200, 5), (500_000, 1), (500_000, 5)):
            label, peers = f"`fit`, {rows:,} × {columns}", {"script": script(report)}
            compare(label, partial(fit_file, data, rows, columns), ours(report, "fit"), peers)
        for command, *arguments in (
            ("roi", "--spend", "Ads0", "Ads1", "Ads2"),
            ("forecast", "--periods", "14"),
        ):
            for days in (150, 3650):
                label, make = f"`{command}`, {days:,} days", partial(_dated_file, data, days)
                compare(label, make, ours(report, command, *arguments, "--dates", "Day"), {})
