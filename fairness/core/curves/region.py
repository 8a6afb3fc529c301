"""The feasible region for equalized odds: the intersection of the groups' ROC hulls."""

from functools import reduce

import numpy as np

from fairness.core.arrays import Floats
from fairness.core.curves.counts import Curves


def shared_region(curves: Curves) -> Floats:
    """The corners (fpr, tpr) of the overlap of the constraining groups' hulls.

    They run clockwise from (0, 0): along the top to (1, 1), then back along the bottom, without
    repeating the first. A group with one outcome can match any target, so it is ignored.
    """
    drawn = [curve for curve in curves.constraining.values() if curve.has_both_outcomes]
    corner = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 1.0]])
    top = reduce(_lower_envelope, (c.points(c.hull.upper) for c in drawn), corner)
    mirrored = reduce(_lower_envelope, (c.points(c.hull.lower)[:, ::-1] for c in drawn), corner)
    return np.vstack([top, mirrored[-2:0:-1, ::-1]])


def _lower_envelope(first: Floats, second: Floats) -> Floats:
    """The lower envelope of two rising polylines, indexed by x + y so that no edge is vertical."""
    corners = np.vstack([first, second])
    progress, order = np.unique(corners.sum(axis=1), return_index=True)
    on_first, on_second = _points_at(first, progress), _points_at(second, progress)
    difference = on_first[:, 1] - on_second[:, 1]
    difference[np.abs(difference) < 1e-14] = 0
    lowest = np.where(order < len(first), difference <= 0, difference >= 0) | np.isin(
        progress, np.intersect1d(first.sum(axis=1), second.sum(axis=1))
    )
    swaps = np.flatnonzero(difference[:-1] * difference[1:] < 0)
    along = difference[swaps] / (difference[swaps] - difference[swaps + 1])
    intersections = progress[swaps] + along * np.diff(progress)[swaps]
    kept = np.union1d(progress[lowest], intersections)
    on_first, on_second = _points_at(first, kept), _points_at(second, kept)
    return np.where(on_first[:, 1:] <= on_second[:, 1:], on_first, on_second)


def _points_at(polyline: Floats, progress: Floats) -> Floats:
    return np.column_stack([np.interp(progress, polyline.sum(axis=1), rate) for rate in polyline.T])
