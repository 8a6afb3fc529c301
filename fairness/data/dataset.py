"""A table with its roles applied: the rows that every page uses."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from fairness.core.arrays import Codes, Flags, Floats
from fairness.core.evidence.rows import Judged
from fairness.core.finding import Finding
from fairness.core.grouping import Grouping
from fairness.core.levels import Order, word_at
from fairness.core.people import number_people
from fairness.data.dated import Dates
from fairness.data.files.labels import Labels
from fairness.data.ledger import Ledger
from fairness.data.roles import Roles
from fairness.data.sample import Sample
from fairness.wording import Wording


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset:
    """The usable rows of a table, with what the roles say about them.

    ``sample`` holds the rows as an audit sees them. ``table`` has their cells as text, and
    ``row_numbers`` their rows in the file. ``unused`` has the rows that a blank makes unusable,
    with a group of -1 or a score of NaN where that is the blank.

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
    ledger: Ledger
    roles: Roles
    row_numbers: Codes
    decimal: str | None
    sample: Sample
    unused: "Dataset | None" = None
    findings: tuple[Finding, ...] = ()
    score_order: Order = ()
    labels: Mapping[str, Labels] = field(default_factory=dict)
    dates: Dates | None = None
    decision: Flags | None = None
    positive: str = ""

    @property
    def has_outcomes(self) -> bool:
        return bool(self.positive)

    @cached_property
    def outcome(self) -> Flags:
        """Whether each row is a positive. Without outcomes, none is."""
        return np.equal(self.sample.outcome, 1)

    def written(self, score: float) -> str:
        """One of ``score``, or a cutoff on them, in the user's own units or words."""
        if self.score_order:
            return word_at(self.score_order, score, lower_is_positive=self.lower_is_positive)
        return f"{(-score if self.lower_is_positive else score) + 0.0:g}"

    @cached_property
    def person(self) -> Codes | None:
        """Each row's person by the ID column, or None while every row is a person of its own."""
        return None if self.sample.person is None else number_people(self.sample.person)

    @property
    def all_rows(self) -> Sample:
        """The used rows, and then the others."""
        return self.sample + self.unused.sample if self.unused else self.sample

    def person_of(self, rows: Codes | slice) -> Codes | None:
        return None if self.person is None else self.person[rows]

    def judged(self, rows: Codes | slice, weight: Floats | None) -> Judged:
        """Some of the rows, as the metrics take them. ``weight`` is that of those rows."""
        design = weight, self.weight_is_count, self.person_of(rows), self.reported_only
        return Judged(self.outcome[rows], self.group[rows], self.groups, *design)


People = Dataset
