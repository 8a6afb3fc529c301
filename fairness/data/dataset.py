"""A table with its roles applied: the rows that every page uses."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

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
class People:
    """The used rows. ``group`` indexes ``groups``; ``score`` is negated if lower is positive.

    ``baseline`` is the one cutoff in use today, in the same units as ``score``. ``table`` holds
    the cells as text and ``row_numbers`` their rows in the file. ``roles`` has exact column names.
    Scores that are words count as their places in ``score_order``. ``decision`` is who was really
    selected, where that is recorded. ``sample`` is the same rows as an audit sees them, and
    ``unused`` has the table's other rows, with a group of -1 or a score of NaN where it is blank.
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
    unused: "People | None" = None
    findings: tuple[Finding, ...] = ()
    score_order: Order = ()
    labels: Mapping[str, Labels] = field(default_factory=dict)
    dates: Dates | None = None
    decision: Flags | None = None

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


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset(People):
    """People whose outcomes are known, which is what measuring a mistake takes."""

    outcome: Flags
    positive: str

    def judged(self, rows: Codes | slice, weight: Floats | None) -> Judged:
        """Some of these people, as the maths takes them. ``weight`` is that of those rows."""
        design = weight, self.weight_is_count, self.person_of(rows), self.reported_only
        return Judged(self.outcome[rows], self.group[rows], self.groups, *design)
