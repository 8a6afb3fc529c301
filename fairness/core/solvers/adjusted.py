"""A small scorecard and one cutoff: searched for on blurred decisions, and judged on real ones."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from fairness.core.arrays import Codes, Floats
from fairness.core.curves.counts import Curves
from fairness.core.goal import Goal
from fairness.core.limits import Limits
from fairness.core.policy import Policy
from fairness.core.scorecard.scale import PER_UNIT
from fairness.core.scorecard.table import POINTS_PER_UNIT
from fairness.core.solvers.binned import Binned, Rows
from fairness.core.solvers.linear_goal import LinearGoal
from fairness.core.solvers.problem import UnmetError
from fairness.core.solvers.smoothed import LARGEST, Blurred, Pressure, descend
from fairness.core.staircase import Staircase

# The width of the blur in each round, in log-odds. The first rounds only find the way, and the
# search ends after the usual number once a table meets the goal.
BLURS = (0.5, 0.4, *[0.3] * 12)
ROUGH_ROUNDS, USUAL_ROUNDS = 2, 6
# The search aims this far inside a tolerance, and inside any other bound, to survive rounding.
# After the usual rounds it aims further inside each time.
AIM, ROOM, FURTHER = 0.88, 0.002, 0.001
# A point of gap is worth at most this many points of accuracy.
STIFFNESS, DEAREST = 25.0, 3.0
# A move must gain this much for each unit of log-odds, and this many standard errors more. The
# toll halves by the time that a move is ``EASING`` long, which favours a few real ones.
TOLL, ERRORS, EASING = 1.5e-4, 0.8, 0.4
# Smaller moves are dropped, and the cutoff is tried this far either way. Both are log-odds.
SMALLEST, NEAR = 0.15, 0.15
# Among tables that miss the goal, a point of the miss is worth this many of accuracy.
WORTH = 0.5
_MOST_CUTOFFS = 200


@dataclass(frozen=True, eq=False)
class Trial:
    """A rounded table at its best cutoff. The least ``rank`` that ``harms`` nobody is the best.

    ``rates`` are the real ones at the search's own cutoff, to correct the blurred ones by.
    """

    points: Codes
    rung: int
    rates: Floats
    harms: bool
    rank: tuple[bool, bool, float]
    miss: float
    cost: float

    def beats(self, other: "Trial") -> bool:
        """Whether it is as near to the goal and as cheap, by the figures that a user is shown."""
        return not self.harms and self.miss <= other.miss and self.cost <= other.cost

    @property
    def is_enough(self) -> bool:
        """Whether it meets the goal, as far as small groups can tell."""
        return not (self.harms or self.rank[1])


def best_adjusted(rows: Rows, curves: Curves, goal: Goal, limits: Limits) -> Policy:
    """The best table found, which is empty if the best plain cutoff already meets the goal.

    It may miss the tolerance. If every table leaves a group worse off, ``UnmetError`` is raised.
    """
    binned = Binned.of(rows, list(curves.groups))
    nothing = np.zeros(binned.starts[-1], dtype=int)
    rungs, rates = binned.sweep(nothing)
    aim = LinearGoal.of(curves, goal, limits, rates)
    cutoff = rungs[aim.start] / PER_UNIT
    trials = [_tried(binned, aim, nothing, cutoff, NEAR)]
    if not trials[0].is_enough:
        trials.append(_tried(binned, aim, nothing, cutoff, np.inf))
        tables = _search(binned, aim, cutoff)
        trials += [table for table in tables if not any(plain.beats(table) for plain in trials)]
    best = min(trials, key=lambda trial: (trial.harms, trial.rank))
    if best.harms:
        raise UnmetError
    staircase = Staircase.at(best.rung / PER_UNIT)
    return Policy(everyone=staircase, goal=goal, scorecard=binned.scorecard(best.points))


def harmless_test(rows: Rows, curves: Curves) -> Callable[[Goal], bool]:
    """Tells, without a search, that a goal will not be refused: a plain cutoff harms no group."""
    binned = Binned.of(rows._replace(columns={}), list(curves.groups))
    nothing = np.zeros(0, dtype=int)
    _, rates = binned.sweep(nothing)

    def holds(goal: Goal) -> bool:
        aim = LinearGoal.of(curves, goal, Limits.of(curves, goal), rates)
        return not _tried(binned, aim, nothing, 0, np.inf).harms

    return holds


def _search(rows: Binned, aim: LinearGoal, cutoff: float) -> Iterator[Trial]:
    blurred, pressure = rows.blurred(), _pressure(aim)
    moves = np.append(-cutoff, np.zeros(blurred.spread.shape[1] - 1))
    wanted, found = pressure.bounds, False
    for turn, blur in enumerate(BLURS):
        toll = _toll(blurred, moves, blur, aim.cost + pressure.prices @ pressure.terms)
        toll *= 1 if turn < ROUGH_ROUNDS else 2 * EASING / (EASING + np.abs(moves))
        moves = descend(blurred, moves, blur=blur, cost=aim.cost, pressure=pressure, toll=toll)
        rates = blurred.rates(blurred.chances(moves, blur))
        if turn >= ROUGH_ROUNDS:
            trial = _tried(rows, aim, _rounded(blurred, moves), -moves[0], NEAR)
            yield trial
            found |= trial.is_enough
            corrected = wanted + pressure.terms @ (rates - trial.rates)
            pressure = replace(pressure, bounds=(pressure.bounds + corrected) / 2)
        if turn + 1 >= USUAL_ROUNDS:
            if found:
                return
            wanted = wanted - FURTHER * np.append(np.ones(len(aim.bounds)), [0, 0])
        pressure = replace(pressure, prices=pressure.at(rates)[1])


def _pressure(aim: LinearGoal) -> Pressure:
    """The goal's bounds, then the most and the fewest that may be selected."""
    inside = np.where(aim.is_gap, AIM * aim.bounds, aim.bounds - ROOM) + aim.noise
    bounds = np.append(inside, [aim.most, -aim.fewest])
    # Each group is in a pair with every other, and is pressed as hard however many those are.
    strength = np.append(np.where(aim.is_gap, 1 / max(len(aim.people) / 2 - 1, 1), 1), [2, 2])
    terms = np.vstack([aim.terms, aim.people, -aim.people])
    return Pressure(terms, bounds, 0 * bounds, STIFFNESS * strength, DEAREST * strength)


