"""A policy's results on a set of rows: confusion counts, gap, intervals and verdict."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from fairness.findings import MISSING_DATA
from fairness.metrics.curves import Curve, Curves
from fairness.metrics.disparities import Disparities
from fairness.metrics.intervals import TUNED_TAIL, Interval, Rates, limits, rate_interval
from fairness.metrics.measures import CELLS, MEASURES, Counts, share
from fairness.metrics.sampling import CellMoments
from fairness.metrics.verdict import (
    SLACK,
    Check,
    Standard,
    Verdict,
    describe_obstacles,
    selects_all_or_none,
    worst_verdict,
)
from fairness.policy.goal import GAP_RATES, Goal, Rate
from fairness.policy.policy import Policy
from fairness.policy.rules import ThresholdRule


@dataclass(frozen=True)
class Confusion(Counts):
    """A group's expected confusion matrix and effective sizes. An undefined rate is None."""

    effective_positives: float
    effective_negatives: float
    scatter: CellMoments | None = field(default=None, compare=False, repr=False)

    @property
    def positives(self) -> float:
        return self.tp + self.fn

    @property
    def negatives(self) -> float:
        return self.fp + self.tn

    @property
    def n(self) -> float:
        return self.positives + self.negatives

    @property
    def tpr(self) -> float | None:
        return self.rate("tpr")

    @property
    def fpr(self) -> float | None:
        return self.rate("fpr")

    @property
    def selection_rate(self) -> float | None:
        return self.rate("selection_rate")

    @property
    def precision(self) -> float | None:
        return self.rate("precision")

    def size(self, rate: str) -> float:
        """A rate's effective sample size: the number of independent people that it is worth."""
        most = self._kish_size(rate)
        return most if self.scatter is None else min(most, self.scatter.size(rate))

    def _kish_size(self, rate: str) -> float:
        cells = MEASURES[rate].whole.split()
        positives, negatives = (
            self.total(" ".join(cell for cell in cells if cell in side))
            for side in (("tp", "fn"), ("fp", "tn"))
        )
        # An outcome's total weight over its effective size is its typical weight: 1 if unweighted.
        squared_weights = positives * (share(self.positives, self.effective_positives) or 0)
        squared_weights += negatives * (share(self.negatives, self.effective_negatives) or 0)
        return share((positives + negatives) ** 2, squared_weights) or 0.0

    def interval(self, rate: str) -> Interval | None:
        """The rate's own 95% interval."""
        return rate_interval(self.rate(rate), self.size(rate))

    def __add__(self, other: "Confusion") -> "Confusion":
        """The combined counts of two disjoint sets of people."""
        if not (self.n and other.n):
            return self if self.n else other
        scatter = None
        if self.scatter or other.scatter:
            parts = [(each.n / (self.n + other.n), each._scatter) for each in (self, other)]
            scatter = CellMoments(
                np.sum([part * each.cells for part, each in parts], axis=0),
                np.sum([part**2 * each.products for part, each in parts], axis=0),
            )
        return Confusion(
            self.tp + other.tp,
            self.fp + other.fp,
            self.fn + other.fn,
            self.tn + other.tn,
            _joint_size((c.positives, c.effective_positives) for c in (self, other)),
            _joint_size((c.negatives, c.effective_negatives) for c in (self, other)),
            scatter,
        )

    @property
    def _scatter(self) -> CellMoments:
        cells = np.array([getattr(self, cell) for cell in CELLS]) / self.n
        return self.scatter or CellMoments.of_equals(cells, self.n)


