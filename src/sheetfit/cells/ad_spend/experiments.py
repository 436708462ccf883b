"""The `tests` argument: what experiments found, matched to the channels and the periods."""

from collections.abc import Sequence

import numpy as np

from sheetfit.cells.ad_spend.reader import AdSpendData
from sheetfit.cells.ad_spend.spans import period_days
from sheetfit.cells.errors import NUM, VALUE, RefusalError
from sheetfit.cells.grid.layouts import new_strips
from sheetfit.cells.grid.packing import Cells, packed
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.table.dates import read_dates
from sheetfit.cells.table.header import data_start, header_names, locate_names
from sheetfit.cells.table.numbers import read_numbers
from sheetfit.cells.table.rows import extent
from sheetfit.cells.text.kinds import name_of
from sheetfit.core.ad_spend.experiments import with_their_spread
from sheetfit.core.ad_spend.history import Experiment, History
from sheetfit.core.arrays import Floats, Mask
from sheetfit.core.names import find_name, name_key
from sheetfit.core.text import quoted
from sheetfit.core.time.calendar import YEAR

MAX_TESTS = 100
_COLUMNS = ("channel", "roas", "lower", "upper", "from", "to", "kind")
# The width of a 95% interval, in standard errors.
_WIDTH = 2 * 1.959964
# A regional test of extra spend hardly shows in the national spend, so it counts as a small rise.
_MOST_UNTESTED = 0.9
# With no kind given, a test is of extra spend if that around it is under this share of its own.
_PLAINLY_RAISED = 0.75


def read_experiments(tests: Cells, ads: AdSpendData, value: float) -> tuple[Experiment, ...]:
    """`value` is the money for each unit of the outcome, which a test's ROAS includes."""
    strips: Sequence[Strip] = new_strips(packed(tests, "tests"), False, None, "tests") or []
    if len(strips) not in (4, 6, 7):
        raise RefusalError(
            VALUE,
            "tests must have columns of channel, ROAS, lower and upper. From and to may follow, "
            "and then kind.",
        )
    header = locate_names(strips[:4])
    strips = _in_order(strips, header)
    start = data_start(header)
    stop = max(start, extent(strips))
    rows = [row for row in range(start, stop) if any(name_of(s.cell(row)) for s in strips)]
    if len(rows) > MAX_TESTS:
        raise RefusalError(VALUE, f"tests may have at most {MAX_TESTS} rows; select only those.")
    figures = np.column_stack([read_numbers(strip, start, stop).values for strip in strips[1:4]])
    spans = np.full((stop - start, 2), np.nan)
    for side, strip in enumerate(strips[4:6]):
        if extent([strip]) > start:
            dates = read_dates(strip, start, stop)
            dates.require_dated(np.array([bool(name_of(c)) for c in strip.cells(start, stop)]))
            spans[:, side] = dates.days
    experiments = []
    for row in rows:
        channel = find_name(name_of(strips[0].cell(row)), ads.channels, "channel")
        (roas, lower, upper), place = figures[row - start], strips[1].describe(row)
        if not (lower <= roas <= upper and lower < upper):
            raise RefusalError(
                NUM, f"The test at {place} needs a ROAS between its lower and upper bounds."
            )
        covered = _covered(ads, channel, spans[row - start], place)
        kind = name_key(name_of(strips[6].cell(row))) if len(strips) > 6 else ""
        share = _untested_share(ads.history, channel, covered, kind, place)
        error = (upper - lower) / _WIDTH
        experiments.append(Experiment(channel, covered, roas / value, error / value, share))
        _require_possible(ads, experiments[-1], lower / value, place)
    return with_their_spread(experiments)


def _untested_share(history: History, channel: int, rows: Mask, kind: str, place: str) -> float:
    """The share of the spend that would have run anyway, going by the quarter before the test."""
    if kind not in ("", "all", "extra"):
        raise RefusalError(VALUE, f"The kind of the test at {place} must be all, extra or blank.")
    spend, first = history.spend[:, channel], int(rows.argmax())
    is_before = history.is_spend_known & (np.arange(len(rows)) < first)
    before = spend[is_before][-history.quarter :]
    share = float(before.mean() / spend[rows].mean()) if len(before) else 1.0
    if kind == "extra":
        return min(share, _MOST_UNTESTED)
    after = spend[np.flatnonzero(rows)[-1] + 1 :][: history.quarter]
    has_fallen_back = not len(after) or after.mean() < _PLAINLY_RAISED * spend[rows].mean()
    is_raised = share < _PLAINLY_RAISED and before.all() and has_fallen_back
    return share if is_raised and not kind else 0.0


def _require_possible(ads: AdSpendData, test: Experiment, lower: float, place: str) -> None:
    history = ads.history
    rows = test.rows & ~np.isnan(history.outcome)
    tested = history.spend[rows, test.channel].sum() * (1 - test.untested_share)
    if lower * tested > history.outcome[rows].sum() > 0:
        raise RefusalError(
            NUM,
            f"By the test at {place}, one channel brought more than all of "
            f"{quoted(ads.data.y_name)}; write a ROAS of 340% as 3.4.",
        )


def _in_order(strips: Sequence[Strip], header: int | None) -> Sequence[Strip]:
    """Columns that have the usual headers may stand in any order."""
    by_name = dict(zip(map(name_key, header_names(strips, header)), strips, strict=True))
    wanted = _COLUMNS[: len(strips)]
    return [by_name[name] for name in wanted] if by_name.keys() == set(wanted) else strips


def _covered(ads: AdSpendData, channel: int, span: Floats, place: str) -> Mask:
    """The test's periods or, if they had no spend, the last quarter of spend before them."""
    history, (first, last) = ads.history, span
    is_on = history.spend[:, channel] > 0
    rows = history.is_recorded
    if first > last:
        raise RefusalError(VALUE, f"The test at {place} ends before it starts; correct its dates.")
    if not np.isnan(span).all():
        days = period_days(ads)
        if first > days[-1] + YEAR:
            raise RefusalError(
                NUM, f"The test at {place} is dated long after the history; correct it."
            )
        rows = rows & ~(days < first) & ~(days > last)
        if not (rows & is_on).any() and len(before := np.flatnonzero(is_on & (days < first))):
            periods = np.arange(len(rows))
            rows = history.is_recorded & (periods <= before[-1])
            rows &= periods > before[-1] - history.quarter
    if not (rows & is_on).any():
        raise RefusalError(
            NUM,
            f"{quoted(ads.channels[channel])} has no spend in or before the dates of the test at "
            f"{place}; correct them, or leave them out.",
        )
    return rows
