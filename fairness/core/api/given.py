"""A caller's arrays, checked together and made into rows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd
from numpy.typing import ArrayLike

from fairness.core.arrays import Codes, Floats
from fairness.core.curves.counts import MAX_GROUPS, Curves
from fairness.core.evidence.rows import Judged
from fairness.core.finding import Finding
from fairness.core.grouping import NAME_JOINER, GroupColumn, Grouping, Spelling
from fairness.core.inputs import (
    as_outcomes,
    as_weights,
    check_lengths,
    encode_groups,
    index_findings,
    one_column,
)
from fairness.core.people import number_people
from fairness.errors import InputError


class Tuning(NamedTuple):
    """Rows that a policy can be chosen on, and how their groups were read."""

    rows: Judged
    curves: Curves
    grouping: Grouping
    spellings: list[Spelling]


def read_tuning(
    y_true: ArrayLike,
    score: Floats,
    sensitive_features: ArrayLike,
    sample_weight: ArrayLike | None,
    ids: ArrayLike | None = None,
) -> Tuning:
    codes, spellings = encode_groups(sensitive_features)
    names = [NAME_JOINER.join(spelling) for spelling in spellings]
    if len(set(names)) < len(names):
        raise InputError(
            f"Two groups get the same name when their columns are joined by {NAME_JOINER!r}. "
            "Rename the values that contain it."
        )
    rows = read_rows(y_true, score, codes, names, sample_weight, ids)
    curves = rows.curves(score)
    if len(curves.groups) < 2:
        raise InputError("sensitive_features has one group only. Fairness compares two or more.")
    groups = curves.groups.values()
    if not (any(c.positives for c in groups) and any(c.negatives for c in groups)):
        raise InputError("y_true has one class only. Give rows with both outcomes.")
    columns = _column_names(sensitive_features, len(spellings[0]))
    spelled = {
        name: (s,) for name, s in zip(names, spellings, strict=True) if name in curves.groups
    }
    return Tuning(rows, curves, Grouping(tuple(map(GroupColumn, columns)), spelled), spellings)


def read_rows(
    y_true: ArrayLike,
    score: Floats,
    codes: Codes,
    names: Sequence[str],
    sample_weight: ArrayLike | None,
    ids: ArrayLike | None,
) -> Judged:
    if len(names) > MAX_GROUPS:
        raise InputError(
            f"sensitive_features has {len(names):,} groups, and the limit is {MAX_GROUPS}. "
            "Merge small groups, or cut a number such as age into bands."
        )
    outcome = as_outcomes(y_true)
    weight = None if sample_weight is None else as_weights(sample_weight)
    named = None if ids is None else one_column(ids, "ids")
    check_lengths(
        y_true=outcome, y_score=score, sensitive_features=codes, sample_weight=weight, ids=named
    )
    if len(outcome) == 0:
        raise InputError("The arrays are empty. Give at least one row.")
    person = None if named is None else number_people(named)
    return Judged(outcome, codes, names, weight, person=person)


def misordered(*inputs: ArrayLike | None) -> Iterator[Finding]:
    names = ("y_true", "y_score", "sensitive_features", "sample_weight", "ids", "adjust")
    return index_findings(**dict(zip(names, inputs, strict=False)))


def _column_names(sensitive_features: ArrayLike, count: int) -> list[str]:
    """The names that pandas gives, so that a saved policy finds its columns in a table."""
    if isinstance(sensitive_features, pd.DataFrame):
        return [str(name) for name in sensitive_features.columns]
    if isinstance(sensitive_features, pd.Series) and sensitive_features.name is not None:
        return [str(sensitive_features.name)]
    return ["group"] if count == 1 else [f"group_{index + 1}" for index in range(count)]
