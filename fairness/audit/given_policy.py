"""Auditing a saved policy on a new table: matching its columns, and checking compatibility."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from fairness.arrays import Floats
from fairness.audit.chances import absent_groups, chances
from fairness.audit.scored_data import ScoredData
from fairness.audit.settings import Inputs, Settings
from fairness.errors import InputError
from fairness.findings import Finding
from fairness.io.dataset import Dataset
from fairness.io.files.cells import distinct, find_column, is_missing, key, parse_numbers, value_key
from fairness.io.files.formats import open_file
from fairness.io.files.table import read_file
from fairness.io.load import column_names
from fairness.io.outcome import answer, default_positive
from fairness.io.policy_roles import policy_columns
from fairness.io.source import File
from fairness.metrics.changes import departures_of
from fairness.models.scores import ScoredRows, bins_of, input_cells
from fairness.policy.decisions import draws
from fairness.policy.grouping import NAME_JOINER, GroupColumn, Grouping
from fairness.policy.levels import spellings
from fairness.policy.policy import Policy
from fairness.policy.profile import compare_inputs
from fairness.policy.scorecard import unlisted_findings
from fairness.wording import listing


def without_absent_outcome(settings: Settings) -> Settings:
    """Drop the outcome role that a saved policy supplied, if this table has no outcomes there."""
    inputs, basis = settings.inputs, settings.given and settings.given.basis
    if basis and basis.outcome == inputs.roles.outcome and not _has_values(inputs, basis.outcome):
        return replace(settings, inputs=replace(inputs, roles=replace(inputs.roles, outcome="")))
    return settings


def with_policy_ready(settings: Settings) -> tuple[Settings, list[Finding]]:
    """The settings with the policy's ID column, and its group columns as this table names them."""
    inputs, person = settings.inputs, settings.given and settings.given.id_column
    is_free = person and inputs.roles.id is None and person not in inputs.roles.columns
    if person and is_free and _has_column(inputs, person):
        settings = replace(settings, inputs=replace(inputs, roles=replace(inputs.roles, id=person)))
    if not (settings.given and settings.given.uses_group):
        return settings, []
    policy, notes = _with_columns_found(settings.given, settings.inputs)
    _check_banded_groups(policy, settings)
    return replace(settings, choice=policy), notes


def judging_findings(policy: Policy, scored: ScoredData, accept: Sequence[str]) -> list[Finding]:
    """Findings on auditing this policy here. Raises if the scores are not those it was made for."""
    dataset = scored.dataset
    _check_read_alike(policy, dataset)
    if scored.scores.model and policy.origin and not scored.has_model(policy.origin.model):
        raise InputError(
            "The policy was made for other scores than those of a model trained on this data. "
            "Name the column that holds the scores it runs on.",
            setting="score",
        )
    assumed = _assumptions(policy, dataset)
    return [*assumed, *absent_findings(policy, dataset), *running_findings(policy, dataset, accept)]


def decision_column(inputs: Inputs) -> list[str]:
    """A list of the column named "decision", as ``apply`` writes it, if present without a role."""
    free = set(column_names(inputs.source, inputs.reading)) - set(inputs.roles.columns)
    return [name for name in free if key(name) == "decision"]


def overruled_findings(
    policy: Policy, dataset: Dataset, part: ScoredRows, column: str
) -> Iterator[Finding]:
    """Warn if the recorded decisions differ from the policy's, as the verdict ignores them."""
    codes, texts = distinct(dataset.table[column].iloc[part.rows])
    said = np.array(list(map(answer, texts)))[codes]
    known, chance = np.isin(said, ("yes", "no")), chances(policy, dataset, part)
    if (person := dataset.roles.id) and len(drawn := np.flatnonzero(chance % 1)):
        ids = dataset.table[person].iloc[part.rows[drawn]]
        chance[drawn] = draws(policy.salt, ids) < chance[drawn]
    found = departures_of(said[known] == "yes", chance[known])
    if rows := found.selected_against_rule + found.left_against_rule:
        yield Finding.of(
            "policy-not-followed",
            "In {rows:,.0f} of the {total:,.0f} rows, {column!r} is not what the policy decides. "
            "This verdict is on the policy: to judge what was really done, audit that column as "
            "the recorded decision.",
            "warning",
            rows=rows,
            total=found.n,
            column=column,
        )


def running_findings(policy: Policy, dataset: Dataset, accept: Sequence[str]) -> list[Finding]:
    """How these inputs differ from the policy's own. Raises where ``apply`` would stop."""
    _check_read_alike(policy, dataset)
    # A model that was trained on this table again has no column of scores to check.
    scores = np.full(len(dataset.table), np.nan) if dataset.score is None else dataset.score
    checks = policy.checked_inputs(
        -scores if dataset.lower_is_positive else scores,
        input_cells(policy, dataset),
        dataset.weight if dataset.weight_is_count else None,
    )
    unlisted = policy.unlisted(bins_of(policy.scorecard, dataset) if policy.scorecard else [])
    return [*compare_inputs(checks, accept), *unlisted_findings(unlisted, len(dataset.table))]


