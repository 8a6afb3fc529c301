"""The ROC chart that the handles move over, with the crossings that are marked on it.

The figure is built as plain dictionaries, because Plotly's validation is slow. A trace's ``meta``
names its layer, which the page may hide.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from fairness.arrays import Floats
from fairness.board.board import Board
from fairness.metrics.crossings import CLUMP_RADIUS, Clump, Crossing, merge_clumps
from fairness.metrics.curves import Curve, Curves, thin
from fairness.metrics.noise import confidence_band, significant_crossings
from fairness.policy.goal import Goal
from fairness.render import words
from fairness.render.figures.chart import PLOTLY_CONFIG, label, literal
from fairness.render.palette import ACCENT, GRID, NEUTRAL, translucent
from fairness.solve.advice import most_useful_cost

# Ten groups' curves cross hundreds of times, so the clustering radius grows by this factor until
# no more than this many marks are left.
MOST_MARKS = 30
CLUMP_GROWTH = 1.5
# A useful crossing keeps this share of an unconstrained policy's gain over a constant decision.
USEFUL_GAIN = 0.5

Trace = dict[str, Any]

_CLEAR = "rgba(0, 0, 0, 0)"
_DECIMALS = 6
# With more curves than this, lines are thinner and bands fainter.
_FEW_CURVES = 5
_LONGEST_NAME = 40
# Up to this many vertices are drawn as dots, to show where the curve's handle can rest.
_MOST_DOTS = 25
_FAINT_CUTOFFS = 200
# A point is near a corner of the chart if both its rates are within this of 0, or of 1.
_CORNER = 0.25


@dataclass(frozen=True)
class Mark:
    """One marker on the chart, at the cheapest of ``size`` nearby crossings of ROC curves.

    ``real`` means that sampling noise cannot explain all of them. ``useful`` means that it keeps
    ``USEFUL_GAIN`` of the score's value.
    """

    crossing: Crossing
    size: int
    real: bool
    useful: bool

    @property
    def is_notable(self) -> bool:
        return self.real and self.useful

    @property
    def description(self) -> str:
        if not self.useful:
            return "Gives up most of the score’s value"
        return "The order really changes here" if self.real else "Noise could explain it"


def crossing_marks(curves: Curves, crossings: Sequence[Crossing], goal: Goal) -> list[Mark]:
    """One mark for each cluster of nearby crossings, cheapest first."""
    clumps, radius = merge_clumps(crossings, CLUMP_RADIUS, MOST_MARKS, CLUMP_GROWTH)
    real = compress(crossings, significant_crossings(curves, crossings))
    with_real = {_clump_of(crossing, clumps, radius) for crossing in real}
    return [
        Mark(
            *clump,
            index in with_real,
            clump.crossing.cost <= most_useful_cost(curves, goal, USEFUL_GAIN),
        )
        for index, clump in enumerate(clumps)
    ]


def crossing_note(curves: Curves, crossings: Sequence[Crossing], marks: Sequence[Mark]) -> str:
    """Whether the curves cross, and whether that means anything."""
    drawn = sum(curve.has_both_outcomes for curve in curves.constraining.values())
    if drawn < 2:
        return "Fewer than two groups in the gap have a curve, so nothing crosses."
    if not crossings:
        return "The curves do not cross, so only a lottery can give the groups the same rates."
    count = "once" if len(crossings) == 1 else f"{words.number(len(crossings))} times"
    shared = next((crossing for crossing in crossings if crossing.shared_by_all), None)
    if shared is None:
        return f"The {drawn} curves share no point, though pairs of them meet {count}."
    if drawn > 2:
        accuracy = words.percent(shared.accuracy)
        return f"Pairs of curves meet {count}. Where all {drawn} do, accuracy is {accuracy}."
    is_useful = any(mark.useful for mark in marks)
    if not is_useful and all(map(_is_in_corner, crossings)):
        return (
            "No crossing is useful here: the curves meet only near the corners, where a cutoff "
            "selects few people or most of them."
        )
    use = "" if is_useful else " Each crossing gives up most of the score’s value."
    if not (real := sum(mark.real for mark in marks)):
        return f"The curves meet {count}, which noise alone could explain.{use}"
    places = "one place" if real == 1 else f"{real} places"
    return f"The curves meet {count}, and really change order in {places}.{use}"


def _is_in_corner(crossing: Crossing) -> bool:
    rates = (crossing.fpr, crossing.tpr)
    return max(rates) < _CORNER or min(rates) > 1 - _CORNER


def _clump_of(crossing: Crossing, clumps: Sequence[Clump], radius: float) -> int:
    """The index of the first clump within ``radius``, which is how ``merge_clumps`` assigns."""
    point = complex(crossing.fpr, crossing.tpr)
    distances = [abs(complex(c.fpr, c.tpr) - point) for c, _ in clumps]
    return min(range(len(clumps)), key=lambda index: max(distances[index], radius))


def roc_figure(
    board: Board, cutoffs: Mapping[str, Floats], region: Floats, marks: Sequence[Mark]
) -> dict[str, Any]:
    """The shared region, each group's ROC curve at its ``cutoffs``, and the crossings on top."""
    drawn = {name: c for name, c in board.curves.groups.items() if c.has_both_outcomes}
    styles, few = board.styles, len(drawn) <= _FEW_CURVES
    data = [
        _region(region),
        _line(np.array([[0, 0], [1, 1]]), line={"color": NEUTRAL, "width": 1, "dash": "dot"}),
        *(_band(curve, styles[name].colour, few=few) for name, curve in drawn.items()),
        *_unadjusted(board, list(drawn)),
        *(_curve(board, name, cutoffs[name], few=few) for name in drawn),
        *_crossings(board, marks),
    ]
    return {"data": data, "layout": _layout(board), "config": PLOTLY_CONFIG | {"showTips": False}}


