"""`sheetfit.fit` and its model."""

import math
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from sheetfit.analyses.regression.missing import why_missing
from sheetfit.analyses.regression.result import Regression, analyse_regression
from sheetfit.api.arguments import as_arrays, read_keywords, selected
from sheetfit.api.arrays import as_outcome, as_vector, read_cases, read_predictors
from sheetfit.api.results import Result, as_frame, table_frame
from sheetfit.api.rows import NEGATIVE_WEIGHT, GivenRows
from sheetfit.cells.grid.arrays import as_array, column_names, index_of
from sheetfit.cells.options.regression import RegressionSpec
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.table.frame import Frame
from sheetfit.core.arrays import Floats, quiet_arithmetic
from sheetfit.core.errors import FitError
from sheetfit.core.names import name_key, split_names
from sheetfit.core.regression.model import IntervalKind, LinearModel
from sheetfit.core.terms.sample import Sample
from sheetfit.formulas.regression.estimates import coefficient_table
from sheetfit.formulas.regression.judgements import check_table, comparison_table
from sheetfit.formulas.regression.metrics import statistics_table
from sheetfit.formulas.regression.predictions import RESIDUAL_HEADINGS
from sheetfit.formulas.regression.questions import drivers_table, solution_table
from sheetfit.reports.document import Document
from sheetfit.reports.regression import fit_report
from sheetfit.reports.regression.findings import finding
from sheetfit.reports.regression.summary import summary
from sheetfit.reports.render.text import as_text

if TYPE_CHECKING:
    from pandas import DataFrame


# A copy of more numbers than this would take a good part of the time of their fit.
_MOST_COPIED = 50_000
_USUAL = RegressionSpec()


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Model(Result, LinearModel):
    """A fitted regression, with its data. Vectors follow `terms`, with NaN for no figure."""

    _spec: RegressionSpec
    _rows: GivenRows | Frame
    _index: Any
    _matches_by_name: bool

    @property
    def level(self) -> float:
        return self._spec.level

    @property
    def margins(self) -> Floats:
        """Half the width of each coefficient's confidence interval."""
        return self.critical_t_at(self.level) * self.standard_errors

    @property
    def rows_left_out(self) -> int:
        return len(self._index) - self.observations

    def predict(self, new_x: ArrayLike) -> Floats:
        """One prediction for each row; NaN for a row with a gap."""
        return self.predict_at(self._cases(new_x))

    def interval(
        self, new_x: ArrayLike, kind: IntervalKind = "prediction", weights: ArrayLike | None = None
    ) -> Floats:
        """Rows of prediction, lower and upper bound, for one new case or for the mean."""
        _require_kind(kind, "kind")
        x = self._cases(new_x)
        own = None if weights is None else as_vector(weights, "weights")[0]
        if own is not None and len(own) not in (1, len(x)):
            raise FitError(f"new_x has {len(x)} rows but weights has {len(own)}.")
        if own is not None and (own < 0).any():
            raise FitError(NEGATIVE_WEIGHT)
        return self.interval_at(x, self.level, kind, own)

    @quiet_arithmetic()
    def coefs(self) -> DataFrame:
        """The table of LR_COEFS, by term."""
        return table_frame(coefficient_table(self._fit))

    @quiet_arithmetic()
    def stats(self) -> DataFrame:
        """The table of LR_STATS, by statistic."""
        return table_frame(statistics_table(self._fit))

    @quiet_arithmetic()
    def residuals(self) -> DataFrame:
        """The table of LR_RESIDUALS, by the data's own index. A row that was left out is NaN."""
        found, values = self._fit.by_row, np.full((len(self._index), 5), np.nan)
        values[: len(found)] = np.where(np.isfinite(found), found, np.nan)
        return as_frame(values, RESIDUAL_HEADINGS, self._index)

    @quiet_arithmetic()
    def check(self) -> DataFrame:
        """The table of LR_CHECK, by check."""
        return table_frame(check_table(self._fit))

    @quiet_arithmetic()
    def compare(self) -> DataFrame:
        """The table of LR_COMPARE, by model, with the best first."""
        return table_frame(comparison_table(self._fit))

    @quiet_arithmetic()
    def drivers(self) -> DataFrame:
        """The table of LR_DRIVERS, by driver."""
        return table_frame(drivers_table(self._fit))

    @quiet_arithmetic()
    def solve(
        self,
        target: float,
        new_x: ArrayLike | None = None,
        term: str | None = None,
        interval: IntervalKind = "mean",
    ) -> DataFrame:
        """The table of LR_SOLVE: the x, or the one that `term` names, at which y is `target`."""
        _require_kind(interval, "interval")
        fit = replace(self._fit, spec=replace(self._spec, term=term, interval=interval))
        cases = None if new_x is None else fit.spec.reading.prepared({"new_x": new_x})["new_x"]
        return table_frame(solution_table(fit, float(target), cases)).reset_index()

    def summary(self) -> str:
        """The text that `sheetfit fit` prints."""
        return as_text(summary(self._fit))

    def _document(self) -> Document:
        return fit_report(self._fit)

    @quiet_arithmetic()
    def _headline(self) -> tuple[str, DataFrame]:
        lacks_scatter = self.estimator.has_standard_errors and math.isnan(self.residual_sd)
        can_be_judged = not (lacks_scatter or self._fit.has_constant_y)
        return finding(self._fit) if can_be_judged else why_missing(self._fit).reason, self.coefs()

    @cached_property
    def _fit(self) -> Regression:
        data = self._rows.frame(self) if isinstance(self._rows, GivenRows) else self._rows
        return Regression(data, self._spec, self)

    def _cases(self, new_x: ArrayLike) -> Floats:
        x = read_cases(new_x, self.design, self._matches_by_name)
        if self._spec.reading.blanks == "zero":
            x = np.nan_to_num(x)
        is_tied = len(self.solution.ties) or self.fixed_effects
        if is_tied and (reason := self.why_unsupported(x[~np.isnan(x).any(axis=1)])):
            raise FitError(reason)
        return x


