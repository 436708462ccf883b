import pandas as pd
import pytest
from numpy.testing import assert_allclose

import sheetfit
from tests.support.shop import Shop, iso

SHOP = Shop()
WEEKS = pd.DataFrame(
    [[*y, *x] for y, x in zip(SHOP.outcome[1:], SHOP.spend[1:], strict=True)],
    pd.to_datetime([iso(day) for (day,) in SHOP.dates[1:]]),
    ["Revenue", "Search", "TV"],
)


def fitted(**options):
    return sheetfit.roi("Revenue", ["Search", "TV"], data=WEEKS, **options)


def numbers(table):
    return [list(row.values()) for row in table.values()]


def test_each_method_gives_its_function_s_table():
    mix = fitted(margin=0.5)
    parts = mix.contributions()
    assert parts.index.equals(WEEKS.index)
    assert_allclose(parts.sum(axis=1), WEEKS.Revenue)
    quarter = mix.channels(from_=pd.Timestamp("2026-07-01"), to="2026-09-30")
    assert quarter.Contribution["TV"] == pytest.approx(parts.TV["2026-07-01":"2026-09-30"].sum())
    assert_allclose(
        mix.bridge(against="previous"), numbers(SHOP.table("LR_BRIDGE", "against=previous"))
    )
    assert_allclose(mix.cost(), numbers(SHOP.table("LR_COST")))
    assert_allclose(mix.budget("best"), numbers(SHOP.budget("best", None, "margin=50%")))
    assert_allclose(mix.budget(target=2700), numbers(SHOP.budget("least", None, "target=2700")))
    plan = [[50, 100]] * 4
    assert_allclose(mix.scenario(plan, total="all"), SHOP.scenario(plan, "total=all"))


def test_a_method_s_option_overrides_the_fit_s_even_with_the_default():
    mix = fitted(current="all")
    assert mix.budget().Current["TV"] == pytest.approx(WEEKS.TV.mean())
    assert mix.budget(current="recent").Current["TV"] == pytest.approx(WEEKS.TV[-13:].mean())


def test_tests_may_be_a_mapping_rows_or_a_table():
    row = ["TV", 1.0, 0.9, 1.1, pd.Timestamp("2026-01-05"), pd.Timestamp("2026-03-30")]
    table = pd.DataFrame([row], columns=["Channel", "ROAS", "Lower", "Upper", "From", "To"])
    expected = SHOP.roi(None, [[*row[:4], "2026-01-05", "2026-03-30"]])["TV"]["ROAS"]
    for tests in ({"TV": row[1:]}, [row], table, table.set_index("Channel")):
        assert fitted(tests=tests).channels().ROAS["TV"] == pytest.approx(expected)
