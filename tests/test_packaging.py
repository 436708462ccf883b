"""The project as users install it: outside the checkout, with only its declared dependencies."""

import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import PurePosixPath

import openpyxl
import pytest

from tests.support.data import ROOT, public_file

pytestmark = pytest.mark.packaging


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", timeout=600)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel(folder, source=ROOT):
    run("uv", "build", "--wheel", "--out-dir", folder, source, cwd=folder)
    return str(next(folder.glob("*.whl")))


def test_the_wheel_has_the_pages_sources_and_none_of_their_packages(tmp_path):
    if not shutil.which("uv"):
        pytest.skip("uv is not installed")
    source = tmp_path / "source"
    shutil.copytree(ROOT / "src", source / "src", ignore=shutil.ignore_patterns("node_modules"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    (packages := source / "src/sheetfit/hosts/page/web/node_modules").mkdir()
    (packages / "package.js").touch()
    # As install.ps1 does.
    run("uv", "pip", "install", "--no-deps", "--target", tmp_path / "installed", ".", cwd=source)
    (web,) = (tmp_path / "installed").glob("sheetfit/hosts/page/web")
    assert not (web / "node_modules").exists()
    with zipfile.ZipFile(wheel(tmp_path, source)) as package:
        paths = list(map(PurePosixPath, package.namelist()))
    needed = {".npmrc", "package-lock.json", "wheels.lock", "main.ts", "report.css", "LICENSE"}
    assert needed <= {path.name for path in paths}
    assert not any("node_modules" in path.parts for path in paths)


def test_the_page_has_the_same_libraries_as_the_add_in():
    own, page = (
        set(re.findall(r"^\S+==\S+", (ROOT / name).read_text(), re.MULTILINE))
        for name in ("requirements.lock", "src/sheetfit/hosts/page/build/wheels.lock")
    )
    assert set() < page < own


def git_url(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_fits_and_builds_the_add_in(source, tmp_path):
    data = public_file("Advertising.csv")
    if not shutil.which("uv"):
        pytest.skip("uv is not installed")
    sheetfit = ["uv", "tool", "run", "--isolated", "--python", sys.executable]
    sheetfit += [
        "--constraints",
        ROOT / "requirements.lock",
        "--from",
        source(tmp_path),
        "sheetfit",
    ]

    printed = run(*sheetfit, "fit", data, "--y", "sales", "--x", "TV", cwd=tmp_path)
    assert "0.0475366404" in printed
    assert "0.6099148238" in printed
    assert len(openpyxl.load_workbook(tmp_path / "Advertising-fit.xlsx").active._charts) == 1
    run(*sheetfit, "install", "--to", tmp_path, cwd=tmp_path)
    assert (tmp_path / "SheetFit.xlam").exists()
