"""Every kind of file, sound or not."""

import csv
import struct
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import xlsxwriter

from sheetfit.hosts.cli.main import main
from tests.support.data import HOUSES, ROOT, SLOPE, digits14
from tests.support.readers import saved_by_calc


def houses(name="houses.xlsx"):
    book = openpyxl.Workbook()
    book.active.title = "Bob's sales"
    for row in (["Houses sold"], [], *([None, None, *row] for row in HOUSES), [], ["Source: 2026"]):
        book.active.append(row)
    book.create_sheet("Notes").append(["Read me"])
    book.save(name)
    return Path(name)


def slope(result):
    return result["coefficients"]["Size"]


@pytest.mark.calc
@pytest.mark.parametrize("suffix", ["xls", "ods", "xlsm", "csv"])
def test_formats_as_calc_saves_them(fit, suffix, tmp_path):
    (path,) = saved_by_calc([houses().absolute()], tmp_path, suffix)
    assert slope(fit(path)) == digits14(SLOPE)


def test_xlsb(fit):
    """No program here writes one, so these are the records of [MS-XLSB] that hold a table."""

    def record(kind, body=b""):
        return (
            bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7])
            + bytes([len(body)])
            + body
        )

    def text(value):
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    sheet = record(0x94, struct.pack("<4I", 0, 5, 0, 1)) + record(0x91)
    for down, row in enumerate(HOUSES):
        sheet += record(0, struct.pack("<I13x", down))
        for right, cell in enumerate(row):
            kind, value = (5, struct.pack("<d", cell)) if down else (6, text(cell))
            sheet += record(kind, struct.pack("<2I", right, 0) + value)
    with zipfile.ZipFile("houses.xlsb", "w") as book:
        listed = record(0x9C, bytes(8) + text("r") + text("Data"))
        book.writestr("xl/workbook.bin", listed + record(0x90) + record(0x84))
        link = '<Relationships><Relationship Id="r" Target="worksheets/s.bin"/></Relationships>'
        book.writestr("xl/_rels/workbook.bin.rels", link)
        book.writestr("xl/worksheets/s.bin", sheet + record(0x92))
    assert slope(fit(Path("houses.xlsb"))) == digits14(SLOPE)


def test_a_file_is_read_by_its_content_not_its_name(fit):
    Path("export.xls").write_text("\n".join(f"{x}\t{y}" for x, y in HOUSES), "utf-16")
    assert slope(fit(Path("export.xls"))) == slope(fit(houses("book.csv"))) == digits14(SLOPE)


def test_repeated_headers_are_told_apart_by_letter(fit):
    text = "Size,Price,Price\n" + "".join(f"{x},{y},{2 * y}\n" for x, y in HOUSES[1:])
    assert "Columns B and C" in fit(text, "--y", "Price")
    assert slope(fit(text, "--y", "C", "--x", "size")) == digits14(2 * SLOPE)


def test_other_columns_and_the_separator_settle_a_doubtful_one(fit):
    def units(text):
        return fit(text.replace("|", "\n"))["coefficients"]["x"]

    assert units("x\ty|0,5\t1.000|1,5\t2.000|2,5\t3.000") == 1000
    assert units("x;y|1;1,000|2;2,000|3;3,000") == 1
    assert units("x;y|01.02.2026;1|02.02.2026;3|03.02.2026;5") == 2
    assert "decimal=point" in fit("x\ty\n1\t1.000\n2\t2.000\n3\t3.000")


@pytest.mark.parametrize("library", ["openpyxl", "xlsxwriter"])
def test_a_formula_with_no_stored_value_is_named(fit, library):
    frame = pd.DataFrame({"Size": [1, 2, 3, 4], "Price": [f"=A{row}*2" for row in range(2, 6)]})
    frame.to_excel("made.xlsx", index=False, engine=library)
    assert "Sheet1!B2 holds a formula with no stored value" in fit(Path("made.xlsx"))


def test_encrypted_damaged_and_locked_files_say_so(fit, monkeypatch):
    Path("secret.xlsx").write_bytes(b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"))
    assert "encrypted" in fit(Path("secret.xlsx"))
    whole = houses().read_bytes()
    sheet = whole.index(b"sheet1.xml") + 60
    for damaged in (whole[: len(whole) // 2], whole[:sheet] + bytes(90) + whole[sheet + 90 :]):
        Path("cut.xlsx").write_bytes(damaged)
        assert "damaged" in fit(Path("cut.xlsx"))

    def refuse(path):
        raise PermissionError

    monkeypatch.setattr(Path, "read_bytes", refuse)
    assert "locked" in fit(Path("houses.xlsx"))


def test_a_failed_write_leaves_the_old_report_and_nothing_else(fit, monkeypatch):
    source, write = houses(), Path.write_bytes
    Path("report.xlsx").write_text("old")

    def fill_the_disk(path, content):
        write(path, content[:100])
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    assert "No space left" in fit(source, "-o", "report.xlsx")
    assert (Path("report.xlsx").read_text(), len(list(Path().iterdir()))) == ("old", 2)


def test_users_text_stays_text_in_the_terminal_and_the_report(capsys):
    with xlsxwriter.Workbook("odd.xlsx") as book:
        sheet = book.add_worksheet('It\'s "ours"')
        for down, row in enumerate([["x", "y"], *HOUSES[1:]]):
            sheet.write_row(down, 0, row)
        sheet.write_string("A1", "=1+1\x1b[2J")
        sheet.write_string("B1", "<b>@SUM(A1)</b>")
    assert main(["fit", "odd.xlsx"]) == 0
    printed = capsys.readouterr().out
    assert ("<b>@SUM(A1)</b>" in printed, "\x1b" in printed) == (True, False)
    cells = [cell for row in openpyxl.load_workbook("odd-fit.xlsx").active.rows for cell in row]
    assert {c.data_type for c in cells if "1+1" in str(c.value) or "@SUM" in str(c.value)} == {"s"}


@pytest.mark.parametrize(
    ("separator", "number", "day"),
    [(",", "${:,.2f}", "%b %d, %Y"), (";", "{:.2f} €", "%d.%m.%Y"), ("\t", "{:,.2f}", "%m/%d/%y")],
)
def test_examples_saved_in_other_spellings_give_the_same_answers(separator, number, day, capsys):
    def answer(command, file, arguments):
        assert main([command, str(file), *arguments.split()]) == 0
        # A forecast's figures carry the currency of their cells.
        printed = capsys.readouterr().out.replace("$", "").replace("€", "")
        return [line.split()[1:] for line in printed.splitlines()[2:6]]

    for name, amounts, command, arguments in (
        ("sales_forecast", "Sales", "forecast", "--y Sales --dates Month --periods 3"),
        ("ad_roi_weeks", "Revenue", "fit", "--y Revenue --x Week --x Promotion"),
    ):
        clean = ROOT / f"workbook/data/{name}.csv"
        frame = pd.read_csv(clean, skiprows=2, parse_dates=[0])
        frame[amounts] = frame[amounts].map(number.format, na_action="ignore")
        if separator == ";":
            frame[amounts] = frame[amounts].str.replace(".", ",")
        frame.to_csv(
            "saved.csv", sep=separator, index=False, date_format=day, quoting=csv.QUOTE_ALL
        )
        assert answer(command, "saved.csv", arguments)[1:] == answer(command, clean, arguments)[1:]
