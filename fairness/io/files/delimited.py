"""Delimited text, such as CSV, parsed by Arrow a block of lines at a time.

Arrow has no options for rows of the wrong length, for spaces that align cells or for stray
quotation marks, so those are repaired or refused here.
"""

import codecs
import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from fairness.arrays import Codes
from fairness.errors import InputError
from fairness.io import limits
from fairness.io.files.cells import may_hold
from fairness.io.files.layout import (
    HEAD_ROWS,
    Layout,
    find_layout,
    sniff_decimal,
    sniff_separator,
    with_row_labels,
)
from fairness.io.files.opened import (
    FORMATS,
    Batch,
    Content,
    OpenFile,
    count_line_ends,
    not_a_table,
    open_bytes,
)
from fairness.io.files.reading import UTF8, ReadOptions

_BLOCK = limits.MAX_LINE_BYTES
_BATCH_CELLS = 2**21
# A cell of several lines can look like rows by chance if it has fewer separators than this.
_MIN_ENCLOSED_SEPARATORS = 6
# A line with its break. Unlike StringIO, matching this does not copy the rest of the block.
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")
_QUOTED = rb'"(?:[^"]++|"")*+"'


def open_text(content: Content, reading: ReadOptions) -> OpenFile:
    """Find the separator, header and decimal mark from the first lines."""
    encoding = reading.encoding or UTF8
    lines = _first_lines(content, encoding)
    separator = reading.separator or sniff_separator(lines)
    # Leading spaces belong to a cell, unless the file also puts them before quoted cells.
    padded = separator == " " or any(re.search(rf'{re.escape(separator)} +"\w', x) for x in lines)
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=padded)
    try:
        rows, last_lines = zip(*[(row, reader.line_num) for row in reader], strict=True)
    except csv.Error:
        raise InputError(f"The file has a cell too long for a table. Use {FORMATS}.") from None
    layout = with_row_labels(find_layout(rows, reading.header_row), rows, lines, separator)
    decimal = reading.decimal or sniff_decimal(rows[layout.first_row - 1 :])
    decimal = decimal or ("." if separator == "," else None)
    reading = ReadOptions(separator, decimal, layout.header_row, encoding)
    widths = Counter(len(row) for row in rows[max(layout.header_row - 1, 0) :] if row)
    usual_width = min(max(widths, key=widths.__getitem__), limits.MAX_COLUMNS)
    parser = _Parser(separator, padded, len(layout.header), usual_width)
    lines_above = (0, *last_lines)[layout.first_row - 1]
    max_lines = max(_BATCH_CELLS // max(parser.width, usual_width), 1)
    blocks = _blocks(content, encoding, lines_above, max_lines)
    tables = parser.tables(blocks, lines_above + 1, layout.first_row)
    return OpenFile(reading, layout, _batches(tables, layout))


def _first_lines(content: Content, encoding: str) -> list[str]:
    with open_decoded(content, encoding) as text:
        start = text.read(_BLOCK)
    if "\0" in start:
        raise _nul_error(content, encoding)
    if not start.strip():
        raise InputError("The file is empty. Choose one that holds a table.")
    if start.lstrip()[:2] in ('{"', "[{", "{\n", "[\n", "<?", "<!"):
        raise not_a_table("a document (HTML, XML, or JSON other than UTF-8 records)")
    return [line[0] for line in islice(_LINE.finditer(start), HEAD_ROWS)]


def _blocks(content: Content, encoding: str, skip: int, max_lines: int) -> Iterator[bytes]:
    """The lines after the first ``skip``, as blocks of UTF-8 that each end with a line break."""
    with open_decoded(content, encoding) as text:
        deque(islice(text, skip), maxlen=0)
        while start := text.read(_BLOCK):
            rest_of_line = text.readline(limits.MAX_LINE_BYTES)
            limits.check_line(len(rest_of_line))
            block = start.encode() + rest_of_line.encode()
            if b"\0" in block:
                raise _nul_error(content, encoding)
            if not block.endswith((b"\n", b"\r")):
                block += b"\n"
            if count_line_ends(block) <= max_lines:
                yield block
            else:  # Short lines grow to the table's full width, which could exhaust the memory.
                lines = block.splitlines(keepends=True)
                for first in range(0, len(lines), max_lines):
                    yield b"".join(lines[first : first + max_lines])


def _batches(tables: Iterator[pa.Table], layout: Layout) -> Iterator[Batch]:
    row, names = layout.first_row, layout.names
    for table in tables:
        # combine_chunks copies, which frees the spare capacity of the parser's buffers.
        columns = (pd.Series(column.combine_chunks(), dtype="str") for column in table.columns)
        cells = pd.DataFrame(dict(zip(names, columns, strict=True)))
        cells.index += row
        row += len(cells)
        yield Batch(cells)


@dataclass(frozen=True)
class _Parser:
    """Parses text into ``width`` columns.

    Most rows have ``usual_width`` cells, which differs if, say, each ends with a separator.
    If ``padded``, the spaces before a cell are not part of it.
    """

    separator: str
    padded: bool
    width: int
    usual_width: int

    def tables(self, blocks: Iterator[bytes], line: int, row: int) -> Iterator[pa.Table]:
        """A table of text for each block. ``line`` and ``row`` number the first, for messages."""
        unfinished = b""  # the start of a row whose quoted cell continues in the next block
        for block in blocks:
            block, unfinished = self._without_padding(unfinished + block), b""
            table, ragged = self._parse(block, self.usual_width)
            lines = len(table) + len(ragged)
            if b'"' in block and (ragged or any(may_hold(c, "\r\n") for c in table.columns)):
                end = self._check_quotes(block, line)
                block, unfinished = block[:end], block[end:]
                lines = len(block.splitlines())
            if len(unfinished) > limits.MAX_LINE_BYTES:
                raise _unclosed_quote_error(line + lines)
            if not block:
                continue
            if unfinished:
                table, ragged = self._parse(block, self.usual_width)
            yield self._assemble(table, ragged, row)
            line, row = line + lines, row + len(table) + len(ragged)
        if unfinished:
            raise _unclosed_quote_error(line)

    def _parse(self, block: bytes, width: int) -> tuple[pa.Table, list[pa.csv.InvalidRow]]:
        """The rows that have ``width`` cells, and the ragged rows, which do not."""
        ragged = []

        def set_aside(row: pa.csv.InvalidRow) -> str:
            ragged.append(row)
            return "skip"

        names = list(map(str, range(width)))
        # Arrow drops a leading byte-order mark, so it gets one that is not the first cell's.
        # It also gets its own copy: its threads can crash Python by freeing ours during exit.
        data = pa.scalar(codecs.BOM_UTF8 + block, pa.binary()).as_buffer()
        table = pa.csv.read_csv(
            data,
            # Arrow numbers the ragged rows only when it parses on one thread.
            pa.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data)),
            pa.csv.ParseOptions(
                delimiter=self.separator, ignore_empty_lines=False, invalid_row_handler=set_aside
            ),
            pa.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False
            ),
        )
        return table, ragged

    def _assemble(
        self, table: pa.Table, ragged: list[pa.csv.InvalidRow], first_row: int
    ) -> pa.Table:
        """All the rows of a block in order. The ragged ones are parsed again, by their width."""
        by_width: dict[int, list[pa.csv.InvalidRow]] = {}
        for row in ragged:
            by_width.setdefault(row.actual_columns, []).append(row)
        places = [np.delete(np.arange(len(table) + len(ragged)), [r.number - 1 for r in ragged])]
        parts = [self._fit_to_width(table, first_row + places[0])]
        for width, rows in by_width.items():
            places.append(np.array([row.number - 1 for row in rows]))
            if width > limits.MAX_COLUMNS:
                raise self._too_many_cells_error(first_row + places[-1][0])
            part, _ = self._parse("".join(f"{row.text}\n" for row in rows).encode(), width)
            parts.append(self._fit_to_width(part, first_row + places[-1]))
        whole = pa.concat_tables(parts)
        return whole.take(np.argsort(np.concatenate(places))) if ragged else whole

    def _fit_to_width(self, table: pa.Table, row_numbers: Codes) -> pa.Table:
        """Fill short rows with empty cells. Cut long ones, if their extra cells are blank."""
        for extra in table.columns[self.width :]:
            filled = pc.not_equal(pc.utf8_trim_whitespace(extra), "")
            if (first := pc.index(filled, True).as_py()) >= 0:
                raise self._too_many_cells_error(row_numbers[first])
        empty = pa.scalar("", pa.large_string())
        lacking = [pa.repeat(empty, len(table)) for _ in range(table.num_columns, self.width)]
        return pa.table(table.columns[: self.width] + lacking, list(map(str, range(self.width))))

    def _too_many_cells_error(self, row: int) -> InputError:
        return InputError(
            f"Row {row:,} has more cells than the table's {self.width} columns. Put quotation "
            "marks around any cell that holds the separator, or choose another separator or "
            "header row.",
            setting=("separator", "header_row"),
        )

    def _without_padding(self, block: bytes) -> bytes:
        if not self.padded:
            return block
        if self.separator == " ":
            block = block.replace(b"\t", b" ")
            if b'"' not in block:  # the same result as below, several times faster
                while b"  " in block:
                    block = block.replace(b"  ", b" ")
                return block.replace(b"\n ", b"\n").replace(b"\r ", b"\r").removeprefix(b" ")
        separator = self.separator.encode()
        if block[:1] != b" " and not any(x + b" " in block for x in (separator, b"\n", b"\r")):
            return block
        # Quoted cells are captured, and so kept whole. One may be cut off by the block's end.
        cell_start = rb"(?<![^%b\r\n])" % re.escape(separator)
        parts = re.split(rb"%b(?: *+(%b?)| +)" % (cell_start, _QUOTED), block)
        return b"".join(filter(None, parts))

    def _check_quotes(self, block: bytes, first_line: int) -> int:
        """Refuse stray quotation marks, and return the offset at which the last whole row ends.

        Any CSV parser reads all that lies between two stray marks as one cell, so rows would be
        lost silently.
        """
        mark = re.escape(self.separator.encode())
        # Only rows with a line break in a cell, or with a cell that opens with a separator, can
        # hide anything, so runs of other rows are skipped in one match.
        harmless_rows = re.compile(rb"(?:%b)*+" % _row_pattern(mark, rb'"(?!%b)[^"\r\n]*+"' % mark))
        any_row = re.compile(_row_pattern(mark, _QUOTED + rb"[^%b\r\n]*+" % mark))
        well_formed_row = re.compile(_row_pattern(mark, _QUOTED))
        end = 0
        while True:
            end += len(harmless[0]) if (harmless := harmless_rows.match(block, end)) else 0
            if not (row := any_row.match(block, end)):
                return end
            lines = row[0].splitlines()
            if self._look_like_dittos(lines):
                raise _ditto_error(first_line + len(block[:end].splitlines()))
            if len(lines) > 1 and (
                self._look_like_rows(lines) or not well_formed_row.match(row[0])
            ):
                raise _unclosed_quote_error(first_line + len(block[:end].splitlines()))
            end = row.end()

    def _look_like_dittos(self, lines: list[bytes]) -> bool:
        """Whether these lines are full rows in which each quotation mark is a cell by itself."""
        rows = [line.split(self.separator.encode()) for line in lines]
        quoted = {cell.strip() for row in rows for cell in row if b'"' in cell}
        return quoted == {b'"'} and sum(len(row) == self.width for row in rows) > len(rows) / 2

    def _look_like_rows(self, lines: list[bytes]) -> bool:
        filled = [line for line in lines if line.strip()]
        rows = self._count_full_rows(filled)
        enough = rows * (self.width - 1) >= _MIN_ENCLOSED_SEPARATORS
        return enough and rows > max(len(filled) / 2, 1)

    def _count_full_rows(self, lines: list[bytes]) -> int:
        """The lines with a separator between each two columns. A comma in prose does not count."""
        separator = re.escape(self.separator.encode()) + (b" *" if self.padded else b"(?! )")
        return sum(len(re.findall(separator, line.strip(b" "))) == self.width - 1 for line in lines)


