"""A dataset's rows as a scorecard reads them, when it is fitted and when it is judged."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from fairness.core.arrays import Codes, Floats
from fairness.core.cache import cached
from fairness.core.scorecard.table import Scorecard
from fairness.core.solvers.binned import Rows
from fairness.data.columns import typed_column
from fairness.data.dataset import Dataset, People
from fairness.data.files.cells import find_column, parse_numbers
from fairness.data.files.numbers import NumberColumn
from fairness.errors import InputError
from fairness.scoring.scores import ScoredRows


def allowed_columns(dataset: Dataset, names: Sequence[str]) -> tuple[str, ...]:
    """The columns by their own names. One that has a role is refused."""
    found = dict.fromkeys(find_column(list(dataset.table.columns), n, "adjust") for n in names)
    for name in found:
        if name in dataset.roles.groups:
            raise InputError(
                f"{name!r} is a group column, and an adjusted score never reads the group. Adjust "
                "on other columns.",
                setting="adjust",
            )
        if name in dataset.roles.columns:
            raise InputError(
                f"{name!r} already has a role, such as the outcome, the score or the ID. Adjust on "
                "columns that describe a person, and are known when the decision is made.",
                setting="adjust",
            )
    return tuple(found)


def rows_to_fit(dataset: Dataset, part: ScoredRows, names: Sequence[str]) -> Rows:
    columns = {name: typed_column(dataset, name) for name in names}
    for name in (name for name in names if columns[name].dtype.kind == "f"):
        reader = NumberColumn(name, dataset.decimal, lenient=True)
        reader.read(dataset.table[name], dataset.row_numbers)
        reader.check()
    own = {name: cells.iloc[part.rows] for name, cells in columns.items()}
    return Rows(dataset.judged(part.rows, part.weight), part.score, own)


def bins_of(scorecard: Scorecard, dataset: People) -> list[Codes]:
    """For each of the scorecard's columns, the bin of each of the dataset's rows."""

    def read() -> list[Codes]:
        text = {name: _cells(dataset, name) for name in scorecard.names}
        return scorecard.codes(text | banded_numbers(scorecard, dataset))

    return cached(dataset, "bins", scorecard, read, keep=4)


def banded_numbers(scorecard: Scorecard, dataset: People) -> dict[str, Floats]:
    """The numbers in each column that the scorecard cuts into bands."""
    return {n: parse_numbers(_cells(dataset, n), dataset.decimal) for n in scorecard.banded}


def _cells(dataset: People, name: str) -> Any:
    return dataset.table[find_column(list(dataset.table.columns), name)]


def adjusted_part(scorecard: Scorecard, dataset: People, part: ScoredRows) -> ScoredRows:
    """The same rows, with their adjusted scores."""
    bins = [codes[part.rows] for codes in bins_of(scorecard, dataset)]
    return replace(part, score=scorecard.adjusted(part.score, bins))
