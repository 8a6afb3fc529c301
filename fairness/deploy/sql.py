"""A policy as one SELECT that decides as Python does, and gives NULL where Python would stop."""

import math
import string
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from fairness.core.draws import DRAW_RANGE
from fairness.core.finding import Finding
from fairness.core.grouping import GroupColumn, Spelling
from fairness.core.levels import Order, spellings
from fairness.core.phrases import listing
from fairness.core.policy import Policy
from fairness.core.precision import misplaced
from fairness.core.scorecard.table import Adjustments
from fairness.core.staircase import Staircase
from fairness.deploy.columns import (
    Columns,
    adjust_columns,
    group_columns,
    grouping_of,
    id_column,
    score_column,
)
from fairness.deploy.dialects import Dialect, double
from fairness.deploy.respelled import respelled_values
from fairness.errors import InputError

# Every engine sorts NaN above all numbers, so a bare `score >= cutoff` would select it.
LARGEST = double(sys.float_info.max)
# Stands for our own line breaks, so that indenting never touches one in a quoted name or value.
BREAK = "\0"


def policy_sql(policy: Policy, dialect: Dialect, table: str, columns: Columns) -> str:
    """Every column of the table, then ``chance`` and ``decision``.

    The decision repeats the cases instead of reading ``chance`` from a subquery, where a column
    that the table already has could take its place.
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
        _place(dialect, name, policy.score_order) if policy.score_order else dialect.number(name)
    )
    rules = _rules(policy, dialect, group_columns(policy, columns))
    person = id_column(policy, columns)

    def cases(outcome: Callable[[float], str]) -> str:
        unusable = f"(ABS({score}) <= {LARGEST}) IS NOT TRUE"
        if policy.scorecard:
            reached = _adjusted_reaches(policy, dialect, score)
            undecided = [(each, "NULL") for each in (unusable, *_misread(policy, dialect))]
            return case([*undecided, (reached, outcome(1))], outcome(0))
        by_group = (
            (who, _steps(staircase, score, policy.lower_is_positive, outcome))
            for who, staircase in rules
        )
        return case([(unusable, "NULL"), *by_group])

    def decision(chance: float) -> str:
        if chance in (0, 1) or person is None:
            return f"{chance:.0f}"
        return _lottery(dialect, policy.salt, person, chance)

    added = [
        f"{dialect.as_double.format(cases(double))} AS {dialect.name(columns.prefix + 'chance')}",
        f"{cases(decision)} AS {dialect.name(columns.prefix + 'decision')}",
    ]
    return select(["*", *added], dialect.table(table))


def sql_findings(policy: Policy) -> Iterator[Finding]:
    """Where the query cannot read cells like those that the policy was fitted on."""
    read = (policy.score_column, *group_columns(policy, Columns()), *adjust_columns(policy))
    for name, cell in (policy.basis.written if policy.basis else {}).items():
        if name in read:
            message = (
                f"In the policy's own data, {name!r} held numbers written like {listing([cell])}, "
                "which SQL cannot read: they give NULL, an error or another number. Store that "
                "column as plain numbers (0.45 for 45%, 1200.5 for $1,200.50 or 1.200,5), or use "
                "'evenodds apply'."
            )
            yield Finding("sql-cannot-read", message, "warning")
    for name, value in respelled_values(policy).items():
        message = (
            f"The scorecard matches {name!r} as text, such as {listing([value])}, which a database "
            "writes otherwise once it takes it for a number, a time or a truth value. Store that "
            "column as text, spelled as it was. Under any other type its rows get NULL."
        )
        yield Finding("sql-needs-text", message, "warning")


def select(expressions: Iterable[str], table: str) -> str:
    listed = _indented(f",{BREAK}".join(expressions))
    return f"SELECT{listed}\nFROM {table}".replace(BREAK, "\n")


def _place(dialect: Dialect, name: str, order: Order) -> str:
    """``levels.places``. An engine may leave a letter beyond ASCII in upper case."""
    cell = f"LOWER(TRIM({dialect.text(name)}))"
    branches = []
    for place, (word, texts) in enumerate(zip(order, spellings(order), strict=True)):
        forms = [*texts, *(f"{text}.0" for text in texts if text.isdecimal())]
        literals = list(map(dialect.literal, forms))
        if not word.isascii():
            literals.append(f"LOWER({dialect.as_text.format(dialect.literal(word))})")
        branches.append(f"WHEN {_among(cell, literals)} THEN {double(place)}")
    return f"CASE {' '.join(branches)} END"


def _rules(policy: Policy, dialect: Dialect, names: Sequence[str]) -> list[tuple[str, Staircase]]:
    """Each staircase, with the condition for being in its group."""
    if policy.everyone is not None:
        return [("TRUE", policy.everyone)]
    grouping = grouping_of(policy)

    def matches(spelling: Spelling) -> str:
        read = (grouping.columns, names, spelling, grouping.aliases, grouping.padded)
        cells = zip(*read, strict=True)
        return " AND ".join(_cell_is(dialect, *cell) for cell in cells)

    return [
        (
            f"{BREAK}  OR ".join(map(matches, grouping.spellings.get(group, ()))) or "FALSE",
            staircase,
        )
        for group, staircase in policy.staircases.items()
    ]


def _cell_is(
    dialect: Dialect,
    column: GroupColumn,
    name: str,
    text: str,
    aliases: Mapping[str, str],
    padded: Sequence[str],
) -> str:
    """``Grouping.find``, for one column."""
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
    lows = [f"{value} >= -{LARGEST}", *(f"NOT ({within})" for within in up_to)]
    highs = [*up_to, f"{value} <= {LARGEST}"]
    return f"{lows[band]} AND {highs[band]}"


def _trimmed(text: str) -> str:
    return f"TRIM(BOTH ' ' FROM {text})"


def _among(value: str, literals: Sequence[str]) -> str:
    listed = ", ".join(literals)
    return f"{value} IN ({listed})" if literals[1:] else f"{value} = {listed}"


def _reaches(value: str, cutoff: float, lower: bool) -> str:
    """``precision.reaches``, on values in their own units."""

    def own(number: float) -> str:
        return double(0.0 - number if lower else number)

    plain = f"{value} {'<=' if lower else '>='} {own(cutoff)}"
    if not (numbers := misplaced(cutoff)):
        return plain
    listed = _among(value, list(map(own, numbers)))
    return f"({plain} OR {listed})" if numbers[0] < cutoff else f"({plain} AND NOT {listed})"


def _steps(staircase: Staircase, score: str, lower: bool, outcome: Callable[[float], str]) -> str:
    """One group's steps, from the surest down."""
    branches, otherwise = [], outcome(0)
    for cutoff, chance in reversed(staircase.steps):
        if cutoff == -math.inf:
            otherwise = outcome(chance)
        else:
            branches.append((_reaches(score, cutoff, lower), outcome(chance)))
    return case(branches, otherwise) if branches else otherwise


