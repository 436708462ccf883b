"""The name, version and licence of all that the page holds."""

import json
import re
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

import sheetfit
from sheetfit.hosts.diagnosis import SetupError

# The packages from npm that are part of the script. The others only build it.
_BUNDLED = ("chart.js", "@kurkle/color", "idiomorph")
_LICENCE_FILE = re.compile(r"(?i)\.dist-info/licenses/|/(licen[cs]e|copying|notice)[^/]*$(?<!html)")
# Its package holds no licence file. That licence asks for a notice of where it and the source are.
_PYODIDE = """\
Pyodide is under the Mozilla Public License 2.0, which is at https://mozilla.org/MPL/2.0/.
Its source, with that of the parts that it is built from, is at https://github.com/pyodide/pyodide.
It is compiled with Emscripten, which is under the MIT licence, and holds the Python below."""


def licences(web: Path, libraries: Path) -> dict[str, str]:
    """Each licence's text, by the name and version of what it covers."""
    packages = web / "node_modules"
    wheels = sorted(distributions(path=[str(libraries)]), key=lambda each: each.name.lower())
    found = {
        _title(ours := distribution("sheetfit")): "\n\n".join(_texts(ours))
        or _licence_in_checkout(),
        _npm_title(packages / "pyodide"): _PYODIDE,
        "Python": _python_licence(),
        **{_title(each): "\n\n".join(_texts(each)) for each in wheels},
    }
    for folder in (packages / name for name in _BUNDLED):
        found[_npm_title(folder)] = "".join(p.read_text("utf-8") for p in folder.glob("LICENSE*"))
    if missing := [title for title, text in found.items() if not text]:
        raise SetupError(f"{missing[0]} has no licence file, so it can't go into the page.")
    return found


def _title(package: Distribution) -> str:
    return f"{package.name} {package.version}"


def _texts(package: Distribution) -> Iterator[str]:
    files = (file for file in package.files or () if _LICENCE_FILE.search(file.as_posix()))
    return (file.read_binary().decode(errors="replace") for file in files)


def _licence_in_checkout() -> str:
    """SheetFit's own licence, which an editable install leaves in the checkout."""
    return (Path(sheetfit.__file__).parents[2] / "LICENSE").read_text("utf-8")


def _npm_title(folder: Path) -> str:
    package = json.loads((folder / "package.json").read_text("utf-8"))
    return f"{package['name']} {package['version']}"


def _python_licence() -> str:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    return Path(folder, "LICENSE.txt").read_text("utf-8")
