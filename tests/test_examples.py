import openpyxl
import pytest

from tests.support.data import PRICE_AT_1300, ROOT, SLOPE, digits14
from tests.support.readers import edited, figures, recalculated, validation_errors
from workbook.build import build

FOLDER = ROOT / "workbook"
NAMES = ["house_prices", "ad_spend", "disease_risk"]


def cells(path):
    book = openpyxl.load_workbook(path, data_only=True)
    return [value for sheet in book for row in sheet.values for value in row]


def test_the_committed_examples_are_what_the_script_builds(tmp_path):
    build(tmp_path)
    for name in NAMES:
        assert cells(FOLDER / f"{name}.xlsx") == pytest.approx(cells(tmp_path / f"{name}.xlsx"))
        assert (FOLDER / f"data/{name}.csv").read_text() == (
            tmp_path / f"data/{name}.csv"
        ).read_text()


def test_the_house_example_opens_on_its_report_and_has_live_formulas():
    stored = openpyxl.load_workbook(FOLDER / "house_prices.xlsx", data_only=True)
    assert stored.active.title == "Fit line"
    assert figures(stored.active)["Slope"] == digits14(SLOPE)
    assert figures(stored["Live"])["LR_PREDICT"] == digits14(PRICE_AT_1300)
    live = figures(openpyxl.load_workbook(FOLDER / "house_prices.xlsx")["Live"])
    assert live["LR_SLOPE"].text == "=LR_SLOPE(Data!$B$1:$B$200,Data!$A$1:$A$200)"


@pytest.mark.parametrize("name", NAMES[1:])
def test_simulated_data_says_so_on_every_sheet(name):
    for sheet in openpyxl.load_workbook(FOLDER / f"{name}.xlsx"):
        assert any(str(value).startswith("Simulated") for row in sheet.values for value in row)


@pytest.mark.validator
@pytest.mark.parametrize("name", NAMES)
def test_examples_are_valid_open_xml(name):
    assert validation_errors(FOLDER / f"{name}.xlsx") == []


@pytest.mark.calc
def test_calc_notices_each_kind_of_change_to_the_source(tmp_path):
    changes = {
        "none": {},
        "elsewhere": {"Data!F9": 1},
        "one cent": {"Data!B4": 200_000.01},
        "swapped": {"Data!B2": 150_000, "Data!B3": 100_000},
        "zero added": {"Data!A7": 0},
        "cleared": {"Data!A3": None},
        "text": {"Data!A3": "1200"},
        "error": {"Data!B9": "=1/0"},
        "header": {"Data!B1": "Value"},
    }
    source = FOLDER / "house_prices.xlsx"
    copies = [edited(source, tmp_path / f"{name}.xlsx", cells) for name, cells in changes.items()]
    statuses = [
        book["Fit line"]["B3"].value.split(":")[0] for book in recalculated(copies, tmp_path)
    ]
    assert statuses == ["Up to date"] * 2 + ["Out of date"] * 7
