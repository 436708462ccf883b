"""What each report and each inserted function needs from the user, in order."""

from dataclasses import replace

from sheetfit.cells.options.regression import BetaSpec, RegressionSpec
from sheetfit.cells.options.specs import AdSpendSpec, ForecastSpec, LiftSpec, Spec
from sheetfit.formulas import CATALOG
from sheetfit.hosts.dialogue import proposal
from sheetfit.hosts.dialogue.beta import BETA_FUNCTION, BETA_REPORT
from sheetfit.hosts.dialogue.forecast import FORECAST_FUNCTION, FORECAST_REPORT
from sheetfit.hosts.dialogue.questions import UNKNOWN, Dialogue, Question, named
from sheetfit.reports.kinds import REPORTS
from sheetfit.reports.regression import FIT_LINE

_Y = "Select y: the outcome to explain, such as sales, with its header."
_X = (
    "Select x: what explains {y}, such as ad spend, with headers. "
    "Hold Ctrl for columns that don't touch."
)
_LINE = [Question("y", _Y, proposal.line_y), Question("x", _X, proposal.line_x)]
_TIME = Question(
    "dates",
    "Select the dates of {y}, with their header, so that a shared trend isn't taken for a link. "
    "Press Cancel if the rows aren't a time series.",
    proposal.spare_dates,
    is_optional=True,
    needs_proposal=True,
)
_MODEL = [Question("y", _Y, proposal.model_y), Question("x", _X, proposal.model_x)]
_OUTCOME = Question("y", "Select the outcome, such as revenue, with its header.", proposal.outcome)
_OUTCOME_DATES = Question(
    "dates",
    "Select the dates of {y}, with their header. Press Cancel if the rows are not periods, "
    "but separate cases such as markets.",
    proposal.dates,
    is_optional=True,
)
_SPEND = Question(
    "x", "Select the spend behind {y}, with headers: a column for each channel.", proposal.spend
)
_SPEND_OR_EXPORTS = replace(
    _SPEND,
    text=f"{_SPEND.text} Or go to the sheet of an ad platform's export and click one cell, or "
    "select its date, channel and cost columns with Ctrl.",
    after_export=Question(
        "x",
        "Go to the sheet of another platform's export, and click one cell. Its channel takes the "
        "sheet's name. Press Cancel if there are no more.",
        proposal.nothing,
        is_optional=True,
    ),
)
_CONTROLS = Question(
    "controls",
    "Select anything else that moves {y}, such as price or promotions, with headers. "
    "Press Cancel if there is nothing.",
    proposal.controls,
    is_optional=True,
)
_LIMITS = Question(
    "limits",
    "Select any limits: rows of a channel's name, its least and its most spend for one period. "
    "Press Cancel if there are none.",
    proposal.none_unless_asked,
    is_optional=True,
)
_TESTS = Question(
    "tests",
    "Select what any experiments found: rows of channel, ROAS, lower and upper, and optionally "
    "the dates from and to. Press Cancel if there were none.",
    proposal.none_unless_asked,
    is_optional=True,
)
_REGIONS = [
    Question(
        "y",
        "Select the outcome, such as revenue, of the regions that had the test: a column for "
        "each, with headers. Hold Ctrl for columns that don't touch.",
        proposal.test_regions,
    ),
    Question("dates", "Select the dates of {y}, with their header.", proposal.dates),
    Question(
        "controls",
        "Select the regions that were left alone: a column for each, with headers. Leave out any "
        "total. Press Cancel if there are none.",
        proposal.control_regions,
        is_optional=True,
    ),
]

_FIT_PROMPT = (
    "Press OK for an ordinary fit, or change these first.\n\n"
    "degree=2 fits a curve.\n"
    "log=y or log=both gives effects in percent.\n"
    "errors=hc3 allows for unequal spread, and errors=newey-west for a time series.\n"
    "weights=Name takes one of the x columns as weights.\n"
    "categories=Name reads a column of numbers, such as months, as categories.\n"
    "absorb=Store, cluster=Store is for many rows from each store.\n"
    "interact=Price*Promo, lag=GDP:2 and change=percent remake the terms.\n"
    "method=robust resists outliers, and select=auto chooses among many columns."
)
_FIT_OPTIONS = "degree=1, log=none, errors=classic"
_MARGIN_PROMPT = (
    "What is your gross margin? Type it, as in 40%, or press OK to leave profit out.\n\n"
    "After a comma you may add:\n"
    "value=25, if the outcome counts orders worth 25 each.\n"
    "budget=50000 for one period, or budget=best.\n"
    "exports=complete, if a channel really started late or stopped."
)
_START_PROMPT = (
    "What is the date of the test's first row? Type it as 2026-03-02.\n\n"
    "After a comma you may add:\n"
    "end=2026-04-06, the date of its last row. A test still to come needs this.\n"
    "spend=5000, the extra spend in all, or spend=-5000 for a pause.\n"
    "value=25, if the outcome counts orders worth 25 each."
)

