"""The chosen policy compared with the baseline, by the chosen groups or by another column."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fairness.audit.analysis import Analysis
from fairness.audit.blanks import with_blanks
from fairness.audit.chances import (
    absent_groups,
    blanks_of,
    evaluate_part,
    follows_curves,
    shifts_by_row,
)
from fairness.audit.scored_data import RowSet
from fairness.audit.settings import TODAY
from fairness.findings import FAR_FROM_BASELINE, Finding, in_order
from fairness.io.bundled import BUNDLED
from fairness.io.dataset import Dataset
from fairness.io.regroup import regroup
from fairness.io.source import Bundled
from fairness.metrics.changes import Shift, levelled_down, shift
from fairness.metrics.curves import Curves
from fairness.metrics.evaluation import Evaluation
from fairness.metrics.measures import MEASURES, harm
from fairness.metrics.small_cells import cell_sizes, suppressed
from fairness.models.scores import ScoredRows
from fairness.policy.policy import Policy
from fairness.runtime import cached
from fairness.wording import Wording, listed_groups, listing


@dataclass(frozen=True, eq=False)
class Review:
    """The baseline (``today``) and the chosen policy, evaluated on the same ``rows``.

    ``today`` is None in an audit of a saved policy, unless the user gave a baseline.
    """

    analysis: Analysis
    rows: RowSet
    today: Evaluation | None
    chosen: Evaluation

    @property
    def wording(self) -> Wording:
        return self.analysis.dataset.wording

    @property
    def is_judged(self) -> bool:
        """Whether these rows give a verdict."""
        return self.chosen.standard is not None

    @property
    def curves(self) -> Curves:
        return self.analysis.scored.curves_of(self.rows)

    @property
    def is_change(self) -> bool:
        """Whether the chosen policy differs from the baseline for any group."""
        today, chosen = self.analysis.baseline.policy, self.analysis.chosen.policy
        if self.today is None:
            return False
        if not follows_curves(chosen, self.analysis.dataset):
            return any(s.newly_selected or s.no_longer_selected for s in self.shifts.values())
        return any(today.rule_of(name) != chosen.rule_of(name) for name in self.chosen.groups)

    @property
    def sides(self) -> dict[str, Evaluation]:
        """The baseline's evaluation and, if it differs, the chosen policy's, by display name."""
        chosen = {self.analysis.settings.policy_name: self.chosen}
        if self.today is None:
            return chosen
        return {TODAY: self.today, **chosen} if self.is_change else {TODAY: self.chosen}

    @property
    def subject(self) -> str:
        """How a sentence names the policy under review."""
        if self.today is None:
            return "this policy"
        return "the chosen policy" if self.is_change else TODAY.lower()

    @cached_property
    def shifts(self) -> dict[str, Shift]:
        today, chosen = self.analysis.baseline.policy, self.analysis.chosen.policy
        if not follows_curves(chosen, self.analysis.dataset):
            scored = self.analysis.scored

            def count() -> dict[str, Shift]:
                return shifts_by_row(today, chosen, scored, scored.part(self.rows))

            return cached(scored, "shifts", (chosen, self.rows), count, keep=8)
        return {
            name: shift(curve, today.rule_of(name), chosen.rule_of(name))
            for name, curve in self.curves.groups.items()
        }

    @property
    def findings(self) -> tuple[Finding, ...]:
        """The analysis's findings and the review's own, warnings first."""
        beside_others = (
            self.rows != "tuning" and self.analysis.scored.tuning and self.analysis.scored.held_out
        )
        findings = (
            replace(f, template="On the tuning rows, " + f.template[0].lower() + f.template[1:])
            if beside_others and f.code in FAR_FROM_BASELINE
            else f
            for f in self.analysis.findings
        )
        own = [*filter(None, (_fitted_to_noise(self.analysis), _levelling_down(self.analysis)))]
        return in_order(each.worded(self.wording) for each in (*own, *findings))


def review_of(analysis: Analysis, rows: RowSet | None = None) -> Review:
    """Review an analysis on these rows or, by default, on those that its verdict is based on."""
    rows = rows or analysis.judged_rows
    chosen = analysis.chosen.on(rows)
    assert chosen is not None
    return Review(analysis, rows, analysis.baseline.on(rows), chosen)


def tuning_review(analysis: Analysis) -> Review:
    """A review that looks at no held-out row, unless the analysis has no others."""
    if analysis.scored.tuning is None:
        return review_of(analysis)
    chosen, baseline = (
        replace(r, held_out=None, all=None) for r in (analysis.chosen, analysis.baseline)
    )
    scored = replace(analysis.scored, held_out=None)
    return review_of(replace(analysis, scored=scored, chosen=chosen, baseline=baseline))


def _fitted_to_noise(analysis: Analysis) -> Finding | None:
    """Warn if a scorecard narrows the gap on the tuning rows but not on the held-out rows."""
    today, chosen = analysis.baseline, analysis.chosen
    if not (chosen.policy.scorecard and chosen.policy.scorecard.columns and chosen.held_out):
        return None
    if not _narrowed(today.tuning, chosen.tuning) or _narrowed(today.held_out, chosen.held_out):
        return None
    return Finding.of(
        "adjustments-do-not-hold",
        "The scorecard narrows the gap on the rows that it was fitted on, but not on the held-out "
        "rows. It may be fitted to noise, or the groups are too small to tell. Do not adopt it "
        "on this evidence.",
        "warning",
    )


def _levelling_down(analysis: Analysis) -> Finding | None:
    review = review_of(analysis, "held_out" if analysis.chosen.held_out else "tuning")
    wording = analysis.dataset.wording
    if review.today is None:
        return None
    is_good = wording.selected_is_good
    narrowed = _narrowed(review.today, review.chosen) or _narrowed(
        analysis.baseline.tuning, analysis.chosen.tuning
    )
    worse_off = levelled_down(review.today.compared, review.chosen.compared, is_good)
    if not (narrowed and worse_off):
        return None
    template = (
        "{opening} In {where}, people who {who} are worse off: more of them are {mistake} than "
        "today."
    )
    if review.is_judged:  # without a verdict it is shown beside the chart, where only two lines fit
        template += " No group has noticeably fewer {mistake}."
    is_everywhere = len(worse_off) == len(review.chosen.compared)
    return Finding.of(
        "levelling-down",
        template,
        "warning",
        opening=_about_the_gap(review),
        where="every group" if is_everywhere else listing(worse_off),
        groups=worse_off,
        who=wording.positive if is_good else wording.negative,
        mistake=MEASURES[harm(is_good)].named(wording),
    )


def _about_the_gap(review: Review) -> str:
    if not review.is_judged:
        return "On these rows the gap narrows only by levelling down."
    if _narrowed(review.today, review.chosen):
        return "The gap narrows only by levelling down."
    return "This is levelling down, and the held-out gap is no smaller than today."


def _narrowed(before: Evaluation | None, after: Evaluation | None) -> bool:
    return bool(before and after and before.gap and (after.gap or 0) < before.gap)


def checked_column(analysis: Analysis, chosen: str | None) -> str | None:
    """The column to cross-check by. "" means none, and None takes a bundled dataset's default."""
    if chosen is not None:
        return chosen or None
    source, used = analysis.settings.inputs.source, analysis.dataset.roles.groups
    choices = BUNDLED[source.name].group_choices.values() if isinstance(source, Bundled) else []
    return next((column for choice in choices for column in choice if column not in used), None)


