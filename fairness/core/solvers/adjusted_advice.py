"""What to know about an adjusted score: its columns, and how near it came to the goal."""

import math
from collections.abc import Iterator

from fairness.core.evidence.evaluation import Evaluation
from fairness.core.evidence.verdict import SLACK
from fairness.core.finding import Finding
from fairness.core.goal import Goal
from fairness.core.phrases import listed_groups
from fairness.core.scorecard.reveals import caution, reveals_group
from fairness.core.scorecard.table import Scorecard
from fairness.core.solvers.binned import Rows
from fairness.core.solvers.linear_goal import ENOUGH, TOO_FEW


def column_findings(rows: Rows) -> Iterator[Finding]:
    judged = rows.judged
    for name, cells in rows.columns.items():
        auc = reveals_group(cells, judged.group, weight=judged.weight, person=judged.person)
        yield from filter(None, [caution(name, auc)])


def outcome_findings(scorecard: Scorecard, goal: Goal, result: Evaluation) -> Iterator[Finding]:
    """Whether the adjusted score missed the tolerance, and whether its scorecard is empty."""
    gap = result.gap or 0
    if goal.constrained_rates and gap > goal.allowed_gap + SLACK:
        limited = goal.no_worse_off or goal.selection_rate is not None or goal.capacity is not None
        if tiny := result.thin_groups(TOO_FEW):
            remedy = "Too few are in {groups} to match: merge them, or only report on them."
        else:
            remedy = "Allow other columns, "
            if limited:
                remedy += "another share {selected}, "
            remedy += "or a tolerance of {points:g} points ({tolerance:g})."
        tolerance = math.ceil(1000 * gap) / 1000
        yield Finding.of(
            "gap-exceeds-tolerance",
            "These columns bring the gap no lower than {gap:.3g} points. " + remedy,
            "warning",
            gap=100 * gap,
            groups=listed_groups(tiny),
            points=100 * tolerance,
            tolerance=tolerance,
        )
        if small := [name for name in result.thin_groups(ENOUGH) if name not in tiny]:
            yield Finding.of(
                "matched-within-noise",
                "In {groups} a rate rests on fewer than {size} people, so it is matched only to "
                "within its noise. A closer match would not hold on new people.",
                groups=listed_groups(small),
                size=ENOUGH,
            )
    if not scorecard.columns:
        yield Finding.of(
            "no-adjustments",
            "The scorecard is empty, so this is one plain cutoff: no adjustment was needed, or "
            "none helped by more than chance.",
        )
