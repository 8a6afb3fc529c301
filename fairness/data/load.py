"""From a source to a table, and from a table and its roles to a Dataset."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fairness.core.arrays import Flags, Floats
from fairness.core.curves.counts import MAX_GROUPS
from fairness.core.finding import Finding
from fairness.core.levels import Order, is_yes_or_no
from fairness.core.phrases import listing
from fairness.core.rules import Rules
from fairness.data import simulation
from fairness.data.audited import (
    policy_bands,
    policy_columns,
    policy_roles,
    positive_for,
    reported_only_for,
)
from fairness.data.bundled import BUNDLED, TABLES
from fairness.data.checks import check_dataset, lost_sentence
from fairness.data.dataset import Dataset, People, Wording
from fairness.data.dated import Dates, date_findings, dates_of
from fairness.data.files.cells import find_column, key, tidy
from fairness.data.files.formats import open_file
from fairness.data.files.labels import Labels, group_label
from fairness.data.files.numbers import default_baseline
from fairness.data.files.reading import Reading
from fairness.data.files.table import Table, other_sheets_note, read_file
from fairness.data.groups import (
    Groups,
    find_groups,
    keep_groups,
    too_many_groups,
)
from fairness.data.ledger import Ledger
from fairness.data.outcome import CUT, Outcome, read_outcome
from fairness.data.roles import Band, Merge, Roles
from fairness.data.rows import Rows
from fairness.data.score_words import cutoff_score, find_order
from fairness.data.source import Bundled, File, Simulated, Source
from fairness.errors import InputError

_PLURALS = {"female": "females", "male": "males", "women": "women", "men": "men"}


def preset_roles(source: Bundled | Simulated) -> Roles:
    """The roles that a source comes with."""
    return BUNDLED[source.name].roles if isinstance(source, Bundled) else simulation.ROLES


def read_table(source: Source, reading: Reading) -> Table:
    """Read a source as text. Only a user's file needs the ``reading``."""
    if isinstance(source, File):
        return read_file(source, reading)
    if isinstance(source, Simulated):
        return simulation.simulate(source)
    if source.name not in BUNDLED:
        raise InputError(f"There is no dataset {source.name!r}. Choose from {listing(BUNDLED)}.")
    file = File.from_path(TABLES / f"{source.name}.csv.gz")
    return replace(read_file(file, Reading(",", ".", header_row=1)), source=source)


def column_names(source: Source, reading: Reading) -> list[str]:
    """Of a file, only the top is read."""
    if isinstance(source, File):
        return list(open_file(source.content, reading).layout.names)
    return read_table(source, reading).columns


def load_dataset(
    source: Source,
    reading: Reading,
    roles: Roles,
    policy: Rules | None = None,
    also: Sequence[str] = (),
) -> Dataset:
    """Read and build."""
    return build_dataset(read_for(source, reading, roles, policy, also), roles, policy)


def read_for(
    source: Source,
    reading: Reading,
    roles: Roles,
    policy: Rules | None = None,
    also: Sequence[str] = (),
) -> Table:
    """Of a file on which no model is trained, only columns with a role or a use are held."""
    if isinstance(source, File) and (roles.score is not None or roles.decision is not None):
        adjust = policy.scorecard.names if policy and policy.scorecard else ()
        return read_file(source, reading, (*roles.columns, *policy_columns(policy), *adjust, *also))
    return read_table(source, reading)


def build_dataset(table: Table, roles: Roles, policy: Rules | None = None) -> Dataset:
    """The people whose outcome is known."""
    if not roles.outcome:
        raise InputError("Say which column holds the outcome.", setting="outcome")
    dataset = build_people(table, roles, policy)
    assert isinstance(dataset, Dataset)
    return dataset


