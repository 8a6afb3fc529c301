"""A file of any format as chunks of text cells, indexed by row number."""

import csv
import gzip
import io
import re
import zipfile
import zlib
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import IO, cast

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairness.core.phrases import listing
from fairness.data import limits
from fairness.data.files import expansion, packages, parquet
from fairness.data.files.cells import key
from fairness.data.files.kinds import FORMATS, SIGNATURE_BYTES, Format, format_of, not_a_table
from fairness.data.files.layout import (
    HEAD_ROWS,
    Layout,
    find_layout,
    sniff_decimal,
    sniff_separator,
    with_row_labels,
)
from fairness.data.files.reading import Reading
from fairness.errors import InputError

Content = bytes | Path

_CHUNK_CELLS = 1_000_000
_CHUNK_CHARACTERS = 2**24
_HEAD_CHARACTERS = 2**22
_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"


@dataclass(frozen=True)
class Opened:
    """A file's rows after the header, and the reading with the reader's choices filled in."""

    reading: Reading
    layout: Layout
    chunks: Iterator[pd.DataFrame]
    other_sheets: tuple[str, ...] = ()


def file_format(content: Content) -> Format:
    with open_bytes(content) as stream:
        return format_of(stream.read(SIGNATURE_BYTES))


def open_file(content: Content, reading: Reading) -> Opened:
    readers = {"text": _open_text, "excel": _open_excel, "parquet": _open_parquet}
    return readers.get(file_format(content), _open_package)(content, reading)


def check_size(content: Content) -> int:
    """Refuse a file that is past the limits once expanded. Gives a text's lines of rows."""
    kind = file_format(content)
    with open_bytes(content) as stream:
        if kind == "text":
            rows = expansion.count_lines(stream) - HEAD_ROWS
            limits.check_shape(rows, 1)
            return rows
        deque(expansion.blocks(stream), maxlen=0)
    if kind == "parquet":
        with _parquet_bytes(content) as stream:
            expansion.check_parquet(stream)
    return 0


def sheet_names(content: Content) -> list[str]:
    """The sheets of an Excel workbook."""
    with _workbook(content) as book:
        return [str(name) for name in book.sheet_names]


@contextmanager
def open_bytes(content: Content) -> Iterator[IO[bytes]]:
    """The file's bytes, expanded if it is gzip."""
    try:
        with io.BytesIO(content) if isinstance(content, bytes) else content.open("rb") as stream:
            zipped = stream.read(2) == _GZIP
            stream.seek(0)
            yield cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if zipped else stream
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"The file is missing, damaged or cut short ({error}).") from None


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


