"""What the text of one date means."""

import re
from datetime import date, timedelta
from typing import Literal, NamedTuple, get_args

DateOrder = Literal["day-first", "month-first", "year-first"]
DATE_ORDERS: tuple[DateOrder, ...] = get_args(DateOrder)

_MONTHS = "january february march april may june july august september october november december"
_MONTH = {name[:end]: n for n, name in enumerate(_MONTHS.split(), 1) for end in (3, 4, None)}
_FILLER = re.compile(r"(mon|tue|wed|thu|fri|sat|sun)[a-z]*|st|nd|rd|th|of|at")
# What a database or a spreadsheet writes where it has no date.
_STAND_IN = re.compile(r"[0\W]+|9999\W?12\W?31|0001-01-01|1899-12-3[01]|1900-01-0[01]|#.*")
# Excel counts days. Only those from 1980 to 2079 are believed, since a number could be anything.
_EXCEL_ZERO, _EXCEL_DAYS = date(1899, 12, 30), range(29_221, 65_746)
_YEARS, _CENTURY_TURNS = range(1900, 2200), 69

# The fields that each shape holds: Y is four digits, n one or two, and b the name of a month.
_FIELDS = {
    **{"Ynn": "ymd", "Ybn": "ymd", "nbY": "dmy", "bnY": "mdy", "bnn": "mdy"},
    **{"Yn": "ym", "nY": "my", "Yb": "ym", "bY": "my", "bn": "my"},
    **{"Yqn": "y-q", "qnY": "-qy", "Y": "y"},
}
_FIELDS_BY_ORDER: dict[DateOrder, dict[str, str]] = {
    "day-first": {"nnY": "dmy", "nnn": "dmy", "nbn": "dmy"},
    "month-first": {"nnY": "mdy", "nnn": "mdy", "nbn": "dmy"},
    "year-first": {"nnn": "ymd", "nbn": "ymd"},
}


class Day(NamedTuple):
    """The first day that a cell can mean, and the months that it leaves open: 12 for a year."""

    first: date
    months: int = 0

    def __str__(self) -> str:
        return f"{self.first.day} {_MONTHS.split()[self.first.month - 1].title()} {self.first.year}"


def read_day(text: str, order: DateOrder) -> Day | None:
    """One date without its time, or None if it is none in this order.

    >>> [str(read_day(text, "day-first").first) for text in ("3rd Feb 2025", "3.2.25", "45691")]
    ['2025-02-03', '2025-02-03', '2025-02-03']
    """
    text = text.strip(" '\u00a0").lower()
    if re.fullmatch(r"\d{5}", text):
        return Day(_EXCEL_ZERO + timedelta(int(text))) if int(text) in _EXCEL_DAYS else None
    if re.fullmatch(r"\d{4}[.,]1", text):
        return None  # January or, from a number that lost its last zero, October
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)?(\.0+)?$", r"\1 \2 \3", text)
    parts = [part for part in re.findall(r"\d+|[^\W\d]+", text) if not _FILLER.fullmatch(part)]
    shape = "".join(map(_shape, parts))
    fields = _FIELDS.get(shape) or _FIELDS_BY_ORDER[order].get(shape)
    if fields is None:
        return None
    written = dict(zip(fields, parts, strict=True))
    if len(written["y"]) == 1:
        return None
    return _day({f: _MONTH.get(part) or int(part) for f, part in written.items() if f != "-"})


def _shape(part: str) -> str:
    if part.isdecimal():
        return {1: "n", 2: "n", 4: "Y"}.get(len(part), "?")
    return "b" if part in _MONTH else "q" if part == "q" else "?"


def _day(fields: dict[str, int]) -> Day | None:
    year = fields["y"]
    if year < 100:
        year += 2000 if year < _CENTURY_TURNS else 1900
    month = 3 * fields["q"] - 2 if "q" in fields else fields.get("m", 1)
    months = 0 if "d" in fields else 1 if "m" in fields else 3 if "q" in fields else 12
    try:
        return Day(date(year, month, fields.get("d", 1)), months) if year in _YEARS else None
    except ValueError:
        return None


def claims_a_date(text: str) -> bool:
    return any(map(str.isdecimal, text)) and not _STAND_IN.fullmatch(text.strip())
