"""Which rows were selected, by a column of decisions that were really made."""

import numpy as np

from fairness.io.files.cells import MISSING, distinct, key
from fairness.io.files.table import Table
from fairness.io.outcome import Asked, Outcome, answer, read_outcome

_DECISION = Asked("decision", "selected_value", "selected", "not selected", several=True)


def read_decision(table: Table, column: str, selected: str | None) -> Outcome:
    """Read the decision column like an outcome, but allow everybody or nobody to be selected."""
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
