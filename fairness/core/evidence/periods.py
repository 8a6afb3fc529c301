"""One figure followed from period to period, at a rate of false alarms that holds for the run."""

from dataclasses import dataclass
from typing import NamedTuple

from fairness.core.evidence.intervals import TAIL, Interval
from fairness.core.evidence.verdict import Check, Verdict

# The first this many periods share half the chance of a false alarm, and all later ones the rest.
_EARLY_PERIODS = 8
# That chance is 2%. With the pooled verdict's own, a run stays clear of 5%.
_FALSE_ALARM = 0.02


def looks_at(place: int) -> float:
    """A period gets one part in this many of a lone verdict's chance of a false alarm.

    The parts add up to under 2% however long the run, and none depends on what comes later.
    So a review can be repeated each quarter, and no earlier period's verdict changes.

    >>> round(sum(TAIL / looks_at(place) for place in range(800)), 4)
    0.0198
    """
    share = _EARLY_PERIODS / ((_EARLY_PERIODS + place) * (_EARLY_PERIODS + place + 1))
    return TAIL / (share * _FALSE_ALARM)


class Point(NamedTuple):
    """The figure in one period, and its check against any limit. A thin one rests on few people."""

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
        """The codes of the other readings, such as blanks filled in, that could raise an alarm."""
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
