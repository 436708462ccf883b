"""The option that a user meant, by its spelling or by what other programs call it."""

import difflib
from collections.abc import Collection

from sheetfit.core.names import name_key

# Each option, or option and value, with other words for it.
_OTHER_WORDS = {
    "intercept": "const constant cons origin zero nointercept fit_intercept",
    "degree": "order poly polynomial power quadratic cubic curve",
    "log": "ln logs logarithm transform elasticity",
    "omit": "drop exclude ignore without remove skip",
    "categories": "category categorical factor factors dummy dummies",
    "weights": "weight weighted wls",
    "interact": "interaction interactions product multiply cross times",
    "time": "date period sort timeline",
    "lag": "shift delay lagged offset",
    "change": "diff difference differences returns return growth delta pct_change",
    "cluster": "clustered clusters clusterby group groups",
    "absorb": "fe fixed fixedeffects fixed_effects fixef effects panel entity",
    "baseline": "base reference ref",
    "labels": "label name names id",
    "method": "model estimator type family solver regression",
    "method=robust": "robust outliers outlier resistant huber rlm",
    "method=logistic": "logistic logit binary binomial probit",
    "method=ridge": "ridge regularize regularise shrink",
    "penalty": "lambda l2 regularization regularisation",
    "select": "stepwise lasso auto best choose selection",
    "holdout": "test testsize test_size split validate validation cv",
    "errors": "se stderr vcov cov covariance cov_type hac hc white",
    "level": "confidence conf ci alpha significance",
    "term": "x column variable slope",
    "periods": "horizon ahead",
    "frequency": "freq interval per periodicity",
    "risk_free": "rf rate riskfree risk-free",
}
_MEANT = {word: option for option, words in _OTHER_WORDS.items() for word in words.split()}


def suggestion(name: str, allowed: Collection[str]) -> str | None:
    """`name` is in lower case. None where nothing is near in spelling or in meaning."""
    known = {word: meant for word, meant in _MEANT.items() if meant.partition("=")[0] in allowed}
    known |= {option: option for option in allowed}
    nearest = difflib.get_close_matches(name[:100], known, n=1, cutoff=0.72)
    return known[nearest[0]] if nearest else None


def meant_by_value(name: str, text: str, allowed: Collection[str]) -> str | None:
    """What a value that its option refuses may stand for, as method=logit and lags=GDP:2 do."""
    if name == "lags" and ":" in text:
        return "the option lag"
    meant = suggestion(name_key(text), allowed) if name in ("method", "errors") else None
    return None if meant == name else meant and (meant if "=" in meant else f"the option {meant}")
