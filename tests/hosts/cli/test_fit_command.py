from datetime import date, timedelta
from pathlib import Path

import openpyxl
import pytest

from sheetfit.formulas import evaluate
from sheetfit.hosts.cli.main import main
from tests.support.data import (
    HOUSES,
    PRICE_AT_1300,
    SLOPE,
    columns_of,
    digits14,
    grid,
    public_file,
    public_frame,
)
from tests.support.readers import figures

CLEAN = "Size,Price\n1000,100000\n1200,150000\n1500,200000\n1800,250000\n2200,300000\n"
WEEKS = [date(2026, 1, 13) + timedelta(weeks=week) for week in range(5)]


def with_first_column(header, cells):
    return "".join(f"{a},{b}\n" for a, b in zip([header, *cells], CLEAN.split(), strict=True))


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell in sheet["B"]:
            cell.number_format = "$#,##0" if cell.data_type == "n" else cell.number_format
    book.save("data.xlsx")
    return Path("data.xlsx")


def test_advertising(capsys):
    assert main(["fit", str(public_file("Advertising.csv")), "--y", "sales", "--x", "TV"]) == 0
    printed = capsys.readouterr().out
    assert all(text in printed for text in ("0.0475366404", "0.6099148238", "y: sales    x: TV"))
    assert len(openpyxl.load_workbook("Advertising-fit.xlsx").active._charts) == 1


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace("0;", "0,0;"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\n\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        f"House prices, by size\nFrom,2026-01-01\n\n{CLEAN}\nSource: survey 2026\n",
        CLEAN.replace("Price\n", "Price\n(sqft),USD\n"),
        with_first_column(
            "Campaign", ["Search", "Average", "Average", "Total Gym", "Performance Max"]
        ),
        with_first_column("Item", ["a", "b", "Colgate Total", "d", "e"]),
        with_first_column("Rating", ["Good", "Good", "Average", "Poor", "Poor"]),
        CLEAN + "7700,1000000\n",
        CLEAN.replace("1200", '"1,200"').replace(",150000", ',"$150,000.00"'),
        CLEAN.replace(",", ";").replace("0000\n", "0.000,00 €\n"),
        with_first_column("Town", "ABCDE") + "Average,1540,200000\nTotal,n/a,1\n",
        with_first_column("Town", "ABCDE").replace("C,", "North Total,2200,250000\nC,"),
        CLEAN.replace("\n", ",\n") + "480,79057,Std dev\n",
        CLEAN.replace("1500,", "Size,Price\n1500,") + "\nExported by,Finance team 2\n",
        "\n\n" + "".join(f",,{line.replace(',', ',,')}\n" for line in CLEAN.split()),
        CLEAN + "n/a,5\n900,\n",
        with_first_column("", range(5)),
        with_first_column("Town", "ABCDE"),
        with_first_column("Week", WEEKS),
        with_first_column("Week", [f"{week:%d/%m/%Y}" for week in WEEKS]),
    ],
)
def test_files_as_people_save_them(fit, text):
    result = fit(text)
    assert result["coefficients"]["Size"] == digits14(SLOPE)
    assert (result["y"], result["observations"]) == ("Price", 5)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(fit, encoding):
    assert fit(CLEAN.replace("Size", "Größe"), encoding=encoding)["x"] == ["Größe"]


def test_naming_columns(fit):
    text = with_first_column("Rooms", [2, 4, 3, 5, 5])
    assert "--y" in fit(text)
    assert fit(text, "--y", "price")["x"] == ["Rooms", "Size"]
    assert fit(text, "--y", "PRICE", "--x", "size")["x"] == ["Size"]
    assert 'did you mean "Price"' in fit(text, "--y", "prize")
    assert "twice" in fit(text, "--y", "Price", "--x", "price")


def test_a_column_that_starts_late_is_a_default_x_and_the_rest_are_named(fit):
    rows = (f"{n % 7},{n - 519 if n >= 520 else ''},TRUE,{n}\n" for n in range(700))
    result = fit("TV,New,Promo,Sales\n" + "".join(rows), "--y", "Sales", "--options", "blanks=zero")
    assert (result["x"], result["notes"]) == (
        ["TV", "New"],
        ["Columns not used: Promo. To use one, name each x with --x."],
    )


def test_a_date_in_a_footer_does_not_make_a_column_of_dates(fit):
    assert fit(CLEAN + "\nExported,2026-03-01\n")["x"] == ["Size"]


def test_no_header_and_a_header_of_years(fit):
    assert fit(CLEAN.partition("\n")[2])["coefficients"]["X1"] == digits14(SLOPE)
    years = CLEAN.replace("Size,Price", "2025,2026")
    assert "header=true" in fit(years)
    assert fit(years, "--options", "header=true")["coefficients"]["2025"] == digits14(SLOPE)


