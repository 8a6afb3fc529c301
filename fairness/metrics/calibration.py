"""Whether probabilities can be believed and are of use: calibration and net benefit."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fairness.arrays import Codes, Floats
from fairness.metrics.curves import Curve
from fairness.metrics.evaluation import Confusion
from fairness.metrics.intervals import Interval, limits

_MOST_BINS = 10
# The smallest bin. A smaller one would be noisy, and could disclose individuals' outcomes.
FEWEST_PEOPLE = 20
# A bin's noise depends on its people of the rarer outcome, so there are about this many in each.
_EVENTS_A_BIN = 15


class Bin(NamedTuple):
    """People with neighbouring scores: their mean score, and the share who have the outcome."""

    score: float
    people: float
    share: float
    interval: Interval


def are_probabilities(scores: Floats) -> bool:
    """Scores from 0 to 1, unless all are 0 or 1, as decisions are. NaN is ignored."""
    return bool(not ((scores < 0) | (scores > 1)).any() and ((scores > 0) & (scores < 1)).any())


def calibration(curve: Curve, min_cell: int = 0) -> list[Bin]:
    """Up to ten bins, from high scores to low. Tied scores share a bin.

    The bins are a blend of equal numbers of people and equal sums of scores. Where the outcome is
    rare, the first alone would hide the high scores, and the second the low ones.
    """
    fewest = max(FEWEST_PEOPLE, min_cell)
    if curve.headcount < fewest:
        return []
    events = min(curve.effective_positives, curve.effective_negatives)
    events *= min(1, curve.headcount / (curve.effective_positives + curve.effective_negatives))
    count = int(np.clip(events // _EVENTS_A_BIN, 2, _MOST_BINS))
    people = (curve.tp + curve.fp) / curve.people
    mass = np.append(
        0, np.cumsum(np.diff(people) * (curve.cutoffs[1:] / 2 - curve.cutoffs[-1] / 2))
    )
    progress = people + mass / (mass[-1] or 1)
    inner = np.searchsorted(progress, np.arange(1, count) * progress[-1] / count)
    edges = [0, *inner[_spaced(curve, inner, fewest)], len(people) - 1]
    return [_bin(curve, start, end) for start, end in pairwise(edges)]


def net_benefit(curve: Curve, cutoffs: Floats, min_cell: int = 0) -> tuple[Floats, Floats]:
    """Some of these falling cutoffs, and the net benefit at each (Vickers and Elkin, 2006).

    Those are kept that have ``min_cell`` people on either side, and since the last one kept.
    """
    vertices = curve.vertices(cutoffs)
    kept = _spaced(curve, vertices, min_cell)
    tp, fp, cutoffs = curve.tp[vertices[kept]], curve.fp[vertices[kept]], cutoffs[kept]
    return cutoffs, (tp - fp * cutoffs / (1 - cutoffs)) / curve.people


def net_benefit_of_everybody(curve: Curve, cutoffs: Floats) -> Floats:
    return (curve.positives - curve.negatives * cutoffs / (1 - cutoffs)) / curve.people


def surely_benefits(curve: Curve, cutoff: float, tail: float) -> bool:
    """Whether the net benefit at a cutoff is surely above that of selecting everybody or nobody.

    It beats nobody if the outcome's rate among the selected is over the cutoff, and everybody if
    that among the others is under it.
    """
    counts = band(curve, 0, int(curve.vertices(np.array([cutoff]))[0]))
    ppv, npv = (
        limits(counts.rate(rate) or 0, counts.size(rate), tail)[0] for rate in ("precision", "npv")
    )
    return bool(1 - npv < cutoff < ppv)


def band(curve: Curve, start: int, end: int) -> Confusion:
    """The counts if only the people between two vertices are selected."""
    tp, fp = (float(counts[end] - counts[start]) for counts in (curve.tp, curve.fp))
    scatter = None
    if curve.sampling:
        lengths = [start, end - start, len(curve.cutoffs) - 1 - end]
        scatter = curve.scatter_at(np.repeat([0.0, 1.0, 0.0], lengths))
    sizes = curve.effective_positives, curve.effective_negatives
    return Confusion(tp, fp, curve.positives - tp, curve.negatives - fp, *sizes, scatter)


def _spaced(curve: Curve, vertices: Codes, fewest: int) -> list[int]:
    """The positions of rising vertices that split the people into parts of at least ``fewest``."""
    kept, last = [], 0
    for at, vertex in enumerate(vertices):
        if curve.spans(last, vertex, fewest) and curve.spans(vertex, -1, fewest):
            kept.append(at)
            last = vertex
    return kept


def _bin(curve: Curve, start: int, end: int) -> Bin:
    people = np.diff(curve.tp[start : end + 1] + curve.fp[start : end + 1])
    score = np.average(curve.cutoffs[start + 1 : end + 1], weights=people)
    # The share with the outcome is the precision of selecting this bin alone.
    alone = band(curve, start, end)
    rate, interval = alone.precision, alone.interval("precision")
    assert rate is not None and interval is not None
    return Bin(float(score), alone.tp + alone.fp, rate, interval)
