"""The limits of a goal, and the findings about a policy's figures."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from fairness.arrays import Flags, Floats, sample_rows
from fairness.errors import InputError
from fairness.findings import Finding, blocking_codes, in_order
from fairness.metrics.curves import Baseline, Curves, build_curves
from fairness.metrics.cutoffs import is_rare, prevalence, selects_almost_nobody
from fairness.metrics.evaluation import Evaluation, evaluate_curves
from fairness.metrics.intervals import SMALL_GROUP
from fairness.metrics.measures import MEASURES, READ_AS, harm
from fairness.metrics.verdict import SLACK, Standard, selects_all_or_none
from fairness.policy.goal import Goal
from fairness.policy.policy import Policy
from fairness.wording import counted_people

# A selection rate this close to 0 or 1 is nobody or everybody, up to rounding.
_EPSILON = 1e-12

# A rate measured on fewer people than this can be 10 points off, which is the default margin.
FEW = 100
TUNED_ON_FEW, GIVES_AWAY = "tuned-on-few", "feature-gives-outcome-away"
# An AUC this high suggests that the outcome has leaked into the features.
_GIVEAWAY_AUC = 0.99
# Scores are uninformative if their AUC is within _COIN_TOSS of 0.5, or within _ERRORS standard
# errors. If the standard error is over _MOST_ERROR, there are too few people to tell.
_COIN_TOSS, _ERRORS, _MOST_ERROR = 0.02, 2.5, 0.025

# A selection rate is far from the baseline's if it differs by over FAR times min(baseline, 1 -
# baseline), and by over FAR_AT_LEAST.
FAR, FAR_AT_LEAST = 0.25, 0.01
# A selection rate that is missed by less than this would print the same, to four figures.
_UNSEEN = 1e-4


@dataclass(frozen=True)
class Limits:
    """The target ``selection_rate``, and each group's upper bound on the error rate ``harm``."""

    selection_rate: float | None = None
    harm: str = "missed"
    ceilings: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, curves: Curves, goal: Goal) -> Self:
        share = _target_selection_rate(curves, goal)
        if not goal.no_worse_off:
            return cls(share)
        baseline = _baseline(curves)
        mistake = harm(baseline.selected_is_good)
        rates = {name: baseline.groups[name].rate(mistake) for name in curves.constraining}
        return cls(share, mistake, {name: r for name, r in rates.items() if r is not None})


def _target_selection_rate(curves: Curves, goal: Goal) -> float | None:
    share = (
        _baseline(curves).selection_rate if goal.selection_rate == "today" else goal.selection_rate
    )
    if share is not None and share > (goal.capacity or 1):
        raise InputError(
            f"These goals cannot both hold: the selection rate is {100 * share:.4g}%, and the "
            f"capacity only {100 * (goal.capacity or 1):.4g}%. Drop the capacity, or lower the "
            "selection rate to it.",
            setting=("capacity", "selection_rate"),
        )
    return share


def _baseline(curves: Curves) -> Baseline:
    if curves.baseline is None:
        raise InputError(
            "This goal is measured against today's cutoff, and the scores are no probabilities, "
            "for which it would be 0.5. Give that cutoff as the baseline.",
            setting="baseline",
        )
    return curves.baseline


def check_baseline(curves: Curves, goal: Goal) -> None:
    """Refuse a goal that refers to a baseline which selects nobody or everybody: a likely typo."""
    if not goal.needs_baseline:
        return
    if not _EPSILON < (share := _baseline(curves).selection_rate) < 1 - _EPSILON:
        raise InputError(
            f"This goal is measured against today's cutoff, which selects "
            f"{'everybody' if share > _EPSILON else 'nobody'}. Give the cutoff that you use as the "
            "baseline, in the scores' own units.",
            setting="baseline",
        )


