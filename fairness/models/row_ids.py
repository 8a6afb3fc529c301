"""IDs made from each row's feature values, for a lottery that was given no IDs."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import _safe_indexing, indexable

from fairness.arrays import Codes, Flags
from fairness.findings import Finding
from fairness.policy.inputs import as_text

# The digits that an ID keeps of a 64-bit and a 32-bit float. A transformer's output can vary with
# the batch after about 15 and 7 digits, so these leave a wide margin.
_DIGITS, _DIGITS_32 = 8, 2
# This many identical rows in a lottery get a warning.
_MANY_IDENTICAL = 10


def rows_as_ids(X: Any, drawn: Flags, *, rounded: bool) -> NDArray[np.object_]:
    """The text of each drawn row's values: the same in any order, batch or container."""
    rows = np.flatnonzero(drawn)
    ids = np.full(len(drawn), "", dtype=object)
    for row, cells in zip(rows, _cells(X, rows), strict=True):
        values = _without_noise(dict(cells)) if rounded else dict(cells)
        texts = ((at, "" if pd.isna(value) else as_text(value)) for at, value in values.items())
        ids[row] = json.dumps([(at, text) for at, text in texts if text != "0"])
    return ids


def shared_draw(ids: Iterable[str]) -> Iterator[Finding]:
    """Warns if many rows have the same ID, since they all win or lose the lottery together."""
    most = max(Counter(ids).values(), default=0)
    if most >= _MANY_IDENTICAL:
        yield Finding.of(
            "shared-draw",
            "{count:,} rows in the lottery have the same values, so they share one draw, and the "
            "gap and the capacity may not hold. Give ids, or fit with method='cutoffs'.",
            "warning",
            count=most,
        )


def _without_noise(values: dict[int, Any]) -> dict[int, Any]:
    """Round a row's non-integers relative to the largest, so that noise around 0 becomes 0."""
    fractions = {
        at: float(value)
        for at, value in values.items()
        if isinstance(value, float | np.floating) and np.isfinite(value) and value % 1
    }
    if not fractions:
        return values
    numbers = np.array(list(fractions.values()))
    digits = _DIGITS_32 if (numbers.astype(np.float32) == numbers).all() else _DIGITS
    decimals = digits - int(np.log10(np.abs(numbers).max()))
    return values | {at: round(value, decimals) for at, value in fractions.items()}


def _cells(X: Any, rows: Codes) -> Iterator[Iterable[tuple[int, Any]]]:
    """Each row's columns and values. A sparse row leaves out its zeros."""
    (table,) = indexable(X)
    chosen = _safe_indexing(table, rows)
    if hasattr(chosen, "tolil"):
        stored = chosen.tolil()
        return map(zip, stored.rows, stored.data)
    return (enumerate(np.ravel(row)) for row in np.asarray(chosen, dtype=object))
