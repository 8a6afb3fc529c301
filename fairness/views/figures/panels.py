"""Charts of several panels side by side, with a named row for each thing compared."""

import textwrap
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from fairness.views.figures.chart import PLAIN_AXIS, literal
from fairness.views.palette import ACCENT, translucent

AXIS = PLAIN_AXIS | {"ticklabelstandoff": 4}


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
