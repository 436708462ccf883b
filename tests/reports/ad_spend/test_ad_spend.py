import io
import re

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose

from sheetfit.analyses.ad_spend.advice import advise
from sheetfit.analyses.ad_spend.result import analyse_ad_spend
from sheetfit.cells.options.specs import AdSpendSpec
from sheetfit.reports.ad_spend import ad_spend_report
from sheetfit.reports.render.xlsx import add_sheet
from sheetfit.reports.render.xlsx.page import workbook_in_memory
from tests.support.readers import all_text, validation_errors
from tests.support.reports import chart_xml, plotted
from tests.support.shop import HALFWAY, MOST, Shop


def write(shop, folder, **options):
    fit = analyse_ad_spend(
        shop.outcome, shop.spend, shop.dates, shop.controls, AdSpendSpec(**options)
    )
    content = io.BytesIO()
    with workbook_in_memory(content) as book:
        add_sheet(book, ad_spend_report(advise(fit)))
    (folder / "roi.xlsx").write_bytes(content.getvalue())
    return folder / "roi.xlsx"


def series(path, number, tag="val"):
    found = re.findall(rf"<c:{tag}>.*?</c:{tag}>", chart_xml(path, number))
    return [np.array(re.findall(r"<c:v>(.*?)<", xml), dtype=float) for xml in found]


def first_page(path):
    sheet = openpyxl.load_workbook(path).active
    rows = sheet.iter_rows(1, sheet.row_breaks.brk[0].id, 2, 9, values_only=True)
    return [[cell for cell in row if cell is not None] for row in rows if any(row)]


def test_the_title_is_the_move_and_its_gain_in_profit(tmp_path):
    shop = Shop()
    today = shop.amounts[-13:].mean(axis=0)
    step = shop.budget(today.sum(), None, "move=30%")
    split = np.array([step[name]["Recommended"] for name in ("Search", "TV")])
    true_profit = 0.4 * (MOST * (split / (split + HALFWAY) - today / (today + HALFWAY))).sum()
    (title,), *_ = first_page(write(shop, tmp_path, margin=0.4))
    said = r"Move (.*) a week from TV to Search, to add about (.*) of profit a week\."
    moved, profit = map(float, re.fullmatch(said, title).groups())
    assert moved == pytest.approx(step["Search"]["Change"], rel=0.05)
    assert profit == pytest.approx(true_profit, rel=0.3)


def test_a_given_budget_is_set_against_today_and_no_margin_means_no_talk_of_profit(tmp_path):
    shop = Shop()
    report, extra = write(shop, tmp_path, budget=200.0), 200 - shop.amounts[-13:].mean(axis=0).sum()
    assert first_page(report)[0][0].startswith(f"Raising the budget by {extra:.3g} to 200 a week")
    text = all_text(report)
    assert all(line in text for line in ("not from an experiment", "without the last 13 weeks"))
    assert not re.search("break-even|loses money|pays|profit", text, re.IGNORECASE)


def test_the_first_page_has_the_spend_the_return_the_share_and_the_dates(tmp_path):
    shop = Shop()
    page = first_page(write(shop, tmp_path, margin=0.4))
    labels, figures, captions = page[2:5]
    assert labels == ["Ad spend", "Revenue from ads", "ROAS", "Ads' share of Revenue"]
    spend, brought = shop.amounts.sum(), shop.returns.sum()
    truth = [spend, brought, brought / spend, brought / np.sum(shop.outcome[1:])]
    assert figures == pytest.approx(truth, rel=0.03)
    assert captions[0] == "104 weeks, 6 Jan 2025 to 28 Dec 2026"
    assert not re.search(r"LR_|\w=", str(page))


def test_a_count_is_shown_as_its_cost_in_the_currency_that_a_header_names(tmp_path):
    shop = Shop()
    shop.outcome = [["New customers"], *([y / 100] for (y,) in shop.outcome[1:])]
    shop.spend[0] = ["Search (EUR)", "TV (EUR)"]
    (title,), (why,), labels, figures, *_ = first_page(write(shop, tmp_path))
    assert re.search(r"^Move €.* customers a week", title)
    assert re.search(r"Search \(EUR\) would pay about €\d+ a customer", why)
    cost = figures[labels.index("Cost per customer")]
    assert cost == pytest.approx(shop.amounts.sum() / shop.returns.sum() * 100, rel=0.03)


def test_where_every_channel_loses_money_the_decision_is_to_cut(tmp_path):
    shop = Shop()
    today = shop.amounts[-13:].mean(axis=0)
    lost = MOST * (today / (today + HALFWAY) - 0.7 * today / (0.7 * today + HALFWAY))
    (title,), *_ = first_page(write(shop, tmp_path, margin=0.1))
    said = (
        r"Cut the budget by (.*) a week, from TV and Search, to add about (.*) of profit a week\."
    )
    cut, profit = map(float, re.fullmatch(said, title).groups())
    assert [cut, profit] == pytest.approx(
        0.3 * today.sum() - np.array([0, 0.1 * lost.sum()]), rel=0.03
    )


