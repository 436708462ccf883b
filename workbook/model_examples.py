"""The examples of stores, comparable companies, churn, and a beta from two downloads."""

import math
from typing import Any

from sheetfit.reports.beta import BETA
from sheetfit.reports.regression import FIT_LINE, REGRESSION
from sheetfit.reports.render.xlsx.record import Source
from workbook.formulas import Given, calculation, text
from workbook.sheets import DATE, DataSheet, add_report_sheet
from workbook.simulation import Draws, Rows
from workbook.table_sheet import add_table_sheet

_FIRST_MONDAY = 46_027
_NOTHING = Given("", None)


def _store_weeks() -> Rows:
    """Busier stores charge more, which hides the elasticity of −1.6 from a plain fit."""
    draw, rows = Draws(31), []
    weeks = [draw.noise(0.08) for _ in range(26)]
    for store in range(24):
        size, mood, markup = draw.noise(0.45), 0.0, 0.0
        for week, demand in enumerate(weeks):
            mood, markup = 0.7 * mood + draw.noise(0.06), 0.7 * markup + draw.noise(0.05)
            price, promotion = 4 * math.exp(0.3 * size + markup), int(draw.between(0, 1) < 0.2)
            units = 4000 * price**-1.6 * 1.25**promotion * math.exp(size + demand + mood)
            own = [f"Store {store + 1:02}", round(price, 2), promotion, round(units)]
            rows.append([_FIRST_MONDAY + 7 * week, *own])
    return [["Week", "Store", "Price", "Promotion", "Units"], *rows]


def _companies() -> Rows:
    draw, rows = Draws(32), []
    trees = "Alder Aspen Beech Birch Cedar Elm Hazel Holly Juniper Larch Maple Olive Pine Rowan"
    for name in trees.split():
        growth = round(draw.between(0.02, 0.2), 3)
        rows.append([name, growth, round(7 + 40 * growth + draw.noise(0.9), 1)])
    return [["Company", "Growth", "Multiple"], *rows, ["Willow", 0.05, 24.0]]


def _customers() -> Rows:
    draw, rows = Draws(33), []
    for number in range(600):
        months, tickets = round(draw.between(1, 60)), int(draw.between(0, 2.3) ** 2)
        plan = "Monthly" if draw.between(0, 1) < 0.6 else "Yearly"
        odds = math.exp(0.3 - 0.05 * months + 0.35 * tickets - 1.2 * (plan == "Yearly"))
        left = draw.between(0, 1) < odds / (1 + odds)
        rows.append([f"C{1001 + number}", months, tickets, plan, "Yes" if left else "No"])
    return [["Customer", "Months", "Tickets", "Plan", "Churned"], *rows]


