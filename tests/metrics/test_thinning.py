import numpy as np
import pytest

from fairness.metrics.curves import build_curves, evenly, merge_cutoffs, thin


def curve_of(score, outcome):
    return build_curves(outcome, score, np.zeros(len(score), dtype=int), ["all"]).groups["all"]


def test_a_short_curve_keeps_every_score():
    curve = curve_of(np.array([0.123456789, 3.0, 3.0, -1.0]), np.array([True, False, True, False]))
    assert thin(curve, 3).tolist() == [3.0, 0.123456789, -1.0]


@pytest.mark.parametrize(
    "scale",
    [
        lambda z: z,
        lambda z: 1 / (1 + np.exp(-8 * z)),
        lambda z: np.exp(6 * z),
        lambda z: 1e-12 * z,
        lambda z: 1e9 + z,
    ],
)
def test_a_long_curve_is_followed_closely_on_any_scale(scale):
    rng = np.random.default_rng(0)
    outcome = rng.random(50_000) < 0.2
    curve = curve_of(scale(rng.normal(size=len(outcome)) + outcome), outcome)
    cutoffs = thin(curve, 300)
    assert len(cutoffs) <= 300
    assert (np.diff(cutoffs) < 0).all()
    progress = curve.points(curve.vertices(cutoffs)).sum(axis=1)
    assert progress[-1] == 2
    assert np.diff(progress, prepend=0).max() < 0.03


def test_thinned_cutoffs_are_short_enough_to_show_in_full():
    rng = np.random.default_rng(0)
    cutoffs = thin(curve_of(rng.random(50_000), rng.random(50_000) < 0.5), 300)
    assert max(len(repr(cutoff)) for cutoff in cutoffs[:-2].tolist()) <= 5


def test_merged_cutoffs_fall_and_keep_their_ends_when_thinned():
    merged = merge_cutoffs([np.array([5.0, 3.0, 1.0]), np.array([4.0, 3.0, 2.0])])
    assert evenly(merged, 9).tolist() == [5, 4, 3, 2, 1]
    assert evenly(merged, 3).tolist() == [5, 3, 1]
