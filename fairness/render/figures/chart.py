"""What all Plotly figures share: their look, their panels, and labels that stay text."""

from __future__ import annotations

import html
import textwrap
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from fairness.render.palette import ACCENT, GRID, translucent

# Plotly's own toolbar offers to send the chart to an outside service.
PLOTLY_CONFIG = {"displayModeBar": False, "showSendToCloud": False}
PLAIN_AXIS = {"showgrid": True, "gridcolor": GRID, "zeroline": False, "automargin": True}

AXIS = PLAIN_AXIS | {"ticklabelstandoff": 4}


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


def error_bars(middle: Any, low: Any, high: Any, colour: str) -> dict[str, Any]:
    return {"array": high - middle, "arrayminus": middle - low, "color": colour, "width": 0}


def mark_limit(figure: go.Figure, limit: float, best: float, name: str) -> None:
    """A named, upright line, with the side that passes shaded as far as ``best``."""
    upright = {"yref": "paper", "y0": 0, "y1": 1, "x0": limit, "layer": "below"}
    figure.add_shape(**upright, x1=best, fillcolor=translucent(ACCENT, 0.08), line_width=0)
    line = {"color": ACCENT, "dash": "dash", "width": 2}
    figure.add_shape(**upright, x1=limit, type="line", line=line)
    figure.add_annotation(text=name, x=limit, y=1, yref="paper", yanchor="bottom", showarrow=False)


def row_axis(labels: Sequence[str]) -> dict[str, Any]:
    """Rows from the top down. The labels must be literal already."""
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": list(labels),
        "range": [len(labels) - 0.5, -0.5],
        "showgrid": False,
        "ticklabelstandoff": 10,
    }


def domain(index: int, count: int, spacing: float) -> list[float]:
    """The stretch of 0 to 1 for one of several panels, ``spacing`` of a panel apart."""
    total = count - spacing
    return [index / total, min((index + 1 - spacing) / total, 1)]


def wrapped(name: str, width: int = 22) -> str:
    return "<br>".join(map(literal, textwrap.wrap(name, width, max_lines=2, placeholder="…")))