def build_people(table: Table, roles: Roles, policy: Rules | None = None) -> People:
    """Apply the roles, dropping each row that lacks a value for one, and saying so.

    For a saved ``policy``, a row also needs the columns that the policy decides by.
    """
    roles = with_labels(table, exact_roles(table.columns, roles), policy)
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
    lately = rows.lost_lately(groups, counts, dates) if dates else ()
    outcome = waiting = None
    if roles.outcome:
        roles = replace(roles, positive=positive_for(policy, roles, table))
        outcome = read_outcome(table, roles.outcome, roles.positive, rows.used)
        waiting = _set_waiting_aside(rows, outcome, dates, groups) if dates else None
        rows.drop(outcome.unusable)
    used = slice(None) if rows.used.all() else rows.used
    losses = rows.losses(groups, weight, is_count=bool(roles.count), lately=lately, waiting=waiting)
    ledger = replace(rows.ledger(groups, counts), uneven_losses=losses)
    wanted = roles.reported_only or reported_only_for(policy, groups)
    reported_only = frozenset(find_groups(groups.names, wanted, "report_only"))
    every_group, groups = groups, keep_groups(groups, rows.used)
    _check_enough_left(groups.names, ledger)
    _check_comparable(roles, groups.names, reported_only)
    theirs = (None if numbers is None else numbers[used] for numbers in (score, weight))
    baseline, baseline_notes = _baseline(table, roles, order, *theirs)
    sign = -1.0 if roles.lower_is_positive else 1.0

    def by_row(rows: Flags | slice) -> dict[str, Any]:
        return {
            "table": table.frame[rows].reset_index(drop=True),
            "decision": None if decision is None else decision[rows],
            # Adding 0.0 turns -0.0 into 0.0.
            "score": None if score is None else sign * score[rows] + 0.0,
            "weight": None if weight is None else weight[rows],
            "row_numbers": table.row_numbers[rows],
            "dates": dates and dates.of(rows),
        }

    people = People(
        name=table.source.name,
        sha256=table.sha256,
        **by_row(used),
        group=groups.codes,
        groups=groups.names,
        grouping=groups.grouping,
        reported_only=reported_only,
        score_column=roles.score,
        lower_is_positive=roles.lower_is_positive,
        baseline=sign * baseline + 0.0,
        weight_is_count=roles.count is not None,
        wording=_wording(table.source, roles, outcome, groups),
        ledger=ledger,
        roles=roles,
        decimal=table.reading.decimal,
        score_order=order,
        labels=table.labels,
    )
    # A policy lists spellings that no one table has, such as a code beside its label.
    own = all(_is_policys(merge, policy) for merge in roles.merges)
    notes = [note for note in groups.findings if not (own and note.code == "nothing-to-merge")]
    notes += date_findings(people.dates, roles.date)
    if outcome:
        _check_both_outcomes(outcome, rows.used)
        others = None
        if waiting is not None and waiting.any():
            group = pd.Index(groups.names).get_indexer(pd.Index(every_group.names))
            others = replace(people, **by_row(waiting), group=group[every_group.codes[waiting]])
        people = Dataset(
            **vars(people),
            outcome=outcome.is_positive[used],
            positive=outcome.value,
            waiting=others,
        )
        notes += [*outcome.findings, *baseline_notes]
    findings = (*check_dataset(people), *notes, *_reading_notes(table, roles))
    counts_rows = people.person is not None and not people.weight_is_count
    wording = replace(people.wording, counts_rows=counts_rows)
    return replace(people, findings=findings, wording=wording)


def _set_waiting_aside(rows: Rows, outcome: Outcome, dates: Dates, groups: Groups) -> Flags:
    """The rows that lack only an outcome. A group with no outcome at all is still a loss."""
    lacking = np.logical_or.reduce(list(outcome.unusable.values()))
    known = rows.used & ~lacking
    measured = np.bincount(groups.codes[known], minlength=len(groups.names)) > 0
    waiting = rows.used & lacking & measured[groups.codes]
    if waiting.any():
        rows.drop({"the outcome is not in yet": waiting & dates.not_in_yet(known)}, on_request=True)
    return np.asarray(waiting)


def group_names(table: Table, roles: Roles) -> tuple[str, ...]:
    """The groups to choose among: after bands and merges, before any is left out."""
    return Rows(table).groups(with_labels(table, replace(roles, left_out=()))).names


def exact_roles(columns: list[str], roles: Roles) -> Roles:
    """The roles with each column named as the table names it."""

    def optional(name: str | None, setting: str) -> str | None:
        return None if name is None else find_column(columns, name, setting)

    cut = CUT.search(roles.outcome)
    if cut and roles.positive is None and key(roles.outcome) not in map(key, columns):
        name = roles.outcome[: cut.start()].strip()
        roles = replace(roles, outcome=name, positive=roles.outcome[cut.start() :])
    roles = replace(
        roles,
        outcome=roles.outcome and find_column(columns, roles.outcome, "outcome"),
        decision=optional(roles.decision, "decision"),
        groups=tuple(dict.fromkeys(find_column(columns, g, "group") for g in roles.groups)),
        score=optional(roles.score, "score"),
        id=optional(roles.id, "id"),
        date=optional(roles.date, "date"),
        count=optional(roles.count, "count"),
        weight=optional(roles.weight, "weight"),
        bands=tuple(Band(find_column(columns, b.column, "band"), b.edges) for b in roles.bands),
    )
    _check_roles(roles)
    return roles


def with_labels(table: Table, roles: Roles, policy: Rules | None = None) -> Roles:
    """The roles with each group that is named by its code named by its label instead."""
    banded = {band.column for band in roles.bands}
    labels = [Labels() if column in banded else table.labels_of(column) for column in roles.groups]

    def named(names: Sequence[str], unless: Collection[str] = ()) -> tuple[str, ...]:
        return tuple(name if name in unless else group_label(name, labels) for name in names)

    merged = [merge.name for merge in roles.merges]
    return replace(
        roles,
        merges=tuple(
            m if _is_policys(m, policy) else Merge(m.name, named(m.members)) for m in roles.merges
        ),
        left_out=named(roles.left_out, merged),
        reported_only=named(roles.reported_only, merged),
    )


