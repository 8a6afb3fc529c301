"""What an audit of decisions found, in sentences that a manager can read."""

from fairness.analysis.decision_audit import DecisionAudit
from fairness.core.evidence.evaluation import Evaluation
from fairness.core.evidence.ratios import ImpactTable, Lowest, ratio_verdict
from fairness.core.evidence.verdict import Verdict
from fairness.core.phrases import listing
from fairness.views.headlines import Headline, with_time
from fairness.views.text import words
from fairness.views.text.ratios import ratio_range, ratio_text
from fairness.views.text.verdict import evaluation_details, gap_sentence

RECORDED = "Recorded decisions"
_AGAINST_MINIMUM: dict[Verdict, tuple[str, str]] = {
    "within": ("Meets the minimum", "no less than the {:g} required"),
    "exceeds": ("Below the minimum", "less than the {:g} required"),
    "undecided": ("Undecided", "which may or may not reach the {:g} required"),
}


def headlines(audit: DecisionAudit) -> list[Headline]:
    """On the ratios and, with outcomes, on the mistakes. The one that decides comes first."""
    found = [Headline(audit.ratio_verdict, ratio_sentence(audit))]
    if audit.mistakes:
        found.append(Headline(audit.gap_verdict, mistakes_sentence(audit)))
    found.sort(key=lambda headline: headline.verdict != audit.verdict)
    return with_time(found, audit)


def ratio_sentence(audit: DecisionAudit) -> str:
    lowest, minimum = audit.lowest, audit.settings.screen.min_ratio
    if lowest is None:
        why = [*audit.obstacles, "fewer than two groups are compared"][0]
        return f"{'Undecided' if minimum else 'No impact ratio'}: {why}."
    wording = audit.people.wording
    who, other = (words.members(g, wording) for g in (lowest.group, lowest.table.reference or ""))
    compared = (
        f"{who} {_favour(audit)} {ratio_text(lowest.ratio, minimum)} times as often as {other}"
    )
    ends = f"somewhere from {ratio_range(lowest.interval, minimum)} (95% confidence)"
    if minimum is None or audit.ratio_verdict is None:
        return f"Lowest impact ratio: {compared}. Allowing for chance, it is {ends}."
    if audit.ratio_verdict != ratio_verdict(lowest.interval, minimum, ()):
        return f"Undecided: the impact ratios are high enough, but {audit.obstacles[0]}."
    label, against = _AGAINST_MINIMUM[audit.ratio_verdict]
    return f"{label}: {compared}. The lowest impact ratio is {ends}, {against.format(minimum)}."


def deciding_gap(audit: DecisionAudit) -> Evaluation | None:
    """The mistakes, where the verdict is theirs rather than the ratios'."""
    return audit.measured if audit.verdict != audit.ratio_verdict else None


def details(audit: DecisionAudit) -> list[str]:
    """For the verdict that decides: what was measured, if it could be chance, who is left out."""
    if (gap := deciding_gap(audit)) and (dataset := audit.record.dataset):
        return [
            each.replace(" held-out ", " ") for each in evaluation_details(gap, dataset.wording)
        ]
    lowest = audit.lowest
    measured = (_measured(audit, lowest), _chance(audit, lowest)) if lowest else ()
    excluded = [name for table in audit.impact for name in table.excluded]
    aside = f"Listed, but not part of the ratios: {listing(excluded)}." if excluded else ""
    return [sentence for sentence in (*measured, aside) if sentence]


def mistakes_sentence(audit: DecisionAudit) -> str:
    assert audit.mistakes is not None
    if audit.mistakes.only_for:
        return audit.people.wording.say(
            f"Undecided: outcomes exist only for people who were {audit.mistakes.only_for}, so "
            "the gap in mistakes cannot be measured."
        )
    return gap_sentence(audit.mistakes.evaluation, "the recorded decisions", "groups’ mistakes", "")


def basis_sentence(audit: DecisionAudit) -> str:
    """Who counts as selected."""
    people, median = audit.people, audit.record.decided.median
    lower, wording = people.lower_is_positive, people.wording
    is_good = "good" if wording.selected_is_good else "bad"
    if people.roles.decision is not None:
        who = f"who {audit.record.selected_words}"
    else:
        at = people.baseline if median is None else median
        (shown,) = words.cutoffs([at], lower_is_positive=lower, order=people.score_order)
        side = "below" if lower else "above"
        place = f"{shown} or {side}" if median is None else f"{side} everyone’s median, {shown},"
        who = f"whose {people.score_column!r} is {place}"
    return f"People {who} " + wording.say(f"count as selected, which is {is_good} for them.")


def table_note(table: ImpactTable) -> str:
    """The reference, and the people who are in no row."""
    why = "as chosen" if table.named_reference else "the best-treated group"
    columns = " or ".join(map(repr, table.by))
    parts = (
        f"The reference is {table.reference!r}, {why}." if table.ratios else "",
        f"People whose {columns} is unknown: {words.number(table.unknown)}.",
        f"Left out on request: {words.number(table.left_out)}." if table.left_out else "",
        f"No usable row: {listing(table.absent)}." if table.absent else "",
    )
    return " ".join(filter(None, parts))


def _favour(audit: DecisionAudit) -> str:
    people = audit.people
    if audit.record.decided.median is not None and people.wording.selected_is_good:
        return f"score {'below' if people.lower_is_positive else 'above'} the median"
    verb = "were" if people.roles.decision else "would be"
    favoured = "selected" if people.wording.selected_is_good else "not selected"
    return people.wording.say(f"{verb} {favoured}")


def _measured(audit: DecisionAudit, lowest: Lowest) -> str:
    table, wording = lowest.table, audit.people.wording

    def share(name: str) -> str:
        n = table.groups[name].n
        rows = "row of " if n == 1 else "rows of " * wording.counts_rows
        whole = f"the {words.number(n)} {rows}{words.members(name, wording)}"
        return f"{words.percent(table.favoured[name])} of {whole}"

    other = share(table.reference or "")
    return f"{share(lowest.group)} {_favour(audit)}, against {other}."


def _chance(audit: DecisionAudit, lowest: Lowest) -> str:
    low, high = lowest.interval
    if high < 1 or low > 1:
        sentence = "The range excludes 1, so the difference is more than chance."
    else:
        sentence = "The range includes 1, so the groups may not differ at all."
    if sum(table.comparisons for table in audit.impact) > 1:
        sentence += (
            " Among many groups one comes last by luck, so this range allows for every "
            "comparison, and can be wider than the group’s own."
        )
    return sentence
