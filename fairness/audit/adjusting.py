"""Which columns a score could be adjusted on, and whose decisions a scorecard changes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from fairness.arrays import Flags
from fairness.audit.chances import chances
from fairness.audit.compared_scores import rival_scores
from fairness.audit.scored_data import ScoredData
from fairness.audit.settings import Settings
from fairness.findings import Finding
from fairness.io.bundled import BUNDLED
from fairness.io.dataset import column_reveals
from fairness.io.files.cells import find_column
from fairness.io.source import Bundled
from fairness.metrics.proxies import caution
from fairness.models.features import feature_candidates
from fairness.models.scores import bins_of
from fairness.policy.grouping import Grouping
from fairness.policy.policy import Policy
from fairness.policy.scorecard import Adjustments, Scorecard


@dataclass(frozen=True)
class Line:
    """One line of a scorecard: who gets these points, and how many of their decisions change."""

    column: str
    labels: tuple[str, ...]
    points: int
    people: dict[str, float]
    newly_selected: float
    no_longer_selected: float


def offered_columns(scored: ScoredData) -> tuple[str, ...]:
    """The columns that a score may be adjusted on, the most predictive of the outcome first."""
    dataset = scored.dataset
    candidates = sorted(feature_candidates(dataset), key=lambda candidate: -candidate.auc)
    usable = (c.name for c in candidates if not (c.left_out or c.gives_outcome_away))
    taken = {*dataset.roles.columns, *scored.inputs.roles.columns, *rival_scores(dataset)}
    return tuple(name for name in usable if name not in taken)


def suggested_columns(scored: ScoredData) -> tuple[str, ...]:
    """A bundled dataset's preset columns, less any that reveal the groups chosen.

    Other data has none: only its owner knows which columns a decision may use.
    """
    source = scored.inputs.source
    return tuple(
        name
        for name in (BUNDLED[source.name].adjust if isinstance(source, Bundled) else ())
        if name in offered_columns(scored)
        and not caution(name, column_reveals(scored.dataset, name))
    )


def with_columns(settings: Settings, scored: ScoredData) -> Settings:
    """These settings, with the suggested columns unless some have been chosen."""
    taken = (*scored.dataset.roles.groups, scored.inputs.roles.recorded)
    chosen = tuple(name for name in settings.goal.adjust if name not in taken)
    goal = replace(settings.goal, adjust=chosen or suggested_columns(scored))
    return replace(settings, goal=goal)


def given_findings(scorecard: Scorecard, scored: ScoredData) -> Iterator[Finding]:
    """Warnings about a saved or hand-set scorecard's columns that may be proxies for the group."""
    dataset = scored.dataset
    for name, auc in columns_reveal(scorecard, scored).items():
        yield from filter(None, [caution(name, auc, group_name(dataset.grouping))])


def group_name(grouping: Grouping | None) -> str:
    """A phrase such as "the group (sex)". A scorecard may have been fitted for other groups."""
    names = [column.name for column in grouping.columns] if grouping else []
    return "the group" if names in ([], ["group"]) else f"the group ({' and '.join(names)})"


def columns_reveal(scorecard: Scorecard, scored: ScoredData) -> dict[str, float]:
    columns = list(scored.dataset.table.columns)
    return {n: column_reveals(scored.dataset, find_column(columns, n)) for n in scorecard.names}


def scorecard_lines(policy: Policy, scored: ScoredData) -> list[Line]:
    """A line for each non-zero adjustment, counted on the tuning rows or, in an audit, on all."""
    dataset, part = scored.dataset, scored.rows
    assert policy.scorecard is not None
    change = chances(policy, dataset, part) - chances(scored.baseline, dataset, part)
    weight = np.ones(len(change)) if part.weight is None else part.weight
    group = dataset.group[part.rows]

    def line(each: Adjustments, bins: list[int], rows: Flags) -> Line:
        people = np.bincount(group[rows], weight[rows], len(dataset.groups)).tolist()
        return Line(
            each.bins.column,
            tuple(each.bins.labels[code] for code in bins),
            each.points[bins[0]],
            dict(zip(dataset.groups, people, strict=True)),
            float(weight[rows & (change > 0)].sum()),
            float(weight[rows & (change < 0)].sum()),
        )

    columns = zip(policy.scorecard.columns, bins_of(policy.scorecard, dataset), strict=True)
    return [
        line(each, bins, np.isin(codes[part.rows], bins))
        for each, codes in columns
        for bins in _bins_by_line(each)
    ]


def _bins_by_line(adjustments: Adjustments) -> list[list[int]]:
    """The bins of each line: numeric bands singly, or categories with equal points together."""
    moved = [code for code, points in enumerate(adjustments.points) if points]
    if adjustments.bins.edges:
        return [[code] for code in moved]
    amounts = sorted({adjustments.points[code] for code in moved}, reverse=True)
    return [[code for code in moved if adjustments.points[code] == each] for each in amounts]
