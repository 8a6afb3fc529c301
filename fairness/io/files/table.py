"""A file as a table of text, without the rows that are not people."""

import re
import string
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairness.arrays import Codes, Flags
from fairness.errors import InputError
from fairness.findings import Finding
from fairness.io.files.cells import (
    MOST_ROWS_CHECKED,
    find_column,
    key,
    may_hold,
    may_hold_counts,
    named_as_count,
    named_as_id,
)
from fairness.io.files.formats import check_size, open_file
from fairness.io.files.labels import ValueLabels
from fairness.io.files.opened import Batch, OpenFile
from fairness.io.files.reading import ReadOptions
from fairness.io.limits import check_bytes, check_shape
from fairness.io.row_counts import Dropped, combine, drop
from fairness.io.source import File, Source
from fairness.runtime import ahead

_TOTAL = re.compile(r"((grand |sub)?totals?( rows| all)?|sum|summe|gesamt|average|mean)( ?[:(].*)?")
_BLANK = string.whitespace + "\u00a0\u202f\u3000\ufeff"


@dataclass(frozen=True, eq=False)
class Table:
    """All the rows of a source as text, cell for cell as written; an empty cell is ``""``.

    ``header`` is the column names as written, and ``reading`` has the reader's choices filled
    in. Blank rows are gone, and ``set_aside`` has the rows of units, totals or repeated names.
    """

    frame: pd.DataFrame
    row_numbers: Codes
    header: tuple[str, ...]
    reading: ReadOptions
    set_aside: tuple[Dropped, ...]
    source: Source
    sha256: str
    notes: tuple[Finding, ...] = ()
    labels: Mapping[str, ValueLabels] = field(default_factory=dict)

    @property
    def columns(self) -> list[str]:
        return list(self.frame.columns)

    def labels_of(self, column: str) -> ValueLabels:
        return self.labels.get(column, ValueLabels())

    def worded(self, column: str) -> "pd.Series[str]":
        """A column's cells, with the file's own labels in place of its codes."""
        return self.labels_of(column).worded(self.frame[column])


def read_file(file: File, reading: ReadOptions, only: Sequence[str] | None = None) -> Table:
    """Read a whole file, within the size limits.

    ``only`` names the columns that are needed, to save memory. Columns that may hold IDs or counts
    are kept too, because later checks look for them.
    """
    lines = check_size(file.content)
    opened = open_file(file.content, reading)
    layout, frames, numbers = opened.layout, [], []
    set_aside: list[Dropped] = []
    rows = size = 0
    for batch in marked_batches(replace(opened, batches=ahead(opened.batches))):
        row_numbers = batch.cells.index.to_numpy(np.int32)
        kept, dropped = drop(batch.not_people, row_numbers)
        set_aside += dropped
        numbers.append(row_numbers[kept])
        rows += len(numbers[-1])
        check_shape(max(rows, lines), len(layout.header))
        with_ids = max(rows, lines) <= MOST_ROWS_CHECKED
        wanted = None if may_hold_counts(max(rows, lines), len(layout.names)) else only
        frame = batch.cells[_columns_to_keep(layout.names, wanted, with_ids)]
        frames.append((frame[kept] if dropped else frame).reset_index(drop=True))
        # The limit is on text, so Arrow's 8-byte offset for each cell is not counted.
        size += int(frames[-1].memory_usage(index=False).sum()) - 8 * frames[-1].size
        check_bytes(size, expanded=True)
    if rows == 0:
        raise InputError("The file has no rows under its header. Choose one that holds a table.")
    if len(layout.header) < 2:
        raise InputError(
            "The file has only one column, so it is not a table of outcomes and groups. "
            "If it should have more, choose its separator.",
            setting="separator",
        )
    return Table(
        pd.concat(frames, ignore_index=True, join="inner"),
        np.concatenate(numbers),
        layout.header,
        opened.reading,
        combine(set_aside),
        file,
        file.sha256,
        opened.notes,
        layout.labels,
    )


def _columns_to_keep(columns: list[str], only: Sequence[str] | None, with_ids: bool) -> list[str]:
    """The columns in ``only``, or all if it has a position or an unknown name.

    A position must still count from the file's first column, and an error must list them all.
    """
    if only is None or any(name.isdecimal() for name in only):
        return columns
    try:
        wanted = {find_column(columns, name) for name in only}
    except InputError:
        return columns
    if with_ids:
        wanted |= {*filter(named_as_id, columns), *filter(named_as_count, columns)}
    return [column for column in columns if column in wanted]


def marked_batches(opened: OpenFile, *, keep_typed: bool = False) -> Iterator[Batch]:
    """Drop blank rows, and mark rows of units, repeated headers and totals in ``not_people``.

    With ``keep_typed``, a Parquet batch keeps its blank rows, to stay aligned with ``typed``.
    """
    layout = opened.layout
    filled = (b if keep_typed and b.typed else _without_blanks(b) for b in opened.batches)
    for batch, following in pairwise(chain((b for b in filled if len(b.cells)), [None])):
        assert batch is not None
        cells, none = batch.cells, np.zeros(len(batch.cells), dtype=bool)
        found = {
            "units under the header": np.isin(cells.index, layout.units_rows),
            "the header again": _rows_equal_to(cells, layout.header) if layout.header_row else none,
            "a row of totals": _totals(cells) if following is None else none,
        }
        yield replace(batch, not_people=found)


def _without_blanks(batch: Batch) -> Batch:
    cells = batch.cells
    blank = _rows_equal_to(cells, [""] * cells.shape[1])
    if may_hold(cells.iloc[:, 0], "`"):  # the fence that closes a table pasted from Markdown
        blank |= _rows_equal_to(cells, ["```", *[""] * (cells.shape[1] - 1)])
    return replace(batch, cells=cells[~blank] if blank.any() else cells, typed=None)


def _rows_equal_to(cells: pd.DataFrame, texts: Sequence[str]) -> Flags:
    """The rows whose stripped cells equal ``texts``. Each column tests only the matches so far."""
    rows = np.ones(len(cells), dtype=bool)
    for name, text in zip(cells, texts, strict=True):
        column = cells[name] if rows.all() else cells[name][rows]
        bare = column.str.strip(_BLANK) if may_hold(column, _BLANK) else column
        # Comparing lengths is faster, and nearly always rules every row out.
        may_match = pc.binary_length(pa.array(bare)).to_numpy() == len(text.strip().encode())
        rows[rows] = bare == text.strip() if may_match.any() else False
        if not rows.any():
            break
    return rows


def _totals(cells: pd.DataFrame) -> Flags:
    """Rows among the last five that start with a word like "Total", unique in its column."""
    totals = np.zeros(len(cells), dtype=bool)
    for position in range(max(len(cells) - 5, 0), len(cells)):
        row = cells.iloc[position]
        name, label = next(((n, cell) for n, cell in row.items() if cell.strip()), (None, ""))
        totals[position] = bool(_TOTAL.fullmatch(key(label))) and (cells[name] == label).sum() == 1
    return totals
