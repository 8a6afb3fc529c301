import datetime as dt
import io

import pandas as pd
import pytest

from fairness.errors import InputError
from fairness.io.files.dates import read_dates
from fairness.metrics.periods import NO_DATE


@pytest.fixture
def days(read):
    def read_days(*cells, order=None):
        text = "n;when\n" + "".join(f'{n};"{cell}"\n' for n, cell in enumerate(cells))
        return written(read_dates(read(text, separator=";", header_row=1), "when", order))

    return read_days


def written(column):
    return [None if place == NO_DATE else str(column.days[place]) for place in column.place]


@pytest.mark.parametrize(
    "cell",
    [
        *("2025-03-31", " 2025/3/31 ", "2025.03.31", "20250331", "20250331T235900Z", "'2025-03-31"),
        *("2025-03-31T23:59:59.123-08:00", "2025-03-31 00:00:00Z", "2025-03-31 23:59 UTC"),
        *("31/03/2025", "31.3.2025 14:05", "3/31/2025 2:05:09 PM", "3/31/2025, 2:05 p.m. EST"),
        *("31 March 2025", "MARCH 31, 2025", "31st of Mar. 2025", "2025-Mar-31", "31MAR2025"),
        *(
            "Monday, March 31, 2025 at 2:05 PM",
            "Mon Mar 31 14:05:00 UTC 2025",
            "31MAR2025:14:05:00",
        ),
        *("Mon, 31 Mar 2025 14:05:00 +0100", "45747", "45747.99", "45747,5", "3/31/25"),
    ],
)
def test_a_day_is_read_however_it_is_written(days, cell):
    assert days(cell) == ["2025-03-31"]


@pytest.mark.parametrize("cell", ["2025-07", "7/2025", "202507", "Jul-25", "July 2025", "Q3 2025"])
def test_a_month_or_a_quarter_starts_on_its_first_day(days, cell):
    assert days(cell) == ["2025-07-01"]


def test_one_cell_tells_the_order_of_the_whole_column(days):
    assert days("03/04/2025", "13/04/2025") == ["2025-04-03", "2025-04-13"]
    assert days("03/04/2025", "04/13/2025") == ["2025-03-04", "2025-04-13"]
    assert days("03/04/25", "13/04/25") == ["2025-04-03", "2025-04-13"]
    assert days("03-Apr-25", "13-Apr-25") == ["2025-04-03", "2025-04-13"]


def test_where_two_orders_will_do_it_asks(days):
    with pytest.raises(InputError, match="row 3, which could be 3 April 2025 or 4 March") as error:
        days("01/01/2025", "03/04/2025")
    assert error.value.flag == "--date-order"
    assert days("03/04/2025", order="month-first") == ["2025-03-04"]
    assert days("03/04/2025", order="day-first") == ["2025-04-03"]


def test_a_short_year_that_comes_first_is_not_taken_for_the_day(days):
    with pytest.raises(InputError, match="day-first or year-first"):
        days("25-04-03", "25-04-28")
    assert days("25-04-03", order="year-first") == ["2025-04-03"]


@pytest.mark.parametrize(
    ("cells", "order", "message"),
    [
        (("13/01/2025", "01/13/2025"), None, "row 3, which is not day-first, and .* row 2"),
        (("13/01/2025",), "month-first", "not month-first. Choose another order"),
        (("2025-01-31", "2025-02-30"), None, "'2025-02-30' in row 3, which cannot be read"),
        (("13/01/2025", "01/02/2025", "5-Mar"), None, "'5-Mar' in row 4"),
        (("37", "52"), None, "cannot be read as a date"),
        (("12345",), None, "cannot be read as a date"),
        (("2025.09", "2025.1"), None, "'2025.1' in row 3"),
        (("0.75",), None, "cannot be read as a date"),
        (("may", "june"), None, "holds no dates"),
    ],
)
def test_what_is_no_date_is_refused_by_row(days, cells, order, message):
    with pytest.raises(InputError, match=message):
        days(*cells, order=order)


def test_blanks_and_stand_ins_have_no_date(days):
    blanks = ("", "n/a", "unknown", "0000-00-00", "9999-12-31", "1900-01-01 00:00:00", "0")
    assert days("2025-01-02", *blanks) == ["2025-01-02", *[None] * len(blanks)]


@pytest.mark.parametrize("save", ["to_excel", "to_parquet"])
def test_dates_that_a_file_stores_as_dates(read, save):
    when = [dt.datetime(2025, 4, 3, 23, 30), None, dt.datetime(2025, 1, 2)]
    getattr(pd.DataFrame({"n": [1, 2, 3], "when": when}), save)(file := io.BytesIO(), index=False)
    assert written(read_dates(read(file.getvalue()), "when")) == ["2025-04-03", None, "2025-01-02"]


@pytest.mark.parametrize(("unit", "first"), [("D", "05-14"), ("M", "05-01"), ("Q", "04-01")])
def test_pandas_periods_in_parquet(read, unit, first):
    when = pd.PeriodIndex(["2025-05-14", None], freq=unit)
    pd.DataFrame({"n": [1, 2], "when": when}).to_parquet(file := io.BytesIO())
    assert written(read_dates(read(file.getvalue()), "when")) == [f"2025-{first}", None]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (("May 02", "May 14", "Jun 25"), "a day with no year"),
        (("2008-09", "2009-10"), "a fiscal year"),
    ],
)
def test_what_only_looks_like_a_month_is_refused(days, cells, cause):
    with pytest.raises(InputError, match=cause):
        days(*cells)


def test_months_of_many_years_are_read_where_they_can_be_nothing_else(days):
    assert days("Mar-98", "Mar-25") == ["1998-03-01", "2025-03-01"]
    assert days("Mar '05", "Mar '25") == ["2005-03-01", "2025-03-01"]
    assert days("2008-09", "2009-09") == ["2008-09-01", "2009-09-01"]
