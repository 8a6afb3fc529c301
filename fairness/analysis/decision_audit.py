"""An audit of the decisions that were really made. It fits nothing, so it uses every row."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fairness.analysis.chances import chances_among
from fairness.analysis.decided_outcomes import Mistakes, mistakes_of
from fairness.analysis.impact_tables import impact_findings, impact_tables
from fairness.analysis.selection_doubts import selection_doubts
from fairness.analysis.settings import Settings
from fairness.core.evidence.departures import Departures, all_departures, departures_of
from fairness.core.evidence.evaluation import Evaluation
from fairness.core.evidence.ratios import ImpactTable, Lowest, lowest_ratio, ratio_verdict
from fairness.core.evidence.verdict import Verdict, worst_verdict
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
    impact: tuple[ImpactTable, ...]
    mistakes: Mistakes | None
    rule: Policy | None
    departures: dict[str, Departures]
    findings: tuple[Finding, ...]

    @cached_property
    def lowest(self) -> Lowest | None:
        return lowest_ratio(self.impact)

    @property
    def people(self) -> People:
        return self.record.people

    @property
    def measured(self) -> Evaluation | None:
        """The mistakes, if outcomes are known on both sides of the decision."""
        return self.mistakes.evaluation if self.mistakes and not self.mistakes.only_for else None

    @property
    def obstacles(self) -> list[str]:
        """What rules out a pass on the impact ratios, however near to 1 they are."""
        return list(dict.fromkeys(each for table in self.impact for each in table.obstacles))

    @property
    def ratio_verdict(self) -> Verdict | None:
        minimum = self.settings.screen.min_ratio
        if minimum is None:
            return None
        return ratio_verdict(self.lowest and self.lowest.interval, minimum, self.obstacles)

    @property
    def gap_verdict(self) -> Verdict | None:
        if self.mistakes is None:
            return None
        return "undecided" if self.mistakes.only_for else self.mistakes.evaluation.verdict

    @property
    def is_measured(self) -> bool:
        """Whether any verdict rests on a figure. A gate that could not look lets nothing by."""
        has_gap = self.measured and self.measured.gap is not None
        return bool(has_gap or (self.ratio_verdict and self.lowest))

    @property
    def verdict(self) -> Verdict | None:
        """The worse of the two, or None where neither is asked for."""
        return worst_verdict(self.ratio_verdict, self.gap_verdict)


def audit_record(settings: Settings, record: Record) -> DecisionAudit:
    impact, mistakes = impact_tables(record, settings.screen), mistakes_of(record, settings)
    doubts = dict(selection_doubts(record, settings.screen))
    impact = tuple(replace(table, doubts=(*table.doubts, *doubts)) for table in impact)
    rule, scored = _rule(settings, record), record.scored
    departures = _departures(rule, scored) if rule and scored else {}
    findings = (
        *doubts.values(),
        *record.people.findings,
        *people_findings(record.people),
        *impact_findings(impact, settings.screen),
        *(mistakes.findings if mistakes else [_NO_OUTCOMES]),
        *_against_the_rule(departures),
        *([_NO_RULE] if scored and not rule else []),
    )
    return DecisionAudit(settings, record, impact, mistakes, rule, departures, in_order(findings))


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
