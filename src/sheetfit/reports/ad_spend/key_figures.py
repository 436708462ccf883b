"""The four figures at the head of the Ad spend ROI report."""

import numpy as np

from sheetfit.core.text import counted
from sheetfit.reports.ad_spend.wording import Wording, share
from sheetfit.reports.document import Figure, KeyFigure, KeyFigures


def key_figures(words: Wording) -> KeyFigures:
    """Returns are those of all channels if their total is measured, and else of those that are."""
    fit, evidence, name = words.fit, words.fit.evidence, words.outcome_heading
    history, is_measured = fit.ads.history, np.array(evidence.is_measured)
    spend = KeyFigure("Ad spend", words.spent(evidence.spend[-1]), words.span)
    outcome = float(history.outcome[history.fitted_rows].sum())
    count = KeyFigure("Channels measured", Figure(f"{is_measured.sum()} of {len(is_measured)}"))
    if not (evidence.is_total_measured or is_measured.any()):
        whole = KeyFigure(name, words.brought(outcome), "from all causes")
        current = KeyFigure(
            f"Spend {words.per_period}", words.spent(fit.current.sum()), current_basis(words)
        )
        return KeyFigures([spend, whole, current, count])

    is_whole = evidence.is_total_measured
    is_counted = fit.model.varies if is_whole else is_measured
    cost = evidence.spend[:-1] @ is_counted
    brought = (
        evidence.contribution[-1] if is_whole else evidence.contribution[:-1][is_counted].sum()
    )
    # Rows with no outcome have a return, but no part in the share.
    of_outcome = fit.model.split_of_fit()[1][:, is_counted].sum() / (outcome or np.nan)
    brought_note = f"from {counted(int(is_counted.sum()), 'measured channel')}"
    ratio_note, share_note = f"on {words.spent(cost).text} of spend", "from those channels alone"
    if is_whole:
        bounds = np.array([evidence.lower[-1], evidence.upper[-1]])
        brought_note = f"likely {' to '.join(words.brought(end, 2).text for end in bounds)}"
        ratio_note = f"likely {words.ratio_range(*bounds / cost)}"
        ends = (bounds * (of_outcome / brought if brought else 1 / outcome)).clip(0, 1)
        share_note = f"likely {ends[0]:.0%} to {ends[1]:.0%}"
    if margin := fit.spec.margin:
        ratio_note += f"; break-even {words.ratio(1 / margin / fit.value).text}"
    elif fit.value != 1:
        ratio_note += f"; each is worth {words.spent(fit.value).text}"
    ads_share = KeyFigure(f"Ads' share of {words.outcome.name}", share(of_outcome), share_note)
    return KeyFigures(
        [
            spend,
            KeyFigure(f"{name} from ads", words.brought(brought), brought_note),
            KeyFigure(
                words.ratio_name + ("" if is_whole else " where measured"),
                words.ratio(brought / cost),
                ratio_note,
            ),
            ads_share if outcome > 0 and 0 <= of_outcome <= 1 else count,
        ]
    )


def current_basis(words: Wording) -> str:
    history = words.fit.ads.history
    if words.is_from_today:
        return f"the mean of the last {counted(history.quarter, history.unit)}"
    return f"the mean of all {history.unit}s"
