"""Signs that a table has not one row for each person, and has not been told so."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fairness.core.finding import Finding
from fairness.data.dataset import People
from fairness.data.files.cells import is_missing, parse_numbers
from fairness.data.files.id_names import (
    MOST_ROWS_CHECKED,
    named_as_count,
    named_as_id,
    names_people,
)

# With fewer values, or more rows for each, a column holds categories: a type, a branch.
_FEWEST_IDS = 15
_MOST_ROWS_EACH = 100
_MANY_REPEATS = 0.01


def people_findings(dataset: People) -> Iterator[Finding]:
    """How rows were put together as people, or that they probably should be."""
    rows = len(dataset.table)
    if dataset.person is not None:
        yield Finding(
            "several-rows-a-person",
            f"By {dataset.roles.id!r}, the {rows:,} rows are of {dataset.person.max() + 1:,} "
            "people. Each one's rows stay together in any split, and the intervals allow for "
            "that. Counts and rates are of rows.",
        )
    elif rows <= MOST_ROWS_CHECKED and not dataset.weight_is_count:
        others = [str(name) for name in dataset.table if name not in dataset.roles.columns]
        yield from _unused_counts(dataset, others)
        for name in sorted(filter(named_as_id, others), key=lambda name: not names_people(name)):
            if repeats := repeated_ids(name, dataset.table[name]):
                yield Finding(
                    "repeated-id",
                    f"{name!r} looks like an ID, and {repeats:,} of the {rows:,} rows repeat an "
                    "earlier one. If it names people, choose it as the ID column. Until then each "
                    "row counts as a new person, so held-out figures look better and surer than "
                    "they are.",
                    "warning" if repeats >= _MANY_REPEATS * rows else "note",
                )
                return


def _unused_counts(dataset: People, others: list[str]) -> Iterator[Finding]:
    """No model is trained on counts, so there such a column is a feature."""
    if dataset.weight is not None or not (dataset.roles.score or dataset.roles.decision):
        return
    for name in filter(named_as_count, others):
        counts = parse_numbers(dataset.table[name], dataset.decimal)
        counts = counts[np.isfinite(counts)]
        if (counts > 1).any() and (counts >= 0).all() and not (counts % 1).any():
            yield Finding(
                "count-not-used",
                f"{name!r} looks like a count, and adds up to {counts.sum():,.0f}. If each row "
                "stands for that many people, choose it as the count column. Until then each row "
                "is one person, and every rate may be wrong.",
                "warning",
            )


def repeated_ids(name: str, cells: "pd.Series[str]") -> int:
    """How many cells repeat an earlier ID. 0 for a column with too few values to hold IDs."""
    cells = cells[~is_missing(cells)]
    ids = cells.nunique()
    plausible = names_people(name) or len(cells) <= _MOST_ROWS_EACH * ids
    return len(cells) - ids if plausible and ids >= _FEWEST_IDS else 0
