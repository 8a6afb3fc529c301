"""Rows that are not people: blank ones, units, the header again and totals."""

import re
import string
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np
import pandas as pd

from fairness.core.arrays import Flags
from fairness.data.files.cells import key, may_hold
from fairness.data.files.opened import Batch, Opened

_TOTAL = re.compile(r"((grand |sub)?totals?( rows| all)?|sum|summe|gesamt|average|mean)( ?[:(].*)?")
_BLANK = string.whitespace + "\u00a0\u202f\u3000\ufeff"


def marked_batches(opened: Opened, *, keep_typed: bool = False) -> Iterator[Batch]:
    """The batches without their blank rows, and with the other such rows marked.

    With ``keep_typed``, rows that will be written back in their own types all stay.
    """
    layout = opened.layout
    filled = (b if keep_typed and b.typed else _without_blanks(b) for b in opened.batches)
    for batch, following in pairwise(chain((b for b in filled if len(b.cells)), [None])):
        assert batch is not None
        cells, none = batch.cells, np.zeros(len(batch.cells), dtype=bool)
        found = {
            "units under the header": np.isin(cells.index, layout.units_rows),
            "the header again": _rows_like(cells, layout.header) if layout.header_row else none,
            "a row of totals": _totals(cells) if following is None else none,
        }
        yield replace(batch, not_people=found)


def _without_blanks(batch: Batch) -> Batch:
    cells = batch.cells
    blank = _rows_like(cells, [""] * cells.shape[1])
    return replace(batch, cells=cells[~blank] if blank.any() else cells, typed=None)


def _rows_like(cells: pd.DataFrame, texts: Sequence[str]) -> Flags:
    """The rows that hold these texts, narrowing column by column because few do."""
    rows = np.ones(len(cells), dtype=bool)
    for name, text in zip(cells, texts, strict=True):
        column = cells[name] if rows.all() else cells[name][rows]
        bare = column.str.strip(_BLANK) if may_hold(column, _BLANK) else column
        rows[rows] = bare == text.strip()
        if not rows.any():
            break
    return rows


def _totals(cells: pd.DataFrame) -> Flags:
    """The last rows that start with a word such as Total, which their column has nowhere else."""
    totals = np.zeros(len(cells), dtype=bool)
    for position in range(max(len(cells) - 5, 0), len(cells)):
        row = cells.iloc[position]
        name, label = next(((n, cell) for n, cell in row.items() if cell.strip()), (None, ""))
        totals[position] = bool(_TOTAL.fullmatch(key(label))) and (cells[name] == label).sum() == 1
    return totals
