from dataclasses import dataclass, replace

import numpy as np
import pytest

from sheetfit.analyses.ad_spend.result import analyse_ad_spend
from sheetfit.cells.options.specs import AdSpendSpec
from sheetfit.core.ad_spend import estimation
from sheetfit.core.ad_spend.appraisal import appraise
from sheetfit.core.ad_spend.history import Experiment
from sheetfit.core.ad_spend.noise import Noise
from sheetfit.core.ad_spend.objective import (
    Ceiling,
    Likelihood,
    Measurement,
    NormalPrior,
    Trial,
    evidence_terms,
)
from sheetfit.core.ad_spend.priors import Form, priors_for
from sheetfit.core.ad_spend.response import DELAY, TOE
from tests.support.shop import Shop


@pytest.fixture(scope="module")
def model():
    shop = Shop(weeks=60)
    return analyse_ad_spend(shop.outcome, shop.spend, shop.dates, None, AdSpendSpec()).model


def test_each_terms_gradient_is_that_of_its_residuals(model):
    history, rows = model.history, model.history.fitted_rows
    response = model.response.having(DELAY, [0.7, 2.2]).having(TOE, [0.4, 0.9])
    priors = priors_for(history, model.varies, Form(peaks_late=True, s_shaped=(0, 1)))
    noise = Noise(rows, 0.4, 3.0, np.where(rows % 9, 1.0, 0.2))
    test = Measurement(Experiment(1, np.arange(60) > 40, 2.0, 0.3))
    level = np.full((len(history.fitted_rows), 1), len(history.fitted_rows) ** -0.5)
    for term in (Likelihood(noise, level), NormalPrior(priors), Ceiling(0.0, 2.0), test):

        def at(shift, term=term):
            moved = replace(response, parameters=response.parameters + shift)
            return term.residuals(Trial(history, moved, priors.is_free))

        steps = 1e-5 * np.eye(len(priors.is_free))[priors.is_free]
        differences = np.array([(at(step) - at(-step)) / 2e-5 for step in steps]).T
        gradient = term.gradient(Trial(history, response, priors.is_free))
        assert gradient == pytest.approx(differences, rel=1e-4, abs=1e-5)


@dataclass
class KnownTotal:
    """An experiment that measured the total return."""

    total: float
    error: float

    def residuals(self, trial):
        return np.array([trial.returns.sum() - self.total]) / self.error

    def gradient(self, trial):
        return trial.jacobian.sum(axis=0, keepdims=True) / self.error


def test_one_more_term_moves_the_estimate_and_narrows_its_interval(model, monkeypatch):
    (*_, total), (*_, error) = model.contributions(model.history.is_recorded)
    known = KnownTotal(total + error, error / 100)
    monkeypatch.setattr(estimation, "evidence_terms", lambda *a: [*evidence_terms(*a), known])
    (*_, new_total), (*_, new_error) = appraise(model.history, False).model.contributions(
        model.history.is_recorded
    )
    assert new_total == pytest.approx(known.total, abs=known.error)
    assert new_error < error / 10
