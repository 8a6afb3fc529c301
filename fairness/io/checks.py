"""Findings about a dataset: lost rows, small groups, doubtful scores and repeated people."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from fairness.arrays import Codes, tally
from fairness.findings import Finding
from fairness.io.dataset import Dataset
from fairness.io.files.cells import (
    MOST_ROWS_CHECKED,
    is_missing,
    may_hold_counts,
    named_as_count,
    named_as_id,
    named_as_person_id,
    parse_numbers,
)
from fairness.io.row_counts import RowCounts
from fairness.metrics.findings import sample_auc
from fairness.metrics.intervals import SMALL_GROUP
from fairness.metrics.sampling import people_in_each
from fairness.wording import listing

_MANY_DROPPED = 0.1

# A column with fewer distinct values, or more rows per value, holds categories and not IDs.
_FEWEST_IDS = 15
_MOST_ROWS_EACH = 100
_MANY_REPEATS = 0.01
# Rows look like a cross-tabulation if chance would give this many times more duplicate pairs.
_DUPLICATES_FACTOR = 10
_FIRST_ROWS = 100


@dataclass(frozen=True)
class GroupSize:
    """A group's people: its rows, or the sum of their counts. Survey weights add no people.

    ``distinct`` counts a person once, however many rows they have.
    """

    name: str
    people: float
    positives: float
    base_rate: float
    distinct: float

    @property
    def has_one_outcome(self) -> bool:
        return self.positives in (0, self.people)

    @property
    def is_small(self) -> bool:
        return self.distinct < SMALL_GROUP


def group_sizes(dataset: Dataset) -> list[GroupSize]:
    cell, cells = dataset.group * 2 + dataset.outcome, 2 * len(dataset.groups)
    weighed = tally(cell, cells, dataset.weight).reshape(-1, 2)
    people = tally(cell, cells).reshape(-1, 2) if dataset.has_survey_weights else weighed
    distinct, groups = people.sum(axis=1), len(dataset.groups)
    if dataset.person is not None:
        distinct = people_in_each(dataset.group, dataset.person, groups)
    return [
        GroupSize(name, float(n.sum()), float(n[1]), float(w[1] / w.sum()), float(each_once))
        for name, n, w, each_once in zip(dataset.groups, people, weighed, distinct, strict=True)
        if n.any()
    ]


def fragile_groups(dataset: Dataset) -> list[str]:
    """The groups that constrain the policy although they are small or have one outcome."""
    return [
        size.name
        for size in group_sizes(dataset)
        if (size.is_small or size.has_one_outcome) and size.name not in dataset.reported_only
    ]


def groups_to_merge(dataset: Dataset) -> list[str]:
    """The fragile groups, plus the smallest other group if their union would still be fragile."""
    fragile = fragile_groups(dataset)
    sizes = [size for size in group_sizes(dataset) if size.name not in dataset.reported_only]
    members = [size for size in sizes if size.name in fragile]
    people, positives = sum(s.people for s in members), sum(s.positives for s in members)
    together = GroupSize("", people, positives, 0, sum(s.distinct for s in members))
    if together.is_small or together.has_one_outcome:
        others = sorted((size for size in sizes if size not in members), key=lambda s: s.people)
        members += others[:1]
    return [size.name for size in members]


def check_dataset(dataset: Dataset) -> list[Finding]:
    if not dataset.has_outcomes:
        return [*_check_lost_groups(dataset), *_check_dropped_rows(dataset)]
    checks = (
        _check_lost_groups,
        _check_groups,
        _check_dropped_rows,
        _check_direction,
        _check_baseline,
    )
    return [finding for check in checks for finding in check(dataset)]


def _check_groups(dataset: Dataset) -> list[Finding]:
    sizes = [size for size in group_sizes(dataset) if size.name not in dataset.reported_only]
    remedy = "Merge such a group, or report on it without letting it constrain the policy."
    findings = []
    if small := [size.name for size in sizes if size.is_small]:
        findings.append(
            Finding.of(
                "small-group",
                "Fewer than {fewest} people are in {groups:list}. {remedy}",
                "warning",
                fewest=SMALL_GROUP,
                groups=small,
                remedy=remedy,
            )
        )
    if uniform := [size.name for size in sizes if size.has_one_outcome]:
        findings.append(
            Finding.of(
                "one-outcome-group",
                "Only one outcome occurs in {groups:list}. {remedy}",
                "warning",
                groups=uniform,
                remedy=remedy,
            )
        )
    return findings


def dropped_sentence(dataset: Dataset, reasons: str = "") -> str:
    """How many were left out, in rows, in people and by group."""
    row_counts = dataset.row_counts
    text = f"Left out {row_counts.read - row_counts.used:,} of the {row_counts.read:,} rows"
    text += f": {reasons}." if reasons else "."
    if dataset.weight_is_count and row_counts.people_dropped:
        everyone = row_counts.people_used + row_counts.people_dropped
        text += f" They hold {row_counts.people_dropped:,.0f} of the {everyone:,.0f} people."
    if by_group := row_counts.unused_by_group:
        rest = row_counts.people_dropped - sum(by_group.values())
        no_group = f", and {rest:,.0f} with no group" if rest >= 1 else ""
        text += f" That is {group_counts(by_group)}{no_group}."
    return text


def group_counts(people: Mapping[str, float], most: int = 6) -> str:
    """The number of people in each group as a phrase, the largest first.

    >>> group_counts({"a": 3, "b": 1200, "c": 1}, most=2)
    "1,200 in 'b', 3 in 'a', 1 in other groups"
    """
    names = sorted(people, key=people.__getitem__, reverse=True)
    parts = [f"{people[name]:,.0f} in {listing([name])}" for name in names[:most]]
    rest = sum(people[name] for name in names[most:])
    return ", ".join([*parts, f"{rest:,.0f} in other groups"] if rest else parts)


def lost_sentence(row_counts: RowCounts, names: Sequence[str]) -> str:
    people = sum(row_counts.dropped_by_group()[name] for name in names)
    who = "The one person" if people == 1 else f"All {people:,.0f} people"
    why = "; ".join(
        entry.reason for entry in row_counts.dropped if entry.by_group.keys() & set(names)
    )
    return f"{who} in {listing(names)} had to be left out ({why})."


def _check_lost_groups(dataset: Dataset) -> list[Finding]:
    row_counts, findings = dataset.row_counts, []
    if lost := [name for name in row_counts.lost_groups if name not in dataset.reported_only]:
        findings.append(
            Finding.of(
                "group-without-rows",
                "{lost} Nothing is known of how they are treated, so the verdict cannot be "
                "'within'. Fill in those cells, or leave the group out on purpose.",
                "warning",
                lost=lost_sentence(row_counts, lost),
                groups=lost,
            )
        )
    return findings


def _check_dropped_rows(dataset: Dataset) -> list[Finding]:
    row_counts = dataset.row_counts
    if not row_counts.dropped:
        return []
    reasons = "; ".join(
        f"{entry.reason} ({entry.rows:,}, such as row {entry.examples[0]:,})"
        for entry in row_counts.dropped
    )
    return [
        Finding.of(
            "rows-dropped",
            "{dropped}",
            "warning" if _loses_many(row_counts) else "note",
            dropped=dropped_sentence(dataset, reasons),
        )
    ]


def _loses_many(row_counts: RowCounts) -> bool:
    unasked = sum(
        e.rows if e.people is None else e.people for e in row_counts.dropped if not e.on_request
    )
    return unasked > _MANY_DROPPED * (unasked + row_counts.people_used)


def _check_direction(dataset: Dataset) -> list[Finding]:
    if dataset.score is None:
        return []
    if sample_auc(dataset.outcome, dataset.score, dataset.weight) >= 0.45:
        return []
    has, lacks = ("higher", "lower") if dataset.lower_is_positive else ("lower", "higher")
    return [
        Finding.of(
            "score-reversed",
            "People who {outcome} tend to have {has} values of {column!r}, but {lacks} is set to "
            "mean positive. Change the score's direction or the positive value.",
            "warning",
            outcome=dataset.wording.positive,
            has=has,
            column=dataset.score_column,
            lacks=lacks,
        )
    ]


def _check_baseline(dataset: Dataset) -> list[Finding]:
    """Warn if the baseline is outside the scores' range, as 50 is when "50%" is read as 0.5."""
    low, high = (0, 1) if dataset.score is None else (dataset.score.min(), dataset.score.max())
    if low < dataset.baseline <= high:
        return []
    first, last = map(dataset.written, (high, low) if dataset.lower_is_positive else (low, high))
    finding = Finding.of(
        "baseline-off-scale",
        "The baseline cutoff, {cutoff}, {who:selects}, as the scores run from {first} to {last}. "
        "Set the one that you use, in those units.",
        "warning",
        cutoff=dataset.written(dataset.baseline),
        who="nobody" if dataset.baseline > high else "everyone",
        first=first,
        last=last,
    )
    return [finding]


