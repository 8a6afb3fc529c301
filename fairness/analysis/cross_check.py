"""The same decisions, judged by a column that the policy was not made for."""

from dataclasses import replace

from fairness.analysis.analysis import Analysis
from fairness.analysis.chances import absent_groups, evaluate_part
from fairness.core.evidence.evaluation import Evaluation
from fairness.data.bundled import BUNDLED
from fairness.data.regroup import regroup
from fairness.data.source import Bundled


def checked_column(analysis: Analysis, chosen: str | None) -> str | None:
    """The chosen column, where "" is none. Until one is chosen, a bundled dataset suggests one."""
    if chosen is not None:
        return chosen or None
    source, used = analysis.settings.inputs.source, analysis.scored.dataset.roles.groups
    choices = BUNDLED[source.name].group_choices.values() if isinstance(source, Bundled) else []
    return next((column for choice in choices for column in choice if column not in used), None)


def cross_check(analysis: Analysis, column: str) -> tuple[Evaluation, Evaluation]:
    """Today's cutoff and the chosen policy, by this column, on the rows that judge them."""
    scored, settings = analysis.scored, analysis.settings
    part, other = scored.judging_rows, regroup(scored.dataset, column)
    margin = settings.margin if scored.held_out else None
    absent = absent_groups(analysis.chosen.policy, scored.dataset) if scored.held_out else []
    today, chosen = (
        replace(
            evaluate_part(result.policy, scored, part, other, settings.goal, margin, absent),
            doubts=result.held_out.doubts if result.held_out else (),
        )
        for result in (analysis.baseline, analysis.chosen)
    )
    return today, chosen
