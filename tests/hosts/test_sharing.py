import zipfile

import openpyxl
import pytest
import xlsxwriter

from sheetfit.hosts.cli.main import main
from tests.support.data import ROOT
from tests.support.readers import recalculated, validation_errors

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
TYPES = "application/vnd.openxmlformats-officedocument.spreadsheetml"


def parts(path):
    with zipfile.ZipFile(path) as package:
        return {name: package.read(name).decode("latin-1") for name in package.namelist()}


def values(path):
    return [list(sheet.values) for sheet in openpyxl.load_workbook(path, data_only=True)]


def shared(source, folder):
    assert main(["share", str(source), "-o", str(folder / "copy.xlsx")]) == 0
    return folder / "copy.xlsx"


@pytest.mark.parametrize("name", ["house_prices", "ad_roi", "beta"])
def test_values_and_charts_are_kept_and_no_call_is(name, tmp_path):
    source = ROOT / f"workbook/{name}.xlsx"
    before, copy = parts(source), shared(source, tmp_path)
    assert values(copy) == values(source)
    assert parts(source) == before
    changed = [part for part, text in parts(copy).items() if text != before[part]]
    assert {part[:14] for part in changed} == {"xl/worksheets/"}
    cells = (c for sheet in openpyxl.load_workbook(copy) for row in sheet.rows for c in row)
    formulas = [getattr(cell.value, "text", cell.value) for cell in cells if cell.data_type == "f"]
    assert (len(formulas) > 0, [f for f in formulas if "LR_" in f]) == (True, [])


@pytest.fixture
def as_excel_saves_it(tmp_path):
    """Calls through a link to the add-in, as Excel stores them, beside a second link."""
    with xlsxwriter.Workbook(tmp_path / "made.xlsx") as book:
        sheet, other = book.add_worksheet("Q&A's"), book.add_worksheet("Other")
        book.define_name("Beta", "=[1]!LR_SLOPE(Other!$A$1:$A$3,Other!$B$1:$B$3)")
        book.define_name("Twice", "=2*Beta")
        book.define_name("Spilled", "=_xlfn.ANCHORARRAY('Q&A''s'!$A$1)")
        sheet.write_dynamic_array_formula("A1:A2", "=[1]!LR_PREDICT(D1:D2,E1:E2)", None, 3)
        sheet.write_formula("B1", "=[1]!LR_EQUATION(D1:D2,E1:E2)", None, "=y <b> & x")
        sheet.write_formula("B2", "=Twice+1", None, 6)
        sheet.write_formula("B3", "=[1]!LR_R2(D1,E1)", None, "#DIV/0!")
        sheet.write_formula("C1", "=FIRST", None, 1.5)
        sheet.write_formula("C2", "=SECOND", None, 2.5)
        other.write_formula("D1", "=SUM(_xlfn.ANCHORARRAY('Q&A''s'!A1))+SUM(Spilled)", None, 14)
        sheet.write_formula("A2", "=MARK", None, 4)
        other.write_formula("D3", '=SUM(_xlfn.ANCHORARRAY(INDIRECT("A1")))', None, 7)
        other.write_formula("D4", "=T['# sold]-[1]!LR_R2(T['# sold],A1)", None, 8)
        other.write_formula("D5", '=SUM(T[Beta])+Beta!A1+BETA(1)+$Twice$1&"Beta"', None, 9)
        other.write_formula("D2", '=[2]Plan!A1&"[2]Plan!"', None, "a")
    made = parts(tmp_path / "made.xlsx")

    def insert(part, before, text):
        made[part] = made[part].replace(before, text + before)

    first = "xl/worksheets/sheet1.xml"
    made[first] = made[first].replace(
        "<f>FIRST", '<f t="shared" ref="C1:C2" si="0">[1]!LR_R2(D1,E1)'
    )
    made[first] = made[first].replace("<f>MARK</f>", '<f ca="1"/>')
    made[first] = made[first].replace("<f>SECOND</f>", '<f t="shared" si="0"/>')
    extras = {
        "externalLinks/externalLink1": "externalLink",
        "externalLinks/externalLink2": "externalLink",
        "calcChain": "calcChain",
    }
    for number, (part, kind) in enumerate(extras.items(), start=1):
        insert(
            "[Content_Types].xml",
            "</Types>",
            f'<Override PartName="/xl/{part}.xml" ContentType="{TYPES}.{kind}+xml"/>',
        )
        insert(
            "xl/_rels/workbook.xml.rels",
            "</Relationships>",
            f'<Relationship Id="x{number}" Type="{OFFICE}/{kind}" Target="{part}.xml"/>',
        )
    made["xl/calcChain.xml"] = f'<calcChain xmlns="{MAIN}"><c r="B1" i="1"/></calcChain>'
    for number, target in (
        (1, "file:///C:\\Users\\Private%20Name\\SheetFit.xlam"),
        (2, "Plan.xlsx"),
    ):
        book = f'<externalBook xmlns:r="{OFFICE}" r:id="p"/>'
        made[f"xl/externalLinks/externalLink{number}.xml"] = (
            f'<externalLink xmlns="{MAIN}">{book}</externalLink>'
        )
        made[f"xl/externalLinks/_rels/externalLink{number}.xml.rels"] = (
            '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
            f'<Relationship Id="p" Type="{OFFICE}/externalLinkPath" Target="{target}" '
            'TargetMode="External"/></Relationships>'
        )
    links = '<externalReference r:id="x1"/><externalReference r:id="x2"/>'
    insert("xl/workbook.xml", "<definedNames>", f"<externalReferences>{links}</externalReferences>")
    with zipfile.ZipFile(tmp_path / "saved.xlsx", "w") as package:
        for name, text in made.items():
            package.writestr(name, text)
    return tmp_path / "saved.xlsx"


