"""Column names and cells as text: tidying, matching, and what a name suggests."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairness.arrays import BYTE, Codes, Flags, Floats
from fairness.errors import InputError
from fairness.policy.inputs import MISSING as MISSING
from fairness.runtime import each_of
from fairness.wording import listing

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))
_WHOLE_NUMBER = re.compile(r"(-?\d+)(?:\.0+|,00?)")
_PLAIN_NUMBER = r"^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity)$"

# Only tables up to this size are searched for ID and count columns that the user did not name.
MOST_ROWS_CHECKED = 1_000_000
_MOST_COUNTED_ROWS, _MOST_COUNTED_COLUMNS = 100_000, 20

_ID = ("id", "uuid", "guid")
_COUNT = ("people", "count", "n", "freq", "frequency")
_PERSON = (
    "person|patient|customer|cust|client|user|member|applicant|candidate|employee|emp|student|"
    "subject|participant|respondent|borrower|defendant|individual"
)
_PERSON_ID = re.compile(
    rf"id|uuid|guid|pid|ssn|mrn|email|({_PERSON})(id|uuid|guid|key|code|no|nr|nbr|num|number)?"
)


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
    return _has_byte(cells, set(letters.encode()))


def holds_only(cells: "pd.Series[str]", letters: str) -> bool:
    """A fast test on the raw bytes. True means that cells have only these ASCII characters."""
    return not _has_byte(cells, set(range(256)) - set(letters.encode()))


def _has_byte(cells: Any, wanted: set[int]) -> bool:
    """Search Arrow's buffers in place. A slice shares its parent's, so other rows may count."""
    firsts, lasts = (sorted(b for b in wanted if b + step not in wanted) for step in (-1, 1))
    for part in pa.chunked_array(cells).chunks:
        text = np.frombuffer(part.buffers()[2] or b"", np.uint8)
        low, high = text.min(initial=255), text.max(initial=0)
        for first, last in zip(firsts, lasts, strict=True):
            # The subtraction wraps round, so that smaller bytes come out large.
            if first <= high and last >= low and (text - first).min() <= last - first:
                return True
    return False


def distinct(cells: "pd.Series[str]") -> tuple[Codes, list[str]]:
    """Each cell's index among the column's distinct texts, and those texts."""
    codes: Codes = np.zeros(len(cells), dtype=np.int8)
    texts: dict[str, int] = {}
    for rows, part in _map_chunks(cells, pc.dictionary_encode):
        own = [texts.setdefault(text, len(texts)) for text in part.dictionary.to_pylist()]
        if len(texts) >= BYTE:
            codes = codes.astype(np.int32, copy=False)
        codes[rows] = np.array(own, dtype=codes.dtype).take(part.indices.to_numpy())
    return codes, list(texts)


def parse_numbers(cells: "pd.Series[str]", decimal: str | None) -> Floats:
    """The double nearest to each cell, as ``float`` gives it; NaN where there is no number.

    Thousands marks are read only when the ``decimal`` mark is known: 1,234 is ambiguous without.

    >>> parse_numbers(pd.Series(["0,5", "1.234,5", "12%", "?"]), ",").tolist()
    [0.5, 1234.5, 0.12, nan]
    """

    def parse(text: pa.Array) -> pa.Array:
        if decimal != ",":
            with suppress(pa.ArrowInvalid):
                bare = pc.ascii_trim(text, " ") if may_hold([text], " ") else text
                return pc.cast(bare, pa.float64())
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


def name_words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def named_as_person_id(name: str) -> bool:
    """Whether a column's name suggests a person's ID.

    >>> [named_as_person_id(name) for name in ("ID", "patient_nbr", "CustomerId", "branch_id")]
    [True, True, True, False]
    """
    return bool(_PERSON_ID.fullmatch("".join(name_words(name))))


def named_as_id(name: str) -> bool:
    """Whether a column's name suggests an ID of any kind, such as ``branch_id``."""
    return named_as_person_id(name) or any(word in _ID for word in name_words(name)[-1:])


def named_as_count(name: str) -> bool:
    return key(name) in _COUNT


def may_hold_counts(rows: int, columns: int) -> bool:
    """Whether a table is small enough to keep whole and test for being a table of counts."""
    return rows <= _MOST_COUNTED_ROWS and columns <= _MOST_COUNTED_COLUMNS
