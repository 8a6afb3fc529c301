"""A record of decisions: everyone who was decided, with or without a score or an outcome."""

from dataclasses import dataclass, replace

import numpy as np

from fairness.core.arrays import Codes, Flags, Floats
from fairness.core.precision import reaches
from fairness.core.rules import Rules
from fairness.data.audited import positive_for
from fairness.data.build import build_people
from fairness.data.dataset import Dataset, People, person_by_id
from fairness.data.dated import Dates, dates_of
from fairness.data.decision import read_decision
from fairness.data.exact_roles import exact_roles
from fairness.data.files.table import Table
from fairness.data.load import build_dataset
from fairness.data.partitions import Partition, in_combinations, partitions_of
from fairness.data.roles import Roles
from fairness.data.rows import Rows


@dataclass(frozen=True, eq=False)
class Decided:
    """Every row with a decision. One whose race is unknown still counts in the table by sex.

    ``median`` is set where being above it stands in for a decision. Like a ``score``, it is
    negated if lower is positive, and the ``tied`` rows have it. ``lost_weight`` and ``lost_dates``
    are of the other rows.
    """

    selected: Flags
    weight: Floats | None
    person: Codes | None
    partitions: tuple[Partition, ...]
    median: float | None
    dates: Dates | None = None
    lost_weight: Floats | None = None
    lost_dates: Dates | None = None
    tied: Flags | None = None


@dataclass(frozen=True, eq=False)
class Record:
    """The rows that each question can use. All but ``decided`` need every group column.

    ``people`` always have a ``decision``. ``dataset`` are those of them with an outcome, and
    ``scored`` those with a score beside their recorded decision.
    """

    decided: Decided
    people: People
    dataset: Dataset | None
    scored: People | None
    selected_words: str  # completes "people who ...", for recorded decisions

    def places(self, some: People) -> Codes:
        """Where the rows of ``dataset`` or ``scored`` are among ``people``."""
        return np.searchsorted(self.people.row_numbers, some.row_numbers)


def build_record(table: Table, roles: Roles, policy: Rules | None = None) -> Record:
    """A missing score or outcome keeps nobody with a decision out of the selection rates."""
    if not roles.outcome and roles.selected_value is None:
        roles = replace(roles, positive=None, selected_value=roles.positive)
    asked = exact_roles(table, roles, policy)
    roles = in_combinations(table, asked)
    if asked.decision is None:
        return _by_score(table, asked, build_people(table, roles))
    rows = Rows(table)
    weight = rows.weights(roles)
    decision = read_decision(table, asked.decision, asked.selected_value)
    rows.drop(decision.unusable)
    unscored = roles.without_score()
    if roles.outcome:
        unscored = replace(unscored, positive=positive_for(policy, roles, table))
    people = build_people(table, replace(unscored, outcome=""))
    return Record(
        _decided(rows, asked, decision.is_positive, weight),
        replace(people, roles=asked, findings=(*people.findings, *decision.findings)),
        build_dataset(table, unscored) if roles.outcome else None,
        build_people(table, replace(roles, outcome=""), policy) if roles.score else None,
        decision.positive,
    )


def _by_score(table: Table, roles: Roles, people: People) -> Record:
    """Selected is at the cutoff or beyond it. With none given, it is above everyone's median."""
    rows = Rows(table)
    score, weight = rows.scores(roles), rows.weights(roles)
    assert score is not None
    score = -score if roles.lower_is_positive else score
    median = None
    if roles.baseline is None:
        median = _median(score[rows.used], None if weight is None else weight[rows.used])
    selected = reaches(score, people.baseline) if median is None else score > median
    theirs = selected[np.searchsorted(table.row_numbers, people.row_numbers)]
    tied = None if median is None else score[rows.used] == median
    decided = replace(_decided(rows, roles, selected, weight), median=median, tied=tied)
    return Record(decided, replace(people, decision=theirs, roles=roles), None, None, "")


def _decided(rows: Rows, roles: Roles, selected: Flags, weight: Floats | None) -> Decided:
    used, frame, dates = rows.used, rows.table.frame, dates_of(rows.table, roles)
    return Decided(
        selected[used],
        None if weight is None else weight[used],
        None if roles.id is None else person_by_id(frame[roles.id][used]),
        partitions_of(rows.table, roles, used),
        None,
        dates and dates.of(used),
        None if weight is None else weight[~used],
        dates and dates.of(~used),
    )


def _median(score: Floats, weight: Floats | None) -> float:
    if weight is None:
        return float(np.median(score))
    return float(np.quantile(score, 0.5, weights=weight, method="inverted_cdf"))
