"""SQL for the user's own database: a query that applies a policy, and one that counts a table.

The policy's query decides exactly as Python does, and gives NULL where Python would raise.
"""

import math
import re
import string
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from fairness.deploy.checks import (
    Columns,
    group_columns,
    grouping_of,
    id_column,
    score_column,
)
from fairness.deploy.dialects import Dialect, double
from fairness.errors import InputError
from fairness.findings import Finding
from fairness.policy.bins import folded
from fairness.policy.decisions import DRAW_RANGE
from fairness.policy.grouping import GroupColumn, Spelling
from fairness.policy.levels import Order, spellings
from fairness.policy.policy import Policy
from fairness.policy.precision import misplaced
from fairness.policy.rules import ThresholdRule
from fairness.policy.scorecard import Adjustments
from fairness.wording import listing

COUNT_COLUMN = "people"
DEFAULT_DIGITS = 3
MAX_DIGITS = 9

# The largest finite double, for telling numbers from NaN and infinity. Every engine sorts NaN above
# all numbers, so a bare `score >= cutoff` would select it.
_LARGEST = double(sys.float_info.max)
# Stands for our own line breaks, so that indenting never touches one in a quoted name or value.
_BREAK = "\0"

# Text that a database would store as a number, a date or time, or a boolean.
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?")
_DATE_OR_TIME = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}([ t].*)?|\d\d?:\d\d.*")
_BOOLEANS = {"t": "true", "yes": "true", "f": "false", "no": "false"}
# How every engine writes a date or a timestamp when it casts one to text.
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?")


def policy_sql(policy: Policy, dialect: Dialect, table: str, columns: Columns) -> str:
    """A SELECT of every column of the table, then ``chance`` and ``decision``.

    ``decision`` repeats the CASE expression instead of reading ``chance`` from a subquery, where
    the name would be ambiguous if the table has a ``chance`` column of its own.
    """
    name = score_column(policy, columns)
    if name is None:
        raise InputError(
            "SQL needs a score column, and this policy's scores come from a model trained here, "
            "which a database cannot run. Use 'evenodds apply --model-file', or store that "
            "model's scores in the table and name their column.",
            setting="score",
        )
    score = (
        _word_index(dialect, name, policy.score_order)
        if policy.score_order
        else dialect.number(name)
    )
    rules = _rules(policy, dialect, group_columns(policy, columns))
    person = id_column(policy, columns)

    def cases(outcome: Callable[[float], str]) -> str:
        unusable = f"(ABS({score}) <= {_LARGEST}) IS NOT TRUE"
        if policy.scorecard:
            reached = _adjusted_reaches(policy, dialect, score)
            undecided = [(each, "NULL") for each in (unusable, *_misread(policy, dialect))]
            return _case([*undecided, (reached, outcome(1))], outcome(0))
        by_group = (
            (who, _steps(rule, score, policy.lower_is_positive, outcome)) for who, rule in rules
        )
        return _case([(unusable, "NULL"), *by_group])

    def decision(chance: float) -> str:
        if chance in (0, 1) or person is None:
            return f"{chance:.0f}"
        return _lottery(dialect, policy.salt, person, chance)

    added = [
        f"{dialect.as_double.format(cases(double))} AS {dialect.name(columns.prefix + 'chance')}",
        f"{cases(decision)} AS {dialect.name(columns.prefix + 'decision')}",
    ]
    return _select(["*", *added], dialect.table(table))


