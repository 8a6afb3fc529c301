"""Ordinal scores: words such as Low, Medium, High, each scored by its rank from 0."""

import math
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fairness.arrays import Floats
from fairness.errors import InputError
from fairness.policy.inputs import NO, YES, as_scores, as_text, distinct_texts, one_column
from fairness.wording import listing

# The levels of an ordinal score, lowest first. It is empty for numeric scores.
Order = tuple[str, ...]

MOST_WORDS = 100

_USUAL: tuple[Order, ...] = (("No", "Yes"), ("Low", "Medium", "High"))


def spellings(order: Order) -> list[tuple[str, ...]]:
    """The accepted lower-case forms of each level. Y, yes, true and 1 are the same level."""
    words = [_normalised(word) for word in order]
    if len(words) == 2:
        for first, second in ((NO, YES), (YES, NO)):
            if words[0] in first and words[1] in second:
                return [first, second]
    return [(word,) for word in words]


def is_yes_or_no(order: Order) -> bool:
    return spellings(order) == [NO, YES]


def usual_order(texts: Sequence[str]) -> Order:
    """The order of well-known levels (No/Yes, Low/Medium/High) as spelled in ``texts``, or ().

    >>> usual_order(["HIGH", "LOW"]), usual_order(["TRUE", "FALSE"]), usual_order(["0", "1"])
    (('LOW', 'Medium', 'HIGH'), ('FALSE', 'TRUE'), ())
    """
    words = [" ".join(text.split()) for text in texts if not _normalised(text).isdecimal()]
    for order in _USUAL:
        if words and not np.isnan(places(texts, order)).any():
            own = dict(zip(places(words, order)[::-1], words[::-1], strict=True))
            return tuple(own.get(place, word) for place, word in enumerate(order))
    return ()


def checked_order(words: Iterable[object]) -> Order:
    order = tuple(" ".join(as_text(word).split()) for word in words)
    distinct = set(map(_normalised, order)) - {""}
    if isinstance(words, str) or not 2 <= len(distinct) == len(order) <= MOST_WORDS:
        raise InputError(
            f"The order of the scores must list from 2 to {MOST_WORDS} words, each once, from "
            "the lowest to the highest.",
            setting="score_order",
        )
    return order


def places(values: ArrayLike, order: Order) -> Floats:
    """Each value's rank in the order, ignoring case and spacing; NaN if it is not a level.

    >>> places(["high", " Low", "2"], ("Low", "Medium", "High")).tolist()
    [2.0, 0.0, nan]
    """
    known = {text: place for place, texts in enumerate(spellings(order)) for text in texts}
    codes, found = distinct_texts(one_column(values, "y_score"), "y_score")
    # A missing value has the code -1, so it picks the extra last entry.
    numbers = [*(known.get(_normalised(text), np.nan) for text in found), np.nan]
    return np.array(numbers, dtype=np.float64)[codes]


def word_at(order: Order, cutoff: float, *, lower_is_positive: bool = False) -> str:
    """The first level that a finite threshold selects. It is negated if lower is positive.

    >>> word_at(("No", "Yes"), 0.5), word_at(("No", "Yes"), -0.5, lower_is_positive=True)
    ('Yes', 'No')
    """
    place = -math.ceil(cutoff) if lower_is_positive else math.ceil(cutoff)
    nearest = order[min(max(place, 0), len(order) - 1)]
    return (
        f"beyond {nearest}"
        if (place < 0 if lower_is_positive else place >= len(order))
        else nearest
    )


def span_of(words: Sequence[str]) -> str:
    """A phrase for a run of consecutive levels.

    >>> span_of("AB"), span_of("ABC")
    ('at A or B', 'from A to C')
    """
    return f"from {words[0]} to {words[-1]}" if len(words) > 2 else f"at {' or '.join(words)}"


def order_of(y_score: ArrayLike) -> Order:
    """The levels of ordinal scores: an ordered Categorical's own, or else well-known ones."""
    column = one_column(y_score, "y_score")
    if isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered:
        words = column.dtype.categories
        if pd.to_numeric(pd.Series(words), errors="coerce").isna().any():
            return checked_order(words)
    if column.dtype.kind not in "bOSUT":
        return ()
    found = distinct_texts(column, "y_score")[1]
    return usual_order(found) if len(found) <= MOST_WORDS else ()


def scores_in(order: Order, y_score: ArrayLike) -> Floats:
    """One finite score per row, from words if there is an order and else from numbers."""
    if not order:
        return as_scores(y_score)
    scores = places(y_score, order)
    if (unknown := np.isnan(scores)).any():
        value = as_text(np.asarray(one_column(y_score, "y_score"))[unknown.argmax()])
        raise InputError(
            f"y_score has {value[:60]!r} at position {unknown.argmax()}, which is not one of "
            f"{listing(order, MOST_WORDS)}. Correct such rows or leave them out."
        )
    return scores


def _normalised(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split()).lower().removesuffix(".0")
