"""Signs that a table has not one row for each person, and has not been told so."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
import pandas as pd

from fairness.core.arrays import Codes
from fairness.core.finding import Finding
from fairness.data.dataset import People
from fairness.data.files.cells import is_missing, parse_numbers
from fairness.data.files.id_names import (
    MOST_ROWS_CHECKED,
    may_hold_counts,
    named_as_count,
    named_as_id,
    names_people,
)

# With fewer values, or more rows for each, a column holds categories: a type, a branch.
_FEWEST_IDS = 15
_MOST_ROWS_EACH = 100
_MANY_REPEATS = 0.01
# Rows are listed once each if chance would give this many times as many pairs of equal rows.
_TELLING_REPEATS = 10
_FIRST_ROWS = 100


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
        unnamed = others if dataset.roles.id is None else list(filter(names_people, others))
        for name in sorted(filter(named_as_id, unnamed), key=lambda name: not names_people(name)):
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
    table, roles = dataset.table, list(dataset.roles.columns)
    if not may_hold_counts(*table.shape):
        others = list(filter(named_as_count, others))
    codes = cache(lambda name: pd.factorize(table[str(name)])[0])
    for name in sorted(others, key=lambda name: not named_as_count(name)):
        if not (total := _total_of_counts(table[name], dataset.decimal)):
            continue
        strata = [codes(other) for other in others if other != name]
        if named_as_count(name) or _is_cross_tabulation(list(map(codes, roles)), strata):
            yield Finding(
                "count-not-used",
                f"This looks like a table of counts, in which {name!r} adds up to {total:,.0f}. "
                "If each row stands for that many people, choose it as the count column. Until "
                "then each row is one person, and every rate may be wrong.",
                "warning",
            )
            return


def _total_of_counts(cells: "pd.Series[str]", decimal: str | None) -> float:
    """0 unless the numbers could be counts of people."""
    if np.isnan(parse_numbers(cells.head(_FIRST_ROWS), decimal)).all():
        return 0.0
    counts = parse_numbers(cells, decimal)
    counts = counts[np.isfinite(counts)]
    are_counts = (counts > 1).any() and (counts >= 0).all() and not (counts % 1).any()
    return float(counts.sum()) if are_counts else 0.0


def _is_cross_tabulation(roles: Sequence[Codes], strata: Sequence[Codes]) -> bool:
    """Whether some columns list nearly every combination once, where people would repeat many.

    The roles' columns are tried with more and more of the ``strata``, the coarsest first, and then
    with each alone.
    """
    strata = sorted(strata, key=_chance_of_match, reverse=True)
    trials = [strata, *([each] for each in strata)]
    return any(_lists_each_once([*roles, *trial], len(roles)) for trial in trials)


def _lists_each_once(columns: list[Codes], fewest: int) -> bool:
    rows = len(columns[0])
    pairs = rows * (rows - 1) / 2
    combination, possible, by_chance = np.zeros(rows, dtype=np.int64), 1.0, pairs
    for used, codes in enumerate(columns, 1):
        values = int(codes.max()) + 1
        possible, by_chance = possible * values, by_chance * _chance_of_match(codes)
        if by_chance < _TELLING_REPEATS and possible > rows:
            return False
        combination = pd.factorize(combination * values + codes)[0]
        repeats = pairs * _chance_of_match(combination)
        is_whole_grid = possible == rows and not repeats
        if used >= fewest and (is_whole_grid or _TELLING_REPEATS * (1 + repeats) <= by_chance):
            return True
    return False


def _chance_of_match(codes: Codes) -> float:
    """The chance that two rows, drawn at random, have the same value."""
    sizes = np.bincount(codes).astype(float)
    return float(sizes @ (sizes - 1)) / max(len(codes) * (len(codes) - 1), 1)


def repeated_ids(name: str, cells: "pd.Series[str]") -> int:
    """How many cells repeat an earlier ID. 0 for a column with too few values to hold IDs."""
    cells = cells[~is_missing(cells)]
    ids = cells.nunique()
    plausible = names_people(name) or len(cells) <= _MOST_ROWS_EACH * ids
    return len(cells) - ids if plausible and ids >= _FEWEST_IDS else 0
