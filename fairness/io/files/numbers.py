"""Columns that must hold numbers: scores, counts, weights, and those that are cut or banded."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from fairness.arrays import Codes, Flags, Floats
from fairness.errors import InputError
from fairness.findings import Finding
from fairness.io.files.cells import holds_only, is_missing, may_hold, parse_numbers
from fairness.io.files.table import Table
from fairness.wording import listing

_MIN_WEIGHT, _MAX_WEIGHT = 1e-30, 1e15
_FORMATTED_SAMPLE = 10_000
# Such as 1,234 or $1.234, where the mark could be for thousands or for decimals.
_AMBIGUOUS_NUMBER = r"[^\w.,]*[1-9]\d{0,2}[.,]\d{3}[^\w.,]*"


class NumberColumn:
    """Parses a column of numbers, whole or in batches, and remembers the first suspect cells.

    ``check`` refuses a cell that has digits but is no number, since the whole column may be
    misread. If ``lenient``, it does so only when the other decimal mark would read that cell.
    """

    def __init__(self, name: str, decimal: str | None, *, lenient: bool = False) -> None:
        self.name, self._decimal, self._lenient = name, decimal, lenient
        # The row and text of the first cell of each kind, such as "ambiguous" or "percent".
        self._first: dict[str, tuple[int, str]] = {}

    def read(self, cells: "pd.Series[str]", rows: Codes, used: Flags | bool = True) -> Floats:
        """Each cell's number, or NaN. Only the ``used`` rows can make ``check`` fail."""
        numbers = parse_numbers(cells, self._decimal)
        cells, usable = cells.set_axis(pd.Index(rows, copy=False)), np.isfinite(numbers) & used
        if self._decimal is None and "unambiguous" not in self._first and may_hold(cells, ".,"):
            marked = cells[cells.str.contains(r"\d[.,]\d").to_numpy() & used]
            either = marked.str.fullmatch(_AMBIGUOUS_NUMBER)
            self._remember(ambiguous=marked[either], unambiguous=marked[~either])
        signed = np.zeros(len(cells), dtype=bool)
        if may_hold(cells, "%"):
            signed = cells.str.contains("%", regex=False).to_numpy()
            self._remember(percent=cells[signed & usable])
        if (unread := np.isnan(numbers) & used).any():
            self._remember_unread(cells[unread])
        if (bare := ~signed & usable & (numbers > 1)).any():
            self._remember(bare=cells.iloc[bare.argmax() :])
        return numbers

    def check(self, *, finished: bool = True) -> None:
        """Raise if the cells read so far may be misread.

        Until ``finished``, an ambiguous decimal mark passes, since a later cell may settle it.
        """
        first = self._first
        if "ambiguous" in first and "unambiguous" not in first and (finished or "misread" in first):
            remedy = "Choose the decimal mark"
            raise self._error("ambiguous", "could be thousands or a decimal", remedy, "decimal")
        if "misread" in first:
            remedy = "Choose the decimal mark, or correct the cell"
            raise self._error("misread", "cannot be read as a number", remedy, "decimal")
        if "malformed" in first and not self._lenient:
            raise self._error("malformed", "is not a number", "Correct the cell, or empty it")
        # Beside 45%, which is 0.45, a bare 50 is most likely 50% too.
        if "percent" in first and "bare" in first:
            signed, bare = (f"{first[k][1]!r} in row {first[k][0]:,}" for k in ("percent", "bare"))
            raise InputError(
                f"Column {self.name!r} has {signed}, but {bare}. Give all its numbers a percent "
                "sign, or none."
            )

    def unread_findings(self) -> Iterator[Finding]:
        """A warning if a lenient reading treated a malformed number as missing."""
        if "malformed" in self._first:
            row, text = self._first["malformed"]
            template = (
                "Row {row:,} has {cell} in {column!r}, which is no number. Such "
                "cells count as missing, which can change a decision. Write them as plain numbers."
            )
            yield Finding.of(
                "not-a-number", template, "warning", row=row, cell=listing([text]), column=self.name
            )

    def _remember_unread(self, unread: "pd.Series[str]") -> None:
        unread = unread[unread.str.contains(r"\d")]
        malformed = unread[~unread.str.strip().str.startswith("#")]
        by_point, by_comma = (np.isfinite(parse_numbers(unread, mark)) for mark in ".,")
        self._remember(malformed=malformed, misread=unread[by_point | by_comma])

    def _remember(self, **kinds: "pd.Series[str]") -> None:
        for kind, cells in kinds.items():
            if len(cells):
                self._first.setdefault(kind, (cells.index[0], cells.iloc[0].strip()))

    def _error(self, kind: str, fault: str, remedy: str, *setting: str) -> InputError:
        row, text = self._first[kind]
        return InputError(
            f"Row {row:,} has {listing([text])} in column {self.name!r}, which {fault}. {remedy}.",
            setting=setting,
        )


