"""Sentences about the alternative policies that Compare and the report offer."""

from collections.abc import Sequence

from fairness.analysis.analysis import Analysis
from fairness.analysis.options import Option
from fairness.analysis.review import tuning_review
from fairness.core.evidence.impact import NOTICEABLE
from fairness.core.evidence.verdict import SLACK, selects_all_or_none
from fairness.views.text import words
from fairness.views.text.sentences import goal_sentence

_NO_ADJUSTED = "No adjusted score was tried: no column to adjust on was named or suggested."


def best_sentence(best: Option) -> str:
    """The gap and accuracy of the best allowed policy, against today's cutoff."""
    before, after = best.analysis.baseline.tuning if best.analysis else None, best.tuning
    if best.analysis is None or before is None or after is None:
        return "No policy that fits your answers meets this goal."
    if who := selects_all_or_none(after.selection_rate):
        template = "The best policy that fits your answers {who:selects}, so it is of no use."
        return best.analysis.people.wording.fill(template, who=who)
    if before.gap is None or after.gap is None:
        return "No two groups have these rates defined, so there is no gap to close."
    if not tuning_review(best.analysis).is_change:
        return f"Today’s cutoff, with a gap of {words.points(before.gap)}, is the best that fits."
    gap = f"from {words.number(100 * before.gap, 1)} to {words.points(after.gap)}"
    priced = best.settings.goal.is_priced
    name, measure = ("the cost per person", "cost") if priced else ("accuracy", "accuracy")
    price = f"{name} from {words.figure(before, measure)} to {words.figure(after, measure)}"
    return f"On the tuning rows, the best policy that fits takes the gap {gap} and {price}."


def demands_sentence(option: Option) -> str:
    """Whether an option needs the group or a lottery, and its selection rate against today's."""
    assert option.analysis and option.tuning and option.analysis.baseline.tuning
    policy = option.analysis.chosen.policy
    group = "uses the group" if policy.uses_group else "decides without the group"
    lots = "draws some lots" if policy.has_lottery else "draws no lots"
    after, before = (
        words.percent(result.selection_rate)
        for result in (option.tuning, option.analysis.baseline.tuning)
    )
    today = "as today" if after == before else f"against {before} today"
    selects = option.analysis.people.wording.fill("{who:selects}", who=f"{after} of people")
    return f"It {group}, {lots}, and {selects}, {today}."


def search_sentence(analysis: Analysis, options: Sequence[Option]) -> str:
    """For the report: the goal searched for, and any option with a smaller gap at no more cost."""
    goal, chosen = analysis.settings.goal, analysis.chosen.tuning
    assert chosen is not None
    # Each option has its own tolerance, which the table of options lists.
    sought = goal_sentence(goal, analysis.people.wording, with_tolerance=False)
    solved = [option for option in options[1:] if option.settings.goal.way.adjusts]
    columns = words.listed([repr(name) for o in solved for name in o.settings.goal.adjust])
    adjusted = f"The adjusted score could read {columns}." if solved else _NO_ADJUSTED
    better = [
        f"“{option.name}”"
        for option in options
        if (other := option.tuning)
        and other.cost <= chosen.cost + SLACK
        and (other.gap or 0) < (chosen.gap or 0) - NOTICEABLE
    ]
    as_good = "no higher cost" if goal.is_priced else "no less accuracy"
    found = (
        f"{words.listed(better)} would give a smaller gap than the chosen policy, with {as_good}."
        if better
        else f"None has a noticeably smaller gap than the chosen policy with {as_good}."
    )
    search = f"The best policy of each kind was sought on the tuning rows, for this goal: {sought}."
    return f"{search} {adjusted} {found}"