def policy_findings(
    policy: Policy, curves: Curves, goal: Goal, evaluation: Evaluation | None = None
) -> tuple[Finding, ...]:
    """Findings about a policy on its tuning rows, warnings first."""
    evaluation = evaluation or evaluate_curves(policy, curves, goal)
    about_rule = (
        *trivial_selection_findings(evaluation),
        *_far_from_baseline(curves, evaluation),
        *_far_from_prevalence(curves, goal, evaluation),
        *score_findings(curves),
    )
    return in_order(
        (*about_rule, *_missed_goal(policy, evaluation, goal), *_undefined_rates(curves))
    )


def limit_findings(curves: Curves, goal: Goal, evaluation: Evaluation) -> Iterator[Finding]:
    """Report a solved policy that misses its selection rate, or leaves a group worse off."""
    limits = Limits.of(curves, goal)
    if (share := limits.selection_rate) is not None:
        off = abs(evaluation.selection_rate - share)
        sizes = (c.effective_negatives + c.effective_positives for c in curves.groups.values())
        if off > max(0.5 / sum(sizes) + SLACK, _UNSEEN):
            yield Finding.of(
                "selection-rate-missed",
                "This policy {who:selects}, not the {asked:.4g}% asked for. People with the same "
                "score get the same answer, so without a lottery it comes no nearer within this "
                "goal.",
                "warning" if off >= FAR_AT_LEAST else "note",
                who=f"{100 * evaluation.selection_rate:.4g}% of people",
                asked=100 * share,
            )
    extra = harm_increase(curves, evaluation) if goal.no_worse_off else {}
    if names := [name for name in extra if extra[name] > SLACK]:
        if curves.reported_only.issuperset(names):
            ending = "as the goal leaves out a group that is only reported on."
        else:
            ending = (
                "so “no worse off” does not hold. Aim for a larger gap (the tolerance), or change "
                "the number {selected}."
            )
        yield Finding.of(
            "worse-off",
            "In {groups:and} the share " + MEASURES[limits.harm].template + " is up to {points:g} "
            "points higher than today, " + ending,
            "warning",
            groups=names,
            points=round(100 * max(extra.values()), 2),
        )


def tuned_on_few(goal: Goal, evaluation: Evaluation) -> Iterator[Finding]:
    """Note the small groups of a large table, whose matched rates are mostly sampling noise."""
    if not goal.constrained_rates or is_constant_decision(evaluation):
        return
    groups = evaluation.compared.values()
    rates = [r for r in goal.constrained_rates if sum(g.size(r) for g in groups) >= 2 * FEW]
    if not (thin := replace(evaluation, gap_rates=tuple(rates)).thin_groups(FEW)):
        return
    measured = [(name, r) for name in thin for r in rates if evaluation.compared[name].size(r)]
    name, rate = min(measured, key=lambda pair: evaluation.compared[pair[0]].size(pair[1]))
    group, measure = evaluation.compared[name], READ_AS[rate]
    low, high = group.interval(measure) or (0, 1)
    yield Finding.of(
        TUNED_ON_FEW,
        "The policy is tuned on few people in {groups:and}, so expect a gap on new ones. In "
        "'{group}' the share " + MEASURES[measure].template + " is {rate:.0%} of only {size}, and "
        "could truly be {low:.0%} to {high:.0%}. Merge such a group with another, or gather more "
        "of its rows.",
        groups=thin,
        group=name,
        rate=group.rate(measure),
        size=counted_people(group.size(rate)),
        low=low,
        high=high,
    )


def harm_increase(curves: Curves, evaluation: Evaluation) -> dict[str, float]:
    """Each group's rate of the harmful error, minus its rate under the baseline."""
    assert curves.baseline is not None
    mistake = harm(curves.baseline.selected_is_good)
    return {
        name: (evaluation.groups[name].rate(mistake) or 0) - (before.rate(mistake) or 0)
        for name, before in curves.baseline.groups.items()
    }


def is_constant_decision(evaluation: Evaluation) -> bool:
    """Whether a policy selects nobody or everybody."""
    return selects_all_or_none(evaluation.selection_rate) is not None


