"""The data that the browser is sent once per board: curves, histograms, labels and the figure.

No drag changes any of it. Its type in the browser is ``ChartData``, in web/types.js.
"""

import hashlib
import json
import math
from dataclasses import dataclass, replace
from functools import partial
from statistics import NormalDist
from typing import Any

import numpy as np

from fairness.arrays import Floats
from fairness.board.board import Board
from fairness.board.policy_state import overall_precision
from fairness.board.roc_figure import Mark, crossing_marks, crossing_note, roc_figure
from fairness.metrics.crossings import Crossing, find_crossings
from fairness.metrics.curves import Curve, Curves, evenly, merge_cutoffs, thin
from fairness.metrics.evaluation import evaluate_curves
from fairness.metrics.geometry import feasible_region
from fairness.metrics.intervals import SMALL_GROUP, tails
from fairness.metrics.measures import MEASURES, READ_AS
from fairness.policy.goal import GAP_RATES, Goal
from fairness.policy.levels import Order
from fairness.policy.policy import Policy
from fairness.policy.rules import ThresholdRule
from fairness.render import words
from fairness.render.glossary import definition
from fairness.render.policy import decision_sentence
from fairness.runtime import cached

MOST_BINS = 60
MOST_TICKS = 6
# On a discrete axis of up to this many bins, every bin gets a tick.
ALL_TICKED = 12
# This share of a group may lie beyond each end of the axis, where it joins the outermost bin.
OUTLYING = 0.002

# The number of thresholds sent for all groups together, and the least and most for one group.
ALL_CUTOFFS, FEWEST_CUTOFFS, MOST_CUTOFFS = 5000, 200, 1000
CHARTS_PER_CURVES = 4
_EXPLAINED = ("Accuracy", "Cost", "Gap", "Missed", "Wrongly flagged", "Selected")


@dataclass(frozen=True, eq=False)
class ScoreAxis:
    """The bin edges that all groups' histograms share. If ``discrete``, each score has a bin."""

    edges: Floats
    discrete: bool

    def ticks(self, *, lower_is_positive: bool, order: Order = ()) -> list[tuple[float, str]]:
        """Each tick's place from 0 to 1, and its label in the user's own units."""
        bins = len(self.edges) - 1
        if self.discrete:
            at = np.arange(0, bins, 1 if bins <= ALL_TICKED else math.ceil(bins / MOST_TICKS))
            places, values = (at + 0.5) / bins, self.edges[at]
        else:
            low, high = self.edges[[0, -1]]
            values = round_steps(low, high, MOST_TICKS)
            values = values[(low <= values) & (values <= high)]
            places = (values - low) / (high - low)
        labels = words.cutoffs(
            values.tolist(), self.edges, lower_is_positive=lower_is_positive, order=order
        )
        return list(zip(places.tolist(), labels, strict=True))

    def bars(self, curve: Curve) -> dict[str, list[float]]:
        """The positives and the negatives in each bin."""
        vertices = curve.vertices(np.concatenate([[-np.inf], self.edges[1:-1], [np.inf]]))
        return {
            "positives": (curve.tp[vertices[:-1]] - curve.tp[vertices[1:]]).tolist(),
            "negatives": (curve.fp[vertices[:-1]] - curve.fp[vertices[1:]]).tolist(),
        }


def score_axis(curves: Curves) -> ScoreAxis:
    """One bin per score if there are few, or else bins with round edges."""
    groups = curves.groups.values()
    scores = merge_cutoffs(curve.cutoffs[1 : MOST_BINS + 2] for curve in groups)[::-1]
    if len(scores) <= MOST_BINS:
        return ScoreAxis(np.append(scores, scores[-1] + max(1, abs(scores[-1]))), discrete=True)
    bulk = np.concatenate([_trimmed_range(curve, OUTLYING) for curve in groups])
    if bulk.min() == bulk.max():
        bulk = np.concatenate([curve.cutoffs[[1, -1]] for curve in groups])
    return ScoreAxis(round_steps(bulk.min(), bulk.max(), MOST_BINS), discrete=False)


