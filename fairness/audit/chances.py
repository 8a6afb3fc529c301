"""A policy's decisions on scored rows. It decides by its own groups, however they are reported."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from fairness.arrays import Codes, Floats, chunks, look_up, rows_of_each
from fairness.audit.scored_data import RowSet, ScoredData
from fairness.io.dataset import Dataset
from fairness.io.files.cells import find_column, parse_numbers
from fairness.io.files.labels import ValueLabels
from fairness.io.policy_roles import policy_columns
from fairness.metrics.changes import Shift, shift_of
from fairness.metrics.evaluation import Evaluation
from fairness.metrics.sample import NOT_IN_YET, Sample
from fairness.models.scores import ScoredRows, transformed
from fairness.policy.decisions import find_groups, group_codes
from fairness.policy.goal import Goal
from fairness.policy.policy import Policy
from fairness.runtime import cached


def follows_curves(policy: Policy, dataset: Dataset) -> bool:
    """Whether the dataset's curves suffice to evaluate the policy: same score, same groups."""
    if policy.transforms_score:
        return False
    return not policy.uses_group or policy.grouping in (None, dataset.grouping)


def chances(policy: Policy, dataset: Dataset, part: ScoredRows) -> Floats:
    """Each row's chance of selection, in a dataset that need not have outcomes."""
    part = transformed(policy, dataset, part)
    if policy.everyone is not None:
        return policy.everyone.chance(part.score)
    codes, names = own_groups(policy, dataset)
    chance = np.zeros(len(part.rows))
    for name, rows in zip(names, rows_of_each(look_up(codes, part.rows), len(names)), strict=True):
        rule = policy.rule_of(name)
        for some in (rows[chunk].astype(np.intp) for chunk in chunks(len(rows))):
            chance[some] = rule.chance(part.score[some])
    return chance


def own_groups(policy: Policy, dataset: Dataset) -> tuple[Codes, tuple[str, ...]]:
    """Each row's group as the policy reads it in production. An unknown one is refused."""
    if follows_curves(policy, dataset):
        return dataset.group, dataset.groups

    def read() -> tuple[Codes, tuple[str, ...]]:
        return group_codes(policy, _group_cells(policy, dataset))

    return cached(
        dataset, "own groups", repr((policy.grouping, list(policy.group_rules))), read, keep=1
    )


def _group_cells(policy: Policy, dataset: Dataset) -> pd.DataFrame:
    assert policy.grouping is not None
    cells = {}
    for name, column in zip(policy_columns(policy), policy.grouping.columns, strict=True):
        found = find_column(list(dataset.table.columns), name)
        text, labels = dataset.table[found], dataset.labels.get(found, ValueLabels())
        known = labels.for_grouping(text, policy.grouping, column)
        cells[name] = parse_numbers(text, dataset.decimal) if column.edges else known
    return pd.DataFrame(cells)


def decided_sample(policy: Policy, scored: ScoredData, rows: RowSet) -> Sample:
    """The rows with the policy's chances, followed by their share of the rows with blanks."""

    def decided(part: ScoredRows) -> Sample:
        sample = scored.dataset.sample
        sample = sample if len(part.rows) == len(sample) else sample.take(part.rows)
        return replace(sample, weight=part.weight).decided(chances(policy, scored.dataset, part))

    sample, tuning, dates = decided(scored.part(rows)), scored.scores.tuning, scored.dataset.dates
    if rows == "held_out" and scored.scores.held_out_from is not None and tuning and dates:
        undated = np.flatnonzero(dates.undated[tuning.rows])
        weight = None if tuning.weight is None else tuning.weight[undated]
        sample += decided(
            ScoredRows(tuning.rows[undated], tuning.score[undated], weight)
        ).optional()
    blanks = blanks_of(policy, scored, rows)
    if blanks and sample.weight is None and blanks.weight is not None:
        sample = sample.scaled(1)
    return sample + blanks if blanks else sample


