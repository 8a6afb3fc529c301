"""Impact ratios: each group's rate of the favourable decision, over a reference group's."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fairness.core.arrays import Floats
from fairness.core.evidence.evaluation import Evaluation
from fairness.core.evidence.intervals import TAIL, Interval, Sample, limits
from fairness.core.evidence.verdict import Verdict, obstacles_to_a_pass, verdict_on
from fairness.core.measures import share
from fairness.core.setting import GROUP, SWITCH, check_settings, number, setting

FOUR_FIFTHS = 0.8
SMALL_SHARE = 0.02

MIN_RATIO = number(
    "X",
    "The minimum ratio is {value!r}. Give a number above 0 and below 1, such as 0.8 for four "
    "fifths.",
    gt=0,
    lt=1,
)


@dataclass(frozen=True)
class Screen:
    """How impact ratios are formed, and what they are held against."""

    min_ratio: float | None = setting(
        None, MIN_RATIO, "the lowest impact ratio that you accept, such as 0.8", since=2
    )
    references: tuple[str, ...] = setting(
        (),
        GROUP,
        "compare with this group, rather than the best-treated",
        name="reference",
        repeated=True,
        since=2,
    )
    exclude_small: bool = setting(
        False, SWITCH, f"give no ratio to a group under {SMALL_SHARE:.0%} of the people", since=2
    )

    def __post_init__(self) -> None:
        check_settings(self)


@dataclass(frozen=True)
class Selection:
    """One group's decisions. ``size`` is the independent people that its rate rests on, in effect.

    Survey weights move the ``rate``, but add nobody to ``n`` or ``selected``.
    """

    n: float
    selected: float
    rate: float
    size: float


class Lowest(NamedTuple):
    """The lowest ratio, whose it is, and its range whichever group is truly treated worst."""

    table: "ImpactTable"
    group: str
    ratio: float
    interval: Interval


@dataclass(frozen=True, eq=False)
class ImpactTable:
    """The groups of one column, or of several combined.

    ``excluded`` says why a group has no ratio. ``absent`` groups are in the file but have no
    usable row. ``unknown`` and ``left_out`` count the people who are in no group here.
    ``doubts`` are reasons, known only to the caller, why the ratios may not be the right ones.
    """

    by: tuple[str, ...]
    groups: Mapping[str, Selection]
    selected_is_good: bool
    named_reference: str | None
    excluded: Mapping[str, str]
    absent: tuple[str, ...] = ()
    unknown: float = 0
    left_out: float = 0
    doubts: tuple[str, ...] = ()

    @property
    def favoured(self) -> dict[str, float]:
        """The rate of the favourable decision in each group that is compared."""
        return {
            name: _favoured(group.rate, self.selected_is_good)
            for name, group in self.groups.items()
            if name not in self.excluded
        }

    @property
    def best(self) -> str | None:
        favoured = self.favoured
        return max(favoured, key=favoured.__getitem__, default=None)

    @property
    def reference(self) -> str | None:
        return self.named_reference or self.best

    @property
    def ratios(self) -> dict[str, float]:
        """Empty where the reference has no favourable decision to divide by."""
        favoured = self.favoured
        base = favoured.get(self.reference or "", 0)
        return {name: rate / base for name, rate in favoured.items()} if base > 0 else {}

    @property
    def comparisons(self) -> int:
        groups = len(self.favoured)
        return groups - 1 if self.named_reference else groups * (groups - 1) // 2

    def intervals(self, among: float | None = None) -> dict[str, Interval]:
        """Each ratio's own 95% interval, or one whose upper end holds ``among`` comparisons."""
        favoured = self.favoured
        if not self.ratios:
            return {}
        sizes = np.array([self.groups[name].size for name in favoured])
        place = list(favoured).index(self.named_reference) if self.named_reference else None
        low, high = ratio_limits(Sample(np.array([*favoured.values()]), sizes), place, among)
        return dict(zip(favoured, zip(low.tolist(), high.tolist(), strict=True), strict=True))

    @property
    def obstacles(self) -> list[str]:
        """What rules out ``within``, however near to 1 the ratios are."""
        groups = [self.groups[name] for name in self.favoured]
        rate = share(sum(g.selected for g in groups), sum(g.n for g in groups))
        obstacles = obstacles_to_a_pass(0.5 if rate is None else rate, self.absent, self.doubts)
        if self.named_reference and not self.ratios:
            obstacles.append(f"nobody in {self.named_reference!r} has the favourable decision")
        return obstacles


