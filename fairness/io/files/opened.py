"""An open file of any format, and telling its format from its bytes."""

import gzip
import io
import lzma
import re
import zipfile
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
from fairness.findings import Finding
from fairness.io import limits
from fairness.io.files.layout import Layout
from fairness.io.files.reading import ReadOptions
from fairness.wording import listing

Format = Literal["text", "excel", "parquet", "json", "dta", "sav", "sas7bdat", "xport"]

FORMATS = "CSV, TSV, Excel, Parquet, JSON, Stata, SPSS or SAS"
SIGNATURE_BYTES = 32

_TABLE_SIGNATURES: dict[Format, bytes] = {
    "excel": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "parquet": rb"PAR1",
    "json": rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"',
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

ZIP, _GZIP = b"PK\x03\x04", b"\x1f\x8b"
# A workbook is a zip archive too, and has one of these parts.
_WORKBOOK_PART = re.compile(r"\[Content_Types\]\.xml$|xl/workbook\.|mimetype$")
# Folders, and the hidden files that macOS adds to an archive.
_NOT_A_TABLE = re.compile(r"/$|(^|/)\.[^/]+$")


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

    ``notes`` tell of a workbook's unread sheets, unless the user chose the sheet.
    """

    reading: ReadOptions
    layout: Layout
    batches: Iterator[Batch]
    notes: tuple[Finding, ...] = ()


@contextmanager
def open_bytes(content: Content) -> Iterator[IO[bytes]]:
    """The file's bytes, expanded if it is gzip or a zip archive of one file."""
    try:
        with io.BytesIO(content) if isinstance(content, bytes) else content.open("rb") as file:
            stream = _unzipped(file) if _starts_with(file, ZIP) else file
            is_gzip = _starts_with(stream, _GZIP)
            yield cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if is_gzip else stream
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise InputError(f"The file is missing, damaged or cut short ({error}).") from None


def _starts_with(stream: IO[bytes], signature: bytes) -> bool:
    stream.seek(0)
    start = stream.read(len(signature))
    stream.seek(0)
    return start == signature


def _unzipped(file: IO[bytes]) -> IO[bytes]:
    """The one file in a zip archive. A workbook is left as it is."""
    try:
        archive = zipfile.ZipFile(file)
        if any(map(_WORKBOOK_PART.match, archive.namelist())):
            return file
        names = [name for name in archive.namelist() if not _NOT_A_TABLE.search(name)]
        if len(names) == 1:
            return archive.open(names[0])
    # zipfile raises RuntimeError for a password, and for compression that it does not know.
    except (zipfile.BadZipFile, RuntimeError, ValueError):
        raise unopened_archive() from None
    held = f"{len(names):,} files ({listing(names)})" if names else "no file"
    raise InputError(f"The zip archive holds {held}. Unpack it, and choose one table.")


def unopened_archive() -> InputError:
    return InputError(
        "The file is not an Excel workbook or a zip archive of one table that can be opened. "
        "Save it again, without a password."
    )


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