def trivial_selection_findings(
    evaluation: Evaluation, subject: str = "This policy"
) -> Iterator[Finding]:
    """Warn if nearly everybody gets the same decision, which makes the gap trivially small."""
    if (who := evaluation.trivial_selection) is None:
        return
    if is_constant_decision(evaluation):
        template = "{subject} {who:selects}. The groups match only because it tells nobody apart."
    else:
        template = (
            "{subject} {who:selects} ({percent:.3g}% of people), so its gap is bound to be small, "
            "and says little about fairness."
        )
    yield Finding.of(
        f"selects-{who}",
        template,
        "warning",
        subject=subject,
        who=who.replace("-", " "),
        percent=100 * evaluation.selection_rate,
    )


# The checks on the judged mistakes of a policy or of recorded decisions. Each takes the evaluation
# and the subject of its sentence, such as "This policy".
CHECKS = (trivial_selection_findings,)


def check_mistakes(evaluation: Evaluation, subject: str = "This policy") -> list[Finding]:
    return [finding for check in CHECKS for finding in check(evaluation, subject)]


def with_verdict(evaluation: Evaluation, standard: Standard) -> Evaluation:
    """The evaluation held to these limits, and blocked by any warning that the checks raise."""
    raised = blocking_codes(check_mistakes(evaluation))
    return evaluation.held_to(replace(standard, warnings=(*standard.warnings, *raised)))


def is_far(before: float, after: float) -> bool:
    """Whether the selection rate ``after`` is far from ``before``."""
    return abs(after - before) > max(FAR * min(before, 1 - before), FAR_AT_LEAST)


def _far_from_baseline(curves: Curves, evaluation: Evaluation) -> Iterator[Finding]:
    if curves.baseline is None or is_constant_decision(evaluation):
        return
    before, after = curves.baseline.selection_rate, evaluation.selection_rate
    if is_far(before, after) and not selects_all_or_none(before):
        direction = "fewer" if after < before else "more"
        yield Finding.of(
            f"selects-far-{direction}",
            "This policy {who:selects} than today: {after:.1%} against {before:.1%}.",
            "warning",
            who=f"far {direction} people",
            after=after,
            before=before,
        )


def _far_from_prevalence(curves: Curves, goal: Goal, evaluation: Evaluation) -> Iterator[Finding]:
    """For a rare outcome, with no baseline or number to select, the yardstick is the positives."""
    has_number = curves.baseline or goal.capacity or goal.selection_rate
    share = evaluation.selection_rate
    is_few = is_rare(curves) and selects_almost_nobody(curves, share)
    if is_few and not (has_number or evaluation.trivial_selection):
        yield Finding.of(
            "selects-far-fewer",
            "This policy selects {share:.2%} of people, though {positive:.1%} are positive. To "
            "catch more of them, give a selection rate, or a higher cost of a miss.",
            "warning",
            share=share,
            positive=prevalence(curves),
        )


def within_group_auc(curves: Curves) -> tuple[float, float]:
    """The groups' mean AUC, and its standard error under pure chance (Mann and Whitney)."""
    ranked = [curve for curve in curves.groups.values() if curve.auc is not None]
    if not ranked:
        return 0.5, np.inf
    share = np.array([curve.people for curve in ranked]) / sum(curve.people for curve in ranked)
    variances = [sum(1 / size for size in curve.sizes) / 12 for curve in ranked]
    return float(np.dot(share, [c.auc or 0 for c in ranked])), float(np.sqrt(share**2 @ variances))