def _downloads() -> tuple[Rows, Rows]:
    """Each exchange has its own holidays, and the stock's download has the newest day first."""
    draw, stock, market = Draws(34), [], []
    price, level = 60.0, 4200.0
    for count in range(780):
        day, move = _FIRST_MONDAY - 7 * 105 + count + 2 * (count // 5), 0.0003 + draw.noise(0.01)
        price, level = price * math.exp(1.3 * move + draw.noise(0.009)), level * math.exp(move)
        if count % 29:
            stock.append([day, round(price, 2)])
        if count % 31:
            market.append([day, round(level, 2)])
    return [["Date", "Miner"], *reversed(stock)], [["Date", "Index"], *market]


STORES = DataSheet(
    "Data",
    "Simulated data: 26 weeks in 24 stores, with a price elasticity of -1.6.",
    _store_weeks(),
    (DATE, "General", "$0.00", "0", "#,##0"),
)
COMPANIES = DataSheet(
    "Data",
    "Simulated data: 15 imaginary companies, one of them priced for a takeover.",
    _companies(),
    ("General", "0.0%", "0.0"),
)
CUSTOMERS = DataSheet(
    "Data",
    "Simulated data: 600 imaginary subscribers, and whether each left.",
    _customers(),
    ("General", "0", "0", "General", "General"),
)
_PRICES = "Simulated data: three years of an imaginary stock with a beta of 1.3, and its market."
STOCK, MARKET = (
    DataSheet(name, _PRICES, rows, (DATE, "#,##0.00"))
    for name, rows in zip(("Stock", "Market"), _downloads(), strict=True)
)


def _add_report(book: Any, data: DataSheet, kind: str, options: str, **ranges: Given) -> None:
    values = {role: given.value for role, given in ranges.items()}
    add_report_sheet(book, Source(values, kind, options, home=""), data.origin)


def add_store_sheets(book: Any) -> None:
    units, every, price = map(STORES.columns, ("E", "A:D", "C"))
    options = "log=y+Price, absorb=Store+Week, cluster=Store, time=Week"
    _add_report(book, STORES, REGRESSION, options, y=units, x=every)
    blocks = [
        calculation(
            "A plain fit compares busy stores with quiet ones, and gets the elasticity wrong.",
            "LR_SLOPE",
            units,
            price,
            text("log=both"),
        ),
        calculation(
            "With a level for each store and week, the estimate for ln(Price) is the elasticity.",
            "LR_COEFS",
            units,
            every,
            text(options),
        ),
        calculation("Can it be trusted?", "LR_CHECK", units, every, text(options)),
    ]
    add_table_sheet(book, "Live", STORES.origin, blocks)
    STORES.add_to(book)


def add_company_sheets(book: Any) -> None:
    multiple, named = map(COMPANIES.columns, ("C", "A:B"))
    plain, robust = "labels=Company", "labels=Company, method=robust"
    _add_report(book, COMPANIES, FIT_LINE, robust, y=multiple, x=named)
    known = multiple, named
    blocks = [
        calculation("Willow alone flattens the plain line.", "LR_COEFS", *known, text(plain)),
        calculation("The robust line follows the others.", "LR_COEFS", *known, text(robust)),
        calculation(
            "The multiple of a company that grows by 12%.",
            "LR_INTERVAL",
            *known,
            Given("0.12", 0.12),
            text(robust),
        ),
        calculation(
            "The growth that a multiple of 14 implies.",
            "LR_SOLVE",
            *known,
            Given("14", 14),
            _NOTHING,
            text(robust),
        ),
    ]
    add_table_sheet(book, "Live", COMPANIES.origin, blocks)
    COMPANIES.add_to(book)


def add_churn_sheets(book: Any) -> None:
    churned, drivers = known = CUSTOMERS.columns("E"), CUSTOMERS.columns("B:D")
    options = "method=logistic"
    _add_report(book, CUSTOMERS, REGRESSION, f"{options}, holdout=20%", y=churned, x=drivers)
    case = Given('{6,3,"Monthly"}', [[6, 3, "Monthly"]])
    blocks = [
        calculation("The estimates are log odds.", "LR_COEFS", *known, text(options)),
        calculation(
            "The chance of leaving after 6 months, with 3 tickets, on the monthly plan.",
            "LR_INTERVAL",
            *known,
            case,
            text(options),
        ),
    ]
    add_table_sheet(book, "Live", CUSTOMERS.origin, blocks)
    CUSTOMERS.add_to(book)


def add_download_sheets(book: Any) -> None:
    days, prices, market_days, index = ranges = [
        *map(STOCK.columns, "AB"),
        *map(MARKET.columns, "AB"),
    ]
    _add_report(book, STOCK, BETA, "", y=prices, dates=days, x=index, market_dates=market_days)
    blocks = [
        calculation("The beta of monthly returns.", "LR_BETA", *ranges),
        calculation(
            "Weekly returns narrow its interval.",
            "LR_BETA",
            *ranges,
            text("frequency=weekly, risk_free=4%"),
        ),
    ]
    add_table_sheet(book, "Live", STOCK.origin, blocks)
    STOCK.add_to(book)
    MARKET.add_to(book)