def _open_text(content: Content, reading: Reading) -> Opened:
    with _text(content, reading.encoding) as text:
        start = text.read(_HEAD_CHARACTERS).removeprefix("\ufeff")
    if "\0" in start:
        line = start.count("\n", 0, start.index("\0")) + 1
        raise _not_text(reading.encoding, f": line {line:,} has a NUL character")
    if not start.strip():
        raise InputError("The file is empty. Choose one that holds a table.")
    if start.lstrip()[:2] in ('{"', "[{", "{\n", "[\n", "<?", "<!"):
        raise not_a_table("a document (JSON, HTML or XML)")
    lines = list(islice(io.StringIO(start, newline=""), HEAD_ROWS))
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
    by_length = _CHUNK_CHARACTERS * len(rows) // sum(map(len, lines), 1) + 1
    size = min(_CHUNK_CELLS // len(layout.header), by_length)
    return Opened(reading, layout, _text_chunks(content, reading, layout, skip, padded, size))


def _text_chunks(
    content: Content, reading: Reading, layout: Layout, skip: int, padded: bool, rows: int
) -> Iterator[pd.DataFrame]:
    """Read with spare columns, since pandas can cut an overlong row short without a word."""
    width, quotes_checked = len(layout.header), False
    with _text(content, reading.encoding) as text:
        for _ in range(skip):
            text.readline()
        try:
            for chunk in pd.read_csv(
                text,
                sep=r"\s+" if reading.separator == " " else reading.separator,
                skipinitialspace=padded,
                names=range(width + 2),
                # Unlike ``str``, this makes no Python object for each cell: ten times as fast.
                dtype=pd.ArrowDtype(pa.string()),
                na_filter=False,
                skip_blank_lines=False,
                low_memory=False,
                chunksize=rows,
            ):
                if not isinstance(chunk.index, pd.RangeIndex):
                    raise _too_many_cells(layout.first_row, width)
                if not quotes_checked and any(_has_line_end(chunk[name]) for name in chunk):
                    _check_quotes(content, reading, skip, padded)
                    quotes_checked = True
                chunk.index += layout.first_row
                overlong = chunk.index[(chunk[width] + chunk[width + 1]).str.strip() != ""]
                if len(overlong):
                    raise _too_many_cells(overlong[0], width)
                yield chunk.iloc[:, :width].astype("str")
        except pd.errors.ParserError as error:
            if line := re.search(r"fields in line (\d+)", str(error)):
                raise _too_many_cells(int(line[1]) + layout.first_row - 1, width) from None
            raise


def _has_line_end(cells: "pd.Series[str]") -> bool:
    """Searches all the cells' bytes at once, which costs next to nothing."""
    texts = (bytes(part.buffers()[2] or b"") for part in pa.chunked_array(cells).chunks)
    return any(b"\n" in text or b"\r" in text for text in texts)


def _check_quotes(content: Content, reading: Reading, skip: int, padded: bool) -> None:
    """pandas reads all the rows between two stray quotation marks as one cell."""
    with _text(content, reading.encoding) as text:
        lines, mark = islice(text, skip, None), reading.separator or ","
        reader = csv.reader(lines, delimiter=mark, skipinitialspace=padded, strict=True)
        while True:
            start = reader.line_num + 1
            try:
                if next(reader, None) is None:
                    return
            except csv.Error:
                if reader.line_num > start:
                    raise InputError(
                        f"Line {start + skip:,} opens a quotation mark that is not closed, so the "
                        "rows after it would be read as one cell. Remove the mark, or close it."
                    ) from None


def _too_many_cells(row: int, width: int) -> InputError:
    return InputError(
        f"Row {row:,} has more cells than the table's {width} columns. Put quotation marks around "
        "any cell that holds the separator, or choose another separator or header row.",
        setting=("separator", "header_row"),
    )


@contextmanager
def _workbook(content: Content, *, for_cells: bool = False) -> Iterator[pd.ExcelFile]:
    from python_calamine import CalamineError

    try:
        with open_bytes(content) as stream:
            if stream.read(4) == _ZIP:
                archive = zipfile.ZipFile(stream)
                expansion.check_archive(archive)
                if for_cells:
                    expansion.check_sheets(archive)
            stream.seek(0)
            with pd.ExcelFile(stream, engine="calamine") as book:
                yield book
    # zipfile raises RuntimeError for a password, and for compression that it does not know.
    except (CalamineError, zipfile.BadZipFile, RuntimeError):
        raise InputError(
            "The file is not an Excel workbook that can be opened. If it is a zip archive, unpack "
            "it; if it has a password, save a copy without one."
        ) from None


def _visible_sheets(book: pd.ExcelFile) -> list[str]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    sheets = cast(CalamineWorkbook, book.book).sheets_metadata
    return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]


