"""Board data that is safe to share: counts are pooled, so that no individual can be read off.

Counts at every cutoff would list a group's people by score and outcome. Here a group is counted
only at round cutoffs with several of its people between them. Those counts are exact, and the
curves and histograms are drawn from them alone.
"""

import json
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fairness.arrays import Floats
from fairness.board.board import Board
from fairness.board.chart_data import (
    MOST_BINS,
    ScoreAxis,
    axis_data,
    chart_data,
    crossing_data,
    group_data,
    round_steps,
    score_axis,
)
from fairness.board.policy_state import rules, useful_limits
from fairness.board.roc_figure import Mark, roc_figure
from fairness.metrics.curves import Curve, Curves, thin
from fairness.metrics.geometry import feasible_region, rule_near
from fairness.metrics.intervals import SMALL_GROUP
from fairness.policy.policy import Policy

# At least this many of a group's people lie between two of its published thresholds.
POOLED = 10
# To bound the file's size: thresholds in all, thresholds per group, and rules for crossings.
_ALL_CUTOFFS, _MOST_CUTOFFS, _ALL_CROSSING_RULES = 3000, 1000, 400
# The number of steps in the finer grid of round thresholds.
_ROUND_CUTOFFS = 100
_WITHHELD = "too few people to show"


def withheld(curves: Curves) -> list[str]:
    """The groups so small that nothing but their totals under each policy is given."""
    return [name for name, curve in curves.groups.items() if curve.headcount < SMALL_GROUP]


