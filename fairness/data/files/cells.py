"""What the text in a cell means: a name, a number, or nothing."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairness.core.arrays import Codes, Flags, Floats
from fairness.core.missing import MISSING as MISSING
from fairness.core.phrases import listing
from fairness.core.threads import each_of
from fairness.errors import InputError

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))
_WHOLE_NUMBER = re.compile(r"(-?\d+)(?:\.0+|,00?)")
_PLAIN_NUMBER = r"^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity)$"


def tidy(text: str) -> str:
    """The text in one Unicode form, with single spaces, and a whole number without ``.0``.

    >>> tidy(" Native  American "), tidy("1.0")
    ('Native American', '1')
    """
    text = " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())
    whole = _WHOLE_NUMBER.fullmatch(text)
    return whole[1] if whole else text


def key(text: str) -> str:
    """The text normalised for comparing names, ignoring case, spacing and Unicode form."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold()


def value_key(text: str) -> str:
    """Like ``key``, but also ignoring a final full stop, so that ">50K." equals ">50K"."""
    return key(text).removesuffix(".")


def is_missing(cells: "pd.Series[str]") -> Flags:
    return cells.str.strip().str.lower().isin(MISSING).to_numpy()


def may_hold(cells: Any, letters: str) -> bool:
    """A fast test on the raw bytes. False means that no cell has any of these characters."""
    return any(letter in text for text in _text_buffers(cells) for letter in set(letters.encode()))


def holds_only(cells: "pd.Series[str]", letters: str) -> bool:
    """A fast test on the raw bytes. True means that cells have only these ASCII characters."""
    return not any(text.translate(None, letters.encode()) for text in _text_buffers(cells))


def _text_buffers(cells: Any) -> Iterator[bytes]:
    """Arrow's buffers of text. A slice shares its parent's, so other rows may be included."""
    return (bytes(part.buffers()[2] or b"") for part in pa.chunked_array(cells).chunks)


def distinct(cells: "pd.Series[str]") -> tuple[Codes, list[str]]:
    """Each cell's index among the column's distinct texts, and those texts."""
    codes = np.empty(len(cells), dtype=np.int32)
    texts: dict[str, int] = {}
    for rows, part in _map_chunks(cells, pc.dictionary_encode):
        own = [texts.setdefault(text, len(texts)) for text in part.dictionary.to_pylist()]
        codes[rows] = np.array(own, dtype=np.int32)[part.indices.to_numpy()]
    return codes, list(texts)


def parse_numbers(cells: "pd.Series[str]", decimal: str | None) -> Floats:
    """The double nearest to each cell, as ``float`` gives it; NaN where there is no number.

    Thousands marks are read only when the ``decimal`` mark is known: 1,234 is ambiguous without.

    >>> parse_numbers(pd.Series(["0,5", "1.234,5", "12%", "?"]), ",").tolist()
    [0.5, 1234.5, 0.12, nan]
    """

    def parse(text: pa.Array) -> pa.Array:
        try:
            return pc.cast(_plain_numbers(text, decimal) if decimal == "," else text, pa.float64())
        except pa.ArrowInvalid:
            return pc.cast(_plain_numbers(text, decimal), pa.float64())

    numbers = np.empty(len(cells))
    for rows, part in _map_chunks(cells, parse):
        numbers[rows] = part.to_numpy(zero_copy_only=False)
    return numbers


def _map_chunks(cells: "pd.Series[str]", work: Callable[[Any], Any]) -> Iterator[tuple[slice, Any]]:
    """Apply ``work`` to each Arrow chunk of a column in parallel, giving its rows and result."""
    start, parts = 0, pa.chunked_array(pa.array(cells, pa.large_string())).chunks
    for part in each_of(parts, work, len(cells)):
        yield slice(start, start := start + len(part)), part


def holds_numbers(cells: "pd.Series[str]", decimal: str | None) -> bool:
    """Whether nearly every cell that holds anything holds a number."""
    rows = cells.value_counts()
    texts = pd.Series(rows.index)
    return bool(
        rows[np.isfinite(parse_numbers(texts, decimal))].sum()
        > 0.9 * rows[~is_missing(texts)].sum()
    )


def _plain_numbers(text: pa.Array, decimal: str | None) -> pa.Array:
    """Respell numbers without currency, percent or thousands marks; null for any other text."""
    text = pc.utf8_trim(pc.utf8_lower(text), " \t\r\n\u00a0\u202f\u200b'$€£")
    text = pc.replace_substring(pc.replace_substring(text, "−", "-"), "%", "e-2")
    text = pc.replace_substring_regex(text, "[ \u00a0\u202f]e-2$", "e-2")
    marks = " \u00a0\u202f'’" + {".": ",", ",": ".", None: ""}[decimal]
    grouped = pc.match_substring_regex(text, rf"^[+-]?[1-9]\d{{0,2}}([{marks}]\d{{3}})+([.,]\d*)?$")
    if pc.any(grouped).as_py():
        text = pc.if_else(grouped, pc.replace_substring_regex(text, f"[{marks}]", ""), text)
    if decimal == ",":
        text = pc.replace_substring(pc.replace_substring(text, ".", "?"), ",", ".")
    return pc.if_else(pc.match_substring_regex(text, _PLAIN_NUMBER), text, None)


def find_column(columns: Sequence[str], name: str, setting: str | None = None) -> str:
    """The column meant by a name in any case or spacing, or by its position from 1."""
    if name in columns:
        return name
    matches = [
        column for column in columns if _without_separators(column) == _without_separators(name)
    ]
    matches = [column for column in matches if key(column) == key(name)] or matches
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(
            f"{name!r} could be any of the columns {listing(matches)}. Give the exact name.",
            setting=setting,
        )
    if name.isdecimal() and 1 <= int(name) <= len(columns):
        return columns[int(name) - 1]
    close = difflib.get_close_matches(name, columns, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    raise InputError(
        f"There is no column {name!r}.{hint} The columns are {listing(columns, 25)}. "
        "If those are not the names in the file, choose its header row and separator.",
        setting=setting,
    )


def _without_separators(name: str) -> str:
    return re.sub(r"[ _-]", "", key(name))
