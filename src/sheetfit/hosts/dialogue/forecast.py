"""What a forecast needs from the user."""

from sheetfit.hosts.dialogue import proposal
from sheetfit.hosts.dialogue.questions import Dialogue, Question, named

_Y_AHEAD = "Select the values to forecast, such as sales or a price, with their header."
_HISTORY = [
    Question("y", _Y_AHEAD, proposal.outcome),
    Question("dates", "Select the dates of {y}, with their header.", proposal.dates),
]
_PERIODS_PROMPT = (
    "How many periods should be forecast? They are as long as those of your dates.\n\n"
    "After a comma you may add:\n"
    "level=80%, for a narrower range.\n"
    "season=none, to leave out any season."
)

FORECAST_REPORT = Dialogue(_HISTORY, _PERIODS_PROMPT, "12", "periods")
FORECAST_FUNCTION = Dialogue(named(_HISTORY, y="known_y"), _PERIODS_PROMPT, "12", "periods")
