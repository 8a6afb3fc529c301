"""A record's selection rates and impact ratios: a table for each way of grouping it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from fairness.core.arrays import Codes, Flags, Floats
from fairness.core.evidence.losses import Loss, uneven_losses
from fairness.core.evidence.ratios import (
    FOUR_FIFTHS,
    SMALL_SHARE,
    ImpactTable,
    Screen,
    Selection,
    lowest_ratio,
)
from fairness.core.evidence.rows import confusion_of
from fairness.core.finding import Finding
from fairness.core.grouping import NAME_JOINER
from fairness.core.people import people_in_each
from fairness.core.phrases import listing
from fairness.data.checks import SMALL_GROUP
from fairness.data.files.cells import key
from fairness.data.ledger import in_typical_rows, people_by_group
from fairness.data.partitions import LEFT_OUT, UNKNOWN, Partition
from fairness.data.record import Record
from fairness.errors import InputError

REPORTED, SMALL = "only reported", f"under {SMALL_SHARE:.0%}"
# No pass is given where the groups that are too small for a ratio come to more than this together.
_MOST_EXCLUDED = 0.1


def impact_tables(record: Record, screen: Screen) -> tuple[ImpactTable, ...]:
    """The table of all the group columns together comes last."""
    tables = [_table(record, each, screen) for each in record.decided.partitions]
    _check_named(screen.references, tables)
    named = [_reference(table, screen.references) for table in tables]
    if len(tables) > 1 and not named[-1] and all(named[:-1]):
        joined = NAME_JOINER.join(map(str, named[:-1]))
        named[-1] = joined if joined in tables[-1].favoured else None
    tables = [replace(t, named_reference=name) for t, name in zip(tables, named, strict=True)]
    people = record.people
    lost = [name for name in people.ledger.lost_groups if name not in people.reported_only]
    tables[-1] = replace(tables[-1], absent=tuple(dict.fromkeys((*tables[-1].absent, *lost))))
    shared = people.ledger.uncounted_doubts(people.reported_only)
    shared = shared or _doubts_lately(record, tables, screen)
    if minimum := screen.min_ratio:
        whole = tables[-1]
        losses = (loss for loss in people.ledger.losses_in_time() if loss.name in whole.favoured)
        shared += (*dict.fromkeys(x.doubt for x in losses if could_fall_short(whole, x, minimum)),)
    return tuple(
        replace(table, doubts=_doubts(record, table, partition, screen) or shared)
        for table, partition in zip(tables, record.decided.partitions, strict=True)
    )


def tables_among(
    record: Record, pooled: Sequence[ImpactTable], period: str, screen: Screen
) -> tuple[ImpactTable, ...]:
    """The same tables for one period, with the same references and exclusions."""
    decided = record.decided
    assert decided.dates and decided.lost_dates
    rows = decided.dates.rows_by_period[period]
    lost = decided.lost_dates.rows_by_period.get(period, rows[:0])
    some = replace(
        decided,
        selected=decided.selected[rows],
        weight=None if decided.weight is None else decided.weight[rows],
        person=None if decided.person is None else decided.person[rows],
    )
    then, tables = replace(record, decided=some), []
    for partition, whole in zip(decided.partitions, pooled, strict=True):
        theirs = replace(partition, group=partition.group[rows])
        table = _table(then, theirs, Screen())
        absent = tuple(name for name in table.absent if name not in whole.excluded)
        named = whole.named_reference
        table = replace(table, named_reference=named, excluded=whole.excluded, absent=absent)
        doubts = _lost(record, table, partition, lost, screen, fewest=SMALL_GROUP)
        doubts += tuple(_unjudged(then, table, theirs, screen, fewest=SMALL_GROUP))
        tables.append(replace(table, doubts=doubts))
    return tuple(tables)


def _doubts(
    record: Record, table: ImpactTable, partition: Partition, screen: Screen
) -> tuple[str, ...]:
    lost = _lost(record, table, partition, slice(None), screen)
    return (*lost, *_unjudged(record, table, partition, screen))


def _doubts_lately(
    record: Record, pooled: Sequence[ImpactTable], screen: Screen
) -> tuple[str, ...]:
    """What is slight in the whole file can still hide an alarm in the latest period."""
    decided = record.decided
    may_hide = len(decided.partitions[0].lost) or screen.references or screen.exclude_small
    if not (decided.dates and screen.min_ratio and may_hide):
        return ()
    for period in reversed(list(decided.dates.rows_by_period)):
        tables = tables_among(record, pooled, period, screen)
        if doubts := tuple(f"in {period}, {doubt}" for table in tables for doubt in table.doubts):
            return doubts
        # A period that has barely begun is looked past.
        if min((t.groups[n].n for t in tables for n in t.favoured), default=0) >= SMALL_GROUP:
            break
    return ()


def _unjudged(
    record: Record, table: ImpactTable, partition: Partition, screen: Screen, fewest: int = 0
) -> Iterator[str]:
    """A doubt for each choice that keeps too much from the verdict: exclusions, or a reference."""
    if not (minimum := screen.min_ratio):
        return
    small = [name for name, why in table.excluded.items() if why == SMALL and name in table.groups]
    if small and sum(table.groups[name].n for name in small) >= fewest:
        share = _shares(record, partition)[:, np.isin(partition.names, small)].sum(axis=1).max()
        if share > _MOST_EXCLUDED:
            yield (
                f"the groups {SMALL} by {listing(table.by)} have no ratio, and together they are "
                f"{share:.0%} of the people"
            )
    if reference := table.named_reference:
        against_best = replace(table, named_reference=None).intervals()
        if reference in against_best and against_best[reference][1] < minimum:
            yield f"the reference, {reference!r}, is below the minimum against {table.best!r}"


def _lost(
    record: Record,
    table: ImpactTable,
    partition: Partition,
    rows: Codes | slice,
    screen: Screen,
    fewest: int = 0,
) -> tuple[str, ...]:
    """A doubt for each group whose people among these undecided rows could reverse a pass."""
    decided, group, minimum = record.decided, partition.lost[rows], screen.min_ratio
    each = None if decided.lost_weight is None else decided.lost_weight[rows]
    if each is not None and decided.weight is not None and not record.people.weight_is_count:
        each = in_typical_rows(group, each, partition.group, decided.weight) if len(each) else each
    lost = people_by_group(group, partition.names, each)
    kept = {name: table.groups[name].n for name in table.favoured}
    kept |= {name: 0 for name in table.absent if fewest and name in lost}
    return tuple(
        loss.doubt
        for loss in uneven_losses(kept, lost)
        if minimum and loss.lost >= fewest and could_fall_short(table, loss, minimum)
    )


def could_fall_short(table: ImpactTable, loss: Loss, minimum: float) -> bool:
    """Whether the ratios could fall short, had all those at stake been selected, or none."""
    if (group := table.groups.get(loss.name)) is None:
        return True
    share = loss.at_stake / (loss.at_stake + loss.kept)
    none = group.rate * (1 - share)
    ends = ({loss.name: replace(group, rate=rate)} for rate in (none, none + share))
    found = (lowest_ratio([replace(table, groups={**table.groups, **end})]) for end in ends)
    return any(lowest is None or lowest.interval[0] < minimum for lowest in found)


def selection_of(
    selected: Flags | Floats,
    *,
    weight: Floats | None = None,
    weight_is_count: bool = False,
    person: Codes | None = None,
) -> Selection:
    """Any one set of rows that is not empty. How many are selected needs no outcome."""
    counts = confusion_of(
        np.zeros(len(selected), dtype=bool),
        selected.astype(float),
        weight=weight,
        weight_is_count=weight_is_count,
        person=person,
    )
    n, chosen = (counts.n, counts.fp) if weight_is_count else (len(selected), selected.sum())
    return Selection(float(n), float(chosen), counts.fp / counts.n, counts.size("selection_rate"))


def impact_findings(tables: Sequence[ImpactTable], screen: Screen) -> Iterator[Finding]:
    for table in tables:
        best = table.best
        if best and table.named_reference and table.favoured[best]:
            ratio = table.favoured[table.named_reference] / table.favoured[best]
            if ratio < (screen.min_ratio or FOUR_FIFTHS):
                message = (
                    f"The reference, {table.named_reference!r}, has an impact ratio of only "
                    f"{ratio:.2f} against {best!r}. Ratios that are measured from "
                    "it say nothing of that."
                )
                yield Finding("reference-treated-worse", message, "warning")
    if partly := [t for t in tables if t.unknown < tables[-1].unknown]:
        message = (
            "Someone who lacks one group column is left out of the combination, but still counts "
            f"in the tables by {listing([table.by[0] for table in partly])} if they have that."
        )
        yield Finding("partly-known", message)
    few = [n for t in tables for n in t.favoured if t.groups[n].n < SMALL_GROUP]
    if few:
        message = (
            f"Fewer than {SMALL_GROUP} people are in {listing(few)}, so a single decision moves "
            "such a group's ratio a long way. Read the interval rather than the ratio."
        )
        yield Finding("small-group", message, "warning")


def _table(record: Record, partition: Partition, screen: Screen) -> ImpactTable:
    decided, is_count = record.decided, record.people.weight_is_count

    def people_in(code: int) -> float:
        rows = partition.group == code
        return float(
            decided.weight[rows].sum() if is_count and decided.weight is not None else rows.sum()
        )

    groups = {
        name: selection_of(
            decided.selected[rows],
            weight=None if decided.weight is None else decided.weight[rows],
            weight_is_count=is_count,
            person=None if decided.person is None else decided.person[rows],
        )
        for code, name in enumerate(partition.names)
        if len(rows := np.flatnonzero(partition.group == code))
    }
    small = _small(record, partition) if screen.exclude_small else ()
    excluded = {name: SMALL for name in groups if name in small}
    excluded |= {name: REPORTED for name in groups if name in partition.reported_only}
    accounted = {*groups, *partition.left_out, *partition.reported_only}
    return ImpactTable(
        partition.by,
        groups,
        record.people.wording.selected_is_good,
        None,
        excluded,
        absent=tuple(name for name in partition.names if name not in accounted),
        unknown=people_in(UNKNOWN),
        left_out=people_in(LEFT_OUT),
    )


def _small(record: Record, partition: Partition) -> set[str]:
    """A group must be small however it is counted."""
    is_small = _shares(record, partition).max(axis=0) < SMALL_SHARE
    return {name for name, small in zip(partition.names, is_small, strict=True) if small}


def _shares(record: Record, partition: Partition) -> Floats:
    """Each group's share of the people, in a row for each way to count: by weight, rows and ID."""
    decided, size, known = record.decided, len(partition.names), partition.group >= 0
    group = partition.group[known]
    totals = [] if decided.weight is None else [np.bincount(group, decided.weight[known], size)]
    if not record.people.weight_is_count:
        totals.append(np.bincount(group, minlength=size))
        if decided.person is not None:
            totals.append(people_in_each(group, decided.person[known], size))
    return np.array([total / (total.sum() or 1) for total in totals])


def _check_named(references: Sequence[str], tables: Sequence[ImpactTable]) -> None:
    names = [name for table in tables for name in table.groups]
    for reference in references:
        if key(reference) not in map(key, names):
            raise InputError(
                f"There is no group {reference!r} to compare with. The groups are "
                f"{listing(names, 20)}.",
                setting="reference",
            )


def _reference(table: ImpactTable, references: Sequence[str]) -> str | None:
    named = [name for name in table.groups if key(name) in map(key, references)]
    if len(named) > 1:
        raise InputError(
            f"{listing(named)} are groups of the same table. Name one of them as its reference.",
            setting="reference",
        )
    if named and named[0] in table.excluded:
        raise InputError(
            f"{named[0]!r} is left out of the ratios ({table.excluded[named[0]]}), so it cannot be "
            "their reference. Name another group.",
            setting="reference",
        )
    return named[0] if named else None
