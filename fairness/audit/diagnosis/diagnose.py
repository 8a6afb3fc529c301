"""Who bears an analysis's mistakes, and what its gap goes with."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fairness.arrays import Floats
from fairness.audit.analysis import Analysis, analyse
from fairness.audit.audit import Audit, audit_policy
from fairness.audit.chances import chances
from fairness.audit.controlled import Controlled, control, judged_cases, judged_people
from fairness.audit.diagnosis.candidates import columns_of
from fairness.audit.diagnosis.column import Column
from fairness.audit.diagnosis.segments import (
    Segment,
    find_segments,
    halves_of,
    is_alike,
    measure_again,
    restates,
)
from fairness.audit.diagnosis.within import (
    Change,
    Compared,
    Gap,
    compared_groups,
    confirmed_change,
    counted_groups,
    decided_rows,
    gap_rates,
    gap_within,
)
from fairness.audit.settings import Inputs, Settings
from fairness.io.dataset import Dataset
from fairness.metrics.evaluation import spread
from fairness.metrics.measures import MISTAKES, READ_AS
from fairness.metrics.sample import Sample
from fairness.models.scores import Progress
from fairness.policy.policy import Policy
from fairness.runtime import cached


@dataclass(frozen=True, eq=False)
class ColumnGap:
    """The gap among people who share a column's value: None if the groups overlap too little.

    ``change`` is set only where it is confirmed that this gap differs from everyone's.
    """

    column: Column
    reveals_group: float
    gap: Gap | None
    overlap: float
    change: Change | None


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """The confirmed ``segments``, and the ``columns`` with the least gap left first.

    ``earlier`` are the other segments that stand out under today's cutoff, as they fare now.
    ``gap`` is everyone's, over the criterion's ``measures`` on which groups can be ``compared``.
    ``controlled`` is the gap within all the columns that the user named, together.
    """

    dataset: Dataset
    cases: Sample
    spares_held_out: bool
    confirming_people: float
    measures: tuple[str, ...]
    compared: Compared
    gap: Gap | None
    columns: tuple[ColumnGap, ...]
    left_out: dict[str, str]
    segments: tuple[Segment, ...]
    earlier: tuple[Segment, ...] = ()
    controlled: Controlled | None = None

    @property
    def gap_of_all(self) -> float:
        """The gap as an audit measures it: also for groups too small to be ``compared``."""
        members = (self.cases.group == code for code in counted_groups(self.dataset))
        groups = [self.cases.take(rows).confusion for rows in members if rows.any()]
        return max(spread(groups, measure) or 0.0 for measure in self.measures)


def diagnose(audit: Audit, *, progress: Progress | None = None) -> Diagnosis:
    """Find who bears the mistakes, and which columns the gap goes with.

    Only the tuning rows are read, so that the held-out rows can still judge what you do about the
    result. An audit has no tuning rows, and all of its rows are read.

    Parameters
    ----------
    audit : Audit
        All the other columns of its table are examined, apart from IDs and copies of the score.
        Where mistakes cannot be measured, the diagnosis is of the selection rate instead.
    progress : callable, optional
        Called with the share of the work that is done, and a few words.

    Returns
    -------
    Diagnosis

    Examples
    --------
    >>> from fairness.audit.pipeline import examine
    >>> from fairness.audit.settings import Inputs, Settings
    >>> found = diagnose(examine(Settings(Inputs.bundled("compas"))))
    >>> sorted(each.column.name for each in found.columns)
    ['age', 'sex']
    """
    found = _diagnose_audit(audit, progress or (lambda share, doing: None))
    return replace(found, controlled=control(found.dataset, found.cases, audit.settings))


def _diagnose_audit(audit: Audit, told: Progress) -> Diagnosis:
    if (analysis := audit.analysis) is None:
        return _diagnose_record(audit, told)
    policy, today = analysis.chosen.policy, analysis.baseline
    if policy == today.policy or not analysis.has_today:
        return _diagnose_policy(analysis, policy, told)
    now = _diagnose_policy(analysis, policy, lambda share, doing: told(share / 2, doing))
    before = _diagnose_policy(analysis, today.policy, lambda s, doing: told((1 + s) / 2, doing))
    return _beside_today(now, before, analysis.settings.inputs)


def harms(dataset: Dataset) -> tuple[str, ...]:
    """The measures that segments are sought for: both mistakes, or the unfavourable decision."""
    if dataset.has_outcomes:
        return MISTAKES
    return ("not_selected",) if dataset.wording.selected_is_good else ("selection_rate",)


def before_solving(audit: Audit) -> Audit:
    """A policy solved on these rows leaves no gap to look into, so this gives today's cutoff."""
    if audit.analysis and audit.settings.is_solved:
        today = replace(audit.settings, choice="baseline")
        return audit_policy(analyse(today, audit.analysis.scored))
    return audit


