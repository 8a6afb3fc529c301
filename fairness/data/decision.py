"""Which rows were selected, by a column of decisions that were really made."""

import re

import numpy as np

from fairness.data.files.cells import MISSING, distinct, key
from fairness.data.files.id_names import name_words
from fairness.data.files.table import Table
from fairness.data.outcome import SEVERAL, Asked, Outcome, answer, read_outcome
from fairness.data.roles import Roles

_DECISION = Asked("decision", "selected_value", "selected", "not selected", several=True)
_REFUSAL = re.compile(
    r"reject(ed|ion)?|den(y|ied|ial)|declined?|refus(ed?|al)|dismissed|fired|fail(ed)?|unsuccessful"
)
_FAVOUR = re.compile(
    r"hired?|approved?|promoted?|(accept|grant|offer|pass|select|shortlist)(ed)?|admit(ted)?|successful"
)


def read_decision(table: Table, column: str, selected: str | None) -> Outcome:
    """Read as an outcome is, except that everybody or nobody may have been selected."""
    codes, texts = distinct(table.worded(column))
    unknown = np.array([key(text) in MISSING for text in texts])
    answers = {answer(text) for text, lacks in zip(texts, unknown, strict=True) if not lacks}
    wanted = answer(selected or "yes")
    if answers != {wanted} and not (len(answers) == 1 and answers | {wanted} == {"yes", "no"}):
        return read_outcome(table, column, selected, np.ones(len(codes), dtype=bool), _DECISION)
    value = selected or "yes"
    return Outcome(
        np.full(len(codes), answers == {wanted}),
        value,
        {f"no value in {column!r}": unknown[codes]},
        f"have {column} = {value}",
        f"have {column} ≠ {value}",
    )


def names_a_refusal(roles: Roles) -> bool:
    """By the selected value's words or, where that is yes or no, by the column's.

    >>> ask = lambda name, text: names_a_refusal(Roles("", (), decision=name, selected_value=text))
    >>> ask("result", "Not hired"), ask("approved", "no"), ask("denied", "0"), ask("x", "Hired")
    (True, True, False, False)
    """
    value = answer((roles.selected_value or "yes").split(SEVERAL)[0])
    words = name_words((roles.decision or "") if value in ("yes", "no") else value)
    is_turned = (value == "no") != (not {"not", "no", "non"}.isdisjoint(words))
    # In this order, since an offer that is declined was made.
    if any(map(_FAVOUR.fullmatch, words)):
        return is_turned
    return any(map(_REFUSAL.fullmatch, words)) and not is_turned
