"""A fitted model, with the rival fits that apply if spend follows demand.

History alone can't say which of them is right, so a claim must hold in all of them.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from sheetfit.core.ad_spend.demand import shared_movement, tracks_outcome
from sheetfit.core.ad_spend.estimation import Estimate, as_model, settled, with_channels_fitted
from sheetfit.core.ad_spend.history import History
from sheetfit.core.ad_spend.model import AdSpendModel
from sheetfit.core.ad_spend.priors import priors_for, varying_channels
from sheetfit.core.ad_spend.response import parameters_of
from sheetfit.core.ad_spend.selection import concave_estimate, fits_with_any_s_curves
from sheetfit.core.arrays import Floats, Mask, quiet_arithmetic
from sheetfit.core.distributions import critical_t


@dataclass(frozen=True, eq=False)
class Appraisal:
    # The model whose estimates are shown.
    model: AdSpendModel
    # The naive fit, which takes every channel at its word, and then any rivals.
    fits: list[AdSpendModel]
    # For each channel and then their total: whether its spend tracks the outcome.
    tracks: Mask
    moves_together: bool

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
    varies = varying_channels(history)
    joint = concave_estimate(history, is_linear, varies)
    columns, spend = joint.baseline_columns, history.spend
    followers = varies & [tracks_outcome(history, columns, own) for own in spend.T]
    shared = shared_movement(history, columns, varies)
    # Spend that follows demand mimics an S, as its largest weeks seem to pay best.
    is_doubted = shared is not None or followers.any()
    fits = [as_model(joint)] if is_doubted else fits_with_any_s_curves(joint)
    model = fits[0]
    if shared is not None:
        fits.append(as_model(_controlled(joint, shared)))
    if followers.any():
        others = concave_estimate(history, is_linear, varies & ~followers)
        fits.append(as_model(others))
        model = as_model(_with_followers_last(others, varies, followers))
    # A sum swings less than its parts, so alone it would often be doubted.
    total_tracks = is_doubted and tracks_outcome(history, columns, spend[:, varies].sum(axis=1))
    return Appraisal(model, fits, np.append(followers, total_tracks), shared is not None)


def _controlled(state: Estimate, shared: Floats) -> Estimate:
    """The fit with the channels' shared movement as one more control."""
    demand = np.zeros(len(state.history.outcome))
    demand[state.history.fitted_rows] = shared
    baseline = replace(state.baseline, demand=tuple(demand.tolist()))
    return settled(replace(state, baseline=baseline), [baseline])


def _with_followers_last(others: Estimate, varies: Mask, followers: Mask) -> Estimate:
    """Fit the followers to what the other channels leave.

    Fitted together, a follower takes their credit, as the demand that they raise raises its spend.
    """
    priors = priors_for(others.history, varies, others.priors.form)
    is_own = parameters_of(followers)
    parameters = np.where(is_own, priors.start.parameters, others.response.parameters)
    start = replace(others.response, parameters=parameters)
    pinned = replace(priors, is_free=priors.is_free & is_own)
    fitted = with_channels_fitted(replace(others, priors=pinned, response=start))
    return replace(fitted, priors=priors)
