"""The optimisation problem that the solvers share, and the placing of report-only groups."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from fairness.arrays import Flags, Floats
from fairness.metrics.curves import Curve, Curves
from fairness.metrics.findings import Limits
from fairness.metrics.geometry import nearest_in_hull
from fairness.policy.goal import Goal, Rate

# Rates, shares and costs this close are equal but for rounding.
ROUNDING = 1e-12

# An error that costs 0 is given this fraction of the other's cost, so ties go to accuracy.
TOKEN_COST = 1e-8

# Iterations for dividing a capacity between the constrained and the report-only groups.
ROOM_ROUNDS, TRIAL_ROUNDS = 12, 3


class UnmetError(Exception):
    """No policy of this kind meets every part of the goal. ``solve`` says what to relax."""


@dataclass(frozen=True)
class Problem:
    """Choose an (fpr, tpr) for each curve, at least cost, with ``rates`` within ``tolerance``.

    At most ``capacity`` people are selected. A selection rate asks for ``wanted`` people, give or
    take ``allowance``. For "no worse off", ``rate_bounds`` has each group's allowed range of the
    ``bounded_rate``.

    Groups are sorted by their counts, so that renaming them cannot change how a tie is broken.
    """

    names: tuple[str, ...]
    curves: tuple[Curve, ...]
    rates: tuple[Rate, ...]
    tolerance: float
    fp_cost: float
    fn_cost: float
    people: float
    capacity: float
    wanted: float | None = None
    allowance: float = 0.0
    bounded_rate: Rate = "tpr"
    rate_bounds: Mapping[str, tuple[float, float]] = field(default_factory=dict)

    @classmethod
    def of(cls, curves: Curves, goal: Goal) -> Self:
        """The problem for the constrained groups or, if there is no criterion, for all groups."""
        groups = (curves.constraining if goal.constrained_rates else None) or curves.groups
        names = sorted(groups, key=lambda name: _signature(groups[name]))
        dearest = max(goal.fp_cost, goal.fn_cost)
        limits = Limits.of(curves, goal)
        share, by_misses = limits.selection_rate, limits.harm == "missed"
        return cls(
            names=tuple(names),
            curves=tuple(groups[name] for name in names),
            rates=goal.constrained_rates if curves.constraining else (),
            tolerance=float(goal.allowed_gap),
            fp_cost=float(goal.fp_cost / dearest) or TOKEN_COST,
            fn_cost=float(goal.fn_cost / dearest) or TOKEN_COST,
            people=curves.people,
            capacity=np.inf if goal.capacity is None else float(goal.capacity) * curves.people,
            wanted=None if share is None else float(share) * curves.people,
            bounded_rate="tpr" if by_misses else "fpr",
            rate_bounds={
                name: (1 - most, 1.0) if by_misses else (0.0, most)
                for name, most in limits.ceilings.items()
            },
        )

    @property
    def fewest(self) -> float:
        return 0.0 if self.wanted is None else self.wanted - self.allowance

    @property
    def most(self) -> float:
        return (
            self.capacity
            if self.wanted is None
            else min(self.capacity, self.wanted + self.allowance)
        )

    def bounded_rates(self, points: Floats) -> Floats:
        return points[:, int(self.bounded_rate == "tpr")]

    def is_no_worse_off(self, name: str, points: Floats) -> Flags:
        """At which of these points a group is no worse off."""
        (low, high), rates = self.rate_bounds.get(name, (0, 1)), self.bounded_rates(points)
        return (rates >= low - ROUNDING) & (rates <= high + ROUNDING)

    def cost(self, fp: Floats, tp: Floats) -> Floats:
        """The cost per person relative to selecting nobody, scaled so the dearer error costs 1."""
        return fp * (self.fp_cost / self.people) - tp * (self.fn_cost / self.people)

    def cheapest_vertices(self) -> list[int]:
        """Each group's cheapest vertex, ignoring all constraints."""
        best = []
        for curve in self.curves:
            upper = curve.hull.upper
            cost = self.cost(curve.fp[upper], curve.tp[upper]) * (self.people / curve.people)
            best.append(int(upper[first_argmin(cost)]))
        return best

    def points(self, vertices: list[int]) -> Floats:
        """Each group's (fpr, tpr) at one of its vertices."""
        chosen = zip(self.curves, vertices, strict=True)
        return np.vstack([curve.points(np.array([vertex])) for curve, vertex in chosen])

    def named(self, points: Floats) -> dict[str, Floats]:
        return dict(zip(self.names, points, strict=True))

    @cached_property
    def sizes(self) -> Floats:
        """Each group's negatives and positives, which turn its point into counts."""
        return np.array([(curve.negatives, curve.positives) for curve in self.curves])

    def allows(self, points: Floats) -> bool:
        """Whether a point for each group meets every part of the goal."""
        selected = (points * self.sizes).sum(axis=1)
        defined = {
            "fpr": points[self.sizes[:, 0] > 0, 0],
            "tpr": points[self.sizes[:, 1] > 0, 1],
            "selection_rate": selected / self.sizes.sum(axis=1),
        }
        spreads = [np.ptp(defined[rate]) for rate in self.rates if len(defined[rate])]
        return bool(
            max(spreads, default=0) <= self.tolerance + ROUNDING
            and self.fewest * (1 - ROUNDING) <= selected.sum() <= self.most * (1 + ROUNDING)
            and all(
                self.is_no_worse_off(name, self.named(points)[name][None])
                for name in self.rate_bounds
            )
        )


