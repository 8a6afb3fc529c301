"""From a source to its analysis, or to an audit of the decisions that it records."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fairness.arrays import Floats
from fairness.audit.analysis import Analysis, analyse
from fairness.audit.audit import Audit, audit_policy, audit_record
from fairness.audit.chances import chance_range, chances
from fairness.audit.given_policy import (
    absent_findings,
    decision_column,
    judging_findings,
    overruled_findings,
    running_findings,
    with_policy_ready,
    without_absent_outcome,
)
from fairness.audit.scored_data import build_scored_data
from fairness.audit.settings import Settings
from fairness.deploy.checks import model_fingerprint
from fairness.errors import InputError
from fairness.findings import Finding
from fairness.io.build import build_rows
from fairness.io.dataset import Dataset
from fairness.io.exact_roles import exact_roles
from fairness.io.load import column_names, load_dataset, read_for
from fairness.io.record import Record, build_record
from fairness.io.source import File
from fairness.io.suggest import score_like_column
from fairness.models.scores import Progress, ScoredRows
from fairness.policy.policy import Policy
from fairness.runtime import importing


def examine(settings: Settings, notes: Sequence[Finding] = (), **options: Any) -> Audit:
    """Audit the decisions if they are recorded or there is no outcome, and otherwise the policy."""
    settings = without_absent_outcome(settings)
    if settings.inputs.roles.audits_decisions:
        return audit_decisions(settings, notes)
    return audit_policy(analyse_source(settings, notes=notes, **options))


def analyse_source(
    settings: Settings,
    *,
    audit: bool = False,
    model_asked: bool = False,
    every_column: bool = False,
    progress: Progress | None = None,
    notes: Sequence[Finding] = (),
) -> Analysis:
    """Load, score and analyse a source.

    With ``audit``, an existing rule is judged as it is: no baseline is assumed, and training a
    model that was not asked for gives an error or a warning.
    """
    _check_no_decisions(settings)
    settings, found = with_policy_ready(settings)
    notes = [*notes, *found]
    inputs, policy = settings.inputs, settings.given
    adjust = settings.goal.adjust if settings.is_solved else ()
    also = column_names(inputs.source, inputs.reading) if every_column else adjust
    recorded = decision_column(inputs) if audit and policy else []
    also = [*also, *recorded]
    with importing("scipy.optimize" if settings.is_solved else "scipy.special"):
        dataset = load_dataset(inputs.source, inputs.reading, inputs.roles, policy, also)
    if dataset.score is None and (audit or policy) and not model_asked:
        notes += _before_training(settings, dataset)
    scored = build_scored_data(inputs, dataset, audit=audit, progress=progress)
    if policy:
        notes += judging_findings(policy, scored, settings.accepted)
        part = scored.part("held_out" if scored.scores.model else "all")
        notes += (
            f for name in recorded for f in overruled_findings(policy, scored.dataset, part, name)
        )
    elif settings.is_today:
        parts = (scored.scores.tuning, scored.scores.held_out)
        _check_cutoff(scored.dataset, [part.score for part in parts if part])
    return analyse(settings, scored, audit=audit, notes=notes)


def audit_decisions(settings: Settings, notes: Sequence[Finding] = ()) -> Audit:
    """Audit recorded decisions. A threshold or policy is only used to count departures from it."""
    settings, found = with_policy_ready(without_absent_outcome(settings))
    notes = [*notes, *found]
    inputs, policy = settings.inputs, settings.given
    roles = inputs.roles
    if roles.recorded is None and roles.score is None and policy is None:
        raise InputError(
            "Say which column holds the outcome, or the decisions that were made.",
            setting=("outcome", "decision"),
        )
    if roles.score is None and (policy or roles.baseline is not None):
        raise InputError(
            "Auditing a cutoff or a policy takes the scores that it runs on.",
            setting="score",
        )
    if policy and roles.recorded is None:
        return _audit_selection(settings, policy, notes)
    record = build_record(read_for(inputs.source, inputs.reading, roles, policy), roles, policy)
    scored = record.scored or record.people
    if policy:
        notes += running_findings(policy, scored, settings.accepted)
    elif roles.baseline is not None and scored.score is not None:
        _check_cutoff(scored, [scored.score])
    return audit_record(settings, record, notes)


def _audit_selection(settings: Settings, policy: Policy, notes: Sequence[Finding]) -> Audit:
    """Whom a policy would select from a table that has neither outcomes nor decisions."""
    inputs = settings.inputs
    roles, recorded = replace(inputs.roles, positive=None), decision_column(inputs)
    table = read_for(inputs.source, inputs.reading, roles, policy, recorded)
    people = build_rows(table, exact_roles(table, roles, policy), policy)
    assert people.score is not None
    notes = [*notes, *running_findings(policy, people, settings.accepted)]
    notes += absent_findings(policy, people)
    everyone = ScoredRows(np.arange(len(people.score)), people.score, people.weight)
    notes += (f for name in recorded for f in overruled_findings(policy, people, everyone, name))
    sample = people.sample.decided(chances(policy, people, everyone))
    if (unused := people.unused) and unused.score is not None:
        sample += unused.sample.decided(*chance_range(policy, unused, unused.score))
    audit = audit_record(settings, Record(sample, people, by_policy=True), notes)
    return replace(audit, policy=policy)


def _check_no_decisions(settings: Settings) -> None:
    if settings.inputs.roles.recorded is not None:
        raise InputError(
            "Recorded decisions are audited, not fitted. Audit them, or leave the decision out."
        )


def _before_training(settings: Settings, dataset: Dataset) -> list[Finding]:
    """Refuse or warn before training a model unasked, as the verdict would be on that model."""
    policy = settings.given
    if not isinstance(settings.inputs.source, File) or (policy and model_fingerprint(policy)):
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
    return [
        Finding.of(
            "model-trained-unasked",
            "No score column is named, so a model was trained on the other columns. The verdict is "
            "about that model, and says nothing about any that you use.",
            "warning",
        )
    ]


def _check_cutoff(dataset: Dataset, scores: Sequence[Floats]) -> None:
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
