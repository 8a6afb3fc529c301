"""How much rows can tell when they have survey weights, or when several belong to one person."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from fairness.core.arrays import Codes, Flags, Floats
from fairness.core.measures import CELLS, MEASURES

# Few people, or few mistakes, can show little variance by luck. So this many typical people are
# imagined to contradict the rate. For equal people with one answer each, that changes nothing.
_IMAGINED_PEOPLE = 1.0


@dataclass(frozen=True, eq=False)
class Scatter:
    """How one group's four cells vary from person to person, as shares of the whole group.

    ``products`` sums over people the product of each two of their cells.
    """

    cells: Floats
    products: Floats

    @classmethod
    def of_equals(cls, cells: Floats, people: float) -> Self:
        """That of so many independent people of equal weight."""
        return cls(cells, np.diag(cells) / people)

    def size(self, measure: str) -> float:
        """The independent people who would give a rate its own variance (Korn and Graubard)."""
        part, whole = (
            np.isin(CELLS, cells.split()).astype(float)
            for cells in (MEASURES[measure].part, MEASURES[measure].whole)
        )
        total = whole @ self.cells
        if total <= 0:
            return 0.0
        rate = part @ self.cells / total
        residual, whole = (part - rate * whole) / total, whole / total
        variance, one_person = residual @ self.products @ residual, whole @ self.products @ whole
        imagined = _IMAGINED_PEOPLE * one_person
        return float((rate * (1 - rate) + imagined) / (variance + imagined * one_person))


@dataclass(frozen=True, eq=False)
class Sampling:
    """One group's rows: each one's share of the group, split by outcome, and whose row it is."""

    positive: Floats
    negative: Floats
    person: Codes | None

    @classmethod
    def of(
        cls, outcome: Flags, weight: Floats | None, weight_is_count: bool, person: Codes | None
    ) -> Self | None:
        """None for rows that are equal and independent, which need only counting."""
        if person is None and (weight is None or weight_is_count):
            return None
        share = np.full(len(outcome), 1 / len(outcome)) if weight is None else weight / weight.sum()
        numbered = None if person is None else pd.factorize(person)[0]
        return cls(np.where(outcome, share, 0.0), np.where(outcome, 0.0, share), numbered)

    def scatter(self, chance: Floats) -> Scatter:
        """The scatter when each row has this chance. A person has one draw for all their rows."""
        sides = [(o, c) for c in (chance, 1 - chance) for o in (self.positive, self.negative)]
        if self.person is None:
            cells = np.array([np.einsum("i,i", rows, share) for rows, share in sides])
            squares = [np.einsum("i,i,i", rows, rows, share) for rows, share in sides]
            return Scatter(cells, np.diag(squares))
        by_person = np.array([np.bincount(self.person, rows * share) for rows, share in sides])
        drawn = np.flatnonzero((chance > 0) & (chance < 1))
        spread = np.sqrt(chance[drawn] * (1 - chance[drawn]))
        luck = np.array([np.bincount(self.person[drawn], r[drawn] * spread) for r, _ in sides])
        luck = luck * [[1], [1], [-1], [-1]]
        return Scatter(by_person.sum(axis=1), by_person @ by_person.T + luck @ luck.T)


def kish_size(weight: Floats, weight_is_count: bool) -> float:
    """The most that some rows can count for: their people or, under survey weights, Kish's size."""
    total = float(weight.sum())
    return total if weight_is_count or total == 0 else 1 / float(np.square(weight / total).sum())
