"""Findings that explain a solved policy, and the error that says why a goal is infeasible.

Most of them solve again with a changed goal, to measure what the change would gain.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from fairness.arrays import Floats
from fairness.errors import InputError
from fairness.findings import Finding
from fairness.metrics.curves import Curves
from fairness.metrics.cutoffs import prevalence
from fairness.metrics.evaluation import Evaluation, evaluate_curves
from fairness.metrics.findings import Limits, harm_increase, is_constant_decision
from fairness.metrics.measures import MEASURES
from fairness.metrics.proxies import caution, reveals_group
from fairness.metrics.verdict import SLACK
from fairness.policy.goal import Goal
from fairness.policy.scorecard import Scorecard
from fairness.runtime import cached
from fairness.solve.binned import Rows
from fairness.solve.linear_goal import MIN_SIZE, RELIABLE_SIZE
from fairness.solve.optimal import find_optimum
from fairness.solve.problem import Problem, UnmetError
from fairness.solve.search import least_cost, least_cost_of_number, search

# Tolerances are suggested in steps of one in this many.
STEPS = 1000

# A policy is of little use if it gains under this share of what an unconstrained policy gains.
LITTLE_GAIN = 0.1

# To find the limiting group, this many groups with the highest shadow prices are left out in turn.
CANDIDATE_GROUPS = 2


def distance_from_optimal(curves: Curves, goal: Goal, result: Evaluation) -> Finding:
    """For a search that stopped early: its cost over the linear programme's lower bound."""
    exact = replace(goal, method="optimal", tolerance=goal.allowed_gap)
    if goal.selection_rate is not None and not is_constant_decision(result):
        exact = replace(exact, selection_rate=result.selection_rate, capacity=None)
    bound = least_cost(curves, exact)
    return Finding.of(
        "search-stopped-early",
        "There are too many combinations of cutoffs to rule them all out. These meet the goal, and "
        "no policy, even one with a lottery, beats them by more than {amount}.",
        amount=_amount(goal, max(result.cost - bound, 0)),
    )


def tolerance_advice(curves: Curves, goal: Goal, result: Evaluation) -> Iterator[Finding]:
    """Suggest a larger tolerance if the policy is hardly better than ignoring the scores."""
    if goal.selection_rate is not None and is_constant_decision(result):
        return
    if goal.method_info.constrained and is_constant_decision(result):
        yield _smallest_helpful_tolerance(curves, goal, result, _unconstrained_cost(curves, goal))
    else:
        remedy = "Aim for a larger gap (the tolerance)."
        yield from little_gain(curves, goal, result, remedy if goal.method_info.constrained else "")


def little_gain(
    curves: Curves, goal: Goal, result: Evaluation, remedy: str = ""
) -> Iterator[Finding]:
    """Warn if a policy costs about as much as giving everyone the same decision, or more."""
    if is_constant_decision(result) or result.cost <= most_useful_cost(curves, goal):
        return
    constant_cost = _cost_without_scores(curves, goal)
    if _saves(goal, constant_cost, result.cost):
        template = "This policy is worse than giving everyone the same answer, by {amount}."
        amount = result.cost - constant_cost
    else:
        template = (
            "This policy is hardly better than giving everyone the same answer: it gains {amount}, "
            "against {possible} with no fairness constraint."
        )
        amount = max(constant_cost - result.cost, 0)
    yield Finding.of(
        "little-gain",
        template + (" {remedy}" if remedy else ""),
        "warning",
        remedy=remedy,
        amount=_amount(goal, amount),
        possible=_amount(goal, constant_cost - _unconstrained_cost(curves, goal)),
    )


def most_useful_cost(curves: Curves, goal: Goal, share: float = LITTLE_GAIN) -> float:
    """The cost above which a policy gains under this share of what an unconstrained one gains."""
    free, constant_cost = _unconstrained_cost(curves, goal), _cost_without_scores(curves, goal)
    return max(constant_cost - share * (constant_cost - free), free + _rounding(goal))


