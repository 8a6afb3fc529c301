"""The array types, and fast grouping of rows by their values."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Codes = NDArray[np.integer[Any]]

# Up to this many distinct codes, one comparison per code is faster than one sort.
_FEW_CODES = 5
_SAMPLE_ROWS = 10_000

# Codes below this fit in a signed byte.
BYTE = 128
_CHUNK = 2**16


def chunks(length: int, size: int = _CHUNK) -> Iterator[slice]:
    """Slices that cover a length. Temporary arrays of their size stay in the processor's cache."""
    return (slice(start, min(start + size, length)) for start in range(0, length, size))


def look_up(values: NDArray[Any], codes: Codes) -> NDArray[Any]:
    """``values[codes]``, several times faster for codes of fewer than 64 bits.

    >>> look_up(np.array([5, 6, 7]), np.array([1, -1], dtype=np.int8)).tolist()
    [6, 7]
    """
    values = np.ascontiguousarray(values)
    found = np.empty((len(codes), *values.shape[1:]), values.dtype)
    for part in chunks(len(codes)):
        found[part] = values.take(codes[part], axis=0)
    return found


def rows_where(flags: Flags) -> Codes:
    """``numpy.flatnonzero`` in half the memory."""
    rows: Codes = np.empty(np.count_nonzero(flags), _row_type(len(flags)))
    filled = 0
    for part in chunks(len(flags)):
        found = np.flatnonzero(flags[part])
        np.add(found, part.start, out=rows[filled : (filled := filled + len(found))])
    return rows


def every_row(rows: int) -> Codes:
    """``numpy.arange`` in half the memory."""
    return np.arange(rows, dtype=_row_type(rows))


def _row_type(rows: int) -> type:
    return np.int32 if rows < 2**31 else np.int64


def rows_of_each(codes: Codes, count: int) -> Iterable[Codes]:
    """For each code from 0 to ``count - 1``, the indices of the rows that have it.

    >>> [[len(rows) for rows in rows_of_each(np.array([2, -1, 0, 2]), n)] for n in (3, 6)]
    [[1, 0, 2], [1, 0, 2, 0, 0, 0]]
    """
    codes = codes.astype(np.min_scalar_type(-count - 1), copy=False)
    if count <= _FEW_CODES:
        return (rows_where(codes == code) for code in range(count))
    order = np.argsort(codes, kind="stable")
    starts = np.searchsorted(codes, np.arange(count + 1, dtype=codes.dtype), sorter=order)
    return np.split(order, starts)[1:-1]


def sample_rows(rows: int) -> Codes:
    """The sorted indices of a fixed random sample of at most 10,000 rows."""
    if rows <= _SAMPLE_ROWS:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, _SAMPLE_ROWS, replace=False))


def factorize(column: Any) -> tuple[Codes, NDArray[Any]]:
    """Each row's index into the values that occur, or -1 where the value is missing."""
    if len(column) and isinstance(column.dtype, pd.CategoricalDtype):
        categorical = pd.Categorical(column)
        if categorical.codes.min() >= 0:
            codes, used = factorize(categorical.codes)
            return codes, np.asarray(categorical.categories)[used]
    elif len(column) and isinstance(column.dtype, np.dtype):
        array = np.asarray(column)
        if array.dtype.kind == "U" and array.dtype.isnative:
            return _factorize_texts(array)
        if array.dtype.kind in "biu" and array.min() >= 0 and array.max() < BYTE:
            return _factorize_small_numbers(array)
    codes, values = pd.factorize(column)
    return codes, np.asarray(values)


def tally(codes: Codes, size: int, weight: Floats | None = None) -> NDArray[Any]:
    """``numpy.bincount`` in chunks, to avoid copying all the narrow codes to 64 bits at once.

    >>> tally(np.array([2, 0, 2], dtype=np.int8), 4).tolist()
    [1, 0, 2, 0]
    """
    if weight is not None:
        return np.bincount(codes, weight, size)
    counts = np.zeros(size, dtype=np.int64)
    for part in map(codes.__getitem__, chunks(len(codes))):
        if size <= _FEW_CODES:
            counts += [np.count_nonzero(part == code) for code in range(size)]
        else:
            counts += np.bincount(part, minlength=size)
    return counts


def recode(codes: Codes, new: list[int]) -> Codes:
    """``new[code]`` for each code, in the smallest integer type that holds the result."""
    if codes.dtype != np.int8 or len(new) > BYTE:
        return look_up(np.array(new, dtype=np.min_scalar_type(-len(new))), codes)
    table = np.full(256, new[-1], dtype=np.int8)
    table[: len(new)] = new
    return np.frombuffer(bytearray(codes.data).translate(table.tobytes()), dtype=np.int8)


def _factorize_small_numbers(numbers: NDArray[Any]) -> tuple[Codes, NDArray[Any]]:
    narrow = numbers.astype(np.int8)
    occurs = np.array([(narrow == number).any() for number in range(int(narrow.max()) + 1)])
    codes = recode(narrow, (occurs.cumsum() - 1).tolist())
    return codes, np.flatnonzero(occurs).astype(numbers.dtype)


def _factorize_texts(texts: NDArray[np.str_]) -> tuple[Codes, NDArray[Any]]:
    """Read fixed-width texts as 64-bit words, where pandas would make a Python string of each."""
    letters = np.ascontiguousarray(texts).view(np.uint32).reshape(len(texts), -1)
    narrow = np.min_scalar_type(letters.max())
    per_word = 8 // narrow.itemsize
    padded = np.zeros((len(texts), -(-letters.shape[1] // per_word) * per_word), dtype=narrow)
    padded[:, : letters.shape[1]] = letters

    first, *others = padded.view(np.int64).T
    codes = pd.factorize(first, size_hint=BYTE)[0]
    for word in others:
        if not np.array_equal(word[_example_rows(codes)].take(codes), word):
            more, values = pd.factorize(word, size_hint=BYTE)
            codes = pd.factorize(codes * len(values) + more, size_hint=BYTE)[0]
    return codes, texts[_example_rows(codes)]


def _example_rows(codes: Codes) -> Codes:
    """For each code, the index of one row that has it."""
    rows = np.empty(int(codes.max()) + 1, dtype=np.intp)
    rows[codes] = np.arange(len(codes))
    return rows
