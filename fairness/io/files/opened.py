"""An open file of any format, and telling its format from its bytes."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, Any, Literal, cast

import numpy as np
import pandas as pd

from fairness.arrays import Codes, Flags
from fairness.errors import InputError
from fairness.io import limits
from fairness.io.files.layout import Layout
from fairness.io.files.reading import ReadOptions

Format = Literal["text", "excel", "parquet", "dta", "sav", "sas7bdat", "xport"]

FORMATS = "CSV, TSV, Excel, Parquet, Stata, SPSS or SAS"
SIGNATURE_BYTES = 32

_TABLE_SIGNATURES: dict[Format, bytes] = {
    "excel": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "parquet": rb"PAR1",
    "dta": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "sav": rb"\$FL[23]",
    "sas7bdat": rb"\0{12}\xc2\xea\x81\x60",
    "xport": rb"HEADER RECORD\*{7}LIB",
}
# Each pattern is long enough not to match a CSV header: "BM" alone would match "BMI,age".
_OTHER_SIGNATURES = {
    "a PDF document": rb"%PDF-",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM.{4}\0{4}|RIFF.{4}WEBP|<svg\b"
    rb"|\0{3}.ftyp(hei|mif|avif)",
    "a saved R object": rb"RD[AX][23]\n|X\n\0{3}[\x02\x03]",
}

Content = bytes | Path

_GZIP = b"\x1f\x8b"


def format_of(start: bytes) -> Format:
    """The format of a file with these first bytes. Images, PDFs and R objects are refused."""
    for what, signature in _OTHER_SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            raise not_a_table(what)
    return next(
        (kind for kind, pattern in _TABLE_SIGNATURES.items() if re.match(pattern, start)), "text"
    )


def not_a_table(what: str) -> InputError:
    return InputError(f"The file is {what}, not a table. Save the data as {FORMATS}.")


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
class OpenFile:
    """An open file: its layout, its rows in batches, and ``reading`` with what was detected.

    ``other_sheets`` names a workbook's unread sheets, unless the user chose the sheet.
    """

    reading: ReadOptions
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
