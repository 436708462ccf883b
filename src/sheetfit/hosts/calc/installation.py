"""Installing, removing and checking the functions in a LibreOffice profile."""

import ast
import math
import os
import re
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path
from xml.sax.saxutils import escape

from sheetfit.formulas import CATALOG
from sheetfit.formulas.catalog import Function
from sheetfit.hosts.calc import bridge
from sheetfit.hosts.diagnosis import Diagnosis, SetupError
from sheetfit.hosts.wire import TEST_CALL, TEST_SLOPE
from sheetfit.reports.saving import save_whole

# Calc looks for a cell's function only in the library named Standard.
INDEX = Path("user/basic/Standard/script.xlb")
MODULE = INDEX.with_name("SheetFit.xba")
BRIDGE = Path("user/Scripts/python/sheetfit_bridge.py")
ENTRY = b' <library:element library:name="SheetFit"/>\n'
_MARK = b"sheetfit install --calc"
_END = b"</library:library>"
_AGAIN = "close LibreOffice, and run: sheetfit install --calc"


def default_profile() -> Path:
    system: str = sys.platform
    if system == "win32":
        return Path(os.environ["APPDATA"], "LibreOffice", "4")
    if system == "darwin":
        return Path.home() / "Library/Application Support/LibreOffice/4"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "libreoffice", "4")


def install(profile: Path | None) -> list[str]:
    profile = (profile or default_profile()).absolute()
    if not (profile / INDEX).is_file():
        _make_profile(profile)
    for path in (profile / MODULE, profile / BRIDGE):
        if path.exists() and not is_ours(path):
            raise SetupError(f"{path} is not SheetFit's; rename that macro, then try again.")
    (profile / BRIDGE).parent.mkdir(parents=True, exist_ok=True)
    save_whole(profile / BRIDGE, bridge_source(sys.executable))
    save_whole(profile / MODULE, basic_module())
    index = (profile / INDEX).read_bytes()
    if ENTRY.strip() not in index:
        # A library with no modules is one empty element.
        opened = index if _END in index else re.sub(rb"/>\s*$", b">\n" + _END, index)
        save_whole(profile / INDEX, opened.replace(_END, ENTRY + _END))
    return [
        f"Installed the LR_ functions in {profile}, to run on {sys.executable}.",
        "Restart LibreOffice, and its Quickstarter if that is on.",
    ]


def uninstall(profile: Path | None) -> list[str]:
    profile = profile or default_profile()
    own = [path for path in (profile / MODULE, profile / BRIDGE) if is_ours(path)]
    if profile / MODULE in own and (profile / INDEX).is_file():
        index = (profile / INDEX).read_bytes()
        save_whole(profile / INDEX, re.sub(rb" ?%b\r?\n?" % re.escape(ENTRY.strip()), b"", index))
    for path in own:
        path.unlink()
    return [f"Removed the LR_ functions from {profile}."] if own else []


def is_ours(path: Path) -> bool:
    return path.is_file() and _MARK in path.read_bytes()


def bridge_source(python: str) -> bytes:
    source = (files(__package__) / "bridge.py").read_text("utf-8")
    return source.replace('PYTHON = ""', f"PYTHON = {python!a}", 1).encode()


def basic_module() -> bytes:
    source = (files(__package__) / "SheetFit.bas").read_text("utf-8")
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<script:module script:name="SheetFit" '
        'xmlns:script="http://openoffice.org/2000/script" script:language="StarBasic">'
        f"{escape(source + ''.join(map(_wrapper, CATALOG.values())))}</script:module>"
    ).encode()


def _wrapper(function: Function) -> str:
    def kind(argument: str) -> str:
        """Give the letter by which `bridge.calculate` knows how to read the argument."""
        letter = "r" if function.needs(argument) else "n" if argument == "new_x" else "o"
        return letter.upper() if argument in ("dates", "periods", "plan", "tests") else letter

    name, arguments = function.name, function.basic_arguments
    kinds = "".join(map(kind, function.arguments))
    packed = ", ".join(f"SheetFitPacked({argument})" for argument in arguments)
    return (
        f"\nPublic Function {name}({', '.join(f'Optional {a}' for a in arguments)})\n"
        f'    {name} = SheetFitResult(Array("{name}", "{kinds}", {packed}))\n'
        "End Function\n"
    )


def _make_profile(profile: Path) -> None:
    """LibreOffice's first start would write over a profile that it hadn't made."""
    if program := shutil.which("soffice") or shutil.which("libreoffice"):
        first_start = [f"-env:UserInstallation={profile.as_uri()}", "--terminate_after_init"]
        subprocess.run([program, "--headless", *first_start], capture_output=True, timeout=300)
    if not (profile / INDEX).is_file():
        raise SetupError(
            f"LibreOffice has no profile in {profile}; start it once, or name the folder that "
            'holds its "user" folder with --to.'
        )


def calc_findings(profile: Path | None) -> list[Diagnosis]:
    """Check each link from the profile to the worker, unless SheetFit isn't installed there."""
    profile = profile or default_profile()
    present = [is_ours(profile / part) for part in (MODULE, BRIDGE)]
    if not any(present):
        return []
    index = profile / INDEX
    if not (all(present) and index.is_file() and ENTRY.strip() in index.read_bytes()):
        return [Diagnosis(False, f"A part of SheetFit is missing from {profile}; {_AGAIN}")]
    installed = (profile / MODULE).read_bytes()
    if installed.count(b"Function LR_") != basic_module().count(b"Function LR_"):
        return [Diagnosis(False, f"The functions in {profile} are another version's; {_AGAIN}")]
    return [Diagnosis(True, f"The LR_ functions are in {profile}."), *_scripting(), _call(profile)]


def _scripting() -> list[Diagnosis]:
    """Linux distributions package LibreOffice's Python scripting by itself."""
    program = Path(shutil.which("soffice") or "").resolve()
    is_found = program.with_name("soffice.bin").exists()
    if not is_found or any(program.parent.rglob("pythonscript.py")):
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
