"""The method ``optimal``: the cheapest randomised policy, by a linear programme on ROC hulls."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from fairness.arrays import Codes, Flags, Floats
from fairness.metrics.curves import Curves
from fairness.policy.goal import Goal
from fairness.solve.problem import ROUNDING, Placement, Problem, UnmetError, place

# HiGHS's tolerances are absolute, so costs are scaled up to keep a small group's above them.
COST_SCALE = 1e4
_TIGHT = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-9}
# Tried in order. With few rows and many columns, Dantzig's pivot rule is the fastest, but it can
# stall when one kind of error costs almost nothing. The others are slower and more robust.
HIGHS_SETTINGS: list[Any] = [
    ("highs-ds", _TIGHT | {"presolve": False, "simplex_dual_edge_weight_strategy": "dantzig"}),
    ("highs-ipm", _TIGHT),
    ("highs-ds", {}),
]
_INFEASIBLE = 2


@dataclass(frozen=True, eq=False)
class Optimum:
    """Each group's optimal (fpr, tpr), and dual values in the problem's units of cost.

    ``shadow_prices`` sums the absolute prices of each group's rate constraints, and is 0 for a
    group inside its hull. ``capacity_price`` is the saving from selecting one more person, which
    is negative if a selection rate forces more people in than is best.
    """

    points: Floats
    shadow_prices: Floats
    capacity_price: float


@dataclass(frozen=True, eq=False)
class _Programme:
    """Minimise ``costs @ x`` where ``matrix @ x == totals`` and ``0 <= x <= ceilings``."""

    costs: Floats
    matrix: Floats
    totals: Floats
    ceilings: Floats


def best_randomised(curves: Curves, goal: Goal) -> Placement:
    def solver(problem: Problem) -> Placement:
        optimum = find_optimum(problem)
        return Placement(problem.named(optimum.points), shadow_prices=optimum.shadow_prices)

    return place(curves, goal, solver)


def find_optimum(problem: Problem) -> Optimum:
    """Solve for each group's mixing weights on the vertices of its convex hull."""
    groups = len(problem.curves)
    free = problem.points(problem.cheapest_vertices())
    if problem.allows(free):
        return Optimum(free, np.zeros(groups), 0.0)

    if problem.most < 0 or problem.fewest > problem.sizes.sum() * (1 + ROUNDING):
        raise UnmetError  # the report-only groups left a number to select that is out of range
    corners = [curve.points(curve.hull.vertices) for curve in problem.curves]
    programme, owners = _build_programme(problem, corners)
    solution, prices, reduced_costs = _solve(programme, may_fail=bool(problem.rate_bounds))
    ends = np.cumsum([len(hull) for hull in corners])
    shares = np.split(solution, ends)[:-1]
    points = np.array([s @ hull / s.sum() for s, hull in zip(shares, corners, strict=True)])
    by_group = np.bincount(owners, np.abs(prices[groups:][: len(owners)]), minlength=groups)
    # A group strictly inside its hull has all reduced costs 0. A hull of two vertices has no
    # inside.
    at_edge = [len(c) <= 2 or c.max() > ROUNDING for c in np.split(reduced_costs, ends)[:-1]]
    return Optimum(
        _break_ties(problem, corners, points),
        shadow_prices=np.where(at_edge, by_group, 0.0),
        capacity_price=-float(prices[-1]) / problem.people,
    )


