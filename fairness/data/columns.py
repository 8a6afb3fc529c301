"""A dataset's other columns, as numbers or text, and what each gives away about the group."""

import pandas as pd

from fairness.core.arrays import sample_rows
from fairness.core.cache import cached
from fairness.core.scorecard.reveals import reveals_group
from fairness.data.dataset import Dataset
from fairness.data.files.cells import holds_numbers, parse_numbers


def typed_column(dataset: Dataset, name: str) -> pd.Series:
    """Numbers, with NaN where there is none, if the column holds numbers; else its text."""
    cells = dataset.table[name].reset_index(drop=True)
    if holds_numbers(cells.iloc[sample_rows(len(cells))], dataset.decimal):
        return pd.Series(parse_numbers(cells, dataset.decimal))
    return cells


def column_reveals(dataset: Dataset, name: str, typed: pd.Series | None = None) -> float:
    """The AUC with which a column alone predicts the groups. Pass it ``typed`` if it is at hand."""

    def compute() -> float:
        cells = typed_column(dataset, name) if typed is None else typed
        return reveals_group(cells, dataset.group, weight=dataset.weight, person=dataset.person)

    return cached(dataset, "reveals", name, compute, keep=len(dataset.table.columns))
