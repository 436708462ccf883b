"""Each kind of report is plain data, which both renderers show."""

import io
import pickle

import openpyxl
import pytest

from sheetfit.core.text import printable
from sheetfit.formulas.sample_sheet import sample_range
from sheetfit.reports.document import Document, Figure, Row, Table
from sheetfit.reports.kinds import REPORTS
from sheetfit.reports.render.text import as_text
from sheetfit.reports.render.xlsx import as_xlsx

RANGES = {
    "Fit line": ({"y": "AA", "x": "BB"}, 13, "degree=2"),
    "Regression": ({"y": "AA", "x": "BC"}, 13, ""),
    "Ad spend ROI": ({"y": "FF", "x": "GH", "dates": "EE"}, 27, "margin=40%"),
    "Forecast": ({"y": "OO", "dates": "NN"}, 13, "periods=4"),
    "Lift test": ({"y": "UU", "controls": "VW", "dates": "TT"}, 21, "start=2026-04-27, spend=100"),
    "Beta": ({"y": "UV", "x": "WW", "dates": "TT"}, 21, "frequency=weekly"),
}


@pytest.mark.parametrize("name", REPORTS)
def test_a_document_survives_a_copy_and_says_the_same_in_both_media(name):
    columns, height, options = RANGES[name]
    ranges = {role: sample_range(*letters, height) for role, letters in columns.items()}
    kind = REPORTS[name]
    document = pickle.loads(pickle.dumps(kind.document(ranges, kind.read_options(options))))
    sheet = openpyxl.load_workbook(io.BytesIO(as_xlsx(document)), data_only=True)[name]
    cells, text = {cell for row in sheet.values for cell in row}, as_text(document)
    for sentence in (document.finding, *document.notes):
        assert (sentence in cells, printable(sentence) in text) == (True, True)


def test_text_lines_up_figures_and_keeps_control_characters_from_the_terminal():
    rows = [Row(["TV\x1b[2J", Figure(12345.6), Figure(float("nan"))]), Row(["b", Figure(0.5), "x"])]
    document = Document("Name", "Title", "Found.", [Table(Row(["", "A", "B"]), rows)], ["A note."])
    assert as_text(document).splitlines() == [
        "Found.",
        "",
        "             A    B",
        "TV [2J  12,346  n/a",
        "b          0.5    x",
        "",
        "A note.",
    ]
