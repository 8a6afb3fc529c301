"""A goal as sums over cells. Cell ``2g`` is group g's negatives, and ``2g + 1`` its positives."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple, Self

import numpy as np

from fairness.core.arrays import Flags, Floats
from fairness.core.curves.counts import Curves
from fairness.core.goal import Goal, Rate
from fairness.core.limits import Limits
from fairness.core.measures import MEASURES
from fairness.core.solvers.problem import ROUNDING, first_least

# A rate that rests on fewer people than this is pursued only to within its own noise: so many
# times the amount by which its standard error exceeds theirs.
ENOUGH, ERRORS = 200, 2.0
# On fewer than this it is not pursued at all, or a whole table would move to turn one person.
TOO_FEW = 10
# A selection rate this near the one asked for is as good as any.
_NEAR_ENOUGH = 0.005


class _Bound(NamedTuple):
    terms: Floats
    most: float
    noise: float = 0.0
    is_gap: bool = False


@dataclass(frozen=True, eq=False)
class LinearGoal:
    """With ``rates`` the share selected in each cell: the least ``cost @ rates`` such that
    ``terms @ rates <= bounds``, and ``people @ rates`` is from ``fewest`` to ``most``.

    ``start`` is the plain cutoff that would be chosen with no bound but the last.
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
        """``plain`` has the rates at each cutoff on the score as it is."""
        groups = curves.groups.values()
        people = np.array([(c.negatives, c.positives) for c in groups]).ravel() / curves.people
        costs = np.tile([goal.fp_cost, -goal.fn_cost], len(groups))
        cost = people * costs * 2 / (goal.fp_cost + goal.fn_cost)
        selected, capacity = plain @ people, goal.capacity or 1.0
        if limits.selection_rate is None:
            start = first_least(np.where(selected <= capacity + ROUNDING, plain @ cost, np.inf))
            # Any gap closes when nearly all get one answer, so the search goes halfway at most.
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

    def astray(self, rates: Floats) -> Floats:
        """For each row of rates, how far the share selected is from what it may be."""
        selected = rates @ self.people
        distance = np.abs(selected - selected.clip(self.fewest, self.most))
        return np.where(selected > self.capacity + ROUNDING, np.inf, distance)

    def harms(self, rates: Floats) -> Flags:
        """For each row of rates, whether it leaves a group worse off than the goal allows."""
        over = rates @ self.terms[~self.is_gap].T - self.bounds[~self.is_gap]
        harms: Flags = over.max(axis=1, initial=0) > ROUNDING
        return harms

    def excess(self, rates: Floats) -> tuple[Floats, Floats]:
        """For each row of rates, its worst miss: as it is, and beyond small groups' noise."""
        over = rates @ self.terms.T - self.bounds - ROUNDING
        astray = (self.astray(rates) - _NEAR_ENOUGH).clip(0)
        strict, lenient = ((over - room).max(axis=1, initial=0) for room in (0, self.noise))
        return strict + astray, lenient + astray


def _gaps(curves: Curves, goal: Goal, people: Floats, usual: Floats) -> Iterator[_Bound]:
    groups = curves.groups.values()
    sizes = np.array([(c.effective_negatives, c.effective_positives) for c in groups]).ravel()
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
    if size < TOO_FEW:
        return 1.0
    return float(ERRORS * np.sqrt(share * (1 - share)) * max(size**-0.5 - ENOUGH**-0.5, 0))
