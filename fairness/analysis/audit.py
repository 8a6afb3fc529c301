"""Reading a source and analysing it, with the checks that a given cutoff or policy needs first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from fairness.analysis.adjusting import cell_findings
from fairness.analysis.analysis import Analysis, analyse
from fairness.analysis.chances import absent_groups
from fairness.analysis.decision_audit import DecisionAudit, audit_record
from fairness.analysis.scored_data import ScoredData, build_scored_data
from fairness.analysis.settings import Inputs, Settings
from fairness.core.arrays import Floats
from fairness.core.evidence.ratios import Screen
from fairness.core.finding import Finding, in_order
from fairness.core.grouping import NAME_JOINER, GroupColumn, Grouping
from fairness.core.levels import spellings
from fairness.core.phrases import listing
from fairness.core.policy import Policy
from fairness.data.audited import policy_columns
from fairness.data.dataset import Dataset, People
from fairness.data.files.cells import find_column, key, value_key
from fairness.data.load import column_names, load_dataset, read_for
from fairness.data.outcome import default_positive
from fairness.data.record import build_record
from fairness.data.source import File
from fairness.data.suggest import score_like_column
from fairness.deploy.columns import model_of
from fairness.errors import InputError
from fairness.scoring.scores import Progress


def analyse_source(
    settings: Settings,
    *,
    audit: bool = False,
    model_asked: bool = False,
    every_column: bool = False,
    progress: Progress | None = None,
) -> Analysis:
    """An ``audit`` judges a rule that exists, so it invents neither its scores nor a rival."""
    _check_no_decisions(settings)
    settings, notes = _with_policy_ready(settings)
    inputs, policy = settings.inputs, settings.given
    adjust = settings.goal.adjust if settings.is_solved else ()
    also = column_names(inputs.source, inputs.reading) if every_column else adjust
    dataset = load_dataset(inputs.source, inputs.reading, inputs.roles, policy, also)
    if dataset.score is None and (audit or policy) and not model_asked:
        notes += _before_training(settings, dataset)
    scored = build_scored_data(inputs, dataset, audit=audit, progress=progress)
    if policy:
        _check_scores_are_its_own(policy, scored)
        notes += [*_assumptions(policy, inputs, dataset), *_differences(policy, dataset)]
    elif settings.is_today:
        parts = (scored.scores.tuning, scored.scores.held_out)
        _check_cutoff(dataset, [part.score for part in parts if part])
    analysis = analyse(settings, scored, audit=audit)
    return replace(analysis, findings=in_order((*notes, *analysis.findings)))


def audit_source(
    settings: Settings, *, model_asked: bool = False, progress: Progress | None = None
) -> Analysis | DecisionAudit:
    """Audit the decisions, where they are recorded or no outcome is known, and else the rule."""
    if settings.inputs.roles.audits_decisions:
        return audit_decisions(settings)
    return analyse_source(settings, audit=True, model_asked=model_asked, progress=progress)


def audit_decisions(settings: Settings) -> DecisionAudit:
    """A cutoff or a policy is not judged here: the decisions are compared with it."""
    settings, notes = _with_policy_ready(_without_absent_outcome(settings))
    inputs, policy = settings.inputs, settings.given
    roles = inputs.roles
    if roles.decision is None and (policy or roles.score is None):
        raise InputError(
            "Say which column holds the outcome, or the decisions that were made.",
            setting=("outcome", "decision"),
        )
    if roles.score is None and (policy or roles.baseline is not None):
        raise InputError(
            "Comparing the decisions with a cutoff or a policy takes the scores that it runs on.",
            setting="score",
        )
    record = build_record(read_for(inputs.source, inputs.reading, roles, policy), roles, policy)
    scored = record.scored or record.people
    if policy:
        _check_read_alike(policy, scored)
        notes += [*_other_scores(policy, scored), *cell_findings(policy, scored)]
    elif roles.baseline is not None and scored.score is not None:
        _check_cutoff(scored, [scored.score])
    audit = audit_record(settings, record)
    return replace(audit, findings=in_order((*notes, *audit.findings)))


def _check_no_decisions(settings: Settings) -> None:
    if settings.inputs.roles.decision is not None:
        raise InputError(
            "Recorded decisions are audited, not fitted. Audit them, or leave the decision out."
        )
    if settings.screen != Screen():
        raise InputError(
            "Impact ratios are screened for recorded decisions, or for scores with no outcome. "
            "Name the decisions, or leave the outcome out.",
            setting="decision",
        )


def _without_absent_outcome(settings: Settings) -> Settings:
    """A policy names the outcome that it was fitted on, which a record need not have yet."""
    inputs, basis = settings.inputs, settings.given and settings.given.basis
    if basis and basis.outcome == inputs.roles.outcome and not _has_column(inputs, basis.outcome):
        return replace(settings, inputs=replace(inputs, roles=replace(inputs.roles, outcome="")))
    return settings


def _with_policy_ready(settings: Settings) -> tuple[Settings, list[Finding]]:
    if not (settings.given and settings.given.uses_group):
        return settings, []
    policy, notes = _with_columns_found(settings.given, settings.inputs)
    return replace(settings, choice=policy), notes


def _with_columns_found(policy: Policy, inputs: Inputs) -> tuple[Policy, list[Finding]]:
    """The group columns stand in for the policy's own only where the table has none of those."""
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
        # Another column could hold the same codes, and be decided without a murmur.
        raise InputError(
            f"The policy decides by {listing(own)}, which this table lacks. Add that, or give the "
            f"name back to {listing(named)} if it is the same."
        )
    columns = tuple(GroupColumn(n, c.edges) for n, c in zip(named, grouping.columns, strict=True))
    message = f"The policy decides by {listing(own)}. Here that is taken to be {listing(named)}."
    note = Finding("policy-column-assumed", message, "note" if unnamed else "warning")
    return replace(policy, grouping=replace(grouping, columns=columns)), [note]


