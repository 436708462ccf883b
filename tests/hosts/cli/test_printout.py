"""The printout names whatever makes its figures differ from an ordinary fit's."""

import re
from pathlib import Path

import pytest
import statsmodels.api as sm

from sheetfit.hosts.cli.main import main

X = list(range(1, 41))
Y = [50 + x + x * x % 7 for x in X]


@pytest.fixture
def printed(capsys):
    Path("data.csv").write_text("x,y\n" + "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True)))

    def run(options):
        assert main(["fit", "data.csv", "--options", options]) == 0
        return capsys.readouterr().out

    return run


def test_an_uncentred_r2_is_named(printed):
    (shown,) = re.findall(r"(?m)^R² \(uncentred\) +(\S+)$", printed("intercept=false"))
    assert float(shown) == pytest.approx(sm.OLS(Y, X).fit().rsquared, abs=1e-10)
    assert re.findall("uncentred|Standard errors:", printed("intercept=true")) == []


@pytest.mark.parametrize(("option", "lags", "said"), [("", 3, "3 lags"), (", lags=1", 1, "1 lag")])
def test_newey_west_is_named_with_the_lags_that_were_used(printed, fit, option, lags, said):
    assert f"Standard errors: Newey-West, with {said}." in printed(f"errors=newey-west{option}")
    result = fit(Path("data.csv"), "--options", f"errors=newey-west{option}")
    settings = {"maxlags": lags, "use_correction": True}
    expected = sm.OLS(Y, sm.add_constant(X)).fit(cov_type="HAC", cov_kwds=settings)
    assert result["standard_errors"]["x"] == pytest.approx(expected.bse[1])
    assert (result["errors"], result["lags"]) == ("newey-west", lags)


def test_other_robust_errors_are_named(printed):
    assert "Standard errors: HC3" in printed("errors=hc3")
