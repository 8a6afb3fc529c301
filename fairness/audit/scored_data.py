"""A scored dataset and its curves: the slow part, which every goal and policy then shares."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal

import numpy as np

from fairness.arrays import Floats, every_row
from fairness.audit.rare import should_keep_number, with_matched_baseline, without_tiny_constraints
from fairness.audit.settings import Inputs, Settings
from fairness.findings import Finding
from fairness.io.dataset import Dataset, column_reveals
from fairness.io.files.numbers import formatted_examples
from fairness.io.source import File
from fairness.metrics.crossings import Crossing, find_crossings
from fairness.metrics.curves import Curves
from fairness.metrics.cutoffs import is_rare
from fairness.metrics.findings import check_baseline
from fairness.metrics.proxies import proxies_among
from fairness.metrics.verdict import DEFAULT_RATE_RATIO
from fairness.models.features import feature_frame
from fairness.models.score import score_dataset, train
from fairness.models.scores import (
    Progress,
    ScoredRows,
    Scores,
    allowed_columns,
    input_cells,
    rows_to_fit,
    transformed,
)
from fairness.policy.goal import Goal
from fairness.policy.metadata import FitMetadata, salt_for, scorecard_profiles
from fairness.policy.policy import Origin, Policy
from fairness.policy.profile import Profile
from fairness.policy.rules import ThresholdRule
from fairness.runtime import cached, each_of
from fairness.solve.search import FrontierPoint, frontier
from fairness.solve.solve import Solution, solve
from fairness.version import VERSION

RowSet = Literal["all", "held_out", "tuning"]


@dataclass(frozen=True, eq=False)
class ScoredData:
    """A scored dataset, the ROC curves of its tuning and held-out rows, and cached solutions."""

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

    def part(self, rows: RowSet) -> ScoredRows:
        """The requested rows with their scores. If there are none, the split's other side."""
        dataset, tuning, held_out = self.dataset, self.scores.tuning, self.scores.held_out
        if rows != "all" or not (tuning and held_out):
            return (tuning if rows == "tuning" else held_out) or self.rows
        score = dataset.score
        if score is None:
            score = np.full(len(dataset.group), np.nan)
            score[tuning.rows], score[held_out.rows] = tuning.score, held_out.score
        return ScoredRows(every_row(len(score)), score, dataset.weight)

    @cached_property
    def unused_scores(self) -> Floats:
        """The scores of rows left out of the dataset, from the model if one was trained."""
        unused, model = self.dataset.unused, self.scores.model
        assert unused is not None
        if model is None:
            assert unused.score is not None
            return unused.score
        return model.scores(
            feature_frame(unused.table, model.features, model.numeric, unused.decimal)
        )

    def known_scores(self) -> Floats:
        """The scores of all the rows, and those that the unused rows have."""
        scores = self.part("all").score
        if not self.dataset.unused:
            return scores
        return np.append(scores, self.unused_scores[np.isfinite(self.unused_scores)])

    def distinct_scores(self, policy: Policy | None = None) -> Floats:
        """The sorted values of the score that a policy cuts, in tuning and held-out rows alike."""
        adjusting = policy if policy and policy.transforms_score else None

        def find() -> Floats:
            cut = adjusting and transformed(adjusting, self.dataset, self.part("all"))
            scores = cut.score if cut else self.known_scores()
            return np.unique(scores[np.isfinite(scores)])

        return cached(self, "distinct", adjusting and adjusting.scorecard, find, keep=2)

    def has_model(self, fingerprint: str | None) -> bool:
        """Whether the scores are from the model that has this fingerprint.

        A fingerprint can differ by machine and by scikit-learn's version. So in place of the model
        that ships, one that is trained on this machine is tried too.
        """
        model, training = self.scores.model, self.inputs.training
        if model and not model.has_fingerprint(fingerprint) and self.scores.is_shipped:
            model = cached(
                self, "trained", None, lambda: train(self.dataset, training).model, keep=1
            )
        return model is not None and model.has_fingerprint(fingerprint)

    @cached_property
    def baseline(self) -> Policy:
        """The one shared cutoff in use today."""
        return self.complete(Policy(everyone=ThresholdRule.at(self.dataset.baseline)))

    @cached_property
    def is_baseline_a_guess(self) -> bool:
        """Whether the user's own scores allow several cutoffs, and none was named."""
        score = self.dataset.score
        if score is None or self.dataset.roles.baseline is not None:
            return False
        return bool(((score > score.min()) & (score < score.max())).any())

    @cached_property
    def keeps_number(self) -> bool:
        """Whether the default goal selects as many people as today's cutoff does."""
        return self.tuning is not None and should_keep_number(self.dataset, self.tuning)

    def settled(self, settings: Settings) -> Settings:
        """The settings, with a selection rate that was left to the default filled in.

        Unequal costs already say how many to select. A capacity under today's number is filled.
        """
        if not settings.number_is_default:
            return settings
        goal = replace(settings.goal, selection_rate=None)
        if not goal.is_priced and settings.chosen_by != "file" and self.keeps_number:
            assert self.curves.baseline is not None
            fits = self.curves.baseline.selection_rate <= (goal.capacity or 1)
            goal = replace(goal, selection_rate="today" if fits else goal.capacity)
        return replace(settings, goal=goal, number_is_default=False)

    def _curves_to_solve(self, goal: Goal) -> tuple[Curves, tuple[Finding, ...]]:
        if (
            goal.selection_rate
            and goal.constrained_rates
            and not goal.method_info.adjusts
            and is_rare(self.curves)
        ):
            return without_tiny_constraints(self.curves)
        return self.curves, ()

    def solve(self, goal: Goal, max_rate_ratio: float | None = DEFAULT_RATE_RATIO) -> Solution:
        """The best policy for a goal, cached. Only the adjusted method uses ``goal.adjust``."""
        names = allowed_columns(self.dataset, goal.adjust) if goal.method_info.adjusts else ()
        rising, falling = (
            allowed_columns(self.dataset, each) if names else ()
            for each in (goal.rising, goal.falling)
        )
        goal, part = replace(goal, adjust=names, rising=rising, falling=falling), self.scores.tuning

        def find() -> Solution:
            check_baseline(self.curves, goal)
            rows = rows_to_fit(self.dataset, part, names) if part and names else None
            curves, notes = self._curves_to_solve(goal)
            found = solve(curves, goal, rows=rows, max_rate_ratio=max_rate_ratio)
            return replace(found, findings=(*found.findings, *notes))

        return cached(self, "solution", (goal, max_rate_ratio), find, keep=64)

    def curves_of(self, rows: RowSet) -> Curves:
        if rows == "all" and self.tuning and self.held_out:
            return cached(self, "all", None, lambda: self.part(rows).curves(self.dataset), keep=1)
        return (self.tuning if rows == "tuning" else self.held_out) or self.curves

    def curves_under(self, policy: Policy, rows: RowSet = "tuning") -> Curves:
        """The curves of the score that the policy thresholds, after any scorecard's adjustments."""
        plain = self.curves_of(rows)
        if not policy.transforms_score:
            return plain

        def count() -> Curves:
            curves = transformed(policy, self.dataset, self.part(rows)).curves(self.dataset)
            return replace(curves, baseline=plain.baseline)

        return cached(self.scores, "adjusted", (policy.scorecard, rows), count, keep=4)

    def frontier(self, goal: Goal) -> tuple[FrontierPoint, ...]:
        curves, _ = self._curves_to_solve(goal)
        return cached(self, "frontier", goal, partial(frontier, curves, goal), keep=8)

    def crossings(self, goal: Goal) -> tuple[Crossing, ...]:
        """The points where the groups' ROC curves cross, evaluated with the goal's error costs."""
        costs = Goal(fp_cost=goal.fp_cost, fn_cost=goal.fn_cost)
        return cached(self, "crossings", costs, partial(find_crossings, self.curves, costs), keep=4)

    @cached_property
    def salt(self) -> str:
        """The user's salt, or else one that follows from the rows and from what is decided."""
        training, dataset, part = self.inputs.training, self.dataset, self.rows
        if training.salt is not None:
            return training.salt
        names = training.seed, dataset.roles.outcome, dataset.score_column
        counted = part.score if part.weight is None else part.score.clip(-1e99, 1e99) * part.weight
        return salt_for(dataset.outcome[part.rows], counted, *names)

    def _fit_metadata(self, policy: Policy) -> FitMetadata:
        dataset, part = self.dataset, self.rows
        counts = part.weight if dataset.weight_is_count else None
        cells = {name: each.take(part.rows) for name, each in input_cells(policy, dataset).items()}
        profiles = scorecard_profiles(policy.scorecard, cells, counts)
        for (
            name
        ) in policy.banded_groups:  # a blank there is an unknown group, which has no decision
            profiles[name] = replace(Profile.of_numbers(cells[name], counts), blank=None)
        numeric = [dataset.score_column, *(c.name for c in dataset.grouping.columns if c.edges)]
        numeric += policy.scorecard.banded if policy.scorecard else ()
        examples = formatted_examples(dataset.table, numeric, dataset.decimal)
        return FitMetadata(
            Profile.of_scores(-part.score if dataset.lower_is_positive else part.score, counts),
            dataset.roles.outcome,
            dataset.positive,
            dataset.wording.selected_is_good,
            tuple(name for name in dataset.groups if name in dataset.reported_only),
            {name: re.sub(r"\d", "9", cell) for name, cell in examples.items()},
            profiles,
            proxies_among({name: column_reveals(dataset, name) for name in policy.input_columns}),
        )

    def complete(self, policy: Policy) -> Policy:
        """Add the metadata that a policy needs to be applied and audited on other data."""
        dataset, model = self.dataset, self.scores.model
        policy = replace(policy, grouping=dataset.grouping)
        read = policy.banded_groups, policy.input_columns
        basis = cached(self, "basis", read, partial(self._fit_metadata, policy), keep=4)
        return replace(
            policy,
            basis=basis,
            id_column=dataset.roles.id or None,
            score_column=dataset.score_column,
            lower_is_positive=dataset.lower_is_positive,
            score_order=dataset.score_order,
            salt=self.salt,
            origin=Origin(
                dataset.name, dataset.sha256, VERSION, model.fingerprint if model else None
            ),
        )


