"""Large sheets with formulas, of which every host must send the same essential ones."""


def filled_down(rows):
    """A header, a formula in each row, and a total."""
    return ["Sales", *(f"={row}*2" for row in range(2, rows)), f"=SUM(A2:A{rows - 1})"]


def total_alone(rows):
    """Constants and their total, which the blanks of a longer range follow."""
    last = rows * 3 // 5
    return [*range(1, last), f"=SUM(A1:A{last - 1})", *[None] * (rows - last)]


def scattered(rows):
    """More separate formulas than any budget allows, and then blanks."""
    return [f"={row}+1" if row % 2 else row for row in range(rows - 500)] + [None] * 500


LAYOUTS = [filled_down, total_alone, scattered]


def formulas_of(cells):
    return {n: cell for n, cell in enumerate(cells, 1) if str(cell).startswith("=")}


def assert_has_both_ends(sent, cells):
    """`sent` has formulas by their place in `cells`, counted from 1."""
    every = formulas_of(cells)
    assert sent.items() <= every.items()
    assert {*list(every)[:24], *list(every)[-24:]} <= sent.keys()
