"""Each group's impact ratio with its interval, against the minimum or four fifths."""

import numpy as np
import plotly.graph_objects as go

from fairness.core.evidence.ratios import FOUR_FIFTHS, ImpactTable
from fairness.views.figures.chart import new_figure
from fairness.views.figures.group_figures import group_axis
from fairness.views.figures.panels import mark_limit
from fairness.views.palette import Styles, translucent

# Against a small reference, one interval can be so long that it would flatten all the others.
_WIDEST = 2.0


def ratio_figure(table: ImpactTable, styles: Styles, minimum: float | None) -> go.Figure:
    """Of the groups in ``styles``, which must each have a ratio."""
    ratios, intervals = table.ratios, table.intervals()
    ratio, low, high = np.array([(ratios[name], *intervals[name]) for name in styles]).T
    limit, places = minimum or FOUR_FIFTHS, list(range(len(styles)))
    reach = 1.05 * max(ratio.max(), min(high.max(), _WIDEST), 1)
    figure = new_figure(height=90 + max(30 * len(styles), 110))
    figure.add_bar(
        y=places,
        base=low,
        x=np.minimum(high, reach) - low,
        orientation="h",
        width=min(0.1 * len(styles), 0.36),
        marker={"color": [translucent(s.colour, 0.35) for s in styles.values()], "cornerradius": 6},
        hoverinfo="skip",
    )
    figure.add_scatter(
        y=places,
        x=ratio,
        customdata=np.column_stack([low, high]),
        mode="markers",
        marker={
            "color": [style.colour for style in styles.values()],
            "symbol": [style.marker for style in styles.values()],
            "size": 12,
        },
        cliponaxis=False,
        hovertemplate="%{x:.2f} (%{customdata[0]:.2f} to %{customdata[1]:.2f})<extra></extra>",
    )
    mark_limit(figure, limit, reach, f"Minimum: {minimum:g}" if minimum else "Four fifths")
    return figure.update_layout(
        showlegend=False,
        dragmode=False,
        margin={"t": 26},
        xaxis={"title": "Impact ratio, with 95% range", "range": [-0.015, reach]},
        yaxis=group_axis(styles),
    )
