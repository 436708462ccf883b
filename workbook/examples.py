"""What each example workbook holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sheetfit.cells.grid.ranges import column_letters
from workbook import simulation
from workbook.simulation import Rows, line_with_noise

# The formulas reach this far, so that users can add rows.
LAST_ROW = 200


@dataclass(frozen=True)
class Block:
    """One formula on all of the data, under a caption."""

    caption: str
    function: str
    options: str = ""


@dataclass(frozen=True)
class Example:
    name: str
    origin: str
    # A header, then rows of each x and lastly y.
    table: Rows
    formats: tuple[str, ...]
    # Given for a single x, which then has a Live sheet with a chart.
    new_x: float | None = None
    options: str = ""
    sheets: Mapping[str, Sequence[Block]] = field(default_factory=dict)

    @property
    def known_y(self) -> Rows:
        return [row[-1:] for row in self.table]

    @property
    def known_x(self) -> Rows:
        return [row[:-1] for row in self.table]

    @property
    def ranges(self) -> str:
        """known_y and known_x, as a formula gives them."""
        last_x, y = (column_letters(len(self.formats) - back) for back in (1, 0))
        return f"Data!${y}$1:${y}${LAST_ROW},Data!$A$1:${last_x}${LAST_ROW}"


_HOUSES: Rows = [
    ["Size (sqft)", "Price"],
    *([1000, 100_000], [1200, 150_000], [1500, 200_000], [1800, 250_000], [2200, 300_000]),
]
_WEEKS = line_with_noise(1, 52, (2_000, 18_000), (42_000, 3.2), noise=6_500)
_PATIENTS = line_with_noise(2, 60, (30, 80), (-0.06, 0.004), noise=0.016)
_DOLLARS, _MADE_UP = "$#,##0", "Made-up data: five houses for a worked example."

EXAMPLES = (
    Example("house_prices", _MADE_UP, _HOUSES, ("#,##0", _DOLLARS), new_x=1300),
    Example(
        "ad_spend",
        "Simulated data: 52 weeks in which each $1 of ads brings $3.20 of revenue plus noise.",
        [["Ad spend", "Revenue"], *([spend, round(revenue)] for spend, revenue in _WEEKS)],
        (_DOLLARS, _DOLLARS),
        new_x=12_000,
    ),
    Example(
        "disease_risk",
        "Simulated data: 60 imaginary patients. It says nothing about any real disease.",
        [["Age", "Disease risk"], *([age, round(risk, 3)] for age, risk in _PATIENTS)],
        ("0", "0.0%"),
        new_x=55,
    ),
    Example(
        "multiple_regression",
        "Simulated data: 72 stores, where $1 of TV brings $2.50 of sales and $1 of search $4.",
        simulation.stores(),
        (_DOLLARS, _DOLLARS, "General", _DOLLARS),
        sheets={
            "Tables": [
                Block("Can the model be trusted?", "LR_CHECK"),
                Block("How well does it fit?", "LR_STATS"),
                Block("Each region is measured against East, the first by name.", "LR_COEFS"),
            ],
            "Summary": [Block("The Analysis ToolPak's layout, but live.", "LR_SUMMARY")],
        },
    ),
    Example(
        "polynomial",
        "Simulated data: 60 mailing lists, whose orders peak at 12 emails a month.",
        simulation.emails(),
        ("0", "#,##0"),
        new_x=12,
        options="degree=2",
        sheets={
            "Tables": [
                Block("The checks find the curve that a straight line misses.", "LR_CHECK"),
                Block("The curve's terms.", "LR_COEFS", "degree=2"),
                Block("The model at the top predicts unseen rows best.", "LR_COMPARE"),
            ]
        },
    ),
    Example(
        "price_elasticity",
        "Simulated data: 78 weeks with a price elasticity of -1.8, and promotions that add 30%.",
        simulation.priced_weeks(),
        ("$0.00", "0", "#,##0"),
        options="log=both",
        sheets={
            "Tables": [
                Block(
                    "The elasticity: the % change in units for each 1% on the price.",
                    "LR_SLOPE",
                    "log=both, term=Price",
                ),
                Block(
                    "A flag isn't logged. A promotion multiplies units by EXP of its estimate.",
                    "LR_COEFS",
                    "log=both",
                ),
                Block("The whole model.", "LR_EQUATION", "log=both"),
            ]
        },
    ),
    Example(
        "gradient_descent",
        _MADE_UP,
        _HOUSES,
        ("#,##0", _DOLLARS),
        options="method=gd",
        sheets={
            "Descent": [
                Block("Gradient descent ends at the least squares slope.", "LR_SLOPE", "method=gd"),
                Block("Its first steps, from the flat line at the mean.", "LR_DESCENT", "steps=12"),
            ],
            "By hand": [Block("The same line, from deviations and their sums.", "LR_STEPS")],
        },
    ),
    Example(
        "adjusted_r2",
        "Simulated data: 15 weeks of ad spend and revenue, and a dice roll that has no effect.",
        simulation.weeks_with_dice(),
        (_DOLLARS, "0", _DOLLARS),
        sheets={
            "Tables": [
                Block("R² with ad spend alone.", "LR_R2", "omit=Dice roll"),
                Block("R² rises with the dice, as it does with any extra column.", "LR_R2"),
                Block("Adjusted R² with ad spend alone.", "LR_ADJR2", "omit=Dice roll"),
                Block("Adjusted R² falls with the dice, which add less than chance.", "LR_ADJR2"),
            ]
        },
    ),
)
