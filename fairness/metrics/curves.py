"""ROC curves as cumulative counts, with their convex hulls and thinned copies to draw."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fairness.arrays import Codes, Flags, Floats, chunks, look_up, rows_of_each
from fairness.metrics.measures import Counts
from fairness.metrics.sampling import CellMoments, Sampling, kish_size
from fairness.policy.goal import Rate
from fairness.policy.precision import count_below
from fairness.policy.rules import Step, ThresholdRule
from fairness.runtime import cached

MAX_GROUPS = 50

# A mixing weight below this is rounding error, and is dropped so as not to randomise a decision.
NEGLIGIBLE_SHARE = 1e-12
# OpenBLAS starts threads for a longer dot product, which costs more than it saves.
_STRETCH = 10_000


@dataclass(frozen=True, eq=False)
class Hull:
    """Vertex indices of a ROC curve's upper and lower convex hull, each from (0, 0) to (1, 1).

    The hull holds every (FPR, TPR) that randomising between thresholds can achieve.
    """

    upper: Codes
    lower: Codes

    @cached_property
    def vertices(self) -> Codes:
        return np.union1d(self.upper, self.lower)


def find_hull(fp: Floats, tp: Floats) -> Hull:
    """The hull of a rising polyline, in linear time."""
    across, up = fp[1:] > fp[:-1], tp[1:] > tp[:-1]
    only_across, only_up = across & ~up, up & ~across
    return Hull(
        upper=_upper_hull(fp, tp, np.flatnonzero(~(only_across[:-1] | only_up[1:])) + 1),
        lower=_upper_hull(tp, fp, np.flatnonzero(~(only_up[:-1] | only_across[1:])) + 1),
    )


def _upper_hull(x: Floats, y: Floats, corners: Codes) -> Codes:
    """The upper hull of the candidate ``corners``.

    SciPy's isotonic regression would find it too, but loading that takes longer than most fits.
    """
    vertices = np.concatenate([[0], corners, [len(x) - 1]])
    x, y = x[vertices], y[vertices]
    # Fast path: the lower hull of a useful score is just the diagonal. Testing the middle corner
    # first rejects most other cases cheaply.
    if all((y[at] * x[-1] < x[at] * y[-1]).all() for at in (len(x) // 2, slice(1, -1))):
        return vertices[[0, -1]]
    # Rounding can swallow a tiny weight, which leaves two vertices at one point.
    kept = np.append(True, (x[1:] > x[:-1]) | (y[1:] > y[:-1]))
    # Drop all the vertices that do not turn right at once, for as long as that drops many.
    while True:
        at = np.flatnonzero(kept)
        vertices, x, y = vertices.take(at), x.take(at), y.take(at)
        run, rise, kept = x[1:] - x[:-1], y[1:] - y[:-1], np.ones(len(at), dtype=bool)
        np.greater(rise[:-1] * run[1:], rise[1:] * run[:-1], out=kept[1:-1])
        if 4 * (len(kept) - np.count_nonzero(kept)) < len(kept):
            hull: Codes = vertices[kept][_monotone_chain(x[kept].tolist(), y[kept].tolist())]
            return hull


def _monotone_chain(x: list[float], y: list[float]) -> list[int]:
    """The indices of a rising polyline's upper hull, by Andrew's algorithm."""
    hull = [0]
    for new in range(1, len(x)):
        while len(hull) > 1:
            before, last = hull[-2:]
            if (y[last] - y[before]) * (x[new] - x[last]) > (y[new] - y[last]) * (
                x[last] - x[before]
            ):
                break
            hull.pop()
        hull.append(new)
    return hull


def project_onto_hull(side: Floats, points: Floats) -> Floats:
    """Project each point above a rising, concave polyline onto it. Other points are unchanged."""
    x, y = points.T
    (xs, ys), (dx, dy) = side.T, np.diff(side, axis=0).T
    above = np.flatnonzero(y - x > np.interp(x + y, xs + ys, ys - xs))
    x, y = x[above], y[above]

    # Binary search for the first edge whose end lies strictly beyond the point's projection. A
    # projection exactly at an end moves on, because at a right angle every point beside the next
    # edge projects there. The last edge ends at infinity, so the search always stops.
    ends = np.append((xs[1:] * dx + ys[1:] * dy)[:-1], np.inf)
    edge = np.zeros(len(above), dtype=np.intp)
    for power in reversed(range((len(ends) - 1).bit_length())):
        tried = np.minimum(edge + (2**power - 1), len(ends) - 1)
        edge += (x * dx[tried] + y * dy[tried] >= ends[tried]) * 2**power

    xs, ys, dx, dy = xs[edge], ys[edge], dx[edge], dy[edge]
    along = (((x - xs) * dx + (y - ys) * dy) / (dx * dx + dy * dy)).clip(0, 1)
    nearest = points.copy(order="F")
    nearest[above, 0], nearest[above, 1] = xs + along * dx, ys + along * dy
    return nearest


@dataclass(frozen=True, eq=False)
class Curve:
    """One group's ROC curve, in counts of people.

    Vertex ``i`` selects everyone with ``score >= cutoffs[i]``. Vertex 0 has the cutoff ``inf`` and
    selects nobody; the others are the distinct scores, falling, so the last selects everybody.

    The ``effective_`` sizes are upper bounds on the sample sizes behind intervals: the number of
    people, or Kish's size under survey weights. With survey weights or repeated people the true
    size depends on who is selected. So ``sampling`` keeps those rows, sorted by falling score, and
    ``rows`` has the number of them at each distinct score.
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
    def sizes(self) -> tuple[float, float]:
        """The independent positives and negatives that the curve is worth, at no one cutoff."""
        most = self.effective_positives, self.effective_negatives
        design, ties = self.sampling, self.rows
        if design is None or design.person is None or ties is None:
            return most
        positives, negatives = (
            size and min(size, design.ranking_size(share, ties))
            for size, share in zip(most, (design.positive, design.negative), strict=True)
        )
        return positives, negatives

    @cached_property
    def headcount(self) -> float:
        """The individuals on the curve, ignoring survey weights and repeated rows."""
        if self.sampling is None:
            return self.people
        person = self.sampling.person
        return float(self._rows_selected[-1] if person is None else person.max() + 1)

    @cached_property
    def _rows_selected(self) -> Floats:
        return self.tp + self.fp if self.rows is None else np.append(0.0, self.rows.cumsum())

    def spans(self, start: int, end: int, fewest: int) -> bool:
        """Whether at least ``fewest`` individuals lie between two vertices."""
        first, last = self._rows_selected[[start, end]]
        if self.sampling is None or self.sampling.person is None:
            return bool(last - first >= fewest)
        person = self.sampling.person[int(first) : int(last)]
        # The first rows nearly always settle it, and the rest can be millions.
        return any(len(np.unique(some)) >= fewest for some in (person[: 100 * fewest], person))

    @cached_property
    def auc(self) -> float | None:
        """The area under the curve; None for a group with one outcome."""
        if not self.has_both_outcomes:
            return None
        area = 0.0
        for tp, fp in self.stretches():
            widths = np.diff(fp)
            area += np.einsum("i,i", widths, tp[1:]) + np.einsum("i,i", widths, tp[:-1])
        return float(area) / (2 * self.positives * self.negatives)

    def stretches(self) -> Iterator[tuple[Floats, Floats]]:
        """``tp`` and ``fp`` in chunks, each of which starts at the last one's final vertex."""
        for edges in chunks(len(self.tp) - 1, _STRETCH):
            yield self.tp[edges.start : edges.stop + 1], self.fp[edges.start : edges.stop + 1]

    @cached_property
    def hull(self) -> Hull:
        return find_hull(self.fp, self.tp)

    def points(self, vertices: Codes | slice = slice(None)) -> Floats:
        """Rows of (fpr, tpr). A rate with a denominator of 0 is given as 0, to keep NaN out."""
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

    def selected(self, rule: ThresholdRule) -> tuple[float, float]:
        """The expected true and false positives under a threshold rule."""
        vertices = self.vertices(rule.cutoffs)
        rises = np.diff(rule.chances, prepend=0.0)
        tp, fp = float(rises @ self.tp[vertices]), float(rises @ self.fp[vertices])
        return min(tp, self.positives), min(fp, self.negatives)

    def scatter(self, rule: ThresholdRule) -> CellMoments | None:
        """The confusion matrix's moments under a rule; None for independent, unweighted rows."""
        if self.sampling is None:
            return None

        def compute() -> CellMoments | None:
            return self.scatter_at(rule.chance(self.cutoffs[1:]))

        return cached(self, "scatter", rule, compute, keep=64)

    def scatter_at(self, chances: Floats) -> CellMoments | None:
        """Like ``scatter``, given the chance at each distinct score, from the highest down."""
        if self.sampling is None or self.rows is None:
            return None
        return self.sampling.scatter(np.repeat(chances, self.rows))

    def in_lottery(self, rule: ThresholdRule) -> float:
        """How many people have a chance strictly between 0 and 1."""
        if not rule.has_lottery:
            return 0.0
        first, last = rule.steps[0], rule.steps[-1]
        ends = self.vertices(np.array([first.cutoff, last.cutoff if last.chance == 1 else np.inf]))
        possible, certain = self.tp[ends] + self.fp[ends]
        return float(possible - certain)

    def mix(self, shares: Mapping[int, float]) -> ThresholdRule:
        """The randomised rule that uses each vertex's threshold with the given probability.

        The last vertex selects everybody, so its threshold is ``-inf``, which also covers new
        scores lower than any seen here.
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
        return ThresholdRule(tuple(reversed(steps)))

    def rule_at(self, position: float) -> ThresholdRule:
        """The rule at a fractional vertex index: 3.25 lies a quarter along from vertex 3 to 4."""
        vertex = math.floor(position)
        beyond = position - vertex
        return self.mix({vertex: 1 - beyond, vertex + 1: beyond})


@dataclass(frozen=True)
class Baseline:
    """The baseline: each group's counts at the threshold now in use, and if selection is good."""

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
    baseline: Baseline | None = None

    def with_baseline(self, cutoff: float, selected_is_good: bool = True) -> "Curves":
        """The same curves, with a baseline at this threshold."""
        counts = {}
        for name, curve in self.groups.items():
            tp, fp = curve.selected(ThresholdRule.at(cutoff))
            counts[name] = Counts(tp, fp, curve.positives - tp, curve.negatives - fp)
        return replace(self, baseline=Baseline(counts, selected_is_good))

    @property
    def constraining(self) -> dict[str, Curve]:
        """The groups that gaps and constraints apply to."""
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
        if len(rows):
            curves[name] = curve_of(outcome, score, rows, weight, weight_is_count, person)
    return Curves(curves, reported_only)


