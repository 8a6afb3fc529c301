"""A file as a table of text, without the rows that are not people."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from fairness.core.arrays import Codes
from fairness.core.finding import Finding
from fairness.core.phrases import listing
from fairness.core.threads import ahead
from fairness.data.files.cells import find_column
from fairness.data.files.formats import check_size, open_file
from fairness.data.files.id_names import (
    MOST_ROWS_CHECKED,
    may_hold_counts,
    named_as_count,
    named_as_id,
)
from fairness.data.files.labels import Labels
from fairness.data.files.non_people import marked_batches
from fairness.data.files.reading import Reading
from fairness.data.ledger import Dropped, combine, drop
from fairness.data.limits import check_bytes, check_shape
from fairness.data.source import File, Source
from fairness.errors import InputError


@dataclass(frozen=True, eq=False)
class Table:
    """All the rows of a source as text, cell for cell as written; an empty cell is ``""``.

    ``header`` is the column names as written, and ``reading`` has the reader's choices filled
    in. Blank rows are gone, and ``set_aside`` has the rows of units, totals or repeated names.
    """

    frame: pd.DataFrame
    row_numbers: Codes
    header: tuple[str, ...]
    reading: Reading
    set_aside: tuple[Dropped, ...]
    source: Source
    sha256: str
    other_sheets: tuple[str, ...] = ()
    labels: Mapping[str, Labels] = field(default_factory=dict)

    @property
    def columns(self) -> list[str]:
        return list(self.frame.columns)

    def labels_of(self, column: str) -> Labels:
        return self.labels.get(column, Labels())

    def worded(self, column: str) -> "pd.Series[str]":
        """A column's cells, with the file's own labels in place of its codes."""
        return self.labels_of(column).worded(self.frame[column])


def other_sheets_note(sheet: str | None, others: Sequence[str]) -> Iterator[Finding]:
    if others:
        yield Finding("other-sheets", f"Only the sheet {sheet!r} is read, not {listing(others)}.")


def read_file(file: File, reading: Reading, only: Sequence[str] | None = None) -> Table:
    """Read a whole file within the limits, keeping ``only`` some columns, and any IDs or counts."""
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
        # Each cell takes 8 bytes besides its text.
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
        opened.other_sheets,
        layout.labels,
    )


def _columns_to_keep(columns: list[str], only: Sequence[str] | None, with_ids: bool) -> list[str]:
    """Everything unless each is found by name, so that positions and messages stay right."""
    if only is None or any(name.isdecimal() for name in only):
        return columns
    try:
        wanted = {find_column(columns, name) for name in only}
    except InputError:
        return columns
    if with_ids:
        wanted |= {*filter(named_as_id, columns), *filter(named_as_count, columns)}
    return [column for column in columns if column in wanted]
