import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from benchmarks.advertisers import advertiser
from benchmarks.roi import false_effects, ours
from sheetfit.formulas import CellError, evaluate
from tests.support.data import column, grid, public_frame
from tests.support.shop import CARRY, Shop, by_name, iso, returns_of

NA = CellError("#N/A")
CHANNELS = ("Search", "TV")


def figures(result, heading):
    return [result[name][heading] for name in CHANNELS]


def alike(result, other):
    return figures(result, "ROAS") == pytest.approx(figures(other, "ROAS"), rel=1e-6)


def test_without_noise_the_truth_is_found():
    shop = Shop(noise=0)
    result, spent = shop.roi("margin=50%"), shop.amounts.sum(axis=0)
    roas = shop.returns.sum(axis=0) / spent
    extra = (returns_of(shop.amounts * 1.0001) - shop.returns).sum(axis=0) / (0.0001 * spent)
    expected = {"Spend": spent, "ROAS": roas, "Contribution": roas * spent, "Carry-over": CARRY}
    expected |= {"Marginal ROAS": extra, "ROI": roas / 2 - 1, "Cost per unit": 1 / roas}
    for heading, truth in expected.items():
        assert_allclose(figures(result, heading), truth, rtol=2e-3, err_msg=heading)
    assert result["Total"]["ROAS"] == pytest.approx(shop.returns.sum() / spent.sum(), rel=1e-3)


def test_intervals_cover_the_truth_on_curves_that_are_not_the_models_own():
    cases = [advertiser(seed) for seed in range(40)]
    _, lower, upper = np.vstack([ours(case) for case in cases]).T
    truth = np.concatenate([case.true_roas for case in cases])
    assert np.mean((lower <= truth) & (truth <= upper)) >= 0.9


def test_a_useless_channel_is_seldom_said_to_work():
    assert false_effects(60) <= 0.05


def test_linear_is_the_plain_regression():
    frame = public_frame("Advertising.csv")
    spend = frame.drop(columns="sales")
    rows = evaluate("LR_ROI", grid(frame.sales), grid(spend), None, None, "curve=linear")[1:-1]
    oracle = sm.OLS(frame.sales, sm.add_constant(spend)).fit()
    expected = np.c_[oracle.params, oracle.conf_int(), oracle.params][1:]
    assert_allclose([row[3:7] for row in rows], expected, rtol=1e-8)


def test_ads_never_get_less_than_nothing_or_more_than_everything():
    frame = public_frame("Advertising.csv")
    result = by_name(evaluate("LR_ROI", grid(frame.sales), grid(frame.drop(columns="sales"))))
    assert (result["newspaper"]["Contribution"], result["newspaper"]["Lower"]) == (0, 0)
    assert result["Total"]["Contribution"] <= frame.sales.sum()
    assert "dates" not in result["TV"]["Verdict"]


def test_the_order_of_rows_their_direction_and_the_spelling_of_dates_change_nothing():
    shop, shuffled = Shop(), Shop()
    order = [0, *np.random.default_rng(0).permutation(104) + 1]
    for name in ("outcome", "spend", "dates"):
        setattr(shuffled, name, [getattr(shop, name)[row] for row in order])
    assert shuffled.roi() == shop.roi()
    turned = (
        list(map(list, zip(*cells, strict=True)))
        for cells in (shop.outcome, shop.spend, shop.dates)
    )
    assert by_name(evaluate("LR_ROI", *turned)) == shop.roi()
    for spelling in (iso, lambda day: float(iso(day).replace("-", ""))):
        shuffled.dates = column("Week", *(spelling(shop.dates[row][0]) for row in order[1:]))
        assert shuffled.roi() == shop.roi()


@pytest.mark.parametrize(
    "dates",
    [
        [45000.0 + day for day in range(104)],
        [float(f"{2015 + month // 12}{month % 12 + 1:02}") for month in range(104)],
        [f"Q{quarter % 4 + 1} {1995 + quarter // 4}" for quarter in range(104)],
        [float(number) for number in range(1, 105)],
    ],
    ids=["days", "months", "quarters", "numbers"],
)
def test_any_period_finds_the_carry_over(dates):
    shop = Shop()
    shop.dates = column("When", *dates)
    assert_allclose(figures(shop.roi(), "Carry-over"), CARRY, atol=0.05)


