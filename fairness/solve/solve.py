"""From curves and a goal to the best policy, with every finding about it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from fairness.errors import InputError
from fairness.findings import Finding, in_order
from fairness.metrics.curves import Curves
from fairness.metrics.evaluation import Evaluation, evaluate_curves
from fairness.metrics.findings import Limits, is_far, limit_findings, policy_findings, tuned_on_few
from fairness.metrics.verdict import DEFAULT_RATE_RATIO, SLACK
from fairness.policy.goal import Goal
from fairness.policy.policy import Policy
from fairness.solve.adjusted import best_adjusted, harmless_test
from fairness.solve.advice import (
    column_findings,
    conflict,
    distance_from_optimal,
    harm_conflict,
    limiting_group,
    little_gain,
    most_useful_cost,
    outcome_findings,
    tolerance_advice,
)
from fairness.solve.binned import Rows
from fairness.solve.problem import UnmetError
from fairness.solve.search import Found, search

# Each narrowing multiplies the tolerance by a factor in this range. Below _FINEST it becomes 0.
_STEPS, _FINEST = (0.5, 0.9), 1e-4


@dataclass(frozen=True)
class Solution:
    policy: Policy
    findings: tuple[Finding, ...]


def solve(
    curves: Curves,
    goal: Goal,
    *,
    explain: bool = True,
    rows: Rows | None = None,
    max_rate_ratio: float | None = DEFAULT_RATE_RATIO,
) -> Solution:
    """Find the best policy for a goal, and the findings about it.

    ``explain`` also names the limiting group, which takes further solves. An adjusted score needs
    the ``rows`` that the curves were built from. A default tolerance is narrowed until no group's
    rate is over ``max_rate_ratio`` times another's, as far as the policy stays useful.
    """
    attempt = partial(_attempt, curves, rows)
    found = first = attempt(goal)
    notes = []
    is_default = goal.tolerance is None and goal.allowed_gap and goal.constrained_rates
    if is_default and max_rate_ratio and _ratio(first) > max_rate_ratio:
        found = _narrowed(curves, first, attempt, max_rate_ratio)
        notes.append(_narrowing_finding(first, found, max_rate_ratio))
    if goal.method_info.adjusts:
        assert rows is not None
        findings = _adjusted_findings(curves, rows, found)
    else:
        findings = _findings(curves, found, explain)
    return Solution(found.search.policy, in_order((*findings, *notes)))


class _Attempt(NamedTuple):
    goal: Goal
    search: Found
    result: Evaluation


def _attempt(curves: Curves, rows: Rows | None, goal: Goal) -> _Attempt:
    if goal.method_info.adjusts:
        policy, result = _solve_adjusted(rows, curves, goal)
        return _Attempt(goal, Found(policy), result)
    try:
        found = search(curves, goal)
    except UnmetError:
        raise conflict(curves, goal) from None
    return _Attempt(goal, found, evaluate_curves(found.policy, curves, goal))


def _ratio(attempt: _Attempt) -> float:
    return (attempt.result.rate_ratio or 1) - SLACK


def _narrowed(
    curves: Curves, first: _Attempt, again: Callable[[Goal], _Attempt], most: float
) -> _Attempt:
    """Narrow the tolerance until the rate ratio is at most ``most``, while that is useful."""
    attempt = first
    while _ratio(attempt) > most and attempt.goal.allowed_gap and _meets_tolerance(attempt):
        contrasts = attempt.result.disparities.contrasts
        worst = contrasts.ratio == contrasts.ratio.max()
        difference, ratio = contrasts.difference[worst].max(), contrasts.ratio.max()
        # The difference at which the worst pair would just meet the ratio, if its lower rate stays.
        allowed = difference * np.clip((most - 1) / (ratio - 1), *_STEPS)
        tolerance = float(f"{allowed:.2g}") if allowed >= _FINEST else 0.0
        try:
            narrower = again(replace(attempt.goal, tolerance=tolerance))
        except InputError:
            break
        is_progress = _meets_tolerance(narrower) or _ratio(narrower) <= most
        if not (is_progress and _is_useful(curves, narrower, first)):
            break
        attempt = narrower
    return attempt


def _meets_tolerance(attempt: _Attempt) -> bool:
    return (attempt.result.gap or 0) <= attempt.goal.allowed_gap + SLACK


def _is_useful(curves: Curves, attempt: _Attempt, first: _Attempt) -> bool:
    """Whether a policy gains enough over a constant decision, and does not select far fewer.

    That is far fewer than the ``first`` policy or, unless that one did so already, than today.
    """

    def is_far_fewer(before: float, after: float) -> bool:
        return after < before and is_far(before, after)

    result, usual = attempt.result, first.result.selection_rate
    if curves.baseline and not is_far_fewer(curves.baseline.selection_rate, usual):
        usual = max(usual, curves.baseline.selection_rate)
    return not (
        result.trivial_selection
        or result.cost > most_useful_cost(curves, attempt.goal)
        or is_far_fewer(usual, result.selection_rate)
    )


def _narrowing_finding(first: _Attempt, found: _Attempt, most: float) -> Finding:
    values: dict[str, Any] = {
        "default": 100 * first.goal.allowed_gap,
        "narrowed": 100 * found.goal.allowed_gap,
        "ratio": most,
    }
    if _ratio(found) > most:
        template = (
            "Aiming for a gap of {narrowed:g} points (the tolerance) leaves one group’s rate over "
            "{ratio:g} times another’s on the tuning rows. A narrower gap gives no useful policy "
            "of this kind, or one under which far fewer people are {selected}."
        )
        return Finding.of("rate-ratio-missed", template, "warning", **values)
    template = (
        "Some rates are small, so the gap to aim for (the tolerance) was narrowed from {default:g} "
        "points to {narrowed:g}: no group’s rate is then over {ratio:g} times another’s."
    )
    return Finding.of("tolerance-narrowed", template, **values)


def _findings(curves: Curves, attempt: _Attempt, explain: bool) -> Iterator[Finding]:
    goal, found, result = attempt
    yield from policy_findings(found.policy, curves, goal, result)
    yield from limit_findings(curves, goal, result)
    yield from tolerance_advice(curves, goal, result)
    yield from tuned_on_few(goal, result)
    if explain:
        yield from limiting_group(curves, goal, result, found.shadow_prices)
    if not found.proven:
        yield distance_from_optimal(curves, goal, result)


def _adjusted_findings(curves: Curves, rows: Rows, attempt: _Attempt) -> Iterator[Finding]:
    goal, policy, result = attempt.goal, attempt.search.policy, attempt.result
    assert policy.scorecard is not None
    own = [*column_findings(rows), *outcome_findings(policy.scorecard, goal, result)]
    own += limit_findings(curves, goal, result)
    said = {finding.code for finding in own}
    yield from (f for f in policy_findings(policy, curves, goal, result) if f.code not in said)
    yield from own
    yield from little_gain(curves, goal, result)


def _solve_adjusted(rows: Rows | None, curves: Curves, goal: Goal) -> tuple[Policy, Evaluation]:
    if rows is None or not rows.columns:
        raise InputError(
            "An adjusted score needs columns to adjust on, and none is assumed. Choose some that "
            "describe a person and that the decision may use.",
            setting="adjust",
        )
    try:
        return _adjusted(rows, curves, goal)
    except UnmetError:
        _, without = _adjusted(rows, curves, replace(goal, no_worse_off=False))
        raise harm_conflict(curves, goal, harmless_test(rows, curves), without) from None


def _adjusted(rows: Rows, curves: Curves, goal: Goal) -> tuple[Policy, Evaluation]:
    policy = best_adjusted(rows, curves, goal, Limits.of(curves, goal))
    assert policy.everyone is not None
    chance = policy.everyone.chance(policy.transform(rows.score, rows.columns))
    return policy, rows.judged.evaluate(chance, goal)
