"""What all Plotly figures share: their look, their toolbar, and literal labels."""

import html
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from fairness.views.palette import GRID

# Plotly's own toolbar offers to send the chart to an outside service.
PLOTLY_CONFIG = {"displayModeBar": False, "showSendToCloud": False}
PLAIN_AXIS = {"showgrid": True, "gridcolor": GRID, "zeroline": False, "automargin": True}


def literal(text: str) -> str:
    """Users' text for a legend, tick, annotation or hover, where Plotly would read HTML."""
    return html.escape(text, quote=False).replace("%{", "%&#123;")


def label(text: str, longest: int) -> str:
    """The same, cut short."""
    return literal(text if len(text) <= longest else f"{text[: longest - 1]}…")


def new_figure(*, height: int) -> go.Figure:
    """A transparent figure with a quiet grid, which suits light, dark and paper alike."""
    return go.Figure(
        layout={
            "template": "none",
            "height": height,
            "margin": {"l": 8, "r": 16, "t": 8, "b": 8},
            "paper_bgcolor": "rgba(0, 0, 0, 0)",
            "plot_bgcolor": "rgba(0, 0, 0, 0)",
            "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
            "xaxis": PLAIN_AXIS,
            "yaxis": PLAIN_AXIS,
        }
    )


def word_ticks(order: Sequence[str]) -> dict[str, Any]:
    """An axis's ticks for scores that are words. Numbers keep Plotly's own."""
    ticks = {"tickvals": list(range(len(order))), "ticktext": list(map(literal, order))}
    return ticks if order else {}