def _row_pattern(separator: bytes, quoted_cell: bytes) -> bytes:
    """The pattern for one row and its line break, from those for its parts."""
    cell = rb'(?:%b|(?!")[^%b\r\n]*+)' % (quoted_cell, separator)
    return rb"%b(?:%b%b)*(?:\r\n?|\n)" % (cell, separator, cell)


@contextmanager
def open_decoded(content: Content, encoding: str) -> Iterator[IO[str]]:
    """The file's text after any byte-order mark, with its line breaks as written."""
    try:
        with open_bytes(content) as stream, io.TextIOWrapper(stream, encoding, newline="") as text:
            if text.read(1) != "\ufeff":
                text.seek(0)
            yield text
    except UnicodeError:
        raise _encoding_error(encoding) from None


def _encoding_error(encoding: str, evidence: str = "") -> InputError:
    return InputError(
        f"The file is not {encoding.upper()} text{evidence}. If it is a table, choose the encoding "
        "that it was saved in, such as cp1252 (Windows) or utf-16.",
        setting="encoding",
    )


def _nul_error(content: Content, encoding: str) -> InputError:
    with open_decoded(content, encoding) as text:
        lines = iter(lambda: text.readline(limits.MAX_LINE_BYTES), "")
        number = next(number for number, line in enumerate(lines, start=1) if "\0" in line)
    return _encoding_error(encoding, f": line {number:,} has a NUL character")


def _unclosed_quote_error(line: int) -> InputError:
    return InputError(
        f"Line {line:,} opens a quotation mark that is not closed, so the rows after it would be "
        "read as one cell. Remove the mark, or close it."
    )


def _ditto_error(line: int) -> InputError:
    return InputError(
        f'Line {line:,} has a ditto mark ("), which would be read as the start of a quoted cell. '
        "Replace each such mark with the value that it stands for."
    )
