"""From a table and its roles to a dataset."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairness.arrays import Codes, Flags, Floats, every_row
from fairness.errors import InputError
from fairness.findings import Finding
from fairness.io.baseline import find_baseline
from fairness.io.checks import check_dataset, lost_sentence
from fairness.io.dataset import Dataset
from fairness.io.exact_roles import exact_roles
from fairness.io.files.cells import find_column, is_missing, tidy
from fairness.io.files.table import Table
from fairness.io.groups import (
    Groups,
    find_groups,
    keep_groups,
    too_many_groups,
)
from fairness.io.outcome import Outcome, read_outcome
from fairness.io.partitions import in_combinations, partitions_of
from fairness.io.periods import date_findings, dates_of
from fairness.io.policy_roles import (
    is_policys,
    policy_bands,
    policy_columns,
    positive_for,
    reported_only_for,
)
from fairness.io.roles import Roles
from fairness.io.row_counts import RowCounts
from fairness.io.rows import Rows
from fairness.io.score_words import find_order
from fairness.io.wording import find_wording
from fairness.metrics.curves import MAX_GROUPS
from fairness.metrics.periods import Dates
from fairness.metrics.sample import BLANK, NOT_IN_YET, UNKNOWN, Partition, Sample
from fairness.metrics.sampling import number_people
from fairness.policy.levels import Order
from fairness.policy.rules import PolicyFields
from fairness.runtime import cached
from fairness.wording import listing

# A row whose count is blank could be any number of people: this many times all the others.
_ANY_NUMBER = 1e6


@dataclass(frozen=True, eq=False)
class _Read:
    """What the roles' columns hold in every row, and which rows can be used."""

    table: Table
    roles: Roles
    used: Flags | slice
    row_counts: RowCounts
    groups: Groups
    reported_only: frozenset[str]
    order: Order
    score: Floats | None
    weight: Floats | None
    decision: Outcome | None
    outcome: Outcome | None
    sample: Sample

    def of(self, rows: Flags | slice) -> dict[str, Any]:
        """The fields of ``Dataset`` that have a value for each of these rows, but for the group."""
        sample = self.sample.take(rows)
        return {
            "table": self.table.frame[rows].reset_index(drop=True),
            "decision": None if self.decision is None else self.decision.is_positive[rows],
            "score": None if self.score is None else self.oriented(self.score[rows]),
            "weight": sample.weight,
            "row_numbers": self.table.row_numbers[rows],
            "dates": sample.dates,
            "sample": sample,
        }

    def oriented(self, score: Any) -> Any:
        """The score with higher meaning positive. Adding 0.0 turns -0.0 into 0.0."""
        return 0.0 - score if self.roles.lower_is_positive else score + 0.0


def build_rows(table: Table, roles: Roles, policy: PolicyFields | None = None) -> Dataset:
    """Apply the roles, dropping each row that lacks a value for one, and saying so.

    For a saved ``policy``, a row also needs the columns that the policy decides by.
    """
    read = _read(table, exact_roles(table, roles, policy), policy)
    roles, used = read.roles, read.used
    reported_only = read.reported_only
    groups = keep_groups(read.groups, used)
    _check_comparable(roles, groups.names, reported_only, read.row_counts)
    theirs = (None if numbers is None else numbers[used] for numbers in (read.score, read.weight))
    baseline, baseline_notes = find_baseline(table, roles, read.order, *theirs)
    people = Dataset(
        name=table.source.name,
        sha256=table.sha256,
        **read.of(used),
        group=groups.codes,
        groups=groups.names,
        grouping=groups.grouping,
        reported_only=reported_only,
        score_column=roles.score,
        lower_is_positive=roles.lower_is_positive,
        baseline=read.oriented(baseline),
        weight_is_count=roles.count is not None,
        wording=find_wording(table.source, roles, read.outcome, groups.names),
        row_counts=read.row_counts,
        roles=roles,
        decimal=table.reading.decimal,
        score_order=read.order,
        labels=table.labels,
    )
    people = replace(people, unused=_unused(people, read))
    # A policy lists spellings that no one table has, such as a code beside its label.
    own = all(is_policys(merge, policy) for merge in roles.merges)
    notes = [note for note in groups.findings if not (own and note.code == "nothing-to-merge")]
    notes += date_findings(people.dates, roles.date)
    notes += read.decision.findings if read.decision else ()
    if read.outcome:
        people = _with_outcomes(people, read, read.outcome)
        notes += [*read.outcome.findings, *baseline_notes]
    findings = (*check_dataset(people), *notes, *_reading_notes(table, roles))
    counts_rows = people.person is not None and not people.weight_is_count
    wording = replace(people.wording, counts_rows=counts_rows)
    return replace(people, findings=findings, wording=wording)


