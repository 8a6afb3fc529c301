"""When each row was decided, and so which period it falls in."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fairness.arrays import Codes, Flags
from fairness.errors import InputError
from fairness.findings import Finding
from fairness.io.files.dates import NO_DATE, Day, read_dates
from fairness.io.files.table import Table
from fairness.io.roles import MONTHS_IN, Every, Roles
from fairness.runtime import cached

MOST_PERIODS = 400


@dataclass(frozen=True, eq=False)
class Dates:
    """``place`` indexes the rising ``days`` of the whole table, or is ``NO_DATE``."""

    place: Codes
    days: NDArray[np.datetime64]
    every: Every

    def of(self, rows: Codes | Flags | slice) -> Self:
        return replace(self, place=self.place[rows])

    def written(self, place: int) -> str:
        return str(Day(self.days[place].item()))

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


def dates_of(table: Table, roles: Roles) -> Dates | None:
    """Those of every row. Periods are quarters, unless chosen or the column has only years."""
    name, order = roles.date, roles.date_order
    if name is None:
        if roles.every or order:
            raise InputError("Say which column holds the dates.", setting="date")
        return None
    column = cached(table, "dates", (name, order), lambda: read_dates(table, name, order), keep=1)
    every = roles.every or ("year" if column.months > MONTHS_IN["quarter"] else "quarter")
    if column.months > MONTHS_IN[every]:
        raise InputError(
            f"Some dates in {name!r} do not say which {every} they are in. Choose longer periods.",
            setting="every",
        )
    dates = Dates(column.place, column.days, every)
    if (periods := len(np.unique(dates.spans(every)))) > MOST_PERIODS:
        raise InputError(
            f"The dates in {name!r} run from {column.days[0]} to {column.days[-1]}, and fall in "
            f"{periods:,} {every}s. At most {MOST_PERIODS} are followed: choose longer periods.",
            setting="every",
        )
    return dates


def date_findings(dates: Dates | None, column: str | None) -> Iterator[Finding]:
    if dates and (undated := int(dates.undated.sum())):
        message = (
            f"There is no date in {column!r} for {undated:,} of the {len(dates.place):,} rows. "
            "They are still used, but belong to no period."
        )
        yield Finding("no-date", message, "warning" if undated > len(dates.place) / 10 else "note")
