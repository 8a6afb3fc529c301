"""NumPy type aliases, and helpers that group and sample row indices."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Codes = NDArray[np.integer[Any]]

# Up to this many distinct codes, one comparison per code is faster than one sort.
_FEW_CODES = 5
_SAMPLE_ROWS = 10_000


def rows_of_each(codes: Codes, count: int) -> Iterable[Codes]:
    """For each code from 0 to ``count - 1``, the indices of the rows that have it.

    >>> [[len(rows) for rows in rows_of_each(np.array([2, -1, 0, 2]), n)] for n in (3, 6)]
    [[1, 0, 2], [1, 0, 2, 0, 0, 0]]
    """
    codes = codes.astype(np.min_scalar_type(-count - 1), copy=False)
    if count <= _FEW_CODES:
        return (np.flatnonzero(codes == code) for code in range(count))
    order = np.argsort(codes, kind="stable")
    starts = np.searchsorted(codes, np.arange(count + 1, dtype=codes.dtype), sorter=order)
    return np.split(order, starts)[1:-1]


def sample_rows(rows: int) -> Codes:
    """The sorted indices of a fixed random sample of at most 10,000 rows."""
    if rows <= _SAMPLE_ROWS:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, _SAMPLE_ROWS, replace=False))