def curve_of(
    outcome: Flags,
    score: Floats,
    rows: Codes,
    weight: Floats | None,
    weight_is_count: bool,
    person: Codes | None,
) -> Curve:
    """The curve of some ``rows``, of which there is at least one and none has a weight of 0."""
    if weight is None and person is None:
        return _count(*_sort_falling(outcome, score, rows))
    rows = rows.take(np.argsort(-look_up(score, rows))).astype(np.intp, copy=False)
    return _count_weighted(
        outcome[rows],
        score[rows],
        np.ones(len(rows)) if weight is None else _summable(weight[rows]),
        weight is None or weight_is_count,
        None if person is None else person[rows],
    )


def _count(cutoffs: Floats, positive: Codes) -> Curve:
    """The curve of unweighted rows, from the output of ``_sort_falling``."""
    ends = _ends_of_ties(cutoffs)
    size, filled, before = np.count_nonzero(ends), 0, 0
    tp, fp = np.empty(size), np.empty(size)
    for part in chunks(len(ends)):
        caught = positive[part].cumsum(dtype=np.int64) + before
        vertices = np.flatnonzero(ends[part])
        own = slice(filled, filled := filled + len(vertices))
        tp[own], before = caught[vertices], caught[-1]
        fp[own] = vertices + part.start - tp[own]
    if size < len(cutoffs):
        cutoffs = cutoffs[ends]
    return Curve(cutoffs, tp, fp, float(tp[-1]), float(fp[-1]))


