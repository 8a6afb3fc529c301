"""A file of any format, opened by that format's reader."""

from collections import deque

from fairness.data import limits
from fairness.data.files import expansion
from fairness.data.files.delimited import open_text
from fairness.data.files.excel import open_excel
from fairness.data.files.kinds import SIGNATURE_BYTES, Format, format_of
from fairness.data.files.layout import HEAD_ROWS
from fairness.data.files.opened import Content, Opened, open_bytes
from fairness.data.files.packages import open_package
from fairness.data.files.parquet import open_parquet
from fairness.data.files.reading import Reading

_READERS = {"text": open_text, "excel": open_excel, "parquet": open_parquet}


def file_format(content: Content) -> Format:
    with open_bytes(content) as stream:
        return format_of(stream.read(SIGNATURE_BYTES))


def open_file(content: Content, reading: Reading) -> Opened:
    """Only the top of the file is read until its batches are asked for."""
    kind = file_format(content)
    if kind in _READERS:
        return _READERS[kind](content, reading)
    return open_package(content, reading, kind)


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
        expansion.check_parquet(content)
    return 0