def _unconstrained_cost(curves: Curves, goal: Goal) -> float:
    """The least cost with no fairness constraint."""
    method = goal.method if goal.method_info.constrained else "optimal"
    free = replace(goal, method=method, criterion="none", no_worse_off=False)
    find = least_cost if goal.selection_rate is None else least_cost_of_number
    return cached(curves, "free cost", free, lambda: find(curves, free), keep=16)


def limiting_group(
    curves: Curves, goal: Goal, result: Evaluation, shadow_prices: Floats | None
) -> Iterator[Finding]:
    """Name the group whose removal from the constraints would save the other groups most."""
    savings = {
        name: _saving_without(curves, goal, result, name)
        for name in _candidate_groups(curves, goal, shadow_prices)
    }
    people = sum(curve.people for curve in curves.constraining.values())
    totals = {name: each * (people - curves.groups[name].people) for name, each in savings.items()}
    if totals and _saves(goal, 0, savings[name := max(totals, key=totals.__getitem__)]):
        others = [f"'{other}'" for other in curves.constraining if other != name]
        yield Finding.of(
            "limiting-group",
            "'{group}' limits the result. Matching this group costs people in {others} {amount}.",
            groups=list(curves.constraining),
            group=name,
            others=others[0] if len(others) == 1 else "the other groups",
            amount=_amount(goal, savings[name]),
        )


def _smallest_helpful_tolerance(
    curves: Curves, goal: Goal, result: Evaluation, free: float
) -> Finding:
    if not _saves(goal, free, result.cost):
        return Finding.of(
            "no-tolerance-helps",
            "Aiming for a larger gap would not help: with these scores and costs, nothing beats "
            "giving everyone the same answer. Try other costs for the two mistakes, or better "
            "scores.",
            "warning",
        )

    def helps(step: int) -> bool:
        return _saves(goal, least_cost(curves, replace(goal, tolerance=step / STEPS)), result.cost)

    first = math.floor(goal.allowed_gap * STEPS) + 1
    tolerance = bisect_left(range(STEPS), True, lo=min(first, STEPS), key=helps) / STEPS
    gain = result.cost - least_cost(curves, replace(goal, tolerance=tolerance))
    return Finding.of(
        "tolerance-would-help",
        "To do better than giving everyone the same answer, aim for a gap of at least {points:g} "
        "points (a tolerance of {tolerance:g}). That gains {gain}, against {possible} with no "
        "fairness constraint.",
        "warning",
        tolerance=tolerance,
        points=100 * tolerance,
        gain=_amount(goal, gain),
        possible=_amount(goal, result.cost - free),
    )


def _cost_without_scores(curves: Curves, goal: Goal) -> float:
    """The least cost of a policy that gives everyone the same chance, within the goal's limits."""
    base_rate = prevalence(curves)
    nobody, everybody = goal.fn_cost * base_rate, goal.fp_cost * (1 - base_rate)
    if (share := Limits.of(curves, goal).selection_rate) is not None:
        return nobody + share * (everybody - nobody)
    return min(nobody, nobody + (goal.capacity or 1) * (everybody - nobody))


def _candidate_groups(curves: Curves, goal: Goal, shadow_prices: Floats | None) -> list[str]:
    """The groups most likely to limit the result: those with the highest shadow prices."""
    problem = Problem.of(curves, goal)
    if not goal.method_info.constrained or not problem.rates or len(problem.names) < 2:
        return []
    if len(problem.names) <= CANDIDATE_GROUPS:
        return list(problem.names)
    if shadow_prices is None:
        # The selection rate is dropped, since deterministic thresholds may have met it only
        # roughly, and the exact rate may be infeasible together with "no worse off".
        shadow_prices = find_optimum(
            replace(problem, wanted=None) if problem.rate_bounds else problem
        ).shadow_prices
    most = np.argsort(-shadow_prices, kind="stable")[:CANDIDATE_GROUPS]
    # Deterministic thresholds can be limited even where the programme's prices are all 0.
    return [
        problem.names[group]
        for group in most
        if shadow_prices[group] > 0 or not shadow_prices.any()
    ]


