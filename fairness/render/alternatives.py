"""The policies that each method gives for a goal, in sentences and as a table."""

from collections.abc import Sequence

import pandas as pd

from fairness.audit.alternatives import Allowed, Option, Recommendation, is_acceptable, is_useful
from fairness.audit.analysis import Analysis
from fairness.findings import FAR_FROM_BASELINE, Finding
from fairness.metrics.changes import NOTICEABLE
from fairness.metrics.cutoffs import is_rare
from fairness.metrics.measures import MEASURES
from fairness.metrics.verdict import SLACK
from fairness.policy.goal import Goal
from fairness.render import words
from fairness.render.policy import goal_sentence, uses_group_phrase
from fairness.render.price import price_of
from fairness.render.tables import text_table
from fairness.wording import Wording

_NO_ADJUSTED = "No adjusted score was tried: no column to adjust on was named or suggested."


MAY_USE_GROUP, MAY_USE_LOTTERY = "May the decision use the group?", "Is a lottery acceptable?"
KEEP_NUMBER = "Must the number {selected} stay as it is?"


def best_sentence(found: Recommendation) -> str:
    """What the recommended policy would change, or why none is recommended."""
    before = found.today.tuning
    if before and before.gap is None:
        return "No two groups have these rates defined, so there is no gap to close."
    if found.best:
        return f"On the tuning rows, the best policy that fits {effect_phrase(found.best)}."
    if before is None or not is_acceptable(found.today):
        return "No useful policy that fits your answers meets this goal."
    gap = f"a gap of {words.points(before.gap)} on the tuning rows"
    if found.is_met:
        return f"Today’s cutoff already meets this goal, with {gap}."
    return f"No policy that fits your answers improves on today’s cutoff, which has {gap}."


def effect_phrase(option: Option) -> str:
    """An option's gap and its price against today's. Accuracy says little of a rare outcome."""
    assert option.analysis and option.tuning and option.analysis.baseline.tuning
    before, after = option.analysis.baseline.tuning, option.tuning
    if is_rare(option.analysis.scored.curves):
        name, measure = option.analysis.dataset.wording.fill("the share {caught}"), "tpr"
    elif option.settings.goal.is_priced:
        name, measure = "the cost per person", "cost"
    else:
        name, measure = "accuracy", "accuracy"
    gap = f"from {words.number(100 * (before.gap or 0), 1)} to {words.points(after.gap)}"
    price = f"from {words.figure(before, measure)} to {words.figure(after, measure)}"
    return f"takes the gap {gap} and {name} {price}"


def nearest_and_objections(option: Option) -> tuple[str, list[str]]:
    """What the closest option would do, and each thing that is wrong with it."""
    if option.analysis is None or not is_useful(option):
        reasons = [finding.message for finding in _objections(option)]
        return f"The nearest is “{option.name}”, which is of no use here.", reasons
    opening = f"The nearest is “{option.name}”, which {effect_phrase(option)}."
    return opening, list(price_of(option.analysis).warnings)


def relaxing_sentence(goal: Goal, allowed: Allowed, wording: Wording) -> str:
    """The controls on Compare that hold a policy back, by their labels."""
    ways = {
        f"answer Yes to “{MAY_USE_GROUP}”": not allowed.group,
        f"answer Yes to “{MAY_USE_LOTTERY}”": not allowed.lottery,
        f"answer No to “{wording.fill(KEEP_NUMBER)}”": goal.selection_rate is not None,
        "untick “No group worse off” under Goal": goal.no_worse_off,
        "raise “Select at most (%)” under Goal": goal.capacity is not None,
        "set a larger “Gap to aim for (points)” under Goal": bool(goal.constrained_rates),
    }
    open_ways = [way for way, applies in ways.items() if applies]
    return f"For more options, {'; or '.join(open_ways)}." if open_ways else ""