def _read(table: Table, roles: Roles, policy: PolicyFields | None) -> _Read:
    rows, spread = Rows(table), in_combinations(table, roles)
    groups = rows.groups(spread)
    for column in policy_columns(policy):
        rows.values(find_column(table.columns, column), policy_bands(policy, table.columns))
    order = find_order(table, roles)
    score = rows.scores(roles)
    weight = rows.weights(roles)
    decision = rows.decisions(roles)
    of_policy = reported_only_for(policy, groups)
    reported_only = find_groups(groups.names, spread.reported_only or of_policy, "report_only")
    partitions = partitions_of(rows.columns, groups, roles, roles.reported_only or of_policy)
    sample, outcome = _sample(table, roles, *partitions, weight, decision), None
    if roles.outcome:
        roles = replace(roles, positive=positive_for(policy, roles, table))
        outcome = read_outcome(table, roles.outcome, roles.positive, rows.used)
        sample = replace(sample, label=_outcomes(rows, outcome, sample.dates, groups))
    used = slice(None) if rows.used.all() else rows.used
    row_counts = rows.row_counts(groups, weight if roles.count else None)
    return _Read(
        *(table, roles, used, row_counts, groups, frozenset(reported_only)),
        *(order, score, weight, decision, outcome, sample),
    )


def _sample(
    table: Table,
    roles: Roles,
    partitions: tuple[Partition, ...],
    group: Codes,
    weight: Floats | None,
    decision: Outcome | None,
) -> Sample:
    """Every row, as yet without its outcome."""
    rows = len(group)
    least, most = np.broadcast_to(0.0, rows), np.broadcast_to(1.0, rows)
    if decision:
        least, most = (np.where(decision.is_blank, end, decision.is_positive) for end in (0.0, 1.0))
    is_optional = np.broadcast_to(False, rows)
    if weight is not None and (is_optional := ~(np.isfinite(weight) & (weight >= 0))).any():
        known = weight[~is_optional]
        heaviest = _ANY_NUMBER * known.sum() if roles.count else known.max()
        weight = np.where(is_optional, heaviest, weight)
    outcome, is_count = np.broadcast_to(np.int8(BLANK), rows), roles.count is not None
    person, dates = _people(table, roles.id), dates_of(table, roles)
    return Sample(
        partitions,
        group,
        outcome,
        least,
        most,
        is_optional,
        every_row(rows),
        weight,
        is_count,
        person,
        dates,
    )


def _people(table: Table, column: str | None) -> Codes | None:
    """Each row's person by the ID column, or None while every row is a person of its own."""
    if column is None:
        return None
    ids = table.frame[column]
    return cached(table, "people", column, lambda: number_people(ids.mask(is_missing(ids))), keep=1)


def _outcomes(
    rows: Rows, outcome: Outcome, dates: Dates | None, groups: Groups
) -> NDArray[np.int8]:
    """Each row's label. Rows without one are dropped.

    Those dated after every known outcome are waiting for theirs, and are not missing data.
    """
    is_blank = outcome.is_blank
    codes = np.where(is_blank, np.int8(BLANK), outcome.is_positive)
    if dates and is_blank.any():
        later = dates.not_in_yet(~is_blank)
        codes[later] = NOT_IN_YET
        # A group with no outcome at all is still one that could not be measured.
        is_measured = np.isin(groups.codes, np.unique(groups.codes[rows.used & ~is_blank]))
        rows.drop({"the outcome is not in yet": later & is_measured}, on_request=True)
    rows.drop(outcome.unusable)
    return codes


def _unused(people: Dataset, read: _Read) -> Dataset | None:
    if isinstance(read.used, slice):
        return None
    rows = ~read.used if read.weight is None else ~read.used & (read.weight != 0)
    codes = np.append(pd.Index(people.groups).get_indexer(pd.Index(read.groups.names)), UNKNOWN)
    unused = replace(people, **read.of(rows), group=codes[read.groups.codes[rows]])
    return unused if rows.any() else None


def _with_outcomes(people: Dataset, read: _Read, outcome: Outcome) -> Dataset:
    positive = outcome.is_positive[read.used]
    if positive.all() or not positive.any():
        raise InputError(
            f"All the rows {outcome.positive if positive[0] else outcome.negative}, so there is "
            "only one outcome. Choose another positive value or outcome column.",
            setting="positive",
        )
    return replace(people, positive=outcome.value)


def _check_comparable(
    roles: Roles, names: Sequence[str], reported_only: frozenset[str], row_counts: RowCounts
) -> None:
    if len(names) < 2 and row_counts.lost_groups:
        raise InputError(
            f"{lost_sentence(row_counts, row_counts.lost_groups)} That leaves only one group, "
            f"{names[0]!r}, and comparing needs two. Fill in those cells, or choose other columns."
        )
    if len(names) > MAX_GROUPS:
        raise too_many_groups(roles.groups, len(names))
    if len(names) < 2:
        raise InputError(
            f"Grouping by {listing(roles.groups)} gives only one group, {names[0]!r}. "
            "Comparing needs at least two: choose another group column.",
            setting="group",
        )
    if len(set(names) - reported_only) < 2:
        raise InputError(
            "At least two groups must constrain the policy. Report on fewer of them.",
            setting="report_only",
        )


def _reading_notes(table: Table, roles: Roles) -> Iterator[Finding]:
    """Findings where the first of several sheets, or of columns with one name, was used."""
    yield from table.notes
    names = list(map(tidy, table.header))
    for column in roles.columns:
        if (n := names.count(column)) > 1:
            template = "{n} columns are named {column!r}. The first is used."
            yield Finding.of("repeated-column", template, "warning", n=n, column=column)