def _saving_without(curves: Curves, goal: Goal, result: Evaluation, name: str) -> float:
    """The cost per person that the other groups save if solved without this one.

    A capacity or selection rate is reduced by the people whom this group has selected.
    """
    kept = {other: curve for other, curve in curves.constraining.items() if other != name}
    others = Curves(kept, baseline=curves.baseline)
    rest = [result.groups[other] for other in others.groups]
    cost = sum(goal.fp_cost * group.fp + goal.fn_cost * group.fn for group in rest) / others.people
    selected = sum(group.tp + group.fp for group in rest)
    if goal.selection_rate is not None:
        if not 0 < selected < others.people:
            return 0.0
        goal = replace(goal, selection_rate=selected / others.people, capacity=None)
    if goal.capacity is not None:
        unused = max(goal.capacity - result.selection_rate, 0) * curves.people
        room = unused + selected
        if room == 0:
            return 0.0
        goal = replace(goal, capacity=min(room / others.people, 1))
    try:
        return cost - least_cost(others, goal)
    except UnmetError:  # a search that stops early can miss what the first one found
        return 0.0


def _saves(goal: Goal, cost: float, instead_of: float) -> bool:
    return instead_of - cost > _rounding(goal)


def _rounding(goal: Goal) -> float:
    return 1e-9 * max(goal.fp_cost, goal.fn_cost)


def _amount(goal: Goal, cost: float) -> str:
    if not goal.is_priced:
        return f"{_two_figures(100 * cost / goal.fp_cost)} points of accuracy"
    return f"{_two_figures(cost)} in cost per person"


def _two_figures(value: float) -> str:
    decimals = 1 - math.floor(math.log10(value)) if value > 1e-9 else 0
    return f"{value:.{max(decimals, 0)}f}"


def column_findings(rows: Rows) -> Iterator[Finding]:
    """Warn of each column that is a proxy for the group, or a protected trait."""
    judged = rows.judged
    for name, cells in rows.columns.items():
        auc = reveals_group(cells, judged.group, weight=judged.weight, person=judged.person)
        yield from filter(None, [caution(name, auc)])


def outcome_findings(scorecard: Scorecard, goal: Goal, result: Evaluation) -> Iterator[Finding]:
    """Whether the adjusted score missed the tolerance, and whether its scorecard is empty."""
    gap = result.gap or 0
    if goal.constrained_rates and gap > goal.allowed_gap + SLACK:
        limited = goal.no_worse_off or goal.selection_rate is not None or goal.capacity is not None
        if tiny := result.thin_groups(MIN_SIZE):
            remedy = "Too few are in {groups:and} to match: merge them, or only report on them."
        else:
            remedy = "Allow other columns, "
            if limited:
                remedy += "another share {selected}, "
            remedy += "or a gap of {points:g} points (a tolerance of {tolerance:g})."
        tolerance = math.ceil(1000 * gap) / 1000
        yield Finding.of(
            "gap-exceeds-tolerance",
            "The best scorecard found on these columns leaves a gap of {gap:.3g} points. " + remedy,
            "warning",
            gap=100 * gap,
            groups=tiny,
            points=100 * tolerance,
            tolerance=tolerance,
        )
        if small := [name for name in result.thin_groups(RELIABLE_SIZE) if name not in tiny]:
            yield Finding.of(
                "matched-within-noise",
                "In {groups:and} a rate rests on fewer than {size} people, so it is matched only "
                "to within its noise. A closer match would not hold on new people.",
                groups=small,
                size=RELIABLE_SIZE,
            )
    if not scorecard.columns:
        yield Finding.of(
            "no-adjustments",
            "The scorecard is empty, so this is one plain cutoff: no adjustment was needed, or "
            "none helped by more than chance.",
        )


def conflict(curves: Curves, goal: Goal) -> InputError:
    """The error for an infeasible goal. It names each setting to relax, with a value that works."""
    return _refusal(cached(curves, "remedies", goal, lambda: _remedies(curves, goal), keep=16))


