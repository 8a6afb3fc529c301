"""The method ``cutoffs``: the best deterministic threshold for each group, by branch and bound.

A box gives each group a range of vertices. Each group's cheapest vertex in range gives a lower
bound on the box's cost, and if those vertices meet the goal together the box is solved. Otherwise
it is split so that neither half holds that choice. Boxes are processed in batches, cheapest first.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from fairness.arrays import Codes, Flags, Floats
from fairness.metrics.curves import Curves
from fairness.policy.goal import Goal
from fairness.solve.optimal import find_optimum
from fairness.solve.problem import ROUNDING, Placement, Problem, UnmetError, place

# With two groups, or no more combinations than this, the search always runs to its end.
ALWAYS_EXACT = 10**9

# A larger search stops after visiting this many ranges. Unlike a time limit, this is repeatable.
EFFORT = 2_000_000

# Batch sizes, in ranges: small at first, to find good solutions early, then large, for speed.
FIRST_BATCH, LARGEST_BATCH = 1024, 65_536

# With tied scores, the first attempt meets a selection rate to within this share of people.
NEAR_ENOUGH = 0.0005

# The low ends, the high ends and a bound on the cost, with a row for each box.
Boxes = tuple[Codes, Codes, Floats]


def best_cutoffs(curves: Curves, goal: Goal) -> Placement:
    return place(curves, goal, _solve_constrained)


def _solve_constrained(problem: Problem) -> Placement:
    for allowance in _allowances(problem):
        with suppress(UnmetError):
            return _cheapest(replace(problem, allowance=allowance))
    raise UnmetError


def _allowances(problem: Problem) -> Iterator[float]:
    """Growing allowances, in people, for missing a selection rate.

    They double from about half a person up to the largest tie at the optimal thresholds.
    """
    if problem.wanted is None:
        yield 0.0
        return
    totals = [curve.fp + curve.tp for curve in problem.curves]
    ties = [np.diff(total) for total in totals]
    best = (find_optimum(replace(problem, rate_bounds={})).points * problem.sizes).sum(axis=1)
    widest = max(
        float(tie[np.searchsorted(total[1:-1], count)])
        for tie, total, count in zip(ties, totals, best, strict=True)
    )
    allowance = min(float(np.median(np.concatenate(ties))) / 2, NEAR_ENOUGH * problem.people)
    while allowance < widest:
        yield allowance
        allowance *= 2
    yield widest


def _cheapest(problem: Problem) -> Placement:
    vertices, proven = problem.cheapest_vertices(), True
    if not problem.allows(problem.points(vertices)):
        sizes = [len(curve.tp) for curve in problem.curves]
        exact = len(sizes) <= 2 or math.prod(sizes) <= ALWAYS_EXACT
        vertices, proven = _Search(problem).run(math.inf if exact else EFFORT)
    return Placement(problem.named(problem.points(vertices)), proven)


class _RateTable:
    """One rate at every vertex of every group, concatenated. It rises within each group.

    It is NaN for a group in which the rate is undefined.
    """

    def __init__(self, columns: list[Floats | None], sizes: list[int]) -> None:
        filled = [
            np.full(size, np.nan) if column is None else column
            for column, size in zip(columns, sizes, strict=True)
        ]
        self.values = np.concatenate(filled)
        # Adding an offset per group makes one sorted array, so one search serves all groups.
        self.offsets = 4.0 * np.arange(len(sizes))
        self.with_offsets = np.fmax(self.values, 0) + np.repeat(self.offsets, sizes)

    def ends(self, choice: Codes) -> tuple[Floats, Floats]:
        """The lowest and highest rate in each row of ``choice``, which has a vertex per group."""
        values = self.values[choice]
        return np.fmin.reduce(values, axis=1, initial=1), np.fmax.reduce(values, axis=1, initial=0)

    def raise_to(self, low: Codes, floor: Floats) -> Codes:
        """Raise the low ends to the first vertices at or above a floor."""
        short = self.values[low] < floor
        raised = low.copy()
        raised[short] = np.searchsorted(self.with_offsets, (floor + self.offsets)[short])
        return np.maximum(raised, low)

    def lower_to(self, high: Codes, ceiling: Floats) -> Codes:
        """Lower the high ends to the last vertices at or below a ceiling."""
        over = self.values[high] > ceiling
        lowered = high.copy()
        lowered[over] = (
            np.searchsorted(self.with_offsets, (ceiling + self.offsets)[over], "right") - 1
        )
        return np.minimum(lowered, high)


class _Search:
    """Search state. A box is a row of ``low`` and ``high`` indices into all groups' vertices."""

    def __init__(self, problem: Problem) -> None:
        curves = problem.curves
        sizes = [len(curve.tp) for curve in curves]
        self.lasts = np.cumsum(sizes) - 1
        self.firsts = self.lasts + 1 - sizes
        self.tolerance = problem.tolerance + ROUNDING
        self.rates = [
            _RateTable([curve.rate(rate, curve.fp, curve.tp) for curve in curves], sizes)
            for rate in problem.rates
        ]
        cost = np.concatenate([problem.cost(curve.fp, curve.tp) for curve in curves])
        self.cost = RangeMinimum(cost)
        self.safe = self.firsts + _no_worse_off_ends(problem)
        nobody = problem.allows(np.zeros((len(curves), 2)))
        self.best, self.least = self.firsts, 0.0 if nobody else math.inf

        self.capacity = problem.most / problem.people * (1 + ROUNDING)
        self.fewest = problem.fewest / problem.people * (1 - ROUNDING)
        self.selected: _RateTable | None = None
        if self.capacity < 1 or self.fewest > 0:
            self.selected = _RateTable([(c.fp + c.tp) / problem.people for c in curves], sizes)
            # A Lagrangian relaxation of the limit on people selected, at the linear programme's
            # shadow price, gives a second and often higher lower bound.
            self.price = find_optimum(problem).capacity_price * problem.people
            self.priced = RangeMinimum(cost + self.price * self.selected.values)

    def run(self, effort: float) -> tuple[list[int], bool]:
        """Search depth first. Return the best vertices found, and if they are proven optimal."""
        stack: list[Boxes] = [(self.safe[:1], self.safe[1:], np.array([-np.inf]))]
        spent = 0
        while stack and spent < effort:
            batch = min(max(FIRST_BATCH, spent // 64), LARGEST_BATCH) // len(self.firsts) + 1
            low, high, bound = _pop(stack, batch)
            alive = self._could_improve(bound)
            spent += low[alive].size
            halves = self._split(*self._visit(low[alive], high[alive]))
            if len(halves[0]):
                stack.append(halves)
        if self.least == math.inf:
            raise UnmetError
        proven = not any(self._could_improve(bound).any() for _, _, bound in stack)
        if not proven:
            self._local_search()
        return (self.best - self.firsts).tolist(), proven

    def _could_improve(self, bound: Floats) -> Flags:
        return bound < self.least - ROUNDING / 100

    def _visit(self, low: Codes, high: Codes) -> tuple[Codes, Codes, Floats, Codes]:
        """Bound each box, and return those still open with the choice that bounds them."""
        low, high = self._tighten(*self._tighten(low, high))
        choice = self.cost.argmin(low, high)
        bound = self._update_best(choice)
        if self.selected is not None:
            choice = self.priced.argmin(low, high)
            self._update_best(choice)
            limit = self.capacity if self.price > 0 else self.fewest
            priced = self.priced.values[choice].sum(axis=1) - self.price * limit
            bound = np.maximum(bound, priced)
        still_open = np.flatnonzero(self._could_improve(bound) & (low < high).any(axis=1))
        order = still_open[np.argsort(bound[still_open], kind="stable")]
        return low[order], high[order], bound[order], choice[order]

    def _tighten(self, low: Codes, high: Codes) -> tuple[Codes, Codes]:
        """Shrink each range to the vertices compatible with the other ranges. Drop empty boxes."""
        for table in self.rates:
            floor = np.fmax.reduce(table.values[low], axis=1, keepdims=True) - self.tolerance
            ceiling = np.fmin.reduce(table.values[high], axis=1, keepdims=True) + self.tolerance
            low, high = _not_empty(table.raise_to(low, floor), table.lower_to(high, ceiling))
        if self.selected is not None:
            fewest = self.selected.values[low]
            spare = self.capacity - fewest.sum(axis=1, keepdims=True)
            low, high = _not_empty(low, self.selected.lower_to(high, fewest + spare))
            if self.fewest > 0:
                most = self.selected.values[high]
                surplus = most.sum(axis=1, keepdims=True) - self.fewest
                low, high = _not_empty(self.selected.raise_to(low, most - surplus), high)
        return low, high

    def _update_best(self, choice: Codes) -> Floats:
        """Update the incumbent with the cheapest feasible choice. Return every choice's cost."""
        cost: Floats = self.cost.values[choice].sum(axis=1)
        meets = self._could_improve(cost)
        for table in self.rates:
            least, most = table.ends(choice)
            meets &= most - least <= self.tolerance
        if self.selected is not None:
            selected = self.selected.values[choice].sum(axis=1)
            meets &= (selected >= self.fewest) & (selected <= self.capacity)
        if meets.any():
            best = np.where(meets, cost, np.inf).argmin()
            self.best, self.least = choice[best], float(cost[best])
        return cost

    def _split(self, low: Codes, high: Codes, bound: Floats, choice: Codes) -> Boxes:
        """Split each box on its choice's most violated rate, or else on its longest range."""
        longest = np.arange(len(self.firsts)) == (high - low).argmax(axis=1, keepdims=True)
        lower_end = np.where(longest, (low + high) // 2, high)
        upper_start = np.where(longest, (low + high) // 2 + 1, low)
        worst = np.full(len(low), self.tolerance)
        for table in self.rates:
            least, most = table.ends(choice)
            rows = most - least > worst
            worst = np.maximum(worst, most - least)
            lower_end[rows], upper_start[rows] = self._split_rate(
                table, low[rows], high[rows], choice[rows]
            )
        lows = np.stack([low, upper_start], axis=1).reshape(-1, len(self.firsts))
        highs = np.stack([lower_end, high], axis=1).reshape(-1, len(self.firsts))
        kept = (lows <= highs).all(axis=1)
        return lows[kept], highs[kept], bound.repeat(2)[kept]

    def _split_rate(
        self, table: _RateTable, low: Codes, high: Codes, choice: Codes
    ) -> tuple[Codes, Codes]:
        """Branch: either all rates are at most ``level``, or all exceed ``level - tolerance``."""
        least, most = (end[:, None] for end in table.ends(choice))
        level = (least + most + self.tolerance) / 2
        lower_end = table.lower_to(high, level)
        upper_start = table.raise_to(low, level - self.tolerance)
        # Exclude the current choice explicitly, since rounding could leave it in one of the halves.
        values = table.values[choice]
        return (
            np.where(values == most, np.minimum(lower_end, choice - 1), lower_end),
            np.where(values == least, np.maximum(upper_start, choice + 1), upper_start),
        )

    def _local_search(self) -> None:
        """Local search: optimise one group's threshold at a time until the cost stops falling."""
        free = np.eye(len(self.firsts), dtype=bool)
        before = math.inf
        while self.least < before:
            before = self.least
            low, high = (np.where(free, end, self.best) for end in self.safe)
            self._visit(low, high)


def _no_worse_off_ends(problem: Problem) -> Codes:
    """A row of each group's first vertex at which it is no worse off, and a row of its last."""
    ends = [
        np.flatnonzero(problem.is_no_worse_off(name, curve.points()))[[0, -1]]
        if name in problem.rate_bounds
        else (0, len(curve.tp) - 1)
        for name, curve in zip(problem.names, problem.curves, strict=True)
    ]
    return np.array(ends).T


def _not_empty(low: Codes, high: Codes) -> tuple[Codes, Codes]:
    kept = (low <= high).all(axis=1)
    return low[kept], high[kept]


def _pop(stack: list[Boxes], count: int) -> Boxes:
    """Take up to ``count`` boxes from the top of the stack."""
    taken = []
    while stack and count > 0:
        low, high, bound = stack.pop()
        if len(bound) > count:
            stack.append((low[count:], high[count:], bound[count:]))
        taken.append((low[:count], high[:count], bound[:count]))
        count -= len(bound)
    lows, highs, bounds = zip(*taken, strict=True)
    return np.concatenate(lows), np.concatenate(highs), np.concatenate(bounds)


class RangeMinimum:
    """Vectorised range-minimum queries.

    A range's minimum is at one of its ends or at a local minimum, so the sparse table holds only
    the local minima ("dips").
    """

    def __init__(self, values: Floats) -> None:
        self.values = values
        is_dip = np.ones(len(values), dtype=bool)
        is_dip[1:-1] = (values[1:-1] < values[:-2]) & (values[1:-1] <= values[2:])
        self.dips_before = np.append(0, is_dip).cumsum()
        dips = np.flatnonzero(is_dip)

        # Row k holds, for each dip, the least of the 2 ** k dips that start there.
        self.table = np.empty((len(dips).bit_length(), len(dips)), dtype=np.int32)
        self.table[:] = dips
        least = values[dips]
        for level in range(1, len(self.table)):
            half, below = 2 ** (level - 1), self.table[level - 1, : len(least)]
            later = least[half:] < least[:-half]
            self.table[level, : len(later)] = np.where(later, below[half:], below[:-half])
            least = np.minimum(least[half:], least[:-half])

    def argmin(self, low: Codes, high: Codes) -> Codes:
        """The first index of the least value from each ``low`` to its ``high``, both included."""
        first, stop = self.dips_before[low], self.dips_before[high + 1]
        level = np.frexp(np.maximum(stop - first, 1))[1] - 1
        best = low
        for start in (first, stop - (1 << level)):
            # In a range without a dip the table points outside it, and is clipped to an end.
            best = self._lesser(best, self.table[level, start].clip(low, high))
        return self._lesser(best, high)

    def _lesser(self, first: Codes, second: Codes) -> Codes:
        return np.where(self.values[second] < self.values[first], second, first)
