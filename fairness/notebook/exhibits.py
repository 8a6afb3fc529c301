"""A result's data frames and figures by name, each made only when asked for."""

from collections.abc import Callable, Iterable
from functools import partial

import pandas as pd
import plotly.graph_objects as go

from fairness.analysis.analysis import Analysis
from fairness.analysis.assessment import timeline_of
from fairness.analysis.decision_audit import DecisionAudit
from fairness.analysis.review import Review, findings_of, review_of, tuning_review
from fairness.analysis.scored_data import RowSet
from fairness.core.evidence.evaluation import Evaluation
from fairness.core.finding import Finding
from fairness.errors import InputError
from fairness.views.decisions.sentences import RECORDED
from fairness.views.decisions.tables import departures_numbers, impact_numbers
from fairness.views.figures import group_figures
from fairness.views.figures.chart import in_own_words
from fairness.views.figures.gap_figure import gap_figure
from fairness.views.figures.ratio_figure import ratio_figure
from fairness.views.palette import group_styles
from fairness.views.periods.figure import timeline_figure
from fairness.views.periods.tables import period_numbers
from fairness.views.tables import review_tables
from fairness.wording import Wording

Frames = dict[str, Callable[[], pd.DataFrame]]
Figures = dict[str, Callable[[], go.Figure]]

_OVERALL = ("accuracy", "cost", "tpr", "fpr", "selection_rate", "lottery_share", "gap")


def frames(found: Analysis | DecisionAudit, rows: RowSet | None) -> Frames:
    _check_rows(found, rows)
    if isinstance(found, DecisionAudit):
        made = _decision_frames(found)
    else:
        made = _review_frames(_review(found, rows))
    if rows != "tuning" and (timeline := timeline_of(found)):
        made["periods"] = partial(period_numbers, timeline)
    return made | {"findings": partial(_findings, findings_of(found))}


def figures(found: Analysis | DecisionAudit, rows: RowSet | None) -> Figures:
    _check_rows(found, rows)
    wording = found.people.wording
    if isinstance(found, DecisionAudit):
        drawn = _decision_figures(found)
    else:
        drawn = _review_figures(_review(found, rows))
    if rows != "tuning" and (timeline := timeline_of(found)):
        drawn["periods"] = partial(timeline_figure, timeline, wording)
    return {name: partial(_worded, draw, wording) for name, draw in drawn.items()}


def _check_rows(found: Analysis | DecisionAudit, rows: RowSet | None) -> None:
    parts = ["held_out", "all"]
    if isinstance(found, Analysis):
        parts = [part for part in ("held_out", "tuning", "all") if getattr(found.chosen, part)]
    if rows is not None and rows not in parts:
        raise InputError(f"This analysis has no {rows!r} rows. Choose from {', '.join(parts)}.")


def _review(analysis: Analysis, rows: RowSet | None) -> Review:
    if rows == "tuning" or not (rows or analysis.chosen.held_out):
        return tuning_review(analysis)
    return review_of(analysis, rows or "held_out")


def _review_frames(review: Review) -> Frames:
    return {
        **_evaluation_frames(review_tables.sides(review), review.analysis.scored.dataset.wording),
        **({"shifts": partial(review_tables.shifts_table, review)} if review.today else {}),
        "curves": partial(_curves, review),
    }


def _decision_frames(audit: DecisionAudit) -> Frames:
    found: Frames = {"impact": partial(impact_numbers, audit.impact.tables)}
    if mistakes := audit.measured:
        found |= _evaluation_frames({RECORDED: mistakes}, audit.people.wording)
    if audit.departures:
        found["departures"] = partial(departures_numbers, audit.departures)
    return found


def _evaluation_frames(sides: dict[str, Evaluation], wording: Wording) -> Frames:
    return {
        "groups": partial(review_tables.figures_table, sides, wording.selected_is_good),
        "overall": partial(_overall, sides),
    }


def _overall(sides: dict[str, Evaluation]) -> pd.DataFrame:
    return pd.DataFrame(
        {"policy": name}
        | {figure: getattr(side, figure) for figure in _OVERALL}
        | dict(zip(("gap_low", "gap_high"), side.gap_interval or (None, None), strict=True))
        | {"verdict": side.verdict}
        for name, side in sides.items()
    )


def _curves(review: Review) -> pd.DataFrame:
    """A row for each group and cutoff, in the score's own units."""
    sign = -1 if review.analysis.scored.dataset.lower_is_positive else 1
    parts = (
        {"group": name, "cutoff": sign * curve.cutoffs, "tp": curve.tp, "fp": curve.fp}
        | {rate: curve.rate(rate, curve.fp, curve.tp) for rate in ("tpr", "fpr")}
        for name, curve in review.curves.groups.items()
    )
    table = pd.concat(map(pd.DataFrame, parts), ignore_index=True)
    return table.astype({"tpr": float, "fpr": float})


def _findings(findings: Iterable[Finding]) -> pd.DataFrame:
    return pd.DataFrame([each.to_dict() for each in findings], columns=["code", "level", "message"])


def _review_figures(review: Review) -> Figures:
    sides, styles = review_tables.sides(review), review_tables.judged_styles(review)
    drawn: Figures = {
        "roc": partial(group_figures.roc_figure, review, styles),
        "rates": partial(group_figures.rates_figure, sides, styles),
        "calibration": partial(group_figures.calibration_figure, review, styles),
    }
    if review.is_judged:
        drawn["gap"] = partial(gap_figure, sides, review.analysis.people.wording)
    if review.is_change:
        drawn["people"] = partial(group_figures.people_figure, review, styles)
    return drawn


def _decision_figures(audit: DecisionAudit) -> Figures:
    table = audit.impact.leading[0] if audit.impact.leading else audit.impact.tables[0]
    minimum = audit.settings.screen.min_ratio
    drawn: Figures = {"impact": partial(ratio_figure, table, group_styles(table.groups), minimum)}
    if mistakes := audit.measured:
        sides = {RECORDED: mistakes}
        drawn["rates"] = partial(group_figures.rates_figure, sides, group_styles(mistakes.groups))
        drawn["gap"] = partial(gap_figure, sides, audit.people.wording)
    return drawn


def _worded(draw: Callable[[], go.Figure], wording: Wording) -> go.Figure:
    return in_own_words(draw(), wording)
