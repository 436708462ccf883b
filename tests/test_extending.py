"""An estimator, a transform, a function and a report each take one file and one line.

They are added to a copy of the source, as docs/architecture.md says, and used in another process.
"""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
import statsmodels.api as sm

from tests.support.data import ROOT

# Each has its file, its source, the file that registers it, and that line before and after.
ADDITIONS = [
    (
        "core/regression/estimators/halved.py",
        """
from dataclasses import replace
from sheetfit.core.regression.estimators.base import Estimate, Estimator, least_squares

class Halved(Estimator):
    def estimate(self, sample, design, settings):
        start = least_squares(sample, design, settings.intercept)
        slopes = start.solution.slopes / 2
        coefficients = [start.solution.y_at_origin, *slopes] @ start.solution.conversion
        solution = start.solution._replace(slopes=slopes, coefficients=coefficients)
        return Estimate(replace(start, solution=solution))
""",
        "core/regression/estimators/__init__.py",
        ('"gd": GradientDescent()', '"gd": GradientDescent(), "halved": halved.Halved()'),
    ),
    (
        "core/terms/transforms/root.py",
        """
import numpy as np
from sheetfit.core.terms.transforms.base import Transform

class Root(Transform):
    name, label, formula, help = "root", "root({})", "SQRT({})", "Takes square roots."
    domain, outside = "of zero or more", "negative"
    def apply(self, values):
        return np.sqrt(values)
""",
        "core/terms/transforms/__init__.py",
        ("in (LOG,)", "in (LOG, root.Root())"),
    ),
    (
        "formulas/regression/count.py",
        """
from sheetfit.analyses.regression.result import analyse_regression
from sheetfit.cells.options.regression import RegressionSpec
from sheetfit.formulas.catalog import Job, worksheet_function

@worksheet_function(Job.JUDGE, example="A1:A13, B1:B13")
def lr_count(known_y, known_x, options: RegressionSpec, weights):
    "How many rows were fitted."
    return analyse_regression(known_y, known_x, options, weights).model.observations
""",
        "formulas/__init__.py",
        ('"regression.audit",', '"regression.audit", "regression.count",'),
    ),
    (
        "reports/checks.py",
        """
from sheetfit.analyses.regression.result import analyse_regression
from sheetfit.analyses.row_counts import of_regression
from sheetfit.cells.options.regression import RegressionSpec
from sheetfit.reports.document import Document
from sheetfit.reports.kind import Kind
from sheetfit.reports.regression.tables import checks_table

def fitted(ranges, spec):
    return analyse_regression(ranges["y"], ranges["x"], spec)

def build(ranges, spec):
    return Document("Checks", "Checks", "Seven checks.", [checks_table(fitted(ranges, spec))])

def count(ranges, spec):
    return of_regression(fitted(ranges, spec).data)

KIND = Kind("Checks", RegressionSpec, (), ("y", "x"), build, count)
""",
        "reports/kinds.py",
        ("BETA_KIND)", "BETA_KIND, checks.KIND)"),
    ),
]
Y = [3.0, 5.0, 4.0, None, 9.0, 8.0, 12.0, 11.0]
X = [1.0, 4.0, 2.0, 7.0, 9.0, 6.0, 16.0, 11.0]
USE = f"""
import json, sys
from pathlib import Path
import sheetfit
from sheetfit.formulas import evaluate
from sheetfit.formulas.reference import reference_page
from sheetfit.hosts.excel.addin import build_addin
from tests.support.excel import Excel
from tests.support.stand_in_dll import StandInDll

y, x = [[v] for v in {Y}], [[v] for v in {X}]
Path("SheetFit.xlam").write_bytes(build_addin())
excel = Excel(Path("SheetFit.xlam"), StandInDll())
excel.fill("A1", [["Ads", "Sales"], *zip({X}, {Y})])
seen = {{"count": excel.evaluate('LR_COUNT(Range("B1:B9"), Range("A1:A9"))')}}
seen["slopes"] = [evaluate("LR_SLOPE", y, x, o) for o in ("method=halved", "root=x")]
seen["by python"] = [sheetfit.fit({Y}, {X}, **{{name: "x"}}).slopes[0] for name in ("root",)]
seen["by group"] = evaluate("LR_BY", y, x, [["a"]] * 8, "root=x")[1][3]
seen["refusal"] = evaluate("LR_SLOPE", y, [[-1.0], *x[1:]], "root=x").reason
excel.select("B2")
excel.app.answer_dialogs("root=x")
excel.press("Options")
seen["prediction"] = excel.figures()["Predicted Sales"], excel.figures()["Ads"]
excel.evaluate('Worksheets("Sheet1").Activate')
excel.press("Report6")
excel.press("Refresh")
seen["sheets"], seen["reference"] = excel.sheet_names(), reference_page()
print(json.dumps(seen))
"""


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extended")
    skipped = shutil.ignore_patterns("node_modules")
    package = shutil.copytree(ROOT / "src/sheetfit", folder / "sheetfit", ignore=skipped)
    for name, source, table, (before, after) in ADDITIONS:
        (package / name).write_text(source)
        text = (package / table).read_text()
        assert text.count(before) == 1
        parent, _, module = f"sheetfit/{name[:-3]}".replace("/", ".").rpartition(".")
        imported = (
            f"\nfrom {parent} import {module}\nfrom " if f" {module}." in after else "\nfrom "
        )
        (package / table).write_text(text.replace(before, after).replace("\nfrom ", imported, 1))
    paths = {"PYTHONPATH": os.pathsep.join([str(folder), str(ROOT)])}
    run = subprocess.run(
        [sys.executable, "-c", USE],
        cwd=folder,
        env=os.environ | paths,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def line(x):
    return sm.OLS(np.array(Y, float), sm.add_constant(x), missing="drop").fit().params


def test_an_estimator(seen):
    assert seen["slopes"][0] == pytest.approx(line(X)[1] / 2)
    assert "ols, gd, halved, robust" in seen["reference"]


def test_a_transform_reaches_formulas_python_many_fits_and_the_yellow_cell(seen):
    intercept, slope = line(np.sqrt(X))
    assert [seen["slopes"][1], seen["by python"][0], seen["by group"]] == pytest.approx([slope] * 3)
    assert "is negative at row 1, column 1 of known_x, so it has no root" in seen["refusal"]
    predicted, typed = seen["prediction"]
    assert predicted == pytest.approx(intercept + slope * np.sqrt(typed))


def test_a_function_reaches_the_add_in_and_the_reference(seen):
    assert (seen["count"], "## LR_COUNT" in seen["reference"]) == (7, True)


def test_a_kind_of_report_gets_a_button_and_refreshes(seen):
    assert {"Checks", "Checks (2)"} <= set(seen["sheets"])
