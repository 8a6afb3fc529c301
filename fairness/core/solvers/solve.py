"""From curves and a goal to the best policy, with every finding about it."""

from dataclasses import dataclass, replace

from fairness.core.curves.counts import Curves
from fairness.core.evidence.evaluation import Evaluation, evaluate_curves
from fairness.core.evidence.findings import limit_findings, policy_findings, tuned_on_few
from fairness.core.finding import Finding, in_order
from fairness.core.goal import Goal
from fairness.core.limits import Limits
from fairness.core.policy import Policy
from fairness.core.solvers.adjusted import best_adjusted, harmless_test
from fairness.core.solvers.adjusted_advice import column_findings, outcome_findings
from fairness.core.solvers.advice import (
    distance_from_optimal,
    limiting_group,
    little_gain,
    tolerance_advice,
)
from fairness.core.solvers.binned import Rows
from fairness.core.solvers.conflict import conflict, harm_conflict
from fairness.core.solvers.problem import UnmetError
from fairness.core.solvers.search import search
from fairness.errors import InputError


@dataclass(frozen=True)
class Solution:
    policy: Policy
    findings: tuple[Finding, ...]


def solve(
    curves: Curves, goal: Goal, *, explain: bool = True, rows: Rows | None = None
) -> Solution:
    """Only with ``explain`` do the findings name the limiting group, which takes further solves.

    An adjusted score also needs the ``rows`` that the curves count.
    """
    if goal.way.adjusts:
        return _solve_adjusted(rows, curves, goal)
    try:
        found = search(curves, goal)
    except UnmetError:
        raise conflict(curves, goal) from None
    result = evaluate_curves(found.policy, curves, goal)
    findings = [
        *policy_findings(found.policy, curves, goal, result),
        *limit_findings(curves, goal, result),
        *tolerance_advice(curves, goal, result),
        *tuned_on_few(goal, result),
    ]
    if explain:
        findings += limiting_group(curves, goal, result, found.strains)
    if not found.proven:
        findings.append(distance_from_optimal(curves, goal, result))
    return Solution(found.policy, in_order(findings))


def _solve_adjusted(rows: Rows | None, curves: Curves, goal: Goal) -> Solution:
    if rows is None or not rows.columns:
        raise InputError(
            "An adjusted score needs columns to adjust on, and none is assumed. Choose some that "
            "describe a person and that the decision may use.",
            setting="adjust",
        )
    try:
        policy, result = _adjusted(rows, curves, goal)
    except UnmetError:
        _, without = _adjusted(rows, curves, replace(goal, no_worse_off=False))
        raise harm_conflict(curves, goal, harmless_test(rows, curves), without) from None
    assert policy.scorecard is not None
    own = [*column_findings(rows), *outcome_findings(policy.scorecard, goal, result)]
    own += limit_findings(curves, goal, result)
    said = {finding.code for finding in own}
    usual = [f for f in policy_findings(policy, curves, goal, result) if f.code not in said]
    return Solution(policy, in_order((*usual, *own, *little_gain(curves, goal, result))))


def _adjusted(rows: Rows, curves: Curves, goal: Goal) -> tuple[Policy, Evaluation]:
    policy = best_adjusted(rows, curves, goal, Limits.of(curves, goal))
    assert policy.scorecard is not None and policy.everyone is not None
    adjusted = policy.scorecard.adjusted(rows.score, policy.scorecard.codes(rows.columns))
    return policy, rows.judged.evaluate(policy.everyone.chance(adjusted), goal)
