"""Impact ratios as people read them."""

import numpy as np

from fairness.core.evidence.disparities import Disparity
from fairness.core.evidence.intervals import Interval
from fairness.core.evidence.ratios import FOUR_FIFTHS, Impact
from fairness.views.text import words
from fairness.wording import Wording


def ratio_text(ratio: float, minimum: float | None = None) -> str:
    """Two decimals, or as many as it takes not to seem to reach a limit that it misses.

    >>> ratio_text(5 / 9), ratio_text(0.7996), ratio_text(0.8), ratio_text(0.8951, 0.9)
    ('0.56', '0.7996', '0.80', '0.895')
    """
    ratio, marks = round(ratio, 9), (FOUR_FIFTHS, minimum or FOUR_FIFTHS)
    true_to = (d for d in range(2, 10) if all((round(ratio, d) < m) == (ratio < m) for m in marks))
    return f"{ratio:,.{next(true_to)}f}".replace("inf", "∞")


def ratio_range(interval: Interval, minimum: float | None = None) -> str:
    return " to ".join(ratio_text(end, minimum) for end in interval)


def ratio_cell(ratio: float, minimum: float | None = None) -> str:
    return ratio_text(ratio, minimum) + " *" * (round(ratio, 9) < FOUR_FIFTHS)


def impact_reason(impact: Impact, minimum: float | None, wording: Wording, favour: str) -> str:
    """The pair whose ratio is surest to be low. ``favour`` is the decision, as "were selected"."""
    if impact.leading is None:
        return "no two groups have the favourable decision to compare."
    _, pair = impact.leading
    who, other = (wording.members(name) for name in (pair.against, pair.group))
    ratio, interval = impact_ratio(pair)
    better, worse = map(words.percent, pair.shares)
    said = (
        f"{who} {favour} {ratio_text(ratio, minimum)} times as often as {other}, {worse} against "
        f"{better}. That ratio is somewhere from {ratio_range(interval, minimum)} (95% confidence)"
    )
    if minimum is None:
        return f"{said}."
    against = {
        "within": "and none is under the {:g} required",
        "exceeds": "less than the {:g} required",
        "undecided": "which may or may not reach the {:g} required",
    }
    verdict = impact.verdict(minimum)
    if verdict == "undecided" and interval[0] >= minimum:
        return f"{said}. Other groups are too small to be shown to reach the {minimum:g} required."
    return f"{said}, {against[verdict].format(minimum)}."


def impact_ratio(pair: Disparity) -> tuple[float, Interval]:
    """The worse-treated group's rate over the other's, and its range."""
    low, high = pair.ratio_interval
    with np.errstate(divide="ignore"):
        ratio, least, most = (1 / np.array([pair.ratio, high, low])).tolist()
    return ratio, (least, most)
