"""The points where two groups' ROC curves cross, and the overall cost of each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairness.arrays import Codes, Flags, Floats, chunks
from fairness.metrics.curves import Curve, Curves
from fairness.metrics.geometry import nearest_in_hull, rule_near
from fairness.metrics.measures import Counts
from fairness.policy.goal import GAP_RATES, Goal
from fairness.policy.policy import Policy

# Crossings closer than this, in rates, would overlap on a chart.
CLUMP_RADIUS = 0.015

# Costs and gaps are rounded to this many decimals before comparing, so that ties stay ties.
DECIMALS = 12

# Curves this close touch. It is a few rounding errors, and less than the difference between any two
# distinct rates in groups of under ten million people.
TOUCHING = 1e-14

GRID = np.linspace(0, 2, 4097)


@dataclass(frozen=True, slots=True)
class Crossing:
    """A point where two groups' curves meet. An overlapping segment gives its cheapest point.

    ``positions`` has the fractional vertex index on each curve, for ``Curve.rule_at``.
    Accuracy, cost, selection rate and gap cover all groups, with every other group at the nearest
    point of its convex hull. ``shared_by_all`` means that every constraining group's curve passes
    through the point.
    """

    groups: tuple[str, str]
    fpr: float
    tpr: float
    positions: tuple[float, float]
    accuracy: float
    cost: float
    selection_rate: float
    gap: float
    shared_by_all: bool

    def rate(self, measure: str) -> float | None:
        """A measure that depends only on TPR and FPR, and so is equal in the two groups."""
        return Counts(self.tpr, self.fpr, 1 - self.tpr, 1 - self.fpr).rate(measure)


class Clump(NamedTuple):
    """A cluster of crossings too close to draw apart: the cheapest of them, and their number."""

    crossing: Crossing
    size: int


class _RotatedCurve:
    """A ROC curve rotated by 45 degrees, as a function: ``height`` at each ``progress``.

    Progress is TPR + FPR and height is TPR - FPR. Two curves meet where the difference of their
    heights is 0. That difference is linear between vertices, so merging the two lists of vertices
    finds every intersection. Heights on a coarse grid rule out most of the curve first.
    """

    def __init__(self, curve: Curve) -> None:
        self.curve = curve
        self.progress, self.height = np.empty((2, len(curve.tp)))
        for part in chunks(len(curve.tp)):
            fpr, tpr = curve.fp[part] / curve.negatives, curve.tp[part] / curve.positives
            self.progress[part], self.height[part] = tpr + fpr, tpr - fpr
        self.grid_heights = self.height_at(GRID)
        self.grid_vertices = np.searchsorted(self.progress, GRID)

    def height_at(self, progress: Floats) -> Floats:
        return np.interp(progress, self.progress, self.height)

    def points_at(self, progress: Floats) -> Floats:
        counts = self.curve.fp, self.curve.tp
        return np.column_stack([np.interp(progress, self.progress, n) / n[-1] for n in counts])

    def position_at(self, progress: Floats) -> Floats:
        """The fractional vertex index at each progress, snapped to a vertex that it touches."""
        after = np.searchsorted(self.progress, progress).clip(1, len(self.progress) - 1)
        start, end = self.progress[after - 1], self.progress[after]
        between = after - (end - progress) / np.maximum(end - start, TOUCHING)
        at_vertex = [end - progress <= TOUCHING, progress - start <= TOUCHING]
        return np.asarray(np.select(at_vertex, [after, after - 1], between))

    def passes_through(self, points: Floats) -> Flags:
        fpr, tpr = points.T
        apart: Floats = np.abs(self.height_at(tpr + fpr) - (tpr - fpr))
        return apart <= 4 * TOUCHING

    def progress_around(self, first_lines: Codes, last_lines: Codes) -> Floats:
        """The progress of the vertices in these ranges of the grid, padded at each end."""
        starts = np.maximum(self.grid_vertices[first_lines] - 1, 0)
        lengths = np.minimum(self.grid_vertices[last_lines] + 2, len(self.progress)) - starts
        skips = np.repeat(starts - (lengths.cumsum() - lengths), lengths)
        vertices: Codes = np.arange(lengths.sum()) + skips
        return self.progress[vertices]


def find_crossings(curves: Curves, goal: Goal) -> tuple[Crossing, ...]:
    """Every crossing of every two constraining groups, cheapest first."""
    rotated = {
        name: _RotatedCurve(c) for name, c in curves.constraining.items() if c.has_both_outcomes
    }
    pairs = list(combinations(rotated, 2))
    if not pairs:
        return ()
    intersections = [_intersections(rotated[a], rotated[b]) for a, b in pairs]
    progress, starts = map(np.concatenate, zip(*intersections, strict=True))
    pair = np.repeat(np.arange(len(pairs)), [len(at) for at, _ in intersections])
    points = np.vstack(
        [rotated[a].points_at(at) for (a, _), (at, _) in zip(pairs, intersections, strict=True)]
    )
    kept = _cheapest_of_each(curves, goal, points, starts)
    progress, pair, points = progress[kept], pair[kept], points[kept]
    figures = _figures(curves, goal, points)
    order = _cheapest_first(goal, points, figures)
    positions = _positions(rotated, pair, progress)
    columns = (pair, *points.T, *positions.T, *figures.T, _on_every_curve(rotated, points))
    rows = zip(*(column[order].tolist() for column in columns), strict=True)
    return tuple(Crossing(pairs[p], x, y, (a, b), *rest) for p, x, y, a, b, *rest in rows)


def best_crossing(crossings: Sequence[Crossing], goal: Goal) -> Crossing | None:
    """The first crossing within the capacity, preferring those within an explicit tolerance."""
    fitting = [
        c for c in crossings if round(c.selection_rate - (goal.capacity or 1), DECIMALS) <= 0
    ]
    if goal.tolerance is not None and goal.constrained_rates:
        fitting = [c for c in fitting if round(c.gap - goal.tolerance, DECIMALS) <= 0] or fitting
    return next(iter(fitting), None)


def crossing_policy(curves: Curves, crossing: Crossing) -> Policy:
    """The policy that puts two groups at their crossing, and each other group nearest to it."""
    positions = dict(zip(crossing.groups, crossing.positions, strict=True))
    return Policy(
        {
            name: curve.rule_at(positions[name])
            if name in positions
            else rule_near(curve, crossing.fpr, crossing.tpr)
            for name, curve in curves.groups.items()
        }
    )


def merge_clumps(
    crossings: Sequence[Crossing], radius: float, most: int, growth: float
) -> tuple[tuple[Clump, ...], float]:
    """Cluster greedily: the cheapest remaining crossing absorbs all within a radius of it.

    The radius grows by a factor until there are at ``most`` so many clumps, and is returned too.
    """
    ranked = sorted(crossings, key=lambda crossing: round(crossing.cost, DECIMALS))
    points = np.array([complex(crossing.fpr, crossing.tpr) for crossing in ranked])

    def within(radius: float) -> Iterator[Clump]:
        rest, left = points, np.arange(len(ranked))
        while len(left):
            near = np.abs(rest - rest[0]) <= radius
            yield Clump(ranked[left[0]], int(near.sum()))
            rest, left = rest[~near], left[~near]

    while len(clumps := tuple(islice(within(radius), most + 1))) > most:
        radius *= growth
    return clumps, radius


def _figures(curves: Curves, goal: Goal, targets: Floats) -> Floats:
    """A row of accuracy, cost, selection rate and gap for each target (fpr, tpr)."""
    rates = GAP_RATES[goal.criterion]
    highest, lowest = np.zeros((len(rates), len(targets))), np.ones((len(rates), len(targets)))
    all_fp, all_tp = np.zeros((2, len(targets)))
    for name, curve in curves.groups.items():
        fpr, tpr = nearest_in_hull(curve, targets).T
        fp, tp = fpr * curve.negatives, tpr * curve.positives
        all_fp, all_tp = all_fp + fp, all_tp + tp
        for row, rate in enumerate(() if name in curves.reported_only else rates):
            if (values := curve.rate(rate, fp, tp)) is not None:
                highest[row] = np.maximum(highest[row], values)
                lowest[row] = np.minimum(lowest[row], values)
    all_fn = sum(curve.positives for curve in curves.groups.values()) - all_tp
    return np.column_stack(
        [
            1 - (all_fp + all_fn) / curves.people,
            (goal.fp_cost * all_fp + goal.fn_cost * all_fn) / curves.people,
            (all_fp + all_tp) / curves.people,
            (highest - lowest).max(axis=0),
        ]
    )


def _on_every_curve(rotated: Mapping[str, _RotatedCurve], points: Floats) -> Flags:
    shared = np.ones(len(points), dtype=bool)
    for rotated_curve in rotated.values():
        shared[shared] = rotated_curve.passes_through(points[shared])
    return shared


def _positions(rotated: Mapping[str, _RotatedCurve], pair: Codes, progress: Floats) -> Floats:
    """Each crossing's fractional vertex index on both curves. ``pair`` indexes pairs of curves."""
    owners = np.array(list(combinations(range(len(rotated)), 2)))[pair]
    positions = np.empty(owners.shape)
    for owner, rotated_curve in enumerate(rotated.values()):
        rows, sides = np.nonzero(owners == owner)
        positions[rows, sides] = rotated_curve.position_at(progress[rows])
    return positions


