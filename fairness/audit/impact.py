"""A sample's selection rates and impact ratios: a table for each way of grouping it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from fairness.arrays import Floats
from fairness.audit.blanks import extremes
from fairness.audit.settings import Settings
from fairness.errors import InputError
from fairness.findings import Finding
from fairness.io.dataset import Dataset
from fairness.io.files.cells import key
from fairness.metrics.evaluation import NOBODY, Confusion
from fairness.metrics.impact_ratios import (
    FOUR_FIFTHS,
    SMALL_SHARE,
    Impact,
    ImpactTable,
    Selection,
)
from fairness.metrics.intervals import SMALL_GROUP
from fairness.metrics.sample import LEFT_OUT, UNKNOWN, Sample
from fairness.metrics.sampling import people_in_each
from fairness.metrics.verdict import Check, Standard
from fairness.policy.grouping import NAME_JOINER
from fairness.wording import listing

REPORTED, SMALL = "only reported", f"under {SMALL_SHARE:.0%}"
# Groups that are too small for a ratio can come to this share of the people, and go unjudged.
_MOST_EXCLUDED = 0.1


def impact_of(sample: Sample, people: Dataset, settings: Settings, standard: Standard) -> Impact:
    """``people`` are the sample's usable rows. A group with none is absent from the last table."""
    impact_settings, selected_is_good, tables = (
        settings.impact_settings,
        people.wording.selected_is_good,
        [],
    )
    lost = [name for name in people.row_counts.lost_groups if name not in people.reported_only]
    references = named_references(sample, impact_settings.references)
    for at, (partition, reference) in enumerate(zip(sample.partitions, references, strict=True)):
        codes = np.unique(sample.codes[:, at])
        names = [partition.names[code] for code in codes[codes >= 0]]
        names += lost if partition is sample.partitions[-1] else ()
        small = _small(sample, at) if impact_settings.exclude_small else []
        excluded = dict.fromkeys(small, SMALL) | dict.fromkeys(partition.reported_only, REPORTED)
        if reference in excluded:
            if key(reference) in map(key, impact_settings.references):
                raise InputError(
                    f"{reference!r} is left out of the ratios ({excluded[reference]}), so it "
                    "cannot be their reference. Name another group.",
                    setting="reference",
                )
            reference = None
        empty = ImpactTable(partition.by, {}, selected_is_good, reference, excluded)
        empty = replace(
            empty, absent=tuple(dict.fromkeys(names)), undisclosed=partition.undisclosed
        )
        tables.append(counted_in(sample, at, empty))
    return Impact(tuple(tables), standard, people.roles.selected_is_good is not None)


def counted_in(sample: Sample, partition: int, like: ImpactTable) -> ImpactTable:
    """A table of these rows, with the same groups, reference and exclusions as another."""
    codes, is_decided = sample.codes[:, partition], sample.is_decided
    counts, groups = {}, {}
    for code, name in enumerate(sample.partitions[partition].names):
        if len(rows := np.flatnonzero(is_decided & (codes == code))):
            theirs = sample.take(rows)
            counts[name] = _decisions(theirs)
            groups[name] = _selection(theirs, counts[name])
    table = replace(
        like,
        groups=groups,
        absent=tuple(name for name in like.names if name not in groups),
        unknown=sample.count(is_decided & (codes == UNKNOWN)),
        left_out=sample.count(is_decided & (codes == LEFT_OUT)),
        extremes=None,
    )
    passed_over = table.passed_over
    is_blank = ~is_decided | (codes == UNKNOWN)
    is_blank |= np.isin(codes, list(map(sample.partitions[partition].names.index, passed_over)))
    if not is_blank.any():
        return table
    blanks = sample.take(is_blank)
    blanks = blanks.without_groups(passed_over, partition) if passed_over else blanks
    known = {name: counts.get(name, NOBODY) for name in table.names}
    bounds = extremes(known, blanks, "selection_rate", partition)
    return replace(table, extremes={**bounds, **{n: (known[n], known[n]) for n in passed_over}})


def impact_check(impact: Impact, sample: Sample, minimum: float) -> Check:
    """The verdict on the ratios. Neither the exclusions nor the reference may be what passes it."""
    check = impact.check(minimum)
    alternatives = dict(check.alternatives)
    if any(_excluded_share(sample, *each) > _MOST_EXCLUDED for each in enumerate(impact.tables)):
        whole = impact.with_tables(lambda table: replace(table, excluded=_reported(table)))
        alternatives["many-excluded"] = whole.verdict(minimum)
    if any(_is_reference_below(table, minimum) for table in impact.tables):
        alternatives["reference-treated-worse"] = "exceeds"
    return impact.standard.check(check.measured, alternatives, check.warnings)


def selection_of(rows: Sample) -> Selection:
    """Any decided rows, of which there is at least one."""
    return _selection(rows, _decisions(rows))


