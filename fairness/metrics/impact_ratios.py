"""Impact ratios: each group's rate of the favourable decision, over a reference group's."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fairness.arrays import Flags
from fairness.findings import DIRECTION_ASSUMED, MISSING_DATA
from fairness.metrics.disparities import Disparity, disparity_at
from fairness.metrics.evaluation import Evaluation, Extremes, rates_of
from fairness.metrics.intervals import Contrasts, Interval, Rates, tails
from fairness.metrics.measures import share
from fairness.metrics.verdict import Check, Standard, Verdict, selects_all_or_none, verdict_of
from fairness.setting import GROUP, SWITCH, check_settings, number, setting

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
class ImpactSettings:
    """The settings for impact ratios: the minimum accepted, and which groups are compared."""

    min_ratio: float | None = setting(
        None, MIN_RATIO, "the lowest impact ratio that you accept, such as 0.8", since=2
    )
    references: tuple[str, ...] = setting(
        (),
        GROUP,
        "compare with this group, rather than the largest or, for impact ratios, the best-treated",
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
    """One group's selection rate, with its counts and its effective sample ``size``.

    Survey weights affect ``rate`` and ``size``, but not the counts ``n`` and ``selected``.
    """

    n: float
    selected: float
    rate: float
    size: float


class Lowest(NamedTuple):
    """The lowest impact ratio, its group, and the interval of the minimum over all groups."""

    table: "ImpactTable"
    group: str
    ratio: float
    interval: Interval


@dataclass(frozen=True, eq=False)
class ImpactTable:
    """The impact ratios of the groups of one column, or of several columns combined.

    ``excluded`` says why a group has no ratio. ``absent`` groups should be compared, but have no
    usable row. ``unknown`` and ``left_out`` count the people who are in no group here. A group that
    is ``undisclosed``, such as "Declined", is never the default reference. ``extremes`` bounds how
    far missing values could move each group's selection rate.
    """

    by: tuple[str, ...]
    groups: Mapping[str, Selection]
    selected_is_good: bool
    named_reference: str | None
    excluded: Mapping[str, str]
    absent: tuple[str, ...] = ()
    unknown: float = 0
    left_out: float = 0
    undisclosed: frozenset[str] = frozenset()
    extremes: Extremes | None = None

    @property
    def favoured(self) -> dict[str, float]:
        """The rate of the favourable decision in each group that is compared."""
        return {
            name: _favoured(group.rate, self.selected_is_good)
            for name, group in self.groups.items()
            if name not in self.excluded
        }

    @property
    def names(self) -> list[str]:
        """The groups that the verdict covers, in the order of the axes of ``contrasts``."""
        return [name for name in (*self.groups, *self.absent) if name not in self.excluded]

    @property
    def best(self) -> str | None:
        favoured = self.favoured
        eligible = [name for name in favoured if name not in self.undisclosed] or favoured
        return max(eligible, key=favoured.__getitem__, default=None)

    @property
    def passed_over(self) -> list[str]:
        """Groups such as "Declined" that would be the reference. Their people may be anyone's."""
        favoured = {} if self.named_reference else self.favoured
        return [name for name in favoured if favoured[name] > favoured[self.best or name]]

    @property
    def reference(self) -> str | None:
        return self.named_reference or self.best

    @property
    def ratios(self) -> dict[str, float]:
        """Each group's impact ratio; empty if the reference's favourable rate is 0."""
        favoured = self.favoured
        base = favoured.get(self.reference or "", 0)
        return {name: rate / base for name, rate in favoured.items()} if base > 0 else {}

    @property
    def comparisons(self) -> int:
        groups = len(self.favoured)
        return max(groups - 1, 0) if self.named_reference else groups * (groups - 1) // 2

    @property
    def may_be_reference(self) -> Flags:
        """Which groups could be the true reference: the named one, or else any disclosed group.

        The group with the best observed rate may have it by chance.
        """
        if self.named_reference:
            return np.array([name == self.named_reference for name in self.names])
        return np.array([n == self.best or n not in self.undisclosed for n in self.names], bool)

    def contrasts(self, lower_tail: float, upper_tail: float, *, filled: bool = False) -> Contrasts:
        """Each group's favourable rate over each other's: the inverse of an impact ratio."""
        if filled and self.extremes:
            ends = [self.extremes[name] for name in self.names]
            lowest, highest = (rates_of((e[end] for e in ends), "selection_rate") for end in (0, 1))
        else:
            groups = [self.groups.get(name, Selection(0, 0, 0, 0)) for name in self.names]
            rates, sizes = [group.rate for group in groups], [group.size for group in groups]
            lowest = highest = Rates(np.array(rates, dtype=float), np.array(sizes, dtype=float))
        if self.selected_is_good:
            return Contrasts(highest, lowest, lower_tail, upper_tail)
        return Contrasts(lowest.complement, highest.complement, lower_tail, upper_tail)

    def limits(self, contrasts: Contrasts) -> dict[str, Interval]:
        """Each impact ratio's confidence interval, allowing for every possible reference."""
        if not (rows := self.may_be_reference).any():
            return {}
        with np.errstate(divide="ignore"):
            low, high = (
                (1 / each[rows].max(axis=0)).tolist()
                for each in (contrasts.ratio_high, contrasts.ratio_low)
            )
        return dict(zip(self.names, zip(low, high, strict=True), strict=True))

    def intervals(self) -> dict[str, Interval]:
        """Each ratio's own 95% interval."""
        comparisons = 1 if self.named_reference else len(self.favoured) - 1
        found = self.limits(self.contrasts(*tails(comparisons)))
        return {name: found[name] for name in self.ratios}


