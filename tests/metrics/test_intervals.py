from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, binomtest

from benchmarks.interval_coverage import scenario, simulate, wilson
from fairness.metrics import intervals
from fairness.metrics.curves import build_curves
from fairness.metrics.evaluation import NOBODY, Confusion, evaluate_curves
from fairness.metrics.intervals import Rates, gap_interval
from fairness.metrics.verdict import Standard
from fairness.policy.goal import CRITERIA, Goal
from fairness.policy.policy import Policy
from fairness.policy.rules import ThresholdRule
from tests.review_cases import counts, judged


@pytest.mark.parametrize(("hits", "size"), [(0, 10), (10, 10), (3, 7), (1, 1), (400, 100_000)])
def test_a_rate_has_the_exact_binomial_interval(hits, size):
    expected = binomtest(hits, size).proportion_ci()
    assert counts(hits, size, 0, 5).interval("tpr") == pytest.approx(tuple(expected), abs=1e-9)


def test_each_rate_rests_on_its_own_people():
    group = counts(30, 40, 10, 60)
    sizes = [group.size(rate) for rate in ("tpr", "fpr", "selection_rate", "precision")]
    assert sizes == [40, 60, 100, 40]
    assert counts(0, 0, 0, 9).interval("tpr") is None


def test_one_comparison_is_newcombes_interval_on_exact_limits():
    (low_a, high_a), (low_b, high_b) = (binomtest(k, 100).proportion_ci() for k in (80, 50))
    both = judged(criterion="equal-opportunity", a=counts(80, 100, 0, 1), b=counts(50, 100, 0, 1))
    assert both.gap_interval == pytest.approx(
        (0.3 - np.hypot(0.8 - low_a, high_b - 0.5), 0.3 + np.hypot(high_a - 0.8, 0.5 - low_b))
    )


def test_more_comparisons_lower_the_lower_end_alone():
    pair = {"a": counts(80, 100, 0, 1), "b": counts(50, 100, 0, 1)}
    two = judged(criterion="equal-opportunity", **pair)
    three = judged(criterion="equal-opportunity", c=counts(6500, 10_000, 0, 1), **pair)
    assert three.gap_interval[0] < two.gap_interval[0]
    assert three.gap_interval[1] == two.gap_interval[1]


@pytest.mark.parametrize(
    ("tp", "verdict"), [(5000, "within"), (6000, "undecided"), (7000, "exceeds")]
)
def test_verdicts(tp, verdict):
    groups = {"a": counts(5000, 10_000, 10, 10_000), "b": counts(tp, 10_000, 10, 10_000)}
    assert judged(**groups).verdict == verdict
    assert judged(margin=None, **groups).verdict is None


@pytest.mark.parametrize("unknown", [counts(0, 0, 10, 10_000), NOBODY])
def test_a_rate_that_was_not_measured_blocks_within_but_not_exceeds(unknown):
    large = counts(5000, 10_000, 10, 10_000)
    assert judged(a=large, b=large, c=unknown).gap == 0
    assert judged(a=large, b=large, c=unknown).verdict == "undecided"
    assert judged(a=large, b=large, c=unknown, reported_only=["c"]).verdict == "within"
    assert judged(a=large, b=counts(9000, 10_000, 10, 10_000), c=unknown).verdict == "exceeds"


def evaluate(weight=None, weight_is_count=False, **options):
    row = np.arange(4000)
    curves = build_curves(
        row % 2 == 0,
        row % 5 * 1.0,
        row // 2000,
        "ab",
        weight=weight,
        weight_is_count=weight_is_count,
    )
    return evaluate_curves(Policy(everyone=ThresholdRule.at(2)), curves, Goal(), **options).held_to(
        Standard()
    )


def test_a_group_without_held_out_rows_blocks_within():
    assert evaluate(expected="ab").verdict == "within"
    assert evaluate(expected="abc").verdict == "undecided"
    assert list(evaluate(expected="abc").groups) == ["a", "b"]


def test_counts_are_people_but_survey_weights_are_not():
    plain, hundreds = evaluate().gap_interval, np.full(4000, 100.0)
    assert evaluate(hundreds).gap_interval == pytest.approx(plain)
    assert evaluate(hundreds, weight_is_count=True).gap_interval[1] < plain[1] / 9
    uneven = np.random.default_rng(0).lognormal(size=4000)
    kish = uneven[:2000].sum() ** 2 / (uneven[:2000] ** 2).sum()
    assert evaluate(uneven).groups["a"].size("selection_rate") == pytest.approx(kish)


@st.composite
def confusions(draw):
    cells = st.one_of(st.just(0.0), st.floats(1e-9, 1e12))
    tp, fp, fn, tn = draw(cells), draw(cells), draw(cells), draw(st.floats(1e-9, 1e12))
    return Confusion(tp, fp, fn, tn, tp + fn, fp + tn)


@given(st.lists(confusions(), min_size=2, max_size=5), st.sampled_from(CRITERIA))
def test_the_interval_holds_the_measured_gap_in_any_order(groups, criterion):
    named = {str(index): group for index, group in enumerate(groups)}
    evaluation = judged(criterion=criterion, **named)
    low, high = evaluation.gap_interval
    assert 0 <= low <= (evaluation.gap or 0) <= high <= 1
    assert judged(criterion=criterion, **dict(reversed(named.items()))).gap_interval == (low, high)


@pytest.mark.parametrize("groups", [2, 4, 10])
@pytest.mark.parametrize("gap", [0, 0.15])
@pytest.mark.parametrize(
    ("positives", "rate"), [((10, 1000), 0.99), ((10, 10), 0.01), ((10, 200), 0.5)]
)
def test_simulated_coverage_and_false_alarms(groups, gap, positives, rate):
    case = scenario(groups, positives, rate, gap, "one")
    outcome = simulate(case, 400, np.random.default_rng(0))
    assert outcome.covered >= 0.95
    assert gap or outcome.exceeds <= 0.05


@pytest.mark.parametrize("sizes", [(10, 10), (10, 30), (30, 30)])
def test_exact_coverage_of_two_groups_at_any_true_rates(sizes):
    first, second = (np.arange(size + 1) for size in sizes)
    ends = [
        [gap_interval([Rates(np.divide((a, b), sizes), np.array(sizes))]) for b in second]
        for a in first
    ]
    low, high = np.moveaxis(ends, 2, 0)
    rates = np.linspace(0, 1, 101)
    chances_a, chances_b = (binom.pmf(k, k[-1], rates[:, None]) for k in (first, second))
    for rate, chances in zip(rates, chances_a, strict=True):
        gaps = np.abs(rates - rate)[:, None, None]
        covers = (low <= gaps) & (gaps <= high)
        assert np.einsum("a,rb,rab->r", chances, chances_b, covers).min() >= 0.95


def test_the_simulation_catches_limits_that_are_too_narrow():
    case = scenario(2, (10, 1000), 0.99, 0, "one")
    with patch.object(intervals, "limits", wilson):
        assert simulate(case, 400, np.random.default_rng(0)).covered < 0.93
