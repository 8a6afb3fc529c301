import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairness.metrics.calibration import FEWEST_PEOPLE, calibration
from fairness.metrics.changes import levelled_down, shift
from fairness.metrics.curves import build_curves
from fairness.metrics.impact_ratios import impact_ratios
from fairness.policy.rules import Step, ThresholdRule
from tests.review_cases import counts, judged


def curve_of(outcome, score):
    return build_curves(outcome, score, np.zeros(len(score), int), ["a"]).groups["a"]


@st.composite
def group_rules(draw):
    cutoffs = sorted(draw(st.sets(st.sampled_from([-math.inf, 0, 1, 1.5, 2, 4, 9]), max_size=3)))
    chances = sorted(draw(st.sets(st.sampled_from([0.1, 0.5, 0.7, 1.0]), max_size=3)))
    return ThresholdRule(tuple(map(Step, cutoffs, chances)))


@given(
    st.lists(st.tuples(st.booleans(), st.integers(0, 5)), min_size=1), group_rules(), group_rules()
)
def test_a_shift_is_the_sum_over_people(people, before, after):
    outcome, score = np.array(people, dtype=float).T
    change = after.chance(score) - before.chance(score)
    moved = shift(curve_of(outcome == 1, score), before, after)
    assert moved.newly_selected == pytest.approx(change[change > 0].sum())
    assert moved.no_longer_selected == pytest.approx(-change[change < 0].sum())
    assert moved.missed == pytest.approx(-change[outcome == 1].sum())
    assert moved.wrongly_flagged == pytest.approx(change[outcome == 0].sum())


def test_impact_ratios_follow_the_favourable_decision():
    both = judged(a=counts(40, 50, 20, 50), b=counts(20, 50, 0, 50))
    assert impact_ratios(both, True) == pytest.approx({"a": 1, "b": 1 / 3})
    assert impact_ratios(both, False) == pytest.approx({"a": 0.5, "b": 1})
    nobody = counts(0, 5, 0, 5)
    assert impact_ratios(judged(a=nobody, b=nobody), True) == {"a": None, "b": None}


@pytest.mark.parametrize(
    ("a", "b", "is_good", "worse_off"),
    [
        ((60, 30), (60, 30), True, ["a"]),
        ((75, 20), (75, 40), True, []),
        ((80, 10), (60, 40), True, []),
        ((90, 10), (60, 30), True, []),
        ((90, 30), (60, 30), False, ["a"]),
        ((90, 20), (50, 20), False, []),
    ],
)
def test_levelling_down_needs_a_loser_and_no_winner(a, b, is_good, worse_off):
    def groups(*rates):
        return {n: counts(tp, 100, fp, 100) for n, (tp, fp) in zip("ab", rates, strict=True)}

    assert levelled_down(groups((90, 10), (60, 30)), groups(a, b), is_good) == worse_off


def test_calibrated_scores_lie_on_the_diagonal_to_the_top_of_their_range():
    random = np.random.default_rng(0)
    score = random.random(100_000) ** 6
    bins = calibration(curve_of(random.random(len(score)) < score, score))
    assert sum(each.people for each in bins) == len(score)
    assert [each.share for each in bins] == pytest.approx([each.score for each in bins], abs=0.02)
    assert bins[0].score > 0.8


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 12)), min_size=1, max_size=8))
def test_no_calibration_bin_is_small(people):
    outcome, score = np.repeat(np.array(people, dtype=float), 9, axis=0).T
    bins = calibration(curve_of(outcome == 1, score))
    assert all(each.people >= FEWEST_PEOPLE for each in bins)
    assert sum(each.people for each in bins) == (len(score) if len(score) >= FEWEST_PEOPLE else 0)
