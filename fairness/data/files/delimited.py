"""Delimited text. Arrow reads it while it is regular, and pandas from the first row that is not."""

import codecs
import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice, tee
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from fairness.data.files.cells import may_hold
from fairness.data.files.kinds import FORMATS, not_a_table
from fairness.data.files.layout import (
    HEAD_ROWS,
    Layout,
    find_layout,
    sniff_decimal,
    sniff_separator,
    with_row_labels,
)
from fairness.data.files.opened import Batch, Content, Opened, open_bytes
from fairness.data.files.reading import Reading
from fairness.errors import InputError

_BATCH_CELLS = 1_000_000
_BATCH_CHARACTERS = 2**24
_BLOCK = 2**22
# Fewer separators than this can fall into the shape of rows by chance.
_TELLING_MARKS = 6


def open_text(content: Content, reading: Reading) -> Opened:
    lines = _first_lines(content, reading.encoding)
    separator = reading.separator or sniff_separator(lines)
    # Spaces are part of a cell, unless they come between the separator and a quoted cell.
    padded = separator == " " or any(re.search(rf'{re.escape(separator)} +"\w', x) for x in lines)
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=padded)
    try:
        rows, line_ends = zip(*[(row, reader.line_num) for row in reader], strict=True)
    except csv.Error:
        raise InputError(f"The file has a cell too long for a table. Use {FORMATS}.") from None
    layout = with_row_labels(find_layout(rows, reading.header_row), rows, lines, separator)
    decimal = reading.decimal or sniff_decimal(rows[layout.first_row - 1 :])
    decimal = decimal or ("." if separator == "," else None)
    reading = Reading(separator, decimal, layout.header_row, reading.encoding)
    skip = (0, *line_ends)[layout.first_row - 1]
    by_length = _BATCH_CHARACTERS * len(rows) // sum(map(len, lines), 1) + 1
    size = min(_BATCH_CELLS // len(layout.header), by_length)
    body = _Body(content, reading.encoding, separator, padded, skip, layout, size)
    return Opened(reading, layout, body.batches())


def _first_lines(content: Content, encoding: str) -> list[str]:
    with _text(content, encoding) as text:
        start = text.read(_BLOCK).removeprefix("\ufeff")
    if "\0" in start:
        line = start.count("\n", 0, start.index("\0")) + 1
        raise _not_text(encoding, f": line {line:,} has a NUL character")
    if not start.strip():
        raise InputError("The file is empty. Choose one that holds a table.")
    if start.lstrip()[:2] in ('{"', "[{", "{\n", "[\n", "<?", "<!"):
        raise not_a_table("a document (JSON, HTML or XML)")
    return list(islice(io.StringIO(start, newline=""), HEAD_ROWS))


@dataclass(frozen=True)
class _Body:
    """The lines after the first ``skip``, in batches of ``size`` rows."""

    content: Content
    encoding: str
    separator: str
    padded: bool
    skip: int
    layout: Layout
    size: int

    def batches(self) -> Iterator[Batch]:
        done = 0
        if not self.padded and codecs.lookup(self.encoding).name == "utf-8":
            with suppress(pa.ArrowInvalid):
                for table in self._regular_rows():
                    # Copied, to let go of the room that Arrow's reader keeps spare.
                    columns = (pd.Series(c.combine_chunks(), dtype="str") for c in table.columns)
                    yield self._batch(pd.DataFrame(dict(enumerate(columns))), done)
                    done += len(table)
                return
        yield from self._any_rows(done)

    def _batch(self, cells: pd.DataFrame, done: int) -> Batch:
        cells.index += self.layout.first_row + done
        return Batch(cells.set_axis(self.layout.names, axis="columns"))

    def _regular_rows(self) -> Iterator[pa.Table]:
        """Raises ``ArrowInvalid`` unless each line is a row with a cell for every column."""
        with _text(self.content, self.encoding) as text:
            above = "".join(islice(text, self.skip)).encode()
        held: list[pa.Table] = []
        with open_bytes(self.content) as stream:
            if stream.read(3) != codecs.BOM_UTF8 or above:
                stream.seek(len(above))
            while block := stream.read(_BLOCK) + stream.readline(_BLOCK):
                if not block.endswith(b"\n") and not stream.read(1):
                    block += b"\n"
                table = pa.concat_tables([*held, self._parsed(block)])
                while len(table) >= self.size:
                    yield table[: self.size]
                    table = table[self.size :]
                held = [table]
        yield from held

    def _parsed(self, block: bytes) -> pa.Table:
        names, quoted = list(map(str, range(len(self.layout.header)))), b'"' in block
        if b"\0" in block or block.startswith(codecs.BOM_UTF8) or not block.endswith(b"\n"):
            raise pa.ArrowInvalid("Arrow would read these lines otherwise than pandas does.")
        table = pa.csv.read_csv(
            # A copy, since Arrow's threads can crash Python by letting go of its bytes as it exits.
            pa.scalar(block, pa.binary()).as_buffer(),
            pa.csv.ReadOptions(column_names=names),
            pa.csv.ParseOptions(
                delimiter=self.separator, newlines_in_values=quoted, ignore_empty_lines=False
            ),
            pa.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
        if quoted and any(may_hold(column, "\r\n") for column in table.columns):
            raise pa.ArrowInvalid("A cell has several lines, or a quotation mark is stray.")
        return table

    def _any_rows(self, done: int) -> Iterator[Batch]:
        """Read with spare columns, since pandas can cut an overlong row short without a word."""
        width, first_row = len(self.layout.header), self.layout.first_row + done
        quotes_checked = False
        with _text(self.content, self.encoding) as text:
            deque(islice(text, self.skip + done), maxlen=0)
            try:
                for chunk in pd.read_csv(
                    text,
                    sep=r"\s+" if self.separator == " " else self.separator,
                    skipinitialspace=self.padded,
                    names=range(width + 2),
                    # Unlike ``str``, this makes no Python object for each cell: ten times as fast.
                    dtype=pd.ArrowDtype(pa.string()),
                    na_filter=False,
                    skip_blank_lines=False,
                    low_memory=False,
                    chunksize=self.size,
                ):
                    if not isinstance(chunk.index, pd.RangeIndex):
                        raise _too_many_cells(first_row, width)
                    if not quotes_checked and any(may_hold(chunk[n], "\r\n") for n in chunk):
                        self._check_quotes()
                        quotes_checked = True
                    overlong = chunk.index[(chunk[width] + chunk[width + 1]).str.strip() != ""]
                    if len(overlong):
                        raise _too_many_cells(overlong[0] + first_row, width)
                    yield self._batch(chunk.iloc[:, :width].astype("str"), done)
            except pd.errors.ParserError as error:
                if line := re.search(r"fields in line (\d+)", str(error)):
                    raise _too_many_cells(int(line[1]) + first_row - 1, width) from None
                if row := re.search(r"string starting at row (\d+)", str(error)):
                    raise _unclosed(f"Row {int(row[1]) + first_row:,}") from None
                raise

    def _check_quotes(self) -> None:
        """pandas reads all the rows between two stray quotation marks as one cell."""
        with _text(self.content, self.encoding) as text:
            (lines, again), mark = tee(islice(text, self.skip, None)), self.separator
            reader = csv.reader(lines, delimiter=mark, skipinitialspace=self.padded, strict=True)
            while True:
                start, is_broken = reader.line_num + 1, False
                try:
                    if next(reader, None) is None:
                        return
                except csv.Error:
                    is_broken = True
                spanned = list(islice(again, reader.line_num + 1 - start))
                if len(spanned) > 1 and (is_broken or self._are_rows(spanned)):
                    raise _unclosed(f"Line {start + self.skip:,}")

    def _are_rows(self, lines: list[str]) -> bool:
        """Whether most lines have a cell for each column. In prose, a space follows the mark."""
        mark = re.escape(self.separator) + (" *" if self.padded else "(?! )")
        filled = [line.strip(" \r\n") for line in lines if line.strip()]
        marks = len(self.layout.header) - 1
        whole = sum(len(re.findall(mark, line)) == marks for line in filled)
        return whole > max(len(filled) / 2, 1) and whole * marks >= _TELLING_MARKS


@contextmanager
def _text(content: Content, encoding: str) -> Iterator[IO[str]]:
    try:
        with open_bytes(content) as stream, io.TextIOWrapper(stream, encoding, newline="") as text:
            yield text
    except UnicodeError:
        raise _not_text(encoding) from None
    except (csv.Error, pd.errors.ParserError) as error:
        raise InputError(
            f"The file cannot be read as a table ({str(error).strip()}). "
            "Look for a quotation mark that is never closed, and check the separator.",
            setting="separator",
        ) from None


def _not_text(encoding: str, evidence: str = "") -> InputError:
    return InputError(
        f"The file is not {encoding.upper()} text{evidence}. If it is a table, choose the encoding "
        "that it was saved in, such as cp1252 (Windows) or utf-16.",
        setting="encoding",
    )


def _unclosed(where: str) -> InputError:
    return InputError(
        f"{where} opens a quotation mark that is not closed, so the rows after it would be read "
        "as one cell. Remove the mark, or close it."
    )


def _too_many_cells(row: int, width: int) -> InputError:
    return InputError(
        f"Row {row:,} has more cells than the table's {width} columns. Put quotation marks around "
        "any cell that holds the separator, or choose another separator or header row.",
        setting=("separator", "header_row"),
    )
