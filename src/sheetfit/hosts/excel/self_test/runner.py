"""Starting a separate Excel for the self-test, and waiting for it. Windows only."""

import os
import subprocess
import sys
import tempfile
import time
import uuid
import winreg
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from functools import partial
from importlib.metadata import version
from pathlib import Path

from sheetfit.hosts.diagnosis import SELF_TEST_SECONDS, Diagnosis, SetupError, as_lines
from sheetfit.hosts.excel import registry
from sheetfit.hosts.excel.launch import (
    PROGRAM,
    SELF_TEST_APP,
    SELF_TEST_VARIABLE,
    VBA_SETTINGS_KEY,
)
from sheetfit.hosts.excel.self_test.transcript import transcript
from sheetfit.hosts.excel.self_test.workbook import self_test_workbook

_SECONDS_TO_CLOSE = 15
_APP_PATH = r"Software\Microsoft\Windows\CurrentVersion\App Paths\excel.exe"
_PROGRESS_KEY = rf"{VBA_SETTINGS_KEY}\{SELF_TEST_APP}"
# Beside SheetFit's Python, so that it goes when that does.
_SAVED = Path(sys.prefix, "self-test.txt")


def run_self_test(seconds: float = SELF_TEST_SECONDS) -> tuple[list[str], bool]:
    """Lines to print, and whether no problem was found. An Excel that won't start is no problem."""
    try:
        findings, is_still_open = _run_in_excel(seconds)
    except SetupError as obstacle:
        lines, is_well = [f"SheetFit is untested in Excel: {obstacle}"], True
    else:
        lines, is_well = as_lines(findings), all(finding.is_well for finding in findings)
        if is_still_open:
            lines.append("The Excel that the test started is still open; close it yourself.")
    heading = f"SheetFit {version('sheetfit')} self-test, {date.today()}"
    _SAVED.write_text("\n".join([heading, *lines, ""]), "utf-8")
    return [
        *lines,
        f"These lines are saved for a bug report, with none of your data, in {_SAVED}.",
    ], is_well


def start_in_background() -> None:
    """Run it for Doctor, whose own Excel must not wait. The lines open when they are ready."""
    null = subprocess.DEVNULL
    command = [str(Path(sys.prefix, PROGRAM)), "-I", "-m", __spec__.name]
    subprocess.Popen(command, stdin=null, stdout=null, stderr=null)


def _run_in_excel(seconds: float) -> tuple[list[Diagnosis], bool]:
    """The findings, and whether that Excel is still open."""
    if registry.waiting():
        raise SetupError("an upgrade is waiting. Close Excel, then run install.ps1 -SelfTest.")
    name = f"sheetfit-self-test-{uuid.uuid4().hex[:8]}.xlsx"
    read = partial(registry.read, rf"{_PROGRESS_KEY}\{name}")
    with tempfile.TemporaryDirectory(prefix="sheetfit-", ignore_cleanup_errors=True) as folder:
        (workbook := Path(folder, name)).write_bytes(self_test_workbook())
        excel = _start_excel(workbook)
        try:
            _wait_for(lambda: bool(read("finished")) or excel.poll() is not None, seconds)
            # Excel keeps an owner file beside each workbook that it has open.
            if not (read("excel") or any(Path(folder).glob("~$*"))):
                raise SetupError(
                    "Excel did not open the test's workbook. Start Excel once, answer any "
                    "questions that it asks, then run install.ps1 -SelfTest."
                )
            findings = transcript(read)
        finally:
            _close(excel, is_closing=bool(read("finished")))
            registry.remove_keys(rf"{_PROGRESS_KEY}\{name}", _PROGRESS_KEY)
    return findings, excel.poll() is None


def _start_excel(workbook: Path) -> subprocess.Popen[bytes]:
    """Start it as a user would, since an Excel made through COM skips XLSTART. /x is a new one."""
    hives = (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE)
    program = next(filter(None, (registry.read(_APP_PATH, "", hive) for hive in hives)), None)
    if program is None:
        raise SetupError("Excel was not found on this computer.")
    null, variables = subprocess.DEVNULL, os.environ | {SELF_TEST_VARIABLE: workbook.name}
    command = [os.path.expandvars(program).strip('"'), "/x", str(workbook)]
    try:
        return subprocess.Popen(command, env=variables, stdin=null, stdout=null, stderr=null)
    except OSError as error:
        raise SetupError(f"Excel could not be started ({error.strerror}).") from None


def _close(excel: subprocess.Popen[bytes], is_closing: bool) -> None:
    """Asks as the Close button does, and never forces: the user may have opened work there."""
    if not is_closing and excel.poll() is None:
        taskkill = Path(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
        command, null = [str(taskkill), "/PID", str(excel.pid)], subprocess.DEVNULL
        # No pipe, as a program that inherited one would keep this waiting.
        subprocess.run(command, stdout=null, stderr=null, creationflags=subprocess.CREATE_NO_WINDOW)
    with suppress(subprocess.TimeoutExpired):
        excel.wait(_SECONDS_TO_CLOSE)


def _wait_for(is_over: Callable[[], bool], seconds: float) -> None:
    end = time.monotonic() + seconds
    while not is_over() and time.monotonic() < end:
        time.sleep(0.25)


if __name__ == "__main__":
    run_self_test()
    os.startfile(_SAVED)
