"""An audit of the decisions that were really made. It fits nothing, so it uses every row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fairness.analysis.chances import chances_among
from fairness.analysis.decided_outcomes import Mistakes, mistakes_of
from fairness.analysis.impact_tables import impact_findings, impact_of
from fairness.analysis.settings import Settings
from fairness.core.evidence.departures import Departures, all_departures, departures_of
from fairness.core.evidence.evaluation import Evaluation
from fairness.core.evidence.intervals import SMALL_GROUP
from fairness.core.evidence.ratios import FOUR_FIFTHS, Impact
from fairness.core.finding import Finding, in_order
from fairness.core.policy import Policy
from fairness.core.staircase import Staircase
from fairness.data.dataset import People
from fairness.data.people import people_findings
from fairness.data.record import Record
from fairness.scoring.scores import ScoredRows

_NO_OUTCOMES = Finding(
    "no-outcomes",
    "Without outcomes, nothing is known about mistakes. Equal selection rates do not show that "
    "the right people were selected, and unequal ones do not show why they differ.",
)
_NO_RULE = Finding(
    "no-rule",
    "To see where the decisions depart from the scores, give the cutoff that was in use.",
)


@dataclass(frozen=True, eq=False)
class DecisionAudit:
    """What the pages, the report and the command line all show of a record. Warnings come first.

    ``mistakes`` takes outcomes. ``departures`` takes a ``rule``: a policy, or a cutoff as given.
    """

    settings: Settings
    record: Record
    impact: Impact
    mistakes: Mistakes | None
    rule: Policy | None
    departures: dict[str, Departures]
    findings: tuple[Finding, ...]

    @property
    def people(self) -> People:
        return self.record.people

    @property
    def measured(self) -> Evaluation | None:
        """The mistakes, if outcomes are known on both sides of the decision."""
        return self.mistakes.evaluation if self.mistakes and not self.mistakes.only_for else None


def audit_record(
    settings: Settings, record: Record, notes: Sequence[Finding] = ()
) -> DecisionAudit:
    """``notes`` are the caller's own findings."""
    people, mistakes = record.people, mistakes_of(record, settings.goal)
    impact = impact_of(record.sample, people, settings, settings.standard())
    rule, scored = _rule(settings, record), record.scored
    departures = _departures(rule, scored) if rule and scored else {}
    about_decisions = (
        *notes,
        *_ties(record, settings),
        *people.findings,
        *people_findings(people),
        *impact_findings(impact.tables, settings.screen),
        *_against_the_rule(departures),
    )
    about_outcomes = mistakes.findings if mistakes else [_NO_OUTCOMES]
    findings = in_order(
        (*about_decisions, *about_outcomes, *([_NO_RULE] if scored and not rule else []))
    )
    impact = replace(impact, standard=settings.standard(about_decisions))
    if mistakes:
        mistakes = replace(
            mistakes, evaluation=mistakes.evaluation.held_to(settings.standard(findings))
        )
    return DecisionAudit(settings, record, impact, mistakes, rule, departures, findings)


def _ties(record: Record, settings: Settings) -> Iterator[Finding]:
    """Where most people tie at the median, the few above it say little about everyone."""
    sample, screen = record.sample, settings.screen
    if (
        record.tied is None
        or (tied := sample.people(record.tied & sample.is_decided)) < SMALL_GROUP
    ):
        return
    with_ties = sample.decided(
        *(np.maximum(end, record.tied) for end in (sample.least, sample.most))
    )
    lowest = impact_of(with_ties, record.people, settings, settings.standard()).lowest
    if lowest and lowest.ratio < (screen.min_ratio or FOUR_FIFTHS):
        message = (
            f"{tied:,.0f} people have exactly the median score, and count as not selected. Had "
            f"they been selected, the lowest impact ratio would be {lowest.ratio:.2f}. Give the "
            "cutoff that is really used."
        )
        yield Finding("ties-at-median", message, "warning")


def _rule(settings: Settings, record: Record) -> Policy | None:
    """No cutoff is assumed: departing from one that nobody used would mean nothing."""
    scored = record.scored
    if scored is None or settings.given or scored.roles.baseline is None:
        return settings.given if scored else None
    return Policy(
        everyone=Staircase.at(scored.baseline),
        score_column=scored.score_column,
        lower_is_positive=scored.lower_is_positive,
        score_order=scored.score_order,
    )


def _against_the_rule(departures: dict[str, Departures]) -> Iterator[Finding]:
    """Most depart, and those whom the rule selects are selected less often than the others."""
    if not departures:
        return
    total = all_departures(departures.values())
    agreed = total.rule_selects - total.left_against_rule
    is_backward = agreed * total.rule_leaves < total.selected_against_rule * total.rule_selects
    if total.rate > 0.5 and is_backward:
        message = (
            "Most decisions are the opposite of the rule's, so one of the two is probably read the "
            "wrong way round. Check whether a lower score means positive (--lower-is-positive), "
            "and which decision counts as selected."
        )
        yield Finding("departures-reversed", message, "warning")


def _departures(rule: Policy, scored: People) -> dict[str, Departures]:
    assert scored.score is not None and scored.decision is not None
    everyone = ScoredRows(np.arange(len(scored.score)), scored.score, scored.weight)
    chance, weight = chances_among(rule, scored, everyone), scored.weight
    members = {name: scored.group == code for code, name in enumerate(scored.groups)}
    return {
        name: departures_of(
            scored.decision[rows], chance[rows], None if weight is None else weight[rows]
        )
        for name, rows in members.items()
    }
