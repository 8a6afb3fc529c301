"""A review as one HTML file that needs nothing else, holds nobody's row, and prints cleanly."""

from typing import Any

from fairness.analysis.analysis import Analysis
from fairness.analysis.assessment import timeline_of
from fairness.analysis.cross_check import checked_column
from fairness.analysis.decision_audit import DecisionAudit
from fairness.analysis.review import Review, findings_of, review_of
from fairness.analysis.write_up import SignOff, WriteUp
from fairness.board.sendable import board_section
from fairness.data.dataset import Dataset
from fairness.report.diagnosis import diagnosis_sections
from fairness.report.document import document
from fairness.report.evidence import evidence_sections
from fairness.scoring.training import MODEL_LABELS
from fairness.views.decisions.sections import sections
from fairness.views.decisions.sentences import basis_sentence
from fairness.views.headlines import headlines
from fairness.views.opening import opening
from fairness.views.periods.section import time_section
from fairness.views.tables import review_tables
from fairness.views.text import words
from fairness.views.text.anonymous import without_row_numbers
from fairness.views.text.glossary import GLOSSARY
from fairness.views.text.price import lottery_sentence
from fairness.views.text.sentences import LEGAL_CAUTION, goal_sentence, rule_sentence
from fairness.views.text.verdict import looks_sentence

_TERMS = (
    "Missed",
    "Wrongly flagged",
    "Gap",
    "Margin",
    "Rate ratio",
    "Verdict",
    "Lottery",
    "Precision",
)


def render_report(
    analysis: Analysis | DecisionAudit,
    *,
    title: str = "",
    notes: str = "",
    looks: int = 1,
    other_column: str | None = None,
    sign_off: SignOff | None = None,
) -> str:
    """The report's HTML. ``looks`` counts the policies that were seen on the held-out rows."""
    write_up = WriteUp(title, notes, other_column, sign_off or SignOff())
    if isinstance(analysis, DecisionAudit):
        return document("decisions.html", analysis, write_up, **_of_decisions(analysis))
    contents = _of_policy(review_of(analysis), looks, checked_column(analysis, other_column))
    return document("report.html", analysis, write_up, **contents, **_record(analysis))


def _of_decisions(audit: DecisionAudit) -> dict[str, Any]:
    dataset, given, (picture, details) = audit.record.dataset, audit.settings.given, opening(audit)
    return {
        "audit": audit,
        "headlines": headlines(audit),
        "picture": picture,
        "details": details,
        "sections": [*sections(audit), *diagnosis_sections(audit)],
        "findings": without_row_numbers(findings_of(audit), audit.people),
        "record": {
            "Decisions": basis_sentence(audit),
            "Outcome": _outcome(dataset) if dataset else "none",
            "Groups": words.listed(audit.people.roles.groups),
        },
        "policy_json": given and given.to_json(),
    }


def _of_policy(review: Review, looks: int, other_column: str | None) -> dict[str, Any]:
    analysis, wording = review.analysis, review.analysis.people.wording
    policy, timeline = analysis.chosen.policy, timeline_of(analysis)
    picture, details = opening(analysis)
    return {
        "review": review,
        "policy": policy,
        "tables": review_tables,
        "headlines": headlines(analysis),
        "findings": without_row_numbers(review.findings, analysis.people),
        "picture": picture,
        "details": details,
        "optimism": review.rows == "held_out" and looks_sentence(looks),
        "policy_name": analysis.settings.policy_name,
        "rule_today": rule_sentence(analysis.baseline.policy, ""),
        "caution": policy.uses_group and LEGAL_CAUTION,
        "goal": policy.goal and wording.say(goal_sentence(policy.goal)),
        "lottery": lottery_sentence(review),
        "over_time": timeline and time_section(timeline, wording),
        "sections": list(evidence_sections(review, other_column)),
        "terms": {term: GLOSSARY[term] for term in _TERMS},
        "board": board_section(analysis),
    }


def _outcome(dataset: Dataset) -> str:
    return f"{dataset.roles.outcome}: people who {dataset.wording.positive}"


def _record(analysis: Analysis) -> dict[str, Any]:
    scored, training = analysis.scored, analysis.settings.inputs.training
    roles = scored.dataset.roles
    model = f"{MODEL_LABELS[training.model]}, cross-fitted on the tuning rows"
    if training.preset:
        model = "The worked example’s logistic regression"
    record = {
        "Outcome": _outcome(scored.dataset),
        "Groups": words.listed(roles.groups),
        "Scores": model if scored.scores.model else f"The column {roles.score!r}",
        "Tuning people": words.number(scored.tuning.people) if scored.tuning else "none",
        "Held-out people": words.number(scored.held_out.people) if scored.held_out else "none",
        "Seed": str(training.seed),
    }
    return {
        "record": record,
        "policy_json": analysis.settings.given and analysis.chosen.policy.to_json(),
    }
