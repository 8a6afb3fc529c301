"""How large a file is once read, measured without holding it, since a small one can be vast."""

import re
from collections.abc import Iterator
from typing import IO
from zipfile import ZipFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairness.core.arrays import Codes
from fairness.data import limits
from fairness.data.files.opened import Content
from fairness.data.files.parquet import parquet_file
from fairness.errors import InputError

_BLOCK = 2**22
# A cell that is only formatted closes itself, and is not read.
_FILLED_CELL = re.compile(rb'[<:]c [^>]*?r="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')
_SHARED_TEXT_USE = re.compile(rb't="s"[^>]*>\s*<[\w:]*v>(\d{1,9})<')


def blocks(stream: IO[bytes]) -> Iterator[bytes]:
    """The stream in pieces, up to the limit on its size."""
    size = 0
    while block := stream.read(_BLOCK):
        size += len(block)
        limits.check_bytes(size, expanded=True)
        yield block


def line_ends(block: bytes) -> int:
    """NumPy counts them three times as fast as ``bytes.count``."""
    letters = np.frombuffer(block, np.uint8)
    return int(np.count_nonzero(letters == ord("\n")) or np.count_nonzero(letters == ord("\r")))


def count_lines(stream: IO[bytes]) -> int:
    lines = 0
    for block in blocks(stream):
        ends = line_ends(block)
        if not ends and len(block) == _BLOCK:
            raise InputError(
                f"The file has a line of more than {_BLOCK // 2**20} MB, too long for a table. "
                "Choose a file with one row on each line."
            )
        lines += ends
    return lines


def check_parquet(content: Content) -> None:
    """Parquet stores a repeated text once, so each text column's uses are counted."""
    with parquet_file(content) as file:
        metadata, schema = file.metadata, file.schema
    limits.check_shape(metadata.num_rows, metadata.num_columns)
    parts = map(metadata.row_group, range(metadata.num_row_groups))
    limits.check_bytes(sum(part.total_byte_size for part in parts), expanded=True)
    texts = [c.path for c in schema if c.physical_type == "BYTE_ARRAY" and c.path == c.name]
    size = 0
    with parquet_file(content, metadata=metadata, read_dictionary=texts) as file:
        for batch in (each for name in texts for each in file.iter_batches(2**20, columns=[name])):
            if pa.types.is_dictionary((column := batch.column(0)).type):
                lengths = pc.binary_length(column.dictionary).take(column.indices)
                size += pc.sum(lengths, min_count=0).as_py()
            limits.check_bytes(size, expanded=True)


def check_archive(archive: ZipFile) -> None:
    limits.check_bytes(sum(part.file_size for part in archive.infolist()), expanded=True)


def check_sheets(archive: ZipFile) -> None:
    """A sheet is read as a full rectangle, with its own copy of a shared text in each cell."""
    lengths = _shared_text_lengths(archive)
    for name in filter(re.compile(r"worksheets/[^/]*\.xml$").search, archive.namelist()):
        rows = columns = size = 0
        for block in _whole_elements(archive, name, b"row>"):
            cells = _FILLED_CELL.findall(block)
            rows = max([rows, *(int(row) for _, row in cells[-1:])])
            columns = max([columns, *map(_column_number, {letters for letters, _ in cells})])
            limits.check_sheet(rows, columns)
            uses = np.fromiter(map(int, _SHARED_TEXT_USE.findall(block)), np.int64)
            size += int(np.take(lengths, uses, mode="clip").sum())
            limits.check_bytes(size, expanded=True)


def _shared_text_lengths(archive: ZipFile) -> Codes:
    names = [name for name in archive.namelist() if name.lower().endswith("sharedstrings.xml")]
    pieces = (block for name in names for block in _whole_elements(archive, name, b"si>"))
    texts = (text for block in pieces for text in re.split(rb"</[\w:]*si>", block)[:-1])
    return np.array([*map(len, texts), 0], dtype=np.int64)


def _whole_elements(archive: ZipFile, name: str, ending: bytes) -> Iterator[bytes]:
    """An XML part in pieces that each stop at an ``ending``."""
    rest = b""
    with archive.open(name) as part:
        for block in blocks(part):
            whole, found, rest = (rest + block).rpartition(ending)
            yield whole + found


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