def _toll(rows: Blurred, moves: Floats, blur: float, worth: Floats) -> Floats:
    """It grows with the noise in a move's gain, so that pressing harder fits no more noise."""
    pulls = rows.pulls(rows.chances(moves, blur), blur, worth)
    return np.append(0, TOLL + ERRORS * np.sqrt(rows.by_move(pulls**2 * rows.repeats))[1:])


def _rounded(rows: Blurred, moves: Floats) -> Codes:
    steps = np.rint(POINTS_PER_UNIT * moves) * (np.abs(moves) >= SMALLEST)
    most = LARGEST * POINTS_PER_UNIT
    points: Codes = (rows.spread[1:] @ steps).clip(-most, most).astype(int)
    return points


def _tried(rows: Binned, aim: LinearGoal, points: Codes, cutoff: float, near: float) -> Trial:
    rungs, rates = rows.sweep(points)
    away, astray = np.abs(rungs / PER_UNIT - cutoff), aim.astray(rates)
    allowed = np.flatnonzero(astray == astray.min())
    allowed = allowed[away[allowed] <= max(near, away[allowed].min())]
    if (harmless := ~aim.harms(rates[allowed])).any():
        allowed = allowed[harmless]
    tried = allowed[:: len(allowed) // _MOST_CUTOFFS + 1]
    strict, lenient = aim.excess(rates[tried])
    price = rates[tried] @ aim.cost
    cost = price + WORTH * lenient + TOLL * np.abs(points).sum() / POINTS_PER_UNIT
    best = np.lexsort([cost, lenient > 0, strict > 0])[0]
    rank = (bool(strict[best] > 0), bool(lenient[best] > 0), float(cost[best]))
    rung, harms = int(rungs[tried[best]]), not harmless.any()
    return Trial(points, rung, rates[away.argmin()], harms, rank, strict[best], price[best])
