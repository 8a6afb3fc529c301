"""What is particular to recorded decisions: the rule that they depart from, and selective labels.

A decision often settles whose outcome is ever seen: a declined loan is never repaid.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from fairness.audit.chances import chances
from fairness.audit.impact import impact_findings, impact_of
from fairness.audit.measurement import mistakes_in
from fairness.audit.settings import Settings
from fairness.findings import Finding
from fairness.io.checks import group_counts, people_findings
from fairness.io.dataset import Dataset
from fairness.io.record import Record
from fairness.metrics.changes import Departures, all_departures, departures_of
from fairness.metrics.evaluation import NOBODY, Evaluation
from fairness.metrics.impact_ratios import FOUR_FIFTHS, Impact
from fairness.metrics.intervals import SMALL_GROUP
from fairness.models.scores import ScoredRows
from fairness.policy.goal import Goal
from fairness.policy.policy import Policy
from fairness.policy.rules import ThresholdRule
from fairness.wording import Wording

# The outcomes' dataset repeats these, about fewer rows than the record has.
_SAID_OF_THE_RECORD = ("rows-dropped", "small-group")


@dataclass(frozen=True, eq=False)
class Recorded:
    """A record of decisions, and their ``departures`` from a ``rule``, if one was given.

    ``only_for`` is "selected" or "not selected" where only that decision has outcomes.
    """

    record: Record
    rule: Policy | None
    departures: dict[str, Departures]
    only_for: str | None

    @classmethod
    def of(cls, record: Record, settings: Settings) -> Self:
        rule, scored, only_for = _rule(settings, record), record.scored, None
        if record.dataset and _sides(record.people).all():
            left, selected = _sides(record.dataset)
            only_for = None if left and selected else "selected" if selected else "not selected"
        return cls(record, rule, _departures(rule, scored) if rule and scored else {}, only_for)


def recorded_mistakes(record: Record, goal: Goal) -> Evaluation | None:
    """The decisions against the outcomes, if any are known."""
    if (dataset := record.dataset) is None:
        return None
    groups = (*dataset.groups, *dataset.row_counts.lost_groups)
    expected = [name for name in groups if name not in dataset.reported_only]
    return mistakes_in(record.sample, goal, None, expected)


def decision_findings(recorded: Recorded, impact: Impact, settings: Settings) -> Iterator[Finding]:
    """Those that bear on who was selected."""
    people = recorded.record.people
    yield from _ties_at_median(recorded.record, settings)
    yield from people.findings
    yield from people_findings(people)
    yield from impact_findings(impact, settings)
    yield from _departures_reversed(recorded.departures)


def outcome_findings(recorded: Recorded, mistakes: Evaluation | None) -> Iterator[Finding]:
    """Those that bear only on the mistakes, and what else the record would need to say more."""
    record, dataset = recorded.record, recorded.record.dataset
    if dataset and mistakes:
        yield from (each for each in dataset.findings if each.code not in _SAID_OF_THE_RECORD)
        if recorded.only_for:
            yield _one_sided(recorded.only_for, dataset.wording)
        else:
            yield from _filled_in(dataset)
        yield from _outcomes_missing(record, dataset)
        yield from _decision_reversed(mistakes)
    else:
        yield Finding.of(
            "no-outcomes",
            "Without outcomes, nothing is known about mistakes. Equal selection rates do not show "
            "that the right people were {selected}, and unequal ones do not show why they differ.",
        )
    if record.scored and not recorded.rule:
        yield Finding.of(
            "no-rule",
            "To see where the decisions depart from the scores, give the cutoff that was in use.",
        )


def _rule(settings: Settings, record: Record) -> Policy | None:
    """No cutoff is assumed: departing from one that nobody used would mean nothing."""
    scored = record.scored
    if scored is None or settings.given or scored.roles.baseline is None:
        return settings.given if scored else None
    return Policy(
        everyone=ThresholdRule.at(scored.baseline),
        score_column=scored.score_column,
        lower_is_positive=scored.lower_is_positive,
        score_order=scored.score_order,
    )


def _departures(rule: Policy, scored: Dataset) -> dict[str, Departures]:
    assert scored.score is not None and scored.decision is not None
    everyone = ScoredRows(np.arange(len(scored.score)), scored.score, scored.weight)
    chance, weight = chances(rule, scored, everyone), scored.weight
    members = {name: scored.group == code for code, name in enumerate(scored.groups)}
    return {
        name: departures_of(
            scored.decision[rows], chance[rows], None if weight is None else weight[rows]
        )
        for name, rows in members.items()
    }


def _sides(dataset: Dataset) -> np.ndarray:
    """How many people were not selected, and how many were."""
    assert dataset.decision is not None
    return np.bincount(dataset.decision, dataset.weight if dataset.weight_is_count else None, 2)


def _ties_at_median(record: Record, settings: Settings) -> Iterator[Finding]:
    """Where many people tie at the median score, the few above it say little about everyone."""
    sample = record.sample
    if record.tied is None:
        return
    if (tied := sample.count(record.tied & sample.is_decided)) < SMALL_GROUP:
        return
    with_ties = sample.decided(
        *(np.maximum(end, record.tied) for end in (sample.least, sample.most))
    )
    lowest = impact_of(with_ties, record.people, settings, settings.standard()).lowest
    if lowest and lowest.ratio < (settings.impact_settings.min_ratio or FOUR_FIFTHS):
        template = (
            "{tied:,.0f} people have exactly the median score, and count as {not_selected}. Had "
            "they been {selected}, the lowest impact ratio would be {ratio:.2f}. Give the "
            "cutoff that is really used."
        )
        yield Finding.of("ties-at-median", template, "warning", tied=tied, ratio=lowest.ratio)


def _departures_reversed(departures: dict[str, Departures]) -> Iterator[Finding]:
    """Most decisions depart, and those whom the rule selects are selected less than the others."""
    if not departures:
        return
    total = all_departures(departures.values())
    agreed = total.rule_selects - total.left_against_rule
    is_backward = agreed * total.rule_leaves < total.selected_against_rule * total.rule_selects
    if total.rate > 0.5 and is_backward:
        template = (
            "Most decisions are the opposite of the rule's, so one of the two is probably read the "
            "wrong way round. Check whether a lower score means positive (--lower-is-positive), "
            "and which decision counts as {selected}."
        )
        yield Finding.of("departures-reversed", template, "warning")


def decision_words(decision: str, wording: Wording) -> str:
    """The user's words for "selected" or "not selected"."""
    return wording.slots["selected" if decision == "selected" else "not_selected"]


