"""The chart of accuracy, or cost, against the gap."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import plotly.graph_objects as go

from fairness.metrics.evaluation import Evaluation
from fairness.policy.goal import Goal
from fairness.render.figures.chart import new_figure
from fairness.render.palette import ACCENT, NEUTRAL
from fairness.solve.search import FrontierPoint

# Colours are reserved for groups, so frontiers differ by dash and options by marker.
_DASHES = ("solid", "dash", "dot")
_MARKERS = ("star", "x", "cross", "square", "diamond", "triangle-up")


def frontier_figure(
    frontiers: Mapping[str, Sequence[FrontierPoint]],
    options: Mapping[str, Evaluation],
    current: Evaluation,
    goal: Goal,
) -> go.Figure:
    """One trace per frontier, then one per option, then a ring around the current policy."""
    measure, digits = ("cost", ".4f") if goal.is_priced else ("accuracy", ".1%")
    hover = f"Gap %{{x:.1f}} points<br>{measure.title()} %{{y:{digits}}}<extra></extra>"
    figure = new_figure(height=380)

    def add(name: str, marks: Sequence[FrontierPoint | Evaluation], **look: object) -> None:
        figure.add_scatter(
            name=name,
            x=[None if mark.gap is None else 100 * mark.gap for mark in marks],
            y=[getattr(mark, measure) for mark in marks],
            cliponaxis=False,
            unselected={"marker": {"opacity": 1}},
            **{"mode": "markers", "hovertemplate": f"<b>{name}</b><br>{hover}", **look},
        )

    for (name, points), dash in zip(frontiers.items(), _DASHES, strict=False):
        line = {"color": ACCENT, "dash": dash, "width": 2.5 if dash == "solid" else 1.5}
        marker = {"size": 7 if dash == "solid" else 4, "color": ACCENT}
        add(name, points, mode="lines+markers", line=line, marker=marker)
    for (name, evaluation), symbol in zip(options.items(), _MARKERS, strict=False):
        add(name, [evaluation], marker={"symbol": symbol, "size": 11, "color": NEUTRAL})
    ring = {"symbol": "circle-open", "size": 22, "color": ACCENT, "line": {"width": 2}}
    add("In use", [current], marker=ring, hovertemplate=None, hoverinfo="skip")

    heights = [y for trace in figure.data for y in trace.y]
    room = 0.1 * (max(heights) - min(heights)) or 0.01
    figure.update_yaxes(range=[min(heights) - room, max(heights) + room])
    figure.update_layout(
        legend={"itemclick": False},
        hovermode="closest",
        dragmode=False,
        xaxis={"title": "Gap between groups (points)"},
        yaxis={"title": "Cost per person" if goal.is_priced else "Accuracy", "tickformat": digits},
    )
    return figure