def test_a_season_that_spend_follows_and_a_control_are_not_credited_to_ads():
    shop, weeks = Shop(), np.arange(104)
    season, price = np.sin(weeks * 7 / 365.25 * 2 * np.pi), 10 + shop.amounts[:, 0] / 50 + weeks % 3
    shop.add_channel("Useless", 100 + 60 * season + 20 * np.sin(weeks))
    extra = 300 * season - 40 * price + 200 * (weeks % 10 == 0)
    shop.outcome = column("Revenue", *(np.ravel(shop.outcome[1:]) + extra))
    sales = ["Sale" if week % 10 == 0 else None for week in weeks]
    shop.controls = [["Price", "Event"], *map(list, zip(price.tolist(), sales, strict=True))]
    result = shop.roi()
    assert_allclose(figures(result, "Contribution"), shop.returns.sum(axis=0), rtol=0.04)
    assert result["Useless"]["Verdict"] == "Little or no effect."


def test_only_a_margin_brings_talk_of_profit():
    plain, thin, fat = (Shop().roi(options)["TV"] for options in (None, "margin=10%", "margin=90"))
    assert (plain["ROI"], plain["Verdict"]) == ("", "Clear effect.")
    assert ("loses money" in thin["Verdict"], "pays for itself" in fat["Verdict"]) == (True, True)


def test_an_outcome_in_units_needs_its_value_for_profit():
    shop, orders = Shop(), Shop()
    orders.outcome = column("Orders", *(cell / 50 for (cell,) in shop.outcome[1:]))
    assert "value=" in orders.roi("margin=40%").reason
    valued, money = orders.roi("margin=40%, value=50")["TV"], shop.roi("margin=40%")["TV"]
    assert [valued["ROAS"], valued["ROI"]] == pytest.approx([money["ROAS"], money["ROI"]], rel=1e-4)
    assert valued["Cost per unit"] == pytest.approx(50 / money["ROAS"], rel=1e-4)


def test_what_the_data_cannot_tell_is_said_with_its_reason():
    shop = Shop().add_channel("Fixed", [50.0] * 104).add_channel("Unused", [None] * 104)
    result = shop.roi()
    assert (result["Fixed"]["ROAS"], "never varies" in result["Fixed"]["Verdict"]) == (NA, True)
    assert (result["Unused"]["Contribution"], result["Unused"]["Verdict"][:8]) == (0, "No spend")
    assert alike(result, Shop().roi())
    twins = Shop().add_channel("Radio", Shop().amounts[:, 1] / 2)
    for options in (None, "curve=linear"):
        assert 'together with "TV"' in twins.roi(options)["Radio"]["Verdict"]
    assert "12 weeks are too few" in Shop(weeks=12).roi()["TV"]["Verdict"]
    assert Shop(weeks=4).roi() == CellError("#DIV/0!")


def test_a_series_without_its_dates_is_asked_for_them():
    shop = Shop()
    shop.dates = None
    assert "give their dates" in shop.roi()["TV"]["Verdict"]
    assert figures(shop.roi(), "Carry-over") == [0, 0]


def test_a_missing_week_is_a_blank_one_and_one_without_an_outcome_carries_over():
    missing, blank, unknown = Shop(noise=0), Shop(noise=0), Shop(noise=0)
    for cells in (missing.outcome, missing.spend, missing.dates):
        del cells[16]
    blank.outcome[16], blank.spend[16], unknown.outcome[16] = [None], [None, None], ["n/a"]
    assert missing.roi() == blank.roi()
    assert_allclose(figures(unknown.roi(), "Contribution"), unknown.returns.sum(axis=0), rtol=1e-3)


