"""What the reader should know about any policy, however it was chosen. Nothing here solves."""

from collections.abc import Iterator
from dataclasses import replace

from fairness.core.curves.counts import Curves
from fairness.core.evidence.evaluation import Evaluation, evaluate_curves
from fairness.core.evidence.verdict import SLACK, selects_all_or_none
from fairness.core.finding import Finding, in_order
from fairness.core.goal import Goal
from fairness.core.limits import Limits
from fairness.core.measures import MEASURES, READ_AS, harm
from fairness.core.phrases import listed_groups
from fairness.core.policy import Policy

# A rule that selects under this share of either outcome, or leaves it, has little room for a gap.
ALMOST_NONE = 0.01
# A rate that rests on fewer people than this can be 10 points off, which is the usual margin.
FEW = 100
TUNED_ON_FEW = "tuned-on-few"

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
        *_wrong_way(curves),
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


def doubting_positive(evaluation: Evaluation, curves: Curves) -> Evaluation:
    """For an assumed positive value: if it is wrong, a criterion of one rate reads the other."""
    if evaluation.gap_rates not in (("tpr",), ("fpr",)) or not _points_backward(curves):
        return evaluation
    doubt = "the scores point the wrong way, and nobody said which outcome is positive"
    return replace(evaluation, doubts=(*evaluation.doubts, doubt))


def _points_backward(curves: Curves) -> bool:
    groups = curves.groups.values()
    return sum(c.people * (c.auc - 0.5) for c in groups if c.auc is not None) < -SLACK


def treats_all_alike(evaluation: Evaluation) -> bool:
    """Whether a policy selects nobody or everybody."""
    return selects_all_or_none(evaluation.selection_rate) is not None


def no_choice(evaluation: Evaluation, subject: str = "This policy") -> Iterator[Finding]:
    """Where so few are selected, or so many, that there is no room for a gap."""
    rates = [rate for rate in (evaluation.tpr, evaluation.fpr) if rate is not None]
    if who := selects_all_or_none(evaluation.selection_rate):
        yield Finding(
            f"selects-{who}",
            f"{subject} selects {who}. The groups match only because it tells nobody apart.",
            "warning",
        )
    elif max(rates) < ALMOST_NONE or min(rates) > 1 - ALMOST_NONE:
        who = "nobody" if max(rates) < ALMOST_NONE else "everybody"
        yield Finding(
            f"selects-almost-{who}",
            f"{subject} selects almost {who} ({100 * evaluation.selection_rate:.3g}% of people), "
            "so its gap is bound to be small, and says little about fairness.",
            "warning",
        )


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


def _wrong_way(curves: Curves) -> Iterator[Finding]:
    aucs = {name: c.auc for name, c in curves.groups.items() if c.auc is not None}
    if _points_backward(curves):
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
