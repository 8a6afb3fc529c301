"""The input of ``apply``, streamed in batches. Only blank rows are skipped."""

import codecs
import warnings
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from fairness.errors import InputError
from fairness.findings import Finding
from fairness.io.files.cells import find_column, tidy
from fairness.io.files.excel import error_cells
from fairness.io.files.formats import file_format, open_file
from fairness.io.files.opened import Batch, Content, OpenFile, count_line_ends, open_bytes
from fairness.io.files.parquet import parquet_file
from fairness.io.files.reading import NO_HEADER, ReadOptions
from fairness.io.files.table import marked_batches

_BLOCK_BYTES = 2**22


@dataclass(frozen=True, eq=False, kw_only=True)
class PeopleFile(OpenFile):
    """An open file of the people to decide on, with what is needed to write it back out."""

    content: Content

    @cached_property
    def last_row(self) -> int:
        """An estimate of the last row's number, for a progress bar."""
        if file_format(self.content) == "parquet":
            with parquet_file(self.content) as file:
                return int(file.metadata.num_rows)
        with open_bytes(self.content) as stream:
            return sum(map(count_line_ends, iter(lambda: stream.read(_BLOCK_BYTES), b"")))

    @property
    def has_byte_order_mark(self) -> bool:
        with open_bytes(self.content) as stream:
            return stream.read(3) == codecs.BOM_UTF8

    @property
    def header(self) -> list[str]:
        """The column names as written, or "column 1" and so on for a file without them."""
        unnamed = self.reading.header_row == NO_HEADER
        return self.layout.names if unnamed else list(self.layout.header)

    @property
    def findings(self) -> Iterator[Finding]:
        """Notes on what is skipped: other sheets, and rows above the table."""
        yield from self.notes
        if (first := self.layout.header_row or self.layout.first_row) > 1:
            template = "The table starts in row {row}; what is above it was not copied."
            yield Finding.of("rows-above-table", template, row=first)

    def as_written(self, batch: Batch) -> pd.DataFrame:
        """A batch's cells to write back, with Excel's error values, which are read as empty."""
        cells = batch.cells
        if self.reading.sheet is None:
            return cells
        errors = error_cells(self.content, self.reading.sheet)
        errors = errors.reindex(cells.index, columns=range(cells.shape[1]), fill_value="")
        return cells.mask(cells == "", errors.fillna("").set_axis(cells.columns, axis="columns"))

    def column(self, name: str, setting: str | None) -> str:
        """The one column that a name or position stands for."""
        found = find_column(self.layout.names, name, setting)
        if not name.isdecimal() and list(map(tidy, self.layout.header)).count(found) > 1:
            raise InputError(
                f"More than one column is called {found!r}. Rename the others, or give the "
                "right one's position, counted from 1.",
                setting=setting,
            )
        return found

    def number_format(self, row: int, column: str) -> str | None:
        """A cell's Excel number format: "@" for text or outside a workbook, None if unknown."""
        if self.reading.sheet is None:
            return "@"
        from openpyxl import load_workbook

        # openpyxl warns about features that it ignores, and its errors share no base class.
        with open_bytes(self.content) as stream, warnings.catch_warnings(action="ignore"):
            try:
                with closing(load_workbook(stream, read_only=True, data_only=True)) as book:
                    cell = book[self.reading.sheet].cell(row, self.layout.names.index(column) + 1)
                    return "@" if isinstance(cell.value, str) else cell.number_format
            except Exception:
                return None


def open_people(content: Content, reading: ReadOptions) -> PeopleFile:
    """Open a file of any length, in any format that the reader takes."""
    opened = open_file(content, reading)
    batches = marked_batches(opened, keep_typed=True)
    return PeopleFile(opened.reading, opened.layout, batches, opened.notes, content=content)
