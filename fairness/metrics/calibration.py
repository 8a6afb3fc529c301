"""A group's calibration curve: the observed outcome rate by score, computed from its ROC curve."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fairness.arrays import Floats
from fairness.metrics.curves import Curve
from fairness.metrics.evaluation import Confusion
from fairness.metrics.intervals import Interval

_MOST_BINS = 10
# The smallest bin. A smaller one would be noisy, and could disclose individuals' outcomes.
FEWEST_PEOPLE = 20


class Bin(NamedTuple):
    """People with neighbouring scores: their mean score, and the share who have the outcome."""

    score: float
    people: float
    share: float
    interval: Interval


def calibration(curve: Curve) -> list[Bin]:
    """Up to ten bins, from high scores to low. Tied scores share a bin."""
    return [_bin(curve, start, end) for start, end in pairwise(_edges(curve))]


def _edges(curve: Curve) -> list[int]:
    """The vertices that bound the bins: a blend of equal-count and equal-width binning.

    Scores often crowd at one end, where either alone would hide part of the curve.
    """
    people = curve.tp + curve.fp
    size = curve.effective_positives + curve.effective_negatives
    if curve.sampling is not None and curve.sampling.person is not None:
        size = min(size, int(curve.sampling.person.max()) + 1)
    count = min(int(size // FEWEST_PEOPLE), _MOST_BINS)
    if count == 0:
        return []
    fewest, edges = FEWEST_PEOPLE * curve.people / size, [0]
    fall = np.append(0.0, curve.cutoffs[1] / 2 - curve.cutoffs[1:] / 2)
    progress = people / curve.people + fall / (fall[-1] or 1)
    for edge in np.searchsorted(progress, np.arange(1, count) * progress[-1] / count):
        if min(people[edge] - people[edges[-1]], curve.people - people[edge]) >= fewest:
            edges.append(int(edge))
    return [*edges, len(people) - 1]


def _bin(curve: Curve, start: int, end: int) -> Bin:
    tp, fp = curve.tp[start : end + 1], curve.fp[start : end + 1]
    score = np.average(curve.cutoffs[start + 1 : end + 1], weights=np.diff(tp + fp))
    positives, negatives = float(tp[-1] - tp[0]), float(fp[-1] - fp[0])
    # The share with the outcome is the precision of selecting this bin alone.
    alone = Confusion(
        positives,
        negatives,
        curve.positives - positives,
        curve.negatives - negatives,
        curve.effective_positives,
        curve.effective_negatives,
        curve.scatter_at(_only(start, end, len(curve.cutoffs) - 1)) if curve.sampling else None,
    )
    rate, interval = alone.precision, alone.interval("precision")
    assert rate is not None and interval is not None
    return Bin(float(score), positives + negatives, rate, interval)


def _only(start: int, end: int, scores: int) -> Floats:
    """A chance for each distinct score that selects only those from ``start`` to ``end``."""
    return np.repeat([0.0, 1.0, 0.0], [start, end - start, scores - end])
