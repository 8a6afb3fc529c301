"""People who could not be used, where one group or period loses more of them than the others."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from fairness.core.evidence.evaluation import Evaluation
from fairness.core.evidence.intervals import TAIL
from fairness.core.measures import CELLS
from fairness.core.phrases import listing

# Far more is this much more, and either twice the share lost or half the share kept.
_UNEVEN = 0.1
_HOLES = "most of the people in "


class Loss(NamedTuple):
    """``usual`` is the share that the others lose. Those lost belong to any of ``groups``.

    ``own_doubt`` is for people who are used, or lost, but cannot be placed.
    """

    name: str
    kept: float
    lost: float
    usual: float
    groups: tuple[str, ...]
    period: str = ""
    own_doubt: str = ""

    @property
    def share(self) -> float:
        return self.lost / (self.lost + self.kept)

    @property
    def is_far_more(self) -> bool:
        return self.share >= max(self.usual + _UNEVEN, min(2 * self.usual, (1 + self.usual) / 2))

    @property
    def excess(self) -> float:
        return self.lost - self.kept * self.usual / (1 - self.usual)

    @property
    def at_stake(self) -> float:
        """Who may be unlike those kept: all who are lost, or else those beyond the usual share."""
        return self.lost if self.is_far_more else self.excess

    @property
    def phrase(self) -> str:
        when = f" in {self.period}" if self.period else ""
        return f"{self.share:.0%} of the people in {self.name!r}{when} had to be left out"

    @property
    def doubt(self) -> str:
        more = "" if self.is_far_more else ", more than elsewhere"
        return self.own_doubt or f"{self.phrase}{more}, and they could reverse the verdict"


class PeriodRows(NamedTuple):
    """A period's people by group. It ``is_hole`` if it loses most, and far more than another."""

    name: str
    kept: Mapping[str, float]
    lost: Mapping[str, float]
    is_hole: bool


def uneven_losses(kept: Mapping[str, float], lost: Mapping[str, float]) -> Iterator[Loss]:
    """The ``kept`` groups that lose far more than the others, or more than chance explains.

    >>> [loss.name for loss in uneven_losses({"a": 90, "b": 50}, {"a": 10, "b": 50})]
    ['b']
    """
    all_lost = sum(lost.get(name, 0) for name in kept)
    for name in (name for name in kept if lost.get(name, 0) > 1 and len(kept) > 1):
        others = sum(kept[other] + lost.get(other, 0) for other in kept if other != name)
        if not others:
            continue
        loss = Loss(name, kept[name], lost[name], (all_lost - lost[name]) / others, (name,))
        if loss.is_far_more or _is_beyond_chance(loss, others, TAIL / len(kept)):
            yield loss


def _is_beyond_chance(loss: Loss, others: float, tail: float) -> bool:
    """A one-sided likelihood ratio test, which holds its level better than a z test on few rows."""
    if loss.share <= loss.usual:
        return False
    seen = np.array([[loss.lost, loss.kept], [others * loss.usual, others * (1 - loss.usual)]])
    even = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / seen.sum()
    some = seen > 0
    return bool(2 * seen[some] @ np.log(seen[some] / even[some]) > NormalDist().inv_cdf(tail) ** 2)


def doubting_losses(evaluation: Evaluation, losses: Iterable[Loss]) -> Evaluation:
    """No pass is given where those lost could take the gap's range past the margin."""
    doubts = dict.fromkeys(loss.doubt for loss in losses if _could_reverse(evaluation, loss))
    return replace(evaluation, doubts=(*evaluation.doubts, *doubts)) if doubts else evaluation


def hole_losses(periods: Sequence[PeriodRows]) -> Iterator[Loss]:
    """A rule can change with time, so the other periods do not speak for one that is missing."""
    holes = [period for period in periods if period.is_hole]
    names = listing([hole.name for hole in holes])
    doubt = f"{_HOLES}{names} had to be left out, and they could reverse the verdict"
    for name in dict.fromkeys(name for hole in holes for name in hole.lost):
        kept = sum(period.kept.get(name, 0) for period in periods)
        lost = sum(hole.lost.get(name, 0) for hole in holes)
        yield Loss(name, kept, lost, 0, (name,), own_doubt=doubt)


def doubts_in(period: str, pooled: Evaluation, periods: Sequence[PeriodRows]) -> list[str]:
    """A period shares the pooled doubts, but does not answer for a hole elsewhere."""
    is_hole = any(each.is_hole and each.name == period for each in periods)
    return [doubt for doubt in pooled.doubts if is_hole or not doubt.startswith(_HOLES)]


def _could_reverse(evaluation: Evaluation, loss: Loss) -> bool:
    """A rate moves furthest when all who are at stake fall in one cell of one group."""
    groups = {name: group for name, group in evaluation.compared.items() if name in loss.groups}
    if not loss.kept:
        return bool(groups)
    lost = sum(group.n for group in groups.values()) * loss.at_stake / loss.kept
    fillings = (
        {name: replace(group, **{cell: getattr(group, cell) + lost})}
        for name, group in groups.items()
        for cell in CELLS
    )
    return evaluation.margin is not None and any(
        replace(evaluation, compared={**evaluation.compared, **filled}, doubts=()).verdict
        != "within"
        for filled in fillings
    )
