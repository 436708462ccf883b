"""What a statsmodels user would write in place of each LR_ function, given the same lists."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from statsmodels.regression.rolling import RollingOLS
from statsmodels.stats import diagnostic, stattools
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.tsa.exponential_smoothing.ets import ETSModel


def fit(y: Any, x: Any, errors: str = "nonrobust") -> Any:
    return sm.OLS(np.asarray(y, float), sm.add_constant(np.asarray(x, float))).fit(cov_type=errors)


def _inflation(result: Any) -> list[float]:
    design = result.model.exog
    return [variance_inflation_factor(design, term) for term in range(1, design.shape[1])]


def _figures(result: Any) -> object:
    return result.params, result.bse, result.rsquared


def _terms(result: Any) -> object:
    return result.params, result.bse, result.pvalues, result.conf_int()


def estimates(y: Any, x: Any) -> object:
    return _figures(fit(y, x))


def below_header(y: Any, x: Any) -> object:
    y, x = (np.asarray(cells[1:], float) for cells in (y, x))
    return _figures(sm.OLS(y, sm.add_constant(x), missing="drop").fit())


def predictions(y: Any, x: Any) -> object:
    return fit(y, x).fittedvalues[:, None].tolist()


def intervals(y: Any, x: Any) -> object:
    found = fit(y, x).get_prediction()
    return np.column_stack([found.predicted_mean, found.conf_int(obs=True)]).tolist()


def coefficients(y: Any, x: Any, errors: str = "nonrobust") -> object:
    result = fit(y, x, errors)
    return _terms(result), _inflation(result)


def statistics(y: Any, x: Any) -> object:
    result = fit(y, x)
    errors = abs(result.resid).mean(), (result.get_influence().resid_press ** 2).mean()
    return result.rsquared_adj, result.f_pvalue, result.aic, result.bic, errors


def summary(y: Any, x: Any) -> object:
    result = fit(y, x)
    return _terms(result), result.rsquared_adj, result.f_pvalue, result.ess


def cubic(y: Any, x: Any) -> object:
    columns = np.asarray(x, float)
    return _terms(fit(y, np.hstack([columns, columns**2, columns**3])))


def categories(y: Any, x: Any) -> object:
    return _terms(fit(y, pd.get_dummies(pd.DataFrame(x), drop_first=True)))


def residuals(y: Any, x: Any) -> object:
    result = fit(y, x)
    rows = result.get_influence()
    columns = [result.fittedvalues, result.resid, rows.resid_studentized, rows.hat_matrix_diag]
    return np.column_stack([*columns, rows.cooks_distance[0]]).tolist()


def checks(y: Any, x: Any) -> object:
    result = fit(y, x)
    return (
        diagnostic.linear_reset(result),
        _inflation(result),
        diagnostic.normal_ad(result.resid),
        diagnostic.het_breuschpagan(result.resid, result.model.exog),
        stattools.durbin_watson(result.resid),
        result.get_influence().cooks_distance,
    )


def comparison(y: Any, x: Any) -> object:
    y, x = np.asarray(y, float), np.asarray(x, float)
    rivals = [(a, b) for a in (y, np.log(y)) for b in (x, np.log(x))]
    rivals += [(y, np.hstack([x, x**2])), (y, np.hstack([x, x**2, x**3]))]
    rivals += [(y, np.delete(x, column, axis=1)) for column in range(x.shape[1])]
    fits = [fit(*rival) for rival in rivals]
    return [(f.rsquared_adj, (f.get_influence().resid_press ** 2).mean()) for f in fits]


def rolling(y: Any, x: Any, window: int) -> object:
    return _figures(RollingOLS(np.asarray(y), sm.add_constant(np.asarray(x)), window).fit())


def by_group(y: Any, x: Any, groups: Any) -> object:
    y, design = np.asarray(y), sm.add_constant(np.asarray(x))
    rows = pd.Series(y[:, 0]).groupby(np.asarray(groups)[:, 0]).indices.values()
    return [_figures(sm.OLS(y[own], design[own]).fit()) for own in rows]


def each(ys: Any, x: Any) -> object:
    design = sm.add_constant(np.asarray(x))
    return [_figures(sm.OLS(y, design).fit()) for y in np.asarray(ys).T]


def forecast(y: Any, dates: Any, periods: int) -> object:
    """A damped trend with a season of the week or the year, and no choice among models."""
    history, season = pd.Series(np.ravel(y)), 7 if dates[1][0] - dates[0][0] == 1 else 52
    with warnings.catch_warnings(record=True):
        result = ETSModel(history, "add", "add", True, "add", season).fit(disp=False)
    return result.get_prediction(len(y), len(y) + periods - 1).summary_frame()


def pivot(days: Any, channels: Any, amounts: Any, weeks: Any) -> object:
    day, channel, amount = ([row[0] for row in rows] for rows in (days, channels, amounts))
    frame = pd.DataFrame({"day": day, "channel": channel, "amount": amount})
    frame["week"] = (frame["day"] - weeks[0][0]) // 7
    return frame.pivot_table("amount", "week", "channel", "sum", fill_value=0).to_numpy().tolist()
