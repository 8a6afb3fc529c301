"""The verdict as a picture: each policy's range for the gap, against the margin."""

from collections.abc import Mapping

import plotly.graph_objects as go

from fairness.core.evidence.evaluation import Evaluation
from fairness.core.evidence.noise import noise_gap
from fairness.views.figures.chart import new_figure
from fairness.views.figures.panels import mark_limit
from fairness.views.palette import ACCENT, NEUTRAL, translucent
from fairness.views.text import words
from fairness.views.text.verdict import VERDICT_LABELS, gap_range, margin_points

_ROW_HEIGHT = 56
_NOISE = "Noise alone<br>(a perfectly fair rule)"


def gap_figure(evaluations: Mapping[str, Evaluation]) -> go.Figure:
    """A bar per policy, the last one highlighted, and under them the gap that noise would give."""
    chosen = list(evaluations.values())[-1]
    assert chosen.margin is not None
    figure = new_figure(height=80 + _ROW_HEIGHT * (len(evaluations) + 1))
    ends = [1.25 * chosen.margin, 0.01]
    for name, evaluation in evaluations.items():
        if evaluation.verdict and evaluation.gap_interval:
            label = f"<b>{name}</b><br>{VERDICT_LABELS[evaluation.verdict].lower()}"
            colour = ACCENT if evaluation is chosen else NEUTRAL
            hover = f"Measured: {words.points(evaluation.gap)}<br>Range: {gap_range(evaluation)}"
            _add_range(figure, label, evaluation.gap, evaluation.gap_interval, colour, hover)
            ends.append(evaluation.gap_interval[1])
    if noise := noise_gap(chosen):
        hover = (
            f"Typically {words.points(noise.typical)}<br>"
            f"19 times in 20, under {words.points(noise.rare)}"
        )
        _add_range(figure, _NOISE, noise.typical, (0, noise.rare), NEUTRAL, hover, faint=True)
        ends.append(noise.rare)
    mark_limit(figure, 100 * chosen.margin, 0, f"Margin: {margin_points(chosen.margin)}")
    widest = 100 * min(max(ends), 1)
    return figure.update_layout(
        showlegend=False,
        barmode="overlay",
        dragmode=False,
        margin={"t": 26},
        xaxis={
            "title": "Gap in points, with 95% range",
            "range": [-0.015 * widest, 1.04 * widest],
        },
        yaxis={"autorange": "reversed", "showgrid": False, "ticklabelstandoff": 8},
    )


def _add_range(
    figure: go.Figure,
    label: str,
    gap: float | None,
    interval: tuple[float, float],
    colour: str,
    hover: str,
    *,
    faint: bool = False,
) -> None:
    low, high = interval
    figure.add_bar(
        y=[label],
        base=[100 * low],
        x=[100 * (high - low)],
        orientation="h",
        width=0.26,
        marker={"color": translucent(colour, 0.2 if faint else 0.5), "cornerradius": 6},
        hovertemplate=f"{hover}<extra></extra>",
    )
    if gap is not None:
        figure.add_scatter(
            y=[label],
            x=[100 * gap],
            text=[words.number(100 * gap, 1)],
            mode="markers+text",
            textposition="top center",
            marker={"size": 14, "color": colour, "symbol": "circle-open" if faint else "circle"},
            cliponaxis=False,
            hoverinfo="skip",
        )