def demands_sentence(option: Option) -> str:
    """Whether an option needs the group or a lottery, and its selection rate against today's."""
    assert option.analysis and option.tuning and option.analysis.baseline.tuning
    policy = option.analysis.chosen.policy
    group = "decides without the group" if policy.is_group_blind else uses_group_phrase(policy)
    lottery = "decides some cases by lottery" if policy.has_lottery else "needs no lottery"
    after, before = (
        words.percent(result.selection_rate)
        for result in (option.tuning, option.analysis.baseline.tuning)
    )
    today = "as today" if after == before else f"against {before} today"
    selects = option.analysis.dataset.wording.fill("{who:selects}", who=f"{after} of people")
    return f"It {group}, {lottery}, and {selects}, {today}."


def search_sentence(analysis: Analysis, options: Sequence[Option]) -> str:
    """For the report: the goal searched for, and any option with a smaller gap at no more cost."""
    goal, chosen = analysis.settings.goal, analysis.chosen.tuning
    assert chosen is not None
    # Each option has its own tolerance, which the table of options lists.
    sought = goal_sentence(goal, analysis.dataset.wording, with_tolerance=False)
    solved = [option for option in options[1:] if option.settings.goal.method_info.adjusts]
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


def options_table(options: Sequence[Option], *, held_out: bool = False) -> pd.DataFrame:
    """A row for each option that has a policy, on the tuning rows and, if asked, the held-out."""
    rows = {option.name: _row(option, held_out) for option in options if option.analysis}
    return text_table(rows, "Option").fillna("–")


def common_warnings(options: Sequence[Option]) -> list[Finding]:
    """Warnings that hold for today's cutoff already, and so are not about any one option."""
    findings = options[0].analysis.findings if options[0].analysis else ()
    return [finding for finding in findings if finding.level == "warning"]


def option_notes(options: Sequence[Option]) -> list[str]:
    """Why options are missing, useless or harmful. Options with the same reasons share a note."""
    common = common_warnings(options)
    options_with: dict[Finding, list[str]] = {}
    for option in options:
        for finding in _objections(option):
            # A selection rate far from today's is marked in the option's own row of the table.
            if finding not in common and finding.code not in FAR_FROM_BASELINE:
                options_with.setdefault(finding, []).append(option.name)
    notes: dict[str, list[str]] = {}
    for finding, names in options_with.items():
        notes.setdefault("; ".join(names), []).append(finding.message)
    return [f"{names}: {' '.join(messages)}" for names, messages in notes.items()]


def _objections(option: Option) -> Sequence[Finding]:
    """The warnings about an option's policy, or the reason that it has no policy."""
    if option.analysis:
        return price_of(option.analysis).findings
    if not option.problem:
        return []
    return [Finding.of("no-policy", "{problem}", "warning", problem=option.problem)]


def _row(option: Option, held_out: bool) -> dict[str, str]:
    assert option.analysis is not None
    result, wording = option.analysis.chosen, option.analysis.dataset.wording
    shown = result.tuning or result.held_out
    assert shown is not None
    ranking = ("cost" if option.settings.goal.is_priced else "accuracy", "gap")
    row = {"Gap aimed for": _tolerance(option)}
    row |= {MEASURES[m].heading(wording): words.figure(shown, m) for m in ranking}
    if held_out and result.tuning and result.held_out:
        for measure in ranking:
            heading = f"Held-out {MEASURES[measure].named(wording)}"
            row[heading] = words.figure(result.held_out, measure)
    selected = words.figure(shown, "selection_rate")
    for finding in option.analysis.findings:
        if finding.code in FAR_FROM_BASELINE:
            selected += f" (far {finding.code.rpartition('-')[2]})"
    return row | {
        MEASURES["selection_rate"].heading(wording): selected,
        MEASURES["lottery_share"].heading(wording): words.figure(shown, "lottery_share"),
        "Needs the group": "no" if result.policy.is_group_blind else "yes",
    }


def _tolerance(option: Option) -> str:
    goal = (option.analysis and option.analysis.chosen.policy.goal) or option.settings.goal
    solved = option.settings.is_solved and goal.method_info.constrained
    return words.points(goal.allowed_gap) if solved and goal.constrained_rates else "none"