_SUBJECTS: dict[type[Spec], Dialogue] = {
    RegressionSpec: Dialogue([*_MODEL, _TIME], _FIT_PROMPT, _FIT_OPTIONS),
    AdSpendSpec: Dialogue(
        [_OUTCOME, _OUTCOME_DATES, _SPEND_OR_EXPORTS, _CONTROLS, _LIMITS, _TESTS],
        _MARGIN_PROMPT,
        UNKNOWN,
        "margin",
    ),
    ForecastSpec: FORECAST_REPORT,
    BetaSpec: BETA_REPORT,
    LiftSpec: Dialogue(_REGIONS, _START_PROMPT, "", "start"),
}


_KNOWN_Y_AND_X = named(_MODEL, y="known_y", x="known_x")
_ONE_X = named(_LINE, y="known_y", x="known_x")
_AD_SPEND = named([_OUTCOME, _OUTCOME_DATES, _SPEND, _CONTROLS], y="outcome", x="spend")
_BUDGET_PROMPT = "What is the budget for one period, such as a week? Type an amount, or current."
_TARGET_PROMPT = (
    "What value should y reach? With several x, add the one to solve for, as in 5000, term=Ads."
)
_PLAN = "Select the plan: a row of spend for each period to come."
_PERIODS = "Select the dates of the periods to sum it into, with their header."
_ORDER = "Select the dates, with their header. Press Cancel if the rows are in order."
_WINDOW_PROMPT = "How many rows should each fit look back over? Leave it empty for all rows so far."
_GROUPS = Question("groups", "Select each row's group, with its header.", proposal.groups)
_SHARED_X = "Select x: what explains every outcome, such as the market, with its header."
_EACH_Y = "Select the outcomes that {y} explains, a column for each, with headers."
# Any other function takes a y and any number of x.
_FUNCTIONS = {
    "LR_STEPS": Dialogue(_ONE_X),
    "LR_FORECAST": FORECAST_FUNCTION,
    "LR_LIFT": Dialogue(
        named(_REGIONS, y="test", controls="control"), _START_PROMPT, "", "start", LiftSpec.TYPED
    ),
    "LR_BETA": BETA_FUNCTION,
    "LR_SOLVE": Dialogue(_KNOWN_Y_AND_X, _TARGET_PROMPT, "", "target"),
    "LR_ROI": Dialogue(_AD_SPEND),
    "LR_CONTRIBUTIONS": Dialogue(_AD_SPEND),
    "LR_BRIDGE": Dialogue(_AD_SPEND),
    "LR_COST": Dialogue(_AD_SPEND),
    "LR_BUDGET": Dialogue(_AD_SPEND, _BUDGET_PROMPT, "", "budget"),
    "LR_SCENARIO": Dialogue([*_AD_SPEND, Question("plan", _PLAN, proposal.nothing)]),
    "LR_PIVOT": Dialogue(
        [
            Question("amounts", "Select the export's cost, with its header.", proposal.spend),
            Question("dates", "Select the export's dates, with their header.", proposal.dates),
            Question("channels", "Select its channel names, with their header.", proposal.groups),
            Question("periods", _PERIODS, proposal.nothing),
        ]
    ),
    "LR_ROLLING": Dialogue(
        [*_KNOWN_Y_AND_X, replace(_OUTCOME_DATES, text=_ORDER)], _WINDOW_PROMPT, "", "window"
    ),
    "LR_BY": Dialogue([_KNOWN_Y_AND_X[0], _GROUPS, _KNOWN_Y_AND_X[1]]),
    "LR_EACH": Dialogue(
        [
            Question("known_x", _SHARED_X, proposal.first_measure),
            Question("known_ys", _EACH_Y, proposal.other_measures),
        ]
    ),
}


def dialogue_for(kind: str) -> Dialogue:
    """`kind` is a kind of report, or the name of a function."""
    if kind in CATALOG:
        return _FUNCTIONS.get(kind, Dialogue(_KNOWN_Y_AND_X))
    usual = _SUBJECTS[REPORTS[kind].spec]
    return replace(usual, questions=[*_LINE, _TIME]) if kind == FIT_LINE else usual
