"""What the browser is sent once for a board: all that no drag changes. See web/types.js."""

import hashlib
import json
import math
from dataclasses import dataclass, replace
from functools import partial
from statistics import NormalDist
from typing import Any

import numpy as np

from fairness.board.board import Board
from fairness.board.crossing_marks import Mark, crossing_marks, crossing_note
from fairness.board.histograms import ScoreAxis, score_axis
from fairness.board.roc_figure import roc_figure
from fairness.core.arrays import Floats
from fairness.core.cache import cached
from fairness.core.curves.counts import Curves
from fairness.core.curves.crossings import Crossing, find_crossings
from fairness.core.curves.region import shared_region
from fairness.core.curves.thinning import evenly, merge_cutoffs, thin
from fairness.core.evidence.evaluation import evaluate_curves
from fairness.core.evidence.intervals import SMALL_GROUP, tails
from fairness.core.goal import GAP_RATES, Goal
from fairness.core.measures import MEASURES, READ_AS
from fairness.core.policy import Policy
from fairness.core.staircase import Staircase
from fairness.views.text import words
from fairness.views.text.glossary import definition
from fairness.views.text.sentences import decision_sentence

# The groups share this many cutoffs between them, within these limits for each.
ALL_CUTOFFS, FEWEST_CUTOFFS, MOST_CUTOFFS = 5000, 200, 1000
CHARTS_PER_CURVES = 4
_EXPLAINED = ("Accuracy", "Cost", "Gap", "Missed", "Wrongly flagged", "Selected")


@dataclass(frozen=True)
class ChartData:
    """The JSON, what identifies it, and the crossings that it marks, in its order."""

    json: str
    id: str
    marks: tuple[Mark, ...]

    @property
    def crossings(self) -> tuple[Crossing, ...]:
        return tuple(mark.crossing for mark in self.marks)


def chart_data(board: Board) -> ChartData:
    """Built once, and kept no longer than the curves, so that no upload outlives its visit."""
    goal = Goal(
        criterion=board.goal.criterion, fp_cost=board.goal.fp_cost, fn_cost=board.goal.fn_cost
    )
    board = replace(board, goal=goal)
    key = [value for value in vars(board).values() if not isinstance(value, Curves)]
    build = partial(_build, board)
    return cached(board.curves, "chart", tuple(key), build, keep=CHARTS_PER_CURVES)


def _build(board: Board) -> ChartData:
    curves, goal = board.curves, board.goal
    most = int(np.clip(ALL_CUTOFFS // len(curves.groups), FEWEST_CUTOFFS, MOST_CUTOFFS))
    own = {name: thin(curve, most) for name, curve in curves.groups.items()}
    usual = np.array([_usual_cutoff(board)])
    shared = merge_cutoffs([evenly(merge_cutoffs(own.values()), most), usual])
    axis, region = score_axis(curves), shared_region(curves)
    crossings = () if board.unadjusted else find_crossings(curves, goal)
    marks = crossing_marks(curves, crossings, goal)
    comparisons = math.comb(len(curves.constraining), 2) * len(GAP_RATES[goal.criterion])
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
        "fewPeople": SMALL_GROUP,
        "today": _today(board),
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
    wording, score = board.wording, "adjusted score" if board.unadjusted else "score"
    return {
        "positive": wording.positive,
        "negative": wording.negative,
        "rates": {rate: MEASURES[shown].named(wording) for rate, shown in READ_AS.items()},
        "labels": {name: measure.heading(wording) for name, measure in MEASURES.items()}
        | {"tp": wording.fill("Rightly {selected}"), "tn": wording.slots["Rightly_left"]},
        "decides": decision_sentence(wording),
        "scores": f"{score.capitalize()}s",
        "selectedIf": wording.fill("{selected} if {score}", score=score),
    }


def axis_data(board: Board, axis: ScoreAxis) -> dict[str, Any]:
    ticks = axis.ticks(lower_is_positive=board.lower_is_positive, order=board.score_order)
    return {"edges": axis.edges.tolist(), "discrete": axis.discrete, "ticks": ticks}


def group_data(board: Board, name: str, cutoffs: Floats, axis: ScoreAxis) -> dict[str, Any]:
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
        "sizes": {
            "tpr": curve.effective_positives,
            "fpr": curve.effective_negatives,
            "selection_rate": curve.effective_positives + curve.effective_negatives,
        },
        "reportedOnly": reported_only,
        "stops": {
            "cutoff": cutoffs.tolist(),
            "tp": curve.tp[vertices].tolist(),
            "fp": curve.fp[vertices].tolist(),
        },
        "bars": axis.bars(curve),
        "reach": shared_region(Curves({name: curve})).tolist()
        if reported_only and curve.has_both_outcomes
        else None,
    }


def _usual_cutoff(board: Board) -> float:
    """Today's or, on an adjusted score, even odds."""
    return 0.0 if board.unadjusted else board.baseline


def _today(board: Board) -> dict[str, Any]:
    policy = Policy(everyone=Staircase.at(board.baseline))
    today = evaluate_curves(policy, board.unadjusted or board.curves, board.goal)
    [cutoff] = board.written([_usual_cutoff(board)])
    compared = ("accuracy", "cost", "gap", "selection_rate")
    return {"cutoff": cutoff, **{measure: today.rate(measure) for measure in compared}}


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
        "detail": f"{rates}. {mark.worth}",
    }
