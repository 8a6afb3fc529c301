"""What outcomes say about recorded decisions, which often decide whose outcome is ever seen."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fairness.analysis.measurement import mistakes_in
from fairness.core.arrays import Flags
from fairness.core.evidence.evaluation import NOBODY, Evaluation
from fairness.core.evidence.findings import no_choice
from fairness.core.evidence.intervals import SMALL_GROUP
from fairness.core.finding import Finding
from fairness.core.goal import Goal
from fairness.data.checks import group_counts
from fairness.data.dataset import Dataset, People
from fairness.data.record import Record

# What the record's own findings say better, or say of other rows.
_SAID_ELSEWHERE = ("rows-dropped", "small-group")


@dataclass(frozen=True)
class Mistakes:
    """The recorded decisions against the outcomes.

    ``only_for`` names the one side that has outcomes, if so. Its error rates then mean nothing.
    """

    evaluation: Evaluation
    only_for: str | None
    findings: tuple[Finding, ...]


def mistakes_of(record: Record, goal: Goal) -> Mistakes | None:
    dataset = record.dataset
    if dataset is None:
        return None
    expected = [
        g for g in (*dataset.groups, *dataset.ledger.lost_groups) if g not in dataset.reported_only
    ]
    evaluation = mistakes_in(record.sample, goal, None, expected)
    assert evaluation is not None
    findings = [finding for finding in dataset.findings if finding.code not in _SAID_ELSEWHERE]
    left, selected = _sides(dataset)
    only_for = None
    if _sides(record.people).all() and not (left and selected):
        only_for = "selected" if selected else "not selected"
        findings.append(_one_sided(only_for))
    else:
        findings += [*_filled_in(dataset), *no_choice(evaluation, "This record")]
    findings += [*_missing(record, dataset), *_reversed(evaluation, dataset)]
    return Mistakes(evaluation, only_for, tuple(findings))


def _one_sided(seen: str) -> Finding:
    message = (
        f"Outcomes exist only for people who were {seen}. Nobody knows how the others would have "
        f"done, so {'misses' if seen == 'selected' else 'wrong flags'} cannot be measured, and nor "
        "can the gap in mistakes."
    )
    return Finding("outcomes-one-sided", message, "warning")


def _decision(people: People) -> Flags:
    assert people.decision is not None
    return people.decision


def _sides(people: People) -> np.ndarray:
    """How many were not selected, and how many were."""
    return np.bincount(_decision(people), people.weight if people.weight_is_count else None, 2)


def _filled_in(dataset: Dataset) -> Iterator[Finding]:
    """A declined loan is never repaid, and many files say just that rather than leave a blank."""
    decision, wording = _decision(dataset), dataset.wording
    cells = np.bincount(decision * 2 + dataset.outcome, dataset.weight, 4).reshape(2, 2)
    for side, name in enumerate(("not selected", "selected")):
        if _sides(dataset)[side] >= SMALL_GROUP and cells[1 - side].all() and not cells[side].all():
            who = wording.positive if cells[side, 1] else wording.negative
            message = (
                f"All the people who were {name} {who}. If that was filled in because their "
                "outcome could never be seen, the error rates mean nothing: empty those cells."
            )
            yield Finding("outcomes-filled-in", message, "warning")


def _missing(record: Record, dataset: Dataset) -> Iterator[Finding]:
    everyone, known = _sides(record.people).sum(), _sides(dataset).sum()
    if known < everyone:
        seen = dataset.ledger.used_by_group
        lacking = {g: n - seen.get(g, 0) for g, n in record.people.ledger.used_by_group.items()}
        message = (
            f"{everyone - known:,.0f} of the {everyone:,.0f} people have no outcome: "
            f"{group_counts({name: n for name, n in lacking.items() if n > 0})}. They count in "
            "the selection rates and impact ratios, and not in the error rates."
        )
        yield Finding("outcomes-missing", message)


def _reversed(evaluation: Evaluation, dataset: Dataset) -> Iterator[Finding]:
    everyone = sum(evaluation.groups.values(), NOBODY)
    caught, flagged = everyone.interval("tpr"), everyone.interval("fpr")
    is_sure = caught and flagged and caught[1] < flagged[0]
    if is_sure or (evaluation.tpr or 0) < (evaluation.fpr or 0) - 0.1:
        message = (
            f"People who {dataset.wording.positive} were selected less often than the others, yet "
            "count as the ones who should be. The positive value is probably the wrong way round."
        )
        yield Finding("decision-reversed", message, "warning")
