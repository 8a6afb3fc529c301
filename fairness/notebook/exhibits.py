"""A result's data frames and figures by name, each made only when asked for."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

import pandas as pd
import plotly.graph_objects as go

from fairness.audit.audit import Audit
from fairness.audit.review import Review, review_of, tuning_review
from fairness.audit.scored_data import RowSet
from fairness.errors import InputError
from fairness.findings import Finding
from fairness.metrics.evaluation import Evaluation
from fairness.render.controlled import controlled_frame
from fairness.render.figures import groups as group_figures
from fairness.render.figures.limits import gap_figure, ratio_figure
from fairness.render.figures.periods import timeline_figure
from fairness.render.figures.scores import calibration_figure, net_benefit_figure
from fairness.render.palette import group_styles
from fairness.render.performance import metrics_numbers
from fairness.render.periods import period_numbers
from fairness.render.tables import (
    departures_numbers,
    figures_table,
    impact_numbers,
    shifts_table,
)

Frames = dict[str, Callable[[], pd.DataFrame]]
Figures = dict[str, Callable[[], go.Figure]]

_OVERALL = ("accuracy", "cost", "tpr", "fpr", "selection_rate", "lottery_share", "gap")


def frames(audit: Audit, rows: RowSet | None) -> Frames:
    """Every table that the audit can support. The first is the default."""
    review, sides = _on_rows(audit, rows)
    made: Frames = {}
    if audit.recorded and audit.impact:
        made["impact"] = partial(impact_numbers, audit.impact.tables)
    if sides:
        made["groups"] = partial(
            figures_table, sides, audit.wording.selected_is_good, audit.references[-1]
        )
        made["overall"] = partial(_overall, sides)
    made["metrics"] = lambda: metrics_numbers(_judging(audit, rows).metrics)
    if review and review.today:
        made["shifts"] = partial(shifts_table, review)
    if review:
        made["curves"] = partial(_curves, review)
    if audit.recorded and audit.recorded.departures:
        made["departures"] = partial(departures_numbers, audit.recorded.departures)
    if rows != "tuning" and audit.timeline:
        made["periods"] = partial(period_numbers, audit.timeline)
    if audit.settings.control and rows in (None, audit.rows):
        made["controlled"] = partial(controlled_frame, audit)
    return made | {"findings": partial(_findings, audit.findings)}


def figures(audit: Audit, rows: RowSet | None) -> Figures:
    """Every chart that the audit can support. The first is the default."""
    (review, sides), impact, wording = _on_rows(audit, rows), audit.impact, audit.wording
    drawn: Figures = {}
    if audit.recorded and impact:
        table = impact.leading[0] if impact.leading else impact.tables[0]
        minimum = audit.settings.impact_settings.min_ratio
        drawn["impact"] = partial(ratio_figure, table, group_styles(table.groups), minimum)
    if not sides:
        return drawn | _period_figure(audit, rows)
    *_, audited = sides.values()
    styles = group_styles(audit.dataset.groups, only=audited.groups)
    if review:
        drawn["roc"] = partial(group_figures.roc_figure, review, styles)
    drawn["rates"] = partial(group_figures.rates_figure, sides, wording, styles)
    if audit.has_probabilities:
        drawn["calibration"] = partial(_score_figure, _judging(audit, rows), "calibration")
        drawn["net_benefit"] = partial(_score_figure, _judging(audit, rows), "net_benefit")
    elif review:
        drawn["calibration"] = partial(
            calibration_figure, review.curves.groups, audit.dataset, styles
        )
    if audited.standard:
        drawn["gap"] = partial(gap_figure, sides, wording)
    if review and review.is_change:
        drawn["people"] = partial(group_figures.people_figure, review, styles)
    return drawn | _period_figure(audit, rows)


def _judging(audit: Audit, rows: RowSet | None) -> Audit:
    """The audit for its standard table: by default on the rows that judge, as in the report."""
    return replace(audit, rows=rows) if rows and audit.analysis else audit


def _score_figure(audit: Audit, name: str) -> go.Figure:
    if (quality := audit.score_quality()) is None:
        raise InputError("Nobody has both a score and an outcome, so there is nothing to draw.")
    styles = group_styles(audit.dataset.groups, only=quality.curves)
    if name == "calibration":
        return calibration_figure(quality.curves, audit.dataset, styles)
    return net_benefit_figure(quality, styles)


def _period_figure(audit: Audit, rows: RowSet | None) -> Figures:
    if rows == "tuning" or audit.timeline is None:
        return {}
    return {"periods": partial(timeline_figure, audit.timeline, audit.wording)}


def _on_rows(audit: Audit, rows: RowSet | None) -> tuple[Review | None, dict[str, Evaluation]]:
    """The review and the sides on some rows: by default the held-out ones, if there are any."""
    analysis, parts = audit.analysis, ["held_out", "all"]
    if analysis:
        parts = [part for part in ("held_out", "tuning", "all") if getattr(analysis.chosen, part)]
    if rows is not None and rows not in parts:
        raise InputError(f"This analysis has no {rows!r} rows. Choose from {', '.join(parts)}.")
    if analysis is None:
        return None, audit.sides if audit.measured else {}
    is_tuning = (rows or parts[0]) == "tuning"
    review = tuning_review(analysis) if is_tuning else review_of(analysis, rows or "held_out")
    return review, review.sides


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
    sign = -1 if review.analysis.dataset.lower_is_positive else 1
    parts = (
        {"group": name, "cutoff": sign * curve.cutoffs, "tp": curve.tp, "fp": curve.fp}
        | {rate: curve.rate(rate, curve.fp, curve.tp) for rate in ("tpr", "fpr")}
        for name, curve in review.curves.groups.items()
    )
    table = pd.concat(map(pd.DataFrame, parts), ignore_index=True)
    return table.astype({"tpr": float, "fpr": float})


def _findings(findings: Iterable[Finding]) -> pd.DataFrame:
    return pd.DataFrame([each.to_dict() for each in findings], columns=["code", "level", "message"])
