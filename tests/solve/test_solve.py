from dataclasses import replace

import numpy as np
import pytest
from fairlearn.postprocessing import ThresholdOptimizer
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import BaseEstimator

from fairness.metrics.evaluation import evaluate_curves
from fairness.metrics.geometry import nearest_in_hull
from fairness.policy.goal import Goal
from fairness.policy.rules import ThresholdRule
from fairness.solve import cutoffs
from fairness.solve.cutoffs import RangeMinimum
from fairness.solve.search import frontier
from fairness.solve.solve import solve
from tests.samples import (
    Rows,
    brute_force,
    from_rankings,
    goals,
    plain_optimum,
    samples,
    simulate,
)

any_search = st.sampled_from(["optimal", "cutoffs", "single"]).flatmap(goals)


def chances(rows, goal):
    return rows.chances(solve(rows.curves(), goal, explain=False, max_rate_ratio=None).policy)


def solved(curves, goal):
    return evaluate_curves(solve(curves, goal, explain=False).policy, curves, goal)


@settings(max_examples=300)
@given(samples(), goals("optimal"))
def test_optimal_equals_a_plain_linear_programme(rows, goal):
    chance = chances(rows, goal)
    assert rows.meets(chance, goal)
    assert rows.cost(chance, goal) == pytest.approx(plain_optimum(rows, goal), abs=1e-7)
    assert not np.any((np.abs(chance - chance.round()) < 1e-9) & (chance != chance.round()))


@settings(max_examples=300)
@given(samples(groups=(2, 2), most_rows=60) | samples((3, 5), most_rows=8), goals("cutoffs"))
def test_cutoffs_equal_brute_force(rows, goal):
    chance = chances(rows, goal)
    assert set(chance) <= {0, 1}
    assert rows.meets(chance, goal)
    assert rows.cost(chance, goal) == pytest.approx(brute_force(rows, goal), abs=1e-7)


@settings(max_examples=200)
@given(samples(), goals("single"))
def test_single_equals_brute_force(rows, goal):
    policy = solve(rows.curves(), goal, explain=False).policy
    assert not policy.uses_group and not policy.has_lottery
    chance = rows.chances(policy)
    assert rows.meets(chance, goal)
    assert rows.cost(chance, goal) == pytest.approx(brute_force(rows, goal), abs=1e-7)


@given(samples(), any_search)
def test_promised_figures_equal_those_realised_on_the_rows(rows, goal):
    curves = rows.curves()
    policy = solve(curves, goal).policy
    promised, chance = evaluate_curves(policy, curves, goal), rows.chances(policy)
    for rate in ("tpr", "fpr", "selection_rate"):
        rates = [group.rate(rate) for group in promised.groups.values()]
        assert [r for r in rates if r is not None] == pytest.approx(rows.rates(chance, rate))
    assert promised.cost == pytest.approx(rows.cost(chance, goal))
    assert promised.lottery_share == pytest.approx(rows.share_selected(chance % 1 > 0))


@settings(max_examples=200)
@given(samples(), any_search, st.integers(0, 1000))
def test_row_order_and_group_names_change_nothing(rows, goal, seed):
    rng = np.random.default_rng(seed)
    order, renaming = rng.permutation(len(rows.score)), rng.permutation(len(rows.names))
    other = replace(rows, group=renaming[rows.group]).take(order)
    assert chances(other, goal) == pytest.approx(chances(rows, goal)[order], abs=1e-12)


def test_identical_groups_get_the_same_rule_even_where_a_tie_allows_otherwise():
    policy = solve(
        from_rankings("1 1 1 0", "1 1 1 0").curves(), Goal("optimal", "none", capacity=0.375)
    )
    assert policy.policy.rule_of("g0") == policy.policy.rule_of("g1")


@given(samples(weighted=False), any_search)
def test_whole_weights_are_repeated_rows(rows, goal):
    repeats = np.arange(len(rows.score)) % 3 + 1
    repeated = chances(rows.take(np.repeat(np.arange(len(repeats)), repeats)), goal)
    weighted = chances(replace(rows, weight=repeats.astype(float)), goal)
    assert np.repeat(weighted, repeats) == pytest.approx(repeated)


@pytest.mark.parametrize("scale", [1e-9, 1e12])
@pytest.mark.parametrize("method", ["optimal", "cutoffs", "single", "crossing"])
def test_the_units_of_costs_and_weights_do_not_matter(method, scale):
    rows, goal = simulate(400, skill=(1.4, 1.5)), Goal(method, fn_cost=2, capacity=0.3)
    scaled = replace(rows, weight=np.full(400, scale))
    dearer = replace(goal, fp_cost=scale, fn_cost=2 * scale)
    assert chances(scaled, dearer) == pytest.approx(chances(rows, goal))


class Scores(BaseEstimator):
    def fit(self, X, y):
        self.fitted_ = True
        return self

    def predict(self, X):
        return X[:, 0]


@pytest.mark.parametrize("groups", [2, 5])
@pytest.mark.parametrize(
    ("criterion", "constraints"),
    [
        ("equalized-odds", "equalized_odds"),
        ("equal-opportunity", "true_positive_rate_parity"),
        ("predictive-equality", "false_positive_rate_parity"),
        ("demographic-parity", "demographic_parity"),
    ],
)
def test_never_worse_than_fairlearn(criterion, constraints, groups):
    rows, goal = simulate(1500, groups, decimals=2), Goal(criterion=criterion)
    X = rows.score[:, None]
    peer = ThresholdOptimizer(estimator=Scores(), constraints=constraints, predict_method="predict")
    peer.fit(X, rows.outcome.astype(int), sensitive_features=rows.group)
    theirs = peer._pmf_predict(X, sensitive_features=rows.group)[:, 1]
    assert rows.meets(theirs, goal)
    assert rows.cost(chances(rows, goal), goal) <= rows.cost(theirs, goal) + 1e-12


