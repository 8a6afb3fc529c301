"""The one picture for the verdict that decides an audit of decisions."""

from functools import partial

from fairness.analysis.decision_audit import DecisionAudit
from fairness.views.decisions import sentences
from fairness.views.figures.gap_figure import gap_figure
from fairness.views.figures.ratio_figure import ratio_figure
from fairness.views.palette import group_styles
from fairness.views.section import Chart
from fairness.views.text import words

_LOWEST_SHOWN = 7


def opening(audit: DecisionAudit) -> tuple[Chart | None, list[str]]:
    """The picture, and what stands behind it."""
    details = sentences.details(audit)
    if gap := sentences.deciding_gap(audit):
        draw = partial(gap_figure, {sentences.RECORDED: gap})
        return Chart("The range of the gap against the margin", draw), details
    if audit.lowest is None:
        return None, details
    table, ratios = audit.lowest.table, audit.lowest.table.ratios
    shown = {*sorted(ratios, key=ratios.__getitem__)[:_LOWEST_SHOWN], table.reference}
    if len(shown) < len(ratios):
        details.append(f"The chart has the reference and the lowest of the {len(ratios)} groups.")
    styles, minimum = group_styles(table.groups, only=shown), audit.settings.screen.min_ratio
    label = f"Impact ratios by {words.listed(table.by)}. The tables have the figures."
    return Chart(label, partial(ratio_figure, table, styles, minimum)), details
