"""Monitor one measure over successive periods, with a bounded overall false alarm rate."""

from dataclasses import dataclass
from typing import NamedTuple

from fairness.metrics.intervals import TAIL, Interval
from fairness.metrics.verdict import Check, Verdict

# Alpha spending: this many first periods share half of the false alarm rate, and later ones the
# rest.
_EARLY_PERIODS = 8
# The false alarm rate over all periods. With the pooled verdict's 2.5%, the total is under 5%.
_FALSE_ALARM = 0.02


def looks_at(place: int) -> float:
    """The number by which the period with index ``place`` divides the usual tail probability.

    The tails sum to under 2% however many periods there are, and none depends on later periods. So
    a review can be repeated each quarter, and no earlier period's verdict changes.

    >>> round(sum(TAIL / looks_at(place) for place in range(800)), 4)
    0.0198
    """
    share = _EARLY_PERIODS / ((_EARLY_PERIODS + place) * (_EARLY_PERIODS + place + 1))
    return TAIL / (share * _FALSE_ALARM)


class Point(NamedTuple):
    """The measure in one period, and its check against any limit. ``is_thin`` marks few people."""

    period: str
    value: float | None
    interval: Interval | None
    check: Check | None
    is_thin: bool

    @property
    def verdict(self) -> Verdict | None:
        return self.check.verdict if self.check else None


@dataclass(frozen=True)
class Run:
    """The periods in which a figure could be measured, the earliest first.

    A period that exceeds its limit raises an alarm, which stands until a later one is within it.
    """

    points: tuple[Point, ...]

    @property
    def since(self) -> str | None:
        """The period in which the standing alarm began, if there is one."""
        return next((p.period for p in self._uncleared if p.verdict == "exceeds"), None)

    @property
    def blockers(self) -> tuple[str, ...]:
        """The codes of the alternative assumptions under which an alarm would be standing."""
        readings = (point.check.alternatives for point in self._uncleared if point.check)
        codes = (code for each in readings for code in each if each[code] == "exceeds")
        return tuple(dict.fromkeys(codes))

    def named(self, verdict: Verdict) -> list[str]:
        return [point.period for point in self.points if point.verdict == verdict]

    @property
    def _uncleared(self) -> tuple[Point, ...]:
        """The periods after the last one that is within the limit."""
        passed = [at for at, point in enumerate(self.points) if point.verdict == "within"]
        return self.points[passed[-1] + 1 :] if passed else self.points
