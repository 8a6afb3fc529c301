"""Confidence limits for a rate, and for the difference and the ratio of two groups' rates."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike

from fairness.arrays import Flags, Floats
from fairness.metrics.verdict import SLACK

Interval = tuple[float, float]

# The chance that the truth lies beyond one end of a 95% interval.
TAIL = 0.025
# The smaller tail for a rule evaluated on the rows that it was tuned on, where it looks fairer than
# it is. It is split among all comparisons. docs/methods.md gives the coverage.
TUNED_TAIL = 0.005
# A rate measured on fewer people than this is uncertain by 18 points or more.
SMALL_GROUP = 30
# SciPy's beta quantile loses accuracy above this size. Capping the size only widens the limits.
_MOST_PEOPLE = 1e10


class Rates(NamedTuple):
    """One rate in every group, and how many people each was measured on. A size may be 0."""

    rates: Floats
    sizes: Floats

    @property
    def complement(self) -> "Rates":
        return Rates(1 - self.rates, self.sizes)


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


def wilson_limits(rates: Floats, sizes: ArrayLike, tail: float = TAIL) -> tuple[Floats, Floats]:
    """Wilson's limits with a continuity correction, for drawing curves and never for a verdict.

    They are close to the exact ones, and spare the first chart the import of SciPy.

    >>> np.round(wilson_limits(np.array(0.5), 10), 3).tolist()
    [0.201, 0.799]
    """
    z, size = -NormalDist().inv_cdf(tail), np.maximum(sizes, 1e-9)

    def lower(share: Floats) -> Floats:
        centre = np.maximum(share - 0.5 / size, 0)
        reach = z * np.sqrt(centre * (1 - centre) / size + (z / (2 * size)) ** 2)
        return np.asarray(((centre + z**2 / (2 * size) - reach) / (1 + z**2 / size)).clip(0, share))

    return lower(rates), 1 - lower(1 - rates)


def rate_interval(rate: float | None, size: float) -> Interval | None:
    if rate is None:
        return None
    low, high = limits(rate, size)
    return float(low), float(high)


def tails(comparisons: float, *, is_tuned: bool = False, looks: float = 1) -> tuple[float, float]:
    """The tail probabilities of the lower and the upper limits, for the largest of many gaps.

    Any comparison can push the largest lower limit too high, so they share one tail (Bonferroni),
    which is divided again by the number of ``looks`` at the data. The largest upper limit is too
    low only if it is too low for the one pair that is truly furthest apart, so it needs no
    correction. On rows that tuned the rule, which pair that is depends on the same noise, so both
    are corrected.

    >>> tails(2), tails(2, is_tuned=True)
    ((0.0125, 0.025), (0.0025, 0.0025))
    """
    each = (TUNED_TAIL if is_tuned else TAIL) / max(comparisons, 1)
    return each / looks, each if is_tuned else TAIL


@dataclass(frozen=True, eq=False)
class Contrasts:
    """Differences and ratios of all pairs of groups, with square-and-add limits (Newcombe, 1998).

    In every array, ``[..., i, j]`` compares group i's ``first`` rate with group j's ``second``. The
    two are the same, except in a worst-case imputation of missing values. A rate with a size of 0
    could be anything from 0 to 1. The diagonal has a difference of 0 and a ratio of 1.
    """

    first: Rates
    second: Rates
    lower_tail: float = TAIL
    upper_tail: float = TAIL

    @cached_property
    def is_measured(self) -> Flags:
        return np.asarray((_rows(self.first.sizes) > 0) & (_columns(self.second.sizes) > 0))

    @cached_property
    def difference(self) -> Floats:
        return _with_diagonal(_rows(self.first.rates) - _columns(self.second.rates), 0)

    @cached_property
    def ratio(self) -> Floats:
        """Rates that are equal but for rounding have a ratio of 1, even if both are 0."""
        with np.errstate(divide="ignore", invalid="ignore"):
            ratio = _rows(self.first.rates) / _columns(self.second.rates)
        return np.where((np.abs(self.difference) < SLACK) | ~self.is_measured, 1.0, ratio)

    @cached_property
    def difference_low(self) -> Floats:
        down, up = (
            error_bars(self.first, self.lower_tail)[0],
            error_bars(self.second, self.lower_tail)[1],
        )
        ends = self.difference - np.hypot(_rows(down), _columns(up))
        return _with_diagonal(np.where(self.is_measured, ends, -1.0), 0)

    @cached_property
    def difference_high(self) -> Floats:
        up, down = (
            error_bars(self.first, self.upper_tail)[1],
            error_bars(self.second, self.upper_tail)[0],
        )
        higher = np.where(self.first.sizes > 0, self.first.rates, 1.0)
        lower = np.where(self.second.sizes > 0, self.second.rates, 0.0)
        ends = _rows(higher) - _columns(lower)
        ends = ends + np.hypot(_rows(up * (higher < 1)), _columns(down * (lower > 0)))
        if (apart := (self.difference > 0.5) & (ends < 1) & self.is_measured).any():
            rates, sizes = (
                np.array([each[apart] for each in np.broadcast_arrays(_rows(one), _columns(other))])
                for one, other in zip(self.first, self.second, strict=True)
            )
            ends[apart] = np.maximum(
                ends[apart], _pooled_upper_limit(rates, sizes, self.upper_tail)
            )
        return _with_diagonal(ends.clip(max=1), 0)

    @cached_property
    def ratio_low(self) -> Floats:
        ends = _ratio_lower_limit(self.first, self.second, self.lower_tail)
        return _with_diagonal(np.where(self.is_measured, ends, 0.0), 1)

    @cached_property
    def ratio_high(self) -> Floats:
        with np.errstate(divide="ignore"):
            ends = 1 / _ratio_lower_limit(self.second, self.first, self.upper_tail).swapaxes(-1, -2)
        return _with_diagonal(np.where(self.is_measured, ends, np.inf), 1)

    @property
    def gap_interval(self) -> Interval:
        """The confidence interval of the largest difference."""
        return float(self.difference_low.max()), float(self.difference_high.max())


def gap_interval(rates: Sequence[Rates], looks: float = 1, *, is_tuned: bool = False) -> Interval:
    """The confidence interval of the largest difference, over every pair of groups and rate."""
    both = tails(count_comparisons(rates), is_tuned=is_tuned, looks=looks)
    low, high = np.max([Contrasts(each, each, *both).gap_interval for each in rates], axis=0)
    return float(low), float(high)


def count_comparisons(rates: Sequence[Rates]) -> int:
    return sum(math.comb(np.count_nonzero(each.sizes), 2) for each in rates)


def error_bars(rates: Rates, tail: float) -> tuple[Floats, Floats]:
    """How far below and above each rate its limits lie."""
    low, high = limits(*rates, tail)
    return rates.rates - low, high - rates.rates


def _ratio_lower_limit(top: Rates, bottom: Rates, tail: float) -> Floats:
    """The lower limit of ``top / bottom``: the R at which that of ``top - R * bottom`` is 0."""
    low, high = limits(*top, tail)[0], limits(*bottom, tail)[1]
    above = _rows(low * (2 * top.rates - low))
    below = _columns(high * (2 * bottom.rates - high))
    product = _rows(top.rates) * _columns(bottom.rates)
    root = product + np.sqrt(np.maximum(product**2 - above * below, 0))
    return np.asarray(np.divide(above, root, out=np.zeros_like(root), where=root > 0))


def _rows(by_group: Floats) -> Floats:
    return by_group[..., :, None]


def _columns(by_group: Floats) -> Floats:
    return by_group[..., None, :]


def _with_diagonal(by_pair: Floats, value: float) -> Floats:
    return np.where(np.eye(by_pair.shape[-1], dtype=bool), value, by_pair)


def _pooled_upper_limit(rates: Floats, sizes: Floats, tail: float) -> Floats:
    """An upper limit for a difference near 1, where square-and-add undercovers.

    There the difference is 1 minus two small proportions, whose mean gets Clopper-Pearson limits at
    its effective size. Each column is a pair, with the higher rate first.
    """
    mean = (1 - rates[0] + rates[1]) / 2
    variance = (rates * (1 - rates) / sizes).sum(axis=0) / 4
    return np.asarray(1 - 2 * limits(mean, mean * (1 - mean) / variance, tail)[0])
