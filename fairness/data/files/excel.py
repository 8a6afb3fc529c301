"""An Excel workbook's sheets, and the cells of one."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

import numpy as np
import pandas as pd

from fairness.core.arrays import Codes
from fairness.core.phrases import listing
from fairness.data.files import expansion
from fairness.data.files.cells import key
from fairness.data.files.layout import HEAD_ROWS, find_layout, sniff_decimal
from fairness.data.files.opened import Batch, Content, Opened, open_bytes
from fairness.data.files.reading import Reading
from fairness.errors import InputError

_ZIP = b"PK\x03\x04"
# Excel keeps this many digits of a number, and turns the rest into zeros.
_DIGITS = 15


def sheet_names(content: Content) -> list[str]:
    """The sheets of an Excel workbook."""
    with _workbook(content) as book:
        return [str(name) for name in book.sheet_names]


def open_excel(content: Content, reading: Reading) -> Opened:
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
    body = cells.loc[layout.first_row :].set_axis(layout.names, axis="columns")
    rounded = {name: _rounded(typed[at], cells[at]) for at, name in enumerate(layout.names)}
    return Opened(reading, layout, iter([Batch(body, rounded=rounded)]), others)


def _rounded(stored: pd.Series, texts: "pd.Series[str]") -> Codes:
    """The rows, counted from 1, that hold a whole number with more digits than are kept."""
    long = stored[(texts.str.len() > _DIGITS).to_numpy()]
    is_rounded = [isinstance(cell, int) and abs(cell) >= 10**_DIGITS for cell in long]
    return np.asarray(long.index[is_rounded] + 1)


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
