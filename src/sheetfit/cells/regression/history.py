"""A frame whose columns look back, as the options change and lag ask."""

import numpy as np

from sheetfit.cells.errors import DIV0, VALUE, RefusalError
from sheetfit.cells.table.frame import Frame
from sheetfit.core.arrays import Floats, Indexes, Mask
from sheetfit.core.regression.clusters import is_nested
from sheetfit.core.terms.choice import MAX_TERMS, TermSettings
from sheetfit.core.terms.history import History, lagged, periods_of, places_in_series
from sheetfit.core.terms.mentions import lags_in
from sheetfit.core.terms.sample import Sample


def looking_back(data: Frame, settings: TermSettings) -> Frame:
    """Changes come first, and then their lags. A row that can't look back so far is left out."""
    if not (settings.looks_back and data.used.any()):
        return data
    sample, lags = data.sample(), lags_in(settings.lag, data.predictors)
    if absorbed := lags.keys() & set(sample.absorbed):
        name = data.option_name(absorbed.pop())
        raise RefusalError(VALUE, f"{name} is in both absorb and lag; take it out of one.")
    if sum(map(len, lags.values())) > MAX_TERMS:
        raise RefusalError(VALUE, f"lag asks for more than {MAX_TERMS} terms; ask for fewer.")
    history, y, columns = _history(data, sample), data.y, list(data.rows.x.T)
    if settings.change:
        y = _changes(data, history, y, None, settings.change)
        for column in changed_columns(sample):
            columns[column] = _changes(data, history, columns[column], column, settings.change)
    places = [(column, lag) for column in range(len(columns)) for lag in lags.get(column, [0])]
    x = np.array([history.earlier(columns[n], lag) if lag else columns[n] for n, lag in places]).T

    reach = max(lag for _, lag in places) + bool(settings.change)
    can_reach = ~np.isnan(history.earlier(np.zeros(len(y)), reach))
    is_complete = can_reach if settings.select else ~np.isnan(x).any(axis=1)
    used = is_complete & ~np.isnan(y) & _is_eligible(data) & (history.periods >= 0)
    predictors = [lagged(data.predictors[column], lag) for column, lag in places]
    return data._replace(
        outcome=data.outcome._replace(values=y),
        predictors=tuple(predictors),
        rows=data.rows._replace(x=x, strips=[data.rows.strips[n] for n, _ in places]),
        x_blanks=[data.x_blanks[column] for column, _ in places],
        used=used,
        too_early=np.flatnonzero(data.used & ~used).tolist(),
    )


def changed_columns(sample: Sample) -> list[int]:
    """The columns that the option change applies to. Dates stay as they are, as a trend."""
    measures = filter(sample.is_measure, range(len(sample.predictors)))
    return [column for column in measures if column != sample.date_column]


def _changes(
    data: Frame, history: History, values: Floats, column: int | None, kind: str
) -> Floats:
    earlier = history.earlier(values, 1)
    if kind == "difference":
        return values - earlier
    if (has_no_base := (earlier <= 0) & ~np.isnan(values)).any():
        row = history.earlier(np.arange(len(values), dtype=float), 1)[has_no_base.argmax()]
        raise RefusalError(
            DIV0,
            f"The value at {data.describe_cell(int(row), column)} is zero or negative, so a change "
            "from it is no percentage; clear it, or use change=difference.",
        )
    return values / earlier - 1


def _is_eligible(data: Frame) -> Mask:
    """A row's own x may be blank, as only its earlier rows may be needed."""
    is_eligible = np.ones(len(data.y), dtype=bool) if data.weights is None else data.weights > 0
    return is_eligible if data.cluster is None else is_eligible & ~np.isnan(data.cluster.values)


def _history(data: Frame, sample: Sample) -> History:
    is_row = np.ones(len(data.y), dtype=bool)
    is_row[list(data.passed_over)] = False
    times = data.times if data.time is None else data.time.moments
    if times is None and sample.date_column is not None:
        times = data.rows.x[:, sample.date_column]
    named = _groupings(data, sample)
    if times is None:
        return _in_sheet_order(data, named, is_row)

    periods = periods_of(np.where(is_row, times, np.nan))
    for codes in _candidates(data, named, periods):
        history = History(np.where(codes >= 0, periods, -1), codes.clip(min=0))
        if (repeat := history.repeat) is None:
            return history
    raise RefusalError(
        VALUE,
        f"The row at {data.describe_cell(repeat or 0, None)} has the same date as an earlier one, "
        "so its last period is unclear; name the column of groups in absorb or cluster.",
    )


def _groupings(data: Frame, sample: Sample) -> list[Indexes]:
    """The codes of the groups that were named, with −1 for a gap."""
    named = [column.values for column in (data.group, data.cluster) if column is not None]
    named += [data.rows.x[:, column] for column in sample.absorbed]
    return [_codes(values) for values in named]


def _codes(values: Floats) -> Indexes:
    return np.nan_to_num(values, nan=-1).astype(np.intp)


def _candidates(data: Frame, named: list[Indexes], periods: Indexes) -> list[Indexes]:
    """The ways in which rows may form series, from the likeliest."""
    pairs = zip(data.rows.x.T, data.predictors, strict=True)
    words = [_codes(values) for values, x in pairs if x.categories is not None]
    rows = data.used & (periods >= 0)
    is_one_series = len(np.unique(periods[rows])) == np.count_nonzero(rows)
    if not is_one_series:
        # A grouping that the date decides, such as the week itself, tells no series apart.
        named = [codes for codes in named if not is_nested(periods[rows], codes[rows])]
    if len(named) > 1:
        named = [*named, np.unique(named, axis=1, return_inverse=True)[1]]
    return [*named, np.zeros(len(periods), np.intp), *words]


def _in_sheet_order(data: Frame, named: list[Indexes], is_row: Mask) -> History:
    if len(named) > 1 and data.cluster is None:
        raise RefusalError(
            VALUE,
            "With several columns absorbed, lag and change can't tell which is time; name it in "
            "the option time.",
        )
    series = np.where(is_row, named[0] if named else 0, -1)
    return History(np.where(series >= 0, places_in_series(series), -1), series.clip(min=0))
