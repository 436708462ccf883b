"""The `plan` and `limits` arguments, matched to the channels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sheetfit.cells.ad_spend.controls import control_values
from sheetfit.cells.ad_spend.reader import MAX_ROWS, AdSpendData
from sheetfit.cells.errors import NA, NUM, VALUE, RefusalError
from sheetfit.cells.grid.layouts import new_strips
from sheetfit.cells.grid.packing import Cells, packed
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.table.dates import Dates, read_dates
from sheetfit.cells.table.header import data_start, header_names, locate_names
from sheetfit.cells.table.numbers import read_numbers
from sheetfit.cells.table.rows import Rows, extent
from sheetfit.cells.table.x_columns import read_like
from sheetfit.cells.text.kinds import name_of
from sheetfit.core.arrays import Floats, Mask
from sheetfit.core.names import find_name, name_key
from sheetfit.core.text import counted, quoted

# A control is far outside what was seen once it passes that by this multiple of its size.
_FAR = 2


@dataclass(frozen=True, eq=False)
class Plan:
    # Its `x` is the spend.
    rows: Rows
    controls: Floats
    # This marks the terms of the controls that the plan leaves out.
    is_unknown: Mask


def read_plan(plan: Cells, ads: AdSpendData, options: TableReading) -> Plan:
    found, header = _plan_strips(plan, ads)
    count, start = len(ads.columns), data_start(header)
    strips = [found[index] for index in range(count)]
    guide = strips[0]
    # A blank row is a period with no spend, unless the range runs to the edge of the sheet.
    stop = max(start + 1, extent(list(found.values()))) if guide.is_open_ended else guide.length
    if not 0 < stop - start <= MAX_ROWS:
        raise RefusalError(VALUE, f"plan must have 1 to {MAX_ROWS:,} rows of spend; select those.")
    spend = np.column_stack([_amounts(strip, start, stop, blank=0.0) for strip in strips])

    controls = ads.controls
    if dates := found.get(count + len(controls.predictors)):
        _require_next_periods(read_dates(dates, start, stop), ads)
    values = np.zeros((stop - start, len(controls.predictors)))
    is_unknown = np.ones(len(controls.design.labels), dtype=bool)
    for column, predictor in enumerate(controls.predictors):
        if strip := found.get(count + column):
            values[:, column] = control_values(read_like(predictor, strip, start, stop), options)
            is_unknown[controls.design.spans[column]] = False
            if predictor.categories is None:
                seen = ads.history.controls[:, controls.design.spans[column]]
                _require_near(values[:, column], seen, strip, start)
    return Plan(Rows(spend, header, strips, guide), controls.design.matrix(values), is_unknown)


def _require_near(planned: Floats, seen: Floats, strip: Strip, start: int) -> None:
    low, high = np.nanmin(seen), np.nanmax(seen)
    is_far = abs(planned - planned.clip(low, high)) > _FAR * max(high - low, abs(high), abs(low))
    if high > low and is_far.any():
        raise RefusalError(
            NUM,
            f"The plan's control at {strip.describe(start + int(is_far.argmax()))} is far outside "
            f"the {low:.4g} to {high:.4g} that the history has seen, so its effect is unknown.",
        )


def _require_next_periods(planned: Dates, ads: AdSpendData) -> None:
    if ads.dates is None:
        return
    last, step = ads.dates.days[ads.sources[-1]], ads.history.days or 1.0
    steps = np.diff(planned.days, prepend=last) / step
    # Daily rows may skip a long weekend.
    is_off = (steps < 0.6) | (steps > (4 if ads.history.unit == "day" else 1.4))
    if is_off.any():
        raise RefusalError(
            VALUE,
            f"The plan's date at {planned.describe(int(is_off.argmax()))} isn't the next "
            f"{ads.history.unit}; list every period after the history, earliest first.",
        )


def _plan_strips(plan: Cells, ads: AdSpendData) -> tuple[dict[int, Strip], int | None]:
    """Key the strips by position among the channels, controls and dates, and find the header."""
    cells, across = packed(plan, "plan"), ads.data.y_strip.across
    wanted = [*ads.channels, *(predictor.name for predictor in ads.controls.predictors)]
    strips, count = new_strips(cells, across, None, "plan") or [], len(ads.columns)
    header = locate_names(strips) if strips else None
    if header is not None and ads.data.rows.header is not None:
        known = [*wanted, ads.date_name, ads.data.y_name, *ads.total_names]
        places = [find_name(n, known, "channel or control") for n in header_names(strips, header)]
        found = dict(zip(places, strips, strict=True))
        if len(found) < len(strips):
            raise RefusalError(VALUE, "plan has two columns of the same name; keep one.")
        if missing := [wanted[index] for index in range(count) if index not in found]:
            raise RefusalError(
                NA, f"plan has no column for {quoted(missing[0])}; add one, with 0 for no spend."
            )
        return found, header
    if len(strips) == len(ads.data.predictors) > count:
        strips = [strips[column] for column in ads.columns]
    if len(strips) not in (count, len(wanted)):
        raise RefusalError(
            NA,
            f"spend has {counted(count, 'channel')}, so plan must have as many; "
            "or give both headers.",
        )
    return dict(enumerate(strips)), header


def read_limits(limits: Cells, channels: Sequence[str]) -> Floats:
    """Read a row of lower and a row of upper bounds, with NaN where a channel has none."""
    bounds = np.full((2, len(channels)), np.nan)
    if limits is None:
        return bounds
    cells = packed(limits, "limits")
    layouts = [s for across in (False, True) if (s := new_strips(cells, across, None, "limits"))]
    layouts = [strips for strips in layouts if len(strips) in (2, 3)]
    for strips in sorted(layouts, key=lambda strips: not _names_channels(strips, channels)):
        *labels, least, most = strips
        start = data_start(locate_names([least, most]))
        stop = max(start, extent(strips)) if labels else least.length
        if _names_channels(strips, channels) or (labels and len(layouts) == 1):
            rows = [row for row in range(start, stop) if any(name_of(s.cell(row)) for s in strips)]
            owners = [find_name(name_of(labels[0].cell(row)), channels, "channel") for row in rows]
        elif not labels and stop - start == len(channels):
            rows, owners = list(range(start, stop)), list(range(len(channels)))
        else:
            continue
        if len(set(owners)) < len(owners):
            raise RefusalError(VALUE, "limits names a channel twice; keep one row for it.")
        amounts = np.array([_amounts(strip, start, stop, np.nan) for strip in (least, most)])
        bounds[:, owners] = amounts[:, np.array(rows, dtype=int) - start]
        return bounds
    raise RefusalError(
        VALUE, "limits must have three columns, of channel, least and most; a blank is the default."
    )


def _names_channels(strips: Sequence[Strip], channels: Sequence[str]) -> bool:
    """Whether the first of three strips holds names, and the others none of the channels'."""
    keys = set(map(name_key, channels))
    hits = [
        any(name_key(name_of(c)) in keys for c in s.cells(0, min(s.length, 500))) for s in strips
    ]
    return hits == [True, False, False]


def _amounts(strip: Strip, start: int, stop: int, blank: float) -> Floats:
    numbers = read_numbers(strip, start, stop)
    is_bad = ~(numbers.blanks | (numbers.values >= 0))
    if is_bad.any():
        row = int(is_bad.argmax())
        raise RefusalError(
            NUM if numbers.values[row] < 0 else VALUE,
            f"The spend at {strip.describe(start + row)} must be zero or more; correct it.",
        )
    return np.where(numbers.blanks, blank, numbers.values)
