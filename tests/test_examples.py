import openpyxl
import pytest

from tests.support.data import PRICE_AT_1300, ROOT, SLOPE, digits14
from tests.support.readers import all_text, edited, figures, recalculated, validation_errors
from workbook.build import OTHER_EXAMPLES, build
from workbook.examples import EXAMPLES

FOLDER = ROOT / "workbook"
NAMES = [example.name for example in EXAMPLES] + [*OTHER_EXAMPLES]


def cells(path):
    book = openpyxl.load_workbook(path, data_only=True)
    return [value for sheet in book for row in sheet.values for value in row]


def test_the_committed_examples_are_what_the_script_builds(tmp_path):
    build(tmp_path)
    for name in NAMES:
        assert cells(FOLDER / f"{name}.xlsx") == [
            pytest.approx(value, rel=1e-6, abs=1e-9) if isinstance(value, int | float) else value
            for value in cells(tmp_path / f"{name}.xlsx")
        ]
    for built in (tmp_path / "data").iterdir():
        assert (FOLDER / "data" / built.name).read_text() == built.read_text()


def test_the_house_example_opens_on_its_report_and_has_live_formulas():
    stored = openpyxl.load_workbook(FOLDER / "house_prices.xlsx", data_only=True)
    assert stored.active.title == "Fit line"
    assert figures(stored.active)["Slope"] == digits14(SLOPE)
    assert figures(stored["Live"])["LR_PREDICT"] == digits14(PRICE_AT_1300)
    live = figures(openpyxl.load_workbook(FOLDER / "house_prices.xlsx")["Live"])
    assert live["LR_SLOPE"].text == "=LR_SLOPE(Data!$B$1:$B$200,Data!$A$1:$A$200)"


@pytest.mark.parametrize(
    "name", [e.name for e in EXAMPLES if e.origin.startswith("Simulated")] + [*OTHER_EXAMPLES]
)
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


@pytest.mark.calc
def test_calc_notices_a_change_of_category(tmp_path):
    source = FOLDER / "multiple_regression.xlsx"
    changes = [{}, {"Data!C2": "West"}, {"Data!C2": "Eats"}]
    copies = [edited(source, tmp_path / f"{n}.xlsx", cells) for n, cells in enumerate(changes)]
    statuses = [book.active["B3"].value.split(":")[0] for book in recalculated(copies, tmp_path)]
    assert statuses == ["Up to date", "Out of date", "Out of date"]


def numbers(name, sheet):
    rows = openpyxl.load_workbook(FOLDER / f"{name}.xlsx", data_only=True)[sheet].values
    return [row[1] for row in rows if isinstance(row[1], float)]


def test_the_examples_show_what_their_captions_claim():
    r2, r2_with_dice, adjusted, adjusted_with_dice = numbers("adjusted_r2", "Tables")
    assert (r2_with_dice > r2, adjusted_with_dice < adjusted) == (True, True)
    assert numbers("price_elasticity", "Tables") == [pytest.approx(-1.8, abs=0.1)]
    assert numbers("gradient_descent", "Descent") == [pytest.approx(SLOPE, rel=1e-8)]
    rows = list(openpyxl.load_workbook(FOLDER / "polynomial.xlsx", data_only=True)["Tables"].values)
    assert rows[[row[1] for row in rows].index("Model") + 1][2] == "degree=2"


def test_the_finance_examples_show_what_their_captions_claim():
    rolling = openpyxl.load_workbook(FOLDER / "beta.xlsx", data_only=True)["Rolling beta"]
    assert rolling["D37"].value + 0.3 < rolling["D121"].value
    assert numbers("stock_price", "Live")[0] > 0.7
    assert "no better than the last value" in all_text(FOLDER / "stock_price.xlsx")
    live = openpyxl.load_workbook(FOLDER / "stock_price.xlsx", data_only=True)["Live"].values
    assert any("ndependen" in str(row[1]) and row[2] == "Problem" for row in live)
    assert "yearly season" in all_text(FOLDER / "sales_forecast.xlsx")


def test_the_model_examples_show_what_their_captions_claim():
    def rows(name, first):
        sheet = openpyxl.load_workbook(FOLDER / f"{name}.xlsx", data_only=True)["Live"]
        return [row[2:] for row in sheet.values if row[1] == first]

    assert numbers("store_elasticity", "Live")[0] > -0.5
    assert rows("store_elasticity", "ln(Price)")[0][0] == pytest.approx(-1.6, abs=0.15)
    plain, robust = rows("comparables", "Growth")
    assert (plain[3] > 0.05, robust[4] < 40 < robust[5]) == (True, True)
    assert all(row[2] < 1.3 < row[3] for row in rows("beta_from_prices", "Miner"))