def build_scored_data(
    inputs: Inputs, dataset: Dataset, *, audit: bool = False, progress: Progress | None = None
) -> ScoredData:
    """Split and score a dataset, and count its curves."""
    scores = score_dataset(dataset, inputs.training, audit=audit, progress=progress)
    tuning, held_out = _counted(scores)
    # Bundled and simulated data keep their cutoff, which links to them leave unsaid.
    if tuning and isinstance(inputs.source, File):
        scores = replace(scores, dataset=with_matched_baseline(scores.dataset, tuning))
    return ScoredData(inputs, scores, *_with_baseline(scores.dataset, (tuning, held_out)))


def part_curves(scores: Scores) -> tuple[Curves | None, Curves | None]:
    """The curves of the tuning rows and of the held-out rows, with the baseline."""
    return _with_baseline(scores.dataset, _counted(scores))


def _counted(scores: Scores) -> Iterable[Curves | None]:
    dataset, parts = scores.dataset, (scores.tuning, scores.held_out)
    return each_of(parts, lambda part: part.curves(dataset) if part else None, len(dataset.group))


def _with_baseline(
    dataset: Dataset, parts: Iterable[Curves | None]
) -> tuple[Curves | None, Curves | None]:
    today = dataset.baseline, dataset.wording.selected_is_good
    tuning, held_out = (each.with_baseline(*today) if each else None for each in parts)
    return tuning, held_out