def _layout(board: Board) -> dict[str, Any]:
    def axis(slot: str, term: str) -> dict[str, Any]:
        title = f"{literal(board.wording.slots[slot])} ({term})"
        return {
            "title": {"text": title, "standoff": 6},
            "range": [-0.03, 1.03],
            "tickformat": ".3~%",
            "nticks": 7,
            "gridcolor": GRID,
            "zeroline": False,
        }

    return {
        "xaxis": axis("Wrongly_flagged", "false positive rate"),
        "yaxis": axis("Caught", "true positive rate"),
        "paper_bgcolor": _CLEAR,
        "plot_bgcolor": _CLEAR,
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "#262b38", "font": {"color": "#ffffff"}, "align": "left"},
        "showlegend": True,
        "legend": {
            "x": 0.98,
            "y": 0.04,
            "xanchor": "right",
            "yanchor": "bottom",
            "traceorder": "reversed",
            "itemclick": False,
            "itemdoubleclick": False,
        },
    }


def _line(points: Floats, **style: Any) -> Trace:
    x, y = points.round(_DECIMALS).T.tolist()
    return {"x": x, "y": y, "mode": "lines", "hoverinfo": "skip", "showlegend": False, **style}


def _area(points: Floats, colour: str, **style: Any) -> Trace:
    return _line(points, fill="toself", fillcolor=colour, line={"width": 0}, **style)


def _region(region: Floats) -> Trace:
    name = "Equal rates are possible here<br>(feasible region)"
    return _area(region, translucent(ACCENT, 0.16), meta="region", name=name, showlegend=True)


def _band(curve: Curve, colour: str, *, few: bool) -> Trace:
    outline = np.column_stack(confidence_band(curve))
    return _area(outline, translucent(colour, 0.2 if few else 0.09), meta="bands", visible=False)