def _cheapest_first(goal: Goal, points: Floats, figures: Floats) -> Codes:
    """The indices that sort points by cost, then falling accuracy, then FPR + TPR."""
    cost = figures[:, 1] / max(goal.fp_cost, goal.fn_cost)
    keys = np.array([points[:, 0], points.sum(axis=1), -figures[:, 0], cost])
    return np.lexsort(keys.round(DECIMALS))


def _cheapest_of_each(curves: Curves, goal: Goal, points: Floats, starts: Flags) -> Codes:
    """The index of each crossing's cheapest point. ``starts`` flags each one's first point.

    Only overlapping segments have several points. Many pairs of groups can overlap on the same
    segment, so each distinct point is costed once.
    """
    in_overlap = ~starts | np.append(~starts[1:], False)[: len(starts)]
    fpr, tpr = points[in_overlap].T
    place = pd.factorize(fpr.round(DECIMALS) + 1j * (fpr + tpr).round(DECIMALS))[0]
    places = np.empty((place.max(initial=-1) + 1, 2))
    places[place, 0], places[place, 1] = fpr, tpr
    ranks = np.zeros(len(points), dtype=np.intp)
    ranks[in_overlap] = _cheapest_first(goal, places, _figures(curves, goal, places)).argsort()[
        place
    ]
    return pd.Series(ranks).groupby(starts.cumsum()).idxmin().to_numpy(np.intp)


