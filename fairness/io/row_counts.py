"""Counts of the rows that were read, used and dropped, with the reason for each drop."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from fairness.arrays import Codes, Flags, Floats, tally

_EXAMPLES = 5


@dataclass(frozen=True)
class Dropped:
    """The rows left out for one reason, with a few of their row numbers in the file.

    ``people`` is the sum of their counts, in a table of counts. ``by_group`` has the people whose
    group is known. ``on_request`` means that they are no loss: the user asked for them to be left
    out, or their outcomes are still to come.
    """

    reason: str
    rows: int
    examples: tuple[int, ...]
    people: float | None = field(default=None, compare=False)
    by_group: Mapping[str, float] = field(default_factory=dict, compare=False)
    on_request: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class RowCounts:
    """Where every row went: ``read`` is ``used`` plus all that were dropped.

    ``training_only`` of the used rows train the model, and neither tune nor judge the policy.
    ``used_by_group`` counts people, in each group that has any left.
    """

    read: int
    used: int
    dropped: tuple[Dropped, ...] = ()
    training_only: int = 0
    used_by_group: Mapping[str, float] = field(default_factory=dict, compare=False)

    @property
    def people_used(self) -> float:
        return sum(self.used_by_group.values())

    @property
    def people_dropped(self) -> float:
        return sum(each.rows if each.people is None else each.people for each in self.dropped)

    def dropped_by_group(self, *, on_request: bool = False) -> dict[str, float]:
        """The people dropped from each group: as unusable or, with ``on_request``, deliberately."""
        totals: dict[str, float] = {}
        for entry in self.dropped:
            for name, people in entry.by_group.items() if entry.on_request == on_request else ():
                totals[name] = totals.get(name, 0) + people
        return totals

    @property
    def unused_by_group(self) -> dict[str, float]:
        """Each group's people who are left out, for whatever reason."""
        lost, others = self.dropped_by_group(), self.dropped_by_group(on_request=True)
        return {name: lost.get(name, 0) + others.get(name, 0) for name in lost | others}

    @property
    def lost_groups(self) -> list[str]:
        """The groups that are in the file, but have no usable row."""
        return [name for name in self.dropped_by_group() if name not in self.used_by_group]


def people_by_group(
    group: Codes, names: Sequence[str], counts: Floats | None = None
) -> dict[str, float]:
    """The number of people in each non-empty group. A missing count is taken as 1."""
    weights = None if counts is None else np.where(np.isfinite(counts), np.abs(counts), 1)
    totals = tally(group + 1, len(names) + 1, weights)[1:].tolist()
    return {name: people for name, people in zip(names, totals, strict=True) if people}


def once_each(row_numbers: Codes) -> Codes:
    """Rising row numbers without repeats. A row of counts side by side is read as two."""
    is_new = row_numbers[1:] != row_numbers[:-1]
    return row_numbers if is_new.all() else np.asarray(row_numbers[np.append(True, is_new)])


def drop(reasons: Mapping[str, Flags], row_numbers: Codes) -> tuple[Flags, tuple[Dropped, ...]]:
    """A mask of the rows to keep, and the dropped rows, each under its first reason."""
    kept = np.ones(len(row_numbers), dtype=bool)
    dropped = []
    for reason, applies in reasons.items():
        numbers = once_each(row_numbers[applies & kept])
        if len(numbers):
            dropped.append(Dropped(reason, len(numbers), tuple(numbers[:_EXAMPLES].tolist())))
            kept &= ~applies
    return kept, tuple(dropped)


def combine(entries: Iterable[Dropped]) -> tuple[Dropped, ...]:
    """One entry for each reason."""
    totals: dict[str, Dropped] = {}
    for entry in entries:
        earlier = totals.get(entry.reason, Dropped(entry.reason, 0, ()))
        examples = (earlier.examples + entry.examples)[:_EXAMPLES]
        totals[entry.reason] = replace(entry, rows=earlier.rows + entry.rows, examples=examples)
    return tuple(totals.values())
