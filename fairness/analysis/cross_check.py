"""The same decisions, judged by a column that the policy was not made for."""

from dataclasses import replace

from fairness.analysis.analysis import Analysis
from fairness.analysis.blanks import with_blanks
from fairness.analysis.chances import absent_groups, blanks_of, evaluate_part
from fairness.core.evidence.evaluation import Evaluation
from fairness.core.policy import Policy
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
    scored, rows = analysis.scored, analysis.judged_rows
    other, judged = regroup(scored.dataset, column), analysis.chosen.on(rows)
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
