import pickle
import re
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.datasets import make_classification
from sklearn.svm import LinearSVC

from fairness import FairThresholdClassifier, Policy, fit_policy
from fairness.errors import InputError
from fairness.metrics.evaluation import evaluate_curves
from fairness.policy.goal import Goal
from fairness.solve.problem import UnmetError
from fairness.solve.search import frontier, least_cost, least_cost_of_number, search
from fairness.solve.solve import solve
from tests.samples import from_rankings, goals, samples, simulate

TODAY = 0.5
shares = st.sampled_from([None, "today", 0.1, 0.5, 0.9])


def limits_of(rows, goal, chance, is_good):
    """For each policy in ``chance``, amounts that must not be above their bounds."""
    today = (rows.score >= TODAY) * 1.0
    limits = [(rows.share_selected(chance), goal.capacity or 1)]
    for rate in goal.constrained_rates:
        rates = rows.rates(chance, rate)
        limits += [(a - b, goal.allowed_gap) for a, b in product(rates, rates)]
    if goal.no_worse_off:
        rate, sign = ("tpr", -1) if is_good else ("fpr", 1)
        limits += zip(sign * rows.rates(chance, rate), sign * rows.rates(today, rate), strict=True)
    return limits


def wanted(rows, goal):
    today = rows.share_selected(rows.score >= TODAY)
    return today if goal.selection_rate == "today" else goal.selection_rate


def found(rows, goal, is_good):
    try:
        return rows.chances(search(rows.curves().with_baseline(TODAY, is_good), goal).policy)
    except (UnmetError, InputError):
        return None


def solved(curves, goal):
    solution = solve(curves, goal)
    codes = [finding.code for finding in solution.findings]
    return evaluate_curves(solution.policy, curves, goal), codes


@settings(max_examples=120)
@given(samples(), goals("optimal"), shares, st.booleans(), st.booleans())
def test_optimal_equals_a_plain_linear_programme(rows, goal, share, no_worse_off, is_good):
    goal = replace(goal, selection_rate=share, no_worse_off=no_worse_off)
    choices = [rows.selections(code) for code in np.unique(rows.group)]
    each, owner = np.vstack(choices), np.repeat(range(len(choices)), list(map(len, choices)))
    equal = [(owner == group, 1) for group in range(len(choices))]
    equal += [] if share is None else [(rows.share_selected(each), wanted(rows, goal))]
    nobody = rows.cost(np.zeros(len(rows.score)), goal)
    plain = linprog(
        1000 * (rows.cost(each, goal) - nobody),
        *zip(*limits_of(rows, goal, each, is_good), strict=True),
        *zip(*equal, strict=True),
    )
    chance = found(rows, goal, is_good)
    assert (chance is not None) == plain.success
    if plain.success:
        assert rows.cost(chance, goal) == pytest.approx(nobody + plain.fun / 1000, abs=1e-7)
        assert all(x <= most + 1e-9 for x, most in limits_of(rows, goal, chance, is_good))
        assert share is None or rows.share_selected(chance) == pytest.approx(wanted(rows, goal))


@settings(max_examples=120)
@given(
    samples((2, 3), most_rows=12, weighted=False),
    goals("cutoffs") | goals("single"),
    shares,
    st.booleans(),
    st.booleans(),
)
def test_plain_cutoffs_equal_brute_force(rows, goal, share, no_worse_off, is_good):
    goal = replace(goal, selection_rate=share, no_worse_off=no_worse_off)
    goal = goal if share is None else replace(goal, capacity=None)
    each = (rows.score >= np.append(np.inf, rows.score)[:, None]) * 1.0
    if goal.method == "cutoffs":
        each = np.zeros((1, len(rows.score)))
        for code in np.unique(rows.group):
            each = (each[:, None] + rows.selections(code)).reshape(-1, len(rows.score))
    meets = np.all([x <= most + 1e-10 for x, most in limits_of(rows, goal, each, is_good)], axis=0)

    def off(chance):
        return (
            abs(rows.share_selected(chance) - wanted(rows, goal)) if share else 0 * chance.sum(-1)
        )

    chance = found(rows, goal, is_good)
    if chance is None:
        assert not (meets & (off(each) <= off(each).min() + 1e-12) & (off(each) < 1e-9)).any()
        return
    assert all(x <= most + 1e-10 for x, most in limits_of(rows, goal, chance, is_good))
    as_near = meets & (off(each) <= off(chance) + 1e-12)
    assert rows.cost(chance, goal) == pytest.approx(rows.cost(each, goal)[as_near].min(), abs=1e-7)
    assert off(chance) <= 2 * off(each)[meets].min() + 0.001


