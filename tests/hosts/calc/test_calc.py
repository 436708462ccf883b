"""The LR_ functions in real, headless LibreOffice Calc."""

import os
import re
import shutil
import signal
import sys
import time
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from sheetfit.formulas import CATALOG, Area, CellError, Place, Range, evaluate
from sheetfit.formulas.catalog import as_rows
from sheetfit.formulas.reference import example_arguments
from sheetfit.formulas.sample_sheet import TABLES
from sheetfit.hosts.calc.installation import BRIDGE, INDEX, MODULE, bridge_source
from sheetfit.hosts.cli.main import main
from sheetfit.hosts.wire import unpack_range
from tests.support.calc import require_calc, running_calc
from tests.support.data import HOUSES, INTERCEPT, PRICE, ROOT, SLOPE, SQFT, digits14
from tests.support.formula_layouts import LAYOUTS, assert_has_both_ends

pytestmark = pytest.mark.calc
EXAMPLES = sorted((ROOT / "workbook").glob("*.xlsx"))
DATA = "B1:B6;A1:A6"


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    require_calc()
    folder = tmp_path_factory.mktemp("calc") / "Zoë 王 profile"
    assert main(["install", "--calc", "--to", str(folder)]) == 0
    return folder


@pytest.fixture(scope="module")
def office(profile):
    with running_calc(profile) as calc:
        yield calc


@pytest.fixture
def calc(office):
    office.open()
    office.fill("Sheet1.A1:B6", HOUSES)
    return office


@pytest.fixture
def spare_profile(profile, tmp_path):
    return shutil.copytree(profile, tmp_path / "profile", ignore=shutil.ignore_patterns(".lock"))


def shown(result):
    return [
        [
            cell.code
            if isinstance(cell, CellError)
            else cell
            if isinstance(cell, str)
            else pytest.approx(cell, rel=1e-6)
            for cell in row
        ]
        for row in as_rows(result)
    ]


def assert_as_evaluate_gives(calc, formulas):
    """Each argument is read back from Calc, so this holds after any edit."""

    def argument(text, sheet):
        if text.startswith("{"):
            return [[argument(cell, sheet) for cell in text[1:-1].split(";")]]
        if re.fullmatch(r'"[^"]*"|[\d.]*', text):
            return text.strip('"') or None if not text[:1].isdigit() else float(text)
        address = text if "." in text else f"{sheet}.{text}"
        rows = [[None if cell == "" else cell for cell in row] for row in calc.read(address)]
        name, letter, top = re.match(r"(\w+)\.([A-Z])(\d+)", address.replace("$", "")).groups()
        return Range([Area(rows, len(rows), len(rows[0]), Place(int(top), ord(letter) - 64, name))])

    assert formulas
    for address, formula in formulas.items():
        name, given = re.fullmatch(r"\{?=(\w+)\((.*)\)\}?", formula).groups()
        # A semicolon also parts the cells of an array in braces.
        arguments = re.split(r";(?![^{]*\})", given)
        expected = evaluate(name, *(argument(a, address.partition(".")[0]) for a in arguments))
        assert not isinstance(expected, CellError), expected.reason
        assert calc.read(address) == shown(expected), formula


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_each_example_recalculates_to_what_evaluate_gives(office, path, tmp_path):
    office.open_copy(path, tmp_path)
    office.recalculate()
    assert_as_evaluate_gives(office, office.formulas())


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_an_edit_changes_the_results_before_and_after_saving(office, suffix, tmp_path):
    office.open_copy(ROOT / "workbook/house_prices.xlsx", tmp_path)
    for price in (400_000, 350_000):
        office.fill("Data.B6", [[price]])
        assert office.read("Live.I6") == shown(np.polyfit(SQFT, [*PRICE[:4], price], 1)[0])
        assert_as_evaluate_gives(office, office.formulas())
        office.save(tmp_path / f"{price}.{suffix}")
        office.open(tmp_path / f"{price}.{suffix}")
    assert len(office.formulas()) == 7


def test_every_function_gives_what_evaluate_gives(office):
    office.open()
    for corner, rows in TABLES.items():
        office.fill(f"Sheet1.{corner}1:{chr(ord(corner) + len(rows[0]) - 1)}{len(rows)}", rows)
    for number, (name, function) in enumerate(CATALOG.items(), start=1):
        expected = shown(evaluate(name, *example_arguments(function)))
        top, right = 100 * number, chr(ord("A") + len(expected[0]) - 1)
        address = f"Sheet1.A{top}:{right}{top + len(expected) - 1}"
        arguments = re.sub(r',(?=([^"]*"[^"]*")*[^"]*$) ', ";", function.example)
        office.enter_array(address, f"={name}({arguments})")
        assert office.read(address) == expected, name


