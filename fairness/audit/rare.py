"""The defaults for data on which the most accurate decision is to select almost nobody."""

from dataclasses import replace

from fairness.findings import Finding
from fairness.io.dataset import Dataset
from fairness.metrics.curves import Curves, merge_cutoffs
from fairness.metrics.cutoffs import (
    counts_at,
    cutoffs_selecting,
    is_rare,
    prevalence,
    selects_almost_nobody,
)
from fairness.metrics.evaluation import evaluate_curves
from fairness.metrics.intervals import SMALL_GROUP
from fairness.metrics.verdict import selects_all_or_none
from fairness.policy.goal import Goal
from fairness.policy.precision import rounded_down
from fairness.solve.search import search

BASELINE_MATCHED = "baseline-matched"
NUMBER_KEPT = Finding.of(
    "number-kept",
    "The goal keeps the number {selected} as it is today, since the most accurate policy would "
    "select almost nobody. Set the selection rate to choose another number, or any.",
)


def with_matched_baseline(dataset: Dataset, tuning: Curves) -> Dataset:
    """Replace an assumed cutoff that selects almost nobody by one that matches the prevalence."""
    if dataset.roles.baseline is not None or dataset.score_order:
        return dataset
    before = _share(tuning, dataset.baseline)
    if not selects_almost_nobody(tuning, before):
        return dataset
    scores = merge_cutoffs(curve.cutoffs[1:] for curve in tuning.groups.values())[::-1]
    found = rounded_down(cutoffs_selecting(tuning, [prevalence(tuning)]), scores).tolist()
    if not found or (after := _share(tuning, found[0])) <= before:
        return dataset
    note = Finding.of(
        BASELINE_MATCHED,
        "A cutoff of {usual} would select almost nobody, so today’s cutoff is taken to be "
        "{cutoff}. It selects {after:.1%} of the tuning rows, where {share:.1%} {positive}. "
        "Set the one that you use.",
        usual=dataset.written(dataset.baseline),
        cutoff=dataset.written(found[0]),
        after=after,
        share=prevalence(tuning),
    )
    kept = (f for f in dataset.findings if f.code not in ("baseline-assumed", "baseline-off-scale"))
    return replace(dataset, baseline=found[0], findings=(note, *kept))


def has_matched_baseline(dataset: Dataset) -> bool:
    return any(finding.code == BASELINE_MATCHED for finding in dataset.findings)


def should_keep_number(dataset: Dataset, tuning: Curves) -> bool:
    """Whether accuracy alone selects almost nobody: at the usual cutoff, or under equal odds."""
    if has_matched_baseline(dataset):
        return True
    if not is_rare(tuning) or selects_all_or_none(_share(tuning, dataset.baseline)):
        return False
    best = evaluate_curves(search(tuning, Goal()).policy, tuning, Goal())
    return selects_almost_nobody(tuning, best.selection_rate)


def without_tiny_constraints(curves: Curves) -> tuple[Curves, tuple[Finding, ...]]:
    """The curves to solve on when a rare outcome's selection rate is fixed.

    A group of a few people then has one or two positives. Matching its ROC curve would turn
    everyone's decision into a lottery. It still counts in the verdict.
    """
    sizes = {name: sum(curve.sizes) for name, curve in curves.constraining.items()}
    tiny = [name for name in sizes if sizes[name] < SMALL_GROUP]
    if not tiny or len(sizes) - len(tiny) < 2:
        return curves, ()
    note = Finding.of(
        "too-few-to-match",
        "With a rare outcome and fewer than {few} people to tune on, the rates of {groups:and} are "
        "mostly chance, so the other groups are not made to match them. They still count in the "
        "gap and the verdict.",
        few=SMALL_GROUP,
        groups=tiny,
    )
    return replace(curves, reported_only=curves.reported_only.union(tiny)), (note,)


def _share(curves: Curves, cutoff: float) -> float:
    return counts_at(curves, cutoff).rate("selection_rate") or 0.0
