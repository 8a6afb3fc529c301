"""The draw that settles a lottery. It depends on the salt and the person's ID, and nothing else."""

import hashlib
from collections.abc import Iterable

import numpy as np

from fairness.core.arrays import Floats

# Thirteen hex digits are 52 bits, which a double holds exactly in every language and database.
DRAW_DIGITS = 13
DRAW_RANGE = 16**DRAW_DIGITS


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
