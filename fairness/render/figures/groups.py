"""A review's charts by group. Each draws the groups in ``styles``, so that it can be paged."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from fairness.audit.review import Review
from fairness.metrics.curves import Curve
from fairness.metrics.evaluation import Evaluation
from fairness.metrics.measures import MEASURES, READ_AS
from fairness.render import words
from fairness.render.figures.chart import (
    AXIS,
    domain,
    error_bars,
    literal,
    new_figure,
    row_axis,
    wrapped,
)
from fairness.render.palette import ACCENT, NEUTRAL, Styles, group_styles, translucent
from fairness.wording import Wording

# Curves are redrawn at these values of FPR + TPR, so that no step of theirs is one person's.
_ALONG_CURVE = 2 * np.sin(np.linspace(0, np.pi / 2, 80)) ** 2


def people_figure(review: Review, styles: Styles) -> go.Figure:
    """Per group, those who lose by the change to the left, and those who gain to the right."""
    shifts = [review.shifts[name] for name in styles]
    wording = review.wording
    newly = (wording.fill("newly {selected}"), [shift.newly_selected for shift in shifts])
    no_longer = (
        wording.fill("no longer {selected}"),
        [shift.no_longer_selected for shift in shifts],
    )
    is_good = wording.selected_is_good
    losers, gainers = (no_longer, newly) if is_good else (newly, no_longer)
    figure = new_figure(height=60 + 27 * len(styles))
    for side, verb, colour, (name, people) in (
        (-1, "Lose", NEUTRAL, losers),
        (1, "Gain", ACCENT, gainers),
    ):
        figure.add_bar(
            name=literal(f"{verb}: {name}"),
            y=list(range(len(styles))),
            x=[side * count for count in people],
            text=[words.number(count) for count in people],
            textposition="outside",
            orientation="h",
            width=0.6,
            marker={"color": colour},
            hoverinfo="skip",
        )
    reach = 1.25 * max(*newly[1], *no_longer[1], 1)
    return figure.update_layout(
        barmode="overlay",
        dragmode=False,
        legend={"x": 0.5, "xanchor": "center", "itemclick": False},
        xaxis={"visible": False, "range": [-reach, reach]},
        yaxis=group_axis(styles),
    )


def rates_figure(
    evaluations: Mapping[str, Evaluation], wording: Wording, styles: Styles
) -> go.Figure:
    """A panel per rate, with each group's 95% interval. Today's marks are hollow."""
    chosen = list(evaluations.values())[-1]
    measures = [READ_AS[rate] for rate in READ_AS if rate in ("tpr", "fpr", *chosen.gap_rates)]
    figure = new_figure(height=90 + (14 + 14 * len(evaluations)) * len(styles))
    for rank, (name, evaluation) in enumerate(evaluations.items()):
        suffix = "" if evaluation is chosen else "-open"
        offset = 0.36 * (rank - (len(evaluations) - 1) / 2)
        _add_key(figure, name, suffix)
        for panel, measure in enumerate(measures, 1):
            groups = [evaluation.groups[group] for group in styles]
            shown = [(g.rate(measure), *(g.interval(measure) or (None, None))) for g in groups]
            rate, low, high = np.array(shown, dtype=float).T
            figure.add_scatter(
                x=rate,
                y=np.arange(len(styles)) + offset,
                xaxis=f"x{panel}",
                error_x=error_bars(rate, low, high, translucent(NEUTRAL, 0.6)),
                mode="markers",
                marker={
                    "color": [style.colour for style in styles.values()],
                    "symbol": [style.marker + suffix for style in styles.values()],
                    "size": 10,
                },
                cliponaxis=False,
                showlegend=False,
                hovertemplate=f"{name}: %{{x:.1%}}<extra></extra>",
            )
    for panel, measure in enumerate(measures):
        figure.layout[f"xaxis{panel + 1}"] = AXIS | {
            "domain": domain(panel, len(measures), 0.2),
            "title": literal(MEASURES[measure].heading(wording)),
            "tickformat": ".3~%",
            "rangemode": "tozero",
        }
    return figure.update_layout(
        yaxis=group_axis(styles),
        showlegend=len(evaluations) > 1,
        legend_itemclick=False,
        dragmode=False,
    )


def roc_figure(review: Review, styles: Styles) -> go.Figure:
    """Each group's curve, with a hollow mark for today's cutoff and a solid one for the policy."""
    figure, policy = new_figure(height=380), review.analysis.chosen.policy
    curves = review.analysis.scored.curves_under(policy, review.rows)
    for name, style in styles.items():
        curve = curves.groups[name]
        if not curve.has_both_outcomes:
            continue
        line = {"color": style.colour, "width": 1.5}
        if curves is not review.curves:  # those of the score before the policy transforms it
            faint = {"color": translucent(style.colour, 0.35), "width": 1}
            before = _redrawn(review.curves.groups[name])
            figure.add_scatter(**before, mode="lines", line=faint, showlegend=False)
        figure.add_scatter(**_redrawn(curve), mode="lines", line=line, showlegend=False)
        for evaluation in review.sides.values():
            is_chosen, group = evaluation == review.chosen, evaluation.groups[name]
            symbol = style.marker + ("" if is_chosen else "-open")
            figure.add_scatter(
                name=wrapped(name, 32),
                x=[group.fpr],
                y=[group.tpr],
                mode="markers",
                marker={"color": style.colour, "symbol": symbol, "size": 10},
                showlegend=is_chosen,
                cliponaxis=False,
            )
    for name, suffix in zip(review.sides, ("-open", ""), strict=True) if review.is_change else ():
        _add_key(figure, name, suffix)
    axis = AXIS | {"range": [-0.01, 1.01], "tickformat": ".0%"}
    titles = "{Wrongly_flagged} (false positive rate)", "{Not_missed} (true positive rate)"
    across, up = (literal(review.wording.fill(title)) for title in titles)
    return figure.update_layout(
        legend={"orientation": "v", "x": 0.66, "y": 1, "yanchor": "top"},
        xaxis=axis | {"title": across, "domain": [0, 0.62]},
        yaxis=axis | {"title": up},
    )


def _add_key(figure: go.Figure, policy: str, suffix: str) -> None:
    marker = {"symbol": f"circle{suffix}", "color": NEUTRAL, "size": 9}
    figure.add_scatter(name=policy, x=[None], y=[None], mode="markers", marker=marker)


def _redrawn(curve: Curve) -> dict[str, Any]:
    fpr, tpr = curve.fp / curve.negatives, curve.tp / curve.positives
    return {axis: np.interp(_ALONG_CURVE, fpr + tpr, v) for axis, v in (("x", fpr), ("y", tpr))}


def group_axis(styles: Styles) -> dict[str, Any]:
    return row_axis([wrapped(name, 32) for name in styles])


def review_styles(review: Review) -> Styles:
    """The styles of the groups that have rows here, the same as on every other page."""
    return group_styles(review.analysis.dataset.groups, only=review.chosen.groups)
