"""Why a person is selected or not, in words."""

import math

import numpy as np

from fairness.core.decisions import Decisions
from fairness.core.levels import span_of
from fairness.core.precision import shortened
from fairness.core.rules import Rules
from fairness.core.scorecard.reasons import adjusted_reasons
from fairness.core.staircase import Staircase
from fairness.wording import DEFAULT_WORDING, Wording


def reasons(policy: Rules, decisions: Decisions) -> list[str]:
    """A reason for each row, including those that were not decided."""
    found = decisions.membership
    groups = np.array(found.names)[found.group].tolist() if found else [""] * len(decisions.score)
    figures = (x.tolist() for x in (shortened(decisions.score), decisions.chance, decisions.draw))
    if policy.transforms_score:
        texts = adjusted_reasons(policy, decisions)
    else:
        texts = [reason(policy, *row) for row in zip(groups, *figures, strict=True)]
    for fault, rows in decisions.faults.items():
        for row in np.flatnonzero(rows):
            texts[row] = f"Not decided: {fault}."
    return texts


def reason(
    policy: Rules,
    group: str,
    score: float,
    chance: float,
    draw: float,
    wording: Wording = DEFAULT_WORDING,
) -> str:
    """Explain one decision: the score's band, the random draw if any, and the band's limits."""
    if math.isnan(chance):
        return ""
    whom = group if policy.uses_group else "everyone"
    if order := policy.score_order:
        shown, extent = order[int(score)], span_of(_words_with(policy, group, chance))
    else:
        shown, extent = _score_and_band(policy, group, score, chance)
    return f"{_outcome(shown, chance, draw, wording)} For {whom}, that band is scores {extent}."


def _outcome(score: str, chance: float, draw: float, wording: Wording) -> str:
    yes, no = wording.slots["selected"], wording.slots["not_selected"]
    start = f"Score {score}, in the"
    if chance in (0, 1):
        return f"{start} 'always' band: {yes}." if chance else f"{start} 'never' band: {no}."
    band = f"{start} {_percent(chance):g}% band"
    if math.isnan(draw):
        return f"{band}. Give an ID to see the draw."
    limit = _rounded(chance, draw)
    side, outcome = ("below", yes) if draw < chance else ("not below", no)
    return f"{band}; draw {_rounded(draw, limit):.15g}, which is {side} {limit:.15g}: {outcome}."


def _words_with(policy: Rules, group: str, chance: float) -> list[str]:
    """The levels of an ordinal score at which a group has this chance."""
    places = np.arange(len(policy.score_order), dtype=np.float64)
    chances = policy.staircase(group).chance(-places if policy.lower_is_positive else places)
    return [word for word, own in zip(policy.score_order, chances, strict=True) if own == chance]


def _score_and_band(policy: Rules, group: str, score: float, chance: float) -> tuple[str, str]:
    """The score and its band's limits as text, rounded without contradicting the decision."""
    sign = -1 if policy.lower_is_positive else 1
    start, end = (sign * cutoff + 0.0 for cutoff in _band(policy.staircase(group), chance))
    # A score within float32 rounding of the band's start is in the band, even if just below it.
    at_start = math.isclose(score, start, rel_tol=2**-23)
    if float(f"{score:.6g}") != score:
        score = _rounded(score, end, *([] if at_start else [start]), decimals=4)
    sides = ("at or below", "above") if policy.lower_is_positive else ("at or above", "below")
    ends = zip(sides, (score if at_start else start, end), strict=True)
    spans = [f"{side} {_rounded(at, score, 1):.15g}" for side, at in ends if math.isfinite(at)]
    return f"{score:.15g}", " and ".join(spans) or "of any size"


def _band(staircase: Staircase, chance: float) -> tuple[float, float]:
    """The lower and upper threshold of the scores whose chance rounds to the same percentage."""
    own = _percent(chance)
    steps = [(-math.inf, 0.0), *((cutoff, _percent(each)) for cutoff, each in staircase.steps)]
    start = next(cutoff for cutoff, percent in steps if percent == own)
    return start, next((cutoff for cutoff, percent in steps if percent > own), math.inf)


def _percent(chance: float) -> float:
    return _rounded(100 * chance, 100, decimals=0)


def _rounded(number: float, *others: float, decimals: int = 3) -> float:
    """Round to the fewest decimals that keep the number's order against 0 and ``others``.

    >>> _rounded(0.71534, 0.9), _rounded(0.71534, 0.7151)
    (0.715, 0.7153)
    """
    for places in range(decimals, 16):
        short = round(number, places)
        if all((short < x, short > x) == (number < x, number > x) for x in (0, *others)):
            return short
    return number
