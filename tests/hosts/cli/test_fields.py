from hypothesis import given
from hypothesis import strategies as st

from sheetfit.hosts.cli.fields import Fields

ROWS = st.lists(st.sampled_from(["", "1.5", "two\nlines"]), max_size=3)


@given(
    st.lists(st.tuples(ROWS, st.sampled_from([1, 2, 499, 500, 1001])), max_size=4),
    st.integers(0, 1600),
    st.none() | st.integers(0, 2100),
)
def test_rows_and_columns_come_back_as_they_were_read(runs, start, stop):
    rows = [row for row, count in runs for _ in range(count)]
    fields = Fields(iter(rows), "data.csv")
    assert list(map(list, fields.rows(start))) == rows[start:]
    for index in range(4):
        expected = [[*row, "", "", "", ""][index] for row in rows[start:stop]]
        assert fields.column(index, slice(start, stop)) == expected
