"""The convex hull of a curve: every pair of rates that some mix of its cutoffs reaches."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fairness.core.arrays import Codes, Floats


@dataclass(frozen=True, eq=False)
class Hull:
    """Vertex indices of a ROC curve's upper and lower convex hull, each from (0, 0) to (1, 1).

    The hull holds every (FPR, TPR) that randomising between thresholds can achieve.
    """

    upper: Codes
    lower: Codes

    @cached_property
    def vertices(self) -> Codes:
        return np.union1d(self.upper, self.lower)


def find_hull(fp: Floats, tp: Floats) -> Hull:
    """The hull of a rising polyline, in linear time."""
    across, up = fp[1:] > fp[:-1], tp[1:] > tp[:-1]
    only_across, only_up = across & ~up, up & ~across
    return Hull(
        upper=_upper_hull(fp, tp, np.flatnonzero(~(only_across[:-1] | only_up[1:])) + 1),
        lower=_upper_hull(tp, fp, np.flatnonzero(~(only_up[:-1] | only_across[1:])) + 1),
    )


def _upper_hull(x: Floats, y: Floats, corners: Codes) -> Codes:
    """The upper hull of the candidate ``corners``, by isotonic regression on the slopes."""
    from scipy.optimize import isotonic_regression

    vertices = np.concatenate([[0], corners, [len(x) - 1]])
    x, y = x[vertices], y[vertices]
    # Fast path: the lower hull of a useful score is just the diagonal. Testing the middle corner
    # first rejects most other cases cheaply.
    if all((y[at] * x[-1] < x[at] * y[-1]).all() for at in (len(x) // 2, slice(1, -1))):
        return vertices[[0, -1]]
    rise = np.diff(y)
    length = rise + np.diff(x)
    if not length.all():
        moves = length > 0
        vertices, rise, length = np.append(0, vertices[1:][moves]), rise[moves], length[moves]
    pooled = isotonic_regression(rise / length, weights=length, increasing=False)
    return vertices[pooled.blocks]


def project_onto_hull(side: Floats, points: Floats) -> Floats:
    """Project each point above a rising, concave polyline onto it. Other points are unchanged."""
    x, y = points.T
    (xs, ys), (dx, dy) = side.T, np.diff(side, axis=0).T
    above = np.flatnonzero(y - x > np.interp(x + y, xs + ys, ys - xs))
    x, y = x[above], y[above]

    # Binary search for the first edge whose end lies strictly beyond the point's projection. A
    # projection exactly at an end moves on, because at a right angle every point beside the next
    # edge projects there. The last edge ends at infinity, so the search always stops.
    ends = np.append((xs[1:] * dx + ys[1:] * dy)[:-1], np.inf)
    edge = np.zeros(len(above), dtype=np.intp)
    for power in reversed(range((len(ends) - 1).bit_length())):
        tried = np.minimum(edge + (2**power - 1), len(ends) - 1)
        edge += (x * dx[tried] + y * dy[tried] >= ends[tried]) * 2**power

    xs, ys, dx, dy = xs[edge], ys[edge], dx[edge], dy[edge]
    along = (((x - xs) * dx + (y - ys) * dy) / (dx * dx + dy * dy)).clip(0, 1)
    nearest = points.copy(order="F")
    nearest[above, 0], nearest[above, 1] = xs + along * dx, ys + along * dy
    return nearest
