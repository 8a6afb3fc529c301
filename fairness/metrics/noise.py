"""What sampling noise alone does to a gap, and to a ROC curve."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from fairness.arrays import Flags, Floats
from fairness.metrics.crossings import Crossing
from fairness.metrics.curves import Curve, Curves
from fairness.metrics.disparities import Disparities
from fairness.metrics.evaluation import Confusion, Evaluation, confusion
from fairness.metrics.intervals import Rates, wilson_limits
from fairness.metrics.measures import MEASURES
from fairness.policy.rules import ThresholdRule

_DRAWS = 2000
# The search for a sufficient sample size per rate goes up to this, in so many bisections.
_MOST_PEOPLE = 1e8
_HALVINGS = 14
# More rows are realistic if they number at most MOST_GROWTH times the present ones, or _FEW_ROWS.
MOST_GROWTH = 100
_FEW_ROWS = 10_000

# The rates at which a band is computed. Like the grids below they are denser towards the ends,
# where ROC curves bend and cross.
_BAND_RATES = np.sin(np.linspace(0, np.pi / 2, 40)) ** 2
# The values of FPR + TPR at which two curves are compared, with a Bonferroni tail for each.
_GRID = 2 * np.sin(np.linspace(0, np.pi / 2, 27)[1:-1]) ** 2
_GRID_TAIL = 0.05 / len(_GRID)
# With weighted or repeated rows an effective size takes a pass over the rows, so it is computed on
# this coarser grid and interpolated.
_SIZE_GRID = 2 * np.sin(np.linspace(0, np.pi / 2, 11)) ** 2


class NoiseGap(NamedTuple):
    """The gap that a perfectly fair rule shows: its median, and its 95th percentile."""

    typical: float
    rare: float


def noise_gap(evaluation: Evaluation) -> NoiseGap | None:
    """Simulate the gap of groups with these sizes and equal true rates. The seed is fixed."""
    if evaluation.gap is None:
        return None
    random, gaps = np.random.default_rng(0), np.zeros(_DRAWS)
    for sample in evaluation.samples:
        sizes = np.sort(sample.sizes[sample.sizes > 0]).round().clip(1, 1e18).astype(np.int64)
        if len(sizes) > 1:
            rates = random.binomial(sizes, _pooled(sample), (_DRAWS, len(sizes))) / sizes
            gaps = np.maximum(gaps, np.ptp(rates, axis=1))
    return NoiseGap(*np.quantile(gaps, [0.5, 0.95]).tolist())


def rows_to_settle(evaluation: Evaluation, *, if_fair: bool = False) -> dict[str, float]:
    """The extra rows per group that would settle an undecided verdict, smallest group first.

    The rates are assumed to stay as measured or, with ``if_fair``, to be equal in all groups. Each
    new row is an independent person. The result is empty if no number would be enough.
    """
    standard = evaluation.standard
    if standard is None or evaluation.verdict != "undecided" or len(evaluation.compared) < 2:
        return {}
    samples = [_assumed(sample, if_fair) for sample in evaluation.samples]
    sizes = np.array([sample.sizes for sample in samples])
    groups = evaluation.compared.values()
    per_row = np.array([[_per_row(g, rate) for g in groups] for rate in evaluation.gap_rates])

    def settles(extra: Floats) -> bool:
        grown = map(Rates, (sample.rates for sample in samples), sizes + extra * per_row)
        rates = dict(zip(evaluation.gap_rates, grown, strict=True))
        return Disparities.of(list(evaluation.compared), rates, standard).verdict() != "undecided"

    def topped_up(floor: float) -> Floats:
        return np.asarray((np.maximum(floor - sizes, 0) / per_row).max(axis=0))

    if not settles(topped_up(_MOST_PEOPLE)):
        return {}
    extra = np.ceil(topped_up(_least(lambda floor: settles(topped_up(floor)))))
    _spare_groups(extra, settles)
    names = list(evaluation.compared)
    return {names[i]: float(extra[i]) for i in np.argsort(sizes.min(axis=0)) if extra[i] > 0}


def is_realistic(needed: Mapping[str, float], evaluation: Evaluation) -> bool:
    """Whether the rows that would settle a verdict could be gathered."""
    have = sum(evaluation.compared[name].size("selection_rate") for name in needed)
    return 0 < sum(needed.values()) <= max(MOST_GROWTH * have, _FEW_ROWS)


def _pooled(sample: Rates) -> float:
    return float(np.average(sample.rates, weights=sample.sizes)) if sample.sizes.any() else 0.5


def _assumed(sample: Rates, if_fair: bool) -> Rates:
    """The rates to plan with: the pooled rate if a group has none or ``if_fair``, else its own."""
    kept = (sample.sizes > 0) & (not if_fair)
    return Rates(np.where(kept, sample.rates, _pooled(sample)), sample.sizes)


def _per_row(group: Confusion, rate: str) -> float:
    """The share of a group's new rows that fall in a rate's denominator.

    If none has so far, Laplace's rule of succession estimates it.
    """
    among = group.total(MEASURES[rate].whole)
    return among / group.n if among > 0 else 1 / (group.size("selection_rate") + 2)


def _least(is_enough: Callable[[float], bool]) -> float:
    """The smallest sample size that ``is_enough``, to about 0.1%, by geometric bisection."""
    low, high = 1.0, _MOST_PEOPLE
    for _ in range(_HALVINGS):
        middle = (low * high) ** 0.5
        low, high = (low, middle) if is_enough(middle) else (middle, high)
    return high


def _spare_groups(extra: Floats, settles: Callable[[Floats], bool]) -> None:
    """Zero, in place, each group's ``extra`` rows if the verdict is settled without them."""
    for group in np.flatnonzero(extra):
        asked, extra[group] = extra[group], 0
        if not settles(extra):
            extra[group] = asked


