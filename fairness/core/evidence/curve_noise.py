"""Sampling noise in ROC curves: confidence bands, and which crossings are significant."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from fairness.core.arrays import Flags, Floats
from fairness.core.curves.counts import Curve, Curves
from fairness.core.curves.crossings import Crossing
from fairness.core.evidence.evaluation import confusion
from fairness.core.evidence.intervals import limits
from fairness.core.staircase import Staircase

# The rates at which a band is computed. Like the grids below they are denser towards the ends,
# where ROC curves bend and cross.
_BAND_RATES = np.sin(np.linspace(0, np.pi / 2, 40)) ** 2
# The values of FPR + TPR at which two curves are compared, with a Bonferroni tail for each.
_GRID = 2 * np.sin(np.linspace(0, np.pi / 2, 27)[1:-1]) ** 2
_GRID_TAIL = 0.05 / len(_GRID)
# With weighted or repeated rows an effective size takes a pass over the rows, so it is computed on
# this coarser grid and interpolated.
_SIZE_GRID = 2 * np.sin(np.linspace(0, np.pi / 2, 11)) ** 2


class Band(NamedTuple):
    """A polygon: along the top from (0, 0) to (1, 1), and back along the bottom."""

    fpr: Floats
    tpr: Floats


class _GridCurve(NamedTuple):
    """A curve's TPR on the grid, and the distances to the lower and upper limit of each rate."""

    tpr: Floats
    tpr_errors: tuple[Floats, Floats]
    fpr_errors: tuple[Floats, Floats]


def confidence_band(curve: Curve) -> Band:
    """The band swept by the pointwise 95% intervals of TPR and FPR. Needs both outcomes."""
    by_tp = np.searchsorted(curve.tp, _BAND_RATES * curve.positives)
    by_fp = np.searchsorted(curve.fp, _BAND_RATES * curve.negatives)
    vertices = np.union1d(by_tp, by_fp)
    fpr, tpr = curve.points(vertices).T
    positives, negatives = _sizes(curve, fpr + tpr)
    fpr_low, fpr_high = limits(fpr, negatives)
    tpr_low, tpr_high = limits(tpr, positives)
    return Band(
        np.concatenate([[0], fpr_low, [1], fpr_high[::-1], [0]]),
        np.concatenate([[0], tpr_high, [1], tpr_low[::-1], [0]]),
    )


def real_crossings(curves: Curves, crossings: Sequence[Crossing]) -> list[bool]:
    """For each crossing, whether the two curves change order significantly there.

    One curve must be significantly higher on one side, and the other on the other side. Empirical
    curves may cross many times in between, and only the middle crossing is marked.
    """
    gridded = cache(lambda name: _on_grid(curves.groups[name]))
    places = np.array([crossing.fpr + crossing.tpr for crossing in crossings])
    by_pair = defaultdict(list)
    for index in np.argsort(places):
        by_pair[crossings[index].groups].append(index)
    real = [False] * len(crossings)
    for (first, second), indices in by_pair.items():
        for start, end in _changes_of_order(gridded(first), gridded(second)):
            if between := [index for index in indices if start < places[index] < end]:
                real[between[len(between) // 2]] = True
    return real


def _on_grid(curve: Curve) -> _GridCurve:
    along = curve.tp / curve.positives + curve.fp / curve.negatives
    tpr = np.interp(_GRID, along, curve.tp) / curve.positives
    fpr = np.interp(_GRID, along, curve.fp) / curve.negatives
    positives, negatives = _sizes(curve, _GRID)
    return _GridCurve(tpr, _error_bars(tpr, positives), _error_bars(fpr, negatives))


def _sizes(curve: Curve, grid: Floats) -> tuple[Floats | float, Floats | float]:
    """The effective sample sizes of TPR and FPR, at these values of FPR + TPR."""
    if curve.sampling is None:
        return curve.effective_positives, curve.effective_negatives
    along = curve.tp / curve.positives + curve.fp / curve.negatives
    vertices = np.unique(np.searchsorted(along, _SIZE_GRID))
    sized = [confusion(curve, Staircase.at(cutoff)) for cutoff in curve.cutoffs[vertices]]
    positives, negatives = (
        1 / np.interp(grid, along[vertices], [1 / counts.size(rate) for counts in sized])
        for rate in ("tpr", "fpr")
    )
    return positives, negatives


def _error_bars(rates: Floats, sizes: Floats | float) -> tuple[Floats, Floats]:
    low, high = limits(rates, sizes, _GRID_TAIL)
    return rates - low, high - rates


def _changes_of_order(first: _GridCurve, second: _GridCurve) -> list[tuple[float, float]]:
    """The ranges of FPR + TPR with one curve significantly higher at each end, but not the same."""
    order = _is_above(first, second).astype(int) - _is_above(second, first)
    clear = np.flatnonzero(order)
    flips = np.flatnonzero(np.diff(order[clear]))
    return list(zip(_GRID[clear[flips]], _GRID[clear[flips + 1]], strict=True))


def _is_above(upper: _GridCurve, lower: _GridCurve) -> Flags:
    """Where ``upper`` is significantly above ``lower``."""
    error = np.hypot(
        _normal_error(upper, upper.tpr_errors[0], upper.fpr_errors[1]),
        _normal_error(lower, lower.tpr_errors[1], lower.fpr_errors[0]),
    )
    return np.greater(upper.tpr - lower.tpr, error)


def _normal_error(gridded: _GridCurve, in_tpr: Floats, in_fpr: Floats) -> Floats:
    """Combine errors in TPR and FPR into one across the curve. An error along it moves nothing."""
    steepness = np.gradient(gridded.tpr, _GRID)
    return np.hypot((1 - steepness) * in_tpr, steepness * in_fpr)