def _diagnose_policy(analysis: Analysis, policy: Policy, progress: Progress) -> Diagnosis:
    scored, settings = analysis.scored, analysis.settings

    def compute() -> Diagnosis:
        dataset, part = scored.dataset, scored.rows
        cases = decided_rows(dataset, part.rows, chances(policy, dataset, part), part.weight)
        score = np.zeros(len(dataset.group))
        score[part.rows] = part.score
        found = _diagnose_cases(dataset, cases, settings, progress, score[cases.rows])
        return replace(found, spares_held_out=all((scored.tuning, scored.held_out)))

    return cached(scored, "diagnosis", (policy, settings.goal.criterion), compute, keep=4)


def _diagnose_record(audit: Audit, progress: Progress) -> Diagnosis:
    dataset, settings = judged_people(audit), audit.settings

    def compute() -> Diagnosis:
        return _diagnose_cases(dataset, judged_cases(audit), settings, progress)

    key = (settings.goal.criterion, settings.inputs.training.seed)
    return cached(dataset, "diagnosis", key, compute, keep=2)


def _diagnose_cases(
    dataset: Dataset,
    cases: Sample,
    settings: Settings,
    progress: Progress,
    score: Floats | None = None,
) -> Diagnosis:
    columns = columns_of(dataset, settings.inputs, lambda s: progress(s / 2, "Reading the columns"))
    halves = halves_of(cases, settings.inputs.training.seed)
    measures = [READ_AS[rate] for rate in gap_rates(dataset, settings.goal.criterion)]
    compared = compared_groups(cases, counted_groups(dataset), measures)
    plain = gap_within(cases, None, compared)[0] if compared else None

    def measure(done: int, column: Column) -> ColumnGap:
        among = len(columns.others)
        progress(0.5 + 0.1 * done / among, "Comparing like with like")
        gap, overlap = gap_within(cases, column, compared) if plain else (None, 0.0)
        change = None
        if gap and plain:
            change = confirmed_change(gap, plain, column, halves, compared, among)
        return ColumnGap(column, columns.reveals[column.name], gap, overlap, change)

    gaps = [measure(done, column) for done, column in enumerate(columns.others)]
    gaps.sort(key=lambda each: each.gap.size if each.gap else 2 - each.overlap)
    progress(0.6, "Searching for segments")
    segments = _segments(cases, halves, columns.every, harms(dataset), score) if gaps else []
    return Diagnosis(
        dataset,
        cases,
        spares_held_out=False,
        confirming_people=halves[1].people,
        measures=tuple(measures),
        compared=compared,
        gap=plain,
        columns=tuple(gaps),
        left_out=columns.left_out,
        segments=tuple(segments),
    )


def _segments(
    cases: Sample,
    halves: tuple[Sample, Sample],
    columns: Sequence[Column],
    mistakes: Sequence[str],
    score: Floats | None,
) -> list[Segment]:
    """The segments that say more than the score does.

    A column that restates the score by itself, as a recorded decision does, holds nearly all the
    mistakes and so hides any other segment. The search is then made again without it.
    """
    found = find_segments(*halves, columns, mistakes) if columns else []
    echoes = [] if score is None else [s for s in found if restates(s, score, cases, columns)]
    if hiding := {each.where[0].column for each in echoes if len(each.where) == 1}:
        others = [column for column in columns if column.name not in hiding]
        return _segments(cases, halves, others, mistakes, score)
    return [each for each in found if each not in echoes]


def _beside_today(now: Diagnosis, today: Diagnosis, inputs: Inputs) -> Diagnosis:
    """Each segment of either policy under both, which shows harm that has only moved."""
    columns = columns_of(now.dataset, inputs, lambda share: None).every
    before, after = (halves_of(each.cases, inputs.training.seed)[1] for each in (today, now))
    return replace(
        now,
        segments=tuple(
            replace(s, today=measure_again(s, before, columns).rate) for s in now.segments
        ),
        earlier=tuple(
            replace(measure_again(s, after, columns), today=s.rate)
            for s in today.segments
            if not any(is_alike(s, other, after, columns) for other in now.segments)
        ),
    )
