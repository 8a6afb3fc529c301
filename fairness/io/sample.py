"""Rows as an audit sees them, blanks included, and the ways in which they are grouped."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fairness.arrays import Codes, Flags, Floats
from fairness.io.periods import Dates

# In place of a group's code.
UNKNOWN, LEFT_OUT = -1, -2
# In place of an outcome of 0 or 1. A row that is later than every known outcome has no blank.
BLANK, NOT_IN_YET = -1, -2
_BY_ROW = ("group", "outcome", "least", "most", "is_optional", "weight", "person")


@dataclass(frozen=True, eq=False)
class Partition:
    """The groups of one column, or of several combined. A name may have no row.

    A combination has ``values``: for each column, which of its codes occur in each group.
    """

    by: tuple[str, ...]
    names: tuple[str, ...]
    reported_only: frozenset[str]
    undisclosed: frozenset[str] = frozenset()
    values: tuple[Flags, ...] = ()


@dataclass(frozen=True, eq=False)
class Sample:
    """``group`` has a column for each of the ``partitions``, of which the combination is the last.

    A row's chance of selection lies from ``least`` to ``most``, which are equal if it is known. A
    recorded decision is a chance of 0 or 1. An optional row may or may not count: it has no date,
    and the sample is one period, or it has no weight, and has been given the most that it could be.
    """

    partitions: tuple[Partition, ...]
    group: Codes
    outcome: NDArray[np.int8]
    least: Floats
    most: Floats
    is_optional: Flags
    weight: Floats | None
    weight_is_count: bool
    person: Codes | None
    dates: Dates | None

    def __len__(self) -> int:
        return len(self.group)

    def take(self, rows: Codes | Flags | slice) -> Self:
        taken = {n: each[rows] for n in _BY_ROW if (each := getattr(self, n)) is not None}
        return replace(self, **taken, dates=self.dates and self.dates.of(rows))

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

    def decided(self, least: Floats, most: Floats | None = None) -> Self:
        return replace(self, least=least, most=least if most is None else most)

    def optional(self) -> Self:
        return replace(self, is_optional=np.ones(len(self), dtype=bool))

    def scaled(self, share: float) -> Self:
        """These rows as they would weigh in a random share of the table."""
        weight = np.ones(len(self)) if self.weight is None else self.weight
        is_count = self.weight is None or self.weight_is_count
        return replace(self, weight=share * weight, weight_is_count=is_count)

    @property
    def is_decided(self) -> Flags:
        """The rows that surely count, and whose chance of selection is known."""
        return np.equal(self.least, self.most) & ~self.is_optional

    def people(self, rows: Flags) -> float:
        """How many these rows are or, in a table of counts, stand for. Survey weights add none."""
        counts = self.weight if self.weight_is_count else None
        return float(rows.sum() if counts is None else counts[rows].sum())

    def may_be_in(self, name: str, partition: int = -1) -> tuple[Flags, Flags]:
        """The rows that are surely in a group, and the others that could be."""
        groups, codes = self.partitions[partition], self.group[:, partition]
        if name not in groups.names:
            return np.zeros(len(self), dtype=bool), codes == UNKNOWN
        code = groups.names.index(name)
        could_be = codes == UNKNOWN
        for column, occur in enumerate(groups.values):
            could_be &= np.append(occur[code], [False, True])[self.group[:, column]]
        return (codes == code) & ~self.is_optional, could_be | ((codes == code) & self.is_optional)

    def without_groups(self, names: Sequence[str], partition: int = -1) -> Self:
        """The same rows, as if those of these groups had a blank there."""
        codes = list(map(self.partitions[partition].names.index, names))
        group = self.group.copy()
        group[np.isin(group[:, partition], codes), partition] = UNKNOWN
        partitions = tuple(replace(each, values=()) for each in self.partitions)
        return replace(self, group=group, partitions=partitions)
