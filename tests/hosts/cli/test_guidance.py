"""What the commands say to someone who is trying them for the first time."""

import sys
from pathlib import Path

import numpy as np
import openpyxl
import pytest
import statsmodels.api as sm

from sheetfit.hosts.cli.main import main
from tests.support.shop import Shop, iso, returns_of

HOMES = [
    (1000 + 97 * n % 900, "Gilbert" if n % 2 else "Sawyer", 90_000 + 9_000 * (7 * n % 11))
    for n in range(16)
]


@pytest.fixture
def run(capsys):
    def run(command, rows, *arguments):
        Path("data.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
        main([command, "data.csv", *arguments])
        return "".join(capsys.readouterr())

    return run


def estimate(run, case):
    columns = ("--y", "Price", "--x", "Size", "--x", "Area")
    return run("fit", [("Size", "Area", "Price"), *HOMES], *columns, "--predict", case)


def test_an_estimate_leads_the_output_and_stands_on_the_report(run):
    x = [[1, size, area == "Sawyer"] for size, area, _ in HOMES]
    found = sm.OLS([row[2] for row in HOMES], np.array(x, float)).fit().get_prediction([1, 1400, 0])
    value, (low, high) = found.predicted_mean[0], found.conf_int(obs=True)[0]
    assert estimate(run, "1400;gilbert").splitlines()[2] == (
        f"At Size = 1400, Area = Gilbert: {value:,.0f} "
        f"(95% prediction interval: {low:,.0f} to {high:,.0f})."
    )
    row = openpyxl.load_workbook("data-fit.xlsx").active["C6:E6"][0]
    assert [cell.value for cell in row] == pytest.approx([value, low, high])


def test_a_misspelt_category_gets_the_nearest(run):
    assert 'Did you mean "Gilbert"?' in estimate(run, "1400;Gilbrt")


def test_what_was_chosen_for_the_user_is_said(run):
    pairs = [(size, price) for size, _, price in HOMES]
    assert "Took the later column, Price, as y" in run("fit", [("Size", "Price"), *pairs])
    rows = [("MLS #", "Size", "Price"), *((n**2, *pair) for n, pair in enumerate(pairs))]
    output = run("fit", [*rows, (999, 1400, "")], "--y", "Price")
    assert "Columns not used: MLS #" in output
    assert "--predict" in output


@pytest.mark.parametrize("header", [[], [("Size", "Price", "Sales")]])
def test_weights_can_be_named_by_letter(run, header):
    rows = [(size, price, 1 + size % 4) for size, _, price in HOMES]
    size, price, weights = np.array(rows, float).T
    slope = np.polyfit(size, price, 1, w=np.sqrt(weights))[0]
    assert f"{slope:.9g}" in run("fit", [*header, *rows], "--y", "B", "--x", "A", "--weights", "C")


def test_weights_may_stand_first_among_the_x(run):
    rows = [(1 + size % 4, size, price) for size, _, price in HOMES]
    weights, size, price = np.array(rows, float).T
    columns = ("--y", "Price", "--x", "W", "--x", "Size", "--weights", "W")
    output = run("fit", [("W", "Size", "Price"), *rows], *columns)
    assert f"{np.polyfit(size, price, 1, w=np.sqrt(weights))[0]:.9g}" in output


def test_a_narrow_interval_keeps_its_digits(run):
    weights = [12000.2, 12000.4, 12000.5, 12000.8, 12000.9, 12001.2]
    output = run("fit", [("Batch", "Weight"), *enumerate(weights, 1)], "--predict", "4.5")
    assert f": {np.polyval(np.polyfit(range(1, 7), weights, 1), 4.5):,.2f} (95%" in output


def test_two_prices_are_warned_of_before_anything_else(run):
    walks = 100 + np.random.default_rng(3).normal(0.2, 1, (200, 2)).cumsum(axis=0)
    lines = run("fit", [("SPY", "ACME"), *walks.tolist()]).splitlines()
    first = next(line for line in lines if line.startswith("Problem"))
    assert first.startswith("Problem: shared trend")
    assert "percentage returns" in first


def weeks(shop):
    rows = zip(shop.dates[1:], shop.outcome[1:], shop.spend[1:], strict=True)
    return [("Week", "Revenue", "Search", "TV"), *((iso(d), y, *x) for (d,), (y,), x in rows)]


def test_a_paused_channel_restarts_only_if_it_clearly_pays(run):
    shop = Shop()
    shop.amounts[-13:] = [150.0, 0.0]
    changes = (returns_of(shop.amounts) - shop.returns).sum(axis=1)
    shop.outcome[1:] = (shop.outcome[1:] + changes[:, None]).tolist()
    shop.spend[1:] = shop.amounts.tolist()
    arguments = ("roi", weeks(shop), "--y", "Revenue", "--spend", "Search", "TV", "--dates", "Week")
    assert "It restarts TV" in run(*arguments, "--options", "margin=90%")
    assert "restarts" not in run(*arguments, "--options", "margin=20%")


def test_a_budget_doesn_t_hide_that_dates_are_needed(run):
    arguments = ("--y", "Revenue", "--spend", "Search", "TV", "--budget", "150")
    assert "give their dates" in run("roi", weeks(Shop()), *arguments)


def test_a_terminal_is_shown_progress_and_is_left_clean(capsys, monkeypatch):
    Path("data.csv").write_text("x,y\n1,2\n2,4\n3,7\n")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    main(["fit", "data.csv"])
    lines = [line.split("...")[0].strip() for line in capsys.readouterr().err.split("\r")]
    assert list(dict.fromkeys(lines)) == ["Reading data.csv", "Fitting", "Writing the report", ""]
