"""The files of the statistical packages Stata, SPSS and SAS, as ReadStat reads them."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import IO, Any

import pyarrow as pa

from fairness.data import limits
from fairness.data.files.frames import typed_batches
from fairness.data.files.kinds import Format
from fairness.data.files.labels import Labels
from fairness.data.files.layout import Layout
from fairness.data.files.opened import Content, Opened, open_bytes
from fairness.data.files.reading import Reading
from fairness.errors import InputError

PACKAGES: dict[Format, str] = {"dta": "Stata", "sav": "SPSS", "sas7bdat": "SAS", "xport": "SAS"}

# Each piece is found from the start of the file, so pieces are large.
_PIECE_CELLS = 5_000_000
_XPORT_RECORD = 80


def open_package(content: Content, reading: Reading, kind: Format) -> Opened:
    with open_bytes(content) as stream:
        _, about = _read(stream, kind, reading.encoding, metadataonly=True)
        # A transport file does not say how many rows it has, and ReadStat reads what is there.
        is_cut = kind == "xport" and stream.seek(0, os.SEEK_END) % _XPORT_RECORD
    limits.check_shape(0, len(about.column_names))
    if is_cut or not about.column_names:
        raise InputError(f"The {PACKAGES[kind]} file is empty or cut short. Save it again.")
    layout = Layout(tuple(about.column_names), header_row=0, first_row=1)
    labels = (Labels.of(about.variable_value_labels.get(name, {})) for name in layout.header)
    layout = replace(layout, labels=dict(zip(layout.names, labels, strict=True)))
    pieces = _pieces(content, kind, reading.encoding, _PIECE_CELLS // len(layout.header))
    batches = typed_batches(pieces, layout.names, reading.decimal)
    reading = Reading(decimal=reading.decimal or ".", encoding=reading.encoding)
    return Opened(reading, layout, batches)


def _pieces(content: Content, kind: Format, encoding: str, rows: int) -> Iterator[pa.RecordBatch]:
    """So many rows at a time. A value that the file marks as missing is null."""
    with open_bytes(content) as stream:
        for start in count(0, rows):
            columns, about = _read(stream, kind, encoding, row_offset=start, row_limit=rows)
            kinds = about.readstat_variable_types
            piece = pa.record_batch({n: _as_stored(v, kinds[n]) for n, v in columns.items()})
            yield piece
            if len(piece) < rows:
                return


def _as_stored(values: Any, kind: str) -> pa.Array:
    """Stata's "float" has 32 bits, and so fewer exact digits than the double that it is read as."""
    column = pa.array(values, from_pandas=True)
    is_single = kind == "float" and pa.types.is_floating(column.type)
    return column.cast(pa.float32()) if is_single else column


def _read(stream: IO[bytes], kind: Format, encoding: str, **options: Any) -> tuple[Any, Any]:
    import pyreadstat

    read = getattr(pyreadstat, f"read_{kind}")
    # Most of these files name their own encoding, which holds unless the user has chosen one.
    chosen = None if encoding == "utf-8" else encoding
    stream.seek(0)
    try:
        return read(stream, encoding=chosen, output_format="dict", **options)  # type: ignore[no-any-return]
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as why:
        if isinstance(why, UnicodeError) or "encoding" in str(why) or "character set" in str(why):
            raise InputError(
                f"The text in the {PACKAGES[kind]} file cannot be read. Choose the encoding that "
                "it was saved in, such as cp1252 (Windows).",
                setting="encoding",
            ) from None
        raise InputError(
            f"The {PACKAGES[kind]} file is damaged or cut short ({why}). Save it again."
        ) from None
