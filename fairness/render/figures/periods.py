"""The gap in each period against the margin, over each group's rates and numbers."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import Any

import plotly.graph_objects as go

from fairness.audit.timeline import Period, Timeline
from fairness.metrics.impact_ratios import FOUR_FIFTHS
from fairness.metrics.measures import MEASURES, READ_AS
from fairness.metrics.periods import Point, Run
from fairness.metrics.verdict import Verdict
from fairness.policy.goal import GAP_RATES
from fairness.render.figures.chart import literal, new_figure
from fairness.render.palette import (
    ACCENT,
    ALARM,
    GRID,
    MOST_GROUPS,
    NEUTRAL,
    group_styles,
    translucent,
)
from fairness.render.periods import NO_OUTCOMES, group_rate, verdict_words
from fairness.render.verdict import margin_points
from fairness.wording import Wording

_TALL, _LOW, _BETWEEN, _AROUND = 135, 60, 50, 90
_MOST_TICKS = 9
_COLOURS: dict[Verdict | None, str] = {
    "within": ACCENT,
    "undecided": NEUTRAL,
    "exceeds": ALARM,
    None: ACCENT,
}

# Draws one panel on the y axis that it is given, and returns that axis's layout.
Panel = Callable[["go.Figure", str], dict[str, Any]]


def timeline_figure(timeline: Timeline, wording: Wording) -> go.Figure:
    """Panels one above another, each with the same periods beneath it."""
    panels = [*_limit_panels(timeline), *_group_panels(timeline, wording)]
    total = top = sum(height + _BETWEEN for _, height, _ in panels)
    figure = new_figure(height=total + _AROUND)
    for number, (title, height, draw) in enumerate(panels, 1):
        axis, top = f"y{number if number > 1 else ''}", top - _BETWEEN
        place = {
            "domain": [(top - height) / total, top / total],
            "anchor": f"x{axis[1:]}",
            "nticks": 5,
        }
        look = {"gridcolor": GRID, "zeroline": False, "automargin": True, "rangemode": "tozero"}
        figure.update_layout({f"yaxis{axis[1:]}": place | look | draw(figure, axis)})
        figure.add_annotation(
            text=f"<b>{literal(title)}</b>",
            **{"xref": "paper", "x": 0, "xanchor": "left", "showarrow": False},
            **{"yref": "paper", "y": top / total, "yanchor": "bottom", "yshift": 4},
        )
        top -= height
    _add_key(figure, timeline)
    names = [period.name for period in timeline.periods]
    step = -(-len(names) // _MOST_TICKS)
    dates = {
        **{"type": "category", "categoryorder": "array", "categoryarray": names},
        **{"range": [-0.5, len(names) - 0.5], "tickvals": names[::-step][::-1], "tickangle": 0},
        **{"gridcolor": translucent(NEUTRAL, 0.1), "automargin": True},
    }
    for suffix in ["", *map(str, range(2, len(panels) + 1))]:
        figure.update_layout({f"xaxis{suffix}": dates | {"anchor": f"y{suffix}"}})
        figure.update_traces(xaxis=f"x{suffix}", selector={"yaxis": f"y{suffix}"})
    return figure.update_layout(
        dragmode=False, barmode="stack", legend={"y": 1, "traceorder": "normal"}
    )


def shown_groups(timeline: Timeline) -> list[str]:
    """The largest, in their usual order."""

    def people(name: str) -> float:
        return sum(p.selection[name].n for p in timeline.periods if name in p.selection)

    largest = sorted(timeline.groups, key=people)[-MOST_GROUPS:]
    return [name for name in timeline.groups if name in largest]


def _limit_panels(timeline: Timeline) -> list[tuple[str, int, Panel]]:
    margin, minimum = timeline.settings.margin, timeline.settings.impact_settings.min_ratio
    panels: list[tuple[str, int, Panel]] = []
    if timeline.gaps:
        title = f"Gap in points, against the {margin_points(margin)} accepted"
        panels.append((title, _TALL, partial(_draw_gaps, timeline, timeline.gaps)))
    if timeline.ratios:
        limit = f"the minimum of {minimum:g}" if minimum else "four fifths"
        draw = partial(_draw_ratios, timeline.ratios, minimum or FOUR_FIFTHS)
        panels.append((f"Lowest impact ratio, against {limit}", _TALL, draw))
    return panels


def _group_panels(timeline: Timeline, wording: Wording) -> list[tuple[str, int, Panel]]:
    rates = GAP_RATES[timeline.settings.goal.criterion] if timeline.gaps else ()
    measures = dict.fromkeys([*(READ_AS[rate] for rate in rates), "selection_rate"])
    return [
        *((MEASURES[m].heading(wording), _LOW, partial(_draw_rate, timeline, m)) for m in measures),
        (wording.slots["People"], _LOW, partial(_draw_people, timeline)),
    ]


def _draw_gaps(timeline: Timeline, run: Run, figure: go.Figure, axis: str) -> dict[str, Any]:
    margin = 100 * timeline.settings.margin
    _draw_run(figure, axis, run, 100, ".1f", "exceeds")
    _mark_limit(figure, axis, margin, 0)
    _mark_waiting(figure, axis, timeline.periods)
    # A thin period's range can be nearly everything, and would flatten all the others.
    full = [point for point in run.points if not point.is_thin] or run.points
    ends = [*(p.interval[1] for p in full if p.interval), *(p.value or 0 for p in run.points)]
    top = max(1.5 * margin, 108 * max(ends), 1)
    return {"range": [-0.03 * top, top]}


def _draw_ratios(run: Run, limit: float, figure: go.Figure, axis: str) -> dict[str, Any]:
    top = 1.05 * max(1, *(point.value or 0 for point in run.points))
    _draw_run(figure, axis, run, 1, ".2f", "below the minimum", top=top)
    _mark_limit(figure, axis, limit, top)
    return {"range": [-0.03 * top, top]}


def _draw_run(
    figure: go.Figure, axis: str, run: Run, unit: int, form: str, beyond: str, top: float = 100
) -> None:
    """A bar for each range and a mark for each figure. Shape says what colour does."""

    def hover(point: Point, low: float, high: float) -> str:
        value = "" if point.value is None else f"{unit * point.value:{form}}, "
        verdict = verdict_words(point, beyond)
        return (
            f"{point.period}: {value}from {unit * low:{form}} to {unit * high:{form}}<br>{verdict}"
        )

    ranged = [(point, *point.interval) for point in run.points if point.interval]
    points = [point for point, _, _ in ranged]
    shared = {"x": [point.period for point in points], "yaxis": axis, "showlegend": False}
    shared |= {"hovertext": [hover(*each) for each in ranged], "hoverinfo": "text"}
    fills = [translucent(_COLOURS[p.verdict], 0.15 if p.is_thin else 0.45) for p in points]
    figure.add_bar(
        base=[unit * low for _, low, _ in ranged],
        y=[min(unit * high, top) - unit * low for _, low, high in ranged],
        width=min(0.5, 0.016 * len(run.points)),
        marker={"color": fills, "cornerradius": 4},
        **shared,
    )
    shapes = [_shape(point.verdict, is_thin=point.is_thin) for point in points]
    figure.add_scatter(
        y=[None if point.value is None else unit * point.value for point in points],
        mode="markers",
        marker={"size": 10, "symbol": shapes, "color": [_COLOURS[p.verdict] for p in points]},
        **shared,
    )


def _add_key(figure: go.Figure, timeline: Timeline) -> None:
    """The marks that occur, beside the groups in the legend."""
    points = [p for period in timeline.periods for p in (period.gap, period.ratio) if p]
    labels = {"within": "Within the limit", "undecided": "Undecided", "exceeds": "Beyond the limit"}
    found = {point.verdict for point in points}
    marks = {labels[v]: (_shape(v), _COLOURS[v]) for v in _COLOURS if v and v in found}
    if any(point.is_thin for point in points):
        marks["Thin"] = (_shape(None, is_thin=True), NEUTRAL)
    for name, (symbol, colour) in marks.items():
        marker = {"size": 10, "symbol": symbol, "color": colour}
        figure.add_scatter(x=[None], y=[None], name=name, mode="markers", marker=marker)


def _shape(verdict: Verdict | None, *, is_thin: bool = False) -> str:
    return ("diamond" if verdict == "exceeds" else "circle") + ("-open" if is_thin else "")


def _mark_limit(figure: go.Figure, axis: str, limit: float, best: float) -> None:
    level = {"xref": "paper", "x0": 0, "x1": 1, "yref": axis, "y1": limit, "layer": "below"}
    figure.add_shape(**level, y0=best, fillcolor=translucent(ACCENT, 0.08), line_width=0)
    figure.add_shape(**level, y0=limit, type="line", line={"color": ACCENT, "dash": "dash"})


def _mark_waiting(figure: go.Figure, axis: str, periods: tuple[Period, ...]) -> None:
    for waits, run in groupby(range(len(periods)), lambda at: periods[at].evaluation is None):
        if waits:
            places = list(run)
            is_narrow = len(places) < len(periods) / 5
            figure.add_shape(
                **{"x0": places[0] - 0.5, "x1": places[-1] + 0.5, "y0": 0, "y1": 1},
                **{"yref": f"{axis} domain", "fillcolor": translucent(NEUTRAL, 0.12)},
                line_width=0,
                label={"text": NO_OUTCOMES, "textangle": -90 * is_narrow, "font": {"size": 12}},
            )


def _draw_rate(timeline: Timeline, measure: str, figure: go.Figure, axis: str) -> dict[str, Any]:
    styles, periods = group_styles(timeline.groups), timeline.periods
    for name in shown_groups(timeline):
        style = styles[name]
        figure.add_scatter(
            x=[period.name for period in periods],
            y=[group_rate(period, name, measure) for period in periods],
            yaxis=axis,
            name=literal(name),
            legendgroup=name,
            showlegend=measure == "selection_rate",
            mode="lines+markers",
            line={"color": style.colour, "width": 1.5},
            marker={"symbol": style.marker, "size": 6},
            cliponaxis=False,
            hovertemplate=f"{literal(name)}, %{{x}}: %{{y:.1%}}<extra></extra>",
        )
    return {"tickformat": ".0%", "nticks": 4}


def _draw_people(timeline: Timeline, figure: go.Figure, axis: str) -> dict[str, Any]:
    styles, periods = group_styles(timeline.groups), timeline.periods
    for name in shown_groups(timeline):
        figure.add_bar(
            x=[period.name for period in periods],
            y=[period.selection[name].n if name in period.selection else 0 for period in periods],
            yaxis=axis,
            width=min(0.6, 0.05 * len(periods)),
            legendgroup=name,
            showlegend=False,
            marker_color=translucent(styles[name].colour, 0.8),
            hovertemplate=f"{literal(name)}, %{{x}}: %{{y:,.0f}}<extra></extra>",
        )
    return {"nticks": 4}