@pytest.mark.parametrize("method", ["optimal", "cutoffs"])
@pytest.mark.parametrize("reported_only", [(), ("g2",)])
def test_a_number_of_places_is_filled_to_the_person(method, reported_only):
    curves = simulate(1500, groups=3, skill=(1.4, 1.6)).curves(reported_only)
    result, codes = solved(curves, Goal(method, tolerance=0.05, selection_rate=0.3))
    assert 1500 * result.selection_rate == pytest.approx(450)
    assert result.gap <= 0.05 + 1e-9
    assert "selection-rate-missed" not in codes


def test_ties_say_how_near_they_came():
    goal = Goal("single", "none", selection_rate=0.4)
    findings = solve(from_rankings("111 000", "110 00").curves(), goal).findings
    assert "selects 54.55% of people, not the 40% asked for" in findings[0].message


@pytest.mark.parametrize("is_good", [True, False])
def test_each_remedy_for_a_conflict_works_and_is_the_least_that_does(is_good):
    curves = simulate(2000).curves().with_baseline(0.8, is_good)
    goal = Goal(selection_rate="today", no_worse_off=True)
    with pytest.raises(InputError) as error:
        solve(curves, goal)
    assert error.value.settings == ("tolerance", "selection_rate", "no_worse_off")
    tolerance, share = map(float, re.findall(r"\((0\.\d+)\)", str(error.value)))
    for name, value, step in (
        ("tolerance", tolerance, 0.001),
        ("selection_rate", share, 0.001 if is_good else -0.001),
    ):
        assert "worse-off" not in solved(curves, replace(goal, **{name: value}))[1]
        with pytest.raises(UnmetError):
            search(curves, replace(goal, **{name: value - step}))
    assert min(point.tolerance for point in frontier(curves, goal, 8)) >= tolerance - 0.001


def test_goals_that_a_method_cannot_honour_are_refused():
    curves = simulate(400).curves().with_baseline(0.8)
    with pytest.raises(InputError, match="cannot select a given share"):
        solve(curves, Goal("crossing", selection_rate=0.2))
    with pytest.raises(InputError, match="Raise the gap to aim for from 2 to"):
        solve(curves, Goal("single", selection_rate="today"))
    with pytest.raises(InputError, match="capacity only 10%"):
        solve(curves, Goal(selection_rate=0.2, capacity=0.1))


def test_a_crossing_can_leave_no_group_worse_off():
    curves = simulate(600, skill=(1.5, 1.5)).curves().with_baseline(0.3)
    results = [solved(curves, Goal("crossing", no_worse_off=asked))[0] for asked in (False, True)]
    today = curves.baseline.groups
    safe = [all(r.groups[g].tpr >= today[g].rate("tpr") for g in today) for r in results]
    assert safe == [False, True]


@pytest.mark.parametrize(
    ("share", "codes"), [(0.1, ["selects-far-fewer"]), (0.4, []), (0.7, ["selects-far-more"])]
)
def test_selecting_far_from_today_is_said_first(share, codes):
    curves = simulate(1000).curves().with_baseline(0.8)
    first = solved(curves, Goal(selection_rate=share))[1][:1]
    assert [code for code in first if code.startswith("selects")] == codes


@pytest.mark.parametrize("share", [0, 1, 20, "yesterday", float("nan")])
def test_a_selection_rate_is_a_share_or_today(share):
    with pytest.raises(InputError, match=r"such as 0\.2 for 20%"):
        Goal(selection_rate=share)


def test_python_takes_today_from_a_baseline_and_assumes_one_only_for_probabilities():
    rows = simulate(1000)
    options = {"sensitive_features": rows.group, "selection_rate": "today"}
    with pytest.raises(InputError, match="Give that cutoff as the baseline"):
        fit_policy(rows.outcome, rows.score, **options)
    for score, baseline in ((rows.score, 0.0), (1 / (1 + np.exp(-rows.score)), None)):
        policy = fit_policy(rows.outcome, score, baseline=baseline, **options)
        chance = policy.chance(score, sensitive_features=rows.group)
        assert chance.sum() == pytest.approx((rows.score >= 0).sum())
        assert Policy.from_json(policy.to_json()).goal.selection_rate == "today"


def test_the_estimator_selects_as_many_as_its_classifier_would():
    X, y = make_classification(1000, weights=[0.7], random_state=0)
    groups = X[:, 1] > 0
    model = FairThresholdClassifier(LinearSVC(), selection_rate="today")
    model = pickle.loads(pickle.dumps(model.fit(X, y, sensitive_features=groups)))
    selected = model.predict_chance(X, sensitive_features=groups).mean()
    assert selected == pytest.approx(model.estimator_.predict(X).mean(), abs=0.01)


@settings(max_examples=40)
@given(samples(), st.sampled_from([0.1, 0.5, 0.9]), st.sampled_from([0.2, 1, 3]))
def test_the_knapsack_costs_what_the_linear_programme_does(rows, share, fp_cost):
    goal = Goal(criterion="none", selection_rate=share, fp_cost=fp_cost)
    curves = rows.curves()
    assert least_cost_of_number(curves, goal) == pytest.approx(least_cost(curves, goal))
