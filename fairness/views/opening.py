"""The one picture of the part that decides a verdict, and what stands behind it."""

from functools import partial

from fairness.analysis.analysis import Analysis
from fairness.analysis.assessment import assess
from fairness.analysis.decision_audit import DecisionAudit
from fairness.analysis.review import review_of
from fairness.core.evidence.evaluation import Evaluation
from fairness.core.evidence.ratios import Impact
from fairness.views.decisions import sentences
from fairness.views.figures.gap_figure import gap_figure
from fairness.views.figures.ratio_figure import ratio_figure
from fairness.views.palette import group_styles
from fairness.views.section import Chart
from fairness.views.tables.review_tables import sides
from fairness.views.text import words
from fairness.views.text.verdict import evaluation_details

_LOWEST_SHOWN = 7


def opening(found: Analysis | DecisionAudit) -> tuple[Chart | None, list[str]]:
    assessment = assess(found)
    part, wording = assessment.parts[0], assessment.people.wording
    details = sentences.details(found) if isinstance(found, DecisionAudit) else []
    if isinstance(part.subject, Impact):
        return _ratios(part.subject, found.settings.screen.min_ratio, details), details
    if part.verdict is None:
        return None, []
    shown: dict[str, Evaluation] = {sentences.RECORDED: part.subject}
    if isinstance(found, Analysis):
        shown = sides(review_of(found, "held_out" if part.is_held_out else None))
        *_, (name, chosen) = shown.items()
        shown = shown if chosen is part.subject else {name: part.subject}
    details = evaluation_details(part.subject, wording)
    if part.period:
        shown = {part.period: part.subject}
        details[:1] = [f"In {part.period} alone: {each}" for each in details[:1]]
    label = "The leading disparity and its range, against the limit"
    return Chart(label, partial(gap_figure, shown, wording)), details


def _ratios(impact: Impact, minimum: float | None, details: list[str]) -> Chart | None:
    if impact.leading is None:
        return None
    table, pair = impact.leading
    ratios = table.ratios
    shown = {*sorted(ratios, key=ratios.__getitem__)[:_LOWEST_SHOWN], table.reference, pair.against}
    if len(shown) < len(ratios):
        details.append(f"The chart has the reference and the lowest of the {len(ratios)} groups.")
    label = f"Impact ratios by {words.listed(table.by)}. The tables have the figures."
    return Chart(
        label, partial(ratio_figure, table, group_styles(table.groups, only=shown), minimum)
    )
