"""Each option: its values, its help, and how its text is read."""

from sheetfit.cells.options.regression import REGRESSION_OPTIONS
from sheetfit.cells.options.specs import BudgetGoal
from sheetfit.cells.options.values import (
    Option,
    choice,
    parse_amount,
    parse_change,
    parse_date,
    parse_level,
    parse_margin,
    parse_move,
    parse_whole,
    words,
)
from sheetfit.cells.text.date_text import month_number
from sheetfit.core.names import name_key
from sheetfit.core.time.calendar import MONTH_NAMES
from sheetfit.core.time.holidays import parse_place

DATE_SPELLINGS = ("dmy", "mdy", "ymd", "mmmyy", "yyyyq", "yyyymm", "yyyyww", "yyyymmdd", "numbers")

BUDGET_GOALS: dict[str, BudgetGoal] = {"current": "current", "best": "best", "least": "least"}
NO_HOLIDAYS = "none"


def _parse_month(text: str) -> str:
    number = int(text) if text.strip().isdigit() else month_number(name_key(text), True)
    if not 1 <= number <= len(MONTH_NAMES):
        raise ValueError(text)
    return MONTH_NAMES[number - 1]


OPTIONS = {
    **REGRESSION_OPTIONS,
    "level": Option(
        "a share, such as 95% or 0.9", "The confidence level; 95% unless given.", parse_level
    ),
    "curve": choice(
        "linear is the plain regression, with no carry-over or diminishing returns.",
        words("saturating", "linear"),
    ),
    "margin": Option(
        "a share, such as 40% or 0.4", "The gross margin, which ROI needs.", parse_margin
    ),
    "value": Option(
        "an amount above 0, such as 1500",
        "Money for each unit of the outcome, where that counts orders or leads; 1 unless given.",
        parse_amount,
    ),
    "budget": Option(
        "an amount above 0, current, best or least",
        "The spend for one period to split. best has the most profit, and least reaches target.",
        lambda text: BUDGET_GOALS.get(name_key(text)) or parse_amount(text),
    ),
    "target": Option(
        "an amount above 0, such as 1500",
        "The outcome wanted in each period of the coming quarter, on average.",
        parse_amount,
    ),
    "total": choice(
        "all gives one row for the whole plan or forecast. A forecast also takes quarter and year.",
        words("each", "quarter", "year", "all"),
    ),
    "from": Option("a date such as 2026-07-01", "The first date to count.", parse_date),
    "to": Option("a date such as 2026-09-30", "The last date to count.", parse_date),
    "against": choice(
        "What to compare with: the same span a year earlier, or the span just before.",
        words("year", "previous"),
    ),
    "current": choice(
        "Whether Current is the mean spend of the last quarter, or of all rows.",
        words("recent", "all"),
    ),
    "move": Option(
        "a share, such as 30% or 0.3, or any",
        "The most that a channel may move from Current. A report with no budget takes 30%.",
        parse_move,
    ),
    "per": choice(
        "Sums rows that share a period, such as those of several regions, and averages controls.",
        words("day", "week", "month"),
    ),
    "period": choice(
        "Which day of its period a date names, where the header and the dates don't show it.",
        words("start", "end"),
    ),
    "season": choice(
        "Whether a forecast may use a season that its history supports.", words("auto", "none")
    ),
    "zeros": choice(
        "Whether zeros at the end of a history are periods still to come, or real.",
        words("skip", "keep"),
    ),
    "last": choice(
        "Whether a last period far below expectation is unfinished, or real.", words("skip", "keep")
    ),
    "floor": choice("Whether a forecast stops at 0, or can go below it.", words("0", "none")),
    "growth": choice(
        "Whether a forecast's growth fades, as it usually does, or goes on at the same pace.",
        words("fading", "steady"),
    ),
    "holidays": Option(
        "a country's code such as US, a region's such as DE-BY, or none",
        "Whose public holidays a forecast allows for. With none, it doesn't look for any.",
        lambda text: NO_HOLIDAYS if name_key(text) == NO_HOLIDAYS else parse_place(text),
    ),
    "year_end": Option(
        "a month, such as June",
        "The last month of the fiscal year; December unless given.",
        _parse_month,
    ),
    "periods": Option("a whole number", "How many periods to forecast.", parse_whole),
    "start": Option("a date such as 2026-03-02", "The date of a test's first row.", parse_date),
    "end": Option("a date such as 2026-04-06", "The date of a test's last row.", parse_date),
    "spend": Option(
        "an amount such as 5000, or -5000",
        "The extra spend over the whole of a test, negative for a pause.",
        parse_change,
    ),
    "decimal": choice(
        "The decimal mark of numbers that are stored as text.",
        {"auto": None} | words("point", "comma"),
    ),
    "dates": choice(
        "How dates are written: the order of text such as 1/2/26, a month and year such as "
        "Jan 26, or a code such as 202601. numbers fits such codes as they are.",
        {"auto": None} | words(*DATE_SPELLINGS),
    ),
    "header": choice(
        "Whether the first row holds names.", {"auto": None, "true": True, "false": False}
    ),
    "blanks": choice(
        "Whether a blank x leaves its row out, or counts as 0.", words("auto", "skip", "zero")
    ),
    "totals": choice(
        "Whether a row that totals or summarises other rows is left out.", words("skip", "keep")
    ),
    "blank_y": choice(
        "Whether a blank y among the data leaves its row out, or counts as 0. Blanks after the "
        "last y stay rows to predict.",
        words("skip", "zero"),
    ),
    "words": choice(
        "skip leaves out the rows of a word, such as Free, that fills much of a column of numbers.",
        {"auto": None} | words("skip"),
    ),
    "repeats": choice(
        "Whether rows that an export seems to hold twice count once, or are real.",
        words("skip", "keep"),
    ),
    "exports": choice(
        "complete says that a channel that starts late, pauses or stops early really did.",
        {"auto": None} | words("complete"),
    ),
}
