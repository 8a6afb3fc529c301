"""What the reader of each format takes and gives: bytes in, and batches of text cells out."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
import pandas as pd

from fairness.core.arrays import Codes, Flags
from fairness.data import limits
from fairness.data.files.layout import Layout
from fairness.data.files.reading import Reading
from fairness.errors import InputError

Content = bytes | Path

_GZIP = b"\x1f\x8b"


@dataclass(frozen=True, eq=False)
class Batch:
    """Consecutive rows of a file. ``cells`` holds them as text, indexed by row number.

    ``typed`` is the same rows as an Arrow batch, if they came from Parquet. ``not_people`` maps a
    reason, such as "a row of totals", to a mask of rows. ``rounded`` maps a column to the numbers
    of the rows whose value is too long for its stored type, so that an ID may have lost digits.
    """

    cells: pd.DataFrame
    typed: Any = None
    not_people: dict[str, Flags] = field(default_factory=dict)
    rounded: dict[str, Codes] = field(default_factory=dict)

    @cached_property
    def is_person(self) -> Flags:
        return np.asarray(~np.logical_or.reduce(list(self.not_people.values())))


@dataclass(frozen=True, eq=False)
class Opened:
    """An open file: its layout, its rows in batches, and ``reading`` with what was detected.

    ``other_sheets`` names a workbook's unread sheets, unless the user chose the sheet.
    """

    reading: Reading
    layout: Layout
    batches: Iterator[Batch]
    other_sheets: tuple[str, ...] = ()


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


def read_blocks(stream: IO[bytes]) -> Iterator[bytes]:
    """The stream in blocks, refused once it passes the size limit. A small gzip can be vast."""
    size = 0
    while block := stream.read(limits.MAX_LINE_BYTES):
        size += len(block)
        limits.check_bytes(size, expanded=True)
        yield block


def count_line_ends(block: bytes) -> int:
    # NumPy counts three times as fast as bytes.count.
    letters = np.frombuffer(block, np.uint8)
    return int(np.count_nonzero(letters == ord("\n")) or np.count_nonzero(letters == ord("\r")))
