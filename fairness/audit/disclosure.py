"""The audit as it may be sent to others: with no outcome or decision of a small group.

The small groups' rows are taken out of every figure, totals included, so that no subtraction gives
them back. Everyone else keeps their scores and their decisions. The verdict is the whole audit's.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from fairness.arrays import Codes, Flags
from fairness.audit.analysis import analyse, given_solution
from fairness.audit.audit import Audit, audit_policy, audit_record
from fairness.audit.scored_data import ScoredData, part_curves
from fairness.audit.settings import Settings
from fairness.findings import DIRECTION_ASSUMED, MISSING_DATA, SMALL_GROUPS, Finding
from fairness.io.checks import check_dataset
from fairness.io.dataset import Dataset
from fairness.io.files.cells import key
from fairness.metrics.sample import UNKNOWN, Sample
from fairness.metrics.small_cells import cell_sizes
from fairness.metrics.verdict import DEFAULT_RATE_RATIO, Verdict
from fairness.models.scores import ScoredRows
from fairness.policy.goal import Goal
from fairness.policy.grouping import NAME_JOINER, Grouping
from fairness.policy.policy import Policy
from fairness.solve.solve import Solution

# Warnings that quote a gap or an impact ratio, which could be a small group's without naming it.
_WITH_A_RATIO = (MISSING_DATA, DIRECTION_ASSUMED, "ties-at-median", "reference-treated-worse")


@dataclass(frozen=True, eq=False)
class Disclosure:
    """``audit`` has the groups that can be shown, or is None if fewer than two can.

    ``pool`` has the decided rows of the ``small`` groups, if together they are enough people.
    """

    audit: Audit | None
    verdict: Verdict | None
    min_cell: int
    small: tuple[str, ...] = ()
    pool: Sample | None = None


def disclose(whole: Audit) -> Disclosure:
    """What a report or a chart may show of an audit, by its ``min_cell`` setting."""
    min_cell = whole.settings.min_cell
    small = _SmallCells.of(whole)
    shown: Audit | None = whole
    pool = None
    if small.names:
        shown = _without(whole, small)
        pool = whole.sample.take(small.rows(whole.sample) & whole.sample.is_decided)
        pool = pool if pool.people >= min_cell else None
    if shown and shown.dataset.dates:
        shown = replace(shown, min_cell=min_cell)
    return Disclosure(shown, whole.verdict, min_cell, small.names, pool)


def _cells(sample: Sample) -> Codes:
    """Each row's group. A row that has only some group columns is in a further cell for those."""
    *columns, combination = sample.partitions
    cell = sample.group.astype(np.int64)
    if columns:
        codes = sample.codes[:, :-1]
        is_partial = (cell == UNKNOWN) & (codes >= 0).any(axis=1) & (codes >= UNKNOWN).all(axis=1)
        shape = [len(column.names) + 1 for column in columns]
        cell[is_partial] = len(combination.names) + np.ravel_multi_index(
            codes[is_partial].T + 1, shape
        )
    return cell


@dataclass(frozen=True)
class _SmallCells:
    cells: tuple[int, ...]
    names: tuple[str, ...]

    @classmethod
    def of(cls, audit: Audit) -> "_SmallCells":
        """The cells with too few people in any set of rows whose figures are published."""
        samples = [audit.dataset.sample, audit.people.sample]
        samples += [audit.sample] if audit.impact else []
        if audit.analysis and audit.rows == "held_out":
            part = audit.analysis.scored.part("held_out")
            samples.append(replace(samples[0].take(part.rows), weight=part.weight))
        names = {}
        for sample in dict.fromkeys(samples):
            cell = _cells(sample)
            sizes = cell_sizes(sample, cell, int(cell.max()) + 1)
            for code in np.flatnonzero((sizes > 0) & (sizes < audit.settings.min_cell)).tolist():
                names[code] = _name(sample, int((cell == code).argmax()))
        return cls(tuple(names), tuple(names.values()))

    def rows(self, sample: Sample) -> Flags:
        return np.isin(_cells(sample), self.cells)

    def unnamed(self, findings: Iterable[Finding]) -> list[Finding]:
        """The findings that are not about a small group."""
        return [each for each in findings if {*self.names}.isdisjoint(each.groups)]


def _name(sample: Sample, row: int) -> str:
    named = zip(sample.partitions, sample.codes[row], strict=True)
    *parts, combination = (each.names[code] if code >= 0 else "blank" for each, code in named)
    return combination if sample.group[row] >= 0 else NAME_JOINER.join(parts)


