"""The links from a LibreOffice profile to a call of the worker."""

import ast
import math
import re
import shutil
from pathlib import Path

from sheetfit.hosts.calc import bridge
from sheetfit.hosts.calc.installation import (
    BRIDGE,
    ENTRY,
    INDEX,
    MODULE,
    basic_module,
    default_profile,
    is_ours,
)
from sheetfit.hosts.diagnosis import Diagnosis
from sheetfit.hosts.wire import TEST_CALL, TEST_SLOPE

_AGAIN = "close LibreOffice, and run: sheetfit install --calc"


def calc_findings(profile: Path | None) -> list[Diagnosis]:
    """Empty where SheetFit isn't installed."""
    profile = profile or default_profile()
    present = [is_ours(profile / part) for part in (MODULE, BRIDGE)]
    if not any(present):
        return []
    index = profile / INDEX
    if not (all(present) and index.is_file() and ENTRY.strip() in index.read_bytes()):
        return [Diagnosis(False, f"A part of SheetFit is missing from {profile}; {_AGAIN}")]
    if (profile / MODULE).read_text("utf-8").count("Function LR_") != basic_module().count(
        b"Function LR_"
    ):
        return [Diagnosis(False, f"The functions in {profile} are another version's; {_AGAIN}")]
    return [Diagnosis(True, f"The LR_ functions are in {profile}."), *_scripting(), _call(profile)]


def _scripting() -> list[Diagnosis]:
    """Linux distributions package LibreOffice's Python scripting by itself."""
    program = Path(shutil.which("soffice") or "").resolve()
    if not program.with_name("soffice.bin").exists() or any(
        program.parent.rglob("pythonscript.py")
    ):
        return []
    advice = "install it, as Debian's libreoffice-script-provider-python"
    return [Diagnosis(False, f"LibreOffice has no Python scripting; {advice}.")]


def _call(profile: Path) -> Diagnosis:
    setting = re.search(r"^PYTHON = (.*)", (profile / BRIDGE).read_text("utf-8"), re.MULTILINE)
    python = ast.literal_eval(setting[1]) if setting else ""
    if not Path(python).is_file():
        return Diagnosis(False, f"{python} has been moved or deleted; {_AGAIN}")
    worker = bridge.Worker(python)
    reply = worker.ask((False, *TEST_CALL))
    worker.stop()
    if reply is None or not math.isclose(reply[0][0], TEST_SLOPE):
        return Diagnosis(False, f"{python} doesn't answer a call; install SheetFit into it again.")
    return Diagnosis(True, f"LR_SLOPE gave {TEST_SLOPE:g} through {python}, as expected.")
