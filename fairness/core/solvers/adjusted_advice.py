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
from fairness.core.solvers.linear_goal import ENOUGH


def column_findings(rows: Rows) -> Iterator[Finding]:
    for name, cells in rows.columns.items():
        auc = reveals_group(cells, rows.group, weight=rows.weight, person=rows.person)
        yield from filter(None, [caution(name, auc)])


def outcome_findings(scorecard: Scorecard, goal: Goal, result: Evaluation) -> Iterator[Finding]:
    gap = result.gap or 0
    if goal.constrained_rates and gap > goal.allowed_gap + SLACK:
        limited = goal.no_worse_off or goal.selection_rate is not None or goal.capacity is not None
        within = "Within the other goals, the" if limited else "The"
        yield Finding(
            "gap-exceeds-tolerance",
            f"{within} nearest that these columns come is a gap of {100 * gap:.3g} points, against "
            f"a tolerance of {100 * goal.allowed_gap:.3g}. {_small_groups(result)}Allow other "
            f"columns, or a tolerance of {math.ceil(1000 * gap) / 1000:g}."
            + " Selecting another share of people may also narrow it."
            * limited,
            "warning",
        )
    if not scorecard.columns:
        yield Finding(
            "no-adjustments",
            "The scorecard is empty, so this is one plain cutoff: no adjustment was needed, or "
            "none helped by more than chance.",
        )


def _small_groups(result: Evaluation) -> str:
    small = [
        name
        for name, group in result.compared.items()
        if any(0 < group.size(rate) < ENOUGH for rate in result.gap_rates)
    ]
    if not small:
        return ""
    return (
        f"In {listed_groups(small)} a rate rests on fewer than {ENOUGH} people, and is matched "
        "only to within its noise, since a table that matched it exactly would not hold on new "
        "people. "
    )
