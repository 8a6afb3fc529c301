"""Signs that a table has several rows for one person, and has not been told so."""

from collections.abc import Iterator

import pandas as pd

from fairness.core.finding import Finding
from fairness.data.dataset import People
from fairness.data.files.cells import is_missing
from fairness.data.files.id_names import MOST_ROWS_CHECKED, named_as_id, names_people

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


def repeated_ids(name: str, cells: "pd.Series[str]") -> int:
    """How many cells repeat an earlier ID. 0 for a column with too few values to hold IDs."""
    cells = cells[~is_missing(cells)]
    ids = cells.nunique()
    plausible = names_people(name) or len(cells) <= _MOST_ROWS_EACH * ids
    return len(cells) - ids if plausible and ids >= _FEWEST_IDS else 0