def impact_findings(impact: Impact, settings: Settings) -> Iterator[Finding]:
    tables, minimum = impact.tables, settings.impact_settings.min_ratio or FOUR_FIFTHS
    for table in tables:
        best, favoured = table.best, table.favoured
        if best and table.named_reference in favoured and favoured[best]:
            ratio = favoured[table.named_reference or ""] / favoured[best]
            if ratio < minimum:
                yield Finding.of(
                    "reference-treated-worse",
                    "The reference, {reference!r}, has an impact ratio of only {ratio:.2f} against "
                    "{best!r}. Ratios that are measured from it say nothing of that.",
                    "warning" if _is_reference_below(table, minimum) else "note",
                    reference=table.named_reference,
                    ratio=ratio,
                    best=best,
                    groups=[table.named_reference or "", best],
                )
    if partly := [t for t in tables if t.unknown < tables[-1].unknown]:
        yield Finding.of(
            "partly-known",
            "Someone who lacks one group column is left out of the combination, but still counts "
            "in the tables by {columns} if they have that.",
            columns=listing([table.by[0] for table in partly]),
        )
    few = [n for t in tables for n in t.favoured if t.groups[n].n < SMALL_GROUP]
    if few:
        template = (
            "Fewer than {least} people are in {groups:list}, so a single decision moves such a "
            "group's ratio a long way. Read the interval rather than the ratio."
        )
        yield Finding.of("small-group", template, "warning", least=SMALL_GROUP, groups=few)


def named_references(sample: Sample, references: Sequence[str]) -> list[str | None]:
    """The user's reference in each partition. If every column has one, so has their combination."""
    if not references:
        return [None] * len(sample.partitions)
    present = []
    for partition, codes in zip(sample.partitions, map(np.unique, sample.codes.T), strict=True):
        present.append([partition.names[code] for code in codes[codes >= 0]])
    names = [name for each in present for name in each]
    for reference in references:
        if key(reference) not in map(key, names):
            raise InputError(
                f"There is no group {reference!r} to compare with. The groups are "
                f"{listing(names, 20)}.",
                setting="reference",
            )
    named = [_named_among(each, references) for each in present]
    if len(named) > 1 and not named[-1] and all(named[:-1]):
        joined = NAME_JOINER.join(map(str, named[:-1]))
        named[-1] = joined if joined in present[-1] else None
    return named


def _named_among(names: Sequence[str], references: Sequence[str]) -> str | None:
    named = [name for name in names if key(name) in map(key, references)]
    if len(named) > 1:
        raise InputError(
            f"{listing(named)} are groups of the same table. Name one of them as its reference.",
            setting="reference",
        )
    return named[0] if named else None


def _decisions(rows: Sample) -> Confusion:
    """How many are selected needs no outcome, so everyone is counted as a negative."""
    return replace(rows, label=np.zeros_like(rows.label)).confusion


def _selection(rows: Sample, counts: Confusion) -> Selection:
    n, chosen = (counts.n, counts.fp) if rows.weight_is_count else (len(rows), rows.least.sum())
    return Selection(float(n), float(chosen), counts.fp / counts.n, counts.size("selection_rate"))


def _is_reference_below(table: ImpactTable, minimum: float) -> bool:
    """Whether a named reference is surely under the minimum against the best-treated group."""
    if table.named_reference is None:
        return False
    against_best = replace(table, named_reference=None).intervals()
    return against_best.get(table.named_reference, (1, 1))[1] < minimum


def _reported(table: ImpactTable) -> dict[str, str]:
    return {name: why for name, why in table.excluded.items() if why == REPORTED}


def _excluded_share(sample: Sample, partition: int, table: ImpactTable) -> float:
    if not (small := [name for name, why in table.excluded.items() if why == SMALL]):
        return 0.0
    is_small = np.isin(sample.partitions[partition].names, small)
    return float(_shares(sample, partition)[:, is_small].sum(axis=1).max())


def _small(sample: Sample, partition: int) -> list[str]:
    """A group must be small however it is counted."""
    shares = zip(sample.partitions[partition].names, _shares(sample, partition).T, strict=True)
    return [name for name, share in shares if 0 < share.max() < SMALL_SHARE]


def _shares(sample: Sample, partition: int) -> Floats:
    """Each group's share of the people, in a row for each way to count: by weight, rows and ID."""
    rows = sample.take((sample.codes[:, partition] >= 0) & ~sample.is_optional)
    group, size = rows.codes[:, partition], len(sample.partitions[partition].names)
    totals = [] if rows.weight is None else [np.bincount(group, rows.weight, size)]
    if not rows.weight_is_count:
        totals.append(np.bincount(group, minlength=size))
        if rows.person is not None:
            totals.append(people_in_each(group, rows.person, size))
    return np.array([total / (total.sum() or 1) for total in totals])
