from fractions import Fraction
from itertools import combinations, pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings

from fairness.errors import InputError
from fairness.metrics.crossings import (
    best_crossing,
    crossing_policy,
    find_crossings,
    merge_clumps,
)
from fairness.metrics.evaluation import evaluate_curves
from fairness.policy.goal import Goal
from fairness.solve.solve import solve
from tests.samples import from_rankings, goals, samples, simulate

CORNERS = {(0, 0), (1, 1)}


def segments(curve):
    points = [
        (Fraction(int(fp), int(curve.negatives)), Fraction(int(tp), int(curve.positives)))
        for fp, tp in zip(curve.fp, curve.tp, strict=True)
    ]
    return list(pairwise(points))


def turn(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def overlap(a, b, c, d):
    """The first and last points that two rising segments share, in exact fractions."""
    if max(a, c) > min(b, d):
        return None
    if turn(a, b, c) == turn(a, b, d) == 0:
        return max(a, c), min(b, d)
    if turn(a, b, c) * turn(a, b, d) > 0 or turn(c, d, a) * turn(c, d, b) > 0:
        return None
    along = turn(c, d, a) / (turn(c, d, a) - turn(c, d, b))
    return (tuple(p + along * (q - p) for p, q in zip(a, b, strict=True)),) * 2


def try_every_pair(first, second, goal):
    shared = (overlap(*s, *t) for s, t in product(segments(first), segments(second)))
    stretches = []
    for start, end in sorted(filter(None, shared)):
        if not stretches or start > max(stretches[-1]):
            stretches.append(set())
        stretches[-1] |= {start, end}

    def cost(point):
        fp = point[0] * int(first.negatives + second.negatives)
        tp = point[1] * int(first.positives + second.positives)
        return Fraction(str(goal.fp_cost)) * fp - Fraction(str(goal.fn_cost)) * tp, fp - tp, point

    return [min(points - CORNERS, key=cost) for points in stretches if points - CORNERS]


def places(crossings):
    return np.array(sorted((round(c.fpr, 12), round(c.tpr, 12)) for c in crossings)).reshape(-1, 2)


@settings(max_examples=300)
@given(samples(groups=(2, 2), most_rows=24, weighted=False), goals("crossing"))
def test_crossings_equal_those_of_trying_every_pair_of_segments(rows, goal):
    curves = rows.curves()
    drawn = all(curve.has_both_outcomes for curve in curves.groups.values())
    expected = try_every_pair(*curves.groups.values(), goal) if drawn else []
    found = places(find_crossings(curves, goal))
    assert found == pytest.approx(np.array(expected, dtype=float).reshape(-1, 2))


def test_no_crossing_is_lost_between_the_lines_of_the_coarse_grid():
    curves = simulate(200_001, skill=(1.5, 1.5)).curves()
    turned = [
        (p.sum(axis=1), np.diff(p)[:, 0]) for p in (c.points() for c in curves.groups.values())
    ]
    progress = np.union1d(turned[0][0], turned[1][0])
    lead = np.interp(progress, *turned[0]) - np.interp(progress, *turned[1])
    swaps = np.count_nonzero(np.diff(np.sign(lead[np.abs(lead) > 1e-13])))
    inside = [c for c in find_crossings(curves, Goal()) if c.fpr > 0 and c.tpr < 1]
    assert len(inside) == swaps > 50


@settings(max_examples=60)
@given(samples(groups=(2, 4), most_rows=16), goals("crossing"))
def test_adopting_a_crossing_gives_the_figures_that_it_shows(rows, goal):
    curves = rows.curves()
    crossings = find_crossings(curves, goal)
    assert np.all(np.diff([crossing.cost for crossing in crossings]) >= -1e-9)
    for crossing in crossings:
        policy = crossing_policy(curves, crossing)
        result = evaluate_curves(policy, curves, goal)
        for name in crossing.groups:
            group = result.groups[name]
            assert (group.fpr, group.tpr) == pytest.approx((crossing.fpr, crossing.tpr), abs=1e-10)
            assert len(policy.rule_of(name).steps) <= 2
        for figure in ("accuracy", "cost", "selection_rate", "gap"):
            assert getattr(result, figure) == pytest.approx(getattr(crossing, figure), abs=1e-9)


def test_a_crossing_worked_by_hand():
    # One curve is the diagonal. The other goes up to 1/4, and then right across it.
    (crossing,) = find_crossings(from_rankings("10 1100", "1 0 0 0 0 1 1 1").curves(), Goal())
    assert (crossing.fpr, crossing.tpr) == (0.25, 0.25)
    assert crossing.positions == pytest.approx((0.75, 2))


def test_a_shared_stretch_is_one_crossing_at_its_cheapest_point():
    curves = from_rankings("1 0 1 0", "1 0 1 0").curves()
    assert places(find_crossings(curves, Goal(fp_cost=2))).tolist() == [[0, 0.5]]
    assert places(find_crossings(curves, Goal(fn_cost=2))).tolist() == [[0.5, 1]]


def test_it_is_told_whether_all_groups_share_a_crossing():
    shared = find_crossings(from_rankings("1 0 0 1", "0 1 1 0", "10").curves(), Goal())
    assert [(c.fpr, c.tpr, c.shared_by_all) for c in shared] == [(0.5, 0.5, True)] * 3
    apart = find_crossings(from_rankings("1 0 0 1", "0 1 1 0", "1 0").curves(), Goal())
    assert apart and not any(crossing.shared_by_all for crossing in apart)


def test_only_constraining_groups_cross():
    curves = simulate(900, 4, skill=(1, 1)).curves(reported_only=["g1"])
    pairs = {crossing.groups for crossing in find_crossings(curves, Goal())}
    assert pairs == set(combinations(["g0", "g2", "g3"], 2))


def test_clumps_hold_every_crossing_once_under_the_cheapest():
    crossings = find_crossings(simulate(4001, skill=(1, 1)).curves(), Goal())
    clumps, radius = merge_clumps(crossings[::-1], 0.05, most=100, growth=2)
    assert radius == 0.05
    fewer, wider = merge_clumps(crossings, 0.05, most=len(clumps) - 1, growth=2)
    assert len(fewer) < len(clumps)
    assert wider > 0.05
    assert sum(clump.size for clump in clumps) == len(crossings) > len(clumps)
    assert clumps[0].crossing.cost == crossings[0].cost
    for (a, _), (b, _) in combinations(clumps, 2):
        assert np.hypot(a.fpr - b.fpr, a.tpr - b.tpr) > 0.05


def test_the_best_crossing_keeps_to_the_capacity_and_to_a_given_tolerance():
    crossings = find_crossings(simulate(900, 3, skill=(1, 1.2)).curves(), Goal())
    assert best_crossing(crossings, Goal("crossing")) == crossings[0]
    assert best_crossing(crossings, Goal("crossing", capacity=0.1)).selection_rate <= 0.1
    crossings = find_crossings(
        from_rankings("1 0 1 0", "1 0 1 0", "1 0 1 0 0 1 1").curves(), Goal()
    )
    assert crossings[0].gap > 0.1
    assert best_crossing(crossings, Goal("crossing", tolerance=0.01)).gap <= 0.01


def test_without_a_crossing_the_method_refuses_and_names_another():
    with pytest.raises(InputError, match=r"No two groups' curves cross.*optimal"):
        solve(from_rankings("1 0", "10").curves(), Goal("crossing"))
    with pytest.raises(InputError, match=r"more people than the capacity allows, at least 50\.0%"):
        solve(from_rankings("1 0 0 1", "10").curves(), Goal("crossing", capacity=0.1))


def test_a_crossing_on_a_perfect_groups_top_edge_has_its_own_figures():
    curves = from_rankings("1 1 1 1 1 0 0 0 0 0 0 0 0 0 0 0", "1 0 0 1 1 0 0 0").curves()
    (top,) = (crossing for crossing in find_crossings(curves, Goal()) if crossing.tpr == 1)
    assert (top.fpr, top.gap, top.accuracy) == pytest.approx((0.4, 0, 17.6 / 24))
