"""The scores of the tuning and held-out rows, as they are and as a scorecard adjusts them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from fairness.arrays import Codes, Floats
from fairness.errors import InputError
from fairness.findings import Finding
from fairness.io.dataset import Dataset, typed_column
from fairness.io.files.cells import find_column, parse_numbers
from fairness.io.files.numbers import NumberColumn
from fairness.metrics.curves import Curves
from fairness.models.predictor import Predictor
from fairness.policy.profile import InputCheck, Profile
from fairness.policy.rules import PolicyFields
from fairness.policy.scorecard import Scorecard
from fairness.runtime import cached
from fairness.solve.binned import Rows

# Called with the share of the work done and a few words on what is happening.
Progress = Callable[[float, str], None]


@dataclass(frozen=True, eq=False)
class ScoredRows:
    """Some of the Dataset's rows. A count table's row can be in both parts, with its own counts."""

    rows: Codes
    score: Floats
    weight: Floats | None

    def curves(self, dataset: Dataset) -> Curves:
        return dataset.judged(self.rows, self.weight).curves(self.score)


@dataclass(frozen=True, eq=False)
class TrainedModel:
    """A fitted model, the columns that it reads, and what identifies it.

    ``numeric`` are the features that it reads as numbers; the rest are categories.
    ``former_fingerprint`` is the model's fingerprint in policies saved by the first release.
    ``profiles`` describe the features in training. Files before version 3 have none.
    """

    predictor: Predictor
    features: tuple[str, ...]
    fingerprint: str
    numeric: tuple[str, ...] = ()
    former_fingerprint: str = ""
    profiles: Mapping[str, Profile] = field(default_factory=dict)

    def scores(self, features: pd.DataFrame) -> Floats:
        return self.predictor.scores(features)

    def input_checks(self) -> dict[str, InputCheck]:
        """A new check of each feature against its profile, for the columns of ``feature_frame``."""
        known = {each.feature: each.positions for each in self.predictor.categories}
        profiles = self.profiles or self.predictor.implied_profiles()
        return {name: InputCheck(each, name, known.get(name)) for name, each in profiles.items()}

    def has_fingerprint(self, fingerprint: str | None) -> bool:
        return fingerprint in (self.fingerprint, self.former_fingerprint)


@dataclass(frozen=True, eq=False)
class Scores:
    """The two parts. An audit of a scored file has no tuning part; a test size of 0, no other.

    Where the latest rows are held out, ``held_out_from`` is the place of their first day.
    ``is_out_of_fold`` means that a model trained here scored every row without having seen it.
    ``is_shipped`` means that they were read from the package's cache of such scores.
    """

    dataset: Dataset
    tuning: ScoredRows | None
    held_out: ScoredRows | None
    model: TrainedModel | None = None
    findings: tuple[Finding, ...] = ()
    held_out_from: int | None = None
    is_out_of_fold: bool = False
    is_shipped: bool = False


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


def bins_of(scorecard: Scorecard, dataset: Dataset) -> list[Codes]:
    """For each of the scorecard's columns, the bin of each of the dataset's rows."""

    def read() -> list[Codes]:
        text = {name: _cells(dataset, name) for name in scorecard.names}
        return scorecard.codes(text | banded_numbers(scorecard, dataset))

    return cached(dataset, "bins", scorecard, read, keep=4)


def banded_numbers(scorecard: Scorecard, dataset: Dataset) -> dict[str, Floats]:
    """The numbers in each column that the scorecard cuts into bands."""
    return {n: parse_numbers(_cells(dataset, n), dataset.decimal) for n in scorecard.banded}


def input_cells(policy: PolicyFields, dataset: Dataset) -> dict[str, Any]:
    """The columns that have a profile: the scorecard's and the banded groups, numbers parsed."""
    numeric = (*policy.banded_groups, *(policy.scorecard.banded if policy.scorecard else ()))
    text = {name: _cells(dataset, name) for name in policy.input_columns}
    return text | {n: parse_numbers(_cells(dataset, n), dataset.decimal) for n in numeric}


def _cells(dataset: Dataset, name: str) -> Any:
    return dataset.table[find_column(list(dataset.table.columns), name)]


def transformed(policy: PolicyFields, dataset: Dataset, part: ScoredRows) -> ScoredRows:
    """The same rows, with the scores that the policy's thresholds are on."""
    if policy.scorecard is None:
        return part
    bins = [codes[part.rows] for codes in bins_of(policy.scorecard, dataset)]
    return replace(part, score=policy.transform_binned(part.score, bins))
