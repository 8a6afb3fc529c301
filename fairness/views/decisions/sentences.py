"""What an audit of decisions found, in sentences that a manager can read."""

from fairness.analysis.analysis import Analysis
from fairness.analysis.assessment import assess
from fairness.analysis.decision_audit import DecisionAudit
from fairness.core.evidence.disparities import Disparity
from fairness.core.evidence.evaluation import Evaluation
from fairness.core.evidence.ratios import Impact, ImpactTable
from fairness.core.phrases import listing
from fairness.views.text import words
from fairness.views.text.verdict import evaluation_details

RECORDED = "Recorded decisions"


def details(audit: DecisionAudit) -> list[str]:
    """For the part that decides: what was measured, if it could be chance, who is left out."""
    part = assess(audit).parts[0]
    if isinstance(part.subject, Evaluation):
        return evaluation_details(part.subject, assess(audit).people.wording)
    leading = part.subject.leading
    measured = (_measured(audit, *leading), _chance(part.subject, leading[1])) if leading else ()
    excluded = [
        name for table in audit.impact.tables for name in table.groups if name in table.excluded
    ]
    aside = f"Listed, but not part of the ratios: {listing(excluded)}." if excluded else ""
    return [sentence for sentence in (*measured, aside) if sentence]


def one_sided_sentence(audit: DecisionAudit) -> str:
    assert audit.mistakes is not None
    return audit.people.wording.say(
        f"outcomes exist only for people who were {audit.mistakes.only_for}, so the gap in "
        "mistakes cannot be measured."
    )


def basis_sentence(audit: DecisionAudit) -> str:
    """Who counts as selected."""
    people, median = audit.people, audit.record.median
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
    if not table.named_reference and table.undisclosed & set(table.groups):
        why += " of those that are known"
    columns = " or ".join(map(repr, table.by))
    parts = (
        f"The reference is {table.reference!r}, {why}." if table.ratios else "",
        f"People whose {columns} is blank: {words.number(table.unknown)}.",
        f"Left out on request: {words.number(table.left_out)}." if table.left_out else "",
        f"No usable row: {listing(table.absent)}." if table.absent else "",
    )
    return " ".join(filter(None, parts))


def favour(found: Analysis | DecisionAudit) -> str:
    """The favourable decision, as what happened to some people."""
    people = found.people
    by_median = isinstance(found, DecisionAudit) and found.record.median is not None
    if by_median and people.wording.selected_is_good:
        return f"score {'below' if people.lower_is_positive else 'above'} the median"
    verb = "were" if people.roles.decision else "would be"
    favoured = "selected" if people.wording.selected_is_good else "not selected"
    return people.wording.say(f"{verb} {favoured}")


def _measured(audit: DecisionAudit, table: ImpactTable, pair: Disparity) -> str:
    wording = audit.people.wording

    def share(name: str) -> str:
        n = table.groups[name].n
        rows = "row of " if n == 1 else "rows of " * wording.counts_rows
        whole = f"the {words.number(n)} {rows}{wording.members(name)}"
        return f"{words.percent(table.favoured[name])} of {whole}"

    return f"{share(pair.against)} {favour(audit)}, against {share(pair.group)}."


def _chance(impact: Impact, pair: Disparity) -> str:
    low, high = pair.ratio_interval
    if high < 1 or low > 1:
        sentence = "The range excludes 1, so the difference is more than chance."
    else:
        sentence = "The range includes 1, so the groups may not differ at all."
    if sum(table.comparisons for table in impact.tables) > 1:
        sentence += (
            " Among many groups one comes last by luck, so this range allows for every "
            "comparison, and can be wider than the group’s own."
        )
    return sentence
