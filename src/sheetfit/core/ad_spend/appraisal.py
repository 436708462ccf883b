"""A fitted model, with the rival fits that apply if spend follows demand or curves are in doubt.

History alone can't say which of them is right, so a claim must hold in all of them.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sheetfit.core.ad_spend.baseline import Baseline
from sheetfit.core.ad_spend.demand import shared_movement, tracks_outcome
from sheetfit.core.ad_spend.estimation import Estimate, as_model, settled, with_channels_fitted
from sheetfit.core.ad_spend.experiments import Check, checked_against
from sheetfit.core.ad_spend.history import History
from sheetfit.core.ad_spend.model import AdSpendModel
from sheetfit.core.ad_spend.priors import priors_for, varying_channels
from sheetfit.core.ad_spend.selection import concave_estimate, fits_with_any_s_curves
from sheetfit.core.arrays import Floats, Mask, quiet_arithmetic
from sheetfit.core.distributions import critical_t


@dataclass(frozen=True, eq=False)
class Appraisal:
    # The model whose estimates are shown.
    model: AdSpendModel
    # The naive fit, which takes every untested channel at its word, and then any rivals.
    fits: list[AdSpendModel]
    # For each channel and then their total: whether its spend tracks the outcome, with no test.
    tracks: Mask
    moves_together: bool
    # One for each experiment.
    checks: list[Check]
    # The channels whose size comes from experiments alone.
    rests_on_test: Mask

    @cached_property
    def credits_nearly_all(self) -> bool:
        """Whether ads get almost the whole outcome, which suggests that they get too much."""
        baseline, returns = self.model.split_of_fit()
        credited = returns[:, ~self.tracks[:-1]].sum()
        return bool(credited > 0.9 * (returns.sum() + baseline.sum()) > 0)

    def bounds(
        self, measure: Callable[[AdSpendModel], tuple[Floats, Floats]], level: float
    ) -> tuple[Floats, Floats]:
        """The interval that holds every fit's own. `measure` gives estimates and their errors."""
        ends = []
        for fit in self.fits:
            estimates, errors = measure(fit)
            margins = critical_t(level, fit.freedom) * errors
            ends += [estimates - margins, estimates + margins]
        if self.model is not self.fits[0]:
            ends.append(measure(self.model)[0])
        return np.min(ends, axis=0), np.max(ends, axis=0)


@quiet_arithmetic()
def appraise(history: History, is_linear: bool) -> Appraisal:
    varies, is_tested = varying_channels(history), history.is_tested
    joint = concave_estimate(replace(history, experiments=()), is_linear, varies)
    columns, spend = joint.baseline_columns, history.spend
    followers = varies & [tracks_outcome(history, columns, own) for own in spend.T]
    shared = shared_movement(history, columns, varies)
    is_doubted = shared is not None or bool(followers.any())

    checks, rests_on_test = [], is_tested & (followers | ~varies | (shared is not None))
    if history.experiments:
        checks = checked_against(as_model(joint), history.experiments)
        rests_on_test[[check.experiment.channel for check in checks if check.disagrees]] = True
        # Such a spend is its own control, so that the demand which it follows has somewhere to go.
        demand = spend[:, rests_on_test & varies]
        joint = concave_estimate(history, is_linear, varies | is_tested, demand)
        # The noise sets the history's weight against a test's, so it must be fully settled.
        joint = settled(joint, [joint.baseline])

    # Spend that follows demand mimics an S, as its largest weeks seem to pay best.
    fits = [as_model(joint)] if is_doubted else fits_with_any_s_curves(joint)
    model = fits[0]
    if shared is not None:
        fits.append(as_model(_controlled(joint, shared)))
    if followers.any():
        fits.append(as_model(_without_followers(joint, followers)))
        model = _with_followers_last(fits[-1], followers & ~is_tested)
    # A sum swings less than its parts, so alone it would often be doubted.
    untested = spend[:, varies & ~is_tested].sum(axis=1)
    total_tracks = is_doubted and tracks_outcome(history, columns, untested)
    tracks = np.append(followers & ~is_tested, total_tracks)
    return Appraisal(model, fits, tracks, shared is not None, checks, rests_on_test)


def _controlled(state: Estimate, shared: Floats) -> Estimate:
    """The fit with the channels' shared movement as one more control."""
    baseline = state.baseline.with_demand(state.history, shared[:, None])
    return settled(replace(state, baseline=baseline), [baseline])


def _without_followers(joint: Estimate, followers: Mask) -> Estimate:
    """Fit the other channels alone. A follower brings what a test found, or else nothing."""
    history, is_known = joint.history, followers & joint.history.is_tested
    known = joint.response.returns(history.spend)[:, is_known].sum(axis=1)
    experiments = tuple(each for each in history.experiments if not followers[each.channel])
    rest = replace(history, outcome=history.outcome - known, experiments=experiments)
    others = concave_estimate(rest, joint.priors.form.is_linear, joint.priors.channels & ~followers)
    return replace(
        others, history=history, response=others.response.mixed(joint.response, is_known)
    )


def _with_followers_last(model: AdSpendModel, followers: Mask) -> AdSpendModel:
    """Fit the followers to what the baseline and the other channels leave.

    Fitted together, a follower takes their credit, as all that raises demand raises its spend.
    Only the estimates change, since intervals come from the other fits.
    """
    history, rows = model.history, model.history.fitted_rows
    left = np.full(len(history.outcome), np.nan)
    left[rows] = model.residuals
    rest = replace(history, outcome=left, controls=history.controls[:, :0], experiments=())
    priors = priors_for(history, followers, model.form)
    level = Baseline(len(left), history.days)
    own = with_channels_fitted(Estimate(rest, priors, priors.start, level, model.noise)).response
    response = model.response.mixed(own, followers)
    gained = (response.returns(history.spend) - model.response.returns(history.spend))[rows].sum(
        axis=1
    )
    # The baseline's first column is its level, which gives up what the followers gain.
    coefficients = model.baseline_coefficients.copy()
    coefficients[0] -= gained.mean()
    residuals = model.residuals - (gained - gained.mean())
    return replace(
        model, response=response, baseline_coefficients=coefficients, residuals=residuals
    )
