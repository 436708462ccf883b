"""Columns that look back: changes from the last period, and lags."""

from dataclasses import dataclass

import numpy as np

from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.terms.sample import Predictor
from sheetfit.core.time.calendar import missing_rows


@dataclass(frozen=True, eq=False)
class History:
    """Where each row lies in time. A row with no place has the period −1."""

    periods: Indexes
    # Each row's series, such as its store, numbered from 0.
    series: Indexes

    @property
    def repeat(self) -> int | None:
        """The first row that has the same series and period as an earlier one."""
        rows = np.flatnonzero(self.periods >= 0)
        is_first = np.zeros(len(rows), dtype=bool)
        is_first[np.unique(self._keys[rows], return_index=True)[1]] = True
        return None if is_first.all() else int(rows[is_first.argmin()])

    def earlier(self, values: Floats, lag: int) -> Floats:
        """Each row's value from that many periods before in its series, or NaN if there is none."""
        rows = np.flatnonzero(self.periods >= 0)
        if len(rows) == 0:
            return np.full(len(values), np.nan)
        keys = self._keys
        rows = rows[keys[rows].argsort()]
        found = rows.take(keys[rows].searchsorted(keys - lag), mode="clip")
        return np.where((keys[found] == keys - lag) & (self.periods >= lag), values[found], np.nan)

    @property
    def _keys(self) -> Indexes:
        keys: Indexes = self.series.astype(np.int64) * (self.periods.max() + 1) + self.periods
        return keys


def periods_of(times: Floats) -> Indexes:
    """Number the times from 0, leaving room for those that the calendar shows to be missing."""
    periods, is_dated = np.full(len(times), -1), ~np.isnan(times)
    distinct, places = np.unique(times[is_dated], return_inverse=True)
    # Smaller numbers count periods or years, of which none is a weekend.
    missing = missing_rows(distinct, are_numbered=bool(distinct.max(initial=0) < 10_000))
    periods[is_dated] = np.append(0, (1 + missing).cumsum())[places]
    return periods


def places_in_series(series: Indexes) -> Indexes:
    """Number the rows of each series from 0, in the order in which they stand."""
    order = series.argsort(kind="stable")
    places = np.empty_like(order)
    places[order] = np.arange(len(order)) - series[order].searchsorted(series[order])
    return places


def lagged(predictor: Predictor, lag: int) -> Predictor:
    if lag == 0:
        return predictor
    name, alias = (f"{text} (lag {lag})" for text in (predictor.name, predictor.alias))
    return predictor._replace(name=name, alias=alias, source=predictor)
