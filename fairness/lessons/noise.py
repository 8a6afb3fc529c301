"""Two groups drawn from one population, whose every crossing and gap is therefore noise."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fairness.board.board import Board
from fairness.core.arrays import Floats
from fairness.core.curves.crossings import find_crossings
from fairness.core.goal import Goal
from fairness.data.source import Simulated, SimulatedGroup
from fairness.lessons.challenge import GAP, Challenge, at_least
from fairness.lessons.lesson import Lesson, Panel, one_cutoff
from fairness.lessons.simulated import simulated_board
from fairness.views.text.words import number, points

SAMPLES = 20

_GROUP = SimulatedGroup(200, 0.4, 0.8)
# Scores are rounded to these, so that every sample's gap can be looked up at any cutoff.
_CUTOFFS = np.arange(102) / 100
# The challenge is met at this many consecutive thresholds, so that a drag can hit one.
_TARGET_WIDTH = 5


@cache
def noise(sample: int) -> Lesson:
    board = _board(sample)
    gaps = np.array([_gaps(_board(each)) for each in range(SAMPLES)])
    typical = float(np.median(gaps[:, np.searchsorted(_CUTOFFS, board.baseline)]))
    meetings = len(find_crossings(board.curves, Goal()))
    strip = {"cutoffs": _CUTOFFS.tolist(), "gaps": gaps.round(5).tolist(), "shown": sample}
    middling = np.abs(_CUTOFFS - board.baseline) <= 0.15
    return Lesson(
        f"Simulated: sample {sample + 1} of {SAMPLES}",
        (
            f"These two groups of {number(_GROUP.size)} come from the very same population. In "
            "truth they have one curve, and any shared cutoff is perfectly fair.",
            "But a sample is not the truth. In this one the curves meet "
            f"{'once' if meetings == 1 else f'{meetings} times'}, and gaps open and close as you "
            "drag. Draw a new sample, and they turn up somewhere else.",
        ),
        _look_unfair(gaps[sample]),
        f"At a cutoff of {board.baseline:g}, this fair test typically shows a gap of "
        f"{points(typical)}, and hunting finds more. So judge a policy on **held-out** people, "
        "and read the interval around its gap.",
        board,
        start=one_cutoff(_CUTOFFS[middling][gaps[sample, middling].argmin()]),
        move="all",
        show=("roc", "crossings", "bands", "rates"),
        panels=(Panel("samples", strip),),
    )


def _look_unfair(gaps: Floats) -> Challenge:
    least = sliding_window_view(gaps, _TARGET_WIDTH).min(axis=1)
    return Challenge(
        "Find a cutoff that makes this fair test look unfair. Then draw a new sample.",
        (at_least(GAP, least.max()),),
        one_cutoff(_CUTOFFS[least.argmax() + _TARGET_WIDTH // 2]),
    )


@cache
def _board(sample: int) -> Board:
    return simulated_board(Simulated((_GROUP, _GROUP), seed=sample + 1), digits=2)


def _gaps(board: Board) -> Floats:
    """The gap of equalized odds at each of the cutoffs."""
    first, second = (c.points(c.vertices(_CUTOFFS)) for c in board.curves.groups.values())
    gaps: Floats = np.abs(first - second).max(axis=1)
    return gaps
