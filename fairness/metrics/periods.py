"""Dates as periods, and monitoring a measure over them with a bounded false alarm rate."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fairness.arrays import Codes, Flags
from fairness.metrics.intervals import TAIL, Interval
from fairness.metrics.verdict import Check, Verdict

Every = Literal["month", "quarter", "year"]
MONTHS_IN: dict[Every, int] = {"month": 1, "quarter": 3, "year": 12}
NO_DATE = -1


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
        """The codes of the alternative assumptions under which one more period would exceed."""
        quiet = (point for point in self._uncleared if point.verdict != "exceeds")
        readings = (point.check.alternatives for point in quiet if point.check)
        codes = (code for each in readings for code in each if each[code] == "exceeds")
        return tuple(dict.fromkeys(codes))

    def named(self, verdict: Verdict) -> list[str]:
        return [point.period for point in self.points if point.verdict == verdict]

    @property
    def _uncleared(self) -> tuple[Point, ...]:
        """The periods after the last one that is within the limit."""
        passed = [at for at, point in enumerate(self.points) if point.verdict == "within"]
        return self.points[passed[-1] + 1 :] if passed else self.points


@dataclass(frozen=True, eq=False)
class Dates:
    """``place`` indexes the rising ``days`` of the whole table, or is ``NO_DATE``."""

    place: Codes
    days: NDArray[np.datetime64]
    every: Every

    def of(self, rows: Codes | Flags | slice) -> Self:
        return replace(self, place=self.place[rows])

    @property
    def undated(self) -> Flags:
        return np.asarray(self.place == NO_DATE)

    @cached_property
    def rows_by_period(self) -> dict[str, Codes]:
        """Each period that has rows, the earliest first. Their names sort in that order too."""
        starts, period_of_day = np.unique(self.spans(self.every), return_inverse=True)
        period = np.append(period_of_day + 1, 0).astype(np.int16)[self.place]
        ends = np.cumsum(np.bincount(period, minlength=len(starts) + 1))[:-1]
        _, *rows = np.split(np.argsort(period, kind="stable"), ends)
        names = (period_name(int(start), self.every) for start in starts)
        return {name: each for name, each in zip(names, rows, strict=True) if len(each)}

    def spans(self, every: Every) -> Codes:
        """Each day's month, quarter or year, counted from the start of 1970."""
        return self.days.astype("datetime64[M]").astype(np.int64) // MONTHS_IN[every]

    def not_in_yet(self, has_outcome: Flags) -> Flags:
        """The rows that are later than every outcome."""
        return np.asarray(self.place > self.place[has_outcome].max(initial=NO_DATE))


def period_name(span: int, every: Every) -> str:
    """
    >>> period_name(666, "month"), period_name(222, "quarter"), period_name(55, "year")
    ('2025-07', '2025-Q3', '2025')
    """
    year, part = divmod(span, 12 // MONTHS_IN[every])
    within = {"month": f"-{part + 1:02}", "quarter": f"-Q{part + 1}", "year": ""}
    return f"{1970 + year}{within[every]}"