def test_fifty_groups_meet_every_constraint_at_once():
    rows = replace(simulate(2500, 50), weight=np.random.default_rng(0).lognormal(size=2500))
    goal = Goal(tolerance=0.03, fn_cost=3, capacity=0.2)
    chance = chances(rows, goal)
    assert rows.meets(chance, goal, slack=1e-12)
    assert rows.share_selected(chance) == pytest.approx(0.2)


def test_a_tie_between_a_lottery_and_a_plain_cutoff_goes_to_the_cutoff():
    curves = from_rankings("1 1 1 0 0 0", "1 1 10 0 0").curves()
    for tolerance in (0.34, 0.5):
        assert not solve(curves, Goal(tolerance=tolerance)).policy.has_lottery


def test_a_free_mistake_is_still_not_made_for_nothing():
    curves = from_rankings("1 1 0 0", "1 1 0 0").curves()
    assert solved(curves, Goal(fp_cost=0)).accuracy == solved(curves, Goal(fn_cost=0)).accuracy == 1


def test_an_early_stop_meets_the_goal_and_says_how_far_it_may_be(monkeypatch):
    monkeypatch.setattr(cutoffs, "EFFORT", 3000)
    rows, goal = simulate(6000, 20), Goal("cutoffs", tolerance=0.2, capacity=0.2)
    solution = solve(rows.curves(), goal, explain=False)
    chance = rows.chances(solution.policy)
    distance = rows.cost(chance, goal) - solved(rows.curves(), replace(goal, method="optimal")).cost
    assert rows.meets(chance, goal)
    assert [f.code for f in solution.findings] == ["tuned-on-few", "search-stopped-early"]
    assert float(solution.findings[1].message.split()[-4]) == pytest.approx(100 * distance, rel=0.1)
    assert distance < 0.02


def test_two_groups_are_never_stopped_early(monkeypatch):
    monkeypatch.setattr(cutoffs, "EFFORT", 0)
    assert (
        solve(simulate(80_000).curves(), Goal("cutoffs", tolerance=0.02), explain=False).findings
        == ()
    )


def test_a_reported_group_follows_the_target_without_setting_it():
    rows = simulate(900, 3, skill=(2.0, 0.2))
    curves = rows.curves(reported_only=["g2"])
    result, without = solved(curves, Goal()), solved(rows.take(rows.group < 2).curves(), Goal())
    assert result.gap == pytest.approx(0, abs=1e-12)
    assert result.groups["g0"].tpr == pytest.approx(without.tpr)
    nearest = nearest_in_hull(curves.groups["g2"], np.array([[without.fpr, without.tpr]]))[0]
    assert (result.groups["g2"].fpr, result.groups["g2"].tpr) == pytest.approx(nearest)


@given(samples(groups=(3, 4)), any_search)
def test_capacity_counts_reported_groups_too(rows, goal):
    result = solved(rows.curves(reported_only=["g0"]), replace(goal, capacity=0.2))
    assert result.selection_rate <= 0.2 + 1e-10
    assert goal.criterion == "none" or (result.gap or 0) <= goal.allowed_gap + 1e-10
    assert goal.method == "optimal" or result.lottery_share == 0


def test_the_room_that_a_reported_group_leaves_is_used():
    result = solved(simulate(3000, 3).curves(reported_only=["g2"]), Goal(capacity=0.1))
    assert result.selection_rate == pytest.approx(0.1, abs=1e-6)


def test_everybody_includes_lower_scores_not_yet_seen():
    rows = Rows(np.array([True, False] * 2), np.ones(4), np.array([0, 0, 1, 1]))
    for method in ("optimal", "cutoffs", "single"):
        policy = solve(rows.curves(), Goal(method, fn_cost=5)).policy
        assert policy.rule_of("g0") == ThresholdRule.at(-np.inf)


def test_the_frontier_runs_from_no_gap_to_the_free_optimum_and_a_click_gives_its_point():
    curves, goal = simulate(2000, 3).curves(), Goal("cutoffs", fn_cost=2)
    points = frontier(curves, goal, points=7)
    assert len(points) == 7 and points[0].gap == pytest.approx(0, abs=1e-12)
    assert points[-1].cost == pytest.approx(solved(curves, replace(goal, criterion="none")).cost)
    assert np.all(np.diff([point.cost for point in points], 2) >= -1e-12)
    clicked = solved(curves, replace(goal, method="optimal", tolerance=points[3].tolerance))
    assert (clicked.gap, clicked.accuracy) == (points[3].gap, points[3].accuracy)


def test_the_frontier_is_one_point_where_there_is_nothing_to_trade():
    assert len(frontier(simulate(200).curves(), Goal(criterion="none"))) == 1
    assert len(frontier(from_rankings("1 0", "1 1 0").curves(), Goal())) == 1


@given(st.lists(st.integers(0, 5), min_size=1, max_size=40))
def test_range_minimum_finds_the_first_least(values):
    low, high = np.triu_indices(len(values))
    expected = [a + np.argmin(values[a : b + 1]) for a, b in zip(low, high, strict=True)]
    assert RangeMinimum(np.array(values, dtype=float)).argmin(low, high).tolist() == expected