NOBODY = Confusion(0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
# Each group's counts with missing values imputed to make a rate lowest, and to make it highest.
Extremes = Mapping[str, tuple[Confusion, Confusion]]
# If TPR and FPR are both this close to 0, or both to 1, the gap is trivially small.
ALMOST_NONE = 0.01
# On new rows a selection rate varies by chance. So a capacity or target rate counts as met if it is
# missed by under this fraction of min(target, 1 - target).
SELECTION_SLACK = 0.1


def _joint_size(parts: Iterable[tuple[float, float]]) -> float:
    """Kish's size of some sets of rows together, from each one's total weight and size."""
    some = [(total, size) for total, size in parts if size > 0]
    squared_weights = sum(total * (total / size) for total, size in some)
    whole = sum(total for total, _ in some)
    return whole * (whole / squared_weights) if squared_weights else 0.0


def rates_of(groups: Iterable[Confusion], rate: str) -> Rates:
    pairs = [(group.rate(rate) or 0.0, group.size(rate)) for group in groups]
    return Rates(*np.array(pairs, dtype=float).reshape(-1, 2).T)


@dataclass(frozen=True)
class Evaluation:
    """A policy's results on one set of rows. The gap is None if no rate is defined in two groups.

    ``groups`` has every group with rows. ``compared`` has those that the gap covers, including any
    with no rows. There is a verdict only if a ``standard`` is set. If some rows have missing
    values, ``extremes`` bounds how far they could move each of the gap's rates.
    """

    accuracy: float
    cost: float
    tpr: float | None
    fpr: float | None
    selection_rate: float
    gap: float | None
    lottery_share: float
    groups: Mapping[str, Confusion]
    reported_only: frozenset[str]
    compared: Mapping[str, Confusion]
    gap_rates: tuple[Rate, ...]
    standard: Standard | None = None
    extremes: Mapping[Rate, Extremes] | None = field(default=None, compare=False, repr=False)

    def rate(self, measure: str) -> float | None:
        """Any measure, over all groups together."""
        if MEASURES[measure].part:
            return _pooled(self.groups).rate(measure)
        value: float | None = getattr(self, measure)
        return value

    @property
    def people(self) -> float:
        return sum(group.n for group in self.groups.values())

    @property
    def margin(self) -> float | None:
        return self.standard.margin if self.standard else None

    @property
    def samples(self) -> list[Rates]:
        """Each of the gap's rates, across the compared groups."""
        return [rates_of(self.compared.values(), rate) for rate in self.gap_rates]

    def thin_groups(self, enough: float) -> list[str]:
        """The compared groups in which a rate of the gap has an effective size under ``enough``."""
        groups = self.compared.items()
        return [n for n, g in groups if any(0 < g.size(r) < enough for r in self.gap_rates)]

    def held_to(self, standard: Standard) -> Self:
        return replace(self, standard=standard)

    @cached_property
    def disparities(self) -> Disparities:
        rates = dict(zip(self.gap_rates, self.samples, strict=True))
        return Disparities.of(list(self.compared), rates, self.standard or Standard())

    @cached_property
    def worst_case(self) -> Disparities | None:
        """The disparities under the worst imputation of missing values, if there are any."""
        if self.extremes is None:
            return None
        by_rate = self.extremes.items()
        lowest, highest = (
            [rates_of((each[name][end] for name in self.compared), rate) for rate, each in by_rate]
            for end in (0, 1)
        )
        return self.disparities.at_extremes(lowest, highest)

    @property
    def gap_interval(self) -> Interval | None:
        """The gap's 95% interval. An undefined rate could be anything, and so widens it."""
        return self.disparities.contrasts.gap_interval if len(self.compared) > 1 else None

    @property
    def rate_ratio(self) -> float | None:
        """The largest quotient of two groups' rates, or of their complements. It can be ``inf``."""
        return None if self.gap is None else float(self.disparities.contrasts.ratio.max())

    @property
    def rate_ratio_interval(self) -> Interval | None:
        if len(self.compared) < 2:
            return None
        contrasts = self.disparities.contrasts
        return float(contrasts.ratio_low.max()), float(contrasts.ratio_high.max())

    @property
    def trivial_selection(self) -> str | None:
        """If nearly all get the same decision, who is selected: "nobody", "almost-nobody" etc."""
        almost = selects_almost(self.tpr, self.fpr)
        return almost and (selects_all_or_none(self.selection_rate) or f"almost-{almost}")

    @property
    def selection_verdict(self) -> Verdict:
        """Whether the overall selection rate meets the standard's capacity or target rate."""
        standard = self.standard or Standard()
        target = standard.selection_rate or min(self.selection_rate, standard.capacity or 1)
        if abs(self.selection_rate - target) <= SELECTION_SLACK * min(target, 1 - target) + SLACK:
            return "within"
        size = sum(self.groups.values(), NOBODY).size("selection_rate")
        low, high = limits(self.selection_rate, size, TUNED_TAIL)
        return "undecided" if low <= target <= high else "exceeds"

    def check(self, *groups: str) -> Check:
        """The verdict on these groups' differences; with none named, also on the selection rate."""
        assert self.standard is not None
        selection = None if groups else self.selection_verdict
        measured = worst_verdict(self.disparities.verdict(*groups), selection) or "undecided"
        filled = {MISSING_DATA: self.worst_case.verdict(*groups)} if self.worst_case else {}
        empty = [f"selects-{self.trivial_selection}"] if self.trivial_selection else []
        return self.standard.check(measured, filled, empty)

    @property
    def unmeasured(self) -> list[str]:
        """The compared groups in which one of the gap's rates is undefined."""
        groups = self.compared.items()
        return [n for n, g in groups if any(g.rate(r) is None for r in self.gap_rates)]

    @property
    def obstacles(self) -> list[str]:
        """What rules out ``within``, however small the gap."""
        return describe_obstacles(self.check().blockers, self.unmeasured) if self.standard else []

    @property
    def verdict(self) -> Verdict | None:
        return self.check().verdict if self.standard else None


def selects_almost(tpr: float | None, fpr: float | None) -> str | None:
    """Who is selected, if that is almost "nobody" or almost "everybody" of either outcome."""
    rates = [rate for rate in (tpr, fpr) if rate is not None]
    if max(rates) < ALMOST_NONE:
        return "nobody"
    return "everybody" if min(rates) > 1 - ALMOST_NONE else None


def confusion(curve: Curve, rule: ThresholdRule) -> Confusion:
    tp, fp = curve.selected(rule)
    fn, tn = curve.positives - tp, curve.negatives - fp
    sizes = curve.effective_positives, curve.effective_negatives
    return Confusion(tp, fp, fn, tn, *sizes, curve.scatter(rule))


def spread(groups: Iterable[Confusion], rate: str) -> float | None:
    """Highest group minus lowest, among the groups whose rate is defined."""
    values = [value for group in groups if (value := group.rate(rate)) is not None]
    return max(values) - min(values) if len(values) > 1 else None


def evaluate_curves(
    policy: Policy, curves: Curves, goal: Goal, *, expected: Iterable[str] = ()
) -> Evaluation:
    """Evaluate a policy. The ``expected`` groups are compared even if they have no rows here."""
    groups = {name: confusion(c, policy.rule_of(name)) for name, c in curves.groups.items()}
    in_lottery = sum(c.in_lottery(policy.rule_of(name)) for name, c in curves.groups.items())
    return summarise(
        dict.fromkeys(expected, NOBODY) | groups, curves.reported_only, in_lottery, goal
    )


def joined(parts: Sequence[Evaluation], goal: Goal) -> Evaluation:
    """Pool one policy's evaluations on disjoint sets of people."""
    groups: dict[str, Confusion] = {}
    for part in parts:
        for name, counts in {**part.groups, **part.compared}.items():
            groups[name] = groups.get(name, NOBODY) + counts
    in_lottery = sum(part.lottery_share * part.people for part in parts)
    return summarise(groups, parts[0].reported_only, in_lottery, goal)


def summarise(
    groups: Mapping[str, Confusion],
    reported_only: frozenset[str],
    in_lottery: float,
    goal: Goal,
) -> Evaluation:
    """The figures that follow from each group's counts."""
    everyone = _pooled(groups)
    people = everyone.total("tp fp fn tn")
    compared = {name: group for name, group in groups.items() if name not in reported_only}
    spreads = [spread(compared.values(), rate) for rate in GAP_RATES[goal.criterion]]
    return Evaluation(
        accuracy=everyone.rate("accuracy") or 0.0,
        cost=(goal.fp_cost * everyone.fp + goal.fn_cost * everyone.fn) / people,
        tpr=everyone.rate("tpr"),
        fpr=everyone.rate("fpr"),
        selection_rate=everyone.rate("selection_rate") or 0.0,
        gap=max((value for value in spreads if value is not None), default=None),
        lottery_share=in_lottery / people,
        groups={name: group for name, group in groups.items() if group.n > 0},
        reported_only=reported_only,
        compared=compared,
        gap_rates=GAP_RATES[goal.criterion],
    )


def _pooled(groups: Mapping[str, Confusion]) -> Counts:
    return Counts(*(sum(getattr(g, c) for g in groups.values()) for c in CELLS))
