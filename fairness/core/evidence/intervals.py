"""95% intervals for a rate, and for the largest gap between groups' rates."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike

from fairness.core.arrays import Floats

Interval = tuple[float, float]

# The chance that the truth lies beyond one end of a 95% interval.
TAIL = 0.025
# SciPy's beta quantile loses accuracy past this many people. Counting fewer only widens limits.
_MOST_PEOPLE = 1e10


class Sample(NamedTuple):
    """One rate in every group, and how many people each was measured on. A size may be 0."""

    rates: Floats
    sizes: Floats


def limits(rates: ArrayLike, sizes: ArrayLike, tail: float = TAIL) -> tuple[Floats, Floats]:
    """Clopper and Pearson's limits, which also take fractional counts.

    >>> np.round(limits(0.5, 10), 3).tolist()
    [0.187, 0.813]
    """
    sizes = np.minimum(sizes, _MOST_PEOPLE)
    hits = np.multiply(rates, sizes, dtype=float)
    misses = np.subtract(sizes, hits)
    low = np.where(hits > 0, scipy.special.betaincinv(hits, misses + 1, tail), 0.0)
    high = np.where(misses > 0, 1 - scipy.special.betaincinv(misses, hits + 1, tail), 1.0)
    return np.minimum(low, rates), np.maximum(high, rates)


def rate_interval(rate: float | None, size: float) -> Interval | None:
    if rate is None:
        return None
    low, high = limits(rate, size)
    return float(low), float(high)


def gap_interval(samples: Sequence[Sample], looks: float = 1) -> Interval:
    """The range of the largest difference, over every pair of groups and every rate.

    Any pair can push the lower end too high, so that end pays for every comparison (Bonferroni).
    The upper end is too low only if it is too low for the one pair that is truly furthest apart,
    so it pays for none. The lower end also pays for being one of several ``looks``.
    """
    measured = [Sample(rates[sizes > 0], sizes[sizes > 0]) for rates, sizes in samples]
    comparisons = sum(len(rates) * (len(rates) - 1) // 2 for rates, _ in measured)
    low = max(_at_least(sample, TAIL / max(comparisons, 1) / looks) for sample in measured)
    return low, max(_at_most(sample) for sample in samples)


def _at_least(sample: Sample, tail: float) -> float:
    rates = sample.rates
    low, high = limits(rates, sample.sizes, tail)
    return _largest(np.subtract.outer(rates, rates) - np.hypot.outer(rates - low, high - rates))


def _at_most(sample: Sample) -> float:
    """A rate measured on nobody could be anything: 1 as the higher of a pair, 0 as the lower."""
    low, high = limits(*sample)
    measured = sample.sizes > 0
    higher, lower = (np.where(measured, sample.rates, end) for end in (1.0, 0.0))
    differences = np.subtract.outer(higher, lower)
    ends = differences + np.hypot.outer(high - higher, lower - low)
    far_apart = (differences > 0.5) & (ends < 1) & np.outer(measured, measured)
    if far_apart.any():
        pairs = np.argwhere(far_apart).T
        pooled = _pooled_end(sample.rates[pairs], sample.sizes[pairs])
        ends[far_apart] = np.maximum(ends[far_apart], pooled)
    return _largest(ends)


def _pooled_end(rates: Floats, sizes: Floats) -> Floats:
    """Square-and-add falls short where one rate is near 1 and the other near 0.

    There the gap is 1 less two small shares, whose mean gets exact limits at its effective size.
    Each column is a pair, with the higher rate first.
    """
    mean = (1 - rates[0] + rates[1]) / 2
    variance = (rates * (1 - rates) / sizes).sum(axis=0) / 4
    return np.asarray(1 - 2 * limits(mean, mean * (1 - mean) / variance)[0])


def _largest(by_pair: Floats) -> float:
    np.fill_diagonal(by_pair, 0)
    return min(float(by_pair.max(initial=0)), 1.0)
