"""Whether a wider lottery holds better than the narrowest in small groups, where truth is known.

    python -m benchmarks.small_groups [--tables 1000]

Five groups have normal scores. Two have 35 positives to tune on, as Adult's smallest races do.
The wider lottery is Fairlearn's kind: the top of the group's hull, mixed with a coin toss.
"""

import argparse

import numpy as np
from scipy.special import ndtr

from benchmarks.solver_speed import print_table
from fairness.metrics.curves import Curve, Curves, build_curves
from fairness.metrics.evaluation import evaluate_curves
from fairness.policy.goal import Goal
from fairness.policy.policy import Policy
from fairness.policy.rules import ThresholdRule
from fairness.solve.search import search

# Each group's negatives and positives, and in each case how far its positives' scores lie above.
SIZES = np.array([[270, 35], [270, 35], [800, 300], [2900, 400], [2200, 750]])
CASES = {
    "As well as the others": [1.85, 1.85, 1.85, 1.85, 1.85],
    "A little better": [1.95, 1.95, 1.6, 2.2, 1.8],
    "Far better": [2.4, 2.4, 1.7, 1.9, 1.8],
}
NAMES = list("abcde")


def sample(sizes: np.ndarray, skill: np.ndarray, random: np.random.Generator) -> Curves:
    group, outcome = np.divmod(np.repeat(np.arange(sizes.size), sizes.ravel()), 2)
    return build_curves(outcome == 1, random.normal(outcome * skill[group]), group, NAMES)


def wider(curve: Curve, fpr: float, tpr: float) -> ThresholdRule:
    corners = curve.hull.upper
    fprs, tprs = curve.points(corners).T
    end = min(np.searchsorted(fprs, fpr, "right"), len(corners) - 1)
    along = (fpr - fprs[end - 1]) / (fprs[end] - fprs[end - 1])
    top = tprs[end - 1] + along * (tprs[end] - tprs[end - 1])
    coin = np.clip((top - tpr) / (top - fpr), 0, 1) if top > fpr else 0
    vertices = [0, corners[end - 1], corners[end], corners[-1]]
    shares = [coin * (1 - fpr), (1 - coin) * (1 - along), (1 - coin) * along, coin * fpr]
    return curve.mix(dict(enumerate(np.bincount(vertices, shares))))


def true_rates(rule: ThresholdRule, skill: float) -> np.ndarray:
    rises = np.diff(rule.chances, prepend=0)
    return ndtr(np.subtract.outer([0, skill], rule.cutoffs)) @ rises


def trial(skill: np.ndarray, random: np.random.Generator) -> tuple[list[list[float]], bool]:
    """Each lottery's figures, and whether a small group's true TPR is in its tuned interval."""
    tuning, held_out = (sample(sizes, skill, random) for sizes in (SIZES, SIZES * 3 // 7))
    narrowest = search(tuning, Goal()).policy
    tuned = evaluate_curves(narrowest, tuning, Goal()).groups
    widened = {n: wider(tuning.groups[n], tuned[n].fpr, tuned[n].tpr) for n in NAMES[:2]}
    figures = []
    for policy in (narrowest, Policy({**narrowest.group_rules, **widened})):
        rates = [true_rates(policy.rule_of(n), s) for n, s in zip(NAMES, skill, strict=True)]
        small = held_out.groups["a"]
        in_lottery = small.in_lottery(policy.rule_of("a")) / small.people
        shown = evaluate_curves(policy, held_out, Goal()).gap
        figures.append([shown, np.ptp(rates, axis=0).max(), in_lottery])
    low, high = tuned["a"].interval("tpr")
    return figures, low <= true_rates(narrowest.rule_of("a"), skill[0])[1] <= high


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tables", type=int, default=1000)
    tables, random, rows = parser.parse_args().tables, np.random.default_rng(7), []
    for case, skill in CASES.items():
        figures, covered = zip(
            *(trial(np.array(skill), random) for _ in range(tables)), strict=True
        )
        ours, theirs = 100 * np.array(figures).transpose(1, 2, 0)
        change, row = theirs - ours, {"Small groups are ranked": case}
        errors = change.std(axis=1, ddof=1) / np.sqrt(tables)
        for at, name in enumerate(("Held-out gap", "True gap")):
            row[name] = f"{ours[at].mean():.1f}"
            row[f"{name}, wider"] = f"{change[at].mean():+.1f} ± {errors[at]:.1f}"
        row["In a lottery, %"] = f"{ours[2].mean():.0f} to {theirs[2].mean():.0f}"
        rows.append(row | {"True TPR in its interval, %": f"{100 * np.mean(covered):.1f}"})
    print_table(f"The narrowest lottery, and what a wider one changes: {tables} tables each", rows)


if __name__ == "__main__":
    main()
