"""What the groups' sizes alone do to a gap, and how many more rows would settle a verdict."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from fairness.core.arrays import Floats
from fairness.core.evidence.disparities import Disparities
from fairness.core.evidence.evaluation import Confusion, Evaluation
from fairness.core.evidence.intervals import Rates
from fairness.core.measures import MEASURES

_DRAWS = 2000
# Needing more people than this behind one rate is as good as never.
_MOST_PEOPLE = 1e8
_HALVINGS = 14
# Nobody gathers this many times the rows that a group has, unless that is still only a few.
MOST_GROWTH = 100
_FEW_ROWS = 10_000


class NoiseGap(NamedTuple):
    """The gap that a perfectly fair rule shows: its median, and its 95th percentile."""

    typical: float
    rare: float


def noise_gap(evaluation: Evaluation) -> NoiseGap | None:
    """A seeded simulation of groups of these sizes, all with the same true rates."""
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
    """The further rows that would decide an undecided verdict, from the neediest group down.

    The rates are taken to stay as measured or, with ``if_fair``, to be the same in every group.
    Each row is a new person of equal weight. The result is empty when no number would do.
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
    """A rate not yet measured is taken to be like the others."""
    kept = (sample.sizes > 0) & (not if_fair)
    return Rates(np.where(kept, sample.rates, _pooled(sample)), sample.sizes)


def _per_row(group: Confusion, rate: str) -> float:
    """How many people each new row adds to a rate. Laplace's rule covers an unseen outcome."""
    among = group.total(MEASURES[rate].whole)
    return among / group.n if among > 0 else 1 / (group.size("selection_rate") + 2)


def _least(is_enough: Callable[[float], bool]) -> float:
    """The smallest number of people behind every rate that is enough, to about 0.1%."""
    low, high = 1.0, _MOST_PEOPLE
    for _ in range(_HALVINGS):
        middle = (low * high) ** 0.5
        low, high = (low, middle) if is_enough(middle) else (middle, high)
    return high


def _spare_groups(extra: Floats, settles: Callable[[Floats], bool]) -> None:
    """Ask nothing of a group whose rows the verdict can do without."""
    for group in np.flatnonzero(extra):
        asked, extra[group] = extra[group], 0
        if not settles(extra):
            extra[group] = asked
