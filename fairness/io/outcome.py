"""Which rows are positive: one value of the outcome column, or a cut on its numbers."""

import operator
import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairness.arrays import Codes, Flags, look_up, tally
from fairness.errors import InputError
from fairness.findings import Finding
from fairness.io.files.cells import MISSING, distinct, key, parse_numbers, tidy, value_key
from fairness.io.files.labels import ValueLabels
from fairness.io.files.numbers import read_numbers
from fairness.io.files.table import Table
from fairness.policy.inputs import NO, YES
from fairness.wording import listing

CUT = re.compile(r"(>=|<=|>|<|≥|≤)\s*([-+]?\d*[.,]?\d+(?:e[-+]?\d+)?)")

SEVERAL = "|"

_ANSWERS = dict.fromkeys(YES, "yes") | dict.fromkeys(NO, "no")
_COMPARISONS = {
    ">=": (operator.ge, "{} or more", "under {}"),
    "<=": (operator.le, "{} or less", "over {}"),
    ">": (operator.gt, "over {}", "{} or less"),
    "<": (operator.lt, "under {}", "{} or more"),
}
MOST_OUTCOME_VALUES = 1_000
# If more values than this occur only once, they are normal for the column and not typos.
_MOST_STRAYS = 5


@dataclass(frozen=True)
class Asked:
    """Which binary column is being read: its settings' names and class names, for messages.

    With ``several``, more than one value can count as yes, joined by ``SEVERAL``.
    """

    column: str = "outcome"
    value: str = "positive"
    yes: str = "positive"
    no: str = "negative"
    several: bool = False


_OUTCOME = Asked()


@dataclass(frozen=True, eq=False)
class Outcome:
    """A binary column as read.

    ``value`` is the positive value, and ``unusable`` has the rows to drop, by reason. ``positive``
    and ``negative`` complete "people who ...".
    """

    is_positive: Flags
    value: str
    unusable: dict[str, Flags]
    positive: str
    negative: str
    findings: tuple[Finding, ...] = ()

    @property
    def is_blank(self) -> Flags:
        return np.asarray(np.logical_or.reduce(list(self.unusable.values())))


def outcome_values(cells: "pd.Series[str]") -> list[str]:
    """The distinct known values, each in its tidy spelling, sorted."""
    values = {value_key(text): tidy(text) for text in sorted(cells.unique(), reverse=True)}
    return sorted(value for value in values.values() if key(value) not in MISSING)


def answer(text: str) -> str:
    """A value normalised for comparison: "yes" for Y, true or 1, "no" likewise, else its key."""
    return _ANSWERS.get(value_key(text), value_key(text))


def default_positive(values: list[str]) -> str | None:
    """The value 1, true or yes, in a column that holds only such answers."""
    if not all(value_key(value) in _ANSWERS for value in values):
        return None
    return next((value for value in values if value_key(value) in YES), None)


def usual_positive(values: list[str], labels: ValueLabels) -> str | None:
    """The default positive value of a labelled column, judged by its labels and then its codes."""
    code = default_positive(list(map(labels.code, values)))
    return default_positive(values) or (code and labels.by_code.get(code, code))


def read_outcome(
    table: Table, column: str, positive: str | None, used: Flags, asked: Asked = _OUTCOME
) -> Outcome:
    """Read the outcome, judging its values by the ``used`` rows alone."""
    cells, labels = table.worded(column), table.labels_of(column)
    cut = CUT.fullmatch(key(positive or ""))
    if cut and not (cells.str.strip() == str(positive).strip()).any():
        return _read_cut(table, column, cut, used, asked)
    codes, texts = distinct(cells)
    if len(texts) > MOST_OUTCOME_VALUES:
        raise InputError(
            f"Column {column!r} has {len(texts):,} different values. Choose another "
            f"{asked.column}, or give a cut such as >=10 as the {asked.yes} value.",
            setting=(asked.column, asked.value),
        )
    uses = tally(codes[used], len(texts))
    unknown = np.array([key(text) in MISSING for text in texts])
    values = outcome_values(pd.Series(texts, dtype=str)[uses > 0])
    stray = (
        _stray_value(table, codes, texts, used & ((uses == 1) & ~unknown)[codes])
        if len(values) > 2
        else ""
    )
    wanted = [usual_positive(values, labels)] if positive is None else [labels.label(positive)]
    if positive and asked.several and value_key(positive) not in map(value_key, values):
        wanted = [labels.label(each.strip()) for each in positive.split(SEVERAL)]
    found = [
        _positive_values(column, values, w, table.reading.decimal, stray, asked) for w in wanted
    ]
    chosen = [value for spellings in found for value in spellings]
    named, listed = (" or ".join(write(each[0]) for each in found) for write in (str, repr))
    others = [value for value in values if value not in chosen]
    keys = np.array([value_key(text) for text in texts])
    one_other = len(set(map(answer, others))) == 1
    several_negatives = Finding.of(
        "several-negatives",
        "In {column!r}, {chosen} is positive, and {others} all count as negative.{stray}"
        if asked is _OUTCOME
        else "In {column!r}, {chosen} is {selected}, and {others} all count as {not_selected}. "
        "If one of those is {selected} too, name it as well.{stray}",
        "warning",
        column=column,
        chosen=listed,
        others=listing(others),
        stray=stray,
    )
    is_plain = one_other or not others
    return Outcome(
        look_up(np.isin(keys, [value_key(value) for value in chosen]), codes),
        labels.saved_form(chosen[0]),
        {f"no value in {column!r}": look_up(unknown, codes)},
        _having(column, named),
        _having(column, others[0] if one_other else f"anything but {named}"),
        () if is_plain else (several_negatives,),
    )


