"""Writing a report, and reading its charts back."""

import io
import re
import zipfile
from itertools import dropwhile, takewhile

import numpy as np

from sheetfit.cells.options.regression import RegressionSpec
from sheetfit.cells.options.specs import spec_from
from sheetfit.reports.regression import fit_report
from sheetfit.reports.render.xlsx import add_sheet
from sheetfit.reports.render.xlsx.page import workbook_in_memory


def spec_of(kind=RegressionSpec, **options):
    return spec_from(kind, options)


def write(fit, path, **settings):
    content = io.BytesIO()
    with workbook_in_memory(content, fit.data.date1904) as book:
        add_sheet(book, fit_report(fit, **settings))
    path.write_bytes(content.getvalue())
    return path


def roas_in(rows):
    """Each channel's ROAS, from the rows of an Ad spend ROI report that start at column B."""
    below = dropwhile(lambda row: row[0] != "Return so far", rows)
    return {row[0]: row[3] for row in list(takewhile(lambda row: row[3] is not None, below))[1:]}


def chart_xml(path, number=1):
    with zipfile.ZipFile(path) as package:
        return package.read(f"xl/charts/chart{number}.xml").decode()


def plotted(path, axis, number=1):
    series = re.findall(rf"<c:{axis}Val>.*?</c:{axis}Val>", chart_xml(path, number))
    return [np.array(re.findall(r"<c:v>(.*?)</c:v>", xml), dtype=float) for xml in series]
