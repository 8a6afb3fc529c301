"""The spellings of a date that are understood, as ``strptime`` formats that pandas parses."""

import re
from datetime import date
from typing import Literal, NamedTuple, get_args

import pandas as pd

DateOrder = Literal["day-first", "month-first", "year-first"]
DATE_ORDERS: tuple[DateOrder, ...] = get_args(DateOrder)

# Each format, with the months that such a date spans: 0 for a single day.
_FORMATS = {
    **dict.fromkeys(["%Y %m %d", "%Y %b %d", "%d %b %Y", "%b %d %Y", "%b %d %y"], 0),
    **dict.fromkeys(["%Y %m", "%m %Y", "%Y %b", "%b %Y", "%b %y"], 1),
    **dict.fromkeys(["%Y q=%m", "q=%m %Y"], 3),
    "%Y": 12,
}
_FORMATS_BY_ORDER: dict[DateOrder, list[str]] = {
    "day-first": ["%d %m %Y", "%d %m %y", "%d %b %y"],
    "month-first": ["%m %d %Y", "%m %d %y", "%d %b %y"],
    "year-first": ["%y %m %d", "%y %b %d"],
}
_MONTHS = "january february march april may june july august september october november december"
_ABBREVIATIONS = {name[:end]: name[:3] for name in _MONTHS.split() for end in (4, None)}
_IGNORED_WORD = re.compile(r"(mon|tue|wed|thu|fri|sat|sun)[a-z]*|st|nd|rd|th|of|at")
_FIRST_YEAR, _LAST_YEAR = 1900, 2199
# Excel's serial numbers are accepted only for 1980 to 2079, since a number could be anything.
_EXCEL_EPOCH, _EXCEL_SERIALS = "1899-12-30", (29_221, 65_745)


class Day(NamedTuple):
    """A date that prints as "3 April 2025"."""

    day: date

    def __str__(self) -> str:
        return f"{self.day.day} {self.day:%B %Y}"


def parse_dates(texts: "pd.Series[str]", orders: list[DateOrder]) -> dict[DateOrder, pd.DataFrame]:
    """For each order, the first ``day`` of each text (or NaT) and the ``months`` that it spans.

    >>> texts = pd.Series(["3rd Feb 2025", "3.2.25", "45691", "Q3 2025"])
    >>> parse_dates(texts, ["day-first"])["day-first"]
             day  months
    0 2025-02-03       0
    1 2025-02-03       0
    2 2025-02-03       0
    3 2025-07-01       3
    """
    texts = texts.map(_normalise)
    serials = pd.to_numeric(texts.where(texts.str.fullmatch("[0-9]{5}")))
    serials = serials.where(serials.between(*_EXCEL_SERIALS))
    excel = pd.to_datetime(serials, unit="D", origin=_EXCEL_EPOCH).dt.as_unit("us")
    common = _fill_in(pd.DataFrame({"day": excel, "months": 0}), texts, _FORMATS)
    return {o: _fill_in(common, texts, dict.fromkeys(_FORMATS_BY_ORDER[o], 0)) for o in orders}


def _fill_in(dates: pd.DataFrame, texts: "pd.Series[str]", formats: dict[str, int]) -> pd.DataFrame:
    """A copy of ``dates``, with each missing one parsed by the first format that fits its text."""
    dates = dates.copy()
    for form, months in formats.items():
        if not (missing := dates["day"].isna()).any():
            break
        days = pd.to_datetime(texts[missing], format=form, errors="coerce")
        days = days[days.dt.year.between(_FIRST_YEAR, _LAST_YEAR)]
        dates.loc[days.index, "day"] = days
        dates.loc[days.index, "months"] = months
    return dates


def _normalise(text: str) -> str:
    """The numbers and month names alone, between spaces, so that one format fits many spellings.

    >>> [_normalise(text) for text in ("Monday, March 31st, 2025", "20250331", "2025-Q3")]
    ['mar 31 2025', '2025 03 31', '2025 q=7']
    """
    text = text.strip(" '\u00a0").lower()
    if re.fullmatch(r"\d{4}[.,]1", text):
        return ""  # January, or October in a number that lost its trailing zero
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)?(\.0+)?$", r"\1 \2 \3", text)
    words = (
        word for word in re.findall(r"\d+|[^\W\d]+", text) if not _IGNORED_WORD.fullmatch(word)
    )
    text = " ".join(_ABBREVIATIONS.get(word, word) for word in words)
    # strptime has no directive for a quarter, so its first month stands for it.
    return re.sub(r"\bq 0?([1-4])\b", lambda q: f"q={3 * int(q[1]) - 2}", text)