def test_a_pivot_table_has_blanks_for_zero_and_totals_that_do_not_count():
    shop = Shop().add_channel("Grand Total", Shop().amounts.sum(axis=1))
    shop.spend = [[cell or None for cell in row] for row in shop.spend]
    shop.spend.append([*shop.amounts.sum(axis=0), shop.amounts.sum()])
    shop.dates.append(["Grand Total"])
    shop.outcome.append([None])
    assert shop.roi() == Shop().roi()
    shop.spend[0][-1] = "All"
    assert 'as a total: "All"' in shop.roi()["Total"]["Verdict"]


@pytest.mark.parametrize(
    ("argument", "cells", "reason"),
    [
        ("dates", [45663.0], "row 9, column 1 of dates is repeated"),
        ("dates", [45663.0 + 7 * 7 + 3], "row 9, column 1 of dates is out of step"),
        ("dates", [4566.0 + 2], "row 9, column 1 of dates is"),
        ("dates", [None], "row 9, column 1 of dates has no date"),
        ("dates", ["03/04/2025"], "swapped day and month"),
        ("spend", [5.0, -20.0], "negative at row 9, column 2 of spend"),
        ("outcome", ["12O0"], "row 9, column 1 of outcome"),
    ],
)
def test_refusals_name_the_cell(argument, cells, reason):
    shop = Shop()
    getattr(shop, argument)[8] = cells
    assert reason in shop.roi().reason


def test_dates_or_the_outcome_among_the_spend_are_refused():
    for name in ("dates", "outcome"):
        shop = Shop()
        assert (
            f"both {name} and"
            in shop.add_channel("Extra", np.ravel(getattr(shop, name)[1:])).roi().reason
        )


def test_unfinished_future_and_planned_weeks_are_not_history():
    for outcomes, spend in (
        ([600.0], [9.0, 20.0]),
        ([0.0] * 9, [0.0, 0.0]),
        ([None] * 9, [500.0, 500.0]),
    ):
        shop = Shop()
        shop.outcome += column(*outcomes)
        shop.spend += [spend] * len(outcomes)
        shop.dates = Shop(weeks=104 + len(outcomes)).dates
        assert shop.roi() == Shop().roi()


def test_a_low_last_week_is_kept_if_the_user_says_so():
    shop, ended = Shop(weeks=105), Shop(weeks=105)
    shop.outcome[-1], ended.outcome[-1] = [600.0], [None]
    assert shop.roi() == ended.roi() == Shop(weeks=105).roi("last=skip") != shop.roi("last=keep")


def test_the_spend_of_missing_weeks_is_not_credited_to_others():
    shop = Shop(noise=1)
    for cells in (shop.outcome, shop.spend, shop.dates):
        del cells[15:19]
    kept = np.delete(np.arange(104), range(14, 18))
    assert_allclose(
        figures(shop.roi(), "ROAS"),
        shop.returns[kept].sum(axis=0) / shop.amounts[kept].sum(axis=0),
        rtol=0.04,
    )


def test_a_yearly_peak_is_not_credited_to_spend_that_rises_with_it():
    shop, is_peak = Shop(weeks=156), np.arange(156) % 52 == 46
    shop.outcome = column("Revenue", *(np.ravel(shop.outcome[1:]) + 2500 * is_peak))
    shop.add_channel("Useless", np.random.default_rng(2).uniform(50, 99, 156) * (1 + 2 * is_peak))
    assert shop.roi()["Useless"]["Lower"] == 0
    predictions = np.array(shop.scenario([[9.0, 9.0, 70.0]] * 52))[:, 0]
    assert (predictions.argmax(), np.ptp(predictions) > 2000) == (46, True)


def test_which_columns_are_totals():
    search, tv = Shop().amounts.T
    radio = np.arange(104.0) % 7
    scattered = (
        Shop().add_channel("Radio", radio).add_channel("Total audio and search", radio + search)
    )
    assert list(scattered.roi()) == [*CHANNELS, "Radio", "Total"]
    assert list(Shop().add_channel("Grand Total", search + tv + radio).roi()) == [
        *CHANNELS,
        "Total",
    ]
    assert "Both" in Shop().add_channel("Twin", tv).add_channel("Both", 2 * tv).roi()
    assert "move it to controls" in Shop().add_channel("Promo", 1.0 * (radio == 0)).roi().reason
