"""The uniform draw behind a randomised decision: a hash of the salt and the person's ID."""

import hashlib
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from fairness.core.arrays import Flags, Floats
from fairness.core.inputs import as_text
from fairness.core.phrases import listing
from fairness.errors import InputError

# Thirteen hex digits are 52 bits, which a double holds exactly in every language and database.
DRAW_DIGITS = 13
DRAW_RANGE = 16**DRAW_DIGITS
_FLOATS = (float, np.floating)


def draws(salt: str, ids: Iterable[str]) -> Floats:
    """Each ID's draw, from 0 up to but not including 1. Selected means ``draw < chance``.

    >>> draws("pepper", ["007", "7"]).round(4).tolist()
    [0.5037, 0.9262]
    """
    salted, digests = hashlib.sha256(f"{salt}:".encode()), bytearray()
    for person in ids:
        hashed = salted.copy()
        hashed.update(person.encode())
        digests += hashed.digest()
    first_bits = np.frombuffer(digests, ">u8")[::4] >> (64 - 4 * DRAW_DIGITS)
    return np.asarray(first_bits / DRAW_RANGE)


def may_be_rounded(values: Any) -> Flags:
    """Flag the floats too large to hold every whole number, which may have lost digits.

    >>> may_be_rounded(np.array([2.0**53 - 1, 2.0**53, 2**53, "x"], dtype=object)).tolist()
    [False, True, False, False]
    """
    values = np.asarray(values)
    if values.dtype.kind == "f":
        return np.asarray(np.abs(values) >= 2.0 ** (np.finfo(values.dtype).nmant + 1))
    if values.dtype.kind != "O":
        return np.zeros(len(values), dtype=bool)
    return np.array([isinstance(x, _FLOATS) and may_be_rounded(x) for x in values], dtype=bool)


def refuse_rounded(ids: Any, drawn: Flags, where: str = "at position", start: int = 0) -> None:
    """Raise if an ID in the ``drawn`` rows may have lost digits. Rows count from ``start``."""
    if isinstance(ids.dtype, pd.StringDtype):
        return
    # Drop missing IDs first, since one NaN would make NumPy convert exact integers to floats.
    drawn = drawn & np.asarray(pd.notna(ids))
    if len(places := np.flatnonzero(drawn)[may_be_rounded(ids[drawn])]):
        raise rounded_id_error(np.asarray(ids)[places[0]], f"{where} {places[0] + start:,}")


def rounded_id_error(person: object, where: str) -> InputError:
    return InputError(
        f"The ID {listing([as_text(person)])} {where} is stored as a floating-point number, which "
        "cannot hold so many digits. Its last ones may be lost, and with them the person's draw. "
        "Take the IDs from their source again, as text."
    )
