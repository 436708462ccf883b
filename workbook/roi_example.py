"""The ad-spend example: an export and weekly revenue, joined by LR_PIVOT, then the answers."""

from typing import Any

from sheetfit.formulas import Range
from sheetfit.reports.ad_spend import AD_SPEND_ROI
from sheetfit.reports.render.xlsx.page import HEADING, INPUT_FILL, Page
from sheetfit.reports.render.xlsx.record import Source
from workbook.formulas import Calculation, Given, calculation, text, write_spill
from workbook.sheets import DATE, DataSheet, add_report_sheet
from workbook.simulation import Rows, advertiser, regions
from workbook.table_sheet import add_table_sheet

ORIGIN = "Simulated data: two years of an imaginary shop's ads, by day, and its revenue, by week."
OPTIONS = "margin=40%"
_DOLLARS = "$#,##0"
_WEEKS, _EXPORT = advertiser()
WEEKS = DataSheet("Weeks", ORIGIN, _WEEKS, (DATE, _DOLLARS, "0"))
EXPORT = DataSheet("Export", ORIGIN, _EXPORT, (DATE, "General", "General", "$#,##0.00"))
REGIONS = DataSheet(
    "Regions", "Simulated data: a regional test.", regions(), (DATE, *[_DOLLARS] * 4)
)
_LIMITS: Rows = [["Channel", "Least", "Most"], ["Search", 0, 7000], ["TV", 4000, 20_000]]
_LAST_QUARTER = f"{OPTIONS}, from=2026-10-05, to=2026-12-28"
_TESTS: Rows = [["Channel", "ROAS", "Lower", "Upper"], ["Search", 3.4, 2.8, 4.0]]
_PLAN: Rows = [
    ["Search", "Social", "TV", "Promotion"],
    *([6000, 3000, tv, 0] for tv in (20_000, 0, 0, 0)),
]


def add_roi_sheets(book: Any) -> None:
    week, revenue, promotion = map(WEEKS.columns, "ABC")
    export = list(map(EXPORT.columns, "ACD"))
    joined = Range([area for column in export for area in column.value.areas])
    ranges = {"y": revenue.value, "dates": week.value, "x": joined, "controls": promotion.value}
    add_report_sheet(book, Source(ranges, AD_SPEND_ROI, OPTIONS, home=""), ORIGIN)

    _, formula, sums = calculation("", "LR_PIVOT", *export, week)
    data = [revenue, Given(f"Weeks!$D$1:$F${len(sums)}", sums)]
    add_table_sheet(book, "Live", ORIGIN, _calculations(data, [week, promotion]))
    _add_inputs(book)
    page = WEEKS.add_to(book, "D1 holds LR_PIVOT.", spare=3)
    heading, money = page.style(align="right", **HEADING), page.style(num_format=_DOLLARS)
    write_spill(page, (0, 3), formula, sums, lambda down, _: money if down else heading)
    EXPORT.add_to(book)
    REGIONS.add_to(book)


def _calculations(data: list[Given], known: list[Given]) -> list[Calculation]:
    """`known` are the dates and the controls."""
    budget, limits = Given("Inputs!$B$3", 16_000), Given("Inputs!$A$6:$C$8", _LIMITS)
    plan, tests = Given("Inputs!$A$11:$D$15", _PLAN), Given("Inputs!$A$18:$D$19", _TESTS)
    margin = text(OPTIONS)
    questions: list[tuple[str, str, list[Given]]] = [
        ("What did each channel return?", "LR_ROI", [*known, margin]),
        ("What did it return in the last quarter?", "LR_ROI", [*known, text(_LAST_QUARTER)]),
        ("Why is that quarter unlike the same one a year before?", "LR_BRIDGE", known),
        (
            "How should the weekly budget on the Inputs sheet be split?",
            "LR_BUDGET",
            [budget, *known, margin, limits],
        ),
        ("Which budget has the most profit?", "LR_BUDGET", [text("best"), *known, margin]),
        (
            "What is the least that reaches 150,000 a week?",
            "LR_BUDGET",
            [text("least"), *known, text("target=150000")],
        ),
        (
            "What would the plan on the Inputs sheet bring, week by week?",
            "LR_SCENARIO",
            [plan, *known],
        ),
        ("What would it bring in all?", "LR_SCENARIO", [plan, *known, text("total=all")]),
        ("What has each dollar of revenue cost, and what would the next?", "LR_COST", known),
        (
            "How does the test on the Inputs sheet change the returns?",
            "LR_ROI",
            [*known, margin, tests],
        ),
        ("Where did each week's revenue come from?", "LR_CONTRIBUTIONS", known),
    ]
    *answers, by_week = (calculation(asked, name, *data, *rest) for asked, name, rest in questions)
    lift = calculation(
        "What did 18,000 of extra ads in the North bring?",
        "LR_LIFT",
        *map(REGIONS.columns, ("B", "CE", "A")),
        *map(text, ("2026-03-02", "2026-04-06")),
        Given("18000", 18_000),
    )
    return [*answers, lift, by_week]


def _add_inputs(book: Any) -> None:
    page = Page(book, "Inputs")
    page.sheet.set_column_pixels(0, 3, 130)
    page.put(0, 0, ORIGIN, italic=True)
    blocks: list[tuple[int, Rows]] = [
        (2, [["Weekly budget", 16_000]]),
        (4, [["Limits"], *_LIMITS]),
        (9, [["Plan"], *_PLAN]),
        (16, [["Tests"], *_TESTS]),
    ]
    for top, rows in blocks:
        for down, row in enumerate(rows, start=top):
            for right, value in enumerate(row):
                look = {"bold": True} if isinstance(value, str) else {"bg_color": INPUT_FILL}
                page.put(
                    down,
                    right,
                    value,
                    num_format="0.0" if top == 16 else "#,##0",
                    align="right" if right or top == 9 else "left",
                    **look,
                )
