"""Match each row to one of a policy's groups, by known spellings only."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fairness.core.arrays import Codes
from fairness.core.grouping import NAME_JOINER, GroupColumn, Grouping, Spelling
from fairness.core.inputs import as_columns, as_text
from fairness.core.phrases import listing
from fairness.core.rules import Rules
from fairness.errors import InputError

UNKNOWN = -1


@dataclass(frozen=True, eq=False)
class Membership:
    """For each row, its index into ``names`` (or ``UNKNOWN``) and into ``spellings``."""

    group: Codes
    names: tuple[str, ...]
    spelled: Codes
    spellings: Sequence[Spelling]


def find_groups(policy: Rules, sensitive_features: ArrayLike) -> Membership:
    """Match one or several columns to the policy's groups. A data frame is matched by name.

    Under a policy with one rule for everyone, an unlisted spelling is a new group, not unknown.
    """
    grouping = policy.grouping
    if grouping and isinstance(sensitive_features, pd.DataFrame):
        wanted = [column.name for column in grouping.columns]
        if set(wanted) <= set(sensitive_features.columns):
            sensitive_features = sensitive_features[wanted]
    cells = as_columns(sensitive_features, "sensitive_features")
    if grouping and len(cells) != len(grouping.columns):
        if policy.uses_group:
            named = listing(column.name for column in grouping.columns)
            raise InputError(
                f"The policy reads the group from {named}, but sensitive_features has "
                f"{len(cells)} column(s). Give those columns, in that order."
            )
        grouping = None
    columns = grouping.columns if grouping else [GroupColumn("")] * len(cells)
    spelled, spellings = _spell(columns, cells)
    found = _names(policy, grouping, spellings)
    names = tuple(policy.staircases if policy.uses_group else sorted(set(filter(None, found))))
    code: dict[str | None, int] = {name: index for index, name in enumerate(names)}
    codes = np.array([code.get(name, UNKNOWN) for name in found], dtype=np.int64)
    return Membership(codes[spelled], names, spelled, spellings)


def _names(
    policy: Rules, grouping: Grouping | None, spellings: Sequence[Spelling]
) -> list[str | None]:
    joined = [NAME_JOINER.join(spelling) for spelling in spellings]
    if grouping is None:
        named = Grouping.of_names(policy.staircases)
        return [named.find((name,)) or name for name in joined]
    found = list(map(grouping.find, spellings))
    if policy.uses_group:
        return found
    return [name or own for name, own in zip(found, joined, strict=True)]


def _spell(columns: Sequence[GroupColumn], cells: Sequence[Any]) -> tuple[Codes, list[Spelling]]:
    """Each row's index into the spellings that occur. A missing cell is spelled ""."""
    codes = np.zeros(len(cells[0]), dtype=np.int64)
    spellings: list[Spelling] = [()]
    for column, values in zip(columns, cells, strict=True):
        more, texts = _texts(column, values)
        codes, pairs = pd.factorize(codes * len(texts) + more)
        spellings = [(*spellings[pair // len(texts)], texts[pair % len(texts)]) for pair in pairs]
    return codes, spellings


def _texts(column: GroupColumn, values: Any) -> tuple[Codes, list[str]]:
    try:
        codes, distinct = pd.factorize(values)
    except TypeError as error:
        raise InputError(f"Each row's group must be one text or number ({error}).") from None
    texts = [column.spell(as_text(value)) for value in np.asarray(distinct)]
    return codes + 1, ["", *texts]
