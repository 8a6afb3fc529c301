"""Cumulative counts per group at each cutoff. The solvers need nothing else."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fairness.core.arrays import Codes, Flags, Floats, rows_of_each
from fairness.core.cache import cached
from fairness.core.curves.hull import Hull, find_hull
from fairness.core.goal import Rate
from fairness.core.measures import Counts
from fairness.core.precision import count_below
from fairness.core.sampling import Sampling, Scatter, kish_size
from fairness.core.staircase import Staircase, Step

MAX_GROUPS = 50

# A share of a mix below this is rounding error, not a lottery.
NEGLIGIBLE_SHARE = 1e-12


@dataclass(frozen=True, eq=False)
class Curve:
    """One group's ROC polyline, in people.

    Vertex ``i`` selects everyone with ``score >= cutoffs[i]``. Vertex 0 has the cutoff ``inf`` and
    selects nobody; the others are the distinct scores, falling, so the last selects everybody.
    The effective sizes are the most that intervals count: people, or Kish's size under survey
    weights. Weighted or repeated rows may count for less, which depends on who is selected. So
    their ``sampling`` is kept, from the highest score down, with the ``rows`` at each score.
    """

    cutoffs: Floats
    tp: Floats
    fp: Floats
    effective_positives: float
    effective_negatives: float
    sampling: Sampling | None = None
    rows: Codes | None = None

    @property
    def positives(self) -> float:
        return float(self.tp[-1])

    @property
    def negatives(self) -> float:
        return float(self.fp[-1])

    @property
    def people(self) -> float:
        return self.positives + self.negatives

    @property
    def has_both_outcomes(self) -> bool:
        return self.positives > 0 and self.negatives > 0

    @cached_property
    def auc(self) -> float | None:
        """The area under the curve; None for a group with one outcome."""
        if not self.has_both_outcomes:
            return None
        widths = np.diff(self.fp)
        area = np.einsum("i,i", widths, self.tp[1:]) + np.einsum("i,i", widths, self.tp[:-1])
        return float(area) / (2 * self.positives * self.negatives)

    @cached_property
    def hull(self) -> Hull:
        return find_hull(self.fp, self.tp)

    def points(self, vertices: Codes | slice = slice(None)) -> Floats:
        """Rows of (fpr, tpr). An undefined rate reads 0 here, which keeps the geometry whole."""
        return np.column_stack(
            [self.fp[vertices] / (self.negatives or 1), self.tp[vertices] / (self.positives or 1)]
        )

    def rate(self, rate: Rate, fp: Floats, tp: Floats) -> Floats | None:
        """A rate at some counts of false and true positives; None where it is undefined."""
        if rate == "selection_rate":
            return (fp + tp) / self.people
        part, whole = (tp, self.positives) if rate == "tpr" else (fp, self.negatives)
        return part / whole if whole > 0 else None

    def vertices(self, cutoffs: Floats) -> Codes:
        """The vertex that selects the same people as each cutoff."""
        return len(self.cutoffs) - 1 - count_below(self.cutoffs[::-1], cutoffs)

    def selected(self, staircase: Staircase) -> tuple[float, float]:
        """The expected true and false positives under a staircase."""
        vertices = self.vertices(staircase.cutoffs)
        rises = np.diff(staircase.chances, prepend=0.0)
        tp, fp = float(rises @ self.tp[vertices]), float(rises @ self.fp[vertices])
        return min(tp, self.positives), min(fp, self.negatives)

    def scatter(self, staircase: Staircase) -> Scatter | None:
        """How the counts vary between people. None where every row is an equal, separate person."""
        if self.sampling is None:
            return None

        def compute() -> Scatter | None:
            return self.scatter_at(staircase.chance(self.cutoffs[1:]))

        return cached(self, "scatter", staircase, compute, keep=64)

    def scatter_at(self, chances: Floats) -> Scatter | None:
        """The same for any chance at each distinct score, from the highest down."""
        if self.sampling is None or self.rows is None:
            return None
        return self.sampling.scatter(np.repeat(chances, self.rows))

    def in_lottery(self, staircase: Staircase) -> float:
        """How many people have a chance strictly between 0 and 1."""
        if not staircase.has_lottery:
            return 0.0
        first, last = staircase.steps[0], staircase.steps[-1]
        ends = self.vertices(np.array([first.cutoff, last.cutoff if last.chance == 1 else np.inf]))
        possible, certain = self.tp[ends] + self.fp[ends]
        return float(possible - certain)

    def mix(self, shares: Mapping[int, float]) -> Staircase:
        """The staircase that uses each vertex for its share of the time.

        The last vertex means everybody, so its step also covers lower scores not yet seen.
        """
        used = sorted((v, share) for v, share in shares.items() if share > NEGLIGIBLE_SHARE)
        total = math.fsum(share for _, share in used)
        steps = [
            Step(
                -math.inf if vertex == len(self.cutoffs) - 1 else float(self.cutoffs[vertex]),
                math.fsum(share for _, share in used[rank:]) / total,
            )
            for rank, (vertex, _) in enumerate(used)
            if vertex > 0
        ]
        return Staircase(tuple(reversed(steps)))

    def staircase_at(self, position: float) -> Staircase:
        """The staircase at a point on the polyline: 3.25 is a quarter of the way from 3 to 4."""
        vertex = math.floor(position)
        beyond = position - vertex
        return self.mix({vertex: 1 - beyond, vertex + 1: beyond})


@dataclass(frozen=True)
class Today:
    """What the cutoff in use does to each group, and whether people want to be selected."""

    groups: Mapping[str, Counts]
    selected_is_good: bool

    @property
    def selection_rate(self) -> float:
        selected = math.fsum(group.tp + group.fp for group in self.groups.values())
        return selected / math.fsum(group.total("tp fp fn tn") for group in self.groups.values())


@dataclass(frozen=True, eq=False)
class Curves:
    """Every group's curve. Groups in ``reported_only`` are left out of gaps and constraints."""

    groups: Mapping[str, Curve]
    reported_only: frozenset[str] = frozenset()
    today: Today | None = None

    def with_today(self, cutoff: float, selected_is_good: bool = True) -> "Curves":
        counts = {}
        for name, curve in self.groups.items():
            tp, fp = curve.selected(Staircase.at(cutoff))
            counts[name] = Counts(tp, fp, curve.positives - tp, curve.negatives - fp)
        return replace(self, today=Today(counts, selected_is_good))

    @property
    def constraining(self) -> dict[str, Curve]:
        return {name: c for name, c in self.groups.items() if name not in self.reported_only}

    @property
    def people(self) -> float:
        return math.fsum(curve.people for curve in self.groups.values())