def test_a_refusal_is_a_real_error_with_a_reason(calc):
    assert calc.value('=IFERROR(LR_SLOPE(B1:B6;A1:A5);"caught")') == "caught"
    assert "known_y has 6 rows but known_x has 5" in calc.reasons()
    assert calc.value("=ISNA(LR_SLOPE(B1:B6;A1:A5))") == 1


@pytest.mark.parametrize(
    ("cell", "result"),
    [("=NA()", None), ("n/a", None), ('=""', None), ("=1/0", "#DIV/0!"), ("=Unknown", "#NAME?")],
)
def test_gaps_and_errors_in_the_data(calc, cell, result):
    calc.fill("Sheet1.A7:B7", [[2500, cell]])
    assert calc.value("=LR_SLOPE(B:B;A:A)") == (result or digits14(SLOPE))


def test_zero_and_a_skipped_new_x_are_told_apart(calc):
    assert calc.value(f'=LR_PREDICT({DATA};0;"degree=1")') == digits14(INTERCEPT)
    assert calc.value(f'=LR_PREDICT({DATA};;"degree=1")') == "Prediction"
    calc.fill("Sheet1.D1", [[f'=LR_PREDICT({DATA};0;"degree=1")']])
    assert (calc.read("Sheet1.D1"), "{0}" in calc.reasons()) == ([["#VALUE!"]], True)
    assert calc.value(f'=LR_PREDICT({DATA};{{0}};"degree=1")') == digits14(INTERCEPT)


def test_cells_that_depend_on_one_another_are_calculated_in_time(calc):
    calc.fill(
        "Sheet1.D1:D3", [["=LR_SLOPE(E1:E5;A2:A6)"], ["=LR_SLOPE(G1:G2000;H1:H2000)"], [None]]
    )
    calc.fill("Sheet1.E1:E5", [[f"=LR_PREDICT({DATA};A{row})*2"] for row in range(2, 7)])
    calc.fill("Sheet1.G1:H2000", [[f"=G{row + 1}+3", f"=H{row + 1}+1"] for row in range(1, 2001)])
    calc.recalculate()
    assert calc.read("Sheet1.D1:D2") == shown([[2 * SLOPE], [3]])


def sent(calc, profile, address):
    """JSON has turned the tuples into lists."""

    def as_tuples(value):
        return tuple(map(as_tuples, value)) if isinstance(value, list) else value

    areas = as_tuples(calc.packed(profile / BRIDGE, address))
    return unpack_range(areas).areas[0].formulas, areas[0][9]


def test_the_formulas_of_a_range_are_sent_with_it(calc, profile):
    assert sent(calc, profile, "Sheet1.A1:B6") == ({}, None)
    calc.fill("Sheet1.A7:B8", [["=SUM(A2:A6)", "=SUBTOTAL(109;B2:B6)"], [None, "'=B7"]])
    calc.enter_array("Sheet1.B9", "=MAX(B2:B6)")
    formulas, _ = sent(calc, profile, "Sheet1.B2:B9")
    assert formulas == {(7, 2): "=SUBTOTAL(109;B2:B6)", (9, 2): "=MAX(B2:B6)"}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_of_a_long_column_the_ends_are_sent_and_little_is_read(calc, profile, layout):
    calc.fill("Sheet1.C1:C12000", [[cell] for cell in layout(12_000)])
    formulas, blocks = sent(calc, profile, "Sheet1.C1:C1048576")
    assert {column for _, column in formulas} == {3}
    assert_has_both_ends({row: text for (row, _), text in formulas.items()}, layout(12_000))
    assert sum(len(texts) for *_, texts in blocks) <= 250


def test_a_wide_range_is_read_by_rows(calc, profile):
    rows = [layout(1000) for layout in LAYOUTS]
    calc.fill("Sheet1.B10:ALM12", rows)
    formulas, _ = sent(calc, profile, "Sheet1.B10:ALM12")
    for number, cells in enumerate(rows, 10):
        assert_has_both_ends({c - 1: t for (r, c), t in formulas.items() if r == number}, cells)


def test_the_1904_date_system(calc):
    calc.use_1904()
    calc.fill("Sheet1.D1:E4", [[44_560, 1], [44_591, 3], [44_619, 2], [44_650, 4]])
    assert calc.value("=INDEX(LR_FORECAST(E1:E4;D1:D4;1);2;1)") == 44_680


