"""Running a goal's solver: once, or at each tolerance for the accuracy-gap frontier."""

from dataclasses import dataclass, replace
from pkgutil import resolve_name

import numpy as np

from fairness.arrays import Floats
from fairness.metrics.curves import Curves
from fairness.metrics.evaluation import evaluate_curves
from fairness.metrics.geometry import rule_for
from fairness.metrics.verdict import SLACK
from fairness.policy.goal import Goal
from fairness.policy.policy import Policy
from fairness.solve.problem import Placement, Problem, UnmetError


@dataclass(frozen=True)
class Found:
    """A policy, whether it is proven optimal for its method, and any ``Optimum.shadow_prices``."""

    policy: Policy
    proven: bool = True
    shadow_prices: Floats | None = None


def search(curves: Curves, goal: Goal) -> Found:
    answer = _run(curves, goal)
    if isinstance(answer, Policy):
        return Found(replace(answer, goal=goal))
    group_rules = {name: rule_for(c, answer.points[name]) for name, c in curves.groups.items()}
    return Found(Policy(group_rules, goal=goal), answer.proven, answer.shadow_prices)


def least_cost(curves: Curves, goal: Goal) -> float:
    """The cost of the policy that ``search`` would give, where possible without building it."""
    answer = _run(curves, goal)
    if isinstance(answer, Policy):
        return evaluate_curves(answer, curves, goal).cost
    cost = 0.0
    for name, (fpr, tpr) in answer.points.items():
        curve = curves.groups[name]
        cost += goal.fp_cost * fpr * curve.negatives + goal.fn_cost * (1 - tpr) * curve.positives
    return float(cost) / curves.people


def least_cost_of_number(curves: Curves, goal: Goal) -> float:
    """The least cost of selecting the goal's number of people, with no other constraint.

    This is a fractional knapsack: take the hulls' edges in order of their share of positives.
    """
    hulls = [(c.fp[c.hull.upper], c.tp[c.hull.upper]) for c in curves.groups.values()]
    fp, tp = np.hstack([np.diff(hull) for hull in hulls])
    order = np.argsort(-tp / (fp + tp))
    fp, tp = (np.append(0, steps[order].cumsum()) for steps in (fp, tp))
    costs = goal.fp_cost * fp + goal.fn_cost * (tp[-1] - tp)
    return float(np.interp(Problem.of(curves, goal).most, fp + tp, costs)) / curves.people


def _run(curves: Curves, goal: Goal) -> Policy | Placement:
    answer: Policy | Placement = resolve_name(f"{__package__}.{goal.method_info.solver}")(
        curves, goal
    )
    return answer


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
