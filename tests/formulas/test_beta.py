"""A beta from two downloads, through formulas, Python and the command line."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import sheetfit
from sheetfit.cells.errors import VALUE, CellError
from sheetfit.formulas import evaluate
from sheetfit.hosts.cli.main import main
from tests.support.data import column, grid, serials
from tests.support.readers import validation_errors
from tests.support.tables import as_table

RANDOM = np.random.default_rng(5)
DAYS = pd.bdate_range("2021-01-04", "2024-12-20")
MOVES = RANDOM.normal(0, 0.01, len(DAYS))
MARKET = pd.Series(4000 * np.exp(MOVES.cumsum()), DAYS, name="Index").sample(
    frac=0.96, random_state=0
)
STOCK = pd.Series(50 * np.exp((1.3 * MOVES + RANDOM.normal(0, 0.01, len(DAYS))).cumsum()), DAYS)
STOCK = STOCK.rename("Acme").sample(frac=0.96, random_state=1).sort_index(ascending=False)


def beta(stock=STOCK, market=MARKET, options=None):
    ranges = [(column("Date", *serials(own.index)), grid(own)) for own in (stock, market)]
    return evaluate("LR_BETA", *ranges[0], *ranges[1], options)


def expected(rule="ME", periods=12, free=0.0, stock=STOCK):
    both = pd.concat([stock, MARKET], axis=1, sort=True).dropna()
    returns = (both.resample(rule).last() if rule else both).pct_change().dropna() - free / periods
    fit = sm.OLS(returns.iloc[:, 0], sm.add_constant(returns.Index)).fit()
    slope, alpha = fit.params.Index, fit.params.const * periods
    return [
        len(returns),
        slope,
        *fit.conf_int().loc["Index"],
        slope * 2 / 3 + 1 / 3,
        alpha,
        fit.rsquared,
    ]


@pytest.mark.parametrize(
    ("options", "oracle"),
    [
        (None, ()),
        ("frequency=weekly, risk_free=4%", ("W", 52, 0.04)),
        ("frequency=Daily, risk_free=-0.005", (None, 252, -0.005)),
    ],
)
def test_it_is_the_slope_of_returns_between_shared_dates(options, oracle):
    assert_allclose(as_table(beta(options=options)).loc["Acme"], expected(*oracle))


def test_no_return_crosses_a_missing_month_and_an_asset_fails_alone():
    halted = STOCK.where(STOCK.index.strftime("%Y%m") != "202206").rename("Halted")
    prices = pd.concat(
        [STOCK, halted, STOCK.where(STOCK.index > "2024-11-15").rename("New")], axis=1
    )
    table = as_table(beta(prices))
    assert_allclose(table.loc["Halted"], expected(stock=halted))
    assert table.Observations.tolist() == [47, 45, 1]
    assert table.Beta.isna().tolist() == [False, False, True]


@pytest.mark.parametrize(
    ("stock", "options", "words"),
    [
        (STOCK.pct_change().dropna(), None, "use LR_EACH"),
        (STOCK.resample("ME").last(), "frequency=daily", "too far for daily returns"),
        (STOCK.set_axis(STOCK.index - pd.DateOffset(years=20)), None, "share only 0 dates"),
        (pd.concat([STOCK, STOCK[:1] * 2]), None, "two different prices"),
        (STOCK.resample("MS").last(), None, "dated by its first day"),
        (STOCK.resample("W-MON", label="left", closed="left").last(), None, "by its first day"),
        (STOCK, "risk_free=0.5", "a yearly rate"),
    ],
)
def test_refusals(stock, options, words):
    assert words in beta(stock, options=options).reason


def test_prices_in_place_of_dates_are_refused():
    dates, prices = column("Date", *serials(STOCK.index)), grid(STOCK)
    assert evaluate("LR_BETA", prices, dates, prices, dates) == CellError(VALUE)


def test_ranges_with_no_price_are_refused():
    assert evaluate("LR_BETA", [[0.0]], [[None]], [[0.0]], [[0.0]]).reason


def test_python_takes_the_dates_from_each_index():
    assert_allclose(sheetfit.beta(STOCK, MARKET).table().loc["Acme"], expected())


def test_a_split_is_named_in_the_title():
    assert "split" not in sheetfit.beta(STOCK, MARKET).summary().splitlines()[0]
    split = STOCK.where(STOCK.index < "2023-03-15", STOCK / 4)
    assert "unless a share split has upset it" in sheetfit.beta(split, MARKET).summary()


@pytest.fixture
def downloads(tmp_path):
    quotes = pd.DataFrame(
        {"Open": STOCK * 0.9, "Close": STOCK + 5, "Adj Close": STOCK, "Volume": 7}
    )
    quotes.rename_axis("Date").to_csv(tmp_path / "ACME.csv", date_format="%m/%d/%Y")
    MARKET.rename("Close").rename_axis("Datum").to_csv(tmp_path / "SPX.csv", sep=";", decimal=",")
    return ["beta", *(str(tmp_path / name) for name in ("ACME.csv", "SPX.csv"))]


def test_the_command_finds_the_adjusted_close_in_each_download(downloads, capsys):
    assert main([*downloads, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert list(found["assets"][0].values())[1:] == pytest.approx(expected())
    assert found["finding"].startswith(f"ACME has a beta of {expected()[1]:.2f} against SPX")


def test_the_command_takes_one_table(tmp_path, capsys):
    table = pd.concat([MARKET, STOCK, (STOCK**2).rename("Bold")], axis=1, sort=True)
    table.rename_axis("Date").to_csv(tmp_path / "prices.csv")
    assert main(["beta", str(tmp_path / "prices.csv")]) == 0
    assert f"beta runs from {expected()[1]:.2f} for Acme to " in capsys.readouterr().out


@pytest.mark.validator
def test_the_report_is_valid_open_xml(tmp_path):
    for prices in (STOCK, pd.concat([STOCK, (STOCK**2).rename("=Bold")], axis=1)):
        assert validation_errors(sheetfit.beta(prices, MARKET).report(tmp_path / "r.xlsx")) == []