def test_a_forecast_of_two_series_takes_labels_and_a_driver(calc):
    rows = [[f"FY{20 + n}", 9 + 2 * x, 20 - x, x] for n, x in enumerate([1, 4, 2, 5, 3, 1])]
    calc.fill("Sheet1.D1:G7", [*rows, ["FY26", "", "", 6]])
    call = 'LR_FORECAST(E1:F7;D1:D7;1;"log=none";G1:G7)'
    assert calc.value(f"=INDEX({call};4;2)") == "FY26"
    assert calc.value(f"=INDEX({call};4;3)") == pytest.approx(35, rel=1e-4)


def test_one_worker_serves_every_document_has_no_socket_and_is_replaced(calc, tmp_path):
    calc.value(f"=LR_SLOPE({DATA})")
    (worker,) = calc.workers()
    assert not any("socket" in str(f.readlink()) for f in Path(f"/proc/{worker}/fd").iterdir())
    calc.open_copy(EXAMPLES[0], tmp_path)
    calc.recalculate()
    assert list(calc.workers()) == [worker]
    os.kill(worker, signal.SIGKILL)
    calc.recalculate()
    assert_as_evaluate_gives(calc, calc.formulas())
    assert len(calc.workers()) == 1


def test_a_missing_python_gives_an_error_and_then_recovers(spare_profile, tmp_path, capsys):
    (spare_profile / BRIDGE).write_bytes(bridge_source(str(tmp_path / "env/bin/python")))
    assert main(["doctor", "--calc", "--to", str(spare_profile)]) == 1
    assert "moved or deleted" in capsys.readouterr().out
    with running_calc(spare_profile) as calc:
        calc.open()
        assert calc.value("=LR_SLOPE({2;4;7};{1;2;3})") == "#VALUE!"
        assert "sheetfit doctor" in calc.reasons()
        (tmp_path / "env").symlink_to(sys.prefix)
        time.sleep(2.1)
        calc.recalculate()
        assert calc.read("Sheet1.Z1") == [[2.5]]


def test_nothing_in_a_workbook_or_beside_it_chooses_what_runs(spare_profile, tmp_path):
    folder, ran = tmp_path / "shared", tmp_path / "ran"
    planted = ("sheetfit/__init__.py", "sheetfit_bridge.py", "Scripts/python/sheetfit_bridge.py")
    for name in (*planted, "numpy.py", "sitecustomize.py"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"open({str(ran)!r}, 'w')")
    book = openpyxl.Workbook()
    book.active.title, book.active["A1"] = "Sheet1", "=LR_SLOPE({2;4;7},{1;2;3})"
    book.create_sheet("xlwings.conf").append(["Interpreter", str(folder / "python")])
    book.save(folder / "book.xlsx")
    with running_calc(spare_profile, cwd=folder) as calc:
        calc.open(folder / "book.xlsx")
        assert calc.read("Sheet1.A1") == [[2.5]]
        assert list(calc.workers().values()) == [
            [sys.executable, "-I", "-m", "sheetfit.hosts.calc.worker"]
        ]
    assert not ran.exists()


def test_doctor_makes_a_call_and_uninstall_leaves_the_users_macros(spare_profile, capsys):
    def run(command):
        return main([command, "--calc", "--to", str(spare_profile)])

    def macros():
        files = (spare_profile / "user").rglob("*")
        return {p: p.read_bytes() for p in files if p.suffix in (".xba", ".xlb", ".xlc", ".py")}

    assert (run("doctor"), "LR_SLOPE gave 2.5" in capsys.readouterr().out) == (0, True)
    assert (run("uninstall"), run("doctor")) == (0, 1)
    (spare_profile / BRIDGE).with_name("mine.py").write_text("# mine")
    before = macros()
    assert (
        b"Module1" in before[spare_profile / INDEX],
        b"SheetFit" in b"".join(before.values()),
    ) == (True, False)
    assert [run("install"), run("install"), run("uninstall")] == [0, 0, 0]
    assert macros() == before
    (spare_profile / MODULE).write_text("my own")
    assert (run("install"), run("uninstall"), (spare_profile / MODULE).read_text()) == (
        1,
        0,
        "my own",
    )


def test_a_lift_test_may_skip_its_controls_and_its_end(office):
    office.open()
    office.fill("Sheet1.T1:W21", TABLES["T"])
    test, _, dates, start, _, spend = example_arguments(CATALOG["LR_LIFT"])
    office.enter_array("Sheet1.A1:B10", f"=LR_LIFT(U1:U21;;T1:T21;DATE(2026;4;27);;{spend})")
    expected = evaluate("LR_LIFT", test, None, dates, start, None, spend)
    assert office.read("Sheet1.A1:B10") == shown(expected)
