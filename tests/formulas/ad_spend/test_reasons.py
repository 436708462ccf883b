"""Each "Cannot tell" gives the reason that is true of it."""

import numpy as np
import pytest

from sheetfit.formulas import evaluate
from tests.support.shop import Shop, by_name

WEEKS = np.arange(104)
WOBBLE = np.random.default_rng(1).normal(size=104)


@pytest.mark.parametrize(
    ("spend", "reason"),
    [
        (2 * (WOBBLE > 0), 'the spend varies enough, but "Revenue" moves by about'),
        (20 + WOBBLE, "too steady"),
        (3 * np.isin(WEEKS, [20, 70]), "ran in only 2 weeks"),
        (3 + 2 * np.sin(WEEKS * 2 * np.pi / 52.18) + WOBBLE / 9, "follows the trend or the season"),
    ],
)
def test_the_reason(spend, reason):
    verdict = Shop(noise=20).add_channel("Print", spend.tolist()).roi()["Print"]["Verdict"]
    assert verdict.startswith("Cannot tell")
    assert reason in verdict


def in_regions(shop, shares=(0.5, 0.3, 0.2)):
    outcome, spend = (
        [header, *([cell * share for cell in row] for share in shares for row in rows)]
        for header, *rows in (shop.outcome, shop.spend)
    )
    return outcome, spend, shop.dates[:1] + shop.dates[1:] * len(shares)


def test_rows_of_several_regions_are_refused_with_a_remedy_that_works():
    shop = Shop()
    assert 'add "per=week"' in evaluate("LR_ROI", *in_regions(shop)).reason
    summed = by_name(evaluate("LR_ROI", *in_regions(shop), None, "per=week"))
    for name, row in shop.roi().items():
        assert summed[name]["ROAS"] == pytest.approx(row["ROAS"], rel=1e-5)


def test_a_week_that_lacks_one_region_is_left_out_of_the_sums():
    shop = Shop()
    regions = [cells[:40] + cells[41:] for cells in in_regions(shop)]
    for cells in (shop.outcome, shop.spend, shop.dates):
        del cells[40]
    summed = by_name(evaluate("LR_ROI", *regions, None, "per=week"))
    assert summed["Total"]["ROAS"] == pytest.approx(shop.roi()["Total"]["ROAS"], rel=1e-5)
