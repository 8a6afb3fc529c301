"""What the reader should know about a Dataset before trusting a result on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fairness.core.evidence.findings import sample_auc
from fairness.core.evidence.intervals import SMALL_GROUP
from fairness.core.factorize import tally
from fairness.core.finding import Finding
from fairness.core.people import people_in_each
from fairness.core.phrases import listing
from fairness.data.dataset import Dataset, People
from fairness.data.ledger import Ledger

_MANY_DROPPED = 0.1


@dataclass(frozen=True)
class GroupSize:
    """A group's people: its rows, or the sum of their counts. Survey weights add no people.

    ``distinct`` counts a person once, however many rows they have.
    """

    name: str
    people: float
    positives: float
    base_rate: float
    distinct: float

    @property
    def has_one_outcome(self) -> bool:
        return self.positives in (0, self.people)

    @property
    def is_small(self) -> bool:
        return self.distinct < SMALL_GROUP


def group_sizes(dataset: Dataset) -> list[GroupSize]:
    cell, cells = dataset.group * 2 + dataset.outcome, 2 * len(dataset.groups)
    weighed = tally(cell, cells, dataset.weight).reshape(-1, 2)
    is_survey = dataset.weight is not None and not dataset.weight_is_count
    people = tally(cell, cells).reshape(-1, 2) if is_survey else weighed
    distinct, groups = people.sum(axis=1), len(dataset.groups)
    if dataset.person is not None:
        distinct = people_in_each(dataset.group, dataset.person, groups)
    return [
        GroupSize(name, float(n.sum()), float(n[1]), float(w[1] / w.sum()), float(each_once))
        for name, n, w, each_once in zip(dataset.groups, people, weighed, distinct, strict=True)
        if n.any()
    ]


def fragile_groups(dataset: Dataset) -> list[str]:
    """The groups that constrain the policy although they are small or have one outcome."""
    return [
        size.name
        for size in group_sizes(dataset)
        if (size.is_small or size.has_one_outcome) and size.name not in dataset.reported_only
    ]


def groups_to_merge(dataset: Dataset) -> list[str]:
    """The fragile groups, with the smallest other one if together they would still be fragile."""
    fragile = fragile_groups(dataset)
    sizes = [size for size in group_sizes(dataset) if size.name not in dataset.reported_only]
    members = [size for size in sizes if size.name in fragile]
    people, positives = sum(s.people for s in members), sum(s.positives for s in members)
    together = GroupSize("", people, positives, 0, sum(s.distinct for s in members))
    if together.is_small or together.has_one_outcome:
        others = sorted((size for size in sizes if size not in members), key=lambda s: s.people)
        members += others[:1]
    return [size.name for size in members]


def check_dataset(dataset: People) -> list[Finding]:
    if not dataset.has_outcomes:
        return [*_check_losses(dataset), *_check_ledger(dataset)]
    checks = (_check_losses, _check_groups, _check_ledger, _check_direction, _check_baseline)
    return [finding for check in checks for finding in check(dataset)]


def _check_groups(dataset: Dataset) -> list[Finding]:
    sizes = [size for size in group_sizes(dataset) if size.name not in dataset.reported_only]
    remedy = "Merge such a group, or report on it without letting it constrain the policy."
    findings = []
    if small := [size.name for size in sizes if size.is_small]:
        message = f"Fewer than {SMALL_GROUP} people are in {listing(small)}. {remedy}"
        findings.append(Finding("small-group", message, "warning"))
    if uniform := [size.name for size in sizes if size.has_one_outcome]:
        message = f"Only one outcome occurs in {listing(uniform)}. {remedy}"
        findings.append(Finding("one-outcome-group", message, "warning"))
    return findings


def dropped_sentence(dataset: People, reasons: str = "") -> str:
    """How many were left out, in rows, in people and by group."""
    ledger = dataset.ledger
    text = f"Left out {ledger.read - ledger.used:,} of the {ledger.read:,} rows"
    text += f": {reasons}." if reasons else "."
    if dataset.weight_is_count:
        everyone = ledger.people_used + ledger.people_dropped
        text += f" They hold {ledger.people_dropped:,.0f} of the {everyone:,.0f} people."
    if by_group := ledger.unused_by_group:
        text += f" That is {group_counts(by_group)}."
    return text


def group_counts(people: Mapping[str, float], most: int = 6) -> str:
    """
    >>> group_counts({"a": 3, "b": 1200, "c": 1}, most=2)
    "1,200 in 'b', 3 in 'a', 1 in other groups"
    """
    names = sorted(people, key=people.__getitem__, reverse=True)
    parts = [f"{people[name]:,.0f} in {listing([name])}" for name in names[:most]]
    rest = sum(people[name] for name in names[most:])
    return ", ".join(parts + [f"{rest:,.0f} in other groups"] * bool(rest))


def lost_sentence(ledger: Ledger, names: Sequence[str]) -> str:
    people = sum(ledger.dropped_by_group()[name] for name in names)
    who = "The one person" if people == 1 else f"All {people:,.0f} people"
    why = "; ".join(entry.reason for entry in ledger.dropped if entry.by_group.keys() & set(names))
    return f"{who} in {listing(names)} had to be left out ({why})."


def _check_losses(dataset: People) -> list[Finding]:
    ledger, findings = dataset.ledger, []
    if lost := [name for name in ledger.lost_groups if name not in dataset.reported_only]:
        message = (
            f"{lost_sentence(ledger, lost)} Nothing is known of how they are treated, so the "
            "verdict cannot be 'within'. Fill in those cells, or leave the group out on purpose."
        )
        findings.append(Finding("group-without-rows", message, "warning"))
    return findings


def _check_ledger(dataset: People) -> list[Finding]:
    ledger = dataset.ledger
    if not ledger.dropped:
        return []
    reasons = "; ".join(
        f"{entry.reason} ({entry.rows:,}, such as row {entry.examples[0]:,})"
        for entry in ledger.dropped
    )
    message = dropped_sentence(dataset, reasons)
    return [Finding("rows-dropped", message, "warning" if _loses_many(ledger) else "note")]


def _loses_many(ledger: Ledger) -> bool:
    unasked = sum(
        e.rows if e.people is None else e.people for e in ledger.dropped if not e.on_request
    )
    return unasked > _MANY_DROPPED * (unasked + ledger.people_used)


def _check_direction(dataset: Dataset) -> list[Finding]:
    if dataset.score is None:
        return []
    if sample_auc(dataset.outcome, dataset.score, dataset.weight) >= 0.45:
        return []
    has, lacks = ("higher", "lower") if dataset.lower_is_positive else ("lower", "higher")
    message = (
        f"People who {dataset.wording.positive} tend to have {has} values of "
        f"{dataset.score_column!r}, but {lacks} is set to mean positive. Change the score's "
        "direction or the positive value."
    )
    return [Finding("score-reversed", message, "warning")]


def _check_baseline(dataset: Dataset) -> list[Finding]:
    """Most often a cutoff of 50 on scores written as 50%, which are read as 0.5."""
    low, high = (0, 1) if dataset.score is None else (dataset.score.min(), dataset.score.max())
    if low < dataset.baseline <= high:
        return []
    first, last = map(dataset.written, (high, low) if dataset.lower_is_positive else (low, high))
    finding = Finding.of(
        "baseline-off-scale",
        "The baseline cutoff, {cutoff}, {who:selects}, as the scores run from {first} to {last}. "
        "Set the one that you use, in those units.",
        "warning",
        cutoff=dataset.written(dataset.baseline),
        who="nobody" if dataset.baseline > high else "everyone",
        first=first,
        last=last,
    )
    return [finding]