def _adjusted_reaches(policy: Policy, dialect: Dialect, score: str) -> str:
    """Whole points are added up, and pick the score that is needed: no engine takes a logarithm."""
    assert policy.scorecard is not None
    least, lower = policy.scorecard.least_scores(policy.adjusted_cutoff), policy.lower_is_positive
    needed = (-each if lower else each for each in least.values())
    items = (
        double(x) if math.isfinite(x) else dialect.as_double.format(f"'{'-' * (x < 0)}Infinity'")
        for x in needed
    )
    listed = textwrap.wrap(", ".join(items), 88, break_on_hyphens=False)
    points = [str(1 - min(least)), *(_points(each, dialect) for each in policy.scorecard.columns)]
    picked = dialect.element.format(
        items=_indented(BREAK.join(listed)) + BREAK,
        place=_indented(f"{BREAK}+ ".join(points)) + BREAK,
    )
    return f"{score} {'<=' if lower else '>='} {picked}"


def _misread(policy: Policy, dialect: Dialect) -> Iterator[str]:
    """Conditions for a cell that would miss an adjustment which ``apply`` may give it."""
    assert policy.scorecard is not None
    for name in policy.scorecard.banded:
        text = dialect.text(name)
        has_digit = f"TRANSLATE({text}, '{string.digits}', '') <> {text}"
        yield f"{dialect.number(name)} IS NULL AND {has_digit}"
    for name in map(dialect.name, respelled_values(policy)):
        yield f"{name} IS NOT NULL AND {dialect.is_typed.format(name)}"


def _points(adjustments: Adjustments, dialect: Dialect) -> str:
    """``Bins.codes``, and then each bin's points."""
    bins, points = adjustments.bins, adjustments.points
    if bins.edges:
        value = dialect.number(bins.column)
        bands = [_reaches(value, -edge, lower=True) for edge in bins.edges]
        unlisted = (f"(ABS({value}) <= {LARGEST}) IS NOT TRUE", "0")
        return case([unlisted, *zip(bands, map(str, points), strict=False)], str(points[-1]))
    cell = _trimmed(dialect.text(bins.column))
    cell = f"TRANSLATE({cell}, '{string.ascii_uppercase}', '{string.ascii_lowercase}')"
    texts: dict[int, list[str]] = {}
    for text, code in bins.bin_of.items():
        texts.setdefault(points[code], []).append(dialect.literal(text))
    branches = [(_among(cell, texts[each]), str(each)) for each in sorted(texts) if each]
    return case(branches, "0") if branches else "0"


def _lottery(dialect: Dialect, salt: str, person: str, chance: float) -> str:
    bits = dialect.hash_bits.format(f"{dialect.literal(salt + ':')} || {dialect.id(person)}")
    selected = "CAST(" + _indented(
        f"{bits}{BREAK}/ {double(DRAW_RANGE)} < {double(chance)} AS INT)"
    )
    return case([(f"REPLACE({dialect.text(person)}, ' ', '') <> ''", selected)])


def case(branches: Iterable[tuple[str, str]], otherwise: str | None = None) -> str:
    lines = [f"WHEN {condition} THEN {result}" for condition, result in branches]
    if otherwise is not None:
        lines.append(f"ELSE {otherwise}")
    return f"CASE{_indented(BREAK.join(lines))}{BREAK}END"


def _indented(lines: str) -> str:
    return (BREAK + lines).replace(BREAK, BREAK + "  ")