def sql_findings(policy: Policy) -> Iterator[Finding]:
    """Warnings for columns of the policy's own data that the query would misread."""
    read = (policy.score_column, *group_columns(policy, Columns()), *policy.input_columns)
    for name, cell in (policy.basis.written if policy.basis else {}).items():
        if name in read:
            yield Finding.of(
                "sql-cannot-read",
                "In the policy's own data, {column!r} held numbers written like {example}, which "
                "SQL cannot read: they give NULL, an error or another number. Store that column "
                "as plain numbers (0.45 for 45%, 1200.5 for $1,200.50 or 1.200,5), or use "
                "'evenodds apply'.",
                "warning",
                column=name,
                example=listing([cell]),
            )
    for name, value in _text_only_columns(policy).items():
        yield Finding.of(
            "sql-needs-text",
            "The scorecard matches {column!r} as text, such as {example}, which a database writes "
            "otherwise once it takes it for a number, a time or a truth value. Store that column "
            "as text, spelled as it was. Under any other type its rows get NULL.",
            "warning",
            column=name,
            example=listing([value]),
        )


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
    """A GROUP BY that counts the rows with each group, outcome and binned score.

    Groups are cast to text as in ``policy_sql``, so that both queries see the same spellings.
    Scores that are ``words`` are cast to text too, and not binned.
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
    return f"{_select(named, dialect.table(table))}\nGROUP BY {keys}\nORDER BY {keys}"


def _select(expressions: Iterable[str], table: str) -> str:
    listed = _indented(f",{_BREAK}".join(expressions))
    return f"SELECT{listed}\nFROM {table}".replace(_BREAK, "\n")


def _word_index(dialect: Dialect, name: str, order: Order) -> str:
    """A score that is a word, as its index in ``order``, or NULL. Mirrors ``levels.places``.

    Engines differ on lower-casing non-ASCII letters, so such a word also goes through LOWER.
    """
    cell = f"LOWER(TRIM({dialect.text(name)}))"
    branches = []
    for place, (word, texts) in enumerate(zip(order, spellings(order), strict=True)):
        forms = [*texts, *(f"{text}.0" for text in texts if text.isdecimal())]
        literals = list(map(dialect.literal, forms))
        if not word.isascii():
            literals.append(f"LOWER({dialect.as_text.format(dialect.literal(word))})")
        branches.append(f"WHEN {_among(cell, literals)} THEN {double(place)}")
    return f"CASE {' '.join(branches)} END"


def _rules(
    policy: Policy, dialect: Dialect, names: Sequence[str]
) -> list[tuple[str, ThresholdRule]]:
    """Each threshold rule, with the condition for being in its group."""
    if policy.everyone is not None:
        return [("TRUE", policy.everyone)]
    grouping = grouping_of(policy)

    def matches(spelling: Spelling) -> str:
        read = (grouping.columns, names, spelling, grouping.aliases, grouping.padded)
        cells = zip(*read, strict=True)
        return " AND ".join(_cell_is(dialect, *cell) for cell in cells)

    return [
        (
            f"{_BREAK}  OR ".join(map(matches, grouping.spellings.get(group, ()))) or "FALSE",
            rule,
        )
        for group, rule in policy.group_rules.items()
    ]


def _cell_is(
    dialect: Dialect,
    column: GroupColumn,
    name: str,
    text: str,
    aliases: Mapping[str, str],
    padded: Sequence[str],
) -> str:
    """The condition that a group column's cell is read as ``text``. Mirrors ``Grouping.find``."""
    if text in padded:
        return f"{dialect.text(name)} = {dialect.literal(text)}"
    if not (text and column.edges):
        forms = [text, *(form for form, meant in aliases.items() if meant == text)]
        cell = dialect.text(name) if text else f"COALESCE({dialect.text(name)}, '')"
        found = _among(cell if column.edges else _trimmed(cell), list(map(dialect.literal, forms)))
        others = [dialect.literal(each) for each in padded if each.strip(" ") in forms]
        return f"{found} AND NOT {_among(cell, others)}" if others else found
    if text not in column.bands:
        return "FALSE"
    band, value = column.bands.index(text), dialect.number(name)
    up_to = [_reaches(value, -edge, lower=True) for edge in column.edges]
    lows = [f"{value} >= -{_LARGEST}", *(f"NOT ({within})" for within in up_to)]
    highs = [*up_to, f"{value} <= {_LARGEST}"]
    return f"{lows[band]} AND {highs[band]}"


def _trimmed(text: str) -> str:
    return f"TRIM(BOTH ' ' FROM {text})"


def _among(value: str, literals: Sequence[str]) -> str:
    listed = ", ".join(literals)
    return f"{value} IN ({listed})" if literals[1:] else f"{value} = {listed}"


def _reaches(value: str, cutoff: float, lower: bool) -> str:
    """The condition ``value >= cutoff``, or with ``lower``, ``-value >= cutoff``.

    Like ``precision.reaches``, it makes exceptions for the cutoff's 32-bit roundings.
    """

    def own(number: float) -> str:
        return double(0.0 - number if lower else number)

    plain = f"{value} {'<=' if lower else '>='} {own(cutoff)}"
    if not (numbers := misplaced(cutoff)):
        return plain
    listed = _among(value, list(map(own, numbers)))
    return f"({plain} OR {listed})" if numbers[0] < cutoff else f"({plain} AND NOT {listed})"


def _steps(rule: ThresholdRule, score: str, lower: bool, outcome: Callable[[float], str]) -> str:
    """A CASE over one group's steps, from the highest chance down."""
    branches, otherwise = [], outcome(0)
    for cutoff, chance in reversed(rule.steps):
        if cutoff == -math.inf:
            otherwise = outcome(chance)
        else:
            branches.append((_reaches(score, cutoff, lower), outcome(chance)))
    return _case(branches, otherwise) if branches else otherwise


def _adjusted_reaches(policy: Policy, dialect: Dialect, score: str) -> str:
    """The condition that the adjusted score reaches the cutoff.

    Logarithms could differ between engines in the last digit. So the query sums the row's whole
    points, and looks that total up in an array of the lowest score that it lets through.
    """
    assert policy.scorecard is not None
    least, lower = policy.scorecard.least_scores(policy.adjusted_cutoff), policy.lower_is_positive
    items = (_any_double(dialect, -each if lower else each) for each in least.values())
    listed = textwrap.wrap(", ".join(items), 88, break_on_hyphens=False)
    points = [str(1 - min(least)), *(_points(each, dialect) for each in policy.scorecard.columns)]
    picked = dialect.element.format(
        items=_indented(_BREAK.join(listed)) + _BREAK,
        place=_indented(f"{_BREAK}+ ".join(points)) + _BREAK,
    )
    return f"{score} {'<=' if lower else '>='} {picked}"