def _grouping_of_names(policy: Policy, columns: Sequence[str]) -> Grouping:
    """For bare cutoffs, whose names may each join the values of several columns."""
    spellings = {name: (tuple(name.split(NAME_JOINER)),) for name in policy.staircases}
    if len(columns) > 1 and all(len(cells) == len(columns) for (cells,) in spellings.values()):
        return Grouping(tuple(map(GroupColumn, columns)), spellings)
    return Grouping.of_names(policy.staircases)


def _has_column(inputs: Inputs, name: str) -> bool:
    if key(name) in map(key, inputs.roles.groups):
        return True
    columns = column_names(inputs.source, inputs.reading)
    try:
        return bool(find_column(columns, name))
    except InputError:
        return False


def _before_training(settings: Settings, dataset: Dataset) -> list[Finding]:
    """A verdict on a model that was trained unasked says nothing about the user's own."""
    policy = settings.given
    if not isinstance(settings.inputs.source, File) or (policy and model_of(policy)):
        return []
    others = dataset.table.drop(columns=list(dataset.roles.columns))
    column = score_like_column(others, dataset.decimal)
    if column or policy:
        seen = f", and {column!r} looks like one" if column else ""
        raise InputError(
            f"No score column is named{seen}. Name the scores that the rule runs on, or ask for "
            "a model to be trained.",
            setting=("score", "model"),
        )
    message = (
        "No score column is named, so a model was trained on the other columns. The verdict is "
        "about that model, and says nothing about any that you use."
    )
    return [Finding("model-trained-unasked", message, "warning")]


def _check_cutoff(dataset: People, scores: Sequence[Floats]) -> None:
    low, high = (float(end([end(part) for part in scores])) for end in (np.min, np.max))
    if not low <= dataset.baseline <= high:
        ends = (high, low) if dataset.lower_is_positive else (low, high)
        first, last = map(dataset.written, ends)
        raise InputError(
            f"The cutoff {dataset.written(dataset.baseline)} would select "
            f"{'nobody' if dataset.baseline > high else 'everybody'}: the scores run from "
            f"{first} to {last}. Give a cutoff in those units.",
            setting="cutoff",
        )


def _check_read_alike(policy: Policy, dataset: People) -> None:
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


def _check_scores_are_its_own(policy: Policy, scored: ScoredData) -> None:
    """Judge a policy only on scores that it would meet the same way in production."""
    _check_read_alike(policy, scored.dataset)
    model = scored.scores.model
    if model and policy.origin and not model.has_fingerprint(policy.origin.model):
        raise InputError(
            "The policy was made for other scores than those of a model trained on this data. "
            "Name the column that holds the scores it runs on.",
            setting="score",
        )


def _assumptions(policy: Policy, inputs: Inputs, dataset: Dataset) -> Iterator[Finding]:
    """What the policy does not record, or records otherwise."""
    recorded = policy.basis.positive if policy.basis else None
    positives = f"people who {dataset.wording.positive}"
    if recorded is None:
        only = listing(sorted(dataset.reported_only))
        yield Finding(
            "policy-basis-assumed",
            "The policy does not record how it is to be judged, so this assumes that the "
            f"positives are {positives}, that being selected is "
            f"{'good' if dataset.wording.selected_is_good else 'bad'}, and that "
            f"{f'every group but {only}' if only else 'every group'} counts."
            + " Nor could its scores be compared with those it was tuned on."
            * (not policy.basis),
            "warning" if inputs.roles.positive is None else "note",
        )
    elif value_key(recorded) != value_key(dataset.positive):
        message = (
            f"The policy was made with {recorded!r} as the positive outcome, and here the "
            f"positives are {positives}."
        )
        yield Finding("positive-differs", message, "warning")


def _differences(policy: Policy, dataset: Dataset) -> Iterator[Finding]:
    """How these people differ from those that the policy was made for."""
    if absent := [g for g in absent_groups(policy, dataset) if g not in dataset.ledger.lost_groups]:
        message = (
            f"The policy also decides for {listing(absent)}, of whom no row is used here, so the "
            "verdict cannot be 'within'. Audit it on rows of every group."
        )
        yield Finding("policy-group-absent", message, "warning")
    yield from _other_scores(policy, dataset)
    yield from cell_findings(policy, dataset)


def _other_scores(policy: Policy, dataset: People) -> Iterator[Finding]:
    if policy.basis and dataset.score is not None and not dataset.score_order:
        scores = dataset.score * (-1 if dataset.lower_is_positive else 1)
        if dataset.weight is not None:  # a row of a table of counts is not one person
            shares = np.linspace(0, 1, min(len(scores) * 20, 1001))
            scores = np.quantile(scores, shares, weights=dataset.weight, method="inverted_cdf")
        finding = policy.basis.scores.finding(scores)
        if finding and finding.code == "scores-on-other-scale":
            raise InputError(finding.message, setting="score")
        yield from filter(None, [finding])