def _sort_falling(outcome: Flags, score: Floats, rows: Codes) -> tuple[Floats, Codes]:
    """These rows' scores in falling order after a leading ``inf``, and the outcome of each.

    ``sort`` is three times as fast as ``argsort``, so the outcome is packed into the score's bits.
    Floats of one sign sort as their bit patterns do. So negative scores are sorted apart, the sign
    bit is shifted out, and the outcome takes the freed lowest bit.
    """
    falling = np.empty(len(rows) + 1)
    falling[0] = np.inf
    for part in chunks(len(rows)):
        score.take(rows[part], out=falling[1:][part], mode="clip")
    negative = falling[1:] < 0
    keys = falling.view(np.uint64)
    keys <<= 1
    keys[1:] |= look_up(outcome, rows)
    first_negative = len(keys) - np.count_nonzero(negative)
    if first_negative < len(keys):
        keys[1:] = np.append(keys[1:].compress(~negative), keys[1:].compress(negative))

    # Inverting the bits sorts non-negative scores in falling order. Negative scores fall as their
    # magnitude rises, so they need no inversion.
    np.invert(keys[:first_negative], out=keys[:first_negative])
    keys[:first_negative].sort()
    np.invert(keys[:first_negative], out=keys[:first_negative])
    keys[first_negative:].sort()

    positive = keys.astype(np.uint8) & 1
    keys >>= 1
    falling[first_negative:] *= -1
    return falling, positive


