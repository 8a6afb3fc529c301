"""The settings for reading a file: its separator, decimal mark, header, encoding and sheet."""

import io
import re
from dataclasses import dataclass

from fairness.setting import TEXT, Kind, check_settings, setting

# A space stands for any run of spaces and tabs.
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "pipe": "|"}
NO_HEADER = 0
UTF8 = "utf-8"

_SEPARATOR_NAMES = {mark: name for name, mark in SEPARATORS.items()}


def _is_encoding(name: str) -> bool:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError:
        return False
    return True


_SEPARATOR = Kind(
    "MARK",
    read=lambda text: {**SEPARATORS, "spaces": " ", "\\t": "\t"}.get(text.lower(), text),
    write=lambda mark: _SEPARATOR_NAMES.get(mark) or mark,
    allows=re.compile(r'(?!["\r\n])[\x01-\x7f]').fullmatch,
    refusal="The separator is {value!r}. "
    f"Give one ASCII character, or one of {', '.join(SEPARATORS)}.",
)
_DECIMAL = Kind(
    "MARK",
    allows=lambda mark: mark in (".", ","),
    refusal="The decimal mark is {value!r}. Give '.' or ','.",
)
_ROW = Kind(
    "N",
    read=lambda text: NO_HEADER if text.lower() == "none" else int(text),
    expected="a row number or 'none'",
    allows=lambda row: row >= 0,
    refusal="The header row is {value}. Count rows from 1, or give 0 for none.",
)
_ENCODING = Kind(
    "NAME",
    allows=_is_encoding,
    refusal="{value!r} is not a text encoding. Try utf-8, cp1252 or utf-16.",
)


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. A setting that is None is detected from the file.

    Rows are numbered from 1, as in a spreadsheet; a ``header_row`` of 0 means that there is none.
    """

    separator: str | None = setting(None, _SEPARATOR, f"{', '.join(SEPARATORS)}, or one character")
    decimal: str | None = setting(None, _DECIMAL, "the decimal mark, '.' or ','")
    header_row: int | None = setting(None, _ROW, "the row of names, from 1, or none")
    encoding: str | None = setting(
        None, _ENCODING, "the encoding, such as cp1252 (default: utf-8, or the format's own)"
    )
    sheet: str | None = setting(None, TEXT, "the Excel sheet (default: the first with a table)")

    def __post_init__(self) -> None:
        check_settings(self)
