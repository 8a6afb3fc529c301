"""From a table and its roles to the people whom every page uses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from fairness.core.arrays import Flags, Floats
from fairness.core.curves.counts import MAX_GROUPS
from fairness.core.finding import Finding
from fairness.core.levels import Order
from fairness.core.phrases import listing
from fairness.core.rules import Rules
from fairness.data.audited import (
    is_policys,
    policy_bands,
    policy_columns,
    positive_for,
    reported_only_for,
)
from fairness.data.baseline import find_baseline
from fairness.data.checks import check_dataset, lost_sentence
from fairness.data.dataset import Dataset, People
from fairness.data.dated import Dates, date_findings, dates_of
from fairness.data.exact_roles import exact_roles
from fairness.data.files.cells import find_column, tidy
from fairness.data.files.table import Table, other_sheets_note
from fairness.data.groups import (
    Groups,
    find_groups,
    keep_groups,
    too_many_groups,
)
from fairness.data.ledger import Ledger
from fairness.data.outcome import Outcome, read_outcome
from fairness.data.period_losses import astray_lately, lost_lately, with_holes
from fairness.data.roles import Roles
from fairness.data.rows import Rows
from fairness.data.score_words import find_order
from fairness.data.wording import find_wording
from fairness.errors import InputError


@dataclass(frozen=True, eq=False)
class _Read:
    """What the roles' columns hold in every row, and which rows can be used."""

    table: Table
    roles: Roles
    used: Flags | slice
    ledger: Ledger
    groups: Groups
    order: Order
    score: Floats | None
    weight: Floats | None
    decision: Flags | None
    dates: Dates | None
    outcome: Outcome | None
    waiting: Flags | None

    def of(self, rows: Flags | slice) -> dict[str, Any]:
        """The fields of ``People`` that have a value for each of these rows, but for the group."""
        return {
            "table": self.table.frame[rows].reset_index(drop=True),
            "decision": None if self.decision is None else self.decision[rows],
            "score": None if self.score is None else self.oriented(self.score[rows]),
            "weight": None if self.weight is None else self.weight[rows],
            "row_numbers": self.table.row_numbers[rows],
            "dates": self.dates and self.dates.of(rows),
        }

    def oriented(self, score: Any) -> Any:
        """So that higher is positive. Neither way gives -0.0."""
        return 0.0 - score if self.roles.lower_is_positive else score + 0.0


def build_people(table: Table, roles: Roles, policy: Rules | None = None) -> People:
    """Apply the roles, dropping each row that lacks a value for one, and saying so.

    For a saved ``policy``, a row also needs the columns that the policy decides by.
    """
    read = _read(table, exact_roles(table, roles, policy), policy)
    roles, used = read.roles, read.used
    wanted = roles.reported_only or reported_only_for(policy, read.groups)
    reported_only = frozenset(find_groups(read.groups.names, wanted, "report_only"))
    groups = keep_groups(read.groups, used)
    _check_comparable(roles, groups.names, reported_only, read.ledger)
    theirs = (None if numbers is None else numbers[used] for numbers in (read.score, read.weight))
    baseline, baseline_notes = find_baseline(table, roles, read.order, *theirs)
    people = People(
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
        ledger=read.ledger,
        roles=roles,
        decimal=table.reading.decimal,
        score_order=read.order,
        labels=table.labels,
    )
    # A policy lists spellings that no one table has, such as a code beside its label.
    own = all(is_policys(merge, policy) for merge in roles.merges)
    notes = [note for note in groups.findings if not (own and note.code == "nothing-to-merge")]
    notes += date_findings(people.dates, roles.date)
    if read.outcome:
        people = _with_outcomes(people, read, read.outcome)
        notes += [*read.outcome.findings, *baseline_notes]
    findings = (*check_dataset(people), *notes, *_reading_notes(table, roles))
    counts_rows = people.person is not None and not people.weight_is_count
    wording = replace(people.wording, counts_rows=counts_rows)
    return replace(people, findings=findings, wording=wording)


def _read(table: Table, roles: Roles, policy: Rules | None) -> _Read:
    rows = Rows(table)
    groups = rows.groups(roles)
    for column in policy_columns(policy):
        rows.values(find_column(table.columns, column), policy_bands(policy, table.columns))
    order = find_order(table, roles)
    score = rows.scores(roles)
    weight = rows.weights(roles)
    decision = rows.decisions(roles)
    dates = dates_of(table, roles)
    counts = weight if roles.count else None
    # Before the outcomes are read, since the latest of those may simply not be in yet.
    lately = lost_lately(rows, groups, counts, dates) if dates else []
    astray = tuple(astray_lately(rows, groups, counts, dates)) if dates else ()
    undecided, outcome, waiting = rows.lost, None, None
    if roles.outcome:
        roles = replace(roles, positive=positive_for(policy, roles, table))
        outcome = read_outcome(table, roles.outcome, roles.positive, rows.used)
        waiting = _set_waiting_aside(rows, outcome, dates, groups) if dates else None
        rows.drop(outcome.unusable)
    used = slice(None) if rows.used.all() else rows.used
    late = waiting & dates.may_be_late(rows.used) if dates and waiting is not None else None
    stakes = rows.stakes(groups, weight, is_count=bool(roles.count))
    ledger = replace(
        rows.ledger(groups, counts),
        uneven_losses=rows.losses(groups, counts, stakes, lately=lately, late=late),
        astray=astray,
        periods=with_holes(rows, groups, stakes, dates, undecided) if dates else (),
    )
    return _Read(
        table, roles, used, ledger, groups, order, score, weight, decision, dates, outcome, waiting
    )


def _set_waiting_aside(rows: Rows, outcome: Outcome, dates: Dates, groups: Groups) -> Flags:
    """The rows that lack only an outcome. A group with no outcome at all is still a loss."""
    lacking = np.logical_or.reduce(list(outcome.unusable.values()))
    known = rows.used & ~lacking
    measured = np.bincount(groups.codes[known], minlength=len(groups.names)) > 0
    waiting = rows.used & lacking & measured[groups.codes]
    if waiting.any():
        rows.drop({"the outcome is not in yet": waiting & dates.not_in_yet(known)}, on_request=True)
    return np.asarray(waiting)


def _with_outcomes(people: People, read: _Read, outcome: Outcome) -> Dataset:
    positive, waiting, others = outcome.is_positive[read.used], read.waiting, None
    if positive.all() or not positive.any():
        raise InputError(
            f"All the rows {outcome.positive if positive[0] else outcome.negative}, so there is "
            "only one outcome. Choose another positive value or outcome column.",
            setting="positive",
        )
    if waiting is not None and waiting.any():
        group = pd.Index(people.groups).get_indexer(pd.Index(read.groups.names))
        others = replace(people, **read.of(waiting), group=group[read.groups.codes[waiting]])
    return Dataset(**vars(people), outcome=positive, positive=outcome.value, waiting=others)


def _check_comparable(
    roles: Roles, names: Sequence[str], reported_only: frozenset[str], ledger: Ledger
) -> None:
    if len(names) < 2 and ledger.lost_groups:
        raise InputError(
            f"{lost_sentence(ledger, ledger.lost_groups)} That leaves only one group, "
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
    """Where the reader took the first of several."""
    yield from other_sheets_note(table.reading.sheet, table.other_sheets)
    names = list(map(tidy, table.header))
    for column in roles.columns:
        if names.count(column) > 1:
            message = f"{names.count(column)} columns are named {column!r}. The first is used."
            yield Finding("repeated-column", message, "warning")