def _curve(board: Board, name: str, cutoffs: Floats, *, few: bool) -> Trace:
    curve, style = board.curves.groups[name], board.styles[name]
    dash = "dash" if name in board.curves.reported_only else "solid"
    return _line(
        curve.points(np.union1d(0, curve.vertices(cutoffs))),
        meta="curves",
        name=literal(name),
        mode="lines+markers" if len(curve.cutoffs) <= _MOST_DOTS else "lines",
        line={"color": style.colour, "width": 2.4 if few else 1.5, "dash": dash},
        marker={"symbol": style.marker, "size": 6},
    )


def _unadjusted(board: Board, names: Sequence[str]) -> list[Trace]:
    """Faint curves of the original score, each with a ring at the baseline threshold."""
    if board.unadjusted is None:
        return []
    traces = []
    for name in names:
        curve, style = board.unadjusted.groups[name], board.styles[name]
        points = curve.points(np.union1d(0, curve.vertices(thin(curve, _FAINT_CUTOFFS))))
        ring = {"symbol": f"{style.marker}-open", "color": style.colour, "size": 9}
        traces += [
            _line(points, line={"color": translucent(style.colour, 0.35), "width": 1.2}),
            _line(
                curve.points(curve.vertices(np.array([board.baseline]))),
                mode="markers",
                marker=ring,
            ),
        ]
    look = {
        "line": {"color": NEUTRAL, "width": 1.2},
        "marker": {"symbol": "circle-open", "size": 9},
    }
    key = {"x": [None], "y": [None], "mode": "lines+markers", "name": "Today, before adjusting"}
    return [*traces, key | look]


def _crossings(board: Board, marks: Sequence[Mark]) -> list[Trace]:
    """Markers for the crossings: coloured if notable, grey and hollow if not."""
    has_star = any(
        best.useful and (best.real or (board.stars_any_crossing and best.crossing.shared_by_all))
        for best in marks[:1]
    )
    starred = [0] if has_star else []
    others = range(len(starred), len(marks))
    solid, faint = (
        [i for i in others if marks[i].is_notable == notable] for notable in (True, False)
    )
    best = "Cheapest crossing" if board.goal.is_priced else "Most accurate crossing"
    kinds = [
        ("Crossing: two groups’ rates match", "circle-open", 8, NEUTRAL, faint),
        ("Useful crossing, beyond noise", "circle", 10, ACCENT, solid),
        (best, "star", 15, ACCENT, starred),
    ]
    return [
        {
            "meta": "crossings",
            "name": name,
            "x": [marks[index].crossing.fpr for index in indices],
            "y": [marks[index].crossing.tpr for index in indices],
            "customdata": indices,
            "hovertext": [_hover(board, marks[index]) for index in indices],
            "hoverinfo": "text",
            "mode": "markers",
            "marker": {
                "symbol": symbol,
                "size": size,
                "color": colour,
                "line": {"width": 1.6, "color": colour},
            },
        }
        for name, symbol, size, colour, indices in kinds
        if indices
    ]


def _hover(board: Board, mark: Mark) -> str:
    crossing = mark.crossing
    rates = board.wording.fill(
        "{Missed} {fnr}, {wrongly_flagged} {fpr}",
        fnr=words.figure(crossing, "missed"),
        fpr=words.percent(crossing.fpr),
    )
    lines = [
        f"<b>Accuracy {literal(words.percent(crossing.accuracy))}</b>"
        + (f", cost {words.number(crossing.cost, 3)}" if board.goal.is_priced else ""),
        literal(rates),
    ]
    for name, position in zip(crossing.groups, crossing.positions, strict=True):
        cutoff = float(board.curves.groups[name].cutoffs[max(round(position), 1)])
        [shown] = board.cutoff_labels([cutoff])
        lines.append(f"{label(name, _LONGEST_NAME)}: cutoff near {literal(shown)}")
    if mark.size > 1:
        lines.append(f"The best of {words.number(mark.size)} crossings close together")
    return "<br>".join([*lines, mark.description, "<i>Click to adopt</i>"])
