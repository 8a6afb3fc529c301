"""The same rows grouped by another column, to check a policy on groups that it was not made for."""

from dataclasses import replace

import numpy as np

from fairness.arrays import sample_rows
from fairness.io.dataset import Dataset
from fairness.io.files.cells import find_column, holds_numbers, parse_numbers
from fairness.io.files.table import Table
from fairness.io.groups import Values, band_values, form_groups, text_values, too_many_groups
from fairness.io.roles import Roles
from fairness.metrics.curves import MAX_GROUPS

_NO_VALUE = "(empty)"
_FEW_VALUES = 20


def regroup_columns(dataset: Dataset) -> list[str]:
    """The columns worth regrouping by: those with a few values, and then those with numbers."""
    roles = dataset.roles
    taken = set(roles.columns) - set(roles.groups if len(roles.groups) > 1 else ())
    sample = dataset.table.iloc[sample_rows(len(dataset.table))]
    sizes = {str(name): sample[name].nunique() for name in sample if name not in taken}
    few = [name for name, size in sizes.items() if 2 <= size <= _FEW_VALUES]
    return few + [
        name
        for name, size in sizes.items()
        if _FEW_VALUES < size < len(sample) / 2 and holds_numbers(sample[name], dataset.decimal)
    ]


def group_columns(table: Table, roles: Roles) -> list[str]:
    """The columns with few enough values to group by without banding."""
    taken = set(roles.columns) - set(roles.groups)
    sample = table.frame.iloc[sample_rows(len(table.frame))]
    free = (name for name in table.columns if name not in taken)
    return [name for name in free if 2 <= sample[name].nunique() <= _FEW_VALUES]


def regroup(dataset: Dataset, column: str) -> Dataset:
    """The same rows grouped by ``column``. Many distinct numbers are cut at their quartiles."""
    column = find_column(list(dataset.table.columns), column)
    values = _values(dataset, column)
    values = replace(
        values,
        codes=np.where(values.codes < 0, len(values.names), values.codes),
        names=[*values.names, _NO_VALUE],
        spellings=[*values.spellings, [""]],
    )
    groups = form_groups([values], np.ones(len(dataset.table), dtype=bool))
    if len(groups.names) > MAX_GROUPS:
        raise too_many_groups([column], len(groups.names))
    return replace(
        dataset,
        group=groups.codes,
        groups=groups.names,
        grouping=groups.grouping,
        reported_only=frozenset(),
        wording=replace(dataset.wording, people={}),
        findings=groups.findings,
    )


def _values(dataset: Dataset, column: str) -> Values:
    cells = dataset.table[column]
    if cells.nunique() <= _FEW_VALUES or not holds_numbers(cells, dataset.decimal):
        return text_values(cells, column)
    numbers = parse_numbers(cells, dataset.decimal)
    edges = np.quantile(numbers[np.isfinite(numbers)], [0.25, 0.5, 0.75], method="lower")
    return band_values(numbers, column, edges.tolist())