def impact_ratios(evaluation: Evaluation, selected_is_good: bool) -> dict[str, float | None]:
    """The same for a policy. A group that is only reported on has one, but is no reference."""
    groups = evaluation.groups.items()
    favoured = {n: _favoured(g.selection_rate or 0, selected_is_good) for n, g in groups}
    best = max((rate for name, rate in favoured.items() if name in evaluation.compared), default=0)
    return {name: share(rate, best) for name, rate in favoured.items()}


def _favoured(selection_rate: float, selected_is_good: bool) -> float:
    return selection_rate if selected_is_good else 1 - selection_rate


def ratio_limits(
    sample: Sample, reference: int | None = None, among: float | None = None
) -> tuple[Floats, Floats]:
    """95% limits for each rate over the ``reference``'s or, without one, over the truly highest.

    The highest rate measured need not be the truly highest, so each group is set against every
    other. Any of those can push the upper end too low, so it pays for all (Bonferroni). The lower
    end is too high only if it is so against the one true reference, and pays for none.

    >>> np.round(ratio_limits(Sample(np.array([0.5, 0.4]), np.array([400, 400]))), 2).tolist()
    [[1.0, 0.68], [1.0, 0.94]]
    """
    comparisons = among or (len(sample.rates) - 1 if reference is None else 1)
    low = _at_least(sample, TAIL)
    with np.errstate(divide="ignore"):
        high = 1 / _at_least(sample, TAIL / max(comparisons, 1)).T
    if reference is None:
        return low.min(axis=1), high.min(axis=1)
    return low[:, reference], high[:, reference]


def _at_least(sample: Sample, tail: float) -> Floats:
    """The lower limit of each row's rate over each column's: square-and-add, solved for a ratio."""
    rates = sample.rates
    low, high = limits(rates, sample.sizes, tail)
    above, below = (low * (2 * rates - low))[:, None], high * (2 * rates - high)
    product = np.outer(rates, rates)
    root = product + np.sqrt(np.maximum(product**2 - above * below, 0))
    ends = np.divide(above, root, out=np.zeros_like(root), where=root > 0)
    np.fill_diagonal(ends, 1)
    return ends


def lowest_ratio(tables: Sequence[ImpactTable], looks: float = 1) -> Lowest | None:
    """Over every group of every table, so its upper end pays for all their comparisons.

    It also pays for being one of several ``looks``.
    """
    among = looks * sum(table.comparisons for table in tables if table.ratios)
    found = [
        Lowest(table, name, table.ratios[name], interval)
        for table in tables
        if table.comparisons
        for name, interval in table.intervals(among).items()
        if name != table.named_reference
    ]
    if not found:
        return None
    low, high = (min(ends) for ends in zip(*(each.interval for each in found), strict=True))
    lowest = min(found, key=lambda each: (each.ratio, each.group == each.table.reference))
    return lowest._replace(interval=(low, high))


def ratio_verdict(interval: Interval | None, min_ratio: float, obstacles: Iterable[str]) -> Verdict:
    """A ratio is ``within`` the limit when it is at least the minimum.

    >>> [ratio_verdict(ends, 0.8, []) for ends in [(0.8, 1), (0.7, 0.8), (0.5, 0.79), None]]
    ['within', 'undecided', 'exceeds', 'undecided']
    """
    low, high = interval or (0.0, np.inf)
    return verdict_on((-high, -low), -min_ratio, list(obstacles))