def _one_sided(seen: str, wording: Wording) -> Finding:
    return Finding.of(
        "outcomes-one-sided",
        "Outcomes exist only for people who were {seen}. Nobody knows how the others would have "
        "done, so the share {unseen} cannot be measured, and nor can the gap in mistakes.",
        "warning",
        seen=decision_words(seen, wording),
        unseen=wording.slots["missed" if seen == "selected" else "wrongly_flagged"],
    )


def _filled_in(dataset: Dataset) -> Iterator[Finding]:
    """One decision has only one outcome, as when every declined loan is marked "not repaid"."""
    assert dataset.decision is not None
    wording = dataset.wording
    cells = np.bincount(dataset.decision * 2 + dataset.outcome, dataset.weight, 4).reshape(2, 2)
    for side, decision in enumerate(("not selected", "selected")):
        if _sides(dataset)[side] >= SMALL_GROUP and cells[1 - side].all() and not cells[side].all():
            yield Finding.of(
                "outcomes-filled-in",
                "All the people who were {decided} {outcome}. If that was filled in because their "
                "outcome could never be seen, the error rates mean nothing: empty those cells.",
                "warning",
                decided=decision_words(decision, wording),
                outcome=wording.positive if cells[side, 1] else wording.negative,
            )


def _outcomes_missing(record: Record, dataset: Dataset) -> Iterator[Finding]:
    everyone, known = _sides(record.people).sum(), _sides(dataset).sum()
    if known < everyone:
        seen = dataset.row_counts.used_by_group
        decided = record.people.row_counts.used_by_group
        lacking = {g: n - seen.get(g, 0) for g, n in decided.items() if n > seen.get(g, 0)}
        yield Finding.of(
            "outcomes-missing",
            "{lacking:,.0f} of the {everyone:,.0f} people have no outcome: {counts}. They count in "
            "the selection rates and impact ratios, and not in the error rates.",
            lacking=everyone - known,
            everyone=everyone,
            counts=group_counts(lacking),
            groups=list(lacking),
        )


def _decision_reversed(mistakes: Evaluation) -> Iterator[Finding]:
    everyone = sum(mistakes.groups.values(), NOBODY)
    caught, flagged = everyone.interval("tpr"), everyone.interval("fpr")
    is_sure = caught and flagged and caught[1] < flagged[0]
    if is_sure or (mistakes.tpr or 0) < (mistakes.fpr or 0) - 0.1:
        template = (
            "People who {positive} were {selected} less often than the others, yet count as the "
            "ones who should be. The positive value is probably the wrong way round."
        )
        yield Finding.of("decision-reversed", template, "warning")
