"""Every pair of groups against the margin and the largest rate ratio, and the pair to speak of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from fairness.core.arrays import Flags
from fairness.core.evidence.intervals import Contrasts, Interval, Rates, count_comparisons, tails
from fairness.core.evidence.verdict import Standard, Verdict, verdict_of
from fairness.core.goal import Rate

# No number of rows shows the ratio of two rates near 0. Such rates count as close when they surely
# differ by under this share of the margin.
NEGLIGIBLE = 0.1


class Disparity(NamedTuple):
    """``group`` has a higher share than ``against`` of a rate, or of its complement.

    ``interval`` is the range of the difference between the two ``shares``.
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
        """What it is about, which is the same for a rate and for its complement."""
        return self.rate, frozenset((self.group, self.against))


def disparity_at(
    contrasts: Contrasts, at: tuple[int, ...], names: Sequence[str], rate: Rate, is_complement: bool
) -> Disparity:
    """One cell of the contrasts."""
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
    """The first axis of ``contrasts`` has each of the ``rates``, and then their complements."""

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

    def stretched(self, lowest: Sequence[Rates], highest: Sequence[Rates]) -> Self:
        """The same, with each rate as far from each other one as these bounds allow."""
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
        """On every pair of these groups or, with none named, of all."""
        is_named = np.isin(self.names, groups or self.names)
        among = np.outer(is_named, is_named)
        is_open = ((self.may_be_over_margin | self.may_be_over_ratio) & among).any()
        exceeds = ((self.over_margin | self.over_ratio) & among).any()
        return verdict_of(is_within=is_named.sum() > 1 and not is_open, exceeds=exceeds)

    def leading(self, selected_is_good: bool, among: Flags | bool = True) -> Disparity | None:
        """The measured difference with the highest lower limit, told as people's mistakes.

        The harmful mistake comes first if it surely differs. ``among`` narrows the choice.
        """
        # True positives are told as misses, and selection as whichever decision does harm.
        turned = {"tpr": True, "fpr": False, "selection_rate": selected_is_good}
        told = [turned[rate] == is_complement for rate, is_complement in self._layers]
        harmful = [rate != ("fpr" if selected_is_good else "tpr") for rate, _ in self._layers]
        allowed = np.array(told)[:, None, None] & among
        is_sure = np.array(harmful)[:, None, None] & (self.contrasts.difference_low > 0)
        return self.surest(allowed & is_sure) or self.surest(allowed)

    def between(self, like: Disparity) -> Disparity:
        """The same rate of the same two groups, as under another policy."""
        layer = self._layers.index((like.rate, like.is_complement))
        return self._at((layer, self.names.index(like.group), self.names.index(like.against)))

    def surest(self, among: Flags) -> Disparity | None:
        """Of these cells, the measured one whose difference has the highest lower limit."""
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
