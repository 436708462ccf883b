"""The formulas' text that the VBA sends with a range, in pyOpenVBA's model of Excel."""

from dataclasses import replace

import pytest
from pyopenvba.apps.excel import Range
from pyopenvba.interpreter._values import error

from sheetfit.hosts import calls
from sheetfit.hosts.wire import unpack_range
from tests.support.data import SLOPE, SQFT, digits14
from tests.support.formula_layouts import LAYOUTS, assert_has_both_ends, filled_down, total_alone


@pytest.fixture
def sent(excel, monkeypatch):
    """The areas that Python makes of a function's first argument."""

    def send(address):
        received = []
        monkeypatch.setattr(calls, "_unpacked", lambda areas, _: received.append(areas))
        excel.evaluate(f'LR_SLOPE(Range("{address}"), 1)')
        return unpack_range(received[0]).areas

    return send


def watch(monkeypatch, name, before):
    member = Range._vba_members[name]

    def getter(cells):
        before(cells)
        return member.getter(cells)

    monkeypatch.setitem(Range._vba_members, name, replace(member, getter=getter))


@pytest.fixture
def reads(monkeypatch):
    """The number of cells in each read of Formula."""
    sizes = []
    watch(monkeypatch, "formula", lambda cells: sizes.append(int(cells.vba_get("Count"))))
    return sizes


def test_each_area_has_its_own_formulas_by_their_place_on_the_sheet(excel, sent, reads):
    excel.fill("A7", [["=SUM(A2:A6)", "=SUBTOTAL(109,B2:B6)", "=1+1"], [None, "'=B7"]])
    assert [area.formulas for area in sent("B2:B8,A7,A1:A6")] == [
        {(7, 2): "=SUBTOTAL(109,B2:B6)"},
        {(7, 1): "=SUM(A2:A6)"},
        {},
    ]
    assert reads == [7, 1]


def test_an_area_of_nine_elements_has_no_formulas():
    cells = unpack_range([(((1.0,), (2.0,)), 2, 1, 1, 1, "Data", "Book1", True, None)])
    assert (cells.areas[0].formulas, cells.date1904) == ({}, True)


@pytest.mark.parametrize(("layout", "most"), list(zip(LAYOUTS, (600, 32, 8100), strict=True)))
def test_of_a_long_column_the_ends_are_sent_and_little_is_read(excel, sent, reads, layout, most):
    excel.app.application.vba_set("Calculation", -4135)
    excel.fill("C1", [[cell] for cell in layout(12_000)])
    (area,) = sent("C:C")
    assert {column for _, column in area.formulas} == {3}
    assert_has_both_ends({row: text for (row, _), text in area.formulas.items()}, layout(12_000))
    assert sum(reads) <= most


def test_a_wide_area_is_read_by_rows_and_only_within_itself(excel, sent, reads):
    rows = [filled_down(1500), total_alone(1500)]
    excel.fill("A10", [*rows, ["=1+1"]])
    (area,) = sent("A10:BER11")
    assert {row for row, _ in area.formulas} == {10, 11}
    for number, cells in enumerate(rows, 10):
        assert_has_both_ends({c: t for (r, c), t in area.formulas.items() if r == number}, cells)
    assert sum(reads) < 500


@pytest.mark.parametrize("member", ["formula", "hasformula"])
def test_formulas_that_cannot_be_read_do_not_fail_the_call(excel, sent, monkeypatch, member):
    def refuse(cells):
        raise error(1004)

    excel.fill("A2", [[f"={SQFT[0]}"]])
    watch(monkeypatch, member, refuse)
    assert excel.evaluate('LR_SLOPE(Range("B1:B6"), Range("A1:A6"))') == digits14(SLOPE)
    assert sent("A1:A6")[0].formulas == {}
    excel.app.add_module(
        """Function ErrorsSeen()
            On Error GoTo Failed
            PackedRange Range("A1:A6"), False
            ErrorsSeen = CStr(Err.Number)
            Err.Raise 5
        Failed:
            ErrorsSeen = ErrorsSeen & " then " & Err.Number
        End Function""",
        name="Caller",
    )
    assert excel.evaluate("ErrorsSeen()") == "0 then 5"