def harm_conflict(
    curves: Curves, goal: Goal, holds: Callable[[Goal], bool], without: Evaluation
) -> InputError:
    """Like ``conflict``, for an adjusted score. ``without`` is its result if groups may lose."""
    return _refusal(_other_share(curves, goal, holds) | _worse_off(curves, goal, without))


def _refusal(remedies: dict[str, str]) -> InputError:
    choices = "; or ".join(remedies.values())
    return InputError(
        f"With this kind of policy, the goals cannot all hold. {choices[0].upper()}{choices[1:]}.",
        setting=tuple(remedies),
    )


def _remedies(curves: Curves, goal: Goal) -> dict[str, str]:
    remedies = _wider_tolerance(curves, goal)
    if goal.no_worse_off:
        remedies |= _other_share(curves, goal, partial(_is_feasible, curves)) | _some_worse_off(
            curves, goal
        )
    return remedies or {"selection_rate": "leave the number selected free"}


def _wider_tolerance(curves: Curves, goal: Goal) -> dict[str, str]:
    steps = range(math.floor(goal.allowed_gap * STEPS) + 1, STEPS + 1)
    found = _first_feasible(
        partial(_is_feasible, curves), steps, lambda value: replace(goal, tolerance=value)
    )
    if found is None:
        return {}
    was = 100 * goal.allowed_gap
    remedy = f"raise the gap to aim for from {was:g} to {100 * found:g} points ({found:g})"
    return {"tolerance": remedy}


def _other_share(curves: Curves, goal: Goal, holds: Callable[[Goal], bool]) -> dict[str, str]:
    """The nearest selection rate or capacity at which "no worse off" is feasible.

    Selecting more people lowers the miss rate, and selecting fewer lowers the false positive rate.
    """
    limits = Limits.of(curves, goal)
    name, share = "selection_rate", limits.selection_rate
    if share is None:
        name, share = "capacity", goal.capacity or 1

    def at(value: float) -> Goal:
        if name == "capacity":
            return replace(goal, capacity=value)
        return replace(goal, selection_rate=value, capacity=None)

    up, step = limits.harm == "missed", math.floor(share * STEPS)
    steps = range(step + 1, STEPS) if up else range(min(step, STEPS - 1), 0, -1)
    if (found := _first_feasible(holds, steps, at)) is None:
        return {}
    over_capacity = name != "capacity" and found > (goal.capacity or 1)
    too = " and drop the capacity" if over_capacity else ""
    return {
        name: f"{'raise' if up else 'lower'} the {name.replace('_', ' ')} from "
        f"{100 * share:.3g}% to {100 * found:g}% ({found:g}){too}"
    }


def _some_worse_off(curves: Curves, goal: Goal) -> dict[str, str]:
    try:
        policy = search(curves, replace(goal, no_worse_off=False)).policy
    except UnmetError:
        return {}
    return _worse_off(curves, goal, evaluate_curves(policy, curves, goal))


def _worse_off(curves: Curves, goal: Goal, result: Evaluation) -> dict[str, str]:
    limits, extra = Limits.of(curves, goal), harm_increase(curves, result)
    name = max(limits.ceilings, key=extra.__getitem__)
    return {
        "no_worse_off": f"drop “no worse off”, and let the share {MEASURES[limits.harm].words} "
        f"in '{name}' rise by {round(100 * extra[name], 2):g} points"
    }


def _is_feasible(curves: Curves, goal: Goal) -> bool:
    try:
        least_cost(curves, goal)
    except UnmetError:
        return False
    return True


def _first_feasible(
    can_hold: Callable[[Goal], bool], steps: Sequence[int], goal_at: Callable[[float], Goal]
) -> float | None:
    """The first feasible step, by exponential search, since it is usually near the start."""

    def holds(step: int) -> bool:
        return can_hold(goal_at(step / STEPS))

    low = 0
    while low < len(steps):
        high = min(2 * low + 7, len(steps) - 1)
        if holds(steps[high]):
            return steps[bisect_left(steps, True, low, high, key=holds)] / STEPS
        low = high + 1
    return None