def people_findings(dataset: Dataset) -> Iterator[Finding]:
    """Findings on rows that are not one person each: repeated IDs, or an unused count column."""
    rows = len(dataset.table)
    if dataset.person is not None:
        yield Finding.of(
            "several-rows-a-person",
            "By {column!r}, the {rows:,} rows are of {n:,} people. Each one's rows stay together "
            "in any split, and the intervals allow for that. Counts and rates are of rows.",
            column=dataset.roles.id,
            rows=rows,
            n=dataset.person.max() + 1,
        )
    elif rows <= MOST_ROWS_CHECKED and not dataset.weight_is_count:
        others = [str(name) for name in dataset.table if name not in dataset.roles.columns]
        yield from _unused_counts(dataset, others)
        unnamed = others if dataset.roles.id is None else list(filter(named_as_person_id, others))
        for name in sorted(
            filter(named_as_id, unnamed), key=lambda name: not named_as_person_id(name)
        ):
            if repeats := repeated_ids(name, dataset.table[name]):
                yield Finding.of(
                    "repeated-id",
                    "{column!r} looks like an ID, and {repeats:,} of the {rows:,} rows repeat an "
                    "earlier one. If it names people, choose it as the ID column. Until then each "
                    "row counts as a new person, so held-out figures look better and surer than "
                    "they are.",
                    "warning" if repeats >= _MANY_REPEATS * rows else "note",
                    column=name,
                    repeats=repeats,
                    rows=rows,
                )
                return


