"""A policy and its goal in plain sentences."""

import math
from itertools import groupby, pairwise, zip_longest

import numpy as np

from fairness.arrays import Floats
from fairness.io.checks import group_counts
from fairness.io.dataset import Dataset
from fairness.io.policy_roles import policy_columns
from fairness.io.row_counts import Dropped
from fairness.policy.goal import Goal
from fairness.policy.levels import Order
from fairness.policy.policy import Policy
from fairness.policy.reasons import brief, own_cutoff
from fairness.policy.rules import ThresholdRule
from fairness.render import words
from fairness.wording import DEFAULT_WORDING, Field, Wording, capitalised

# By field, what is said wherever a rule for each group or an adjusted score is offered or exported.
_LAWS: dict[Field, str] = {
    "employment": "Employment, in the US: it is unlawful to adjust the scores of employment tests, "
    "use different cutoffs for them or otherwise alter their results on the basis of race, color, "
    "religion, sex or national origin (42 U.S.C. 2000e-2(l)).",
    "credit": "Credit, in the US: with the exceptions that it lists, Regulation B forbids taking a "
    "prohibited basis into account in evaluating creditworthiness (12 CFR 1002.6(b), 1002.2(z)).",
}
_ADVICE = (
    "This is not legal advice: get some before you use a rule for each group, or an adjusted "
    "score, which is fitted with the group."
)

ALL_GROUPS = "All groups"
_ALL = "100%"


def legal_cautions(wording: Wording, policy: Policy | None = None) -> list[str]:
    """One paragraph on the laws of the data's field, or on all where that is unknown.

    Another field gets only the advice, and only beside a ``policy``. There is nothing for a policy
    that is one rule on the score as it is.
    """
    if policy and not (policy.uses_group or policy.transforms_score):
        return []
    laws = [law for field, law in _LAWS.items() if wording.field in (field, None)]
    return [" ".join([*laws, _ADVICE])] if laws or policy else []


def uses_group_phrase(policy: Policy) -> str:
    """How a policy that is not group-blind uses the group."""
    through = words.listed([repr(name) for name in policy.proxies])
    return f"uses the group, which is given away by {through}" if through else "uses the group"


def decision_sentence(wording: Wording) -> str:
    """What the model is for.

    >>> decision_sentence(Wording("repay", "default", selected="approved"))
    'A model picks out people who repay, to be approved (good for them).'
    """
    worth = "good" if wording.selected_is_good else "bad"
    purpose = f", to be {wording.selected} ({worth} for them)"
    purpose = purpose if wording.selected else f" (being picked is {worth})"
    return f"A model picks out people who {wording.positive}{purpose}."


def policy_sentences(
    policy: Policy, dataset: Dataset, scores: Floats | None = None
) -> dict[str, str]:
    """Each group's rule, keyed by how a sentence names the group ("Women", or "All groups")."""
    wording = dataset.wording
    if policy.everyone is not None:
        return {ALL_GROUPS: rule_sentence(policy, "", wording, scores)}
    people = wording.people
    if policy.grouping and policy.grouping.columns != dataset.grouping.columns:
        # The policy groups people by other columns, so the dataset's group names do not apply.
        columns = words.listed(policy_columns(policy))
        people = {group: f"people with {columns} {group}" for group in policy.group_rules}
    names = {group: capitalised(members) for group, members in people.items()}
    return {
        names.get(group, group): rule_sentence(policy, group, wording, scores)
        for group in policy.group_rules
    }


def rule_sentence(
    policy: Policy, group: str, wording: Wording = DEFAULT_WORDING, scores: Floats | None = None
) -> str:
    """One group's threshold rule, in the units of the user's own score."""
    rule = policy.rule_of(group)
    if policy.transforms_score:
        return _adjusted_rule_sentence(policy, wording)
    lower, order, name = policy.lower_is_positive, policy.score_order, policy.score_column
    return threshold_rule_sentence(rule, lower, order, wording, name=name or "score", scores=scores)


def _adjusted_rule_sentence(policy: Policy, wording: Wording) -> str:
    if not math.isfinite(policy.adjusted_cutoff):
        return threshold_rule_sentence(policy.rule_of(""), wording=wording)
    level = "level " if policy.score_order else ""
    side = "less" if policy.lower_is_positive else "more"
    cutoff = f"about {level}{brief(own_cutoff(policy))}"
    who = f"everyone whose adjusted score is {cutoff} or {side}"
    return f"{capitalised(who)} is {wording.selected}" if wording.selected else f"Select {who}"


