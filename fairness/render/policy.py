"""A policy and its goal in plain sentences."""

import math
import re
from itertools import groupby, pairwise

import numpy as np

from fairness.io.checks import group_counts
from fairness.io.dataset import Dataset
from fairness.io.policy_roles import policy_columns
from fairness.io.row_counts import Dropped
from fairness.policy.goal import Goal
from fairness.policy.levels import Order, span_of
from fairness.policy.policy import Policy
from fairness.policy.rules import ThresholdRule
from fairness.render import words
from fairness.wording import DEFAULT_WORDING, Wording, capitalised

# Shown wherever a policy with group-specific thresholds is offered or exported.
LEGAL_CAUTION = (
    "In the US, different cutoffs by race or sex on employment tests are unlawful "
    "(42 U.S.C. 2000e-2(l)), and credit decisions may not take a prohibited basis into account "
    "(12 CFR 1002.6(b)). This is not legal advice: get some before you use a rule for each group."
)

# Numbers that take "an": 8, 11, 18 and the eighties.
_VOWEL_SOUND = re.compile(r"8|1[18]\D")


def decision_sentence(wording: Wording) -> str:
    """What the model is for.

    >>> decision_sentence(Wording("repay", "default", selected="approved"))
    'A model picks out people who repay, to be approved.'
    """
    purpose = f", to be {wording.selected}" if wording.selected else ""
    return f"A model picks out people who {wording.positive}{purpose}."


def policy_sentences(policy: Policy, dataset: Dataset) -> dict[str, str]:
    """Each group's rule, keyed by how a sentence names the group ("Women", or "Everyone")."""
    wording = dataset.wording
    if policy.everyone is not None:
        return {"Everyone": rule_sentence(policy, "", wording)}
    people = wording.people
    if policy.grouping and policy.grouping.columns != dataset.grouping.columns:
        # The policy groups people by other columns, so the dataset's group names do not apply.
        columns = words.listed(policy_columns(policy))
        people = {group: f"people with {columns} {group}" for group in policy.group_rules}
    names = {group: capitalised(members) for group, members in people.items()}
    return {
        names.get(group, group): rule_sentence(policy, group, wording)
        for group in policy.group_rules
    }


def rule_sentence(policy: Policy, group: str, wording: Wording = DEFAULT_WORDING) -> str:
    """One group's threshold rule, in the units of the score that the policy cuts."""
    rule = policy.rule_of(group)
    if policy.transforms_score:
        return threshold_rule_sentence(rule, wording=wording, unit="an adjusted score of ")
    return threshold_rule_sentence(rule, policy.lower_is_positive, policy.score_order, wording)


def threshold_rule_sentence(
    rule: ThresholdRule,
    lower_is_positive: bool = False,
    order: Order = (),
    wording: Wording = DEFAULT_WORDING,
    *,
    unit: str = "",
) -> str:
    """The chance of selection in each range of scores, from the highest chance to the lowest.

    Adjacent steps whose chances round to the same percentage are described together. ``unit`` is
    written before the first cutoff.

    >>> from fairness.policy.rules import Step
    >>> threshold_rule_sentence(ThresholdRule((Step(0.18, 0.6), Step(0.71, 1.0))))
    'always from 0.71; a 60% chance from 0.18 to 0.71; never below'
    >>> threshold_rule_sentence(ThresholdRule.at(-620), lower_is_positive=True)
    'always up to 620; never above'
    >>> steps = Step(0.2, 0.6129), Step(0.5, 0.6134), Step(0.9, 1.0)
    >>> threshold_rule_sentence(ThresholdRule(steps))
    'always from 0.9; a 61% chance from 0.2 to 0.9; never below'
    >>> threshold_rule_sentence(ThresholdRule.at(2), order=("Low", "Medium", "High"))
    'always at High; never at Low or Medium'
    """
    if order and rule.steps:
        return _ordinal_sentence(rule, lower_is_positive, order)
    steps = [next(run) for _, run in groupby(rule.steps, lambda s: _chance(s.chance))][::-1]
    if not steps:
        return wording.fill("never {selected}")
    finite = [step.cutoff for step in steps if step.cutoff > -math.inf]
    shown = words.cutoffs(finite, lower_is_positive=lower_is_positive)
    start, beyond = ("up to", "above") if lower_is_positive else ("from", "below")
    spans = [f"{start} {unit}{cutoff}" for cutoff in shown[:1]]
    for surer, cutoff in pairwise(shown):
        spans.append(
            f"above {surer} up to {cutoff}" if lower_is_positive else f"from {cutoff} to {surer}"
        )
    chances = [_chance(step.chance) for step in steps]
    if len(finite) == len(steps):
        chances.append("never")
    spans.append(beyond if shown else "at any score")
    return "; ".join(f"{chance} {span}" for chance, span in zip(chances, spans, strict=True))


def goal_sentence(
    goal: Goal, wording: Wording = DEFAULT_WORDING, *, with_tolerance: bool = True
) -> str:
    """The goal as a phrase. Settings that are at their default are left out.

    >>> goal_sentence(Goal(tolerance=0.02, capacity=0.1))
    'equalized odds within 2.0 points, selecting at most 10.0%'
    """
    criterion = words.CRITERION_LABELS[goal.criterion].lower()
    if goal.constrained_rates and with_tolerance:
        within = f"within {words.points(goal.allowed_gap)}" if goal.allowed_gap else "exactly"
        criterion = f"{criterion} {within}"
    parts = [criterion]
    if goal.is_priced:
        costs = "{a_miss} costing {fn:g} and {a_wrong_flag} {fp:g}"
        parts.append(wording.fill(costs, fn=goal.fn_cost, fp=goal.fp_cost))
    if goal.capacity is not None:
        parts.append(wording.fill("{who:selecting}", who=f"at most {words.percent(goal.capacity)}"))
    if (share := goal.selection_rate) is not None:
        who = "as many as today" if share == "today" else words.percent(share)
        parts.append(wording.fill("{who:selecting}", who=who))
    if goal.no_worse_off:
        parts.append("leaving no group worse off")
    return ", ".join(parts)


def _ordinal_sentence(rule: ThresholdRule, lower_is_positive: bool, order: Order) -> str:
    """A rule on scores that are ordered labels, such as Low, Medium and High."""
    places = np.arange(len(order), dtype=np.float64)
    chances = rule.chance(-places if lower_is_positive else places)
    said = [_chance(chance) if chance else "never" for chance in chances]
    runs = groupby(zip(said, order, strict=True), lambda pair: pair[0])
    parts = [f"{chance} {span_of([word for _, word in run])}" for chance, run in runs]
    return "; ".join(parts if lower_is_positive else parts[::-1])


def dropped_people(dropped: Dropped) -> str:
    """The number of people in each group who were dropped for one reason.

    >>> dropped_people(Dropped("no score", 2, (), 8000, {"c": 7000}))
    "7,000 in 'c', 1,000 of unknown group"
    """
    unknown = (dropped.people or 0) - sum(dropped.by_group.values())
    parts = [group_counts(dropped.by_group)]
    if unknown >= 1:
        parts.append(f"{unknown:,.0f} of unknown group")
    return ", ".join(filter(None, parts))


def _chance(chance: float) -> str:
    """A chance as a phrase.

    >>> _chance(1.0), _chance(0.8), _chance(0.114), _chance(0.612)
    ('always', 'an 80% chance', 'an 11% chance', 'a 61% chance')
    """
    shown = words.percent(chance, 0)
    return (
        "always" if chance == 1 else f"{'an' if _VOWEL_SOUND.match(shown) else 'a'} {shown} chance"
    )
