"""Apply a policy to rows. A row that cannot be decided gets a reason, never a default of 0."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fairness.core.arrays import Codes, Flags, Floats
from fairness.core.draws import draws, refuse_rounded
from fairness.core.grouping import NAME_JOINER, Grouping
from fairness.core.inputs import as_text, check_lengths, one_column
from fairness.core.levels import MOST_WORDS, places
from fairness.core.membership import UNKNOWN, Membership, find_groups
from fairness.core.phrases import listing
from fairness.core.rules import Rules
from fairness.core.scorecard.bins import named_columns
from fairness.errors import InputError

UNKNOWN_GROUP, MISSING_SCORE, MISSING_ID = "unknown group", "missing score", "missing ID"
EXAMPLES = 5
_MOST_KNOWN = 50


@dataclass(frozen=True, eq=False)
class Decisions:
    """The result of applying a policy, row by row. NaN marks a value that a row does not have.

    ``score`` is the score as given, and ``transformed`` the one that the thresholds are on. Only a
    row with a randomised decision has a ``draw``. ``faults`` maps each reason for not deciding to
    its rows. ``bins`` has each row's bin in each of the policy's input columns.
    """

    membership: Membership | None
    score: Floats
    transformed: Floats
    chance: Floats
    draw: Floats
    decision: Floats
    faults: dict[str, Flags]
    bins: list[Codes] = field(default_factory=list)


def decide_rows(
    policy: Rules,
    y_score: ArrayLike,
    sensitive_features: ArrayLike | None,
    ids: Any = None,
    adjust: Any = None,
) -> Decisions:
    """Decide every row that can be decided. Without ``ids``, randomised decisions stay NaN."""
    scores = places(y_score, policy.score_order) if policy.score_order else _numbers(y_score)
    membership = _membership(policy, sensitive_features)
    ids = None if ids is None else one_column(ids, "ids")
    group = membership.group if membership else np.zeros(len(scores), dtype=int)
    check_lengths(y_score=scores, sensitive_features=group if membership else None, ids=ids)
    bins = policy.input_bins(read_input_columns(policy, adjust, len(scores)))
    transformed = policy.transform_binned(-scores if policy.lower_is_positive else scores, bins)
    chance = _chances(policy, transformed, group)
    in_lottery = (chance > 0) & (chance < 1)
    draw = np.full(len(scores), np.nan)
    if ids is not None:
        refuse_rounded(ids, in_lottery)
        draw[in_lottery] = _draws(policy.salt, ids[in_lottery])
    faults = {
        UNKNOWN_GROUP: group == UNKNOWN,
        MISSING_SCORE: np.isnan(chance) & (group != UNKNOWN),
        MISSING_ID: in_lottery & np.isnan(draw) & (ids is not None),
    }
    decision = np.where(np.isnan(draw), np.where(in_lottery, np.nan, chance), draw < chance)
    found = {reason: rows for reason, rows in faults.items() if rows.any()}
    return Decisions(membership, scores, transformed, chance, draw, decision, found, bins)


def read_input_columns(policy: Rules, adjust: Any, rows: int) -> dict[str, Any]:
    """The columns of the caller's ``adjust`` table, checked against ``policy.input_columns``."""
    if not (needed := policy.input_columns):
        return {}
    columns = {} if adjust is None else named_columns(adjust, "adjust")
    if absent := [name for name in needed if name not in columns]:
        raise InputError(
            f"The policy adjusts the score by {listing(absent)}. Pass adjust, a data "
            "frame that has those columns."
        )
    check_lengths(y_score=range(rows), adjust=columns[needed[0]])
    return columns


def group_codes(policy: Rules, sensitive_features: ArrayLike) -> tuple[Codes, tuple[str, ...]]:
    """Each row's index into the policy's group names. An unknown group raises ``InputError``."""
    membership = find_groups(policy, sensitive_features)
    unknown = membership.group == UNKNOWN
    if unknown.any():
        raise InputError(_unknown_groups(policy, membership, None))
    return membership.group, membership.names