def _require_kind(kind: str, argument: str) -> None:
    if kind not in ("prediction", "mean"):
        raise FitError(f'{argument} must be "prediction" or "mean", not {kind!r}.')


def fit(
    y: ArrayLike | str,
    x: ArrayLike | str | Sequence[str],
    *,
    data: DataFrame | None = None,
    weights: ArrayLike | str | None = None,
    names: Sequence[str] | None = None,
    **options: object,
) -> Model:
    """Fit y on one or more columns of x. With `data`, they may be column names.

    Every option of LR_COEFS is a keyword. Rows with NaN, None or weight 0 are left out, and columns
    of words are categories. A term that is a combination of earlier ones gets the coefficient NaN.
    """
    if isinstance(weights, str) and data is None:
        options["weights"], weights = weights, None
    spec = (
        read_keywords(options, RegressionSpec, ["level", "holdout"], "sheetfit.fit")
        if options
        else _USUAL
    )
    y, x, weights = (
        selected(data, y, "y"),
        selected(data, x, "x"),
        selected(data, weights, "weights"),
    )
    if options and data is not None and hasattr(x, "iloc"):
        x = _with_roles(x, data, spec.reading)
    names = column_names(x) if names is None else tuple(map(str, np.atleast_1d(names)))
    index = index_of(y, x, weights)
    if index is None:
        index = range(as_array(y, "y").size)
    rows: GivenRows | Frame
    if options and _reads_cells(spec):
        rows, model = _fit_cells(y, x, weights, names, spec)
    else:
        rows = _given_rows(y, x, weights, names, spec.reading, index)
        model = rows.fit(spec.settings)
    return Model(**vars(model), _spec=spec, _rows=rows, _index=index, _matches_by_name=bool(names))


def _reads_cells(spec: RegressionSpec) -> bool:
    """Whether an option asks for something that only the worksheet's reader does."""
    is_plain = replace(spec.reading, categories=None, absorb=None, cluster=None) == _USUAL.reading
    return spec.settings.looks_back or bool(spec.settings.select) or not is_plain


def _with_roles(x: Any, data: DataFrame, reading: TableReading) -> Any:
    """x, with any columns of `data` that options name for a role and that it lacks."""
    known = [str(name) for name in (*data.columns, *data.index.names) if name is not None]
    texts = filter(None, [reading.absorb, reading.cluster, reading.time, reading.labels])
    wanted = {name_key(name) for text in texts for name in split_names(text, known)}
    wanted -= set(map(name_key, column_names(x) or ()))
    for name in (name for name in known if name_key(name) in wanted):
        x = (x.to_frame() if x.ndim == 1 else x).assign(**{name: selected(data, name, "x")})
    return x


def _given_rows(
    y: Any, x: Any, weights: Any, names: Sequence[str] | None, reading: TableReading, index: Any
) -> GivenRows:
    views = [each.copy(deep=False) for each in (y, x, weights) if hasattr(each, "iloc")]
    outcome, y_format = as_outcome(y)
    columns, predictors, formats, cluster = read_predictors(x, names, reading)
    row_weights = None if weights is None else as_vector(weights, "weights")[0]
    for argument, values in (("x", columns), ("weights", row_weights)):
        if values is not None and len(values) != len(outcome):
            raise FitError(f"y has {len(outcome)} rows but {argument} has {len(values)}.")
    if columns.size <= _MOST_COPIED:
        outcome, columns, row_weights, views = copy(outcome), copy(columns), copy(row_weights), []
    clusters = None if cluster is None else np.nan_to_num(cluster[1], nan=-1).astype(np.intp)
    y_name = (column_names(y) or ["y"])[0]
    sample = Sample(outcome, columns, row_weights, y_name, predictors, clusters=clusters)
    return GivenRows(sample, [y_format, *formats], index, views, cluster and cluster[0])


@quiet_arithmetic()
def _fit_cells(
    y: Any, x: Any, weights: Any, names: Sequence[str] | None, spec: RegressionSpec
) -> tuple[Frame, LinearModel]:
    if names is not None and names != column_names(x):
        x = as_frame(x.to_frame() if hasattr(x, "to_frame") else x, None, index_of(y, x, weights))
        x = x.set_axis(names, axis=1)
    reading = replace(spec.reading, totals=spec.reading.totals or "keep")
    given = as_arrays(known_y=y, known_x=x, weights=weights)
    cells, spec = reading.prepared(given), replace(spec, reading=reading)
    result = analyse_regression(cells["known_y"], cells["known_x"], spec, cells["weights"])
    return result.data, result.model
