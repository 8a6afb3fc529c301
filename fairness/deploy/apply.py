"""Applying a policy, and its model if it has one, to a file of people."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from fairness.core.arrays import Flags, Floats
from fairness.core.decisions import EXAMPLES, Decisions, decide_rows, describe_faults
from fairness.core.finding import Finding, in_order
from fairness.core.phrases import listing
from fairness.core.policy import Policy
from fairness.core.reasons import reasons
from fairness.core.scorecard.table import unlisted_findings
from fairness.data.files.cells import key, value_key
from fairness.data.files.labels import Labels
from fairness.data.files.numbers import NumberColumn
from fairness.data.files.opened import Batch
from fairness.deploy.batches import PeopleFile
from fairness.deploy.checks import BandCheck, FeatureCheck, LotteryCheck, ScoreCheck
from fairness.deploy.columns import (
    MODEL_SCORE,
    Columns,
    adjust_columns,
    group_columns,
    grouping_of,
    id_column,
    score_column,
    stand_in_findings,
)
from fairness.deploy.model_file import model_scores
from fairness.errors import InputError
from fairness.scoring.scores import TrainedModel


@dataclass
class Tally:
    """What has become of the rows so far."""

    rows: int = 0
    selected: int = 0
    by_lottery: int = 0
    undecided: Counter[str] = field(default_factory=Counter)

    def add(self, decisions: Decisions) -> None:
        self.rows += len(decisions.decision)
        self.selected += int((decisions.decision == 1).sum())
        self.by_lottery += int(np.isfinite(decisions.draw).sum())
        self.undecided.update({why: int(rows.sum()) for why, rows in decisions.faults.items()})


class Run:
    """One pass over a file. Iterating gives each batch with the columns to add to it.

    Some faults show only in a whole column, so no batch is final until the pass has ended. Then
    ``findings`` has what the user should know.
    """

    def __init__(
        self,
        policy: Policy,
        people: PeopleFile,
        columns: Columns,
        *,
        model: TrainedModel | None = None,
        leave_undecided: bool = False,
        explain: bool = False,
    ) -> None:
        if model and columns.score is not None:
            raise InputError("Give a model file or a score column, not both.")
        self.people = people
        self.tally = Tally()
        self.share_done = 0.0
        self.findings: tuple[Finding, ...] = ()
        self._policy = policy
        self._leave_undecided = leave_undecided
        self._scorer = model or people.column(_needed_score(policy, columns), "score")
        self._groups = [people.column(name, "group") for name in group_columns(policy, columns)]
        person = id_column(policy, columns)
        self._id = None if person is None else people.column(person, "id")
        self._features = {f: people.column(f, None) for f in (model.features if model else ())}
        self._adjust = {name: people.column(name, None) for name in adjust_columns(policy)}
        self._unlisted: Counter[str] = Counter()
        self._number_columns: dict[str, NumberColumn] = {}
        self._not_people: list[str] = []
        self._score_check, self._feature_check = ScoreCheck(policy), FeatureCheck(model)
        banded = policy.scorecard.banded if policy.scorecard else ()
        self._column_checks = {name: ScoreCheck(policy, name) for name in banded}
        self._band_checks: dict[str, BandCheck] = {}
        self._lottery_check = LotteryCheck(people, self._id) if self._id else None
        added = [MODEL_SCORE] * bool(model) + ["chance", "decision"]
        added += ["undecided"] * leave_undecided + ["reason"] * explain
        self._added = {role: columns.prefix + role for role in added}
        self._check_added_names()

    def __iter__(self) -> Iterator[tuple[Batch, pd.DataFrame]]:
        for batch in self.people.batches:
            self.share_done = min(batch.cells.index[-1] / max(self.people.last_row, 1), 1.0)
            yield batch, self._decide(batch)
        if not self.tally.rows:
            raise InputError("The file has no rows under its header, so there is nobody to decide.")
        for column in self._number_columns.values():
            column.check()
        self.findings = in_order(self._findings())

    @property
    def deciding_columns(self) -> list[int]:
        """The positions in the output of the ID, the groups, the score and what was added."""
        names = self.people.layout.names
        used = (self._id, *self._groups, *self._adjust.values(), self._scorer)
        read = [names.index(name) for name in dict.fromkeys(used) if name in names]
        return [*read, *range(len(names), len(names) + len(self._added))]

    def _check_added_names(self) -> None:
        added = set(map(key, self._added.values()))
        if taken := [name for name in self.people.header if key(name) in added]:
            raise InputError(
                f"The file already has {listing(taken)}, and its columns are never replaced. "
                "Give the added columns a prefix, such as new_.",
                setting="prefix",
            )

    def _decide(self, batch: Batch) -> pd.DataFrame:
        cells, given = batch.cells, self._scores(batch)
        ids = None if self._id is None else cells[self._id]
        adjust = self._adjust_cells(batch)
        decisions = decide_rows(self._policy, given, self._group_cells(batch), ids, adjust)
        scores = decisions.score
        if decisions.faults and not self._leave_undecided:
            raise self._refusal(batch, decisions)
        self.tally.add(decisions)
        if self._policy.scorecard:
            self._unlisted += self._policy.scorecard.unlisted(decisions.bins)
        self._not_people += _not_people(batch)
        self._score_check.add(scores[batch.is_person])
        for name, check in self._column_checks.items():
            check.add(adjust[name][batch.is_person])
        if self._lottery_check and ids is not None:
            self._lottery_check.add(ids, decisions.draw, batch.rounded.get(str(self._id)))
        values: dict[str, Callable[[], Any]] = {
            MODEL_SCORE: lambda: scores,
            "chance": lambda: decisions.chance,
            "decision": lambda: pd.Series(decisions.decision, cells.index, "Int8"),
            "undecided": lambda: _faults(decisions),
            "reason": lambda: pd.array(reasons(self._policy, decisions), dtype="str"),
        }
        return pd.DataFrame(
            {name: values[role]() for role, name in self._added.items()}, cells.index
        )

    def _refusal(self, batch: Batch, decisions: Decisions) -> InputError:
        cells, scorer = batch.cells, self._scorer
        written = cells[scorer].to_numpy() if isinstance(scorer, str) else decisions.score
        faults = describe_faults(self._policy, decisions, written, cells.index.to_numpy())
        remedy = "Correct those rows, or leave them undecided."
        sentences = [faults, *self._causes(batch, decisions), remedy]
        return InputError(" ".join(sentences), setting="leave_undecided")

    def _causes(self, batch: Batch, decisions: Decisions) -> Iterator[str]:
        """Causes that the values themselves do not show."""
        yield from _not_people(batch, np.isnan(decisions.decision))
        if decisions.membership:
            grouping = grouping_of(self._policy)
            known = {tuple(map(value_key, spelling)) for spelling in grouping.group_of}
            unknown = (each for each in decisions.membership.spellings if not grouping.find(each))
            if any(tuple(map(value_key, spelling)) in known for spelling in unknown):
                yield "A spelling differs only in case, spacing, Unicode form or its ending."

    def _findings(self) -> Iterator[Finding]:
        for name in self._column_checks:
            yield from self._number_columns[self._adjust[name]].unread_findings()
        columns: list[ScoreCheck | BandCheck] = [
            *self._column_checks.values(),
            *self._band_checks.values(),
        ]
        for check in (self._score_check, *columns, self._feature_check, self._lottery_check):
            yield from check.findings() if check else ()
        yield from stand_in_findings(self._policy, self._groups, self.people.layout.names)
        yield from unlisted_findings(self._unlisted, self.tally.rows)
        if self._not_people:
            remedy = (
                "Such a row is treated and counted as a person would be. If it is none, remove it."
            )
            yield Finding(
                "not-a-person", " ".join([*self._not_people[:EXAMPLES], remedy]), "warning"
            )
        yield from self.people.findings

    def _numbers(self, batch: Batch, name: str, *, lenient: bool = False) -> Floats:
        """A column's numbers, with the questions and refusals that fitting has."""
        fresh = NumberColumn(
            name, self.people.reading.decimal, lenient=lenient or self._leave_undecided
        )
        column = self._number_columns.setdefault(name, fresh)
        numbers = column.read(batch.cells[name], batch.cells.index.to_numpy(), batch.is_person)
        column.check(finished=False)
        return numbers

    def _scores(self, batch: Batch) -> "Floats | pd.Series[str]":
        if isinstance(self._scorer, str) and self._policy.score_order:
            return self._labels(self._scorer).worded(batch.cells[self._scorer])
        if isinstance(self._scorer, str):
            return self._numbers(batch, self._scorer)
        for feature, name in self._features.items():
            numeric = feature in self._scorer.numeric
            numbers = self._numbers(batch, name, lenient=True) if numeric else None
            self._feature_check.add(feature, batch.cells[name], numbers)
        return model_scores(self._scorer, batch.cells, self.people.reading.decimal)

    def _adjust_cells(self, batch: Batch) -> dict[str, Any]:
        """The scorecard's columns, under its names for them and with banded ones as numbers."""
        cells: dict[str, Any] = {}
        for each in self._policy.scorecard.columns if self._policy.scorecard else ():
            name = self._adjust[each.bins.column]
            cells[each.bins.column] = (
                self._numbers(batch, name, lenient=True) if each.bins.edges else batch.cells[name]
            )
        return cells

    def _group_cells(self, batch: Batch) -> pd.DataFrame | None:
        """The group columns, under the policy's names for them and with banded ones as numbers."""
        if not self._groups:
            return None
        found, grouping = {}, grouping_of(self._policy)
        for column, name in zip(grouping.columns, self._groups, strict=True):
            cells = batch.cells[name]
            if column.edges:
                numbers = self._numbers(batch, name)
                self._band_checks.setdefault(name, BandCheck(column)).add(numbers)
                found[column.name] = cells.astype(object).where(np.isnan(numbers), numbers)
            else:
                found[column.name] = self._labels(name).as_known(cells, grouping, column)
        return pd.DataFrame(found)

    def _labels(self, name: str) -> Labels:
        return self.people.layout.labels.get(name, Labels())


def _needed_score(policy: Policy, columns: Columns) -> str:
    name = score_column(policy, columns)
    if name is None:
        raise InputError(
            "The policy belongs to a model that was trained here. Give that model's file, "
            "or name a column that holds its scores.",
            setting=("model_file", "score"),
        )
    return name


def _not_people(batch: Batch, among: Flags | bool = True) -> list[str]:
    found = (
        f"Row {row:,} seems to be {what}, not a person."
        for what, rows in batch.not_people.items()
        for row in batch.cells.index[np.flatnonzero(rows & among)]
    )
    return list(islice(found, EXAMPLES))


def _faults(decisions: Decisions) -> "pd.api.extensions.ExtensionArray":
    faults = np.full(len(decisions.decision), None)
    for fault, rows in decisions.faults.items():
        faults[rows] = fault
    return pd.array(faults, dtype="str")
