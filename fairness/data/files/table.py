"""A file as a table of text, without the rows that are not people."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, pairwise

import numpy as np
import pandas as pd

from fairness.core.arrays import Codes, Flags
from fairness.core.finding import Finding
from fairness.core.phrases import listing
from fairness.data.files.cells import find_column, key
from fairness.data.files.formats import Content, check_size, open_file
from fairness.data.files.id_names import MOST_ROWS_CHECKED, named_as_id
from fairness.data.files.labels import Labels
from fairness.data.files.layout import Layout
from fairness.data.files.reading import Reading
from fairness.data.ledger import Dropped, combine, drop
from fairness.data.limits import check_bytes, check_shape
from fairness.data.source import File, Source
from fairness.errors import InputError

_TOTAL = re.compile(r"((grand |sub)?totals?( rows| all)?|sum|summe|gesamt|average|mean)( ?[:(].*)?")


@dataclass(frozen=True, eq=False)
class Chunk:
    """Rows of text, cell for cell as written; an empty cell is ``""``.

    ``header`` is the column names as written, and ``reading`` has the reader's choices filled
    in. Blank rows are gone, and ``set_aside`` has the rows of units, totals or repeated names.
    ``other_sheets`` are those of a workbook that were passed over without the user's say.
    """

    frame: pd.DataFrame
    row_numbers: Codes
    header: tuple[str, ...]
    reading: Reading
    set_aside: tuple[Dropped, ...]
    other_sheets: tuple[str, ...] = field(default=(), kw_only=True)
    labels: Mapping[str, Labels] = field(default_factory=dict, kw_only=True)

    def labels_of(self, column: str) -> Labels:
        return self.labels.get(column, Labels())

    def worded(self, column: str) -> "pd.Series[str]":
        """A column's cells, with the file's own labels in place of its codes."""
        return self.labels_of(column).worded(self.frame[column])


@dataclass(frozen=True, eq=False)
class Table(Chunk):
    """All the rows of a source."""

    source: Source
    sha256: str

    @property
    def columns(self) -> list[str]:
        return list(self.frame.columns)


def read_chunks(content: Content, reading: Reading) -> Iterator[Chunk]:
    """Stream a file of any length, a few megabytes at a time."""
    opened = open_file(content, reading)
    layout = opened.layout
    named = (cells.set_axis(layout.names, axis="columns") for cells in opened.chunks)
    filled = (cells[~_rows_like(cells, [""] * cells.shape[1])] for cells in named)
    # The first chunk is given even if empty, for its columns.
    later = (cells for cells in filled if len(cells))
    for cells, following in pairwise(chain(islice(filled, 1), later, [None])):
        assert cells is not None
        numbers = cells.index.to_numpy(np.int64)
        kept, set_aside = drop(not_people(cells, layout, at_end=following is None), numbers)
        frame = cells[kept].reset_index(drop=True)
        yield Chunk(
            frame,
            numbers[kept],
            layout.header,
            opened.reading,
            set_aside,
            other_sheets=opened.other_sheets,
            labels=layout.labels,
        )


def not_people(cells: pd.DataFrame, layout: Layout, *, at_end: bool) -> dict[str, Flags]:
    """The rows that hold something else, by what it is. ``cells`` is indexed by row number."""
    return {
        "units under the header": np.isin(cells.index, layout.units_rows),
        "the header again": _repeats_header(cells, layout),
        "a row of totals": _totals(cells) & at_end,
    }


def other_sheets_note(sheet: str | None, others: Sequence[str]) -> Iterator[Finding]:
    if others:
        yield Finding("other-sheets", f"Only the sheet {sheet!r} is read, not {listing(others)}.")


def read_file(file: File, reading: Reading, only: Sequence[str] | None = None) -> Table:
    """Read a whole file within the limits, keeping ``only`` some columns, and any IDs."""
    lines = check_size(file.content)
    chunks: list[Chunk] = []
    rows = size = 0
    for chunk in read_chunks(file.content, reading):
        rows += len(chunk.frame)
        check_shape(max(rows, lines), chunk.frame.shape[1])
        with_ids = max(rows, lines) <= MOST_ROWS_CHECKED
        frame = chunk.frame[_columns_to_keep(list(chunk.frame.columns), only, with_ids)]
        # Each cell takes 8 bytes besides its text.
        size += int(frame.memory_usage(index=False).sum()) - 8 * frame.size
        check_bytes(size, expanded=True)
        chunks.append(replace(chunk, frame=frame))
    if rows == 0:
        raise InputError("The file has no rows under its header. Choose one that holds a table.")
    if len(chunks[0].header) < 2:
        raise InputError(
            "The file has only one column, so it is not a table of outcomes and groups. "
            "If it should have more, choose its separator.",
            setting="separator",
        )
    return Table(
        pd.concat([chunk.frame for chunk in chunks], ignore_index=True, join="inner"),
        np.concatenate([chunk.row_numbers for chunk in chunks], dtype=np.int32),
        chunks[0].header,
        chunks[0].reading,
        combine(dropped for chunk in chunks for dropped in chunk.set_aside),
        file,
        file.sha256,
        other_sheets=chunks[0].other_sheets,
        labels=chunks[0].labels,
    )


def _columns_to_keep(columns: list[str], only: Sequence[str] | None, with_ids: bool) -> list[str]:
    """Everything unless each is found by name, so that positions and messages stay right."""
    if only is None or any(name.isdecimal() for name in only):
        return columns
    try:
        wanted = {find_column(columns, name) for name in only}
    except InputError:
        return columns
    return [column for column in columns if column in wanted or (with_ids and named_as_id(column))]


def _rows_like(cells: pd.DataFrame, texts: Sequence[str]) -> Flags:
    """The rows that hold these texts, narrowing column by column because few do."""
    rows = np.ones(len(cells), dtype=bool)
    for name, text in zip(cells, texts, strict=True):
        rows[rows] = cells[name][rows].str.strip(" \t\u00a0\ufeff") == text.strip()
        if not rows.any():
            break
    return rows


def _repeats_header(cells: pd.DataFrame, layout: Layout) -> Flags:
    return _rows_like(cells, layout.header) & bool(layout.header_row)


def _totals(cells: pd.DataFrame) -> Flags:
    """The last rows that start with a word such as Total, which their column has nowhere else."""
    totals = np.zeros(len(cells), dtype=bool)
    for position in range(max(len(cells) - 5, 0), len(cells)):
        row = cells.iloc[position]
        name, label = next(((n, cell) for n, cell in row.items() if cell.strip()), (None, ""))
        totals[position] = bool(_TOTAL.fullmatch(key(label))) and (cells[name] == label).sum() == 1
    return totals