def _trimmed_range(curve: Curve, outlying: float) -> Floats:
    """The highest and the lowest score, once this share of people is cut from each end."""
    ranks = curve.people * np.array([outlying, 1 - outlying])
    ends: Floats = curve.cutoffs[np.searchsorted(curve.tp + curve.fp, ranks)]
    return ends


def round_steps(low: float, high: float, most: int) -> Floats:
    """Multiples of 1, 2 or 5 times a power of ten that span the range in about this many steps."""
    span = max(high - low, 1e-300)  # any narrower, and the step would round to 0
    power = math.floor(math.log10(span / most))
    step = next(s * 10.0**power for s in (1, 2, 5, 10) if s * 10.0**power * most >= span)
    multiples = range(math.floor(low / step), math.ceil(high / step) + 1)
    return np.array([round(multiple * step, -power) for multiple in multiples])


@dataclass(frozen=True)
class ChartData:
    """The chart's JSON, its SHA-256, and its marks in the order that the browser indexes them."""

    json: str
    id: str
    marks: tuple[Mark, ...]

    @property
    def crossings(self) -> tuple[Crossing, ...]:
        return tuple(mark.crossing for mark in self.marks)

    @property
    def has_useful_crossing(self) -> bool:
        """Whether all groups share a crossing that keeps most of the score's value."""
        return any(mark.useful and mark.crossing.shared_by_all for mark in self.marks)


def chart_data(board: Board) -> ChartData:
    """The board's data, cached on its curves so that it is freed together with an upload."""
    # Only the criterion and the costs affect the chart, so the rest stays out of the key.
    goal = Goal(
        criterion=board.goal.criterion, fp_cost=board.goal.fp_cost, fn_cost=board.goal.fn_cost
    )
    board = replace(board, goal=goal)
    key = [value for value in vars(board).values() if not isinstance(value, Curves | np.ndarray)]
    build = partial(_build, board)
    return cached(board.curves, "chart", tuple(key), build, keep=CHARTS_PER_CURVES)


