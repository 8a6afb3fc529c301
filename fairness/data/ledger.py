"""The account of where every row went."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from fairness.core.arrays import Codes, Flags, Floats
from fairness.core.evidence.evaluation import Evaluation
from fairness.core.evidence.losses import Loss, PeriodRows, doubting_losses, hole_losses
from fairness.core.factorize import tally
from fairness.core.phrases import listing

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
class Ledger:
    """Where every row went: ``read`` is ``used`` plus all that were dropped.

    ``training_only`` of the used rows train the model, and neither tune nor judge the policy.
    ``used_by_group`` counts people, in each group that has any left. ``uneven_losses`` are the
    groups that lose more than the others, and ``uncounted`` those with a row that has no count.
    Those ``astray`` may belong in a group's latest period. ``periods`` are listed only with a hole.
    """

    read: int
    used: int
    dropped: tuple[Dropped, ...] = ()
    training_only: int = 0
    used_by_group: Mapping[str, float] = field(default_factory=dict, compare=False)
    uneven_losses: tuple[Loss, ...] = field(default=(), compare=False)
    uncounted: tuple[str, ...] = field(default=(), compare=False)
    astray: tuple[Loss, ...] = field(default=(), compare=False)
    periods: tuple[PeriodRows, ...] = field(default=(), compare=False)

    @property
    def people_used(self) -> float:
        return sum(self.used_by_group.values())

    @property
    def people_dropped(self) -> float:
        return sum(each.rows if each.people is None else each.people for each in self.dropped)

    def dropped_by_group(self, *, on_request: bool = False) -> dict[str, float]:
        """Each group's people who could not be used, or else those whom the user left out."""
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

    def uncounted_doubts(self, reported_only: frozenset[str]) -> tuple[str, ...]:
        names = listing([name for name in self.uncounted if name not in reported_only])
        return (f"a row of {names} has no count, and could be any number of people",) * bool(names)

    def doubting(self, evaluation: Evaluation, since: str = "") -> Evaluation:
        """The evaluation of the used rows, with no pass where the others could reverse it.

        ``since`` is the first period that it speaks for.
        """
        doubts = (*evaluation.doubts, *self.uncounted_doubts(evaluation.reported_only))
        losses = (*self.uneven_losses, *self.losses_in_time(since))
        return doubting_losses(replace(evaluation, doubts=doubts), losses)

    def losses_in_time(self, since: str = "") -> tuple[Loss, ...]:
        return (*self.astray, *hole_losses([each for each in self.periods if each.name >= since]))


def people_by_group(
    group: Codes, names: Sequence[str], counts: Floats | None = None
) -> dict[str, float]:
    """The people in each group that has any."""
    weights = None if counts is None else at_least_someone(counts)
    totals = tally(group + 1, len(names) + 1, weights)[1:].tolist()
    return {name: people for name, people in zip(names, totals, strict=True) if people}


def at_least_someone(counts: Floats) -> Floats:
    """Each row's people, where one whose count is missing is 1."""
    return np.where(np.isfinite(counts), np.abs(counts), 1)


def in_typical_rows(group: Codes, weight: Floats, kept: Codes, kept_weight: Floats) -> Floats:
    """Each survey weight over the mean of those ``kept`` in its group. Without either, it is 1.

    >>> in_typical_rows(*map(np.array, ([0, 0, 1], [6.0, 0.0, 9.0], [0, 0], [1.0, 3.0]))).tolist()
    [3.0, 1.0, 1.0]
    """
    kept, kept_weight = kept[kept >= 0], kept_weight[kept >= 0]
    size = int(group.max(initial=0)) + 1
    rows, total = (np.bincount(kept, each, size)[group] for each in (None, kept_weight))
    known = np.isfinite(weight) & (weight > 0) & (total > 0)
    return np.divide(np.where(known, weight, 0) * rows, total, out=np.ones(len(group)), where=known)


def drop(reasons: Mapping[str, Flags], row_numbers: Codes) -> tuple[Flags, tuple[Dropped, ...]]:
    """The rows that no reason applies to, and the others, each under its first reason."""
    kept = np.ones(len(row_numbers), dtype=bool)
    dropped = []
    for reason, applies in reasons.items():
        numbers = row_numbers[applies & kept]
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
