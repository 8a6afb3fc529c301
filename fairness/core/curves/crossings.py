"""Crossings: the points where two groups' curves meet, and what each costs everybody."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairness.core.arrays import Codes, Flags, Floats
from fairness.core.curves.counts import Curves
from fairness.core.curves.meetings import Track, find_meetings
from fairness.core.curves.reach import nearest_reachable, staircase_near
from fairness.core.goal import GAP_RATES, Goal
from fairness.core.measures import Counts
from fairness.core.policy import Policy

# Crossings closer than this, in rates, would overlap on a chart.
CLUMP_RADIUS = 0.015

# Costs and gaps are compared to this many decimals, so that rounding error breaks no tie.
DECIMALS = 12


@dataclass(frozen=True, slots=True)
class Crossing:
    """A point where two groups' curves meet. A shared stretch is one, at its cheapest point.

    ``positions`` are the two groups' places on their curves, as ``Curve.staircase_at`` takes them.
    The figures count everybody, with each other group at its reachable point nearest to this one.
    ``shared_by_all`` says that the curve of every constraining group passes through it.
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
        """A measure of the people with one outcome, which is the same in both groups."""
        return Counts(self.tpr, self.fpr, 1 - self.tpr, 1 - self.fpr).rate(measure)


class Clump(NamedTuple):
    """Crossings too close to draw apart: the cheapest of them, and how many there are."""

    crossing: Crossing
    size: int


def find_crossings(curves: Curves, goal: Goal) -> tuple[Crossing, ...]:
    """Every crossing of every two constraining groups, cheapest first."""
    tracks = {name: Track(c) for name, c in curves.constraining.items() if c.has_both_outcomes}
    pairs = list(combinations(tracks, 2))
    if not pairs:
        return ()
    meetings = [find_meetings(tracks[a], tracks[b]) for a, b in pairs]
    progress, starts = map(np.concatenate, zip(*meetings, strict=True))
    pair = np.repeat(np.arange(len(pairs)), [len(at) for at, _ in meetings])
    points = np.vstack(
        [tracks[a].points_at(at) for (a, _), (at, _) in zip(pairs, meetings, strict=True)]
    )
    kept = _cheapest_of_each(curves, goal, points, starts)
    progress, pair, points = progress[kept], pair[kept], points[kept]
    figures = _figures(curves, goal, points)
    order = _cheapest_first(goal, points, figures)
    positions = _positions(tracks, pair, progress)
    columns = (pair, *points.T, *positions.T, *figures.T, _on_every_track(tracks, points))
    rows = zip(*(column[order].tolist() for column in columns), strict=True)
    return tuple(Crossing(pairs[p], x, y, (a, b), *rest) for p, x, y, a, b, *rest in rows)


def best_crossing(crossings: Sequence[Crossing], goal: Goal) -> Crossing | None:
    """The first crossing within the capacity and, if it can be met, a tolerance that was given."""
    fitting = [
        c for c in crossings if round(c.selection_rate - (goal.capacity or 1), DECIMALS) <= 0
    ]
    if goal.tolerance is not None and goal.constrained_rates:
        fitting = [c for c in fitting if round(c.gap - goal.tolerance, DECIMALS) <= 0] or fitting
    return next(iter(fitting), None)


def crossing_policy(curves: Curves, crossing: Crossing) -> Policy:
    """The two groups mix their neighbouring cutoffs; the others come as near as they can."""
    positions = dict(zip(crossing.groups, crossing.positions, strict=True))
    return Policy(
        {
            name: curve.staircase_at(positions[name])
            if name in positions
            else staircase_near(curve, crossing.fpr, crossing.tpr)
            for name, curve in curves.groups.items()
        }
    )


def merge_clumps(crossings: Sequence[Crossing], radius: float = CLUMP_RADIUS) -> tuple[Clump, ...]:
    """Let each crossing, cheapest first, stand for the dearer ones within ``radius`` of it."""
    ranked = sorted(crossings, key=lambda crossing: round(crossing.cost, DECIMALS))
    points = np.array([complex(crossing.fpr, crossing.tpr) for crossing in ranked])
    left = np.arange(len(ranked))
    clumps = []
    while len(left):
        near = np.abs(points - points[0]) <= radius
        clumps.append(Clump(ranked[left[0]], int(near.sum())))
        points, left = points[~near], left[~near]
    return tuple(clumps)


def _figures(curves: Curves, goal: Goal, targets: Floats) -> Floats:
    """A row of accuracy, cost, selection rate and gap for each target."""
    rates = GAP_RATES[goal.criterion]
    highest, lowest = np.zeros((len(rates), len(targets))), np.ones((len(rates), len(targets)))
    all_fp, all_tp = np.zeros((2, len(targets)))
    for name, curve in curves.groups.items():
        fpr, tpr = nearest_reachable(curve, targets).T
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


def _on_every_track(tracks: Mapping[str, Track], points: Floats) -> Flags:
    shared = np.ones(len(points), dtype=bool)
    for track in tracks.values():
        shared[shared] = track.passes_through(points[shared])
    return shared


def _positions(tracks: Mapping[str, Track], pair: Codes, progress: Floats) -> Floats:
    """Each crossing's place on its two tracks. ``pair`` counts through their combinations."""
    owners = np.array(list(combinations(range(len(tracks)), 2)))[pair]
    positions = np.empty(owners.shape)
    for owner, track in enumerate(tracks.values()):
        rows, sides = np.nonzero(owners == owner)
        positions[rows, sides] = track.position_at(progress[rows])
    return positions


def _cheapest_first(goal: Goal, points: Floats, figures: Floats) -> Codes:
    """The points' order: by cost, then by accuracy, then by how few each selects."""
    cost = figures[:, 1] / max(goal.fp_cost, goal.fn_cost)
    keys = np.array([points[:, 0], points.sum(axis=1), -figures[:, 0], cost])
    return np.lexsort(keys.round(DECIMALS))


def _cheapest_of_each(curves: Curves, goal: Goal, points: Floats, starts: Flags) -> Codes:
    """One point of each crossing. Many pairs share a stretch, so each place is priced only once."""
    in_stretch = ~starts | np.append(~starts[1:], False)[: len(starts)]
    fpr, tpr = points[in_stretch].T
    place = pd.factorize(fpr.round(DECIMALS) + 1j * (fpr + tpr).round(DECIMALS))[0]
    places = np.empty((place.max(initial=-1) + 1, 2))
    places[place, 0], places[place, 1] = fpr, tpr
    ranks = np.zeros(len(points), dtype=np.intp)
    ranks[in_stretch] = _cheapest_first(goal, places, _figures(curves, goal, places)).argsort()[
        place
    ]
    return pd.Series(ranks).groupby(starts.cumsum()).idxmin().to_numpy(np.intp)
