"""Windows Python, uv and PowerShell 7 under Wine 8. `python -m tests.support.wine` sets them up."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from packaging.requirements import Requirement

from tests.support.data import ROOT

HOME = Path(os.environ.get("SHEETFIT_WINE_HOME", Path.home() / ".cache" / "sheetfit-wine"))
UV_VERSION = "0.14.0"
PYTHON = HOME / "python" / "python.exe"
PWSH = HOME / "pwsh" / "powershell" / "pwsh.exe"
UV = HOME / "bin" / "uv.exe"
WHEELS = HOME / "wheels"
PREFIX = HOME / "prefix"
TIMEOUT = 240
WINDOWS_WHEELS = ["--platform", "win_amd64", "--python-version", "3.14", "--only-binary", ":all:"]


def is_ready():
    return bool(shutil.which("wine")) and (HOME / "ready").exists()


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def unix_path(path):
    drive, *parts = path.split("\\")
    return (PREFIX / "dosdevices" / drive.lower()).resolve().joinpath(*parts)


def environment(**overrides):
    """An override of None leaves that variable out."""
    inherited = {
        k: v for k, v in os.environ.items() if not k.startswith(("SSL_", "UV_", "VIRTUAL"))
    }
    variables = inherited | {
        "LC_ALL": "C.UTF-8",
        "SHELL": "/bin/bash",
        "WINEPREFIX": str(PREFIX),
        "WINEDEBUG": "-all",
        # Wine 8's own C runtime lacks functions that numpy calls; conda's Python ships a full one.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mshtml,winedbg.exe=",
        "WINEPATH": windows_path(UV.parent),
        "POWERSHELL_TELEMETRY_OPTOUT": "1",
        "POWERSHELL_UPDATECHECK": "Off",
        "UV_OFFLINE": "1",
        "UV_NO_CONFIG": "1",
        "UV_PYTHON": windows_path(PYTHON),
        "UV_FIND_LINKS": windows_path(WHEELS),
        **overrides,
    }
    return {name: value for name, value in variables.items() if value is not None}


def start():
    """Boot with no pipes open, as Wine's services would hold a caller's pipe for ever."""
    PREFIX.mkdir(parents=True, exist_ok=True)
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    env = environment(WINEDLLOVERRIDES="mscoree,mshtml=")
    subprocess.run(["wineserver", "-p"], env=env, **quiet)
    subprocess.run(["wine", "wineboot"], env=env, timeout=TIMEOUT, check=True, **quiet)


def stop():
    subprocess.run(["wineserver", "-k"], env=environment())
    subprocess.run(["wineserver", "-w"], env=environment(), timeout=TIMEOUT)


def run(*command, folder=None, **overrides):
    """The output of a Windows program."""
    return _output(["wine", *map(str, command)], overrides, folder)


def powershell(script, *arguments, **overrides):
    """The output of a script. pwsh.exe does nothing without a terminal, so `script` lends one."""
    command = ["wine", str(PWSH), "-NoProfile", "-NonInteractive", "-File", windows_path(script)]
    # On Windows, a detached process outlives the terminal.
    line = f"trap '' HUP; stty cols 400; {shlex.join([*command, *arguments])}"
    return _output(["script", "--quiet", "--command", line, os.devnull], overrides)


def _output(command, overrides, folder=None):
    return subprocess.run(
        command,
        cwd=folder,
        env=environment(**overrides),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=TIMEOUT,
        encoding="utf-8",
        errors="replace",
    ).stdout


def _install_programs():
    for program, packages in ((PYTHON, ["python=3.14", "ucrt"]), (PWSH, ["powershell=7.5.4"])):
        if not program.exists():
            folder = HOME / program.relative_to(HOME).parts[0]
            create = ["micromamba", "create", "--yes", "--quiet", "--root-prefix", HOME / "mamba"]
            target = ["--platform", "win-64", "--channel", "conda-forge", "--prefix", folder]
            subprocess.run([*create, *target, *packages], check=True)
    # It imports a function that Wine 8 doesn't have, and Python manages without it.
    (PYTHON.parent / "DLLs" / "_wmi.pyd").unlink(missing_ok=True)


def _download_wheels():
    """pip would read the lock's markers as Linux, so they are settled here."""
    windows = {"sys_platform": "win32", "python_full_version": "3.14.0", "python_version": "3.14"}
    lines = (ROOT / "requirements.lock").read_text().splitlines()
    locked = [Requirement(line.rstrip(" \\")) for line in lines if line[:1].isalpha()]
    wanted = [
        f"{r.name}{r.specifier}" for r in locked if not r.marker or r.marker.evaluate(windows)
    ]
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", WHEELS]
    subprocess.run([*download, *WINDOWS_WHEELS, *wanted, f"uv=={UV_VERSION}", "pip"], check=True)
    with zipfile.ZipFile(next(WHEELS.glob(f"uv-{UV_VERSION}-*.whl"))) as wheel:
        UV.parent.mkdir(exist_ok=True)
        UV.write_bytes(wheel.read(next(n for n in wheel.namelist() if n.endswith("/uv.exe"))))


def _supply_random_numbers():
    """uv.exe wants ProcessPrng, which Wine 8 lacks; advapi32 has an equivalent to forward to."""
    with tempfile.NamedTemporaryFile("w", suffix=".def") as exports:
        print(
            "EXPORTS",
            "ProcessPrng = advapi32.SystemFunction036",
            sep="\n",
            file=exports,
            flush=True,
        )
        dll = PREFIX / "drive_c" / "windows" / "system32" / "bcryptprimitives.dll"
        subprocess.run(
            ["ld", "-mi386pep", "--shared", "--entry=0", "-o", dll, exports.name], check=True
        )


def set_up():
    HOME.mkdir(parents=True, exist_ok=True)
    _install_programs()
    _download_wheels()
    start()
    run("winecfg", "-v", "win10")
    _supply_random_numbers()
    stop()
    (HOME / "ready").touch()


if __name__ == "__main__":
    set_up()