def build_curves(
    outcome: Flags,
    score: Floats,
    group: Codes,
    names: Sequence[str],
    *,
    weight: Floats | None = None,
    weight_is_count: bool = False,
    person: Codes | None = None,
    reported_only: frozenset[str] = frozenset(),
) -> Curves:
    """Count each group's people at every cutoff. A group without people gets no curve."""
    curves, score = {}, np.asarray(score, dtype=np.float64)
    group = group if weight is None else np.where(weight > 0, group, np.int8(-1))
    for name, rows in zip(names, rows_of_each(group, len(names)), strict=True):
        if len(rows) == 0:
            continue
        if weight is None and person is None:
            curves[name] = _count(*_sort_falling(outcome, score, rows))
            continue
        rows = rows[np.argsort(-score[rows])]
        curves[name] = _weigh(
            outcome[rows],
            score[rows],
            np.ones(len(rows)) if weight is None else _summable(weight[rows]),
            weight is None or weight_is_count,
            None if person is None else person[rows],
        )
    return Curves(curves, reported_only)


def _count(cutoffs: Floats, positive: Codes) -> Curve:
    tp = np.cumsum(positive, dtype=np.min_scalar_type(len(positive))).astype(np.float64)
    fp = np.arange(len(tp), dtype=np.float64)
    fp -= tp
    if not (ends := _ends_of_ties(cutoffs)).all():
        vertices = np.flatnonzero(ends)
        cutoffs, tp, fp = cutoffs[vertices], tp[vertices], fp[vertices]
    return Curve(cutoffs, tp, fp, float(tp[-1]), float(fp[-1]))


def _sort_falling(outcome: Flags, score: Floats, rows: Codes) -> tuple[Floats, Codes]:
    """These rows' scores from ``inf`` down, and the outcome at each.

    Sorting values is three times as fast as sorting rows, so each value carries its outcome. A
    float's bits sort as its size does: with the negative scores set apart, the sign bit can be
    shifted out to make room at the other end.
    """
    falling = np.empty(len(rows) + 1)
    falling[0] = np.inf
    negative = score.take(rows, out=falling[1:], mode="clip") < 0
    keys = falling.view(np.uint64)
    keys <<= 1
    keys[1:] |= outcome.take(rows)
    turn = len(keys) - np.count_nonzero(negative)
    if turn < len(keys):
        keys[1:] = np.append(keys[1:].compress(~negative), keys[1:].compress(negative))

    # Inverted, the larger of the scores from 0 up sort first; negative ones already do.
    np.invert(keys[:turn], out=keys[:turn])
    keys[:turn].sort()
    np.invert(keys[:turn], out=keys[:turn])
    keys[turn:].sort()

    positive = keys.astype(np.uint8) & 1
    keys >>= 1
    falling[turn:] *= -1
    return falling, positive


def _weigh(
    outcome: Flags, falling: Floats, weight: Floats, weight_is_count: bool, person: Codes | None
) -> Curve:
    ends = np.flatnonzero(_ends_of_ties(falling))
    sampling = Sampling.of(outcome, weight, weight_is_count, person)
    return Curve(
        np.append(np.inf, falling[ends] + 0.0),
        np.append(0.0, (weight * outcome).cumsum()[ends]),
        np.append(0.0, (weight * ~outcome).cumsum()[ends]),
        kish_size(weight[outcome], weight_is_count),
        kish_size(weight[~outcome], weight_is_count),
        sampling,
        None if sampling is None else np.diff(ends, prepend=-1),
    )


def _ends_of_ties(ordered: Floats) -> Flags:
    return np.append(ordered[1:] != ordered[:-1], True)


def _summable(weight: Floats) -> Floats:
    """Round to the last bit of the total. Every sum is then exact, whatever the rows' order."""
    # The factor keeps a total such as 1 away from the powers of two, where that bit changes.
    unit = math.ulp(1.1 * float(weight.sum()))
    return np.maximum(np.rint(weight / unit), 1) * unit
