"""One pair of groups in a sentence, with its own figures and range."""

import math

from fairness.core.evidence.disparities import Disparity
from fairness.core.evidence.intervals import Interval
from fairness.core.goal import Rate
from fairness.views.text import words
from fairness.wording import Wording

# The slots that say what happens to the people that a rate counts, and to the others.
_FATES: dict[Rate, tuple[str, str]] = {
    "tpr": ("selected", "missed"),
    "fpr": ("wrongly_flagged", "not_selected"),
    "selection_rate": ("selected", "not_selected"),
}


def fate(disparity: Disparity, wording: Wording) -> str:
    return wording.slots[_FATES[disparity.rate][disparity.is_complement]]


def whose_rate(rate: Rate, wording: Wording) -> str:
    """The people that a rate is a share of, to follow a group's name."""
    outcomes = {"tpr": wording.positive, "fpr": wording.negative}
    return f" who {outcomes[rate]}" if rate in outcomes else ""


def shares_clause(disparity: Disparity, wording: Wording) -> str:
    more, less = map(words.percent, disparity.shares)
    who, other = (wording.members(name) for name in (disparity.group, disparity.against))
    return (
        f"{more} of {who}{whose_rate(disparity.rate, wording)} are {fate(disparity, wording)}, "
        f"against {less} of {other}"
    )


def difference_clause(disparity: Disparity, wording: Wording, margin: float) -> str:
    return (
        f"{shares_clause(disparity, wording)}. That gap is somewhere from "
        f"{points_range(disparity.interval, margin)} (95% confidence)"
    )


def ratio_clause(disparity: Disparity, wording: Wording) -> str:
    more, less = (_small_share(share) for share in disparity.shares)
    who, other = (wording.members(name) for name in (disparity.group, disparity.against))
    low, high = disparity.ratio_interval
    how_often = f"{times(disparity.ratio)} times as often as"
    ends = f"from {times(low)} to {times(high)}" if math.isfinite(high) else f"above {times(low)}"
    return (
        f"{who}{whose_rate(disparity.rate, wording)} are {fate(disparity, wording)} "
        f"{how_often if math.isfinite(disparity.ratio) else 'more often than'} {other}, {more} "
        f"against {less}. That ratio is somewhere {ends} (95% confidence)"
    )


def times(ratio: float) -> str:
    """
    >>> times(9.01), times(2.04), times(2.46), times(123.4)
    ('9', '2.04', '2.5', '123')
    """
    digits = 0 if ratio >= 10 else 2 if abs(ratio - 2) < 0.1 else 1
    return f"{round(ratio, digits):,g}".replace("inf", "∞")


def points_range(interval: Interval, margin: float) -> str:
    """A difference's interval, with enough digits that no end seems to touch zero or the margin."""

    def shown(end: float) -> str:
        others = [mark for mark in (0, margin) if mark != end]
        apart = (d for d in range(1, 6) if all(round(100 * abs(end - m), d) for m in others))
        return words.number(100 * end, next(apart, 6)) if end else "0"

    return " to ".join(map(shown, interval)) + " points"


def _small_share(share: float) -> str:
    return words.percent(share, 2 if 0 < share < 0.005 else 1)
