"""A diagnosis as charts: the columns by the gap that they leave, and one column by its values."""

from __future__ import annotations

import numpy as np
import plotly.graph_objects as go

from fairness.audit.diagnosis.column import UNKNOWN, Column
from fairness.audit.diagnosis.diagnose import Diagnosis
from fairness.audit.diagnosis.within import Gap, counts_by_value
from fairness.metrics.measures import MEASURES
from fairness.render.diagnosis import gap_with_range, group_words
from fairness.render.figures.chart import (
    AXIS,
    domain,
    error_bars,
    label,
    literal,
    new_figure,
    row_axis,
)
from fairness.render.palette import ACCENT, MOST_GROUPS, NEUTRAL, group_styles, translucent

MOST_RANKED = 15

_ROW_HEIGHT, _LONGEST = 27, 26
_NO_FIGURE = "too little overlap to say"
_NONE = (None, None, None)


def columns_figure(diagnosis: Diagnosis, chosen: str | None = None) -> go.Figure:
    """A row for everyone, then one for each column. Bars take a click anywhere on a row."""
    assert diagnosis.gap is not None
    shown = diagnosis.columns[:MOST_RANKED]
    gaps = [diagnosis.gap, *(each.gap for each in shown)]
    rows = list(range(len(gaps)))
    widest = 104 * max(0.01, *(gap.interval()[1] for gap in gaps if gap))
    figure = new_figure(height=76 + _ROW_HEIGHT * len(rows))
    shades = [translucent(ACCENT, 0.11 * (c.column.name == chosen)) for c in shown]
    figure.add_bar(
        y=rows[1:],
        x=[widest] * len(shown),
        orientation="h",
        width=1,
        marker_color=shades,
        text=["" if each.gap else _NO_FIGURE for each in shown],
        textposition="inside",
        insidetextanchor="start",
        textfont={"color": NEUTRAL},
        hovertext=[gap_with_range(each.gap) if each.gap else _NO_FIGURE for each in shown],
        hoverinfo="text",
    )
    _add_gaps(figure, gaps, [NEUTRAL, *(ACCENT if each.change else NEUTRAL for each in shown)])
    line = {"color": NEUTRAL, "dash": "dot", "width": 1.5}
    everyone, last = 100 * diagnosis.gap.size, sum(gap is not None for gap in gaps) - 1
    figure.add_shape(type="line", x0=everyone, x1=everyone, y0=-0.5, y1=last + 0.5, line=line)
    margin = {"xref": "paper", "x": 1, "xshift": 44, "xanchor": "right", "showarrow": False}
    reveals = f"Reveals {label(group_words(diagnosis), _LONGEST)}"
    notes = [{"text": reveals, "yref": "paper", "y": 1, "yanchor": "bottom", **margin}]
    notes += [{"text": f"{c.reveals_group:.2f}", "y": y, **margin} for y, c in enumerate(shown, 1)]
    names = ["<b>Everyone</b>", *(label(each.column.name, _LONGEST) for each in shown)]
    # The names are written over bars of their own, since an axis's labels cannot be clicked.
    figure.add_bar(
        y=rows,
        x=[1] * len(rows),
        xaxis="x2",
        orientation="h",
        width=1,
        marker_color=[translucent(ACCENT, 0), *shades],
        hoverinfo="none",
    )
    left = {"xref": "x2", "x": 0.97, "xanchor": "right", "showarrow": False}
    notes += [{"text": name, "y": row, **left} for row, name in enumerate(names)]
    beside = min(0.42, 0.04 + 0.016 * max(map(len, [*names[1:], "Everyone"])))
    gap_axis = {"title": "Gap left, in points, with 95% range", "range": [-0.02 * widest, widest]}
    # Annotations are set at once, since adding one validates all the earlier ones again.
    figure.layout.annotations = notes
    return figure.update_layout(
        showlegend=False,
        barmode="overlay",
        dragmode=False,
        margin={"t": 24, "r": 48},
        xaxis=gap_axis | {"domain": [beside, 1]},
        xaxis2={"domain": [0, beside], "range": [0, 1], "visible": False},
        yaxis=row_axis(names) | {"showticklabels": False},
    )


def values_figure(diagnosis: Diagnosis, column: Column) -> go.Figure | None:
    """A panel per rate, with each group at each value. None if no value has enough people."""
    dataset, measures = diagnosis.dataset, diagnosis.measures
    counts = {measure: counts_by_value(diagnosis.cases, column, measure) for measure in measures}
    values = sorted(set().union(*counts.values()), key=lambda value: (value == UNKNOWN, value))
    measured = {g for table in counts.values() for row in table.values() for g in row}
    sizes = np.bincount(dataset.group, dataset.weight)
    groups = sorted(sorted(measured, key=lambda group: -sizes[group])[:MOST_GROUPS])
    if not values:
        return None
    figure = new_figure(height=max(84 + (15 + 7 * len(groups)) * len(values), 260))
    styles = list(group_styles(dataset.groups).items())
    for rank, group in enumerate(groups):
        name, style = styles[group]
        for panel, measure in enumerate(measures, 1):
            cells = (counts[measure].get(value, {}).get(group) for value in values)
            shown = [(c.rate(measure), *(c.interval(measure) or ())) if c else _NONE for c in cells]
            rate, low, high = np.array(shown, dtype=float).T
            figure.add_scatter(
                name=label(name, _LONGEST),
                x=rate,
                y=np.arange(len(values)) + 0.6 * ((rank + 0.5) / len(groups) - 0.5),
                xaxis=f"x{panel}",
                error_x=error_bars(rate, low, high, translucent(style.colour, 0.45)),
                mode="markers",
                marker={"color": style.colour, "symbol": style.marker, "size": 8},
                cliponaxis=False,
                showlegend=panel == 1,
                hovertemplate=f"{literal(name)}: %{{x:.1%}}<extra></extra>",
            )
    for panel, measure in enumerate(measures):
        figure.layout[f"xaxis{panel + 1}"] = AXIS | {
            "domain": domain(panel, len(measures), 0.24),
            "title": literal(MEASURES[measure].heading(dataset.wording)),
            "tickformat": ".3~%",
            "tickangle": 0,
            "nticks": 4,
            "rangemode": "tozero",
        }
    labels = column.labels
    names = [label(labels[value], _LONGEST) for value in values]
    stripe = {"xref": "paper", "x0": 0, "x1": 1, "line_width": 0, "layer": "below"}
    stripe["fillcolor"] = translucent(NEUTRAL, 0.08)
    figure.layout.shapes = [
        {"y0": row - 0.5, "y1": row + 0.5, **stripe} for row in range(0, len(values), 2)
    ]
    return figure.update_layout(yaxis=row_axis(names), legend_itemclick=False, dragmode=False)


def _add_gaps(figure: go.Figure, gaps: list[Gap | None], colours: list[str]) -> None:
    """Each row's gap as a dot, on a bar that spans its confidence interval."""
    rows = [row for row, gap in enumerate(gaps) if gap]
    low, high, size = 100 * np.array([(*gap.interval(), gap.size) for gap in gaps if gap]).T
    quiet = {"y": rows, "hoverinfo": "skip", "unselected": {"marker": {"opacity": 1}}}
    pale = [translucent(colours[row], 0.45) for row in rows]
    figure.add_bar(
        x=high - low, base=low.tolist(), orientation="h", width=0.22, marker_color=pale, **quiet
    )
    marker = {"color": [colours[row] for row in rows], "size": 11}
    figure.add_scatter(x=size, mode="markers", marker=marker, cliponaxis=False, **quiet)
