"""Test each pair of groups against the margin and the rate ratio, and pick the leading pair."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from fairness.arrays import Flags
from fairness.metrics.intervals import Contrasts, Interval, Rates, count_comparisons, tails
from fairness.metrics.verdict import Standard, Verdict, verdict_of
from fairness.policy.goal import Rate

# No sample can bound the ratio of two rates near 0. So a pair also passes the ratio test if the
# upper limit of its difference is under this share of the margin.
NEGLIGIBLE = 0.1


class Disparity(NamedTuple):
    """One pair's difference: ``group`` is higher than ``against`` in a rate or its complement.

    ``shares`` are the two values, and ``interval`` is the confidence interval of their difference.
    """

    group: str
    against: str
    rate: Rate
    is_complement: bool
    shares: tuple[float, float]
    interval: Interval
    ratio: float
    ratio_interval: Interval

    @property
    def difference(self) -> float:
        return self.shares[0] - self.shares[1]

    @property
    def subject(self) -> tuple[Rate, frozenset[str]]:
        """The rate and the unordered pair, which a disparity shares with that of the complement."""
        return self.rate, frozenset((self.group, self.against))


def disparity_at(
    contrasts: Contrasts, at: tuple[int, ...], names: Sequence[str], rate: Rate, is_complement: bool
) -> Disparity:
    """The disparity at the index ``at`` of the arrays in ``contrasts``."""
    *layer, first, second = at
    return Disparity(
        names[first],
        names[second],
        rate,
        is_complement,
        (
            float(contrasts.first.rates[(*layer, first)]),
            float(contrasts.second.rates[(*layer, second)]),
        ),
        (float(contrasts.difference_low[at]), float(contrasts.difference_high[at])),
        float(contrasts.ratio[at]),
        (float(contrasts.ratio_low[at]), float(contrasts.ratio_high[at])),
    )


@dataclass(frozen=True, eq=False)
class Disparities:
    """All pairwise comparisons of some groups' rates, judged by a ``standard``.

    The first axis of ``contrasts`` has each of the ``rates``, and then each one's complement.
    """

    names: tuple[str, ...]
    rates: tuple[Rate, ...]
    contrasts: Contrasts
    standard: Standard

    @classmethod
    def of(cls, names: Sequence[str], rates: Mapping[Rate, Rates], standard: Standard) -> Self:
        plain = list(rates.values())
        both = _with_complements(plain, plain)
        each = tails(count_comparisons(plain), is_tuned=standard.is_tuned, looks=standard.looks)
        return cls(tuple(names), tuple(rates), Contrasts(both, both, *each), standard)

    def at_extremes(self, lowest: Sequence[Rates], highest: Sequence[Rates]) -> Self:
        """The worst case: each group's highest possible rate against every other's lowest."""
        first, second = _with_complements(highest, lowest), _with_complements(lowest, highest)
        return replace(self, contrasts=replace(self.contrasts, first=first, second=second))

    @cached_property
    def over_margin(self) -> Flags:
        return self.contrasts.difference_low > self.standard.margin

    @cached_property
    def over_ratio(self) -> Flags:
        return self.contrasts.ratio_low > (self.standard.max_rate_ratio or np.inf)

    @cached_property
    def may_be_over_margin(self) -> Flags:
        return self.contrasts.difference_high > self.standard.margin

    @cached_property
    def may_be_over_ratio(self) -> Flags:
        is_negligible = self.contrasts.difference_high < NEGLIGIBLE * self.standard.margin
        is_open = self.contrasts.ratio_high > (self.standard.max_rate_ratio or np.inf)
        return is_open & ~is_negligible

    def verdict(self, *groups: str) -> Verdict:
        """The verdict on every pair of these groups or, with none named, of all groups."""
        is_named = np.isin(self.names, groups or self.names)
        among = np.outer(is_named, is_named)
        is_open = ((self.may_be_over_margin | self.may_be_over_ratio) & among).any()
        exceeds = ((self.over_margin | self.over_ratio) & among).any()
        return verdict_of(is_within=is_named.sum() > 1 and not is_open, exceeds=exceeds)

    def leading(self, selected_is_good: bool, among: Flags | bool = True) -> Disparity | None:
        """The disparity to headline: the one whose difference has the highest lower limit.

        A significant difference in the harmful error takes priority. ``among`` masks the pairs.
        """
        # Which rates are reported as their complement: TPR as misses, and the selection rate as the
        # rate of the unfavourable decision.
        use_complement = {"tpr": True, "fpr": False, "selection_rate": selected_is_good}
        told = [use_complement[rate] == is_complement for rate, is_complement in self._layers]
        harmful = [rate != ("fpr" if selected_is_good else "tpr") for rate, _ in self._layers]
        allowed = np.array(told)[:, None, None] & among
        is_significant = np.array(harmful)[:, None, None] & (self.contrasts.difference_low > 0)
        return self.surest(allowed & is_significant) or self.surest(allowed)

    def between(self, like: Disparity) -> Disparity:
        """The disparity here for the rate and pair of ``like``, which may be another policy's."""
        layer = self._layers.index((like.rate, like.is_complement))
        return self._at((layer, self.names.index(like.group), self.names.index(like.against)))

    def surest(self, among: Flags) -> Disparity | None:
        """The measured pair in ``among`` whose difference has the highest lower limit."""
        is_pair = ~np.eye(len(self.names), dtype=bool)
        among = among & is_pair & self.contrasts.is_measured & (self.contrasts.difference >= 0)
        if not among.any():
            return None
        low = np.where(among, self.contrasts.difference_low, -np.inf)
        return self._at(tuple(map(int, np.unravel_index(low.argmax(), low.shape))))

    @property
    def _layers(self) -> list[tuple[Rate, bool]]:
        return [(rate, is_complement) for is_complement in (False, True) for rate in self.rates]

    def _at(self, at: tuple[int, ...]) -> Disparity:
        return disparity_at(self.contrasts, at, self.names, *self._layers[at[0]])


def _with_complements(rates: Sequence[Rates], others: Sequence[Rates]) -> Rates:
    layers = [*rates, *(each.complement for each in others)]
    return Rates(*(np.array(each, dtype=float) for each in zip(*layers, strict=True)))