def score_findings(curves: Curves) -> Iterator[Finding]:
    """Warn if the within-group AUC is no better than chance, or is below 0.5."""
    aucs = {name: c.auc for name, c in curves.groups.items() if c.auc is not None}
    auc, error = within_group_auc(curves)
    if error <= _MOST_ERROR and abs(auc - 0.5) <= max(_COIN_TOSS, _ERRORS * error):
        yield Finding.of(
            "score-uninformative",
            "The scores tell nobody apart: within each group they rank people as a coin toss "
            "would (AUC {auc:.2f}), so equal rates mean little. Check the score and the outcome.",
            "warning",
            auc=auc,
        )
    elif auc < 0.5 - SLACK:
        yield Finding.of(
            "score-reversed",
            "The scores point the wrong way: they rank people with the positive outcome behind "
            "the others more often than ahead. Check which outcome is the positive one, and "
            "whether a higher or a lower score stands for it.",
            "warning",
        )
    elif backward := [name for name, auc in aucs.items() if auc < 0.5 - SLACK]:
        yield Finding.of(
            "group-score-reversed",
            "For {groups:and} the scores point the wrong way: they rank people worse than a coin "
            "toss would. In a small group that can be chance.",
            "note" if curves.reported_only.issuperset(backward) else "warning",
            groups=backward,
        )


def _missed_goal(policy: Policy, evaluation: Evaluation, goal: Goal) -> Iterator[Finding]:
    # A policy without a goal was set by hand, so no tolerance applies to it.
    promised = policy.goal is not None or not goal.method_info.constrained
    gap = evaluation.gap or 0
    if promised and goal.constrained_rates and gap > goal.allowed_gap + SLACK:
        if goal.allowed_gap:
            template = (
                "The gap is {gap:.3g} points, more than the {tolerance:.3g} aimed for "
                "(the tolerance)."
            )
        else:
            template = "The gap is {gap:.3g} points, not 0."
        if not goal.method_info.constrained:
            template += (
                " A crossing matches two groups' rates, and not every other group can reach them. "
                "The optimal method holds for all."
            )
        aim = 100 * goal.allowed_gap
        yield Finding.of("gap-exceeds-tolerance", template, "warning", gap=100 * gap, tolerance=aim)
    if goal.capacity is not None and evaluation.selection_rate > goal.capacity + SLACK:
        yield Finding.of(
            "over-capacity",
            "This policy {who:selects}, more than the capacity of {capacity:.4g}%.",
            "warning",
            who=f"{100 * evaluation.selection_rate:.4g}% of people",
            capacity=100 * goal.capacity,
        )


def _undefined_rates(curves: Curves) -> Iterator[Finding]:
    groups = curves.groups.items()
    for outcome, rate, names in (
        ("positive", "{missed} (and the TPR)", [name for name, c in groups if c.positives == 0]),
        ("negative", "{wrongly_flagged} (FPR)", [name for name, c in groups if c.negatives == 0]),
    ):
        if names:
            yield Finding.of(
                "undefined-rate",
                "Nobody in {groups:and} has the {outcome} outcome, so the share " + rate + " is "
                "undefined there. It is left out of the gap and of the goal.",
                groups=names,
                outcome=outcome,
            )


def leak_findings(
    outcome: Flags, score: Floats, weight: Floats | None, source: str
) -> list[Finding]:
    """Warn of target leakage if the score's AUC is implausibly high. ``source`` names the score."""
    positives = int(outcome.sum())
    if min(positives, len(outcome) - positives) < SMALL_GROUP:
        return []
    if (auc := sample_auc(outcome, score, weight)) < _GIVEAWAY_AUC:
        return []
    template = (
        "{source} all but gives the outcome away (AUC {auc:.3f}), which honest predictions about "
        "people seldom do. Check for features that are known only after the outcome, and for "
        "people who are both in the training rows and in those scored."
    )
    return [Finding.of(GIVES_AWAY, template, "warning", source=source, auc=auc)]


def sample_auc(outcome: Flags, score: Floats, weight: Floats | None = None) -> float:
    """The AUC on a sample of the rows, ignoring groups; 0.5 if it is undefined."""
    rows = sample_rows(len(outcome))
    weight = None if weight is None else weight[rows]
    curves = build_curves(outcome[rows], score[rows], np.zeros_like(rows), ["all"], weight=weight)
    auc = curves.groups["all"].auc if curves.groups else None
    return 0.5 if auc is None else auc
