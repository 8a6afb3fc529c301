import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from fairness.metrics.curves import Curve
from tests.samples import Rows, samples

EXTREMES = [0.0, -0.0, 5e-324, -5e-324, 1.0, np.nextafter(1, 2), -1.0, 1.7e308, -1.7e308]


def assert_counts_its_rows(rows):
    for code, curve in enumerate(rows.curves().groups.values()):
        selected = rows.selections(code) * rows.weights
        assert curve.cutoffs.tolist() == [np.inf, *np.unique(rows.score[rows.group == code])[::-1]]
        assert curve.tp == pytest.approx(selected @ rows.outcome)
        assert curve.fp == pytest.approx(selected @ ~rows.outcome)


@given(samples())
def test_each_vertex_counts_those_at_or_above_its_cutoff(rows):
    assert_counts_its_rows(rows)


@given(st.lists(st.tuples(st.booleans(), st.sampled_from(EXTREMES)), min_size=1))
def test_every_bit_of_a_score_is_kept(people):
    outcome, score = map(np.array, zip(*people, strict=True))
    assert_counts_its_rows(Rows(outcome, score, np.zeros(len(score), dtype=int)))


@given(samples(groups=(1, 1)))
def test_auc_equals_scikit_learns(rows):
    auc = rows.curves().groups["g0"].auc
    if len(set(rows.outcome)) == 1:
        assert auc is None
    else:
        expected = roc_auc_score(rows.outcome, rows.score, sample_weight=rows.weight)
        assert auc == pytest.approx(expected)


def test_weighted_counts_are_the_same_to_the_last_bit_in_any_order():
    rng = np.random.default_rng(0)
    score = rng.integers(5, size=999) / 4
    rows = Rows(rng.random(999) < score, score, np.zeros(999, dtype=int), rng.dirichlet([1] * 999))
    first, second = (rows.take(rng.permutation(999)).curves().groups["g0"] for _ in range(2))
    assert np.array_equal(first.tp, second.tp) and np.array_equal(first.fp, second.fp)


def test_a_row_without_weight_is_nobody():
    rows = Rows(np.ones(4, bool), np.arange(4.0), np.array([0, 0, 0, 1]), np.array([1.0, 0, 3, 0]))
    (curve,) = rows.curves().groups.values()
    assert curve.cutoffs.tolist() == [np.inf, 2, 0]
    assert curve.effective_positives == pytest.approx(4**2 / (1 + 3**2))


def test_the_hull_passes_over_a_cutoff_that_adds_nobody():
    curve = Curve(
        np.array([np.inf, 3, 2, 1]), np.array([0.0, 1, 1, 1]), np.array([0.0, 0, 0, 1]), 1, 1
    )
    assert curve.points(curve.hull.upper).tolist() == [[0, 0], [0, 1], [1, 1]]
