"""How weights and repeated people reduce the effective sample size."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from fairness.arrays import Codes, Flags, Floats
from fairness.metrics.measures import CELLS, MEASURES
from fairness.policy.inputs import one_column

# A sample with few people or few errors can underestimate its variance. So this many
# pseudo-observations of average weight are added. For independent, unweighted rows they cancel out.
_PSEUDO_COUNT = 1.0


def number_people(ids: ArrayLike, name: str = "ids") -> Codes | None:
    """Each row's person, numbered as they first appear, or None if nobody has two rows.

    >>> number_people(["x", "y", " x", None, None, ""]).tolist(), number_people([7, 8])
    ([0, 1, 0, 2, 3, 4], None)
    """
    column = pd.Series(one_column(ids, name))
    if column.dtype.kind == "O":
        text = column.astype("str").str.strip(" ")
        column = text.mask(text == "")
    codes, known = pd.factorize(column)
    unknown = np.flatnonzero(codes < 0)
    if len(known) + len(unknown) == len(codes):
        return None
    codes[unknown] = len(known) + np.arange(len(unknown))
    return pd.factorize(codes)[0] if len(unknown) else codes


def people_in_each(group: Codes, person: Codes, groups: int) -> NDArray[np.intp]:
    """Each group's people, counted once however many rows they have in it.

    >>> people_in_each(np.array([0, 0, 1, 0]), np.array([0, 0, 0, 1]), 3).tolist()
    [2, 1, 0]
    """
    return np.bincount(np.unique(person * groups + group) % groups, minlength=groups)


@dataclass(frozen=True, eq=False)
class CellMoments:
    """The first and second moments of a group's confusion matrix, clustered by person.

    ``cells`` has the four cells as shares of the group. ``products`` is the sum over people of the
    outer product of each person's contribution to them.
    """

    cells: Floats
    products: Floats

    @classmethod
    def of_equals(cls, cells: Floats, people: float) -> Self:
        """The moments for ``people`` independent people of equal weight."""
        return cls(cells, np.diag(cells) / people)

    def size(self, measure: str) -> float:
        """A rate's effective sample size, p(1 - p) over its variance (Korn and Graubard)."""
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
        pseudo = _PSEUDO_COUNT * one_person
        return float((rate * (1 - rate) + pseudo) / (variance + pseudo * one_person))


@dataclass(frozen=True, eq=False)
class Sampling:
    """One group's sampling design: each row's share of the weight, by outcome, and its person."""

    positive: Floats
    negative: Floats
    person: Codes | None

    @classmethod
    def of(
        cls, outcome: Flags, weight: Floats | None, weight_is_count: bool, person: Codes | None
    ) -> Self | None:
        """The design of these rows, or None if they are independent and count as whole people."""
        if person is None and (weight is None or weight_is_count):
            return None
        share = np.full(len(outcome), 1 / len(outcome)) if weight is None else weight / weight.sum()
        numbered = None if person is None else pd.factorize(person)[0]
        return cls(np.where(outcome, share, 0.0), np.where(outcome, 0.0, share), numbered)

    def scatter(self, chance: Floats) -> CellMoments:
        """The moments when each row has this chance. All of a person's rows share one draw."""
        sides = [(o, c) for c in (chance, 1 - chance) for o in (self.positive, self.negative)]
        if self.person is None:
            cells = np.array([np.einsum("i,i", rows, share) for rows, share in sides])
            squares = [np.einsum("i,i,i", rows, rows, share) for rows, share in sides]
            return CellMoments(cells, np.diag(squares))
        by_person = np.array([np.bincount(self.person, rows * share) for rows, share in sides])
        drawn = np.flatnonzero((chance > 0) & (chance < 1))
        spread = np.sqrt(chance[drawn] * (1 - chance[drawn]))
        draw_noise = np.array(
            [np.bincount(self.person[drawn], r[drawn] * spread) for r, _ in sides]
        )
        draw_noise = draw_noise * [[1], [1], [-1], [-1]]
        return CellMoments(
            by_person.sum(axis=1), by_person @ by_person.T + draw_noise @ draw_noise.T
        )

    def ranking_size(self, share: Floats, ties: Codes) -> float:
        """The effective sample size of the mean rank, among rows with these shares of the weight.

        The rows are sorted by score, with ``ties`` rows at each distinct one. The size is that of
        the rows if a person's scores are unrelated, and that of the people if they are all alike.
        """
        assert self.person is not None
        share = share / share.sum()
        tied = np.add.reduceat(share, ties.cumsum() - ties)
        rank = np.repeat(tied.cumsum() - tied / 2 - 0.5, ties)
        weights, residuals = (np.bincount(self.person, each) for each in (share, share * rank))
        one_person = weights @ weights
        pseudo = _PSEUDO_COUNT * one_person / 12  # the variance of a uniform rank is 1/12
        return float((share @ rank**2 + pseudo) / (residuals @ residuals + pseudo * one_person))


def kish_size(weight: Floats, weight_is_count: bool) -> float:
    """The sum of frequency weights, or Kish's effective sample size for survey weights."""
    total = float(weight.sum())
    return total if weight_is_count or total == 0 else 1 / float(np.square(weight / total).sum())
