"""The same rows grouped by each group column alone, and then by all of them together."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fairness.arrays import Codes, Flags
from fairness.io.exact_roles import with_labels
from fairness.io.files.cells import key
from fairness.io.files.table import Table
from fairness.io.groups import Groups, Values, form_groups, undisclosed_groups
from fairness.io.roles import Roles
from fairness.io.rows import Rows
from fairness.metrics.sample import LEFT_OUT, UNKNOWN, Partition
from fairness.policy.grouping import NAME_JOINER


def group_names(table: Table, roles: Roles) -> tuple[str, ...]:
    """The groups to choose among: after bands and merges, before any is left out."""
    return Rows(table).groups(with_labels(table, replace(roles, left_out=()))).names


def partitions_of(
    columns: Sequence[Values], combined: Groups, roles: Roles, reported_only: Sequence[str]
) -> tuple[tuple[Partition, ...], Codes]:
    """Each way of grouping, and a column of codes for each."""
    alone = [
        form_groups([values], values.codes >= 0, roles.merges, columns)
        for values in (columns if len(columns) > 1 else ())
    ]
    partitions, codes = [], []
    for groups in (*alone, combined):
        # Any further names are of values that occur in no whole combination.
        names = tuple(groups.grouping.spellings)
        own = np.where(groups.codes < len(names), groups.codes, np.int16(UNKNOWN))
        values = tuple(_occurring(own, names, each) for each in alone if groups is combined)
        if left_out := _meant(names, roles.left_out):
            own[np.isin(own, list(map(names.index, left_out)))] = LEFT_OUT
        by = tuple(column.name for column in groups.grouping.columns)
        reported, undisclosed = _meant(names, reported_only), undisclosed_groups(groups.grouping)
        partitions.append(Partition(by, names, frozenset(reported), frozenset(undisclosed), values))
        codes.append(own)
    return tuple(partitions), np.array(codes).T


def in_combinations(table: Table, roles: Roles) -> Roles:
    """These roles, where one column's value stands for every combination that has it."""
    if len(roles.groups) < 2 or not (roles.left_out or roles.reported_only):
        return roles
    names = group_names(table, roles)

    def spread(wanted: Sequence[str]) -> tuple[str, ...]:
        return tuple(name for each in wanted for name in _meant(names, [each]) or [each])

    return replace(
        roles, left_out=spread(roles.left_out), reported_only=spread(roles.reported_only)
    )


def _occurring(combination: Codes, names: Sequence[str], column: Groups) -> Flags:
    occurs, known = np.zeros((len(names), len(column.names)), dtype=bool), combination >= 0
    occurs[combination[known], column.codes[known]] = True
    return occurs


def _meant(names: Sequence[str], wanted: Sequence[str]) -> list[str]:
    keys = set(map(key, wanted))
    return [name for name in names if keys & {key(name), *map(key, name.split(NAME_JOINER))}]
