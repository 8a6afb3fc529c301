"""A table with its roles applied: the rows that every page uses."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import pandas as pd

from fairness.arrays import Codes, Flags, Floats, look_up, sample_rows
from fairness.findings import Finding
from fairness.io.files.cells import holds_numbers, parse_numbers
from fairness.io.files.labels import ValueLabels
from fairness.io.roles import Roles
from fairness.io.row_counts import RowCounts
from fairness.metrics.periods import Dates
from fairness.metrics.proxies import reveals_group
from fairness.metrics.sample import Sample
from fairness.metrics.sampling import number_people
from fairness.policy.grouping import Grouping
from fairness.policy.levels import Order, word_at
from fairness.policy.precision import in_full
from fairness.runtime import cached
from fairness.wording import Wording

_BY_ROW = ("group", "score", "weight", "row_numbers", "decision")


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset:
    """The usable rows of a table, with what the roles say about them.

    ``sample`` holds the rows as an audit sees them. ``table`` has their cells as text, and
    ``row_numbers`` their rows in the file; ``io/load.py`` says which columns a file's table may
    lack. ``unused`` has the rows that a blank makes unusable, with a group of -1 or a score of NaN
    where that is the blank.

    ``group`` indexes ``groups``. ``score`` is negated if lower is positive, and a score that is a
    word counts as its place in ``score_order``. ``baseline``, the cutoff in use today, is in the
    same units. ``positive`` is the outcome's positive value, or empty if there is no outcome.
    ``decision`` is who was really selected, where that is recorded.
    """

    name: str
    sha256: str
    table: pd.DataFrame
    group: Codes
    groups: tuple[str, ...]
    grouping: Grouping
    reported_only: frozenset[str]
    score: Floats | None
    score_column: str | None
    lower_is_positive: bool
    baseline: float
    weight: Floats | None
    weight_is_count: bool
    wording: Wording
    row_counts: RowCounts
    roles: Roles
    row_numbers: Codes
    decimal: str | None
    sample: Sample
    unused: "Dataset | None" = None
    findings: tuple[Finding, ...] = ()
    score_order: Order = ()
    labels: Mapping[str, ValueLabels] = field(default_factory=dict)
    dates: Dates | None = None
    decision: Flags | None = None
    positive: str = ""

    @property
    def has_survey_weights(self) -> bool:
        return self.weight is not None and not self.weight_is_count

    @property
    def has_outcomes(self) -> bool:
        return bool(self.positive)

    @property
    def outcome(self) -> Flags:
        """Whether each row is a positive. Without outcomes, none is."""
        return self.sample.outcome

    def written(self, score: float) -> str:
        """One of ``score``, or a cutoff on them, in the user's own units or words."""
        if self.score_order:
            return word_at(self.score_order, score, lower_is_positive=self.lower_is_positive)
        return in_full(-score if self.lower_is_positive else score)

    @cached_property
    def person(self) -> Codes | None:
        """Each row's person by the ID column, or None while every row is a person of its own."""
        return None if self.sample.person is None else number_people(self.sample.person)

    @property
    def all_rows(self) -> Sample:
        """The used rows, and then the others."""
        return self.sample + self.unused.sample if self.unused else self.sample

    def take(self, rows: Flags) -> Self:
        """Only these rows, in the same groups."""
        arrays = {name: each[rows] for name in _BY_ROW if (each := getattr(self, name)) is not None}
        table, sample = self.table[rows].reset_index(drop=True), self.sample.take(rows)
        return replace(self, table=table, sample=sample, dates=sample.dates, **arrays)

    def person_of(self, rows: Codes | slice) -> Codes | None:
        return None if self.person is None else self.person[rows]

    def judged(self, rows: Codes, weight: Floats | None) -> Sample:
        """Some of the rows, in the dataset's own groups. ``weight`` is that of those rows."""
        design = weight, self.weight_is_count, self.person_of(rows), self.reported_only
        outcome, group = look_up(self.outcome, rows), look_up(self.group, rows)
        sample = Sample.of(outcome, group, self.groups, *design)
        return replace(sample, rows=rows)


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
