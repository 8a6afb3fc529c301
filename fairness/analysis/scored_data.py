"""A scored dataset and its curves: the slow part, which every goal and policy then shares."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

from fairness.analysis.settings import Inputs
from fairness.core.basis import Basis, ScoreSpread, column_spreads
from fairness.core.cache import cached
from fairness.core.curves.counts import Curves
from fairness.core.curves.crossings import Crossing, find_crossings
from fairness.core.goal import Goal
from fairness.core.limits import check_today
from fairness.core.policy import Origin, Policy
from fairness.core.rules import salt_from_seed
from fairness.core.scorecard.table import Scorecard
from fairness.core.solvers.frontier import FrontierPoint, frontier
from fairness.core.solvers.solve import Solution, solve
from fairness.core.staircase import Staircase
from fairness.data.dataset import Dataset
from fairness.data.files.numbers import dressed_examples
from fairness.scoring.adjusted import adjusted_part, allowed_columns, banded_numbers, rows_to_fit
from fairness.scoring.score import score_dataset
from fairness.scoring.scores import Progress, ScoredRows, Scores
from fairness.version import VERSION


@dataclass(frozen=True, eq=False)
class ScoredData:
    """The curves of the tuning and held-out rows, with the latest answers found on them."""

    inputs: Inputs
    scores: Scores
    tuning: Curves | None
    held_out: Curves | None

    @property
    def dataset(self) -> Dataset:
        return self.scores.dataset

    @property
    def curves(self) -> Curves:
        """The curves to draw: the tuning rows', or in an audit, which has none, all rows'."""
        curves = self.tuning or self.held_out
        assert curves is not None
        return curves

    @property
    def rows(self) -> ScoredRows:
        """The rows behind ``curves``."""
        rows = self.scores.tuning or self.scores.held_out
        assert rows is not None
        return rows

    @property
    def judging_rows(self) -> ScoredRows:
        """The held-out rows or, where there are none, the tuning rows."""
        return (self.held_out and self.scores.held_out) or self.rows

    @cached_property
    def baseline(self) -> Policy:
        """The one shared cutoff in use today."""
        return self.complete(Policy(everyone=Staircase.at(self.dataset.baseline)))

    def solve(self, goal: Goal) -> Solution:
        """A goal keeps its columns for whenever they are wanted, but only one way reads them."""
        names = allowed_columns(self.dataset, goal.adjust) if goal.way.adjusts else ()
        goal, part = replace(goal, adjust=names), self.scores.tuning

        def find() -> Solution:
            check_today(self.curves, goal)
            rows = rows_to_fit(self.dataset, part, names) if part and names else None
            return solve(self.curves, goal, rows=rows)

        return cached(self, "solution", goal, find, keep=64)

    def curves_under(self, policy: Policy, *, held_out: bool = False) -> Curves:
        """The curves of the score that the policy cuts, which a scorecard has adjusted.

        They are those to draw, or with ``held_out`` those of the held-out rows if there are any.
        """
        is_held_out = self.held_out is not None and (held_out or self.tuning is None)
        part = self.scores.held_out if is_held_out else self.scores.tuning
        plain = (self.held_out if is_held_out else None) or self.curves
        if (scorecard := policy.scorecard) is None or part is None:
            return plain

        def count() -> Curves:
            curves = adjusted_part(scorecard, self.dataset, part).curves(self.dataset)
            return replace(curves, today=plain.today)

        return cached(self.scores, "adjusted", (scorecard, is_held_out), count, keep=4)

    def frontier(self, goal: Goal) -> tuple[FrontierPoint, ...]:
        return cached(self, "frontier", goal, partial(frontier, self.curves, goal), keep=8)

    def crossings(self, goal: Goal) -> tuple[Crossing, ...]:
        """Every crossing, priced at the goal's costs."""
        costs = Goal(fp_cost=goal.fp_cost, fn_cost=goal.fn_cost)
        return cached(self, "crossings", costs, partial(find_crossings, self.curves, costs), keep=4)

    @cached_property
    def _basis(self) -> Basis:
        dataset = self.dataset
        banded = [column.name for column in dataset.grouping.columns if column.edges]
        return Basis(
            ScoreSpread.of(self.curves, lower_is_positive=dataset.lower_is_positive),
            dataset.roles.outcome,
            dataset.positive,
            dataset.wording.selected_is_good,
            tuple(name for name in dataset.groups if name in dataset.reported_only),
            dressed_examples(dataset.table, [dataset.score_column, *banded], dataset.decimal),
        )

    def _basis_with(self, scorecard: Scorecard) -> Basis:
        dataset, part = self.dataset, self.rows
        written = dressed_examples(dataset.table, scorecard.banded, dataset.decimal)
        numbers = {n: each[part.rows] for n, each in banded_numbers(scorecard, dataset).items()}
        return replace(
            self._basis, written={**self._basis.written, **written}, columns=column_spreads(numbers)
        )

    def complete(self, policy: Policy) -> Policy:
        """Add to bare staircases all that running and judging them elsewhere needs."""
        dataset, model = self.dataset, self.scores.model
        basis = self._basis
        if (scorecard := policy.scorecard) and scorecard.banded:
            find = partial(self._basis_with, scorecard)
            basis = cached(self, "basis", scorecard.banded, find, keep=4)
        return replace(
            policy,
            basis=basis,
            grouping=dataset.grouping,
            score_column=dataset.score_column,
            lower_is_positive=dataset.lower_is_positive,
            score_order=dataset.score_order,
            salt=salt_from_seed(self.inputs.training.seed),
            origin=Origin(
                dataset.name, dataset.sha256, VERSION, model.fingerprint if model else None
            ),
        )


def build_scored_data(
    inputs: Inputs, dataset: Dataset, *, audit: bool = False, progress: Progress | None = None
) -> ScoredData:
    """Split and score a dataset, and count its curves."""
    scores = score_dataset(dataset, inputs.training, audit=audit, progress=progress)
    today = scores.dataset.baseline, scores.dataset.wording.selected_is_good
    tuning, held_out = (
        None if part is None else part.curves(scores.dataset).with_today(*today)
        for part in (scores.tuning, scores.held_out)
    )
    return ScoredData(inputs, scores, tuning, held_out)
