"""A gap or the impact ratios, with 95% ranges, against the limit."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from fairness.metrics.changes import NOTICEABLE
from fairness.metrics.disparities import Disparity
from fairness.metrics.evaluation import Evaluation
from fairness.metrics.impact_ratios import FOUR_FIFTHS, ImpactTable
from fairness.metrics.intervals import Interval
from fairness.metrics.noise import noise_gap
from fairness.render import words
from fairness.render.figures.chart import label, literal, mark_limit, new_figure
from fairness.render.figures.groups import group_axis
from fairness.render.palette import ACCENT, NEUTRAL, Styles, translucent
from fairness.render.verdict import fate, margin_points
from fairness.wording import Wording, capitalised

_ROW_HEIGHT = 56
_NOISE = "Noise alone<br>(a perfectly fair rule)"
_ANY_PAIR = "Largest gap<br>(any groups, any rate)"
_LONGEST_NAME = 24

# Against a small reference, one interval can be so long that it would flatten all the others.
_WIDEST = 2.0


class _Bar(NamedTuple):
    label: str
    value: float | None
    interval: Interval
    colour: str
    is_faint: bool = False


def gap_figure(evaluations: Mapping[str, Evaluation], wording: Wording) -> go.Figure:
    """A bar per policy, the last one highlighted, all for the pair that the verdict speaks of.

    It is drawn as a ratio where that is the limit that fails. Otherwise a last bar has the largest
    gap of any pair or, if that is this pair's, the gap that noise would give.
    """
    chosen = list(evaluations.values())[-1]
    found, standard = chosen.disparities, chosen.disparities.standard
    figure = new_figure(height=80 + _ROW_HEIGHT * (len(evaluations) + 1))
    pair = found.leading(wording.selected_is_good)
    as_ratio = bool(found.over_ratio.any()) and not found.over_margin.any()
    if as_ratio:
        pair = found.leading(wording.selected_is_good, found.over_ratio) or found.surest(
            found.over_ratio
        )
    pairs = {
        name: each.disparities.between(pair)
        for name, each in evaluations.items()
        if pair and {pair.group, pair.against} <= each.compared.keys()
    }
    # Where the policy has closed today's gap, either group can be ahead. Today's stays positive.
    if (
        pair
        and pair.interval[0] <= 0
        and not as_ratio
        and next(iter(pairs.values())).difference < 0
    ):
        pair, pairs = _swapped(pair), {name: _swapped(each) for name, each in pairs.items()}
    bars = [
        _Bar(
            f"<b>{literal(name)}</b>",
            *_figures(each, as_ratio),
            ACCENT if evaluations[name] is chosen else NEUTRAL,
        )
        for name, each in pairs.items()
    ]
    limit, mark = 100 * standard.margin, f"Limit: {margin_points(standard.margin)}"
    if as_ratio and standard.max_rate_ratio:
        limit, mark = standard.max_rate_ratio, f"Limit: {standard.max_rate_ratio:g} times"
    else:
        bars += _context(chosen, pair)
    ends = [end for bar in bars for end in (bar.value or 0, *bar.interval) if math.isfinite(end)]
    left, right = min([0, *ends]), max([1.25 * limit, 1, *ends])
    for bar in bars:
        _add_range(figure, bar, right)
    mark_limit(figure, limit, max(left, -limit), mark)
    room = 0.03 * (right - left)
    return figure.update_layout(
        showlegend=False,
        barmode="overlay",
        dragmode=False,
        margin={"t": 26},
        xaxis={"title": _title(pair, wording, as_ratio), "range": [left - room, right + room]},
        yaxis={"autorange": "reversed", "showgrid": False, "ticklabelstandoff": 8},
    )


def _swapped(pair: Disparity) -> Disparity:
    """The same difference, of the other group from this one."""
    low, high = pair.interval
    shares = (pair.shares[1], pair.shares[0])
    return pair._replace(
        group=pair.against, against=pair.group, shares=shares, interval=(-high, -low)
    )


def _figures(pair: Disparity, as_ratio: bool) -> tuple[float, Interval]:
    if as_ratio:
        return pair.ratio, pair.ratio_interval
    return 100 * pair.difference, (100 * pair.interval[0], 100 * pair.interval[1])


def _context(evaluation: Evaluation, pair: Disparity | None) -> list[_Bar]:
    if (interval := evaluation.gap_interval) is None:
        return []
    gap = evaluation.gap
    if pair is None or interval[1] > max(map(abs, pair.interval)) + NOTICEABLE:
        ends = 100 * interval[0], 100 * interval[1]
        return [_Bar(_ANY_PAIR, None if gap is None else 100 * gap, ends, NEUTRAL, is_faint=True)]
    noise = noise_gap(evaluation)
    return (
        [_Bar(_NOISE, 100 * noise.typical, (0, 100 * noise.rare), NEUTRAL, True)] if noise else []
    )


def _title(pair: Disparity | None, wording: Wording, as_ratio: bool) -> str:
    unit = "times as often" if as_ratio else "points"
    if pair is None:
        return f"Gap in {unit}, with 95% range"
    who, other = (label(name, _LONGEST_NAME) for name in (pair.group, pair.against))
    fated = literal(capitalised(fate(pair, wording)))
    return f"{fated}: {who} against {other}<br>({unit}, with 95% range)"


def _add_range(figure: go.Figure, bar: _Bar, right: float) -> None:
    low, high = bar.interval
    figure.add_bar(
        y=[bar.label],
        base=[low],
        x=[min(high, right) - low],
        orientation="h",
        width=0.26,
        marker={"color": translucent(bar.colour, 0.2 if bar.is_faint else 0.5), "cornerradius": 6},
        hovertemplate=f"From {low:.1f} to {high:.1f}<extra></extra>",
    )
    if bar.value is not None and math.isfinite(bar.value):
        symbol = "circle-open" if bar.is_faint else "circle"
        figure.add_scatter(
            y=[bar.label],
            x=[bar.value],
            text=[words.number(bar.value, 1)],
            mode="markers+text",
            textposition="top center",
            marker={"size": 14, "color": bar.colour, "symbol": symbol},
            cliponaxis=False,
            hoverinfo="skip",
        )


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
