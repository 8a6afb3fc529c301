"""The same rows grouped by each group column alone, and then by all of them together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fairness.core.arrays import Codes, Flags
from fairness.core.grouping import NAME_JOINER
from fairness.data.files.cells import key
from fairness.data.files.table import Table
from fairness.data.groups import Values, form_groups
from fairness.data.load import group_names
from fairness.data.roles import Roles
from fairness.data.rows import Rows

UNKNOWN, LEFT_OUT = -1, -2


@dataclass(frozen=True, eq=False)
class Partition:
    """``group`` indexes ``names``, or is ``UNKNOWN`` or ``LEFT_OUT``. A name may have no row.

    ``lost`` is the same for the rows that are not used.
    """

    by: tuple[str, ...]
    group: Codes
    names: tuple[str, ...]
    left_out: frozenset[str]
    reported_only: frozenset[str]
    lost: Codes


def partitions_of(table: Table, roles: Roles, used: Flags) -> tuple[Partition, ...]:
    """Of the ``used`` rows. A group that has only other rows is still named."""
    columns = [Rows(table).values(column, roles.bands) for column in roles.groups]
    alone = [[values] for values in columns]
    tables = [*alone, *[columns] * (len(alone) > 1)]
    return tuple(_partition(each, columns, roles, used) for each in tables)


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


def _partition(
    columns: Sequence[Values], among: Sequence[Values], roles: Roles, used: Flags
) -> Partition:
    known = np.logical_and.reduce([values.codes >= 0 for values in columns])
    groups = form_groups(columns, known, roles.merges, among)
    left_out, group = _meant(groups.names, roles.left_out), groups.codes[used]
    if left_out:
        group[np.isin(group, list(map(groups.names.index, left_out)))] = LEFT_OUT
    return Partition(
        tuple(values.column.name for values in columns),
        group,
        groups.names,
        frozenset(left_out),
        frozenset(_meant(groups.names, roles.reported_only)),
        groups.codes[~used],
    )


def _meant(names: Sequence[str], wanted: Sequence[str]) -> list[str]:
    keys = set(map(key, wanted))
    return [name for name in names if keys & {key(name), *map(key, name.split(NAME_JOINER))}]
