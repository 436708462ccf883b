"""What release 0.1.0 stored and printed still opens, recalculates and refreshes to the same.

The files in `stored` were made by commit d66befd from the reference's made-up sheet, and never
change. Where a result changes on purpose, the changelog's upgrade step must give the stored one.
"""

import json
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from pyopenvba.interpreter._values import VBAErrorValue

import sheetfit
from sheetfit.cells.errors import ERROR_NUMBERS
from sheetfit.formulas import CATALOG
from sheetfit.formulas.sample_sheet import TABLES
from sheetfit.hosts.cli.main import main
from tests.support.excel import Excel
from tests.support.reports import roas_in
from tests.support.scipy_search import use_scipy_search

STORED = Path(__file__).with_name("stored")
COMMANDS = json.loads((STORED / "commands.json").read_text())
CURRENT_AS_RELEASED = "current=all"
AD_SPEND_FORMULAS = ("=LR_ROI(", "=LR_BUDGET(", "=LR_SCENARIO(")
GROWTH_AS_RELEASED = "growth=steady"
ERROR_CODES = {number: code for code, number in ERROR_NUMBERS.items()}


@pytest.fixture(params=["the release's search", "today's search"])
def share(request, monkeypatch):
    """How close ad-spend figures must be. The release stopped a little short of the best fit."""
    if request.param == "today's search":
        return 5e-5
    use_scipy_search(monkeypatch)
    return 1e-6


def alike(stored, slack=1e-9, share=1e-6):
    if isinstance(stored, dict):
        return {key: alike(value, slack, share) for key, value in stored.items()}
    if isinstance(stored, list):
        return [alike(each, slack, share) for each in stored]
    return pytest.approx(stored, rel=share, abs=slack) if type(stored) in (int, float) else stored


def shown(value):
    return ERROR_CODES[value.number] if isinstance(value, VBAErrorValue) else value


def stored_formulas():
    sheet = openpyxl.load_workbook(STORED / "formulas.xlsx")["Formulas"]
    return {cell.value.ref: cell.value.text for cell in sheet["A"] if cell.data_type == "f"}


def test_the_workbook_has_every_released_function():
    used = {formula[1:].partition("(")[0] for formula in stored_formulas().values()}
    assert (len(used), used <= set(CATALOG)) == (28, True)


def test_every_formula_recalculates_to_its_stored_result(addin, dll, share):
    excel, stored = (
        Excel(addin, dll),
        openpyxl.load_workbook(STORED / "formulas.xlsx", data_only=True),
    )
    excel.open(STORED / "formulas.xlsx")
    for address, formula in stored_formulas().items():
        corner = address.partition(":")[0]
        cells = stored["Formulas"][f"{corner}:{address.rpartition(':')[2]}"]
        expected = [[c.value for c in row] for row in cells]
        slack, own_share = 1e-9, share if formula.startswith(AD_SPEND_FORMULAS) else 1e-6
        if formula.startswith("=LR_BUDGET("):
            # A change is the small difference of two amounts near 44.
            slack = 10 * share
            formula = f'{formula[:-1]},,"{CURRENT_AS_RELEASED}")'
        if formula.startswith("=LR_FORECAST("):
            start = formula[:-2] + "," if formula.endswith('")') else formula[:-1] + ',"'
            formula = f'{start}{GROWTH_AS_RELEASED}")'
        calls = len(dll.requests)
        excel.range("AA1").vba_set("Formula2", formula)
        spill = ".SpillingToRange" if excel.evaluate('Range("AA1").HasSpill') else ""
        found = excel.evaluate(f'Range("AA1"){spill}.Value2')
        assert len(dll.requests) > calls
        rows = found if isinstance(found, list) else [[found]]
        assert [list(map(shown, row)) for row in rows] == alike(expected, slack, own_share), formula


def printed_figures(excel):
    """All but the intercept's interval, which the release didn't give."""
    rows = excel.evaluate('Range("B5:I120").Value2')
    rows = [row for row in rows if not str(row[-2]).startswith("Intercept, ")]
    return [cell for row in rows for cell in row if isinstance(cell, float | int)]