def _intersections(first: _RotatedCurve, second: _RotatedCurve) -> tuple[Floats, Flags]:
    """The progress of each intersection but (0, 0) and (1, 1), and whether it starts a crossing.

    Where the curves overlap, every vertex of the overlap is returned and only the first starts one.
    """
    lines = _candidate_ranges(first, second)
    progress = np.union1d(first.progress_around(*lines), second.progress_around(*lines))
    difference = first.height_at(progress) - second.height_at(progress)
    touching = np.abs(difference) <= TOUCHING
    difference[touching] = 0

    swaps = np.flatnonzero(difference[:-1] * difference[1:] < 0)
    along = difference[swaps] / (difference[swaps] - difference[swaps + 1])
    passes = progress[swaps] + along * (progress[swaps + 1] - progress[swaps])

    touches = np.flatnonzero(touching & (progress > 0) & (progress < 2))
    starts = np.ones(len(passes) + len(touches), dtype=bool)
    starts[len(passes) + 1 :] = touches[1:] > touches[:-1] + 1
    return np.concatenate([passes, progress[touches]]), starts


def _candidate_ranges(first: _RotatedCurve, second: _RotatedCurve) -> tuple[Codes, Codes]:
    """The first and last grid index of each range in which the curves could intersect.

    A rotated curve's slope is between -1 and 1, so curves far enough apart at both ends of a grid
    cell cannot meet inside it.
    """
    apart = np.abs(first.grid_heights - second.grid_heights)
    close = np.zeros(len(GRID) + 1, dtype=bool)
    close[1:-1] = apart[:-1] + apart[1:] <= 2 * GRID[1] + 1e-12
    changes = np.flatnonzero(close[1:] != close[:-1])
    return changes[::2], changes[1::2]