def test_links_names_spills_and_filled_formulas_are_all_dealt_with(
    as_excel_saves_it, tmp_path, capsys
):
    copy = shared(as_excel_saves_it, tmp_path)
    assert "Check Q&A's!B3" in capsys.readouterr().out
    assert values(copy) == values(as_excel_saves_it)
    text = "".join(parts(copy).values())
    assert [part for part in ("LR_", "Private", "calcChain", "ANCHORARRAY") if part in text] == []
    book = openpyxl.load_workbook(copy)
    assert "f" not in {cell.data_type for row in book.worksheets[0].rows for cell in row}
    assert [cell.data_type for cell in book["Other"]["D"][2:]] == ["n", "n", "f"]
    assert book["Other"]["D2"].value == '=[1]Plan!A1&"[2]Plan!"'
    assert {name: own.value for name, own in book.defined_names.items()} == {
        "Spilled": "'Q&A''s'!$A$1:$A$2"
    }


@pytest.mark.parametrize(
    ("source", "frozen"),
    [("=_xlfn.SEQUENCE(2)", []), ("=LR_PREDICT(D1:D2,E1:E2)", ["B1", "B2", "B3", "B4"])],
)
def test_a_spill_that_is_worked_out_is_frozen_only_where_it_may_be_ours(source, frozen, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "made.xlsx") as book:
        first, middle, last, apart = map(book.add_worksheet, ("First", "Middle", "Bob's", "Apart"))
        book.define_name("Start", "='Bob''s'!$A$1")
        apart.write_dynamic_array_formula("A1:A2", "=_xlfn.SEQUENCE(2)", None, 1)
        apart.write_formula("B1", "=SUM(_xlfn.ANCHORARRAY(OFFSET(A1,0,0)))", None, 3)
        starts = ["'Bob''s'!A1", "Start", "INDIRECT(C1)", "Middle!A1"]
        for row, start in enumerate(starts):
            first.write_formula(row, 1, f"=SUM(_xlfn.ANCHORARRAY(OFFSET({start},0,0)))", None, 3)
        relay = "=_xlfn.ANCHORARRAY(OFFSET('Bob''s'!A1,0,0))"
        middle.write_dynamic_array_formula("A1:A2", relay, None, 1)
        last.write_dynamic_array_formula("A1:A2", source, None, 1)
    copy = openpyxl.load_workbook(shared(tmp_path / "made.xlsx", tmp_path))
    assert [cell.coordinate for cell in copy["First"]["B"] if cell.data_type != "f"] == frozen
    assert copy["Apart"]["B1"].data_type == "f"


@pytest.mark.validator
def test_the_copy_is_valid(as_excel_saves_it, tmp_path):
    assert validation_errors(shared(as_excel_saves_it, tmp_path)) == []


@pytest.mark.calc
def test_the_copy_calculates_without_sheetfit(as_excel_saves_it, tmp_path):
    (book,) = recalculated([shared(as_excel_saves_it, tmp_path)], tmp_path)
    assert (book["Other"]["D1"].value, book.worksheets[0]["B1"].value) == (14, "=y <b> & x")


def test_what_cannot_be_shared_is_refused_and_nothing_is_written(tmp_path, capsys):
    with xlsxwriter.Workbook(tmp_path / "rule.xlsx") as book:
        rule = {"type": "formula", "criteria": "=LR_R2(A:A,B:B)>0.5", "format": book.add_format()}
        book.add_worksheet().conditional_format("C1", rule)
    (tmp_path / "locked.xlsx").write_bytes(b"\xd0\xcf\x11\xe0")
    for arguments, reason in (
        (["rule.xlsx"], "put it in cells"),
        (["locked.xlsx"], "no password"),
        (["rule.xlsx", "-o", str(tmp_path / "rule.xlsx")], "exists already"),
    ):
        assert main(["share", str(tmp_path / arguments[0]), *arguments[1:]]) == 1
        assert reason in capsys.readouterr().err
    assert len(list(tmp_path.iterdir())) == 2