def read_numbers(
    table: Table, column: str, used: Flags, setting: str
) -> tuple[Floats, dict[str, Flags]]:
    """A column's numbers, and a mask of the rows to drop for each reason, such as a blank."""
    cells, reader = table.frame[column], NumberColumn(column, table.reading.decimal)
    numbers = reader.read(cells, table.row_numbers, used)
    unread = np.isnan(numbers) & used
    texts = cells[unread].str.strip()
    none_read = np.count_nonzero(unread) == np.count_nonzero(used)
    if none_read and (texts == "").all():
        raise InputError(f"Column {column!r} is empty. Choose another column.", setting=setting)
    if none_read and not texts.str.fullmatch(_AMBIGUOUS_NUMBER).any():
        raise InputError(
            f"Column {column!r} holds no numbers that can be read, only "
            f"{listing(texts.head(1000).unique(), 3)}. Choose another column or decimal mark.",
            setting=(setting, "decimal"),
        )
    reader.check()
    empty = np.zeros(len(cells), dtype=bool)
    empty[unread] = is_missing(texts)
    return numbers, {
        f"no value in {column!r}": empty,
        f"not a number in {column!r}": unread & ~empty,
        f"an infinite value in {column!r}": np.isinf(numbers),
    }


def formatted_examples(
    table: pd.DataFrame, columns: Iterable[str | None], decimal: str | None
) -> dict[str, str]:
    """An example from each column of a formatted number, such as 45%, that SQL would misread.

    >>> formatted_examples(pd.DataFrame({"a": ["?", "45%"], "b": ["1", " 0.5"]}), "ab", ".")
    {'a': '45%'}
    """
    examples, bare = {}, "0123456789eE+-" if decimal == "," else "0123456789eE+.-"
    for name in (name for name in columns if name is not None and name in table):
        if holds_only(table[name], bare):
            continue
        cells = table[name][table[name].str.contains(f"[^{bare}]")].head(_FORMATTED_SAMPLE)
        plain = pd.to_numeric(cells, errors="coerce").to_numpy(float, na_value=np.nan)
        numbers = parse_numbers(cells, decimal)
        if len(found := cells[np.isfinite(numbers) & ~np.isclose(numbers, plain)]):
            examples[name] = found.iloc[0].strip()
    return examples


def read_weights(
    table: Table, column: str, used: Flags, setting: str
) -> tuple[Floats, dict[str, Flags]]:
    """Counts or weights, which cannot be negative, nor so extreme that products overflow."""
    cells = table.frame[column]
    if setting != "weight" and len(shares := np.flatnonzero(cells.str.contains("%") & used)):
        raise InputError(
            f"Row {table.row_numbers[shares[0]]:,} has {listing([cells.iloc[shares[0]]])} in "
            f"column {column!r}, which is a share. Give the number of people.",
            setting=setting,
        )
    weights, unusable = read_numbers(table, column, used, setting)
    extreme = (weights < _MIN_WEIGHT) | (weights > _MAX_WEIGHT)
    wrong = np.flatnonzero(extreme & np.isfinite(weights) & (weights != 0) & used)
    if len(wrong):
        raise InputError(
            f"Row {table.row_numbers[wrong[0]]:,} has {weights[wrong[0]]:g} in column "
            f"{column!r}. Counts and weights must be 0, or from {_MIN_WEIGHT:g} "
            f"to {_MAX_WEIGHT:g}.",
            setting=setting,
        )
    return weights, unusable | {f"0 in {column!r}": weights == 0}
