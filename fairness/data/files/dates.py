"""A column of dates as people save them. The day is taken as written, whatever time follows it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fairness.core.arrays import Codes
from fairness.core.phrases import listing
from fairness.data.files.cells import distinct
from fairness.data.files.date_text import DATE_ORDERS, DateOrder, Day, claims_a_date, read_day
from fairness.data.files.table import Table
from fairness.errors import InputError

NO_DATE = -1

_TIME = (
    r"(?i)(?:T|[ ,_:]+|^)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AP]\.?M\b\.?)?"
    r"(?: ?(?:Z|UTC|GMT|[A-Z]{1,3}[SDE]T)\b)?(?: ?[+-]\d\d(?::?\d\d)?\b)?"
    r"|T\d{6}Z?$"
)
_EXCEL_TIME = r"^ *(\d{5})[.,]\d+ *$"
# Each also matches a cell that its cut leaves whole, such as an empty one.
_ISO_DAY = r"^(?:\d{4}-\d\d-\d\d[T ]\d\d:|.{0,10}$)"
_DAY_THEN_TIME = r"^(?:\d+[/.-]\d+[/.-]\d+,? \d\d?:|[^ ]*$)"
_SAMPLE = 1_000
# Days of the month that are read as years scatter over more than this, or into the future.
_DECADE = 10


@dataclass(frozen=True, eq=False)
class DateColumn:
    """``place`` indexes ``days``, which rise, or is ``NO_DATE``. ``months`` is the vaguest's."""

    place: Codes
    days: NDArray[np.datetime64]
    months: int


def read_dates(table: Table, column: str, order: DateOrder | None = None) -> DateColumn:
    """A cell with no digit has no date. One with digits that is no date is refused."""
    cells = table.frame[column]

    def where(code: int) -> str:
        row = int(np.argmax(codes == code))
        return f"{listing([cells.iloc[row].strip()])} in row {table.row_numbers[row]:,}"

    codes, texts = _without_times(cells)
    dated = {code: text for code, text in enumerate(texts) if claims_a_date(text)}
    if not dated:
        raise InputError(f"Column {column!r} holds no dates. Choose another.", setting="date")
    days = _in_one_order(dated, order, column, where)
    _check_years(dated, days, column, where)
    firsts = np.array([day.first for day in days], dtype="datetime64[D]")
    known, ranks = np.unique(firsts, return_inverse=True)
    places = np.full(len(texts), NO_DATE, dtype=np.int32)
    places[list(dated)] = ranks
    return DateColumn(places[codes], known, max(day.months for day in days))


def _without_times(cells: "pd.Series[str]") -> tuple[Codes, list[str]]:
    """Each cell's index among the distinct days. Millions of moments make only thousands."""
    if cells.head(_SAMPLE).str.contains(":").any():
        cells = _cut_quickly(cells)
    codes, texts = pd.factorize(cells)
    days = pc.replace_substring_regex(pa.array(texts, pa.large_string()), _TIME, "")
    days = pc.replace_substring_regex(days, _EXCEL_TIME, r"\1")
    day_codes, day_texts = distinct(pd.Series(days, dtype="str"))
    return day_codes[codes], day_texts


def _cut_quickly(cells: "pd.Series[str]") -> "pd.Series[str]":
    """The two usual forms are cut several times faster than a pattern can be replaced."""
    if cells.str.contains(_ISO_DAY).all():
        return cells.str.slice(0, len("2025-02-03"))
    if cells.str.contains(_DAY_THEN_TIME).all():
        words = pc.split_pattern(pa.array(cells, pa.large_string()), " ", max_splits=1)
        return pd.Series(pc.list_element(words, 0), dtype="str")
    return cells


def _in_one_order(
    texts: dict[int, str], chosen: DateOrder | None, column: str, where: Callable[[int], str]
) -> list[Day]:
    """The whole column is read in one order, which is asked for unless only one will do."""
    readings: dict[DateOrder, list[Day]] = {}
    stuck: dict[DateOrder, int] = {}
    for order in [chosen] if chosen else DATE_ORDERS:
        readings[order] = []
        for code, text in texts.items():
            if (day := read_day(text, order)) is None:
                stuck[order] = code
                del readings[order]
                break
            readings[order].append(day)
    if not readings:
        raise _unreadable(column, texts, stuck, where)
    first, *others = _likely(readings)
    for other in others:
        for code, one, another in zip(texts, readings[first], readings[other], strict=True):
            if one != another:
                raise InputError(
                    f"Column {column!r} has {where(code)}, which could be {one} or "
                    f"{another}, and no other row tells which. Choose the order of the "
                    f"dates: {first} or {other}.",
                    setting="date_order",
                )
    return readings[first]


def _check_years(
    texts: dict[int, str], days: Sequence[Day], column: str, where: Callable[[int], str]
) -> None:
    """Two forms read as months although they are none: May 31, and the fiscal year 2008-09."""
    if any(day.months != 1 for day in days):
        return
    years, written = [day.first.year for day in days], [text.strip() for text in texts.values()]
    could_be_days = all(2000 < year <= 2031 for year in years) and not any(
        re.search(r"\d{4}|['\u2019]\d", text) for text in written
    )
    if could_be_days and (max(years) - min(years) > _DECADE or max(years) > date.today().year):
        fault = "could be a month and its year, or a day with no year. Write the years in full"
    elif len(set(years)) > 1 and all(
        re.match(r"\d{4}\D", text) and day.first.month == (day.first.year + 1) % 100
        for text, day in zip(written, days, strict=True)
    ):
        fault = "could be a month or a fiscal year. Write a fiscal year as the year that it starts"
    else:
        return
    raise InputError(f"Column {column!r} has {where(min(texts))}, which {fault}.", setting="date")


def _likely(readings: dict[DateOrder, list[Day]]) -> list[DateOrder]:
    """Nearly any 25/03/24 can be read year first, but then its days scatter over decades."""

    def years(days: Sequence[Day]) -> int:
        return max(days).first.year - min(days).first.year

    fewest = min(map(years, readings.values()))
    return [o for o, days in readings.items() if o != "year-first" or years(days) == fewest]


def _unreadable(
    column: str, texts: dict[int, str], stuck: dict[DateOrder, int], where: Callable[[int], str]
) -> InputError:
    for code in sorted(stuck.values()):
        if not any(read_day(texts[code], order) for order in DATE_ORDERS):
            return InputError(
                f"Column {column!r} has {where(code)}, which cannot be read as a date. Write it as "
                "in 2025-07-31, empty the cell, or choose another column.",
                setting="date",
            )
    faults = [f"{where(code)}, which is not {order}" for order, code in stuck.items()][:2]
    remedy = "Write all its dates in one order." if len(faults) > 1 else "Choose another order."
    return InputError(
        f"Column {column!r} has {', and '.join(faults)}. {remedy}",
        setting=None if len(faults) > 1 else "date_order",
    )
