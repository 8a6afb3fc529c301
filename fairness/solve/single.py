"""The method ``single``: the best threshold shared by all groups."""

from dataclasses import dataclass

import numpy as np

from fairness.arrays import Codes, Floats
from fairness.metrics.curves import Curves
from fairness.policy.goal import Goal, Rate
from fairness.policy.policy import Policy
from fairness.policy.rules import ThresholdRule
from fairness.runtime import cached
from fairness.solve.problem import ROUNDING, Problem, UnmetError, first_argmin


@dataclass(frozen=True, eq=False)
class Sweep:
    """At every shared threshold, falling: total counts, and each rate's gap between groups."""

    cutoffs: Floats
    fp: Floats
    tp: Floats
    spreads: dict[Rate, Floats]


def best_single_cutoff(curves: Curves, goal: Goal) -> Policy:
    """Try every cutoff. A selection rate leaves only the one that comes nearest to it."""
    sweep = cached(curves, "sweep", None, lambda: _sweep(curves), keep=1)  # it suits any goal
    problem = Problem.of(curves, goal)
    selected = sweep.fp + sweep.tp
    allowed = selected <= problem.capacity * (1 + ROUNDING)
    if problem.wanted is not None:
        off = np.abs(selected - problem.wanted)
        allowed &= off <= off[allowed].min() + ROUNDING * problem.people
    for name in problem.rate_bounds:
        curve, open_cutoffs = curves.groups[name], sweep.cutoffs[allowed]
        allowed[allowed.copy()] = problem.is_no_worse_off(
            name, curve.points(curve.vertices(open_cutoffs))
        )
    for rate in problem.rates:
        allowed &= sweep.spreads[rate] <= problem.tolerance + ROUNDING
    if not allowed.any():
        raise UnmetError
    best = first_argmin(np.where(allowed, problem.cost(sweep.fp, sweep.tp), np.inf))
    cutoff = -np.inf if best == len(sweep.cutoffs) - 1 else sweep.cutoffs[best]
    return Policy(everyone=ThresholdRule.at(cutoff))


def _sweep(curves: Curves) -> Sweep:
    """Merge all groups' curves into one sequence of steps, by falling score."""
    groups = curves.groups.values()
    scores = np.concatenate([curve.cutoffs[1:] for curve in groups])
    order = np.argsort(-scores, kind="stable")
    scores = np.append(np.inf, scores[order])
    stops = np.flatnonzero(np.append(scores[1:] != scores[:-1], True))

    def total(counts: list[Floats]) -> Floats:
        moves = np.concatenate([np.diff(count) for count in counts])
        return np.append(0.0, moves[order].cumsum())[stops]

    rates: tuple[Rate, ...] = ("tpr", "fpr", "selection_rate")
    return Sweep(
        cutoffs=scores[stops],
        fp=total([curve.fp for curve in groups]),
        tp=total([curve.tp for curve in groups]),
        spreads={rate: _spread(curves, rate, order)[stops] for rate in rates},
    )


def _spread(curves: Curves, rate: Rate, order: Codes) -> Floats:
    """A rate's gap after each step, in time that does not grow with the number of groups.

    Rates only rise as the threshold falls. So the highest rate is the running maximum of the steps'
    ends so far, and the lowest is the minimum of the starts of the steps still to come.
    """
    starts, ends = [], []
    for name, curve in curves.groups.items():
        values = None if name in curves.reported_only else curve.rate(rate, curve.fp, curve.tp)
        starts.append(np.ones(len(curve.tp) - 1) if values is None else values[:-1])
        ends.append(np.zeros(len(curve.tp) - 1) if values is None else values[1:])
    highest = np.maximum.accumulate(np.append(0.0, np.concatenate(ends)[order]))
    lowest = np.minimum.accumulate(np.append(np.concatenate(starts)[order], 1.0)[::-1])[::-1]
    return highest - lowest