def _build_programme(problem: Problem, corners: list[Floats]) -> tuple[_Programme, Codes]:
    """Build the linear programme. Also return the group of each of its rate constraints.

    The variables are the mixing weights, a floor for each rate, each group's excess over that floor
    (at most the tolerance), and a slack for each limit. The constraints are that each group's
    weights sum to 1, that each defined rate equals its floor plus its excess, and that each limited
    quantity plus its slack equals the limit.
    """
    counts = [(hull * size).T for hull, size in zip(corners, problem.sizes, strict=True)]
    fp, tp = np.hstack(counts)
    shares = [slice(*ends) for ends in pairwise(np.cumsum([0, *map(len, corners)]))]
    rates = [
        (floor, group, values)
        for floor, rate in enumerate(problem.rates, start=len(fp))
        for group, curve in enumerate(problem.curves)
        if (values := curve.rate(rate, *counts[group])) is not None
    ]
    groups, excesses = len(corners), len(fp) + len(problem.rates)
    limits = [
        (shares[group], problem.bounded_rates(corners[group]), *problem.rate_bounds[name])
        for group, name in enumerate(problem.names)
        if name in problem.rate_bounds
    ]
    span = problem.fewest / problem.people, min(problem.most / problem.people, 2)
    limits.append((slice(len(fp)), (fp + tp) / problem.people, *span))
    matrix = np.zeros((groups + len(rates) + len(limits), excesses + len(rates) + len(limits)))
    for group, columns in enumerate(shares):
        matrix[group, columns] = 1
    for row, (floor, group, values) in enumerate(rates):
        matrix[groups + row, shares[group]] = values
        matrix[groups + row, [floor, excesses + row]] = -1
    for row, (columns, values, _, _) in enumerate(limits, start=-len(limits)):
        matrix[row, columns], matrix[row, row] = values, 1
    highs = [high for *_, high in limits]
    slacks = [max(high - low, 0) if low > 0 else np.inf for *_, low, high in limits]

    programme = _Programme(
        costs=np.pad(problem.cost(fp, tp), (0, matrix.shape[1] - len(fp))),
        matrix=matrix,
        totals=np.append(np.repeat([1, 0], [groups, len(rates)]), highs),
        ceilings=np.append(np.repeat([np.inf, problem.tolerance], [excesses, len(rates)]), slacks),
    )
    return programme, np.array([group for _, group, _ in rates], dtype=np.intp)


def _solve(programme: _Programme, *, may_fail: bool) -> tuple[Floats, Floats, Floats]:
    """The solution, each row's shadow price, and each unknown's reduced cost."""
    from scipy.optimize import linprog

    bounds: Any = np.column_stack([np.zeros_like(programme.ceilings), programme.ceilings])
    rows: Any = {"A_eq": programme.matrix, "b_eq": programme.totals, "bounds": bounds}
    for method, options in HIGHS_SETTINGS:
        result = linprog(COST_SCALE * programme.costs, **rows, method=method, options=options)
        if result.success and result.x is not None:
            prices, reduced_costs = result.eqlin.marginals, result.lower.marginals
            return _refine(programme, result.x), prices / COST_SCALE, reduced_costs / COST_SCALE
        if result.status == _INFEASIBLE and may_fail:
            raise UnmetError
    raise RuntimeError(f"HiGHS failed on a programme that has a solution: {result.message}")


def _refine(programme: _Programme, rough: Floats) -> Floats:
    """Remove HiGHS's residual of up to 1e-10, which would show as a gap or as randomisation."""
    solution = rough.clip(0, programme.ceilings)
    inside = (solution > 0) & (solution < programme.ceilings)
    residual = programme.totals - programme.matrix @ solution
    solution[inside] += np.linalg.lstsq(programme.matrix[:, inside], residual, rcond=1e-9)[0]
    return np.asarray(solution.clip(0, programme.ceilings))


def _break_ties(problem: Problem, corners: list[Floats], points: Floats) -> Floats:
    """Break ties in cost: give identical groups the same point, and prefer a hull vertex."""
    hulls = [
        ((hull * size).tobytes(), problem.rate_bounds.get(name))
        for name, hull, size in zip(problem.names, corners, problem.sizes, strict=True)
    ]
    for hull in dict.fromkeys(hulls):
        identical = np.array([other == hull for other in hulls])
        points[identical] = points[identical].mean(axis=0)
        points = _at_corner_if_free(problem, corners[identical.argmax()], points, identical)
    return points


def _at_corner_if_free(problem: Problem, corners: Floats, points: Floats, moved: Flags) -> Floats:
    """Move the ``moved`` groups to a hull vertex, if one costs the same and meets the goal."""
    size = problem.sizes[moved][0]
    extra_cost = problem.cost(*((corners - points[moved][0]) * size).T)
    for corner in corners[np.abs(extra_cost) <= ROUNDING * size.sum() / problem.people]:
        if problem.allows(trial := np.where(moved[:, None], corner, points)):
            return trial
    return points