def _having(column: str, value: str) -> str:
    """Complete "people who ..." from a column's name, for a user who gave no words."""
    return f"have {value} for {column!r}"


def _stray_value(table: Table, codes: Codes, texts: list[str], alone: Flags) -> str:
    """A sentence on the first value that only one row has, which is often a total or a typo."""
    rows = np.flatnonzero(alone)
    if not 0 < len(rows) <= _MOST_STRAYS:
        return ""
    value, row = listing([texts[codes[rows[0]]]]), table.row_numbers[rows[0]]
    return f" Only row {row:,} has {value}, which may be a total or a slip."


def _positive_values(
    column: str,
    values: list[str],
    positive: str | None,
    decimal: str | None,
    stray: str,
    asked: Asked,
) -> list[str]:
    if not values:
        raise InputError(
            f"Column {column!r} is empty. Choose another {asked.column}.", setting=asked.column
        )
    if len(values) == 1 and asked is _OUTCOME:
        raise InputError(
            f"Column {column!r} has only one value, {values[0]!r}, in the rows that are used. "
            "Error rates need both outcomes: choose another outcome column or file.",
            setting="outcome",
        )
    numbers = np.sort(parse_numbers(pd.Series(values), decimal))
    can_cut = len(numbers) > 2 and not np.isnan(numbers).any()
    cut = f", or a cut such as >={numbers[1]:.15g}" if can_cut else ""
    remedy = f"Choose the {asked.yes} one{cut}."
    noun = "values" if len(values) > 1 else "value"
    has = f"Column {column!r} has {len(values)} {noun} ({listing(values)})"
    if positive is None:
        raise InputError(f"{has}.{stray} {remedy}", setting=asked.value)
    # Y, yes and 1 are equivalent, but only in a column of nothing but yes/no values.
    meaning = answer if default_positive(values) else value_key
    chosen = [value for value in values if meaning(value) == meaning(positive)]
    if not chosen:
        raise InputError(f"{has}, and {positive!r} is not one. {remedy}", setting=asked.value)
    return chosen


def _read_cut(table: Table, column: str, cut: re.Match[str], used: Flags, asked: Asked) -> Outcome:
    compare, holds, fails = _COMPARISONS[cut[1].replace("≥", ">=").replace("≤", "<=")]
    numbers, unusable = read_numbers(table, column, used, asked.column)
    return Outcome(
        compare(numbers, float(cut[2].replace(",", "."))),
        cut[0],
        unusable,
        _having(column, holds.format(cut[2])),
        _having(column, fails.format(cut[2])),
    )


_DECISION = Asked("decision", "selected_value", "selected", "not selected", several=True)


def read_decision(table: Table, column: str, selected: str | None) -> Outcome:
    """Read the decision column like an outcome, but allow everybody or nobody to be selected."""
    codes, texts = distinct(table.worded(column))
    unknown = np.array([key(text) in MISSING for text in texts])
    answers = {answer(text) for text, lacks in zip(texts, unknown, strict=True) if not lacks}
    wanted = answer(selected or "yes")
    if answers != {wanted} and not (len(answers) == 1 and answers | {wanted} == {"yes", "no"}):
        return read_outcome(table, column, selected, np.ones(len(codes), dtype=bool), _DECISION)
    value = selected or "yes"
    return Outcome(
        np.full(len(codes), answers == {wanted}),
        value,
        {f"no value in {column!r}": unknown[codes]},
        _having(column, value),
        _having(column, f"anything but {value}"),
    )
