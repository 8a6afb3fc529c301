"""What the reader should know about any policy, however it was chosen. Nothing here solves."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fairness.core.arrays import Flags, Floats, sample_rows
from fairness.core.curves.counts import Curves, build_curves
from fairness.core.evidence.evaluation import Evaluation, evaluate_curves
from fairness.core.evidence.intervals import SMALL_GROUP
from fairness.core.evidence.verdict import SLACK, selects_all_or_none
from fairness.core.finding import Finding, in_order
from fairness.core.goal import Goal
from fairness.core.limits import Limits
from fairness.core.measures import MEASURES, READ_AS, harm
from fairness.core.phrases import listed_groups
from fairness.core.policy import Policy

# A rate that rests on fewer people than this can be 10 points off, which is the usual margin.
FEW = 100
TUNED_ON_FEW, GIVES_AWAY = "tuned-on-few", "feature-gives-outcome-away"
_GIVEAWAY_AUC = 0.99
# Scores tell nobody apart if their AUC is this near to 0.5, or within so many standard errors.
# With a standard error above the last, there are too few people to say so.
_COIN_TOSS, _ERRORS, _MOST_ERROR = 0.02, 2.5, 0.025

# Far from today: by this share of those selected, or of the rest if fewer, and by a point at least.
FAR, FAR_AT_LEAST = 0.25, 0.01
_UNSEEN = 1e-4  # a smaller miss does not show in four figures
_UNMET = "so “no worse off” does not hold. Relax the tolerance or the number selected."


def policy_findings(
    policy: Policy, curves: Curves, goal: Goal, evaluation: Evaluation | None = None
) -> tuple[Finding, ...]:
    """Findings about a policy on its tuning rows, warnings first."""
    evaluation = evaluation or evaluate_curves(policy, curves, goal)
    about_rule = (
        *no_choice(evaluation),
        *_far_from_today(curves, evaluation),
        *score_findings(curves),
    )
    return in_order(
        (*about_rule, *_missed_goal(policy, evaluation, goal), *_undefined_rates(curves))
    )


def limit_findings(curves: Curves, goal: Goal, evaluation: Evaluation) -> Iterator[Finding]:
    """Where a policy solved for a selection rate, or to leave nobody worse off, falls short."""
    limits = Limits.of(curves, goal)
    if (share := limits.selection_rate) is not None:
        off = abs(evaluation.selection_rate - share)
        sizes = (c.effective_negatives + c.effective_positives for c in curves.groups.values())
        if off > max(0.5 / sum(sizes) + SLACK, _UNSEEN):
            yield Finding(
                "selection-rate-missed",
                f"This policy selects {100 * evaluation.selection_rate:.4g}% of people, not the "
                f"{100 * share:.4g}% asked for. People with the same score get the same answer, "
                "so without a lottery it comes no nearer within this goal.",
                "warning" if off >= FAR_AT_LEAST else "note",
            )
    extra = extra_harm(curves, evaluation) if goal.no_worse_off else {}
    if names := [name for name in extra if extra[name] > SLACK]:
        exempt = curves.reported_only.issuperset(names)
        yield Finding(
            "worse-off",
            f"In {listed_groups(names)} the share {MEASURES[limits.harm].words} is up to "
            f"{round(100 * max(extra.values()), 2):g} points higher than today, "
            + ("as the goal leaves out a group that is only reported on." if exempt else _UNMET),
            "warning",
        )


def tuned_on_few(goal: Goal, evaluation: Evaluation) -> Iterator[Finding]:
    """A large table can hide a group whose rate is matched exactly, and is mostly noise."""
    if not goal.constrained_rates or treats_all_alike(evaluation):
        return
    groups = evaluation.compared.values()
    rates = [r for r in goal.constrained_rates if sum(g.size(r) for g in groups) >= 2 * FEW]
    if not (thin := replace(evaluation, gap_rates=tuple(rates)).thin_groups(FEW)):
        return
    measured = [(name, r) for name in thin for r in rates if evaluation.compared[name].size(r)]
    name, rate = min(measured, key=lambda pair: evaluation.compared[pair[0]].size(pair[1]))
    group, measure = evaluation.compared[name], READ_AS[rate]
    low, high = group.interval(measure) or (0, 1)
    yield Finding(
        TUNED_ON_FEW,
        f"The policy is tuned on few people in {listed_groups(thin)}, so expect a gap on new ones. "
        f"In '{name}' the share {MEASURES[measure].words} is {group.rate(measure):.0%} of only "
        f"{group.size(rate):.0f} people, and could truly be {low:.0%} to {high:.0%}. Merge such a "
        "group with another, or gather more of its rows.",
    )


def extra_harm(curves: Curves, evaluation: Evaluation) -> dict[str, float]:
    """How much more often than today each group suffers the harmful mistake."""
    assert curves.today is not None
    mistake = harm(curves.today.selected_is_good)
    return {
        name: (evaluation.groups[name].rate(mistake) or 0) - (today.rate(mistake) or 0)
        for name, today in curves.today.groups.items()
    }


def treats_all_alike(evaluation: Evaluation) -> bool:
    """Whether a policy selects nobody or everybody."""
    return selects_all_or_none(evaluation.selection_rate) is not None


def no_choice(evaluation: Evaluation, subject: str = "This policy") -> Iterator[Finding]:
    """Where so few are selected, or so many, that there is no room for a gap."""
    if (who := evaluation.one_answer) is None:
        return
    if treats_all_alike(evaluation):
        message = f"{subject} selects {who}. The groups match only because it tells nobody apart."
    else:
        message = (
            f"{subject} selects {who.replace('-', ' ')} ({100 * evaluation.selection_rate:.3g}% of "
            "people), so its gap is bound to be small, and says little about fairness."
        )
    yield Finding(f"selects-{who}", message, "warning")


def _far_from_today(curves: Curves, evaluation: Evaluation) -> Iterator[Finding]:
    if curves.today is None or treats_all_alike(evaluation):
        return
    before, after = curves.today.selection_rate, evaluation.selection_rate
    far = max(FAR * min(before, 1 - before), FAR_AT_LEAST)
    if abs(after - before) > far and not selects_all_or_none(before):
        way = "fewer" if after < before else "more"
        yield Finding(
            f"selects-far-{way}",
            f"This policy selects far {way} people than today: {after:.1%} against {before:.1%}.",
            "warning",
        )


def score_findings(curves: Curves) -> Iterator[Finding]:
    """Where the scores rank the people of each group no better than a coin toss, or worse."""
    aucs = {name: c.auc for name, c in curves.groups.items() if c.auc is not None}
    if not aucs:
        return
    ranked = [curves.groups[name] for name in aucs]
    share = np.array([curve.people for curve in ranked]) / sum(curve.people for curve in ranked)
    auc = float(share @ list(aucs.values()))
    # The variance of an AUC under pure chance (Mann and Whitney).
    variances = [(1 / c.effective_positives + 1 / c.effective_negatives) / 12 for c in ranked]
    error = float(np.sqrt(share**2 @ variances))
    if error <= _MOST_ERROR and abs(auc - 0.5) <= max(_COIN_TOSS, _ERRORS * error):
        yield Finding(
            "score-uninformative",
            f"The scores tell nobody apart: within each group they rank people as a coin toss "
            f"would (AUC {auc:.2f}), so equal rates mean little. Check the score and the outcome.",
            "warning",
        )
    elif auc < 0.5 - SLACK:
        yield Finding(
            "score-reversed",
            "The scores point the wrong way: they rank people with the positive outcome behind "
            "the others more often than ahead. Check which outcome is the positive one, and "
            "whether a higher or a lower score stands for it.",
            "warning",
        )
    elif backward := [name for name, auc in aucs.items() if auc < 0.5 - SLACK]:
        yield Finding(
            "group-score-reversed",
            f"For {listed_groups(backward)} the scores point the wrong way: they rank people "
            "worse than a coin toss would. In a small group that can be chance.",
            "note" if curves.reported_only.issuperset(backward) else "warning",
        )


def _missed_goal(policy: Policy, evaluation: Evaluation, goal: Goal) -> Iterator[Finding]:
    # A policy without a goal was placed by hand, and promised no tolerance.
    promised = policy.goal is not None or not goal.way.constrained
    gap = evaluation.gap or 0
    if promised and goal.constrained_rates and gap > goal.allowed_gap + SLACK:
        why = (
            " A crossing matches two groups' rates, and not every other group can reach them. "
            "The optimal method holds for all."
        )
        limit = goal.allowed_gap
        over = f"more than the tolerance of {100 * limit:.3g}" if limit else "not 0"
        yield Finding(
            "gap-exceeds-tolerance",
            f"The gap is {100 * gap:.3g} points, {over}." + why * (not goal.way.constrained),
            "warning",
        )
    if goal.capacity is not None and evaluation.selection_rate > goal.capacity + SLACK:
        yield Finding(
            "over-capacity",
            f"This policy selects {100 * evaluation.selection_rate:.4g}% of people, more than the "
            f"capacity of {100 * goal.capacity:.4g}%.",
            "warning",
        )


def _undefined_rates(curves: Curves) -> Iterator[Finding]:
    groups = curves.groups.items()
    for outcome, rate, names in (
        ("positive", "missed (and the TPR)", [name for name, c in groups if c.positives == 0]),
        ("negative", "wrongly flagged (FPR)", [name for name, c in groups if c.negatives == 0]),
    ):
        if names:
            yield Finding(
                "undefined-rate",
                f"Nobody in {listed_groups(names)} has the {outcome} outcome, so the share "
                f"{rate} is undefined there. It is left out of the gap and of the goal.",
            )


def leak_findings(
    outcome: Flags, score: Floats, weight: Floats | None, source: str
) -> list[Finding]:
    """Several features can give the outcome away together, where none does alone."""
    positives = int(outcome.sum())
    if min(positives, len(outcome) - positives) < SMALL_GROUP:
        return []
    if (auc := sample_auc(outcome, score, weight)) < _GIVEAWAY_AUC:
        return []
    message = (
        f"{source} all but gives the outcome away (AUC {auc:.3f}), which honest predictions about "
        "people seldom do. Check for features that are known only after the outcome, and for "
        "people who are both in the training rows and in those scored."
    )
    return [Finding(GIVES_AWAY, message, "warning")]


def sample_auc(outcome: Flags, score: Floats, weight: Floats | None = None) -> float:
    """How well a score ranks a sample of everyone; 0.5 when that cannot be told."""
    rows = sample_rows(len(outcome))
    weight = None if weight is None else weight[rows]
    curves = build_curves(outcome[rows], score[rows], np.zeros_like(rows), ["all"], weight=weight)
    auc = curves.groups["all"].auc if curves.groups else None
    return 0.5 if auc is None else auc