def _is_policys(merge: Merge, policy: Rules | None) -> bool:
    return policy is not None and merge in policy_roles(policy, Roles("", ())).merges


def _check_roles(roles: Roles) -> None:
    if not roles.groups:
        raise InputError("Choose at least one column to group by.", setting="group")
    for column in roles.columns:
        if roles.columns.count(column) > 1:
            raise InputError(f"Column {column!r} has two roles. Choose a different one for each.")
    for band in roles.bands:
        if band.column not in roles.groups:
            raise InputError(
                f"Column {band.column!r} is banded, but is not a group column.", setting="group"
            )
    if not all(key(merge.name) for merge in roles.merges):
        raise InputError("Give the merged group a name.", setting="merge")
    if roles.count is not None and roles.weight is not None:
        raise InputError("Choose counts or survey weights, not both.", setting=("count", "weight"))
    if roles.selected_value is not None and roles.decision is None:
        raise InputError("Say which column holds that decision.", setting="decision")
    to_train_on = roles.count is not None and roles.decision is None
    if roles.score is None and (to_train_on or roles.lower_is_positive):
        what = "A table of counts" if to_train_on else "Saying that lower means positive"
        raise InputError(f"{what} needs a score column. Choose one.", setting="score")


def _check_enough_left(names: Sequence[str], ledger: Ledger) -> None:
    if len(names) < 2 and ledger.lost_groups:
        raise InputError(
            f"{lost_sentence(ledger, ledger.lost_groups)} That leaves only one group, "
            f"{names[0]!r}, and comparing needs two. Fill in those cells, or choose other columns."
        )


def _check_comparable(roles: Roles, names: Sequence[str], reported_only: frozenset[str]) -> None:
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


def _check_both_outcomes(outcome: Outcome, used: Flags) -> None:
    positive = outcome.is_positive[used]
    if positive.all() or not positive.any():
        raise InputError(
            f"All the rows {outcome.positive if positive[0] else outcome.negative}, so there is "
            "only one outcome. Choose another positive value or outcome column.",
            setting="positive",
        )


def _baseline(
    table: Table, roles: Roles, order: Order, score: Floats | None, weight: Floats | None
) -> tuple[float, list[Finding]]:
    """The cutoff in use today, in the score's own units."""
    if roles.baseline is not None:
        return cutoff_score(roles.baseline, order, table.labels_of(roles.score or "")), []
    if score is None or is_yes_or_no(order):
        return 0.5, []
    if order:
        place = 0 if roles.lower_is_positive else len(order) - 1
        message = f"The baseline cutoff is taken to be {order[place]!r}. Set the one that you use."
        return float(place), [Finding("baseline-assumed", message)]
    cutoff, why = default_baseline(score, weight)
    message = f"The baseline cutoff is taken to be {cutoff:g}, {why}. Set the one that you use."
    return cutoff, [] if cutoff == 0.5 else [Finding("baseline-assumed", message)]


def _reading_notes(table: Table, roles: Roles) -> Iterator[Finding]:
    """Where the reader took the first of several."""
    yield from other_sheets_note(table.reading.sheet, table.other_sheets)
    names = list(map(tidy, table.header))
    for column in roles.columns:
        if names.count(column) > 1:
            message = f"{names.count(column)} columns are named {column!r}. The first is used."
            yield Finding("repeated-column", message, "warning")


def _wording(source: Source, roles: Roles, outcome: Outcome | None, groups: Groups) -> Wording:
    """The user's words, else a source's own while its outcome is the preset, else the columns'."""
    wording = Wording(outcome.positive, outcome.negative) if outcome else Wording("", "")
    if not isinstance(source, File):
        preset = preset_roles(source)
        own = BUNDLED[source.name].wording if isinstance(source, Bundled) else simulation.WORDING
        same = (roles.outcome, roles.positive) == (preset.outcome, preset.positive)
        wording = own if same else replace(wording, people=own.people)
    people = {name: wording.people.get(name, _PLURALS.get(key(name), "")) for name in groups.names}
    if not all(people.values()):
        people = {}
    if not people and len(roles.groups) == 1:
        # A bare code or band says nothing without its column: "people with age up to 25".
        coded = bool(roles.bands) or all(len(name) <= 2 for name in groups.names)
        people = {name: f"people with {roles.groups[0]} {name}" for name in groups.names if coded}
    return Wording(
        tidy(roles.positive_words) or wording.positive,
        tidy(roles.negative_words) or wording.negative,
        roles.selected_is_good,
        people,
        tidy(roles.selected_words),
        tidy(roles.unselected_words),
    )
