"""One figure followed from period to period, at a rate of false alarms that holds for the run."""

from dataclasses import dataclass
from typing import NamedTuple

from fairness.core.evidence.intervals import TAIL, Interval
from fairness.core.evidence.verdict import Verdict

# The first this many periods share half the chance of a false alarm, and all later ones the rest.
_EARLY_PERIODS = 8
# That chance is 2%. With the pooled verdict's own, a run stays clear of 5%.
_FALSE_ALARM = 0.02
# Undecided periods take an earlier one's place once they hold this share of its people.
WELL_BEGUN = 0.5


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
    """The figure in one period. A thin one rests on so few people that it says little."""

    period: str
    value: float | None
    interval: Interval | None
    verdict: Verdict | None
    is_thin: bool
    people: float = 0


@dataclass(frozen=True)
class Run:
    """The periods in which a figure was measured, the earliest first. There is at least one."""

    points: tuple[Point, ...]

    @property
    def latest(self) -> Point:
        """A few days of a new period, too few to tell, do not silence the one before it."""
        points, place, later = self.points, len(self.points) - 1, 0.0
        for index in range(place, 0, -1):
            if points[index].verdict != "undecided":
                break
            later += points[index].people
            if later < WELL_BEGUN * points[index - 1].people:
                place = index - 1
        last = points[place]
        says_little = last.is_thin and last.verdict == "undecided"
        return (
            points[place - 1] if says_little and place and not points[place - 1].is_thin else last
        )

    @property
    def alarm(self) -> bool:
        return self.latest.verdict == "exceeds"

    @property
    def since(self) -> str | None:
        """Where the alarm began: the first period to exceed after the last that was within."""
        since = None
        for point in self.points if self.alarm else ():
            if point.verdict != "undecided":
                since = (since or point.period) if point.verdict == "exceeds" else None
        return since

    def named(self, verdict: Verdict) -> list[str]:
        return [point.period for point in self.points if point.verdict == verdict]