def describe_faults(
    policy: Rules, decisions: Decisions, y_score: ArrayLike, rows: Codes | None = None
) -> str:
    """Say why rows are undecided, locating them by a file's ``rows`` or else by position."""
    faults, sentences = decisions.faults, []
    if decisions.membership and UNKNOWN_GROUP in faults:
        sentences.append(_unknown_groups(policy, decisions.membership, rows))
    if MISSING_SCORE in faults:
        written = np.asarray(one_column(y_score, "y_score"))[faults[MISSING_SCORE]][:EXAMPLES]
        values = ", ".join(dict.fromkeys(_quoted([as_text(value)]) for value in written))
        where = _locations(faults[MISSING_SCORE], rows)
        words = listing(policy.score_order, MOST_WORDS)
        wanted = f"one of {words}" if words else "a finite number"
        found = f"(found {values})" if words else f"({values})"
        sentences.append(f"The score is missing or not {wanted} {found} {where}.")
    if MISSING_ID in faults:
        where = _locations(faults[MISSING_ID], rows)
        sentences.append(f"The ID is missing {where}, where a lottery decides.")
    return " ".join(sentences)


def _numbers(y_score: ArrayLike) -> Floats:
    """The scores, with NaN for whatever is not a number."""
    column = one_column(y_score, "y_score")
    if column.dtype.kind in "cmM":
        raise InputError(f"y_score holds values of type {column.dtype}. Give real numbers.")
    try:
        return np.asarray(column, dtype=float)
    except (TypeError, ValueError):
        return np.array([_number(value) for value in column])


def _number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        return np.nan


def _membership(policy: Rules, sensitive_features: ArrayLike | None) -> Membership | None:
    if not policy.uses_group:
        return None
    if sensitive_features is None:
        raise InputError("The policy has a rule for each group. Give sensitive_features.")
    return find_groups(policy, sensitive_features)


def _chances(policy: Rules, transformed: Floats, group: Codes) -> Floats:
    chance = np.full(len(transformed), np.nan)
    usable = np.isfinite(transformed)
    staircases = [policy.everyone] if policy.everyone else policy.staircases.values()
    for code, staircase in enumerate(staircases):
        rows = usable & (group == code)
        chance[rows] = staircase.chance(transformed[rows])
    return chance


def _draws(salt: str, ids: Any) -> Floats:
    """Each ID's draw; NaN for one that is missing or only spaces."""
    texts = [x if type(x) is str else as_text(x) for x in ids.tolist()]
    blank = np.array([not text.strip(" ") for text in texts], dtype=bool)
    return np.where(np.asarray(pd.isna(ids)) | blank, np.nan, draws(salt, texts))


def _unknown_groups(policy: Rules, membership: Membership, rows: Codes | None) -> str:
    codes = pd.unique(membership.spelled[membership.group == UNKNOWN])
    found = [
        f"{_quoted(membership.spellings[code])} {_locations(membership.spelled == code, rows)}"
        for code in codes[:EXAMPLES]
    ]
    others = "; and others" if len(codes) > EXAMPLES else ""
    unknown = f"Unknown group: {'; '.join(found)}{others}."
    if not policy.uses_group:
        return unknown
    grouping = policy.grouping or Grouping.of_names(policy.staircases)
    known = [_quoted(s) for s, name in grouping.group_of.items() if name in policy.staircases]
    listed = ", ".join(known[:_MOST_KNOWN]) + (" and others" if len(known) > _MOST_KNOWN else "")
    return f"{unknown} The policy knows {listed}, spelled exactly so."


def _quoted(texts: Iterable[str]) -> str:
    return NAME_JOINER.join(repr(text[:100]) if text else "blank" for text in texts)


def _locations(faulty: Flags, rows: Codes | None) -> str:
    """Where the faulty rows are, as in "in rows 2, 5" or "at position 0"."""
    numbers = np.flatnonzero(faulty) if rows is None else rows[faulty]
    shown = ", ".join(map(str, numbers[:EXAMPLES]))
    if len(numbers) > EXAMPLES:
        shown += " and more"
    where = "at position" if rows is None else "in row"
    return f"{where}s {shown}" if len(numbers) > 1 else f"{where} {shown}"
