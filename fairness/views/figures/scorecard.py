"""A scorecard as bars: one for each adjustment, under its column's name."""

from collections.abc import Sequence
from itertools import groupby

import plotly.graph_objects as go

from fairness.analysis.adjusting import Line
from fairness.core.scorecard.reasons import signed
from fairness.core.scorecard.table import POINTS_PER_UNIT
from fairness.views.figures.chart import label, literal, new_figure
from fairness.views.figures.panels import row_axis
from fairness.views.palette import ACCENT, NEUTRAL

_ROW_PIXELS, _FRAME_PIXELS = 20, 60
_LONGEST_LABEL = 36
# With room for fewer rows than this, Plotly draws the axis title over the ticks.
_FEWEST_ROWS = 4


def scorecard_figure(lines: Sequence[Line]) -> go.Figure:
    ticks: list[str] = []
    places: list[int] = []
    for column, own in groupby(lines, lambda line: line.column):
        ticks.append(f"<b>{label(column, _LONGEST_LABEL)}</b>")
        for line in own:
            places.append(len(ticks))
            ticks.append(label(", ".join(line.labels), _LONGEST_LABEL))
    amounts = [line.points / POINTS_PER_UNIT for line in lines]
    limit = 1.2 * max(map(abs, amounts), default=1)
    figure = new_figure(height=_ROW_PIXELS * max(len(ticks), _FEWEST_ROWS) + _FRAME_PIXELS)
    figure.add_bar(
        orientation="h",
        x=amounts,
        y=places,
        marker_color=[ACCENT if amount > 0 else NEUTRAL for amount in amounts],
        text=[signed(line.points) for line in lines],
        textposition="outside",
        constraintext="none",
        cliponaxis=False,
        hovertext=[literal(f"{line.column}: {', '.join(line.labels)}") for line in lines],
        hoverinfo="text",
    )
    figure.update_xaxes(title="Added to the log-odds", range=[-limit, limit], zeroline=True)
    figure.update_xaxes(zerolinecolor=NEUTRAL).update_yaxes(row_axis(ticks))
    return figure.update_layout(bargap=0.3, showlegend=False, dragmode=False)