def _without(whole: Audit, small: _SmallCells) -> Audit | None:
    dataset = _other_rows(whole.dataset, small)
    if len({*dataset.groups} - dataset.reported_only) < 2:
        return None
    settings = _settings_for(whole, dataset)
    # The other findings are worked out again, since their figures would include the small groups.
    own = {*_WITH_A_RATIO, *(each.code for each in whole.dataset.findings + whole.people.findings)}
    notes = [
        finding
        for finding in small.unnamed(whole.findings)
        if finding.blocks and finding.code not in own and not finding.code.startswith("selects-")
    ]
    if whole.verdict != "within" and not whole.dataset.reported_only.issuperset(small.names):
        template = "The verdict also covers groups that are too small to be shown."
        notes.append(Finding.of(SMALL_GROUPS, template, "warning"))
    if analysis := whole.analysis:
        scored = _other_scores(analysis.scored, dataset, small)
        return audit_policy(analyse(settings, scored, audit=not analysis.has_today, notes=notes))
    assert whole.recorded is not None
    record = whole.recorded.record
    kept = ~small.rows(record.sample)
    record = replace(
        record,
        sample=record.sample.take(kept),
        people=_other_rows(record.people, small),
        dataset=record.dataset and dataset,
        scored=record.scored and _other_rows(record.scored, small),
        tied=None if record.tied is None else record.tied[kept],
    )
    return audit_record(settings, record, notes)


def _settings_for(whole: Audit, dataset: Dataset) -> Settings:
    """The same settings, without the rules and references of groups that are gone."""
    settings, sample = whole.settings, dataset.sample
    present = {
        key(partition.names[code])
        for partition, codes in zip(sample.partitions, sample.codes.T, strict=True)
        for code in np.unique(codes[codes >= 0])
    }
    references = tuple(n for n in settings.impact_settings.references if key(n) in present)
    return replace(
        settings,
        choice=_restricted(settings.given, whole.dataset, dataset)
        if settings.given
        else settings.choice,
        impact_settings=replace(settings.impact_settings, references=references),
    )


def _restricted(policy: Policy, whole: Dataset, shown: Dataset) -> Policy:
    """The policy without the small groups' rules, whose cutoffs could be their people's scores."""
    if policy.grouping not in (None, whole.grouping):
        return policy
    rules = {name: rule for name, rule in policy.group_rules.items() if name in shown.groups}
    return replace(policy, group_rules=rules, grouping=policy.grouping and shown.grouping)


def _other_rows(whole: Dataset, small: _SmallCells) -> Dataset:
    """The dataset without the small groups. Its row counts stay, as they tell only of sizes."""
    kept = ~small.rows(whole.sample)
    present = np.unique(whole.group[kept])
    groups = tuple(whole.groups[code] for code in present)
    new_code = np.full(len(whole.groups) + 1, UNKNOWN, dtype=whole.group.dtype)
    new_code[present] = np.arange(len(present))
    grouping = Grouping(whole.grouping.columns, {g: whole.grouping.spellings[g] for g in groups})

    def without_small(part: Dataset) -> Dataset:
        part = part.take(~small.rows(part.sample))
        reported_only = whole.reported_only & {*groups}
        return replace(
            part,
            group=new_code[part.group],
            groups=groups,
            grouping=grouping,
            reported_only=reported_only,
        )

    unused = whole.unused and without_small(whole.unused)
    shown = replace(without_small(whole), unused=unused if unused and len(unused.group) else None)
    if len(groups) < 2:
        return shown
    checked = {finding.code for finding in check_dataset(whole)}
    others = (finding for finding in whole.findings if finding.code not in checked)
    return replace(shown, findings=(*check_dataset(shown), *small.unnamed(others)))


@dataclass(frozen=True, eq=False)
class _ShownScores(ScoredData):
    """Some of the rows. Policies are still those that were solved on the ``whole``."""

    whole: ScoredData

    def solve(self, goal: Goal, max_rate_ratio: float | None = DEFAULT_RATE_RATIO) -> Solution:
        solved = self.whole.solve(goal, max_rate_ratio).policy
        policy = _restricted(solved, self.whole.dataset, self.dataset)
        return given_solution(Settings(self.inputs, goal, policy), self)


def _other_scores(whole: ScoredData, dataset: Dataset, small: _SmallCells) -> ScoredData:
    kept = ~small.rows(whole.dataset.sample)
    new_row = np.cumsum(kept) - 1

    def without_small(part: ScoredRows | None) -> ScoredRows | None:
        if part is None:
            return None
        own = kept[part.rows]
        weight = None if part.weight is None else part.weight[own]
        return ScoredRows(new_row[part.rows[own]], part.score[own], weight)

    scores = replace(
        whole.scores,
        dataset=dataset,
        tuning=without_small(whole.scores.tuning),
        held_out=without_small(whole.scores.held_out),
        findings=tuple(small.unnamed(whole.scores.findings)),
    )
    return _ShownScores(whole.inputs, scores, *part_curves(scores), whole)
