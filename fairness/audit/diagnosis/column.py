"""A column as a bin for each row, and the conditions that can be put on it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np
import pandas as pd

from fairness.arrays import Codes, Flags, Floats
from fairness.policy.bins import cut
from fairness.policy.grouping import GroupColumn

Op = Literal["==", "!=", "<=", ">"]

# Every column's first two bins. Rare values share one, which no figure is about.
UNKNOWN, RARE, FIRST = 0, 1, 2
MOST_VALUES = 5_000
FEW_NUMBERS = 16
# No figure is given for fewer people than this, so that none describes anybody in particular.
FEWEST = 30

_FINE_BANDS, _BROAD_BANDS = 48, 10
_ROWS_FOR_EDGES = 50_000


class Condition(NamedTuple):
    """A test of one column. A ``value`` of None stands for a cell that is empty or not known."""

    column: str
    op: Op
    value: str | float | None


class Span(NamedTuple):
    """The bins in which a condition holds: from ``start`` up to ``stop``, or all the others."""

    condition: Condition
    start: int
    stop: int

    def holds(self, codes: Codes) -> Flags:
        inside = (codes >= self.start) & (codes < self.stop)
        return ~inside if self.condition.op == "!=" else inside


@dataclass(frozen=True, eq=False)
class Column:
    """Each row's bin: one of ``values``, or a band that one of ``edges`` ends.

    A segment may end at any edge. People count as alike within the ``broad`` ones.
    """

    name: str
    codes: Codes
    values: tuple[str | float, ...] = ()
    edges: tuple[float, ...] = ()
    broad: tuple[float, ...] = ()
    lowest: float | None = None

    @classmethod
    def of_numbers(cls, name: str, numbers: Floats) -> Self:
        """A bin for each of a few numbers, or else bands of about as many rows each."""
        known = np.isfinite(numbers)
        step = 1 + len(numbers) // _ROWS_FOR_EDGES
        sample = numbers[known][::step]
        values = np.unique(sample if len(np.unique(sample)) > FEW_NUMBERS else numbers[known])
        if len(values) <= FEW_NUMBERS:
            codes = np.where(known, FIRST + np.searchsorted(values, numbers), UNKNOWN)
            return cls(name, codes.astype(np.int16), values=tuple((values + 0.0).tolist()))
        fine, broad = (cut(name, sample, bands=n).edges for n in (_FINE_BANDS, _BROAD_BANDS))
        broad = broad or (float(f"{np.median(sample):.3g}"),)
        edges, lowest = tuple(sorted({*fine, *broad})), float(numbers[known].min())
        codes = np.where(known, FIRST + np.searchsorted(edges, numbers), UNKNOWN)
        return cls(name, codes.astype(np.int16), edges=edges, broad=broad, lowest=lowest)

    @classmethod
    def of_values(cls, name: str, codes: Codes, names: list[str]) -> Self:
        """A bin for each name, the commonest first. A code of -1 is a cell with no value."""
        bins, kept = _commonest_first(codes, len(names))
        return cls(name, bins, values=tuple(names[code] for code in kept))

    @property
    def size(self) -> int:
        return FIRST + (len(self.values) or len(self.edges) + 1)

    @property
    def is_text(self) -> bool:
        return any(isinstance(value, str) for value in self.values[:1])

    @property
    def labels(self) -> tuple[str, ...]:
        """The name of each code that ``alike`` gives."""
        own = (value if isinstance(value, str) else f"{value:.15g}" for value in self.values)
        return ("not known", "rare values", *own, *GroupColumn(self.name, self.broad).bands)

    def alike(self, rows: Codes) -> Codes:
        """A code for each row, which is the same for people who share a value or a broad band."""
        if not self.edges:
            return self.codes[rows].astype(np.intp)
        bands = FIRST + np.searchsorted(self.broad, (*self.edges, np.inf))
        return np.append([UNKNOWN, RARE], bands)[self.codes[rows]]

    @cached_property
    def spans(self) -> dict[Condition, Span]:
        """Every condition. Of two that mean the same, only the plainer is here."""
        return {span.condition: span for span in self._spans()}

    def _spans(self) -> Iterator[Span]:
        yield Span(Condition(self.name, "==", None), UNKNOWN, UNKNOWN + 1)
        for code, value in enumerate(self.values, FIRST):
            yield Span(Condition(self.name, "==", value), code, code + 1)
            if self.is_text and len(self.values) > 2:
                yield Span(Condition(self.name, "!=", value), code, code + 1)
        cuts: tuple[str | float, ...] = () if self.is_text else self.edges or self.values
        for stop, edge in enumerate(cuts, FIRST + 1):
            if self.edges or FIRST + 1 < stop < self.size:
                op: Op = "==" if edge == self.lowest else "<="
                yield Span(Condition(self.name, op, edge), FIRST, stop)
            if self.edges or stop < self.size - 1:
                yield Span(Condition(self.name, ">", edge), stop, self.size)


@dataclass(frozen=True, eq=False)
class Strata:
    """A code for each row, which is the same for people who are alike in every one of some columns.

    One column's strata are its own. A rare value in any column makes the combination rare.
    """

    codes: Codes

    @classmethod
    def of(cls, columns: Sequence[Column]) -> Self:
        rows = np.arange(len(columns[0].codes))
        codes, *others = (column.alike(rows) for column in columns)
        if not others:
            return cls(codes)
        is_rare = codes == RARE
        for other in others:
            is_rare |= other == RARE
            codes = pd.factorize(codes * (other.max() + 1) + other)[0]
        bins, _ = _commonest_first(np.where(is_rare, -1, codes), int(codes.max()) + 1)
        return cls(np.where(is_rare, RARE, bins).astype(np.intp))

    def alike(self, rows: Codes) -> Codes:
        return self.codes[rows]


def _commonest_first(codes: Codes, size: int) -> tuple[Codes, Codes]:
    """Each row's bin, and the codes that have a bin of their own. A code of -1 is unknown."""
    rows = np.bincount(codes + 1, minlength=size + 1)[1:]
    kept = np.argsort(-rows, kind="stable")[:MOST_VALUES]
    place = np.append(np.full(size, RARE), UNKNOWN).astype(np.int16)
    place[kept] = FIRST + np.arange(len(kept))
    return place[codes], kept