class Band(NamedTuple):
    """A polygon: along the top from (0, 0) to (1, 1), and back along the bottom."""

    fpr: Floats
    tpr: Floats


class _GridCurve(NamedTuple):
    """A curve's TPR on the grid, and the distances to the lower and upper limit of each rate."""

    tpr: Floats
    tpr_errors: tuple[Floats, Floats]
    fpr_errors: tuple[Floats, Floats]


def confidence_band(curve: Curve) -> Band:
    """The band swept by the pointwise 95% intervals of TPR and FPR. Needs both outcomes."""
    by_tp = np.searchsorted(curve.tp, _BAND_RATES * curve.positives)
    by_fp = np.searchsorted(curve.fp, _BAND_RATES * curve.negatives)
    vertices = np.union1d(by_tp, by_fp)
    fpr, tpr = curve.points(vertices).T
    positives, negatives = _sizes(curve, fpr + tpr)
    fpr_low, fpr_high = wilson_limits(fpr, negatives)
    tpr_low, tpr_high = wilson_limits(tpr, positives)
    return Band(
        np.concatenate([[0], fpr_low, [1], fpr_high[::-1], [0]]),
        np.concatenate([[0], tpr_high, [1], tpr_low[::-1], [0]]),
    )


def significant_crossings(curves: Curves, crossings: Sequence[Crossing]) -> list[bool]:
    """For each crossing, whether the two curves change order significantly there.

    One curve must be significantly higher on one side, and the other on the other side. Empirical
    curves may cross many times in between, and only the middle crossing is marked.
    """
    gridded = cache(lambda name: _on_grid(curves.groups[name]))
    places = np.array([crossing.fpr + crossing.tpr for crossing in crossings])
    by_pair = defaultdict(list)
    for index in np.argsort(places):
        by_pair[crossings[index].groups].append(index)
    real = [False] * len(crossings)
    for (first, second), indices in by_pair.items():
        for start, end in _changes_of_order(gridded(first), gridded(second)):
            if between := [index for index in indices if start < places[index] < end]:
                real[between[len(between) // 2]] = True
    return real


def _on_grid(curve: Curve) -> _GridCurve:
    along = curve.tp / curve.positives + curve.fp / curve.negatives
    tpr = np.interp(_GRID, along, curve.tp) / curve.positives
    fpr = np.interp(_GRID, along, curve.fp) / curve.negatives

    def errors(rates: Floats, sizes: Floats | float) -> tuple[Floats, Floats]:
        low, high = wilson_limits(rates, sizes, _GRID_TAIL)
        return rates - low, high - rates

    return _GridCurve(tpr, *map(errors, (tpr, fpr), _sizes(curve, _GRID)))


def _sizes(curve: Curve, grid: Floats) -> tuple[Floats | float, Floats | float]:
    """The effective sample sizes of TPR and FPR, at these values of FPR + TPR."""
    if curve.sampling is None:
        return curve.sizes
    along = curve.tp / curve.positives + curve.fp / curve.negatives
    vertices = np.unique(np.searchsorted(along, _SIZE_GRID))
    sized = [confusion(curve, ThresholdRule.at(cutoff)) for cutoff in curve.cutoffs[vertices]]
    positives, negatives = (
        1 / np.interp(grid, along[vertices], [1 / counts.size(rate) for counts in sized])
        for rate in ("tpr", "fpr")
    )
    return positives, negatives


def _changes_of_order(first: _GridCurve, second: _GridCurve) -> list[tuple[float, float]]:
    """The ranges of FPR + TPR with one curve significantly higher at each end, but not the same."""
    order = _is_above(first, second).astype(int) - _is_above(second, first)
    clear = np.flatnonzero(order)
    flips = np.flatnonzero(np.diff(order[clear]))
    return list(zip(_GRID[clear[flips]], _GRID[clear[flips + 1]], strict=True))


def _is_above(upper: _GridCurve, lower: _GridCurve) -> Flags:
    """Where ``upper`` is significantly above ``lower``."""
    error = np.hypot(
        _normal_error(upper, upper.tpr_errors[0], upper.fpr_errors[1]),
        _normal_error(lower, lower.tpr_errors[1], lower.fpr_errors[0]),
    )
    return np.greater(upper.tpr - lower.tpr, error)


def _normal_error(gridded: _GridCurve, in_tpr: Floats, in_fpr: Floats) -> Floats:
    """Combine errors in TPR and FPR into one across the curve. An error along it moves nothing."""
    steepness = np.gradient(gridded.tpr, _GRID)
    return np.hypot((1 - steepness) * in_tpr, steepness * in_fpr)