def coarse_chart(board: Board, policies: Sequence[Policy]) -> dict[str, Any]:
    """``Prepared`` in web/offline.js. A handle can also rest at these policies' plain cutoffs."""
    exact, hidden, axis = chart_data(board), withheld(board.curves), _axis(board)
    cutoffs = _cutoffs(board, policies, axis)
    pooled = replace(board, curves=_pooled(board.curves, cutoffs))
    drawn = _drawn(pooled, hidden)
    marks = [mark for mark in exact.marks if not set(mark.crossing.groups) & set(hidden)]
    marks = [
        _placed_on(pooled.curves, mark) for mark in marks[: _ALL_CROSSING_RULES // len(cutoffs)]
    ]
    region = feasible_region(drawn.curves)
    figure = roc_figure(drawn, cutoffs, region, marks)
    # Confidence bands need unpooled counts, and the shared region is too large if it omits a group.
    left_out = {"bands", *(["region"] if set(hidden) - board.curves.reported_only else [])}
    figure["data"] = [trace for trace in figure["data"] if trace.get("meta") not in left_out]
    chart = json.loads(exact.json) | {
        "groups": [
            group_data(pooled, name, own, axis)
            | {"bars": _bars(pooled.curves.groups[name], axis), "withheld": name in hidden}
            for name, own in cutoffs.items()
        ],
        "sharedCutoffs": next(iter(cutoffs.values())).tolist() if board.unadjusted else [],
        "axis": axis_data(board, axis),
        "region": region.tolist(),
        "crossings": [crossing_data(board, mark) for mark in marks],
        "figure": figure,
    }
    return {
        "id": exact.id,
        "chart": chart,
        "useful": useful_limits(board),
        "crossings": [
            coarse_rules(board, _policy_near(board, drawn.curves, mark)) for mark in marks
        ],
        "points": [],
    }


def coarse_rules(board: Board, policy: Policy) -> list[dict[str, Any]]:
    """Each group's rule and exact totals, without the counts at a lottery's steps.

    A rule made for a very small group is left out, since its cutoffs are its people's scores.
    """
    hidden = withheld(board.curves) if policy.uses_group else []
    listed = rules(board, policy)
    for name, rule in zip(board.curves.groups, listed, strict=True):
        if name in hidden:
            rule |= {"steps": None, "inLottery": None, "sentence": _WITHHELD}
            continue
        if policy.rule_of(name).has_lottery:
            for step in rule["steps"]:
                del step["tp"], step["fp"]
    return listed


def _axis(board: Board) -> ScoreAxis:
    """The histograms' axis. A bin per score is kept only if many people share each score."""
    axis = score_axis(board.curves)
    scores = axis.edges[:-1]
    people = sum(curve.headcount for curve in board.curves.groups.values())
    if not axis.discrete or board.score_order or len(scores) <= max(people / POOLED, 1):
        return axis
    return ScoreAxis(round_steps(scores[0], scores[-1], MOST_BINS), discrete=False)


def _cutoffs(board: Board, policies: Sequence[Policy], axis: ScoreAxis) -> dict[str, Floats]:
    """Each group's published thresholds, descending. On an adjusted score all have the same."""
    groups, hidden = board.curves.groups, withheld(board.curves)
    most = min(_ALL_CUTOFFS // len(groups), _MOST_CUTOFFS)
    lowest = min(float(curve.cutoffs[-1]) for curve in groups.values())
    floor = lowest if axis.discrete else round_steps(lowest, axis.edges[-1], MOST_BINS)[0]

    def spaced(name: str, curves: Sequence[Curve]) -> Floats:
        plain = [policy for policy in policies if not policy.rule_of(name).has_lottery]
        own = np.concatenate([[floor], *(each.rule_of(name).cutoffs for each in plain)])
        fixed = np.unique(board.rounded(own[np.isfinite(own)]))
        return _spaced(curves, fixed, board.rounded(_candidates(groups[name], axis, most)))

    if board.unadjusted:
        return dict.fromkeys(groups, spaced(next(iter(groups)), list(groups.values())))
    return {
        name: np.array([floor]) if name in hidden else spaced(name, [curve])
        for name, curve in groups.items()
    }


def _candidates(curve: Curve, axis: ScoreAxis, most: int) -> Floats:
    """Thresholds that could be published, roundest first. None is one person's exact score."""
    if axis.discrete:
        return axis.edges[:-1]
    low, high = axis.edges[[0, -1]]
    grids = [round_steps(low, high, steps) for steps in (10, min(most, _ROUND_CUTOFFS))]
    wanted = int(min(most, 2 * curve.headcount / POOLED))
    is_thinned = 2 < wanted < len(curve.cutoffs) - 1
    return np.concatenate([*grids, thin(curve, wanted)[:-1] if is_thinned else []])


def _spaced(curves: Sequence[Curve], fixed: Floats, candidates: Floats) -> Floats:
    """The fixed thresholds, and each candidate ``POOLED`` people or more from its neighbours."""
    cutoffs = np.concatenate([[np.inf, -np.inf], fixed, candidates])
    vertices = [curve.vertices(cutoffs) for curve in curves]
    kept = sorted(range(len(fixed) + 2), key=cutoffs.__getitem__)
    for index in range(len(kept), len(cutoffs)):
        at = bisect_left(kept, cutoffs[index], key=cutoffs.__getitem__)
        if all(
            curve.spans(own[higher], own[lower], POOLED)
            for curve, own in zip(curves, vertices, strict=True)
            for lower, higher in ((kept[at - 1], index), (index, kept[at]))
        ):
            kept.insert(at, index)
    return cutoffs[kept[-2:0:-1]]


def _pooled(curves: Curves, cutoffs: dict[str, Floats]) -> Curves:
    """The curves with vertices at these thresholds only."""

    def pooled(curve: Curve, own: Floats) -> Curve:
        own = np.append(np.inf, own)
        vertices, first = np.unique(curve.vertices(own), return_index=True)
        return Curve(own[first], curve.tp[vertices], curve.fp[vertices], *curve.sizes)

    groups = {name: pooled(curve, cutoffs[name]) for name, curve in curves.groups.items()}
    return replace(curves, groups=groups)


def _drawn(pooled: Board, hidden: Sequence[str]) -> Board:
    """The board without withheld groups, and without the unadjusted curves, which are exact."""
    groups = {name: c for name, c in pooled.curves.groups.items() if name not in hidden}
    return replace(pooled, curves=replace(pooled.curves, groups=groups), unadjusted=None)


def _bars(curve: Curve, axis: ScoreAxis) -> dict[str, list[float]]:
    """A histogram from pooled counts, spreading people evenly between adjacent thresholds."""
    low, high = axis.edges[[0, -1]]
    places = np.append(curve.cutoffs[:0:-1].clip(low, high), high)

    def spread(counts: Floats) -> list[float]:
        above = [counts[-1], *np.interp(axis.edges[1:-1], places, counts[::-1]), 0]
        return [float(f"{abs(people):.4g}") for people in np.diff(above)]

    return {"positives": spread(curve.tp), "negatives": spread(curve.fp)}


def _placed_on(curves: Curves, mark: Mark) -> Mark:
    """The same crossing, placed on these curves."""
    crossing = mark.crossing
    along = (curves.groups[name].points().sum(axis=1) for name in crossing.groups)
    first, second = (
        float(np.interp(crossing.fpr + crossing.tpr, each, np.arange(len(each)))) for each in along
    )
    return replace(mark, crossing=replace(crossing, positions=(first, second)))


def _policy_near(board: Board, drawn: Curves, mark: Mark) -> Policy:
    """The policy nearest to a crossing's rates that uses only the published thresholds."""
    rates = mark.crossing.fpr, mark.crossing.tpr
    curves = {**board.curves.groups, **drawn.groups}
    return Policy({name: rule_near(curve, *rates) for name, curve in curves.items()})
