"""Ordinal scores such as Low, Medium, High: their order, each row's rank, and thresholds."""

import math
import re

import numpy as np
import pandas as pd

from fairness.arrays import Flags, Floats
from fairness.errors import InputError
from fairness.io.files.cells import MISSING, key, parse_numbers
from fairness.io.files.labels import ValueLabels
from fairness.io.files.table import Table
from fairness.io.roles import Roles
from fairness.policy import levels
from fairness.policy.inputs import as_text
from fairness.policy.levels import Order
from fairness.wording import listing

_FIRST_ROWS = 1_000
_LETTER = re.compile(r"[^\W\d]")


def words_in(cells: "pd.Series[str]") -> list[str]:
    """A column's distinct known texts; none if there are too many to put in order."""
    if cells.head(_FIRST_ROWS).nunique() > levels.MOST_WORDS:
        return []
    texts = cells.unique()
    return [] if len(texts) > levels.MOST_WORDS else [t for t in texts if key(t) not in MISSING]


def needs_order(words: list[str], decimal: str | None) -> bool:
    """Whether these are words at all, and not numbers with a stray word among them."""
    numbers = parse_numbers(pd.Series(words, dtype="str"), decimal)
    return len(words) > 1 and bool(np.isnan(numbers).all()) and any(map(_LETTER.search, words))


def find_order(table: Table, roles: Roles) -> Order:
    """The order of ordinal scores: the user's, or a well-known one. Empty for numeric scores."""
    if roles.score is None:
        if roles.score_order:
            raise InputError("An order of scores needs a score column.", setting="score")
        return ()
    labels = table.labels_of(roles.score)
    if roles.score_order:
        return levels.checked_order(map(labels.label, roles.score_order))
    written = words_in(table.frame[roles.score])
    words = labels.worded(pd.Series(written, dtype="str")).tolist()
    if order := levels.usual_order(words):
        # If codes and labels disagree (1 labelled No), use the codes: files may lack labels.
        disagree = np.abs(levels.places(written, order) - levels.places(words, order)) > 0
        return () if disagree.any() else order
    if needs_order(written, table.reading.decimal):
        raise InputError(
            f"Column {roles.score!r} holds no numbers, but the words {listing(sorted(written))}. "
            "Give their order, from the lowest to the highest, or choose another column.",
            setting=("score_order", "score"),
        )
    return ()


def read_words(
    table: Table, column: str, order: Order, used: Flags
) -> tuple[Floats, dict[str, Flags]]:
    """Each row's rank in ``order``, and the rows with a missing score.

    A word that is not in the order raises an error, since dropping it could lose the top scores.
    """
    cells = table.worded(column)
    scores = levels.places(cells, order)
    unread = cells[np.isnan(scores) & used]
    if others := [text for text in unread.unique() if key(text) not in MISSING]:
        row = table.row_numbers[unread.index[unread == others[0]][0]]
        raise InputError(
            f"The order of the scores is {listing(order)}, but column {column!r} also has "
            f"{listing(others)}, first in row {row:,}. Put every word in the order, or empty "
            "those cells.",
            setting="score_order",
        )
    return scores, {f"no value in {column!r}": np.isnan(scores)}


def cutoff_score(cutoff: float | str, order: Order, labels: ValueLabels) -> float:
    """A threshold as a number. Ordinal scores need a word, as a rank could start at 0 or at 1."""
    text = as_text(cutoff)
    if order and not np.isnan(place := levels.places([labels.label(text)], order)[0]):
        return float(place)
    if order and (isinstance(cutoff, str) or not levels.is_yes_or_no(order)):
        raise InputError(
            f"The cutoff is {text[:40]!r}, but the scores are words. Give one of {listing(order)}."
        )
    try:
        number = float(labels.code(cutoff) if isinstance(cutoff, str) else cutoff)
    except ValueError:
        raise InputError(
            f"The cutoff is {text[:40]!r}, which is not a number, as the scores are. Give a number."
        ) from None
    if not math.isfinite(number):
        raise InputError("The baseline cutoff must be a finite number.", setting="baseline")
    return number
