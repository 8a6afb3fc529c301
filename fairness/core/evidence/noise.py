"""The gap that sampling noise alone produces, and the sample size needed to reach a verdict."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from fairness.core.arrays import Floats
from fairness.core.evidence.disparities import Disparities
from fairness.core.evidence.evaluation import Confusion, Evaluation
from fairness.core.evidence.intervals import Rates
from fairness.core.measures import MEASURES

_DRAWS = 2000
# The search for a sufficient sample size per rate goes up to this, in so many bisections.
_MOST_PEOPLE = 1e8
_HALVINGS = 14
# More rows are realistic if they number at most MOST_GROWTH times the present ones, or _FEW_ROWS.
MOST_GROWTH = 100
_FEW_ROWS = 10_000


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
