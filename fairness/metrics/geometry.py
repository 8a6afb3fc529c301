"""The ROC points that a group can reach by randomising, and those that all groups can."""

from bisect import bisect_left, bisect_right
from functools import reduce

import numpy as np

from fairness.arrays import Codes, Floats
from fairness.metrics.curves import Curve, Curves, project_onto_hull
from fairness.policy.policy import Policy
from fairness.policy.rules import ThresholdRule

# Rates this close count as equal, so that no decision is randomised to fix a rounding error.
SAME_RATE = 1e-11

# The search for the narrowest range of thresholds first tries about this many vertices.
SAMPLE = 512


def policy_at(curves: Curves, fpr: float, tpr: float) -> Policy:
    """The policy that puts every group at these rates, or at the nearest point of its hull."""
    return Policy({name: rule_near(curve, fpr, tpr) for name, curve in curves.groups.items()})


def nearest_in_hull(curve: Curve, targets: Floats) -> Floats:
    """For each row of (fpr, tpr), the nearest point of the hull. An undefined rate reads 0."""
    if not curve.has_both_outcomes:
        return np.where([curve.negatives > 0, curve.positives > 0], targets.clip(0, 1), 0.0)
    under_top = project_onto_hull(curve.points(curve.hull.upper), targets)
    mirrored = project_onto_hull(curve.points(curve.hull.lower)[:, ::-1], under_top[:, ::-1])
    return mirrored[:, ::-1].clip(0, 1)


def rule_near(curve: Curve, fpr: float, tpr: float) -> ThresholdRule:
    """The threshold rule for the point of the convex hull nearest to these rates."""
    return rule_for(curve, nearest_in_hull(curve, np.array([[fpr, tpr]], dtype=float))[0])


def rule_for(curve: Curve, target: Floats) -> ThresholdRule:
    """The rule that achieves a point in the hull by mixing the narrowest range of thresholds.

    FPR + TPR rises along the curve, and passes the target's value between the vertices ``after -
    1`` and ``after``. If the target is on that segment, those two are mixed. Otherwise the ends of
    the range form a chord on the target's far side from the curve, and mixing in a third vertex
    moves the result from the chord onto the target.
    """
    after = bisect_right(
        range(len(curve.tp) - 1), target.sum(), lo=1, key=lambda vertex: _progress(curve, vertex)
    )
    for vertex in (after - 1, after):
        if np.abs(curve.points(np.array([vertex])) - target).max() <= SAME_RATE:
            return curve.mix({vertex: 1.0})
    neighbours, miss = _chord(curve, target, after - 1, after)
    if abs(miss) <= SAME_RATE:
        return curve.mix(neighbours)

    first, last = _narrowest_range(curve, target, after, side=-float(np.sign(miss)))
    outer, overshoot = _chord(curve, target, first, last)
    if abs(overshoot) <= 2 * SAME_RATE:
        return curve.mix(outer)
    inner, shortfall = _chord(curve, target, after - 1, last if first < after - 1 else after)
    pull = overshoot / (overshoot - shortfall)
    return curve.mix(
        {v: (1 - pull) * outer.get(v, 0) + pull * inner.get(v, 0) for v in outer | inner}
    )


def _progress(curve: Curve, vertex: int) -> float:
    return float(
        curve.fp[vertex] / (curve.negatives or 1) + curve.tp[vertex] / (curve.positives or 1)
    )


def _offsets(curve: Curve, vertices: Codes | slice, target: Floats) -> tuple[Floats, Floats]:
    """Each vertex minus the target, in the rotated coordinates TPR + FPR and TPR - FPR."""
    fpr = curve.fp[vertices] / (curve.negatives or 1) - target[0]
    tpr = curve.tp[vertices] / (curve.positives or 1) - target[1]
    return tpr + fpr, tpr - fpr


def _chord(curve: Curve, target: Floats, first: int, last: int) -> tuple[dict[int, float], float]:
    """The mix of two vertices with the target's TPR + FPR, and its height above the target."""
    beyond, above = _offsets(curve, np.array([first, last]), target)
    share = float(np.clip(beyond[0] / (beyond[0] - beyond[1]), 0, 1))
    return {first: 1 - share, last: share}, float((1 - share) * above[0] + share * above[1])


def _narrowest_range(curve: Curve, target: Floats, after: int, side: float) -> tuple[int, int]:
    """The ends of the range of vertices with the fewest people whose chord clears the target.

    A search on a sample of the vertices bounds the range's width. The exact search then covers only
    the vertices within that width. ``side`` is 1 if the chord must pass above, else -1.
    """

    def selected(vertices: Codes | int) -> Floats:
        return np.asarray(curve.tp[vertices] + curve.fp[vertices])

    def slopes(vertices: Codes | slice) -> Floats:
        beyond, above = _offsets(curve, vertices, target)
        return (side * above + SAME_RATE) / np.maximum(np.abs(beyond), 1e-300)

    every = range(len(curve.tp))
    sample = np.union1d(curve.hull.vertices, np.arange(0, len(every), len(every) // SAMPLE + 1))
    ends = _narrowest_chord(slopes(sample), selected(sample), int(np.searchsorted(sample, after)))
    width = np.ptp(selected(sample[ends]))
    first, last = sample[ends]
    start = bisect_left(every, selected(after) - width, hi=first, key=selected)
    stop = bisect_right(every, selected(after - 1) + width, lo=last + 1, key=selected)
    window = slice(start, stop)
    people = curve.tp[window] + curve.fp[window]
    first, last = start + _narrowest_chord(slopes(window), people, after - start)
    return int(first), int(last)


def _narrowest_chord(slopes: Floats, selected: Floats, after: int) -> Codes:
    """The two vertices, either side of ``after``, of the narrowest chord that clears the target.

    A chord clears it when the slopes from the target to its two ends sum to 0 or more.
    """
    ahead = after + _running_maxima(slopes[after:])
    behind = (after - 1 - _running_maxima(slopes[:after][::-1]))[::-1]
    partners = np.searchsorted(slopes[ahead], -slopes[behind])
    lasts = ahead.take(partners, mode="clip")
    best = np.where(partners < len(ahead), selected[lasts] - selected[behind], np.inf).argmin()
    return np.array([behind[best], lasts[best]])


def _running_maxima(values: Floats) -> Codes:
    """The indices of the running maxima. Any other vertex is beaten by a nearer one."""
    return np.flatnonzero(values == np.maximum.accumulate(values))


def feasible_region(curves: Curves) -> Floats:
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