def test_a_date_is_x_and_its_slope_is_per_day(fit):
    text = "Sales,Week\n" + "".join(f"{14 * n},{week}\n" for n, week in enumerate(WEEKS))
    assert fit(text)["coefficients"]["Week"] == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("1200", "12O0"), "A3"),
        (CLEAN.replace("1200", "1,200"), "Row 3 has 3 values"),
        (CLEAN.replace("1200", "1_200"), "A3"),
        (CLEAN.replace("1200", "#REF!"), "#REF!"),
        (CLEAN.replace("2200,300000", "#REF!,"), "#REF!"),
        (CLEAN.replace(",", ";").replace("000\n", ".000\n"), "B2"),
        (with_first_column("Item", ["a", "b", "c", "d", "Colgate Total"]), "labelled"),
        (with_first_column("Item", ["a", "b", "Total", "d", "e"]), "labelled"),
        ("Day,Sales\n01/02/2026,5\n02/02/2026,6\n03/02/2026,8\n", "dates=dmy"),
        ("<html><table><tr><td>1,2</td></tr></table></html>", "not a table of text"),
        (CLEAN + "\nRooms,Rent\n1,500\n2,700\n", "Another table"),
        (CLEAN + "\n,Costs\nRooms,Rent\n\n1,500\n2,700\n", "Another table"),
        ("Spend;Sales\n1,200;5\n950;4\n1,800;7\n", "A2"),
        (with_first_column("Item", ["a", "b", "c", '"24 inch', "e"]), "quotation marks"),
        (CLEAN.replace("Size,Price", "2026-01-31,2026-02-28"), "header=true"),
        ("", "is empty"),
        ("a\0b\x01" * 9, "not a table of text"),
    ],
)
def test_a_doubtful_file_is_refused_and_no_report_is_written(fit, text, cause):
    assert cause in fit(text)
    assert [path.name for path in Path().iterdir()] == ["data.csv"]


def test_predictions(fit):
    inside, outside = fit(CLEAN, "--predict", "1300", "--predict", "9000")["predictions"]
    assert inside["prediction"] == digits14(PRICE_AT_1300)
    assert (inside["outside_data"], outside["outside_data"]) == (False, True)
    assert figures(openpyxl.load_workbook("data-fit.xlsx").active)["Size"] == 1300
    assert fit(CLEAN, "--predict", "1,300")["predictions"] == [inside]
    assert "a number" in fit(CLEAN, "--predict", "large")


def test_workbooks(fit):
    path = workbook(Notes=[["Read me"]], Houses=[["Title"], [], *HOUSES])
    assert fit(path)["coefficients"]["Size"] == digits14(SLOPE)
    assert "$164" in openpyxl.load_workbook("data-fit.xlsx").active["B2"].value

    path = workbook(Old=HOUSES[:4], New=HOUSES, Broken=[*HOUSES, [900, "#DIV/0!"]])
    assert "--sheet" in fit(path)
    assert fit(path, "--sheet", "new")["observations"] == 5
    assert "Broken!B7" in fit(path, "--sheet", "Broken")


def test_a_missing_or_damaged_file(fit):
    assert "no file" in fit(Path("absent.csv"))
    Path("bad.xlsx").write_text(CLEAN)
    assert "damaged" in fit(Path("bad.xlsx"))


def test_only_a_named_file_is_replaced_and_never_the_input(fit):
    Path("data-fit.xlsx").write_text("mine")
    assert fit(CLEAN)["report"] == "data-fit-2.xlsx"
    assert Path("data-fit.xlsx").read_text() == "mine"
    assert fit(CLEAN, "-o", "data-fit.xlsx")["report"] == "data-fit.xlsx"
    assert "replace the input" in fit(workbook(Houses=HOUSES), "-o", "./data.xlsx")


def test_a_failed_write_leaves_nothing_behind(fit):
    Path("taken.xlsx").mkdir()
    assert "can't be written" in fit(CLEAN, "-o", "taken.xlsx")
    assert sorted(path.name for path in Path().iterdir()) == ["data.csv", "taken.xlsx"]


def test_control_characters_never_reach_the_terminal(capsys):
    Path("data.csv").write_text(CLEAN.replace("Size", "\x1b[2JSize"))
    assert main(["fit", "data.csv"]) == 0
    assert "\x1b" not in capsys.readouterr().out


STORES = "Ads,Region,Stores,Sales\n" + "".join(
    f"{ads},{region},{1 + ads % 3},{10 + 2 * ads + 5 * (region == 'West')}\n"
    for ads, region in zip([3, 9, 4, 12, 7, 20], ["East", "West"] * 3, strict=True)
)


def test_categories_weights_and_a_prediction(fit):
    columns = ["--y", "sales", "--x", "ads", "--x", "region", "--weights", "stores"]
    result = fit(STORES, *columns, "--predict", "10; west")
    assert result["coefficients"] == pytest.approx({"Intercept": 10, "Ads": 2, "Region: West": 5})
    assert (result["predictions"][0]["x"], result["predictions"][0]["prediction"]) == (
        [10, "West"],
        pytest.approx(35),
    )
    assert len(openpyxl.load_workbook(result["report"])["Regression"]._charts) == 4
    assert '"Mars"' in fit(STORES, *columns, "--predict", "10;Mars")
    assert fit(STORES, "--y", "sales", "--weights", "stores")["x"] == ["Ads"]


def test_options_give_what_the_formulas_give(fit):
    options, frame = "degree=2, log=y+TV, errors=hc3", public_frame("Advertising.csv")
    result = fit(public_file("Advertising.csv"), "--y", "sales", "--options", options)
    y, x = grid(frame.sales), grid(frame.iloc[:, :3])
    terms = columns_of(evaluate("LR_COEFS", y, x, options))
    assert result["standard_errors"] == dict(zip(terms["Term"], terms["Std error"], strict=True))
    verdicts = [check["verdict"] for check in result["checks"].values()]
    assert verdicts == columns_of(evaluate("LR_CHECK", y, x, options))["Verdict"]
    assert "at B129" in fit(public_file("Advertising.csv"), "--y", "sales", "--options", "log=x")


def test_one_x_gets_the_full_report_when_asked(fit):
    assert openpyxl.load_workbook(fit(CLEAN, "--regression")["report"]).sheetnames == ["Regression"]
