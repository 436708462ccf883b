import doctest
import re
import shlex

import pytest

from sheetfit.formulas.reference import reference_page
from sheetfit.hosts.cli.main import main
from tests.support.data import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_function_reference_is_current():
    assert (ROOT / "docs/functions.md").read_text("utf-8") == reference_page()


def test_the_python_examples_run():
    results = doctest.testfile(
        str(ROOT / "docs/python.md"), module_relative=False, encoding="utf-8"
    )
    assert (results.failed, results.attempted > 0) == (0, True)


def test_the_readme_command_runs(tmp_path, monkeypatch):
    (command,) = re.findall(r"^uv run sheetfit (.*)", PAGES[0].read_text("utf-8"), re.MULTILINE)
    monkeypatch.chdir(ROOT)
    assert main([*shlex.split(command), "-o", str(tmp_path / "report.xlsx")]) == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if "://" not in link and not (page.parent / link).exists()] == []
