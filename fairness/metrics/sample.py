"""The one container of rows that every measurement takes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairness.arrays import Codes, Flags, Floats, every_row, look_up, rows_of_each, rows_where
from fairness.metrics.curves import Curves, build_curves
from fairness.metrics.evaluation import NOBODY, Confusion, Evaluation, summarise
from fairness.metrics.measures import CELLS, MEASURES
from fairness.metrics.periods import Dates
from fairness.metrics.sampling import Sampling, kish_size
from fairness.policy.goal import Goal

# In place of a group's code: the group is blank, or the user left it out.
UNKNOWN, LEFT_OUT = -1, -2
# In place of a label of 0 or 1: it is blank, or the row is later than every known outcome.
BLANK, NOT_IN_YET = -1, -2

_BY_ROW = ("codes", "label", "least", "most", "is_optional", "weight", "person", "rows")


@dataclass(frozen=True, eq=False)
class Partition:
    """The groups of one column, or of several combined. A name may have no row.

    A combination has ``values``: for each column, which of its codes occur in each group.
    """

    by: tuple[str, ...]
    names: tuple[str, ...]
    reported_only: frozenset[str] = frozenset()
    undisclosed: frozenset[str] = frozenset()
    values: tuple[Flags, ...] = ()


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows with their groups and weights and, where known, their outcomes and decisions.

    Attributes
    ----------
    partitions, codes
        The ways to group the rows, and each row's group in each. The last is the combination of
        all the group columns, which ``group`` and ``names`` refer to.
    label
        The outcome: 0, 1, ``BLANK`` or ``NOT_IN_YET``.
    least, most
        The bounds on the chance of selection, which are equal where it is known. A recorded
        decision is a chance of 0 or 1.
    is_optional
        Rows that may or may not count: undated rows in a sample of one period, and rows whose
        weight is blank, which are given the largest that it could be.
    weight, weight_is_count
        Survey weights, or the number of people that each row stands for.
    person
        Each row's person, where some people have several rows.
    rows
        Each row's position in the table that it was taken from, by which to look up other columns.
    """

    partitions: tuple[Partition, ...]
    codes: Codes
    label: NDArray[np.int8]
    least: Floats
    most: Floats
    is_optional: Flags
    rows: Codes
    weight: Floats | None = None
    weight_is_count: bool = False
    person: Codes | None = None
    dates: Dates | None = None

    @classmethod
    def of(
        cls,
        outcome: Flags,
        group: Codes,
        names: Sequence[str],
        weight: Floats | None = None,
        weight_is_count: bool = False,
        person: Codes | None = None,
        reported_only: frozenset[str] = frozenset(),
    ) -> Self:
        """Undecided rows with no blanks, in one partition. ``group`` indexes ``names``."""
        partition = Partition((), tuple(names), reported_only)
        least, most, is_optional = (np.broadcast_to(x, len(group)) for x in (0.0, 1.0, False))
        arrays = group[:, None], outcome.astype(np.int8), least, most, is_optional
        return cls((partition,), *arrays, every_row(len(group)), weight, weight_is_count, person)

    def __len__(self) -> int:
        return len(self.label)

    @property
    def group(self) -> Codes:
        return self.codes[:, -1]

    @property
    def names(self) -> tuple[str, ...]:
        return self.partitions[-1].names

    @cached_property
    def outcome(self) -> Flags:
        """Whether each row is known to be a positive."""
        return np.equal(self.label, 1)

    @property
    def chance(self) -> Floats:
        """The chance of selection, of rows that are all decided."""
        return self.least

    @property
    def weights(self) -> Floats:
        return np.ones(len(self)) if self.weight is None else self.weight

    @property
    def is_decided(self) -> Flags:
        """The rows that surely count, and whose chance of selection is known."""
        return np.equal(self.least, self.most) & ~self.is_optional

    @property
    def people(self) -> float:
        """Each person once, however many rows they have. Survey weights add nobody."""
        return self.people_in(slice(None))

    def people_in(self, rows: Codes | slice) -> float:
        if self.person is not None:
            return len(pd.unique(self.person[rows]))
        return float(self.weights[rows].sum()) if self.weight_is_count else len(self.label[rows])

    def count(self, rows: Flags) -> float:
        """How many these rows are or, in a table of counts, stand for."""
        counts = self.weight if self.weight_is_count else None
        return float(rows.sum() if counts is None else counts[rows].sum())

    def take(self, rows: Codes | Flags | slice) -> Self:
        at: Any = rows
        at = at if isinstance(at, slice) or at.dtype != bool else rows_where(at)
        arrays = {name: each for name in _BY_ROW if (each := getattr(self, name)) is not None}
        distinct = {id(each): each for each in arrays.values()}  # least is often most
        taken = {key: _take(each, at) for key, each in distinct.items()}
        fields: dict[str, Any] = {name: taken[id(each)] for name, each in arrays.items()}
        return replace(self, **fields, dates=self.dates and self.dates.of(at))

    def __add__(self, other: Self) -> Self:
        """The rows of two samples of the same table."""
        if not len(other):
            return self
        joined: dict[str, Any] = {
            name: np.concatenate([getattr(self, name), getattr(other, name)])
            for name in _BY_ROW
            if getattr(self, name) is not None
        }
        if self.dates and other.dates:
            place = np.append(self.dates.place, other.dates.place)
            joined["dates"] = replace(self.dates, place=place)
        return replace(self, **joined)

    def by(self, partition: int) -> Self:
        """The same rows, in only one of their partitions."""
        codes = self.codes[:, partition, None]
        return replace(self, partitions=(self.partitions[partition],), codes=codes)

    def decided(self, least: Floats, most: Floats | None = None) -> Self:
        return replace(self, least=least, most=least if most is None else most)

    def optional(self) -> Self:
        return replace(self, is_optional=np.ones(len(self), dtype=bool))

    def scaled(self, share: float) -> Self:
        """These rows as they would weigh in a random share of the table."""
        is_count = self.weight is None or self.weight_is_count
        return replace(self, weight=share * self.weights, weight_is_count=is_count)

    def each_person_once(self) -> Self:
        """The same rows, with each person's weight shared among their rows."""
        assert self.person is not None
        return replace(self, weight=self.weights / np.bincount(self.person)[self.person])

    def may_be_in(self, name: str, partition: int = -1) -> tuple[Flags, Flags]:
        """The rows that are surely in a group, and the others that could be."""
        groups, codes = self.partitions[partition], self.codes[:, partition]
        if name not in groups.names:
            return np.zeros(len(self), dtype=bool), codes == UNKNOWN
        code = groups.names.index(name)
        could_be = codes == UNKNOWN
        for column, occur in enumerate(groups.values):
            could_be &= np.append(occur[code], [False, True])[self.codes[:, column]]
        return (codes == code) & ~self.is_optional, could_be | ((codes == code) & self.is_optional)

    def without_groups(self, names: Sequence[str], partition: int = -1) -> Self:
        """The same rows, as if those of these groups had a blank there."""
        codes = list(map(self.partitions[partition].names.index, names))
        blanked = self.codes.copy()
        blanked[np.isin(blanked[:, partition], codes), partition] = UNKNOWN
        partitions = tuple(replace(each, values=()) for each in self.partitions)
        return replace(self, codes=blanked, partitions=partitions)

    def is_open_to(self, measure: str) -> Flags:
        """The rows that a measure is a share of: only a positive can be missed."""
        return np.take(MEASURES[measure].among, self.outcome)

    def open_to(self, measure: str) -> Self:
        return self.take(self.is_open_to(measure))

    def chance_of(self, measure: str) -> Floats:
        """Each row's chance of being counted by a measure, such as of being missed."""
        tp, fp, fn, tn = np.isin(CELLS, MEASURES[measure].part.split())
        if_selected, if_not = np.where(self.outcome, tp, fp), np.where(self.outcome, fn, tn)
        return np.asarray(if_selected * self.chance + if_not * (1 - self.chance))

    @property
    def confusion(self) -> Confusion:
        """The counts of all these rows together."""
        return confusion_of(
            self.outcome,
            self.chance,
            weight=self.weight,
            weight_is_count=self.weight_is_count,
            person=self.person,
        )

    def curves(self, score: Floats) -> Curves:
        return build_curves(
            self.outcome,
            score,
            self.group,
            self.names,
            weight=self.weight,
            weight_is_count=self.weight_is_count,
            person=self.person,
            reported_only=self.partitions[-1].reported_only,
        )

    def evaluate(self, chance: Floats, goal: Goal) -> Evaluation:
        """Judge each row's chance of selection. The verdict answers for every one of ``names``."""
        decided, weight, groups = self.decided(chance), self.weight, {}
        for name, rows in zip(self.names, rows_of_each(self.group, len(self.names)), strict=True):
            rows = rows if weight is None else rows[weight[rows] > 0]
            groups[name] = decided.take(rows).confusion
        in_lottery = float(self.weights[(chance > 0) & (chance < 1)].sum())
        return summarise(groups, self.partitions[-1].reported_only, in_lottery, goal)