def _count_weighted(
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
    """Round weights to the precision of their total, so sums are exact in any row order."""
    # The ulp changes at each power of two. The factor 1.1 keeps a total near 1 off that boundary.
    unit = math.ulp(1.1 * float(weight.sum()))
    return np.maximum(np.rint(weight / unit), 1) * unit


def thin(curve: Curve, most: int) -> Floats:
    """At most this many falling cutoffs, the last of which selects everybody.

    They are spread evenly along the ROC curve and the score axis at once, so that a handle moves
    smoothly on both, and rounded, so that a dragged cutoff is short enough to show in full.
    """
    scores = curve.cutoffs[1:]
    if len(scores) <= most:
        return scores
    along_scores = (scores[0] - scores) / (scores[0] - scores[-1])
    along_curve = curve.tp[1:] / (curve.positives or 1) + curve.fp[1:] / (curve.negatives or 1)
    progress = along_scores + along_curve
    kept = np.searchsorted(progress, np.linspace(progress[0], progress[-1], most - 1))
    return merge_cutoffs([_rounded(scores[np.unique(kept)]), scores[-1:]])


def merge_cutoffs(lists: Iterable[Floats]) -> Floats:
    """Every cutoff in any of the lists, once, falling."""
    return np.unique(np.concatenate(list(lists)))[::-1]


def evenly(cutoffs: Floats, most: int) -> Floats:
    """At most this many of the cutoffs, with the first and the last."""
    return cutoffs.take(np.unique(np.linspace(0, len(cutoffs) - 1, most).round().astype(int)))


def _rounded(cutoffs: Floats) -> Floats:
    """Round each cutoff to the fewest decimals that move it at most halfway to a neighbour."""
    gaps = -np.diff(cutoffs)
    room = np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))
    pairs = zip(cutoffs.tolist(), room.tolist(), strict=True)
    return np.array([round(cutoff, -math.floor(math.log10(gap))) for cutoff, gap in pairs])
