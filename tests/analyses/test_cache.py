import gc
import random
import tracemalloc

import numpy as np
import pytest
from cachetools import LRUCache

from sheetfit.analyses import cache
from sheetfit.analyses.ad_spend import result as ad_spend
from sheetfit.analyses.cache import RECENT
from sheetfit.analyses.regression import result as regression
from sheetfit.formulas import CATALOG, Area, Place, Range, evaluate
from sheetfit.formulas.reference import example_arguments
from tests.support.data import column
from tests.support.shop import Shop

Y, X = column(2.0, 4.0, 7.0, 8.0, 13.0), column(1.0, 2.0, 3.0, 4.0, 6.0)


@pytest.fixture(autouse=True)
def empty_cache():
    RECENT.clear()


def counting(monkeypatch, module, name):
    calls, work = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: calls.append(1) or work(*given))
    return calls


def afresh(name, *arguments):
    RECENT.clear()
    return evaluate(name, *arguments)


def test_formulas_on_equal_cells_share_one_fit(monkeypatch):
    fits = counting(monkeypatch, regression, "fit_sample")
    for name, *rest in (
        ("LR_SLOPE", "term=X1"),
        ("LR_R2",),
        ("LR_PREDICT", 9.0),
        ("LR_INTERVAL", 9.0, "level=80%, interval=mean"),
    ):
        evaluate(name, [list(row) for row in Y], tuple(map(tuple, X)), *rest)
    assert len(fits) == 1


def test_the_ad_spend_functions_share_one_fit(monkeypatch):
    fits, shop = counting(monkeypatch, ad_spend, "appraise"), Shop()
    plain, with_margin = shop.roi()["TV"], shop.roi("margin=40%, level=80%")["TV"]
    shop.budget(120.0)
    assert len(fits) == 1
    assert plain["Lower"] < with_margin["Lower"] < plain["ROAS"] == with_margin["ROAS"]


def test_a_shared_fit_takes_each_formula_s_own_level():
    evaluate("LR_COEFS", Y, X)
    assert evaluate("LR_COEFS", Y, X, "level=80%") == afresh("LR_COEFS", Y, X, "level=80%")


@pytest.mark.parametrize("cell", [np.nextafter(1.0, 2), True, "1.5", "n/a", None, 2.0])
def test_a_cell_edited_in_place_is_noticed(cell):
    x = [list(row) for row in X]
    before = evaluate("LR_SLOPE", Y, x)
    x[0][0] = cell
    after = evaluate("LR_RESIDUALS", Y, x), evaluate("LR_SLOPE", Y, x)
    assert after == (afresh("LR_RESIDUALS", Y, x), afresh("LR_SLOPE", Y, x))
    assert evaluate("LR_SLOPE", Y, X) == before


def test_swapped_rows_another_text_and_other_weights_are_each_another_fit():
    slopes = [
        evaluate("LR_SLOPE", Y, X),
        evaluate("LR_SLOPE", Y, X[::-1]),
        evaluate("LR_SLOPE", Y, [["1.5"], *X[1:]]),
        evaluate("LR_SLOPE", Y, [["0.5"], *X[1:]]),
        evaluate("LR_SLOPE", Y, X, "intercept=false"),
        evaluate("LR_SLOPE", Y, X, None, X),
        evaluate("LR_SLOPE", Y, X, None, Y),
    ]
    assert len(set(slopes)) == len(slopes)


def test_the_same_cells_elsewhere_are_named_by_their_own_address():
    y = column(*(float(n % 3 + 90 * (n == 7)) for n in range(20)))
    x = column(*map(float, range(20)))
    for letter, number in (("A", 1), ("F", 6)):
        checks = evaluate("LR_CHECK", Range([Area(y, 20, 1, Place(1, number))]), x)
        assert f"{letter}8" in checks[6][-1]


def test_no_function_changes_the_fit_that_it_shares():
    calls = [(name, *example_arguments(function)) for name, function in CATALOG.items()]
    expected = [afresh(*call) for call in calls]
    order = [*range(len(calls))] * 3
    random.Random(0).shuffle(order)
    assert [evaluate(*calls[n]) for n in order] == [expected[n] for n in order]


def test_what_was_used_longest_ago_goes_first(monkeypatch):
    monkeypatch.setattr(cache, "RECENT", LRUCache(2_500_000, RECENT.getsizeof))
    made = []

    def work(name, size):
        made.append(name)
        return name, size

    for name, size in [("a", 0), ("b", 0), ("a", 0), ("c", 0), ("huge", 10**7), ("a", 0), ("b", 0)]:
        assert cache.recall(work, name, size) == name
    assert made == ["a", "b", "c", "huge", "b"]


@pytest.mark.parametrize(
    "spell", [float, "{:.4f}".format, lambda value: f"{'Shop ' * 50}{value * 5:.0f}"]
)
def test_a_fit_counts_for_no_less_than_it_holds(spell):
    def table(rows):
        values = np.random.default_rng(0).random((rows, 3))
        return values[:, :1].tolist(), [[spell(a), b] for a, b in values[:, 1:].tolist()]

    evaluate("LR_STATS", *table(50), "errors=hc3")
    RECENT.clear()
    tracemalloc.start()
    evaluate("LR_STATS", *table(30_000), "errors=hc3")
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert 30_000 * 24 < held <= RECENT.currsize