@pytest.mark.parametrize("name", ["fit_line", "curve"])
def test_each_report_is_up_to_date_and_refreshes_to_the_same(addin, dll, name):
    excel = Excel(addin, dll)
    book = excel.open(STORED / f"{name}.xlsx")
    assert excel.evaluate('Range("B3").Value').startswith("Up to date")
    heading, figures = excel.evaluate('Range("B1:B2").Value'), printed_figures(excel)
    assert excel.press("Refresh") == []
    assert (len(book.sheets_), excel.evaluate("ActiveSheet.Index")) == (3, 3)
    assert excel.evaluate('Range("B1:B2").Value') == heading
    assert printed_figures(excel) == alike(figures) != []


def test_the_regression_report_refreshes_to_its_new_layout_with_every_figure(addin, dll):
    excel = Excel(addin, dll)
    excel.open(STORED / "regression.xlsx")
    assert excel.evaluate('Range("B3").Value').startswith("Up to date")
    stored = printed_figures(excel)
    assert excel.press("Refresh") == []
    refreshed = printed_figures(excel)
    assert len(stored) > 20
    assert all(alike(figure) in refreshed for figure in stored)


def test_the_ad_spend_report_refreshes_to_its_new_layout_with_the_same_returns(addin, dll, share):
    excel = Excel(addin, dll)
    excel.open(STORED / "ad_spend.xlsx")
    assert excel.evaluate('Range("B3").Value').startswith("Up to date")
    stored = {row[0]: row[3] for row in excel.evaluate('Range("B6:E8").Value2')}
    assert excel.press("Refresh") == []
    assert roas_in(excel.evaluate('Range("B1:I60").Value2')) == alike(stored, share=share)
    assert excel.evaluate('Range("B1").Value').startswith("Raising the budget by 24.2 to 100")


def test_the_forecast_report_refreshes_to_its_new_layout_with_the_same_figures(addin, dll):
    def periods():
        rows = [row[:4] for row in excel.evaluate('Range("B5:I120").Value2')]
        top = rows.index(["Quarter", "Forecast", "Lower 95%", "Upper 95%"])
        return np.array(rows[top + 1 : top + 5]).T

    excel = Excel(addin, dll)
    excel.open(STORED / "forecast.xlsx")
    assert excel.evaluate('Range("B3").Value').startswith("Up to date")
    stored, options = periods(), excel.range("S7")
    assert excel.evaluate('Range("R7:S7").Value2') == [["options", "periods=4"]]
    options.vba_set("Value2", f"periods=4, {GROWTH_AS_RELEASED}")
    assert excel.press("Refresh") == []
    assert excel.evaluate('Range("B1").Value').startswith("Orders should come to")
    assert periods().tolist() == alike(stored.tolist())


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_gives_its_json(command, tmp_path, monkeypatch, capsys, share):
    monkeypatch.chdir(tmp_path)
    name, file, *arguments = command.split()
    stored = COMMANDS[command]
    if name == "roi":
        arguments[-1] += f", {CURRENT_AS_RELEASED}"
        stored = {key: stored[key] for key in stored.keys() - {"recommendation", "notes"}}
    if name == "forecast":
        arguments += ["--options", GROWTH_AS_RELEASED]
        stored = {key: stored[key] for key in stored.keys() - {"notes"}}
    assert main([name, str(STORED / file), *arguments, "--json", "-o", "report.xlsx"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert {key: found[key] for key in stored} == alike(
        stored, share=share if name == "roi" else 1e-6
    )


def test_each_python_name_gives_its_value():
    _, *rows = TABLES["A"]
    y, x = [row[0] for row in rows], [row[1:] for row in rows]
    options = {"degree": 2, "errors": "hc1", "level": 0.9, "weights": range(1, 13)}
    model = sheetfit.fit(y, x, names=["Ads", "Region"], **options)
    stored, case = json.loads((STORED / "model.json").read_text()), [[25, "West"]]
    found = {name: getattr(model, name) for name in stored}
    found |= {"predict": model.predict(case), "interval": model.interval(case)[0]}
    assert {name: np.asarray(value).tolist() for name, value in found.items()} == alike(stored)
    assert isinstance(model, sheetfit.Model)