def _any_double(dialect: Dialect, value: float) -> str:
    """Like ``double``, but also for infinity, which SQL has no literal for."""
    if math.isfinite(value):
        return double(value)
    return dialect.as_double.format("'-Infinity'" if value < 0 else "'Infinity'")


def _misread(policy: Policy, dialect: Dialect) -> Iterator[str]:
    """Conditions for a scorecard cell that SQL may read otherwise than Python, such as '45%'."""
    assert policy.scorecard is not None
    for name in policy.scorecard.banded:
        text = dialect.text(name)
        has_digit = f"TRANSLATE({text}, '{string.digits}', '') <> {text}"
        yield f"{dialect.number(name)} IS NULL AND {has_digit}"
    for name in map(dialect.name, _text_only_columns(policy)):
        yield f"{name} IS NOT NULL AND {dialect.is_typed.format(name)}"


def _text_only_columns(policy: Policy) -> dict[str, str]:
    """The scorecard's columns that must be stored as text, each with a value that shows why.

    A typed column respells its values ("01" as "1"), which can change the points that they get.
    """
    return {
        each.bins.column: value
        for each in (policy.scorecard.columns if policy.scorecard else ())
        for value, points in reversed(list(zip(each.bins.values, each.points, strict=False)))
        if _points_when_typed(each, folded(value)) - {points}
    }


def _points_when_typed(adjustments: Adjustments, text: str) -> set[int]:
    """The points that a value could get once a database has typed it and cast it back to text."""
    forms = [_BOOLEANS.get(text, text)]
    if _NUMBER.fullmatch(text):
        forms = [repr(float(text)), repr(float(text)).removesuffix(".0")]
    elif _DATE_OR_TIME.fullmatch(text) and not _ISO_DATE.fullmatch(text):
        return {0}
    codes = map(adjustments.bins.bin_of.get, forms)
    return {0 if code is None else adjustments.points[code] for code in codes}


def _points(adjustments: Adjustments, dialect: Dialect) -> str:
    """The points for one column of the scorecard. Mirrors ``Bins.codes``."""
    bins, points = adjustments.bins, adjustments.points
    if bins.edges:
        value = dialect.number(bins.column)
        bands = [_reaches(value, -edge, lower=True) for edge in bins.edges]
        unlisted = (f"(ABS({value}) <= {_LARGEST}) IS NOT TRUE", "0")
        return _case([unlisted, *zip(bands, map(str, points), strict=False)], str(points[-1]))
    cell = _trimmed(dialect.text(bins.column))
    cell = f"TRANSLATE({cell}, '{string.ascii_uppercase}', '{string.ascii_lowercase}')"
    texts: dict[int, list[str]] = {}
    for text, code in bins.bin_of.items():
        texts.setdefault(points[code], []).append(dialect.literal(text))
    branches = [(_among(cell, texts[each]), str(each)) for each in sorted(texts) if each]
    return _case(branches, "0") if branches else "0"


def _lottery(dialect: Dialect, salt: str, person: str, chance: float) -> str:
    """1 if the draw for the ID in the column ``person`` wins, 0 if not, NULL without an ID."""
    bits = dialect.hash_bits.format(f"{dialect.literal(salt + ':')} || {dialect.id(person)}")
    selected = "CAST(" + _indented(
        f"{bits}{_BREAK}/ {double(DRAW_RANGE)} < {double(chance)} AS INT)"
    )
    return _case([(f"REPLACE({dialect.text(person)}, ' ', '') <> ''", selected)])


def _case(branches: Iterable[tuple[str, str]], otherwise: str | None = None) -> str:
    lines = [f"WHEN {condition} THEN {result}" for condition, result in branches]
    if otherwise is not None:
        lines.append(f"ELSE {otherwise}")
    return f"CASE{_indented(_BREAK.join(lines))}{_BREAK}END"


def _indented(lines: str) -> str:
    return (_BREAK + lines).replace(_BREAK, _BREAK + "  ")


def _binned(score: str, digits: int, lower_is_positive: bool) -> str:
    """The score rounded down to ``digits`` decimals, or up if a lower score means positive.

    FLOOR would misplace a score on a bin's edge, as 0.29 * 100 is 28.999999999999996. So this
    rounds to the nearest edge, and moves back one bin if that overshoots the score. An edge that
    equals the score in 32 bits does not count as overshooting.
    """
    if not 0 <= digits <= MAX_DIGITS:
        raise InputError(
            f"Scores cannot be binned to {digits} decimals. Give 0 to {MAX_DIGITS}.",
            setting="digits",
        )
    scale = double(10**digits)
    nearest = f"ROUND({score} * {scale})"
    past, back = ("<", "+") if lower_is_positive else (">", "-")
    # A double this large has too few decimals to bin, so it is kept, as are NaN and infinity.
    too_large = f"ABS({score}) > {double(10 ** (15 - digits))}"
    edge = f"{nearest} / {scale}"
    is_past = f"{edge} {past} {score} AND CAST({edge} AS REAL) <> {score}"
    stepped_back = (is_past, f"({nearest} {back} 1) / {scale}")
    return _case([(too_large, score), stepped_back], edge)
