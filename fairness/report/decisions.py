"""What the report on recorded decisions holds."""

from typing import Any

from fairness.analysis.decision_audit import DecisionAudit
from fairness.report.diagnosis import diagnosis_sections
from fairness.views.decisions.opening import opening
from fairness.views.decisions.sections import sections
from fairness.views.decisions.sentences import basis_sentence, headlines
from fairness.views.text import words
from fairness.views.text.anonymous import without_row_numbers


def decision_contents(audit: DecisionAudit) -> dict[str, Any]:
    people, dataset, given = audit.people, audit.record.dataset, audit.settings.given
    picture, details = opening(audit)
    outcome = dataset and f"{dataset.roles.outcome}: people who {dataset.wording.positive}"
    return {
        "audit": audit,
        "headlines": headlines(audit),
        "picture": picture,
        "details": details,
        "sections": [*sections(audit), *diagnosis_sections(audit)],
        "findings": without_row_numbers(audit.findings, people),
        "record": {
            "Decisions": basis_sentence(audit),
            "Outcome": outcome or "none",
            "Groups": words.listed(people.roles.groups),
        },
        "policy_json": given and given.to_json(),
    }
