"""The trade-off between fairness and cost: the optimal policy at each tolerance."""

from dataclasses import dataclass, replace

import numpy as np

from fairness.core.curves.counts import Curves
from fairness.core.evidence.evaluation import evaluate_curves
from fairness.core.evidence.verdict import SLACK
from fairness.core.goal import Goal
from fairness.core.solvers.problem import UnmetError
from fairness.core.solvers.search import search


@dataclass(frozen=True)
class FrontierPoint:
    """The optimal policy's figures at one tolerance."""

    tolerance: float
    gap: float
    accuracy: float
    cost: float


def frontier(curves: Curves, goal: Goal, points: int = 25) -> tuple[FrontierPoint, ...]:
    """The optimum at even steps from a tolerance of 0 to the gap of the unconstrained optimum.

    There is a single point if the goal has no criterion, or if fairness costs nothing. Tolerances
    at which the goal is infeasible are skipped.
    """

    def at(tolerance: float) -> FrontierPoint | None:
        try:
            found = search(curves, replace(goal, method="optimal", tolerance=tolerance))
        except UnmetError:
            return None
        result = evaluate_curves(found.policy, curves, goal)
        return FrontierPoint(tolerance, result.gap or 0.0, result.accuracy, result.cost)

    if (free := at(1.0)) is None:
        return ()
    if not goal.constrained_rates or free.gap <= SLACK:
        return (replace(free, tolerance=round(free.gap, 9)),)
    return tuple(filter(None, map(at, np.linspace(0, free.gap, points).tolist())))
