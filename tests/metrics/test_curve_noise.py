import numpy as np
import pytest
from scipy.special import ndtr, ndtri

from fairness.metrics.crossings import find_crossings
from fairness.metrics.curves import build_curves
from fairness.metrics.noise import confidence_band, significant_crossings
from fairness.policy.goal import Goal


def two_groups(seed, rows, spread=1.0):
    """Negatives score N(0, 1), and positives N(1, 1) in one group and N(1, spread) in the other."""
    random = np.random.default_rng(seed)
    outcome, group = random.random(rows) < 0.3, random.integers(2, size=rows)
    score = outcome + random.normal(size=rows) * np.where(outcome & (group == 1), spread, 1)
    return build_curves(outcome, score, group, "ab")


@pytest.mark.parametrize("rows", [100, 1000, 10_000])
def test_two_halves_of_one_population_cross_by_noise_alone(rows):
    verdicts = []
    for seed in range(25):
        curves = two_groups(seed, rows)
        verdicts += significant_crossings(curves, find_crossings(curves, Goal()))
    assert len(verdicts) > 25
    assert not any(verdicts)


def test_a_true_change_of_order_is_one_real_crossing():
    curves = two_groups(0, 10_000, spread=2.0)
    crossings = find_crossings(curves, Goal())
    (real,) = np.array(crossings)[significant_crossings(curves, crossings)]
    assert (real.fpr, real.tpr) == pytest.approx((ndtr(-1), 0.5), abs=0.06)


def test_the_band_is_small_and_covers_the_true_curve():
    fpr = np.array([0.05, 0.2, 0.5, 0.8])
    covered = []
    for seed in range(60):
        band = confidence_band(two_groups(seed, 2000).groups["a"])
        half = len(band.fpr) // 2
        top = np.interp(fpr, band.fpr[: half + 1], band.tpr[: half + 1])
        bottom = np.interp(fpr, band.fpr[half:][::-1], band.tpr[half:][::-1])
        covered.append((bottom <= ndtr(1 + ndtri(fpr))) & (ndtr(1 + ndtri(fpr)) <= top))
        assert len(band.fpr) < 170
        assert (top - bottom).max() < 0.3
    assert np.mean(covered, axis=0).min() >= 0.95