def _build(board: Board) -> ChartData:
    curves, goal = board.curves, board.goal
    most = int(np.clip(ALL_CUTOFFS // len(curves.groups), FEWEST_CUTOFFS, MOST_CUTOFFS))
    own = {name: board.rounded(thin(curve, most)) for name, curve in curves.groups.items()}
    default = board.rounded(np.array([_default_cutoff(board)]))
    shared = merge_cutoffs([evenly(merge_cutoffs(own.values()), most), default])
    axis, region = score_axis(curves), feasible_region(curves)
    crossings = () if board.unadjusted else find_crossings(curves, goal)
    marks = crossing_marks(curves, crossings, goal)
    sizes = [_sizes(curve) for curve in curves.constraining.values()]
    measured = (sum(each[rate] > 0 for each in sizes) for rate in GAP_RATES[goal.criterion])
    comparisons = sum(math.comb(groups, 2) for groups in measured)
    content = {
        "groups": [
            group_data(board, name, merge_cutoffs([own[name], shared]), axis) for name in own
        ],
        "sharedCutoffs": shared.tolist(),
        "axis": axis_data(board, axis),
        "sign": -1 if board.lower_is_positive else 1,
        "scoreOrder": list(board.score_order),
        "words": _words(board),
        "glossary": dict(definition(term, board.wording) for term in _EXPLAINED),
        "shares": {
            name: {"part": measure.part.split(), "whole": measure.whole.split()}
            for name, measure in MEASURES.items()
            if measure.part
        },
        "gapRates": GAP_RATES[goal.criterion],
        "harm": "tpr" if board.wording.selected_is_good else "fpr",
        "sureness": -NormalDist().inv_cdf(tails(comparisons)[0]),
        "costs": {"fp": goal.fp_cost, "fn": goal.fn_cost},
        "priced": goal.is_priced,
        "rare": board.rare,
        "fewPeople": SMALL_GROUP,
        "today": _baseline_figures(board),
        "region": region.tolist(),
        "crossings": [crossing_data(board, mark) for mark in marks],
        "crossingNote": crossing_note(curves, crossings, marks),
        "figure": roc_figure(board, own, region, marks),
    }
    text = json.dumps(content, allow_nan=False, separators=(",", ":"))
    digest = hashlib.sha256(text.encode()).hexdigest()
    return ChartData(text, digest, tuple(marks))


def _words(board: Board) -> dict[str, Any]:
    """The labels that the browser builds its own text from, in the user's words."""
    wording, score = board.wording, "adjusted log-odds" if board.unadjusted else "score"
    return {
        "positive": wording.positive,
        "negative": wording.negative,
        "rates": {rate: MEASURES[shown].named(wording) for rate, shown in READ_AS.items()},
        "labels": {name: measure.heading(wording) for name, measure in MEASURES.items()}
        | {"tp": wording.fill("Rightly {selected}"), "tn": wording.slots["Rightly_left"]},
        "caught": wording.slots["Caught"],
        "right": wording.fill("Right when {selected}"),
        "decides": decision_sentence(wording),
        "criterion": _criterion_sentence(board),
        "scores": "Adjusted log-odds" if board.unadjusted else "Scores",
        "selectedIf": wording.fill("{selected} if {score}", score=score),
    }


def _criterion_sentence(board: Board) -> list[str]:
    """The criterion's name, and the rest of a sentence that defines it."""
    criterion = board.goal.criterion if board.goal.constrained_rates else "equalized-odds"
    rates = " and ".join(MEASURES[READ_AS[r]].named(board.wording) for r in GAP_RATES[criterion])
    name = criterion.replace("-", " ").capitalize()
    return [name, f" asks that every group be {rates} equally often."]


def axis_data(board: Board, axis: ScoreAxis) -> dict[str, Any]:
    ticks = axis.ticks(lower_is_positive=board.lower_is_positive, order=board.score_order)
    return {"edges": axis.edges.tolist(), "discrete": axis.discrete, "ticks": ticks}


def group_data(board: Board, name: str, cutoffs: Floats, axis: ScoreAxis) -> dict[str, Any]:
    """One group's style, its confusion counts at each of these thresholds, and its histogram."""
    curve, style = board.curves.groups[name], board.styles[name]
    vertices = curve.vertices(cutoffs)
    reported_only = name in board.curves.reported_only
    return {
        "name": name,
        "members": board.wording.members(name),
        "colour": style.colour,
        "glyph": style.glyph,
        "positives": curve.positives,
        "negatives": curve.negatives,
        "sizes": _sizes(curve),
        "reportedOnly": reported_only,
        "stops": {
            "cutoff": cutoffs.tolist(),
            "tp": curve.tp[vertices].tolist(),
            "fp": curve.fp[vertices].tolist(),
        },
        "bars": axis.bars(curve),
        "reach": feasible_region(Curves({name: curve})).tolist()
        if reported_only and curve.has_both_outcomes
        else None,
    }


def _default_cutoff(board: Board) -> float:
    """The baseline threshold or, on an adjusted score, log-odds of 0."""
    return 0.0 if board.unadjusted else board.baseline


def _baseline_figures(board: Board) -> dict[str, Any]:
    policy = Policy(everyone=ThresholdRule.at(board.baseline))
    today = evaluate_curves(policy, board.unadjusted or board.curves, board.goal)
    [cutoff] = board.cutoff_labels([_default_cutoff(board)])
    compared = ("accuracy", "cost", "gap", "selection_rate", "tpr")
    figures = {measure: today.rate(measure) for measure in compared}
    return {"cutoff": cutoff, "precision": overall_precision(today), **figures}


def crossing_data(board: Board, mark: Mark) -> dict[str, Any]:
    crossing = mark.crossing
    many = len(board.curves.groups) > 2
    label = f"{words.listed(crossing.groups)}: accuracy" if many else "Accuracy"
    rates = board.wording.fill(
        "{fnr} {missed}, {fpr} {wrongly_flagged}",
        fnr=words.figure(crossing, "missed"),
        fpr=words.percent(crossing.fpr),
    )
    return {
        "at": [crossing.fpr, crossing.tpr],
        "label": f"{label} {words.percent(crossing.accuracy)}",
        "detail": f"{rates}. {mark.description}",
    }


def _sizes(curve: Curve) -> dict[str, float]:
    """The effective number of people behind each rate."""
    positives, negatives = curve.sizes
    return {"tpr": positives, "fpr": negatives, "selection_rate": positives + negatives}