def cross_check(
    analysis: Analysis, column: str, min_cell: int = 0
) -> tuple[Evaluation, Evaluation]:
    """Evaluate the baseline and the chosen policy with the rows grouped by another column."""
    scored, rows = analysis.scored, analysis.judged_rows
    other, judged = regroup(scored.dataset, column), analysis.chosen.on(rows)
    other = _pooled(other, scored.part(rows), min_cell)
    standard = judged.standard if judged else None
    standard = standard and standard.for_part()
    absent = absent_groups(analysis.chosen.policy, scored.dataset) if standard else []

    def by_column(policy: Policy) -> Evaluation:
        found = evaluate_part(
            policy, scored, scored.part(rows), other, analysis.settings.goal, absent
        )
        if blanks := blanks_of(policy, scored, rows):
            blanks = blanks.without_groups(blanks.partitions[-1].names)
        return with_blanks(replace(found, standard=standard), blanks)

    return by_column(analysis.baseline.policy), by_column(analysis.chosen.policy)


def _pooled(dataset: Dataset, part: ScoredRows, min_cell: int) -> Dataset:
    """The dataset with its small groups joined into one that has at least ``min_cell`` people."""
    judged, names = dataset.judged(part.rows, part.weight), np.array(dataset.groups, dtype=object)
    is_pooled = suppressed(cell_sizes(judged, judged.group, len(names)), min_cell)
    if not is_pooled.any():
        return dataset
    new_code = np.where(is_pooled, (~is_pooled).sum(), np.cumsum(~is_pooled) - 1)
    groups = (*names[~is_pooled], f"{listed_groups(list(names[is_pooled]))}, pooled")
    return replace(dataset, group=new_code[dataset.group], groups=groups)
