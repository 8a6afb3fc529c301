from itertools import combinations_with_replacement

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import ConvexHull, QhullError

from fairness.metrics import geometry as reach
from fairness.metrics.geometry import feasible_region, nearest_in_hull, policy_at, rule_for
from fairness.policy.rules import Step, ThresholdRule
from tests.samples import from_rankings, samples, simulate

GRID = np.stack(np.meshgrid(*[np.linspace(-0.1, 1.1, 13)] * 2), axis=-1).reshape(-1, 2)


def holds(points, targets):
    """Whether each target is in the hull of some points along a curve."""
    try:
        sides = ConvexHull(points).equations
    except QhullError:
        progress = points.sum(axis=1)
        on_line = [np.interp(targets.sum(axis=-1), progress, rate) for rate in points.T]
        return np.abs(np.stack(on_line, axis=-1) - targets).max(axis=-1) <= 1e-10
    return (targets @ sides[:, :2].T + sides[:, 2]).max(axis=-1) <= 1e-10


def reached(curve, rule):
    tp, fp = curve.selected(rule)
    return np.array([fp / (curve.negatives or 1), tp / (curve.positives or 1)])


@settings(max_examples=120)
@given(samples(groups=(1, 1), most_rows=14), st.integers(0, 1000), st.sampled_from([2, 512]))
def test_the_run_is_the_narrowest_whose_hull_holds_the_target(rows, seed, sample):
    curve, rng = rows.curves().groups["g0"], np.random.default_rng(seed)
    points, people = curve.points(), curve.tp + curve.fp
    mixed = rng.choice(points, size=rng.integers(2, 5))
    target = np.average(mixed, axis=0, weights=rng.integers(1, 4, size=len(mixed)))
    narrowest = min(
        people[last] - people[first]
        for first, last in combinations_with_replacement(range(len(points)), 2)
        if holds(points[first : last + 1], target)
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reach, "SAMPLE", sample)
        rule = rule_for(curve, target)
    assert reached(curve, rule) == pytest.approx(target, abs=1e-10)
    assert curve.in_lottery(rule) == pytest.approx(narrowest)
    assert len(rule.steps) <= 3


def test_sampling_a_long_curve_gives_the_same_run_as_searching_it_whole(monkeypatch):
    curves = simulate(40_000).curves()
    sampled = [policy_at(curves, 0.2, tpr) for tpr in (0.3, 0.5, 0.55)]
    monkeypatch.setattr(reach, "SAMPLE", 10**9)
    assert sampled == [policy_at(curves, 0.2, tpr) for tpr in (0.3, 0.5, 0.55)]


def test_a_lottery_worked_by_hand():
    curves = from_rankings("1 1 0 0").curves()
    assert policy_at(curves, 0.25, 0.75).rule_of("g0") == ThresholdRule((Step(-2, 0.5), Step(0, 1)))
    assert policy_at(curves, 1e-13, 1 - 1e-13).rule_of("g0") == ThresholdRule.at(-1)


@given(samples(groups=(1, 1)))
def test_the_nearest_point_is_reachable_and_no_vertex_leads_nearer(rows):
    curve = rows.curves().groups["g0"]
    nearest = nearest_in_hull(curve, GRID)
    assert holds(curve.points(), nearest).all()
    onward = curve.points()[:, None] - nearest
    assert ((GRID - nearest) * onward).sum(axis=-1).max() <= 1e-12


@given(samples())
def test_the_region_is_what_every_group_can_reach(rows):
    curves = rows.curves()
    region = feasible_region(curves)
    drawn = [curve.points() for curve in curves.groups.values() if curve.has_both_outcomes]
    inside = GRID[((GRID >= 0) & (GRID <= 1)).all(axis=1)] if drawn else GRID[:0]
    assert all(holds(points, region).all() for points in drawn)
    by_all = np.all([holds(points, inside) for points in drawn], axis=0)
    assert np.all(holds(region[region.sum(axis=1).argsort()], inside) == by_all)


def test_a_region_worked_by_hand():
    rows = from_rankings("1 0 0 1", "10 1 0", "10")
    assert feasible_region(rows.curves()).tolist() == [[0, 0], [1, 1]]
    expected = np.array([[0, 0], [1 / 3, 2 / 3], [1, 1]])
    assert feasible_region(rows.curves(reported_only=["g2"])) == pytest.approx(expected)
