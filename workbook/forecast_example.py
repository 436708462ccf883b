"""The example of a plan: a dozen products, with a discount that drives them, and holidays."""

from typing import Any

import numpy as np

from sheetfit.core.time.calendar import YEAR, as_days, weekdays
from sheetfit.core.time.holidays import holidays_between
from sheetfit.reports.forecast import FORECAST
from sheetfit.reports.render.xlsx.record import Source
from workbook.formulas import Given, calculation, text
from workbook.sheets import DATE, DataSheet, add_report_sheet
from workbook.simulation import Rows
from workbook.table_sheet import add_table_sheet

# Each product has its units on an ordinary day. The last two are slow sellers.
_PRODUCTS = {
    "Paper": 420,
    "Pens": 310,
    "Notebooks": 240,
    "Folders": 180,
    "Envelopes": 150,
    "Labels": 95,
    "Toner": 70,
    "Staplers": 45,
    "Lamps": 30,
    "Chairs": 18,
    "Desks": 0.9,
    "Safes": 0.3,
}
_BY_WEEKDAY = np.array([1.15, 1.1, 1.05, 1.0, 0.95, 0.6, 0.5])
# A discount of one point adds this share to sales, and a holiday leaves this share of them.
PER_POINT, ON_A_HOLIDAY = 0.02, 0.4
_PLANNED_DAYS = 92


def _daily_units() -> Rows:
    random = np.random.default_rng(20)
    days = as_days(np.arange("2024-07-01", "2027-01-01", dtype="datetime64[D]"))
    weeks = (days - days[0]).astype(int) // 7
    discounts = random.choice([0.0, 0.0, 0.0, 0.0, 10.0, 20.0], weeks[-1] + 1)[weeks]
    is_holiday = np.isin(days, list(holidays_between("US", days[0], days[-1])))
    years = (days - days[0]) / YEAR
    shared = _BY_WEEKDAY[weekdays(days)] * np.where(is_holiday, ON_A_HOLIDAY, 1.0)
    shared *= np.exp(PER_POINT * discounts + 0.12 * np.sin(2 * np.pi * years))
    shared *= np.exp(random.normal(0, 0.002, len(days)).cumsum())
    growth = np.exp(np.outer(years, random.normal(0.06, 0.08, len(_PRODUCTS))))
    units = random.poisson(shared[:, None] * growth * list(_PRODUCTS.values())).astype(float)
    sold: list[list[Any]] = units[:-_PLANNED_DAYS].tolist()
    sold += [[None] * len(_PRODUCTS)] * _PLANNED_DAYS
    rows = zip(days.tolist(), discounts.tolist(), sold, strict=True)
    return [["Day", "Discount", *_PRODUCTS], *([day, off, *own] for day, off, own in rows)]


UNITS = DataSheet(
    "Data",
    "Simulated data: an imaginary supplier's daily units, with its discount in percent.",
    _daily_units(),
    (DATE, "0", *["#,##0"] * len(_PRODUCTS)),
)


def add_product_sheets(book: Any) -> None:
    day, discount, paper, products = map(UNITS.columns, ("A", "B", "C", "C:N"))
    ranges = {"y": products.value, "dates": day.value, "x": discount.value}
    options = f"periods={_PLANNED_DAYS}, holidays=US"
    add_report_sheet(book, Source(ranges, FORECAST, options, home=""), UNITS.origin)
    blocks = [
        calculation(
            "Each product's year: its units so far, plus its forecast at the planned discounts.",
            "LR_FORECAST",
            *(products, day, Given("1", 1), text("holidays=US, total=year"), discount),
        ),
        calculation(
            "Paper for the next two weeks. Change a planned discount on the Data sheet to move it.",
            "LR_FORECAST",
            *(paper, day, Given("14", 14), text("holidays=US"), discount),
        ),
    ]
    add_table_sheet(book, "Live", UNITS.origin, blocks)
    UNITS.add_to(book, "The last rows have no units yet. They hold the discounts that are planned.")
