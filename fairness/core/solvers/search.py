"""Run a goal's method, and turn its target rates into threshold rules."""

from dataclasses import dataclass, replace
from pkgutil import resolve_name

from fairness.core.arrays import Floats
from fairness.core.curves.counts import Curves
from fairness.core.curves.reach import staircase_for
from fairness.core.evidence.evaluation import evaluate_curves
from fairness.core.goal import Goal
from fairness.core.policy import Policy
from fairness.core.solvers.problem import Placement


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
    staircases = {name: staircase_for(c, answer.points[name]) for name, c in curves.groups.items()}
    return Found(Policy(staircases, goal=goal), answer.proven, answer.shadow_prices)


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


def _run(curves: Curves, goal: Goal) -> Policy | Placement:
    answer: Policy | Placement = resolve_name(f"{__package__}.{goal.way.solver}")(curves, goal)
    return answer
