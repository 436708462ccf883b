"""The made-up sheet that the reference's examples run on."""

from collections.abc import Sequence
from datetime import date, timedelta

from sheetfit.cells.grid.ranges import Area, Cell, Grid, Place, Range


def _under(headers: str, *columns: Sequence[Cell]) -> Grid:
    return [headers.split(), *zip(*columns, strict=True)]


def _days(*offsets: int) -> list[str]:
    return [(date(2026, 1, 5) + timedelta(offset)).isoformat() for offset in offsets]


def _numbers(text: str) -> list[int]:
    return list(map(int, text.split()))


# By the letter of the column in which each table starts.
TABLES = {
    "A": _under(
        "Sales Ads Region",
        _numbers("52 71 60 88 49 77 69 95 58 83 66 74"),
        _numbers("10 16 14 24 8 20 19 28 13 21 17 18"),
        ("East", "West") * 6,
    ),
    "E": _under(
        "Week Revenue TV Search",
        _days(*range(0, 26 * 7, 7)),
        _numbers(
            "729 830 729 735 561 780 822 792 633 827 663 833 738 "
            "603 724 756 781 814 725 627 843 795 792 648 746 712"
        ),
        _numbers("80 90 0 0 0 120 60 0 0 150 100 40 0 0 0 70 130 0 0 50 90 110 0 0 60 0"),
        _numbers("20 45 30 60 5 25 50 70 15 35 0 55 40 10 65 30 20 75 45 5 60 25 50 15 35 40"),
    ),
    "J": _under(
        "Day Channel Cost",
        _days(0, 3, 6, 7, 13, 15),
        ("TV", "Search", "TV", "TV", "Search", "Search"),
        _numbers("50 20 30 90 45 15"),
    ),
    "N": _under(
        "Quarter Orders",
        [f"Q{number % 4 + 1} {2024 + number // 4}" for number in range(12)],
        _numbers("410 466 452 590 447 498 495 641 476 549 530 688"),
    ),
    "Q": _under(
        "Cost Units",
        [1180, "USD 1,415.50", 1630, "n/a", 1390, 5615.5],
        [100, 120, 140, 90, 115, 565],
    ),
    "T": _under(
        "Week North South West",
        _days(*range(0, 20 * 7, 7)),
        _numbers("412 436 398 451 470 429 405 463 488 441 420 476 495 452 433 481 561 529 503 556"),
        _numbers("615 660 590 668 712 640 611 688 735 655 634 709 748 672 655 716 752 701 668 741"),
        _numbers("305 318 301 340 347 324 298 351 362 335 311 360 366 343 320 364 371 355 331 373"),
    ),
}


def sample_range(first: str, last: str, height: int) -> Range:
    """The cells of those columns, from row 1 down."""
    corner = max(letter for letter in TABLES if letter <= first)
    left, right = ord(first) - ord(corner), ord(last) - ord(corner)
    rows = [row[left : right + 1] for row in TABLES[corner][:height]]
    return Range([Area(rows, height, len(rows[0]), Place(1, ord(first) - ord("A") + 1))])
