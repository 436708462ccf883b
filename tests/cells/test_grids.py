import pytest
from hypothesis import given
from hypothesis import strategies as st

from sheetfit.cells.errors import CellError
from sheetfit.cells.grid.layouts import new_strips
from sheetfit.cells.grid.packed_grid import PackedGrid
from sheetfit.formulas import evaluate

CELLS = [0.0, 1.0, -2.5, True, False, None, "", "West", "1", CellError("#N/A")]


def typed(lanes):
    return [[(type(cell), cell) for cell in lane] for lane in lanes]


@given(
    st.sampled_from([(1, 1), (2, 40), (40, 2), (7, 7), (600, 3), (4200, 1)]),
    st.lists(st.sampled_from(CELLS), min_size=1, max_size=3),
    st.randoms(use_true_random=True),
)
def test_every_cell_comes_back_as_it_was_given(shape, usual, random):
    height, width = shape
    rows = [random.choices(usual, k=width) for _ in range(height)]
    rows[random.randrange(height)][random.randrange(width)] = random.choice(CELLS)
    down = new_strips(rows, False, width)
    assert typed(s.cells(0, height) for s in down) == typed(zip(*rows, strict=True))
    if height <= 250:
        across = new_strips(rows, True, height)
        assert typed([s.given(n) for n in range(width)] for s in across) == typed(rows)


@pytest.mark.parametrize("count", [0, 3, 100])
def test_a_column_packs_as_its_rows_would(count):
    cells = (CELLS * 10)[:count]
    assert PackedGrid.of_column(cells) == PackedGrid([[cell] for cell in cells])


@pytest.mark.parametrize(
    "x",
    [
        [[1.0, 2.0], [3.0], [4.0, 5.0, 6.0]],
        [["A", "B"], [1.0, 2.0, 3.0], [4.0, 5.0, 6.0]],
        [[1.0], [2.0, 3.0], [4.0]],
        [[1.0], 2.0, [3.0]],
        [[1.0] * 40, ["a"] * 39, [1.0] * 41],
        [[], [], []],
    ],
)
def test_ragged_rows_are_refused(x):
    assert "not a rectangle" in evaluate("LR_SLOPE", [[1.0], [2.0], [4.0]], x).reason