def _with_columns_found(policy: Policy, inputs: Inputs) -> tuple[Policy, list[Finding]]:
    """Match the policy's group columns to the table's.

    If the table lacks any of them, the user's group columns are substituted where that is safe.
    """
    named = inputs.roles.groups
    grouping = policy.grouping or _grouping_of_names(policy, named)
    policy = replace(policy, grouping=grouping)
    own = policy_columns(policy)
    if len(named) != len(own) or all(_has_column(inputs, name) for name in own):
        return policy, []
    if list(map(key, named)) == list(map(key, own)):
        return policy, []
    unnamed = all(name.rstrip("_0123456789") == "group" for name in own)
    cells = [cell for spelling in grouping.group_of for cell in spelling]
    coded = any(cell.isdecimal() or default_positive([cell, "1"]) == cell for cell in cells)
    if not unnamed and (coded or any(column.edges for column in grouping.columns)):
        # Codes and numbers could match an unrelated column, giving wrong decisions silently.
        raise InputError(
            f"The policy decides by {listing(own)}, which this table lacks. Add that, or give the "
            f"name back to {listing(named)} if it is the same."
        )
    columns = tuple(GroupColumn(n, c.edges) for n, c in zip(named, grouping.columns, strict=True))
    note = Finding.of(
        "policy-column-assumed",
        "The policy decides by {own}. Here that is taken to be {named}.",
        "note" if unnamed else "warning",
        own=listing(own),
        named=listing(named),
    )
    return replace(policy, grouping=replace(grouping, columns=columns)), [note]


def _grouping_of_names(policy: Policy, columns: Sequence[str]) -> Grouping:
    """Infer a grouping for a policy that has only group names, which may join several columns."""
    spellings = {name: (tuple(name.split(NAME_JOINER)),) for name in policy.group_rules}
    if len(columns) > 1 and all(len(cells) == len(columns) for (cells,) in spellings.values()):
        return Grouping(tuple(map(GroupColumn, columns)), spellings)
    return Grouping.of_names(policy.group_rules)


def _has_column(inputs: Inputs, name: str) -> bool:
    if key(name) in map(key, inputs.roles.groups):
        return True
    columns = column_names(inputs.source, inputs.reading)
    try:
        return bool(find_column(columns, name))
    except InputError:
        return False


def _has_values(inputs: Inputs, name: str) -> bool:
    """Whether the column is there, and not wholly blank. A file is read up to its first value."""
    if not _has_column(inputs, name):
        return False
    if not isinstance(inputs.source, File):
        return True
    opened = open_file(inputs.source.content, inputs.reading)
    column = find_column(opened.layout.names, name)
    return any(not is_missing(batch.cells[column]).all() for batch in opened.batches)


def _check_banded_groups(policy: Policy, settings: Settings) -> None:
    """Stop where ``apply`` would, before numbers in other units are all cut into one group."""
    inputs = settings.inputs
    checks = {
        name: check
        for name, check in policy.input_checks().items()
        if name in policy.banded_groups and _has_column(inputs, name)
    }
    if not (checks and isinstance(inputs.source, File)):
        return
    count = inputs.roles.count
    table = read_file(inputs.source, inputs.reading, [*checks, *filter(None, [count])])

    def numbers(name: str, setting: str) -> Floats:
        cells = table.frame[find_column(table.columns, name, setting)]
        return parse_numbers(cells, table.reading.decimal)

    counts = np.nan_to_num(numbers(count, "count"), posinf=0).clip(min=0) if count else None
    counted = (check.add(numbers(name, "group"), counts) for name, check in checks.items())
    compare_inputs(counted, settings.accepted)


def _check_read_alike(policy: Policy, dataset: Dataset) -> None:
    if policy.lower_is_positive != dataset.lower_is_positive:
        direction = "lower" if policy.lower_is_positive else "higher"
        raise InputError(
            f"The policy selects {direction} scores, but these scores are read the other way. "
            "Read them in the policy's direction."
        )
    orders = policy.score_order, dataset.score_order
    if spellings(orders[0]) != spellings(orders[1]):
        its, these = (f"the words {listing(order)}" if order else "numbers" for order in orders)
        raise InputError(
            f"The policy reads scores as {its}, but these are read as {these}. Give the scores "
            "as they were when it was made.",
            setting="score",
        )


def _assumptions(policy: Policy, dataset: Dataset) -> Iterator[Finding]:
    """Findings if the policy does not record its positive outcome, or records a different one."""
    recorded = policy.basis.positive if policy.basis else None
    positives = f"people who {dataset.wording.positive}"
    if recorded is None:
        only = sorted(dataset.reported_only)
        unchecked = " Nor could its scores be compared with those it was tuned on."
        yield Finding.of(
            "policy-basis-assumed",
            "The policy does not record how it is to be judged, so this assumes that the "
            "positives are {positives}, that being {selected} is {direction}, and that {which} "
            "counts.{unchecked}",
            positives=positives,
            direction="good" if dataset.wording.selected_is_good else "bad",
            which=f"every group but {listing(only)}" if only else "every group",
            groups=only,
            unchecked="" if policy.basis else unchecked,
        )
    elif value_key(recorded) != value_key(dataset.positive):
        yield Finding.of(
            "positive-differs",
            "The policy was made with {recorded!r} as the positive outcome, and here the "
            "positives are {positives}.",
            "warning",
            recorded=recorded,
            positives=positives,
        )


def absent_findings(policy: Policy, dataset: Dataset) -> Iterator[Finding]:
    if absent := [
        g for g in absent_groups(policy, dataset) if g not in dataset.row_counts.lost_groups
    ]:
        yield Finding.of(
            "policy-group-absent",
            "The policy also decides for {groups:list}, of whom no row is used here, so the "
            "verdict cannot be 'within'. Audit it on rows of every group.",
            "warning",
            groups=absent,
        )
