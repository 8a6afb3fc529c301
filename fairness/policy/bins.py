"""Bin a column for a scorecard: ranges of a numeric column, or the values of any other."""

import string
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from fairness.arrays import Codes, Floats
from fairness.errors import InputError
from fairness.policy.grouping import GroupColumn, Grouping
from fairness.policy.inputs import MISSING, check_lengths, distinct_texts, one_column

UNLISTED = -1
BANDS, MOST_VALUES = 8, 50

_FEWEST_IN_A_BAND = 50
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def folded(text: str) -> str:
    """Normalise a value for matching. Lower-cases only A to Z, on which all SQL engines agree."""
    return text.strip(" ").translate(_LOWER)


@dataclass(frozen=True)
class Bins:
    """A column's bins: numeric bands, each including its upper edge, or one bin for each value."""

    column: str
    edges: tuple[float, ...] = ()
    values: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self._bands.edges and self.values:
            raise InputError(f"{self.column!r} has both band edges and values. Give one or other.")
        times = Counter(map(folded, self.values))
        if wrong := [value for value, count in times.items() if count > 1 or not value]:
            raise InputError(f"{self.column!r} lists {wrong[0]!r}, which is blank or repeated.")

    def __len__(self) -> int:
        return len(self._bands.bands or self.values)

    @cached_property
    def _bands(self) -> GroupColumn:
        return GroupColumn(self.column, self.edges)

    @property
    def labels(self) -> tuple[str, ...]:
        return self._bands.bands or self.values

    @cached_property
    def bin_of(self) -> dict[str, int]:
        """The bin of each normalised text, including aliases such as "1.0" for "1"."""
        own = {folded(value): code for code, value in enumerate(self.values)}
        aliases = Grouping.of_names(own).aliases[0]
        return {folded(form): own[meant] for form, meant in aliases.items()} | own

    def codes(self, cells: Any) -> Codes:
        """Each cell's bin, or ``UNLISTED``.

        >>> Bins("hours", edges=(40,)).codes(pd.Series([40, 41, None])).tolist()
        [0, 1, -1]
        >>> Bins("job", values=("Sales",)).codes(pd.Series([" sales", "Pilot"])).tolist()
        [0, -1]
        """
        if self.edges:
            numbers = numbers_in(cells)
            codes = np.where(np.isfinite(numbers), self._bands.band_codes(numbers), UNLISTED)
            return codes.astype(np.int16)
        found, texts = texts_in(cells)
        return np.array([self.bin_of.get(folded(t), UNLISTED) for t in texts], np.int16)[found]


def cut(column: str, cells: Any, *, bands: int = BANDS) -> Bins:
    """Choose bins: quantile bands for numbers, or else one for each of the commonest values."""
    if is_number(cells):
        numbers = numbers_in(cells)
        return Bins(column, edges=_edges(numbers[np.isfinite(numbers)], bands))
    return Bins(column, values=tuple(_commonest(cells)))


def named_columns(table: Any, name: str) -> dict[str, Any]:
    """The columns of a data frame, of a mapping from name to values, or of one named series."""
    is_series = isinstance(table, pd.Series) and table.name is not None
    if not (is_series or isinstance(table, pd.DataFrame | Mapping)):
        raise InputError(
            f"{name} is a {type(table).__name__}. Give the columns themselves, as a data frame "
            "such as people[['education', 'hours']]."
        )
    pairs = [(table.name, table)] if is_series else list(table.items())
    columns = {str(own): pd.Series(one_column(cells, name)) for own, cells in pairs}
    if len(columns) < len(pairs):
        raise InputError(f"{name} has two columns with the same name. Rename or drop one.")
    check_lengths(**columns)
    return columns


def is_number(cells: Any) -> bool:
    """Whether over 90% of the non-missing cells are numbers. A categorical column is never so."""
    if cells.dtype.kind in "biuf" or isinstance(cells.dtype, pd.CategoricalDtype):
        return bool(cells.dtype.kind in "iuf")
    codes, texts = texts_in(cells)
    known = np.array([folded(text) not in MISSING for text in texts])[codes]
    return bool(np.isfinite(_parse_numbers(texts))[codes].sum() > 0.9 * known.sum())


def numbers_in(cells: Any) -> Floats:
    """Each cell's number, or NaN."""
    if cells.dtype.kind in "biuf":
        return pd.Series(cells).to_numpy(np.float64, na_value=np.nan)
    codes, texts = texts_in(cells)
    return _parse_numbers(texts)[codes]


def texts_in(cells: Any) -> tuple[Codes, list[str]]:
    """Each cell's index into the texts that occur. The last is "", for a missing cell."""
    codes, texts = distinct_texts(cells, "A column")
    return np.where(codes < 0, len(texts), codes.astype(np.int32)), [*texts, ""]


def _parse_numbers(texts: list[str]) -> Floats:
    numbers = np.full(len(texts), np.nan)
    readable = pd.to_numeric(pd.Series(texts), errors="coerce").notna().to_numpy()
    # pandas decides which texts are numbers, and ``float`` parses them, being exact in the last
    # digit.
    numbers[readable] = [float(text) for text in np.array(texts, dtype=object)[readable]]
    return numbers


def _commonest(cells: Any) -> list[str]:
    """The commonest values, each in its commonest spelling, in alphabetical order."""
    codes, texts = texts_in(cells)
    rows: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    for count, text in sorted(zip((-np.bincount(codes)).tolist(), texts, strict=False)):
        if (value := folded(text)) not in MISSING:
            rows[value] -= count
            spelling.setdefault(value, text.strip(" "))
    return [spelling[value] for value in sorted(dict(rows.most_common(MOST_VALUES)))]


def _edges(numbers: Floats, bands: int) -> tuple[float, ...]:
    """Quantile edges. A value common enough to fill a band, such as 0, gets a band to itself."""
    values, rows = np.unique(numbers, return_counts=True)
    heavy = rows >= len(numbers) / bands
    ends = {*np.flatnonzero(heavy), *(np.flatnonzero(heavy) - 1)}
    rest = np.cumsum(rows * ~heavy)
    if len(values) and (parts := min(bands - heavy.sum(), rest[-1] // _FEWEST_IN_A_BAND)) > 1:
        ends |= set(np.searchsorted(rest, rest[-1] * np.arange(1, parts) / parts))
    below = np.append(0, rows.cumsum())
    edges = {_round_edge(values, below, end) for end in ends if 0 <= end < len(values) - 1}
    return tuple(sorted(edges))


def _round_edge(values: Floats, below: Codes, end: int) -> float:
    """Round ``values[end]`` to the fewest digits that move at most 0.2% of rows across the edge."""
    for digits in range(2, 16):
        edge = float(f"{values[end]:.{digits}g}") + 0.0
        if abs(below[np.searchsorted(values, edge, "right")] - below[end + 1]) <= below[-1] / 500:
            break
    return edge