def first_argmin(costs: Floats) -> int:
    """The first index of the least cost, up to rounding: of ties, the one that selects fewest."""
    return int(np.argmax(costs <= costs.min() + ROUNDING / 1000))


def _signature(curve: Curve) -> tuple[object, ...]:
    """A sort key for a curve that does not depend on its group's name."""
    sample = slice(None, None, len(curve.tp) // 1024 + 1)
    columns = (curve.tp, curve.fp, curve.cutoffs)
    return curve.people, curve.positives, *(column[sample].tobytes() for column in columns)


@dataclass(frozen=True)
class Placement:
    """Each group's (fpr, tpr), whether it is proven optimal, and any ``Optimum.shadow_prices``."""

    points: Mapping[str, Floats]
    proven: bool = True
    shadow_prices: Floats | None = None


_Solver = Callable[[Problem], Placement]


def place(curves: Curves, goal: Goal, solver: _Solver) -> Placement:
    """Place the constrained groups with ``solver``, and each report-only group near their rates.

    Report-only groups ("followers") count towards a capacity or selection rate, so the constrained
    groups' part of it is found by iteration.
    """
    problem = Problem.of(curves, goal)
    if problem.wanted is not None and len(problem.names) < len(curves.groups):
        return _followers_first(curves, goal, solver, problem)
    placed = _with_followers(curves, goal, solver, problem)
    over = _selected(curves, placed.points) - problem.capacity
    if over <= problem.capacity * ROUNDING or len(problem.names) == len(curves.groups):
        return placed
    if problem.rate_bounds:
        return _followers_first(curves, goal, solver, problem)

    # Find the constrained groups' capacity by regula falsi (Illinois). At 0, nobody is selected.
    best = Placement(dict.fromkeys(curves.groups, np.zeros(2)))
    fits, spare = 0.0, problem.capacity
    overflows = _selected(curves, {name: placed.points[name] for name in problem.names})
    for _ in range(ROOM_ROUNDS):
        capacity = fits + (overflows - fits) * spare / (spare + over)
        placed = _with_followers(curves, goal, solver, replace(problem, capacity=capacity))
        excess = _selected(curves, placed.points) - problem.capacity
        if excess > problem.capacity * ROUNDING:
            overflows, over, spare = capacity, excess, spare / 2
            continue
        best, fits, spare, over = placed, capacity, -excess, over / 2
        if spare < 1e-7 * curves.people:
            break
    return best


def _followers_first(curves: Curves, goal: Goal, solver: _Solver, problem: Problem) -> Placement:
    """Fix the report-only groups from trial solves, then give the others exactly what is left."""
    total, leaders = problem.most, float(problem.sizes.sum())
    trial = replace(
        problem, rate_bounds={}, tolerance=problem.tolerance if goal.method_info.randomises else 1
    )
    wanted = total * leaders / curves.people
    for _ in range(TRIAL_ROUNDS):
        points = _with_followers(curves, goal, solver, replace(trial, wanted=wanted)).points
        short = total - _selected(curves, points)
        wanted = float(np.clip(wanted + short * leaders / curves.people, 0, min(leaders, total)))
    followers = {name: point for name, point in points.items() if name not in problem.names}
    taken = _selected(curves, followers)
    left = None if problem.wanted is None else problem.wanted - taken
    placed = solver(replace(problem, capacity=problem.capacity - taken, wanted=left))
    return replace(placed, points={**followers, **placed.points})


def _with_followers(curves: Curves, goal: Goal, solver: _Solver, problem: Problem) -> Placement:
    """Solve for the constrained groups, and add the report-only ones at their pooled rates."""
    placed = solver(problem)
    points, reached = dict(placed.points), np.array(list(placed.points.values()))
    counts, totals = (reached * problem.sizes).sum(axis=0), problem.sizes.sum(axis=0)
    target = np.divide(
        counts, totals, out=np.full(2, counts.sum() / totals.sum()), where=totals > 0
    )
    for name, curve in curves.groups.items():
        if name not in points:
            points[name] = _follow(curve, target, plain=not goal.method_info.randomises)
    return replace(placed, points=points)


def _follow(curve: Curve, target: Floats, plain: bool) -> Floats:
    """The point of the hull nearest to ``target``; with ``plain``, the curve's nearest vertex."""
    if not plain:
        return np.asarray(nearest_in_hull(curve, target[None])[0])
    points = curve.points()
    return np.asarray(points[first_argmin(np.square(points - target).sum(axis=1))])


def _selected(curves: Curves, points: Mapping[str, Floats]) -> float:
    return sum(
        float(fpr * curves.groups[name].negatives + tpr * curves.groups[name].positives)
        for name, (fpr, tpr) in points.items()
    )