def test_a_channel_that_loses_money_is_not_raised_without_a_reason(tmp_path):
    _, (why,), *_ = first_page(write(Shop(), tmp_path, margin=0.1, budget="current"))
    assert "More goes to Search despite a poor return" in why


def test_the_waterfall_steps_from_zero_to_the_change(tmp_path):
    shop = Shop()
    changes = [row["Change"] for row in shop.table("LR_BRIDGE").values() if row["Change"]]
    start, *drawn, total = series(write(shop, tmp_path), 6)
    rises, falls = drawn[0] - drawn[1], drawn[2] - drawn[3]
    assert_allclose((rises - falls + total), changes, atol=1e-6)
    ends = np.cumsum(changes[:-1])
    nearest_to_zero = np.median([ends - changes[:-1], ends, 0 * ends], axis=0)
    assert_allclose(start[:-1], nearest_to_zero, atol=1e-6)


def test_where_nothing_can_be_measured_no_return_is_shown_and_no_sentence_repeats(tmp_path):
    random, shop = np.random.default_rng(0), Shop()
    demand = np.exp(random.normal(0, 0.2, 104))
    shop.outcome[1:] = (1e5 * demand[:, None]).tolist()
    spend = 500 * demand[:, None] * np.exp(random.normal(0, 0.1, (104, 10)))
    shop.spend = [[f"Channel {n}" for n in range(10)], *spend.tolist()]
    report = write(shop, tmp_path, margin=0.4)
    assert first_page(report)[0][0].startswith("Keep today's split and run a test")
    text = all_text(report)
    assert not re.search("ROAS|ROI|×|Clear", text)
    sentences = re.findall(r"[A-Z][^.\n]{30,}\.", text)
    assert len(sentences) == len(set(sentences))


def test_the_charts_hold_the_figures_of_the_formulas(tmp_path):
    shop, largest_first = Shop(), ("TV", "Search")
    report, today = write(shop, tmp_path, margin=0.4), shop.amounts[-13:].mean(axis=0)
    roi, step = shop.roi(), shop.budget(today.sum(), None, "move=30%")
    spends = [[step[name][key] for name in largest_first] for key in ("Current", "Recommended")]
    assert_allclose(series(report, 1), spends)
    (roas, break_even), (plus,) = series(report, 2), series(report, 2, "plus")
    bars = [[roi[name][key] for name in largest_first] for key in ("ROAS", "Upper")]
    assert_allclose([roas, roas + plus], bars)
    assert break_even.tolist() == [2.5, 2.5]
    for number, channel in ((3, 1), (4, 0)):
        (spend, marked, _), (curve, *_) = (plotted(report, axis, number) for axis in "xy")
        assert_allclose(marked, today[channel])
        assert_allclose(curve, MOST[channel] * spend / (spend + HALFWAY[channel]), atol=15)
    *layers, actual = series(report, 8)
    assert_allclose(actual, np.ravel(shop.outcome[1:]))
    brought = [roi[name]["Contribution"] for name in ("Search", "TV")]
    assert_allclose([layer.sum() for layer in layers[1:]], brought)
    assert abs(sum(layers) - actual).max() < 20


def test_the_held_out_error_comes_from_weeks_that_the_fit_never_saw(tmp_path):
    shop = Shop(noise=0)
    shop.outcome[-13:] = [[cell * 1.25] for (cell,) in shop.outcome[-13:]]
    assert "missed those held out by 20.0%" in all_text(write(shop, tmp_path))


def test_what_was_left_out_or_held_is_named(tmp_path):
    shop = Shop().add_channel("Fixed", [50.0] * 104)
    shop.add_channel("All", [sum(row) for row in shop.spend[1:]])
    for cells in (shop.outcome, shop.spend, shop.dates):
        del cells[30]
    text = all_text(write(shop, tmp_path, margin=0.1))
    expected = (
        "Fixed can't be measured, so it stays",
        "unknown: 1 week",
        "columns: All",
        "leaves out spend that never varies",
    )
    assert [part for part in expected if part not in text] == []


@pytest.mark.validator
@pytest.mark.parametrize("has_dates", [True, False])
def test_reports_are_valid_and_names_stay_text(has_dates, tmp_path):
    shop = Shop(weeks=30).add_channel("=1+1 <b>", np.arange(30.0) % 4)
    shop.dates = shop.dates if has_dates else None
    report = write(shop, tmp_path, margin=0.5)
    assert validation_errors(report) == []
    cells = [cell for row in openpyxl.load_workbook(report).active.rows for cell in row]
    assert {cell.data_type for cell in cells if "1+1" in str(cell.value)} == {"s"}