def _open_excel(content: Content, reading: Reading) -> Opened:
    with _workbook(content, for_cells=True) as book:
        names = [str(name) for name in book.sheet_names]
        chosen = reading.sheet
        if chosen is None:
            wanted = _visible_sheets(book) or names
        else:
            wanted = [name for name in names if key(name) == key(chosen)]
        if not wanted:
            raise InputError(
                f"There is no sheet {reading.sheet!r}. The sheets are {listing(names)}.",
                setting="sheet",
            )
        for sheet in wanted:
            typed = pd.read_excel(book, sheet, header=None, dtype=object, na_filter=False)
            if min(typed.shape) > 1:
                break
    cells = typed.astype("str").fillna("")
    rows = cells.head(HEAD_ROWS).to_numpy().tolist()
    layout = find_layout(rows, reading.header_row)
    decimal = reading.decimal or sniff_decimal(rows) or "."
    if decimal == ",":
        # A stored number means the same whatever mark the sheet's texts use.
        stored = typed.map(lambda cell: isinstance(cell, float))
        cells = cells.mask(stored, cells.apply(lambda texts: texts.str.replace(".", ",")))
    cells.index += 1
    reading = Reading(None, decimal, layout.header_row, sheet=sheet)
    others = tuple(name for name in names if name != sheet and not chosen)
    return Opened(reading, layout, iter([cells.loc[layout.first_row :]]), others)


@contextmanager
def _parquet_bytes(content: Content) -> Iterator[IO[bytes]]:
    try:
        with open_bytes(content) as stream:
            yield stream
    except (pa.ArrowException, UnicodeError) as error:
        raise InputError(f"The Parquet file is damaged or cut short ({error}).") from None


@contextmanager
def open_parquet_file(content: Content) -> "Iterator[pa.parquet.ParquetFile]":
    from pyarrow.parquet import ParquetFile

    with _parquet_bytes(content) as stream:
        yield ParquetFile(stream)


def parquet_batches(content: Content, most_cells: int) -> Iterator[pa.RecordBatch]:
    with _parquet_bytes(content) as stream:
        yield from parquet.read_batches(stream, most_cells)


def _open_parquet(content: Content, reading: Reading) -> Opened:
    with open_parquet_file(content) as file:
        layout = Layout(tuple(file.schema_arrow.names), header_row=0, first_row=1)
    batches = parquet_batches(content, min(2**14 * len(layout.header), _CHUNK_CELLS))
    chunks = _typed_chunks((batch.columns for batch in batches), reading.decimal)
    return Opened(Reading(decimal=reading.decimal or "."), layout, chunks)


def _open_package(content: Content, reading: Reading) -> Opened:
    kind, encoding = file_format(content), reading.encoding
    with open_bytes(content) as stream:
        columns = packages.read_header(stream, kind, encoding)

    def chunks() -> Iterator[pd.DataFrame]:
        with open_bytes(content) as stream:
            pieces = packages.read_pieces(stream, kind, encoding, len(columns))
            yield from _typed_chunks(pieces, reading.decimal)

    layout = Layout(tuple(columns), header_row=0, first_row=1)
    layout = replace(layout, labels=dict(zip(layout.names, columns.values(), strict=True)))
    return Opened(Reading(decimal=reading.decimal or ".", encoding=encoding), layout, chunks())


def _typed_chunks(
    pieces: Iterable[Sequence[pa.Array]], decimal: str | None
) -> Iterator[pd.DataFrame]:
    row = 1
    for columns in pieces:
        chunk = pd.DataFrame(dict(enumerate(arrow_text(column, decimal) for column in columns)))
        chunk.index += row
        row += len(chunk)
        yield chunk


def arrow_text(column: pa.Array, decimal: str | None = None) -> "pd.Series[str]":
    """A float's text reads back as the same double, and a whole one is written in digits."""
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    is_number = pa.types.is_floating(column.type) or pa.types.is_decimal(column.type)
    if pa.types.is_floating(column.type):
        numbers = column.cast(pa.float64()).to_numpy(zero_copy_only=False)
        whole = (np.abs(numbers) < 2**63) & (numbers == np.floor(numbers))
        digits = pa.array(np.where(whole, numbers, 0).astype(np.int64)).cast(pa.string())
        column = pc.if_else(whole, digits, pa.array(numbers, from_pandas=True).cast(pa.string()))
    try:
        text = column.cast(pa.large_string())
    except pa.ArrowException:
        text = pa.array([None if v is None else str(v) for v in column.to_pylist()], pa.string())
    if is_number and decimal == ",":
        text = pc.replace_substring(text, ".", ",")
    return pd.Series(text.fill_null(""), dtype="str")
