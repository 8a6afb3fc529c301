"""Reading a table's date column."""

from collections.abc import Iterator

import numpy as np

from fairness.errors import InputError
from fairness.findings import Finding
from fairness.io.files.dates import Day, read_dates
from fairness.io.files.table import Table
from fairness.io.roles import Roles
from fairness.metrics.periods import MONTHS_IN, Dates
from fairness.runtime import cached

MOST_PERIODS = 400


def dates_of(table: Table, roles: Roles) -> Dates | None:
    """Every row's date. Periods are quarters, unless chosen or the column has only years."""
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
        yield Finding.of(
            "no-date",
            "There is no date in {column!r} for {undated:,} of the {rows:,} rows. They are still "
            "used, but belong to no period.",
            "warning" if undated > len(dates.place) / 10 else "note",
            column=column,
            undated=undated,
            rows=len(dates.place),
        )


def written_day(dates: Dates, place: int) -> str:
    return str(Day(dates.days[place].item()))