def _unused_counts(dataset: Dataset, others: list[str]) -> Iterator[Finding]:
    """Warn of a column that looks like counts of people but has not been given that role.

    This is skipped when a model is to be trained, since such a column is then a feature.
    """
    if dataset.weight is not None or not (dataset.roles.score or dataset.roles.decision):
        return
    table, roles = dataset.table, list(dataset.roles.columns)
    if not may_hold_counts(*table.shape):
        others = list(filter(named_as_count, others))
    codes = cache(lambda name: pd.factorize(table[str(name)])[0])
    for name in sorted(others, key=lambda name: not named_as_count(name)):
        if not (total := _total_of_counts(table[name], dataset.decimal)):
            continue
        strata = [codes(other) for other in others if other != name]
        if named_as_count(name) or _is_cross_tabulation(list(map(codes, roles)), strata):
            yield Finding.of(
                "count-not-used",
                "This looks like a table of counts, in which {column!r} adds up to {total:,.0f}. "
                "If each row stands for that many people, choose it as the count column. Until "
                "then each row is one person, and every rate may be wrong.",
                "warning",
                column=name,
                total=total,
            )
            return


def _total_of_counts(cells: "pd.Series[str]", decimal: str | None) -> float:
    """The column's sum if it could hold counts of people, and otherwise 0."""
    if np.isnan(parse_numbers(cells.head(_FIRST_ROWS), decimal)).all():
        return 0.0
    counts = parse_numbers(cells, decimal)
    counts = counts[np.isfinite(counts)]
    are_counts = (counts > 1).any() and (counts >= 0).all() and not (counts % 1).any()
    return float(counts.sum()) if are_counts else 0.0


def _is_cross_tabulation(roles: Sequence[Codes], strata: Sequence[Codes]) -> bool:
    """Whether some columns list nearly every combination of values once, as a table of counts does.

    Rows of individuals would repeat many combinations. The ``roles`` columns are tried with more
    and more of the ``strata``, the coarsest first, and then with each one alone.
    """
    strata = sorted(strata, key=_chance_of_match, reverse=True)
    trials = [strata, *([each] for each in strata)]
    return any(_lists_each_once([*roles, *trial], len(roles)) for trial in trials)


def _lists_each_once(columns: list[Codes], fewest: int) -> bool:
    rows = len(columns[0])
    pairs = rows * (rows - 1) / 2
    combination, possible, by_chance = np.zeros(rows, dtype=np.int64), 1.0, pairs
    for used, codes in enumerate(columns, 1):
        values = int(codes.max()) + 1
        possible, by_chance = possible * values, by_chance * _chance_of_match(codes)
        if by_chance < _DUPLICATES_FACTOR and possible > rows:
            return False
        combination = pd.factorize(combination * values + codes)[0]
        repeats = pairs * _chance_of_match(combination)
        is_whole_grid = possible == rows and not repeats
        if used >= fewest and (is_whole_grid or _DUPLICATES_FACTOR * (1 + repeats) <= by_chance):
            return True
    return False


def _chance_of_match(codes: Codes) -> float:
    """The chance that two rows, drawn at random, have the same value."""
    sizes = np.bincount(codes).astype(float)
    return float(sizes @ (sizes - 1)) / max(len(codes) * (len(codes) - 1), 1)


def repeated_ids(name: str, cells: "pd.Series[str]") -> int:
    """How many cells repeat an earlier ID. 0 for a column with too few values to hold IDs."""
    cells = cells[~is_missing(cells)]
    ids = cells.nunique()
    plausible = named_as_person_id(name) or len(cells) <= _MOST_ROWS_EACH * ids
    return len(cells) - ids if plausible and ids >= _FEWEST_IDS else 0
