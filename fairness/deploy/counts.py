"""The GROUP BY query that turns a table of any size into a table of counts."""

from collections.abc import Sequence

from fairness.deploy.dialects import Dialect, double
from fairness.deploy.sql import case, select
from fairness.errors import InputError

DEFAULT_DIGITS = 3
MAX_DIGITS = 9
COUNT_COLUMN = "people"


def counts_sql(
    dialect: Dialect,
    table: str,
    *,
    outcome: str,
    groups: Sequence[str],
    score: str,
    digits: int = DEFAULT_DIGITS,
    lower_is_positive: bool = False,
    words: bool = False,
) -> str:
    """The people with each group, outcome and binned score. No row is left out.

    Groups are cast to text as in the policy's query, so that both see the same spellings.
    So are scores that are ``words``, which need no bins.
    """
    names = [*groups, outcome, score, COUNT_COLUMN]
    if len({name.casefold() for name in names}) < len(names):
        raise InputError(
            f"The table of counts would have the columns {', '.join(map(repr, names))}. "
            f"Give each column one role, and rename any that is called {COUNT_COLUMN!r}."
        )
    values = [
        *map(dialect.text, groups),
        dialect.name(outcome),
        dialect.text(score) if words else _binned(dialect.number(score), digits, lower_is_positive),
        "COUNT(*)",
    ]
    named = (f"{value} AS {dialect.name(name)}" for value, name in zip(values, names, strict=True))
    keys = ", ".join(map(str, range(1, len(names))))
    return f"{select(named, dialect.table(table))}\nGROUP BY {keys}\nORDER BY {keys}"


def _binned(score: str, digits: int, lower_is_positive: bool) -> str:
    """The nearest number of so many decimals on the unselected side of the score, or at it.

    FLOOR would misplace scores on an edge, as 0.29 * 100 is 28.999999999999996. So this rounds,
    and steps back if the result compares as past the score, and is not the same 32-bit number.
    """
    if not 0 <= digits <= MAX_DIGITS:
        raise InputError(
            f"Scores cannot be binned to {digits} decimals. Give 0 to {MAX_DIGITS}.",
            setting="digits",
        )
    scale = double(10**digits)
    nearest = f"ROUND({score} * {scale})"
    past, back = ("<", "+") if lower_is_positive else (">", "-")
    # From here up a double has no digits to spare for binning. NaN and infinity pass through too.
    too_large = f"ABS({score}) > {double(10 ** (15 - digits))}"
    edge = f"{nearest} / {scale}"
    is_past = f"{edge} {past} {score} AND CAST({edge} AS REAL) <> {score}"
    stepped_back = (is_past, f"({nearest} {back} 1) / {scale}")
    return case([(too_large, score), stepped_back], edge)
