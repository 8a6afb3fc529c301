"""Group rows by person, using their IDs. A row without an ID is a person of its own."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from fairness.core.arrays import Codes
from fairness.core.inputs import one_column


def number_people(ids: ArrayLike, name: str = "ids") -> Codes | None:
    """Each row's person, numbered as they first appear, or None if nobody has two rows.

    >>> number_people(["x", "y", " x", None, None, ""]).tolist(), number_people([7, 8])
    ([0, 1, 0, 2, 3, 4], None)
    """
    column = pd.Series(one_column(ids, name))
    if column.dtype.kind == "O":
        text = column.astype("str").str.strip(" ")
        column = text.mask(text == "")
    codes, known = pd.factorize(column)
    unknown = np.flatnonzero(codes < 0)
    if len(known) + len(unknown) == len(codes):
        return None
    codes[unknown] = len(known) + np.arange(len(unknown))
    return pd.factorize(codes)[0] if len(unknown) else codes


def people_in_each(group: Codes, person: Codes, groups: int) -> NDArray[np.intp]:
    """Each group's people, counted once however many rows they have in it.

    >>> people_in_each(np.array([0, 0, 1, 0]), np.array([0, 0, 0, 1]), 3).tolist()
    [2, 1, 0]
    """
    return np.bincount(np.unique(person * groups + group) % groups, minlength=groups)
