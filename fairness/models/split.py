"""Splits by date, and seeded ones, stratified by outcome and group, for strata of any size."""

import numpy as np
import pandas as pd

from fairness.arrays import Codes, Flags, Floats, rows_of_each
from fairness.io.dataset import Dataset

# NumPy draws without replacement only from fewer people than this.
_MOST_PEOPLE = 10**9
# A split by date must give each side at least 1 / this of its requested share.
_SHARE_SLACK = 3


def hold_out_rows(dataset: Dataset, share: float, seed: int) -> Flags:
    """Whether each row is held out. A person's rows all fall on one side."""
    outcome, group, person = dataset.outcome, dataset.group, dataset.person
    if person is None:
        return _hold_out(outcome, group, share, seed)
    rows = _representative_rows(outcome, group, person)
    held_out = _hold_out(outcome[rows], group[rows], share, seed)
    # A person can have rows in several groups, so stratifying may leave a group no tuning rows.
    return _keep_groups_in_tuning(held_out[person], dataset)


def hold_out_latest(dataset: Dataset, share: float) -> Flags | None:
    """Hold out the people first seen on or after the date that gives about this share.

    None if no date comes close. Anyone with an undated row stays in the tuning rows.
    """
    assert dataset.dates is not None
    start = dataset.dates.place
    if dataset.person is not None:
        start = pd.Series(start).groupby(dataset.person).transform("min").to_numpy()
    people = np.bincount(start + 1, dataset.weight if dataset.weight_is_count else None)
    from_day = np.cumsum(people[::-1])[::-1] / people.sum()
    near = (from_day >= share / _SHARE_SLACK) & (1 - from_day >= (1 - share) / _SHARE_SLACK)
    if not near.any():
        return None
    day = np.argmin(np.where(near, np.abs(from_day - share), np.inf)) - 1
    return _keep_groups_in_tuning(start >= day, dataset)


def _keep_groups_in_tuning(held_out: Flags, dataset: Dataset) -> Flags:
    """Move one person back to the tuning rows for any group that has none, so it gets a rule."""
    group, person, groups = dataset.group, dataset.person, len(dataset.groups)
    for code in np.flatnonzero(np.bincount(group[~held_out], minlength=groups) == 0):
        rows = np.flatnonzero(group == code)[:1]
        held_out[rows if person is None else np.isin(person, person[rows])] = False
    return held_out


def _hold_out(outcome: Flags, group: Codes, share: float, seed: int) -> Flags:
    rng = np.random.default_rng(seed)
    held_out = np.zeros(len(outcome), dtype=bool)
    for rows in _strata(outcome, group):
        # Marking within the stratum first keeps the writes to the large array in order.
        chosen = np.zeros(len(rows), dtype=bool)
        chosen[rng.choice(len(rows), _to_hold_out(len(rows), share), replace=False)] = True
        held_out[rows.compress(chosen)] = True
    return held_out


def hold_out_people(dataset: Dataset, counts: Floats, share: float, seed: int) -> Floats:
    """How many of each row's people are held out, sampling people rather than rows."""
    rng = np.random.default_rng(seed)
    held_out = np.zeros(len(counts))
    for rows in _strata(dataset.outcome, dataset.group):
        people = counts[rows].astype(np.int64)
        total = int(counts[rows].sum())
        if total < _MOST_PEOPLE:
            held_out[rows] = rng.multivariate_hypergeometric(people, _to_hold_out(total, share))
        else:
            held_out[rows] = rng.binomial(people, share)
    return held_out


def assign_folds(
    outcome: Flags, group: Codes, folds: int, seed: int, person: Codes | None = None
) -> Codes:
    """Each row's fold, stratified by outcome and group. A person's rows share a fold."""
    if person is not None:
        person = np.unique(person, return_inverse=True)[1]
        rows = _representative_rows(outcome, group, person)
        return assign_folds(outcome[rows], group[rows], folds, seed)[person]
    rng = np.random.default_rng([seed, folds])
    order = np.concatenate([rng.permutation(rows) for rows in _strata(outcome, group)])
    fold = np.empty(len(order), dtype=np.int64)
    fold[order] = np.arange(len(order)) % folds
    return fold


def people_by_outcome(outcome: Flags, person: Codes | None) -> tuple[int, int]:
    """How many people have a positive row, and how many a negative one."""
    person = np.arange(len(outcome)) if person is None else person
    return len(np.unique(person[outcome])), len(np.unique(person[~outcome]))


def _representative_rows(outcome: Flags, group: Codes, person: Codes) -> Codes:
    """One row to represent each person in a stratified split: that of their rarest stratum."""
    stratum = 2 * group.astype(np.int16) + outcome
    order = np.argsort(np.bincount(stratum)[stratum], kind="stable")
    return order[np.unique(person[order], return_index=True)[1]]


def _strata(outcome: Flags, group: Codes) -> list[Codes]:
    """The rows of each outcome and group, with all the negative strata first."""
    stratum = group.astype(np.int16) + outcome * np.int16(group.max() + 1)
    return [rows for rows in rows_of_each(stratum, int(stratum.max()) + 1) if len(rows)]


def _to_hold_out(size: int, share: float) -> int:
    """How many of a stratum to hold out. At least one stays, so that every group gets a rule."""
    return min(round(size * share), size - 1)
