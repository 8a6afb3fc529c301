"""A goal as a linear programme over the selection rates of cells (group by outcome)."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple, Self

import numpy as np

from fairness.arrays import Flags, Floats
from fairness.metrics.curves import Curves
from fairness.metrics.findings import Limits
from fairness.metrics.measures import MEASURES
from fairness.policy.goal import Goal, Rate
from fairness.solve.problem import ROUNDING, first_argmin

# A rate measured on n < RELIABLE_SIZE people gets a wider bound: by ERRORS times the difference
# between its standard error at n and at RELIABLE_SIZE.
RELIABLE_SIZE, ERRORS = 200, 2.0
# A rate measured on fewer people than this is not constrained, as one person would decide it.
MIN_SIZE = 10
# A selection rate this close to the target counts as meeting it.
_NEAR_ENOUGH = 0.005


class _Bound(NamedTuple):
    """The constraint ``terms @ rates <= most``, which sampling ``noise`` may loosen."""

    terms: Floats
    most: float
    noise: float = 0.0
    is_gap: bool = False


@dataclass(frozen=True, eq=False)
class LinearGoal:
    """Minimise ``cost @ rates`` subject to ``terms @ rates <= bounds``.

    ``rates`` has the selection rate of each cell: cell ``2g`` is group g's negatives, and ``2g +
    1`` its positives. The overall rate, ``people @ rates``, must be from ``fewest`` to ``most``.
    ``start`` indexes the best unadjusted threshold under that last constraint alone.
    """

    people: Floats
    cost: Floats
    terms: Floats
    bounds: Floats
    noise: Floats
    is_gap: Flags
    fewest: float
    most: float
    capacity: float
    start: int

    @classmethod
    def of(cls, curves: Curves, goal: Goal, limits: Limits, plain: Floats) -> Self:
        """``plain`` has the cells' selection rates at each threshold on the unadjusted score."""
        groups = curves.groups.values()
        people = np.array([(c.negatives, c.positives) for c in groups]).ravel() / curves.people
        costs = np.tile([goal.fp_cost, -goal.fn_cost], len(groups))
        cost = people * costs * 2 / (goal.fp_cost + goal.fn_cost)
        selected, capacity = plain @ people, goal.capacity or 1.0
        if limits.selection_rate is None:
            start = first_argmin(np.where(selected <= capacity + ROUNDING, plain @ cost, np.inf))
            # Selecting nobody or everybody closes any gap trivially, so the selection rate may move
            # at most halfway to either.
            ends = (0, 1) if limits.ceilings else (selected[start] / 2, (1 + selected[start]) / 2)
        else:
            start = int(np.argmin(np.abs(selected - limits.selection_rate)))
            ends = (limits.selection_rate, limits.selection_rate)
        each = [*_gaps(curves, goal, people, plain[start]), *_ceilings(curves, limits, people)]
        return cls(
            people,
            cost,
            np.array([bound.terms for bound in each]).reshape(len(each), len(people)),
            np.array([bound.most for bound in each]),
            np.array([bound.noise for bound in each]),
            np.array([bound.is_gap for bound in each], dtype=bool),
            ends[0],
            min(ends[1], capacity),
            capacity,
            start,
        )

    def selection_error(self, rates: Floats) -> Floats:
        """For each row of rates, the overall selection rate's distance from its allowed range."""
        selected = rates @ self.people
        distance = np.abs(selected - selected.clip(self.fewest, self.most))
        return np.where(selected > self.capacity + ROUNDING, np.inf, distance)

    def harms(self, rates: Floats) -> Flags:
        """For each row of rates, whether it leaves a group worse off than the goal allows."""
        over = rates @ self.terms[~self.is_gap].T - self.bounds[~self.is_gap]
        harms: Flags = over.max(axis=1, initial=0) > ROUNDING
        return harms

    def excess(self, rates: Floats) -> tuple[Floats, Floats]:
        """For each row of rates, the largest violation: in full, and less the noise allowance."""
        over = rates @ self.terms.T - self.bounds - ROUNDING
        selection_error = (self.selection_error(rates) - _NEAR_ENOUGH).clip(0)
        strict, lenient = ((over - room).max(axis=1, initial=0) for room in (0, self.noise))
        return strict + selection_error, lenient + selection_error


def _gaps(curves: Curves, goal: Goal, people: Floats, usual: Floats) -> Iterator[_Bound]:
    groups = curves.groups.values()
    sizes = np.array([curve.sizes[::-1] for curve in groups]).ravel()
    for rate in goal.constrained_rates:
        terms = {n: t for n, t in _terms(curves, rate, people).items() if n in curves.constraining}
        counted = people * np.tile(MEASURES[rate].among, len(groups))
        share = np.clip(counted @ usual / (counted.sum() or 1), 0.02, 0.98)
        noise = {name: _noise(share, sizes @ (term > 0)) for name, term in terms.items()}
        for a, b in permutations(terms, 2):
            yield _Bound(terms[a] - terms[b], goal.allowed_gap, noise[a] + noise[b], is_gap=True)


def _ceilings(curves: Curves, limits: Limits, people: Floats) -> Iterator[_Bound]:
    missed = limits.harm == "missed"
    for name, term in _terms(curves, "tpr" if missed else "fpr", people).items():
        if (most := limits.ceilings.get(name)) is not None:
            yield _Bound(-term, most - 1) if missed else _Bound(term, most)


def _terms(curves: Curves, rate: Rate, people: Floats) -> dict[str, Floats]:
    """Each group's rate, where it is defined, as a weighted sum of the cells' rates."""
    own = np.kron(np.eye(len(curves.groups)), MEASURES[rate].among) * people
    return {n: row / row.sum() for n, row in zip(curves.groups, own, strict=True) if row.any()}


def _noise(share: float, size: float) -> float:
    if size < MIN_SIZE:
        return 1.0
    return float(ERRORS * np.sqrt(share * (1 - share)) * max(size**-0.5 - RELIABLE_SIZE**-0.5, 0))