def impact_ratios(
    evaluation: Evaluation, selected_is_good: bool, reference: str | None = None
) -> dict[str, float | None]:
    """Each group's impact ratio, against the reference or else the best-treated compared group."""
    groups = evaluation.groups.items()
    favoured = {n: _favoured(g.selection_rate or 0, selected_is_good) for n, g in groups}
    best = max((rate for name, rate in favoured.items() if name in evaluation.compared), default=0)
    against = best if reference is None else favoured.get(reference, best)
    return {name: share(rate, against) for name, rate in favoured.items()}


def _favoured(selection_rate: float, selected_is_good: bool) -> float:
    return selection_rate if selected_is_good else 1 - selection_rate


@dataclass(frozen=True, eq=False)
class Impact:
    """Tables of impact ratios, with limits that are simultaneous over all of them.

    The table of all the group columns combined comes last. Unless the user has said whether being
    selected is good, a pass must hold under both assumptions.
    """

    tables: tuple[ImpactTable, ...]
    standard: Standard
    is_direction_known: bool = True

    def check(self, minimum: float, only: tuple[int, str] | None = None) -> Check:
        """The verdict as measured, under worst-case missing values, and in the other direction."""
        alternatives = {MISSING_DATA: self.verdict(minimum, only, filled=True)}
        if not self.is_direction_known:
            is_waived = MISSING_DATA in self.standard.accepted
            filled = alternatives[MISSING_DATA] == "within" and not is_waived
            alternatives[DIRECTION_ASSUMED] = self.turned.verdict(minimum, only, filled=filled)
        rates = [self.tables[-1].groups[name].rate for name in self.tables[-1].favoured]
        who = selects_all_or_none(float(np.mean(rates or [0.5])))
        empty = [f"selects-{who}"] if who else []
        return self.standard.check(self.verdict(minimum, only), alternatives, empty)

    def contrasts(self, table: ImpactTable, *, filled: bool = False) -> Contrasts:
        among = sum(each.comparisons for each in self.tables if each.ratios)
        both = tails(among, is_tuned=self.standard.is_tuned, looks=self.standard.looks)
        return table.contrasts(*both, filled=filled)

    def verdict(
        self, minimum: float, only: tuple[int, str] | None = None, *, filled: bool = False
    ) -> Verdict:
        """The verdict on all groups, or ``only`` on one (table index, group).

        With ``filled``, missing values are imputed at their worst.
        """
        ranges = [
            ends
            for at, of_table in enumerate(self._filled_ranges if filled else self._ranges)
            for name, ends in of_table.items()
            if len(of_table) > 1 and only in (None, (at, name))
        ]
        return ratio_verdict(ranges, minimum)

    @cached_property
    def turned(self) -> "Impact":
        """The same, if the other decision is the favourable one."""
        return self.with_tables(lambda t: replace(t, selected_is_good=not t.selected_is_good))

    @cached_property
    def _ranges(self) -> list[dict[str, Interval]]:
        return [table.limits(self.contrasts(table)) for table in self.tables]

    @cached_property
    def _filled_ranges(self) -> list[dict[str, Interval]]:
        return [table.limits(self.contrasts(table, filled=True)) for table in self.tables]

    def with_tables(self, change: Callable[[ImpactTable], ImpactTable]) -> "Impact":
        return replace(self, tables=tuple(map(change, self.tables)))

    @cached_property
    def lowest(self) -> Lowest | None:
        found = [
            Lowest(table, name, table.ratios[name], interval)
            for table, ranges in zip(self.tables, self._ranges, strict=True)
            for name, interval in ranges.items()
            if table.comparisons and name in table.ratios and name != table.named_reference
        ]
        if not found:
            return None
        low, high = (min(ends) for ends in zip(*(each.interval for each in found), strict=True))
        lowest = min(found, key=lambda each: (each.ratio, each.group == each.table.reference))
        return lowest._replace(interval=(low, high))

    @cached_property
    def leading(self) -> tuple[ImpactTable, Disparity] | None:
        """The pair whose impact ratio has the lowest upper limit. ``group`` fares better."""
        found = []
        for table in (table for table in self.tables if table.comparisons and table.ratios):
            contrasts, names = self.contrasts(table), table.names
            is_pair = contrasts.is_measured & ~np.eye(len(names), dtype=bool)
            is_pair &= table.may_be_reference[:, None]
            if is_pair.any():
                lower_limits = np.where(is_pair, contrasts.ratio_low, -np.inf)
                at = tuple(map(int, np.unravel_index(lower_limits.argmax(), lower_limits.shape)))
                turned = not table.selected_is_good
                found.append((table, disparity_at(contrasts, at, names, "selection_rate", turned)))
        return max(found, key=lambda each: each[1].ratio_interval[0], default=None)


def ratio_verdict(ranges: Sequence[Interval], minimum: float) -> Verdict:
    """Impact ratios are ``within`` the limit when each is surely at least the minimum.

    >>> [ratio_verdict(ends, 0.8) for ends in ([(0.8, 1)], [(0.7, 0.8)], [(0.5, 0.79)], [])]
    ['within', 'undecided', 'exceeds', 'undecided']
    """
    return verdict_of(
        is_within=ranges and all(low >= minimum for low, _ in ranges),
        exceeds=any(high < minimum for _, high in ranges),
    )
