"""What outcomes say about recorded decisions, which often decide whose outcome is ever seen."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from fairness.analysis.settings import Settings
from fairness.core.arrays import Flags
from fairness.core.evidence.evaluation import Evaluation
from fairness.core.evidence.findings import no_choice
from fairness.core.evidence.intervals import Sample
from fairness.core.evidence.ratios import ratio_limits
from fairness.core.finding import Finding
from fairness.data.checks import SMALL_GROUP, group_counts
from fairness.data.dataset import Dataset, People
from fairness.data.record import Record

# With one side's outcomes known less often than this, relative to the other's, no pass is given.
_EVEN_COVERAGE = 0.8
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


def mistakes_of(record: Record, settings: Settings) -> Mistakes | None:
    dataset = record.dataset
    if dataset is None:
        return None
    left, selected = (_sides(dataset) / np.maximum(_sides(record.people), 1e-300)).tolist()
    one_sided = _sides(record.people).all() and not (left and selected)
    only_for = ("selected" if selected else "not selected") if one_sided else None
    faults = dict(_faults(record, dataset, left, selected))
    findings = [finding for finding in dataset.findings if finding.code not in _SAID_ELSEWHERE]
    evaluation = evaluate_decisions(dataset, settings)
    findings += [*faults.values(), *_missing(record, dataset), *_reversed(evaluation, dataset)]
    findings += () if only_for else no_choice(evaluation, "This record")
    evaluation = replace(evaluation, doubts=tuple(faults))
    return Mistakes(dataset.ledger.doubting(evaluation), only_for, tuple(findings))


def evaluate_decisions(dataset: Dataset, settings: Settings) -> Evaluation:
    """The dataset's recorded decisions, by its own groups."""
    lost = [name for name in dataset.ledger.lost_groups if name not in dataset.reported_only]
    names = (*dataset.groups, *(name for name in lost if name not in dataset.groups))
    judged = replace(dataset.judged(slice(None), dataset.weight), names=names)
    return judged.evaluate(_decision(dataset).astype(float), settings.goal, settings.margin)


def _decision(people: People) -> Flags:
    assert people.decision is not None
    return people.decision


def _sides(people: People) -> np.ndarray:
    """How many were not selected, and how many were."""
    return np.bincount(_decision(people), people.weight if people.weight_is_count else None, 2)


def _faults(
    record: Record, dataset: Dataset, left: float, selected: float
) -> Iterator[tuple[str, Finding]]:
    """Each doubt with its warning, given the share of each side whose outcome is known."""
    seen, _, unmeasured = _lopsided(left, selected)
    if not _sides(record.people).all():
        return
    if not (left and selected):
        message = (
            f"Outcomes exist only for people who were {seen}. Nobody knows how the others would "
            f"have done, so {unmeasured} cannot be measured, and nor can the gap in mistakes."
        )
        doubt = f"outcomes exist only for people who were {seen}"
        yield doubt, Finding("outcomes-one-sided", message, "warning")
    elif min(left, selected) < _EVEN_COVERAGE * max(left, selected):
        yield _uneven(left, selected)
    else:
        yield from _uneven_by_group(record, dataset)
        yield from _filled_in(dataset)


def _lopsided(left: float, selected: float) -> tuple[str, str, str]:
    """The side whose outcomes are better known, the other, and the mistake that this hides."""
    if selected > left:
        return "selected", "not selected", "misses"
    return "not selected", "selected", "wrong flags"


def _uneven(left: float, selected: float, where: str = "") -> tuple[str, Finding]:
    _, unseen, unmeasured = _lopsided(left, selected)
    message = (
        f"The outcome is known for {selected:.0%} of the people{where} who were selected, and "
        f"{left:.0%} of the others. So {unmeasured} are undercounted, the error rates are "
        "distorted, and the verdict on them cannot be 'within'."
    )
    doubt = f"the outcomes of people{where} who were {unseen} are often unknown"
    return doubt, Finding("outcomes-uneven", message, "warning")


def _uneven_by_group(record: Record, dataset: Dataset) -> Iterator[tuple[str, Finding]]:
    """A large group hides a small one's blanks. Those still to come, or due to chance, are none."""
    people = record.people
    if len(people.group) == len(dataset.group):
        return
    known = np.zeros(len(people.group), dtype=bool)
    known[record.places(dataset)] = True
    due = known | ~people.dates.not_in_yet(known) if people.dates else np.ones_like(known)
    cell = people.group * 2 + _decision(people)
    counts = people.weight if people.weight_is_count and people.weight is not None else 1.0
    seen, everyone = (
        np.bincount(cell, rows * counts, 2 * len(people.groups)).reshape(-1, 2)
        for rows in (known, due)
    )
    for name, some, sides in zip(people.groups, seen, everyone, strict=True):
        if name in dataset.reported_only or not (sides.all() and some.any()):
            continue
        shares = some / sides
        _, at_most = ratio_limits(Sample(shares, sides.astype(float)))
        if shares.min() < _EVEN_COVERAGE * shares.max() and at_most.min() < 1:
            yield _uneven(shares[0], shares[1], f" in {name!r}")


def _filled_in(dataset: Dataset) -> Iterator[tuple[str, Finding]]:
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
            doubt = f"everyone who was {name} has the same outcome"
            yield doubt, Finding("outcomes-filled-in", message, "warning")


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
    if (evaluation.tpr or 0) < (evaluation.fpr or 0) - 0.1:
        message = (
            f"People who {dataset.wording.positive} were selected less often than the others, yet "
            "count as the ones who should be. The positive value is probably the wrong way round."
        )
        yield Finding("decision-reversed", message, "warning")