def threshold_rule_sentence(
    rule: ThresholdRule,
    lower_is_positive: bool = False,
    order: Order = (),
    wording: Wording = DEFAULT_WORDING,
    *,
    name: str = "score",
    scores: Floats | None = None,
) -> str:
    """Who is selected, from the highest chance to the lowest. ``name`` is that of the score.

    Adjacent steps whose chances round to the same percentage are described together. The cutoffs
    are rounded as far as ``scores`` allow: see ``words.cutoffs``.

    >>> from fairness.policy.rules import Step
    >>> threshold_rule_sentence(ThresholdRule.at(25), name="bmi")
    'Select everyone whose bmi is 25 or more'
    >>> threshold_rule_sentence(ThresholdRule((Step(0.2, 0.613), Step(0.5, 0.614), Step(0.9, 1))))
    'Select everyone whose score is 0.9 or more, and by lottery 61% of those from 0.2 to under 0.9'
    >>> threshold_rule_sentence(ThresholdRule.at(-620), True, wording=Wording(selected="called"))
    'Everyone whose score is 620 or less is called'
    >>> threshold_rule_sentence(ThresholdRule.at(1), order=("Low", "Medium", "High"))
    'Select everyone whose score is Medium or High'
    """
    if order:
        bands = _word_bands(rule, lower_is_positive, order)
    else:
        bands = _number_bands(rule, lower_is_positive, scores)
    if not bands:
        return wording.fill("Nobody is {selected}") if wording.selected else "Select nobody"
    (share, span), *others = bands
    whose, is_lottery = f" whose {name} is {span}" if span else "", share != _ALL
    who = f"{share} of {'those' if span else 'people'}{whose}" if is_lottery else f"everyone{whose}"
    if not wording.selected:
        first = f"Select by lottery {who}" if is_lottery else f"Select {who}"
    elif is_lottery:
        first = f"By lottery, {who} are {wording.selected}"
    else:
        first = f"{capitalised(who)} is {wording.selected}"
    at = "rated " if order else ""
    rest = [
        f"{part} of those {at}{band}" if band else f"{part} of the rest" for part, band in others
    ]
    return (
        f"{first}, and {'' if is_lottery else 'by lottery '}{words.listed(rest)}" if rest else first
    )


def _number_bands(
    rule: ThresholdRule, lower_is_positive: bool, scores: Floats | None
) -> list[tuple[str, str]]:
    """Each band's share selected and its scores, surest first. A band with no limit has ""."""
    steps = [next(run) for _, run in groupby(rule.steps, lambda step: _share(step.chance))][::-1]
    finite = [step.cutoff for step in steps if step.cutoff > -math.inf]
    shown = words.cutoffs(finite, scores, lower_is_positive=lower_is_positive)
    spans = [f"{cutoff} or {'less' if lower_is_positive else 'more'}" for cutoff in shown[:1]]
    spans += (
        f"over {surer} up to {cutoff}" if lower_is_positive else f"from {cutoff} to under {surer}"
        for surer, cutoff in pairwise(shown)
    )
    return list(zip_longest((_share(step.chance) for step in steps), spans, fillvalue=""))


def _word_bands(
    rule: ThresholdRule, lower_is_positive: bool, order: Order
) -> list[tuple[str, str]]:
    """Like ``_number_bands``, for scores that are ordered labels such as Low, Medium and High."""
    places = np.arange(len(order), dtype=np.float64)
    chances = rule.chance(-places if lower_is_positive else places)
    levels = [(_share(chance), word) for chance, word in zip(chances, order, strict=True) if chance]
    runs = [(share, [word for _, word in run]) for share, run in groupby(levels, lambda x: x[0])]
    bands = [
        (share, f"{run[0]} to {run[-1]}" if len(run) > 2 else " or ".join(run))
        for share, run in runs
    ]
    return bands if lower_is_positive else bands[::-1]


def _share(chance: float) -> str:
    return _ALL if chance == 1 else words.percent(min(chance, 0.999), 0)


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
