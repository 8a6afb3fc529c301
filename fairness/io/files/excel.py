"""Excel workbooks, read by calamine through pandas."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

import numpy as np
import pandas as pd

from fairness.arrays import Codes
from fairness.errors import InputError
from fairness.findings import Finding
from fairness.io import limits
from fairness.io.files.cells import key
from fairness.io.files.layout import HEAD_ROWS, find_layout, sniff_decimal
from fairness.io.files.opened import (
    ZIP,
    Batch,
    Content,
    OpenFile,
    open_bytes,
    read_blocks,
    unopened_archive,
)
from fairness.io.files.reading import ReadOptions
from fairness.wording import listing

# Excel keeps this many digits of a number, and turns the rest into zeros.
_SIGNIFICANT_DIGITS = 15
# An empty cell that has only formatting is a self-closing tag, which this does not match.
_FILLED_CELL = re.compile(rb'[<:]c [^>]*?r="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')
_SHEET = re.compile(r"worksheets/[^/]*\.xml$")
_ERROR_TYPE = re.compile(rb'([<:]c [^>]*?t=)"e"')
_SHARED_TEXT_USE = re.compile(rb't="s"[^>]*>\s*<[\w:]*v>(\d{1,9})<')


def sheet_names(content: Content) -> list[str]:
    """The sheets of an Excel workbook."""
    with _workbook(content) as book:
        return [str(name) for name in book.sheet_names]


def open_excel(content: Content, reading: ReadOptions) -> OpenFile:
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
        notes = () if chosen else tuple(_unread_sheets(book, sheet, layout.header))
    decimal = reading.decimal or sniff_decimal(rows) or "."
    if decimal == ",":
        # Numeric cells were turned into text with a point, so they must match the text cells.
        stored = typed.map(lambda cell: isinstance(cell, float))
        cells = cells.mask(stored, cells.apply(lambda texts: texts.str.replace(".", ",")))
    cells.index += 1
    reading = ReadOptions(None, decimal, layout.header_row, sheet=sheet)
    body = cells.loc[layout.first_row :].set_axis(layout.names, axis="columns")
    rounded = {name: _rounded_rows(typed[at], cells[at]) for at, name in enumerate(layout.names)}
    return OpenFile(reading, layout, iter([Batch(body, rounded=rounded)]), notes)


def _unread_sheets(book: pd.ExcelFile, sheet: str, header: tuple[str, ...]) -> Iterator[Finding]:
    """A sheet with the same columns may hold the rest of the people, so it is a warning."""

    def has_header(name: str) -> bool:
        head = pd.read_excel(book, name, header=None, dtype="str", na_filter=False, nrows=HEAD_ROWS)
        return any(columns <= set(map(key, row)) for row in head.to_numpy().tolist())

    columns = set(map(key, header)) - {""}
    others = [str(name) for name in book.sheet_names if name != sheet]
    if alike := [name for name in others if columns and has_header(name)]:
        template = (
            "Only the sheet {sheet!r} is read, though the same columns are in {others}. Choose the "
            "sheet, or put all the rows in one."
        )
        yield Finding.of("sheet-assumed", template, "warning", sheet=sheet, others=listing(alike))
    elif others:
        template = "Only the sheet {sheet!r} is read, not {others}."
        yield Finding.of("other-sheets", template, sheet=sheet, others=listing(others))


def error_cells(content: Content, sheet: str) -> pd.DataFrame:
    """An .xlsx sheet's error values, such as #N/A, by row from 1 and column from 0.

    calamine reads them as empty, so it is given a copy in which they are declared as text.
    """
    copy = io.BytesIO()
    with open_bytes(content) as stream:
        if stream.read(4) != ZIP:
            return pd.DataFrame()
        with zipfile.ZipFile(stream) as old, zipfile.ZipFile(copy, "w") as new:
            sheets = [name for name in old.namelist() if _SHEET.search(name)]
            if not any(b't="e"' in old.read(name) for name in sheets):
                return pd.DataFrame()
            for name in old.namelist():
                part = old.read(name)
                new.writestr(name, _ERROR_TYPE.sub(rb'\1"str"', part) if name in sheets else part)
    cells = pd.read_excel(copy, sheet, header=None, dtype="str", na_filter=False, engine="calamine")
    cells.index += 1
    return cells.where(cells.apply(lambda texts: texts.str.startswith("#")))


def _rounded_rows(stored: pd.Series, texts: "pd.Series[str]") -> Codes:
    """The rows, counted from 1, that hold a whole number with more digits than Excel keeps."""
    long = stored[(texts.str.len() > _SIGNIFICANT_DIGITS).to_numpy()]
    is_rounded = [isinstance(cell, int) and abs(cell) >= 10**_SIGNIFICANT_DIGITS for cell in long]
    return np.asarray(long.index[is_rounded] + 1)


@contextmanager
def _workbook(content: Content, *, for_cells: bool = False) -> Iterator[pd.ExcelFile]:
    from python_calamine import CalamineError

    try:
        with open_bytes(content) as stream:
            if stream.read(4) == ZIP:
                archive = zipfile.ZipFile(stream)
                size = sum(part.file_size for part in archive.infolist())
                limits.check_bytes(size, expanded=True)
                if for_cells:
                    check_sheets(archive)
            stream.seek(0)
            with pd.ExcelFile(stream, engine="calamine") as book:
                yield book
    # zipfile raises RuntimeError for a password, and for compression that it does not know.
    except (CalamineError, zipfile.BadZipFile, RuntimeError):
        raise unopened_archive() from None


def _visible_sheets(book: pd.ExcelFile) -> list[str]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    sheets = cast(CalamineWorkbook, book.book).sheets_metadata
    return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]


def check_sheets(archive: zipfile.ZipFile) -> None:
    """Refuse a workbook whose sheets would be past the limits once read, without reading them.

    A sheet is read as a full rectangle, and each cell gets its own copy of a shared string.
    """
    lengths = _shared_text_lengths(archive)
    for name in filter(_SHEET.search, archive.namelist()):
        rows = columns = size = 0
        for block in _whole_elements(archive, name, b"row>"):
            cells = _FILLED_CELL.findall(block)
            rows = max([rows, *(int(row) for _, row in cells[-1:])])
            columns = max([columns, *map(_column_number, {letters for letters, _ in cells})])
            limits.check_sheet(rows, columns)
            uses = np.fromiter(map(int, _SHARED_TEXT_USE.findall(block)), np.int64)
            size += int(np.take(lengths, uses, mode="clip").sum())
            limits.check_bytes(size, expanded=True)


def _shared_text_lengths(archive: zipfile.ZipFile) -> Codes:
    names = [name for name in archive.namelist() if name.lower().endswith("sharedstrings.xml")]
    pieces = (block for name in names for block in _whole_elements(archive, name, b"si>"))
    texts = (text for block in pieces for text in re.split(rb"</[\w:]*si>", block)[:-1])
    return np.array([*map(len, texts), 0], dtype=np.int64)


def _whole_elements(archive: zipfile.ZipFile, name: str, ending: bytes) -> Iterator[bytes]:
    """An XML file of the archive, in blocks that are cut only after the tag ``ending``."""
    rest = b""
    with archive.open(name) as part:
        for block in read_blocks(part):
            whole, found, rest = (rest + block).rpartition(ending)
            yield whole + found


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
