"""What a policy does to the people that some curves count."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fairness.core.curves.counts import Curve, Curves
from fairness.core.evidence.intervals import Interval, Sample, gap_interval, rate_interval
from fairness.core.evidence.verdict import Verdict, obstacles_to_a_pass, verdict_on
from fairness.core.goal import GAP_RATES, Goal, Rate
from fairness.core.measures import CELLS, MEASURES, Counts, share
from fairness.core.policy import Policy
from fairness.core.sampling import Scatter
from fairness.core.staircase import Staircase


@dataclass(frozen=True)
class Confusion(Counts):
    """Expected counts under a policy, never one draw. An undefined rate is None."""

    effective_positives: float
    effective_negatives: float
    scatter: Scatter | None = field(default=None, compare=False, repr=False)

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
        """How many independent people of equal weight a rate rests on, in effect."""
        most = self._kish_size(rate)
        return most if self.scatter is None else min(most, self.scatter.size(rate))

    def _kish_size(self, rate: str) -> float:
        cells = MEASURES[rate].whole.split()
        positives, negatives = (
            self.total(" ".join(cell for cell in cells if cell in side))
            for side in (("tp", "fn"), ("fp", "tn"))
        )
        # An outcome's total over its effective size is its typical weight: 1 for plain rows.
        squared_weights = positives * (share(self.positives, self.effective_positives) or 0)
        squared_weights += negatives * (share(self.negatives, self.effective_negatives) or 0)
        return share((positives + negatives) ** 2, squared_weights) or 0.0

    def interval(self, rate: str) -> Interval | None:
        """The rate's own 95% interval."""
        return rate_interval(self.rate(rate), self.size(rate))


NOBODY = Confusion(0.0, 0.0, 0.0, 0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Evaluation:
    """A policy's figures on one set of rows. The gap is None when no two groups share a rate.

    ``compared`` holds the groups that the gap is about, even one that has none of these rows.
    ``doubts`` are reasons, known only to the caller, why the figures may not be the right ones.
    One of many periods has only one part in ``looks`` of the chance of a false alarm.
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
    margin: float | None
    doubts: tuple[str, ...] = ()
    looks: float = 1

    def rate(self, measure: str) -> float | None:
        """Any measure, over all groups together."""
        if MEASURES[measure].part:
            return _pooled(self.groups).rate(measure)
        value: float | None = getattr(self, measure)
        return value

    @property
    def samples(self) -> list[Sample]:
        """Each of the gap's rates, across the compared groups."""
        groups = self.compared.values()
        return [
            Sample(
                np.array([group.rate(rate) or 0.0 for group in groups]),
                np.array([group.size(rate) for group in groups]),
            )
            for rate in self.gap_rates
        ]

    def thin_groups(self, enough: float) -> list[str]:
        """The compared groups in which a rate of the gap rests on fewer people than this."""
        groups = self.compared.items()
        return [n for n, g in groups if any(0 < g.size(r) < enough for r in self.gap_rates)]

    @cached_property
    def gap_interval(self) -> Interval | None:
        """The gap's 95% interval. An undefined rate could be anything, and so widens it."""
        return gap_interval(self.samples, self.looks) if len(self.compared) > 1 else None

    @property
    def obstacles(self) -> list[str]:
        """What rules out ``within``, however small the gap."""
        groups = self.compared.items()
        unmeasured = [n for n, g in groups if any(g.rate(r) is None for r in self.gap_rates)]
        return obstacles_to_a_pass(self.selection_rate, unmeasured, self.doubts)

    @property
    def verdict(self) -> Verdict | None:
        if self.margin is None:
            return None
        return verdict_on(self.gap_interval, self.margin, self.obstacles)


def confusion(curve: Curve, staircase: Staircase) -> Confusion:
    tp, fp = curve.selected(staircase)
    fn, tn = curve.positives - tp, curve.negatives - fp
    sizes = curve.effective_positives, curve.effective_negatives
    return Confusion(tp, fp, fn, tn, *sizes, curve.scatter(staircase))


def spread(groups: Iterable[Confusion], rate: str) -> float | None:
    """Highest group minus lowest, among the groups whose rate is defined."""
    values = [value for group in groups if (value := group.rate(rate)) is not None]
    return max(values) - min(values) if len(values) > 1 else None


def evaluate_curves(
    policy: Policy,
    curves: Curves,
    goal: Goal,
    *,
    margin: float | None = None,
    expected: Iterable[str] = (),
) -> Evaluation:
    """Evaluate a policy. Only held-out rows are given a margin, and only they get a verdict.

    The verdict also answers for the ``expected`` groups, should one have none of these rows.
    """
    groups = {name: confusion(c, policy.staircase(name)) for name, c in curves.groups.items()}
    in_lottery = sum(c.in_lottery(policy.staircase(name)) for name, c in curves.groups.items())
    return summarise(
        dict.fromkeys(expected, NOBODY) | groups, curves.reported_only, in_lottery, goal, margin
    )


def summarise(
    groups: Mapping[str, Confusion],
    reported_only: frozenset[str],
    in_lottery: float,
    goal: Goal,
    margin: float | None,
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
        margin=margin,
    )


def _pooled(groups: Mapping[str, Confusion]) -> Counts:
    return Counts(*(sum(getattr(g, c) for g in groups.values()) for c in CELLS))