def blanks_of(policy: Policy, scored: ScoredData, rows: RowSet) -> Sample | None:
    """The rows with blanks that a verdict on ``rows`` must allow for.

    For held-out rows, those are the rows of the same dates or, after a random split, all of them
    weighted by the held-out share.
    """
    unused, scores = scored.dataset.unused, scored.scores
    if unused is None:
        return None
    blanks = unused.sample.decided(*chance_range(policy, unused, scored.unused_scores))
    if rows == "all" or not (scored.tuning and scored.held_out):
        return blanks
    if scores.held_out_from is not None and blanks.dates:
        later = blanks.take(blanks.dates.place >= scores.held_out_from)
        return later + blanks.take(blanks.dates.undated).optional()
    held_out = scored.held_out.people
    due = blanks.take(blanks.label != NOT_IN_YET)
    share = held_out / (held_out + scored.tuning.people)
    return due.scaled(share) + blanks.take(blanks.label == NOT_IN_YET).scaled(1)


def chance_range(policy: Policy, people: Dataset, score: Floats) -> tuple[Floats, Floats]:
    """The least and the most chance of selection, whatever a blank group or score stands for."""
    score = transformed(policy, people, ScoredRows(np.arange(len(score)), score, None)).score
    group, names = people.group, people.groups
    if policy.uses_group and not follows_curves(policy, people):
        group, names = (
            find_groups(policy, _group_cells(policy, people)).group,
            tuple(policy.group_rules),
        )
    is_scored = np.isfinite(score)
    least, most = is_scored.astype(float), (~is_scored).astype(float)
    for code, name in enumerate(names):
        rows = is_scored & ((group == code) | (group < 0))
        chance = policy.rule_of(name).chance(score[rows])
        least[rows], most[rows] = np.minimum(least[rows], chance), np.maximum(most[rows], chance)
    return least, most


def absent_groups(policy: Policy, dataset: Dataset) -> list[str]:
    """The groups that have no usable row, and so prevent a pass."""
    absent = dataset.row_counts.lost_groups
    if policy.grouping and policy.grouping != dataset.grouping:
        if policy.uses_group:
            codes, names = own_groups(policy, dataset)
            absent += [names[i] for i in np.flatnonzero(np.bincount(codes, None, len(names)) == 0)]
        elif policy.grouping.columns == dataset.grouping.columns:
            left_out = dataset.row_counts.dropped_by_group(on_request=True)
            absent += [
                name
                for name, spellings in policy.grouping.spellings.items()
                if name not in (*dataset.groups, *left_out)
                and not dataset.grouping.group_of.keys() & set(spellings)
            ]
    exempt = {*dataset.reported_only, *(policy.basis.reported_only if policy.basis else ())}
    return [name for name in dict.fromkeys(absent) if name not in exempt]


def evaluate_part(
    policy: Policy,
    scored: ScoredData,
    part: ScoredRows,
    by: Dataset,
    goal: Goal,
    absent: Sequence[str] = (),
) -> Evaluation:
    """The policy's own decisions on these rows, in the groups of ``by``."""
    names = (*by.groups, *(f"{name} (no rows)" if name in by.groups else name for name in absent))
    judged = by.judged(part.rows, part.weight)
    judged = replace(judged, partitions=(replace(judged.partitions[0], names=names),))
    return judged.evaluate(chances(policy, scored.dataset, part), goal)


def shifts_by_row(
    before: Policy, after: Policy, scored: ScoredData, part: ScoredRows
) -> dict[str, Shift]:
    """Who changes sides in each of the dataset's groups."""
    dataset = scored.dataset
    change = chances(after, dataset, part) - chances(before, dataset, part)
    people = np.ones(len(change)) if part.weight is None else part.weight
    positives, group = people * dataset.outcome[part.rows], dataset.group[part.rows]
    members = {dataset.groups[code]: group == code for code in np.unique(group)}
    return {
        name: shift_of(positives[rows], (people - positives)[rows], change[rows])
        for name, rows in members.items()
    }