def _take(array: NDArray[Any], rows: Codes | slice) -> NDArray[Any]:
    """An array that is one value broadcast to every row stays so, and costs no memory."""
    if isinstance(rows, slice):
        return array[rows]
    return np.broadcast_to(array[:1], len(rows)) if array.strides == (0,) else look_up(array, rows)


def confusion_of(
    outcome: Flags,
    chance: Floats,
    *,
    weight: Floats | None = None,
    weight_is_count: bool = False,
    person: Codes | None = None,
) -> Confusion:
    """Any one set of rows, with a size and an interval for each of its rates."""
    if not len(outcome):
        return NOBODY
    chance = np.asarray(chance, dtype=float)

    def side(rows: Codes) -> tuple[float, float, float]:
        """The selected, the others and the effective size, among the rows of one outcome."""
        people = np.ones(len(rows)) if weight is None else look_up(weight, rows)
        share = look_up(chance, rows)
        selected = float(np.einsum("i,i", people, share))
        others = float(np.einsum("i,i", people, np.subtract(1, share, out=share)))
        return selected, others, kish_size(people, weight is None or weight_is_count)

    (tp, fn, positives), (fp, tn, negatives) = side(rows_where(outcome)), side(rows_where(~outcome))
    sampling = Sampling.of(outcome, weight, weight_is_count, person)
    scatter = sampling.scatter(chance) if sampling else None
    return Confusion(tp, fp, fn, tn, positives, negatives, scatter)
