"""Why a solved policy is no better than it is. Each answer takes further solves."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fairness.core.arrays import Floats
from fairness.core.cache import cached
from fairness.core.curves.counts import Curves
from fairness.core.evidence.evaluation import Evaluation
from fairness.core.evidence.findings import treats_all_alike
from fairness.core.finding import Finding
from fairness.core.goal import Goal
from fairness.core.limits import Limits
from fairness.core.solvers.optimal import find_optimum
from fairness.core.solvers.problem import Problem, UnmetError
from fairness.core.solvers.search import least_cost

# Tolerances are suggested in steps of one in this many.
STEPS = 1000

# A policy is of little use when it keeps less than this share of what the scores could save.
LITTLE_GAIN = 0.1

# This many groups, those under most strain, are left out in turn.
SUSPECTS = 2


def distance_from_optimal(curves: Curves, goal: Goal, result: Evaluation) -> Finding:
    exact = replace(goal, method="optimal", tolerance=goal.allowed_gap)
    if goal.selection_rate is not None and not treats_all_alike(result):
        exact = replace(exact, selection_rate=result.selection_rate, capacity=None)
    bound = least_cost(curves, exact)
    return Finding.of(
        "search-stopped-early",
        "There are too many combinations of cutoffs to rule them all out. These meet the goal, and "
        "no policy, even one with a lottery, beats them by more than {amount}.",
        amount=_amount(goal, max(result.cost - bound, 0)),
    )


def tolerance_advice(curves: Curves, goal: Goal, result: Evaluation) -> Iterator[Finding]:
    """For a policy that is no better, or hardly better, than ignoring the scores."""
    if goal.selection_rate is not None and treats_all_alike(result):
        return
    if goal.way.constrained and treats_all_alike(result):
        yield _smallest_helpful_tolerance(curves, goal, result, _free_cost(curves, goal))
    else:
        remedy = "Try a larger tolerance" + (
            "." if goal.way.draws_lots else ", or the optimal method."
        )
        yield from little_gain(curves, goal, result, remedy if goal.way.constrained else "")


def little_gain(
    curves: Curves, goal: Goal, result: Evaluation, remedy: str = ""
) -> Iterator[Finding]:
    """For any policy that tells people apart, yet does about as well as one that does not."""
    if treats_all_alike(result) or result.cost <= most_useful_cost(curves, goal):
        return
    blind = _cost_without_scores(curves, goal)
    if _saves(goal, blind, result.cost):
        template = "This policy is worse than giving everyone the same answer, by {loss}."
        values = {"loss": _amount(goal, result.cost - blind)}
    else:
        template = (
            "This policy is hardly better than giving everyone the same answer: it gains {gain}, "
            "against {possible} with no fairness constraint."
        )
        values = {
            "gain": _amount(goal, max(blind - result.cost, 0)),
            "possible": _amount(goal, blind - _free_cost(curves, goal)),
        }
    if remedy:
        template += " {remedy}"
    yield Finding.of("little-gain", template, "warning", remedy=remedy, **values)


def most_useful_cost(curves: Curves, goal: Goal) -> float:
    """Any dearer policy gains little."""
    free, blind = _free_cost(curves, goal), _cost_without_scores(curves, goal)
    return max(blind - LITTLE_GAIN * (blind - free), free + _rounding(goal))


def _free_cost(curves: Curves, goal: Goal) -> float:
    """The least cost with no fairness constraint."""
    own_method = goal.way.constrained and goal.selection_rate is None
    method = goal.method if own_method else "optimal"
    free = replace(goal, method=method, criterion="none", no_worse_off=False)
    return cached(curves, "free cost", free, lambda: least_cost(curves, free), keep=16)


def limiting_group(
    curves: Curves, goal: Goal, result: Evaluation, strains: Floats | None
) -> Iterator[Finding]:
    """Of the groups that strain most, the one whose absence would save the others more in all."""
    savings = {
        name: _saving_without(curves, goal, result, name)
        for name in _suspects(curves, goal, strains)
    }
    people = sum(curve.people for curve in curves.constraining.values())
    totals = {name: each * (people - curves.groups[name].people) for name, each in savings.items()}
    if totals and _saves(goal, 0, savings[name := max(totals, key=totals.__getitem__)]):
        others = [f"'{other}'" for other in curves.constraining if other != name]
        yield Finding.of(
            "limiting-group",
            "'{group}' limits the result. Matching this group costs people in {others} {amount}.",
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
            "No tolerance would help: with these scores and costs, nothing beats giving everyone "
            "the same answer. Try other costs for the two mistakes, or better scores.",
            "warning",
        )

    def helps(step: int) -> bool:
        return _saves(goal, least_cost(curves, replace(goal, tolerance=step / STEPS)), result.cost)

    first = math.floor(goal.allowed_gap * STEPS) + 1
    tolerance = bisect_left(range(STEPS), True, lo=min(first, STEPS), key=helps) / STEPS
    gain = result.cost - least_cost(curves, replace(goal, tolerance=tolerance))
    return Finding.of(
        "tolerance-would-help",
        "The smallest tolerance that does better than giving everyone the same answer is "
        "{tolerance:g} ({points:g} points). It gains {gain}, against {possible} with no fairness "
        "constraint.",
        "warning",
        tolerance=tolerance,
        points=100 * tolerance,
        gain=_amount(goal, gain),
        possible=_amount(goal, result.cost - free),
    )


def _cost_without_scores(curves: Curves, goal: Goal) -> float:
    """The cost of the best chance that is the same for everyone: 0, or all the capacity allows."""
    base_rate = sum(curve.positives for curve in curves.groups.values()) / curves.people
    nobody, everybody = goal.fn_cost * base_rate, goal.fp_cost * (1 - base_rate)
    if (share := Limits.of(curves, goal).selection_rate) is not None:
        return nobody + share * (everybody - nobody)
    return min(nobody, nobody + (goal.capacity or 1) * (everybody - nobody))


def _suspects(curves: Curves, goal: Goal, strains: Floats | None) -> list[str]:
    problem = Problem.of(curves, goal)
    if not goal.way.constrained or not problem.rates or len(problem.names) < 2:
        return []
    if len(problem.names) <= SUSPECTS:
        return list(problem.names)
    if strains is None:
        # Plain cutoffs may have used a leeway, without which the limits need not hold together.
        strains = find_optimum(replace(problem, wanted=None) if problem.spans else problem).strains
    most = np.argsort(-strains, kind="stable")[:SUSPECTS]
    # Plain cutoffs can be held back where a lottery would feel no strain at all.
    return [problem.names[group] for group in most if strains[group] > 0 or not strains.any()]


def _saving_without(curves: Curves, goal: Goal, result: Evaluation, name: str) -> float:
    """What each person in the other groups would save, in the room that this group leaves them."""
    kept = {other: curve for other, curve in curves.constraining.items() if other != name}
    others = Curves(kept, today=curves.today)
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
