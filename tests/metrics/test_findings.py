import re
from dataclasses import replace

import pytest

from fairness.metrics.evaluation import evaluate_curves
from fairness.metrics.findings import policy_findings
from fairness.policy.goal import Goal
from fairness.policy.policy import Policy
from fairness.solve.solve import solve
from fairness.wording import Wording
from tests.samples import from_rankings, simulate


def findings(curves, goal):
    solution = solve(curves, goal)
    found = solution.findings
    return {finding.code: finding for finding in found}


def cost(curves, goal):
    return evaluate_curves(solve(curves, goal).policy, curves, goal).cost


def test_a_fair_policy_that_costs_nothing_has_no_findings():
    assert findings(from_rankings("1 0", "1 1 0").curves(), Goal()) == {}


@pytest.mark.parametrize("method", ["cutoffs", "single"])
@pytest.mark.parametrize(("fn_cost", "code"), [(1, "selects-nobody"), (3, "selects-everybody")])
def test_a_useless_policy_comes_with_the_smallest_tolerance_that_helps(method, fn_cost, code):
    curves = from_rankings("1110 1000000", "110 100000").curves()
    goal = Goal(method, fn_cost=fn_cost)
    found = findings(curves, goal)
    assert found[code].level == "warning"
    # The TPRs at the only useful cutoffs are 3/4 and 2/3.
    assert "at least 8.4 points (a tolerance of 0.084)" in found["tolerance-would-help"].message
    assert cost(curves, replace(goal, tolerance=0.084)) < cost(curves, goal)
    assert cost(curves, replace(goal, tolerance=0.083)) == cost(curves, goal)


def test_a_group_with_blind_scores_is_named_as_the_cause():
    found = findings(from_rankings("1 0 0", "100", "1 1 0 0 0").curves(), Goal())
    assert list(found) == ["selects-nobody", "tolerance-would-help", "limiting-group"]
    # The other two groups have 3 positives among 8 people, and would make no mistake.
    assert "'g1' limits" in found["limiting-group"].message
    assert "the other groups 38 points of accuracy" in found["limiting-group"].message


def test_the_weakest_of_many_groups_is_the_limiting_one():
    rows = simulate(20_000, 10, skill=(2, 2))
    rows.score[(rows.group == 6) & rows.outcome] -= 1
    message = findings(rows.curves(), Goal(fn_cost=2))["limiting-group"].message
    assert re.match(r"'g6' limits.* in cost per person", message)


def test_a_large_group_is_not_blamed_for_what_a_small_one_costs():
    # Without g0, the other two would save a lot each, but they are few. Without g1, g0 saves more.
    large = "1" * 400 + "0" * 20 + " " + "1" * 100 + "0" * 480
    weak = "1" * 8 + "0" * 2 + " " + "1" * 2 + "0" * 8
    curves = from_rankings(large, weak, "1" * 10 + " " + "0" * 10).curves()
    assert findings(curves, Goal())["limiting-group"].message.startswith("'g1' limits")


def test_it_says_when_no_tolerance_would_help():
    assert "no-tolerance-helps" in findings(from_rankings("100", "1000").curves(), Goal())


def test_a_policy_that_gains_next_to_nothing_is_not_a_success():
    curves = from_rankings("1 " * 40 + "0 " * 60, "1 " + "1" * 39 + "0" * 60).curves()
    assert findings(curves, Goal())["little-gain"].level == "warning"


def test_scores_that_point_the_wrong_way():
    assert "score-reversed" in findings(simulate(400, skill=(-1, -2)).curves(), Goal())
    found = findings(simulate(900, 3, skill=(3, -1)).curves(), Goal())
    assert "score-reversed" not in found
    assert found["group-score-reversed"].message.startswith("For 'g2' the")


def test_an_undefined_rate_is_reported_and_constrains_nothing():
    curves = from_rankings("1 0", "0 0", "1 1 0").curves()
    assert "Nobody in 'g1' has the positive" in findings(curves, Goal())["undefined-rate"].message
    assert cost(curves, Goal()) == 0


def test_a_crossing_that_a_third_group_cannot_reach():
    curves = from_rankings("1 1 0 0", "1 1 0 0", "10 10").curves()
    assert (
        "The gap is 50 points"
        in findings(curves, Goal("crossing"))["gap-exceeds-tolerance"].message
    )


def test_a_policy_placed_by_hand_promises_no_tolerance_but_is_held_to_the_capacity():
    curves = from_rankings("1 0", "1 0").curves()
    policy = Policy.from_cutoffs({"g0": -1, "g1": 0})
    assert policy_findings(policy, curves, Goal()) == ()
    (finding,) = policy_findings(policy, curves, Goal(capacity=0.5))
    assert finding.code == "over-capacity" and "selects 75%" in finding.message


def test_a_group_with_few_positives_in_a_large_table_is_named_with_its_range():
    large, small = "1" * 200 + "0" * 100 + " " + "1" * 200 + "0" * 900, "1" * 10 + "0" * 10
    curves = from_rankings(large, small + " " + "1" * 10 + "0" * 90).curves()
    message = findings(curves, Goal())["tuned-on-few"].message
    assert "In 'g1' the share missed is 50% of only 20 people" in message
    assert "27% to 73%" in message
    for goal in (Goal(criterion="predictive-equality"), Goal(criterion="none")):
        assert "tuned-on-few" not in findings(curves, goal)
    assert "tuned-on-few" not in findings(replace(curves, reported_only={"g1"}), Goal())


def test_a_finding_takes_the_users_words_and_leaves_group_names_alone():
    curves = from_rankings("1 0", "0 0").curves()
    curves = replace(curves, groups={"a": curves.groups["g0"], "missed {x}": curves.groups["g1"]})
    policy = Policy.from_cutoffs({"a": -1, "missed {x}": 0})
    wording = Wording(selected="hired", unselected="turned down")
    said = {
        finding.code: finding.worded(wording).message
        for finding in policy_findings(policy, curves, Goal(capacity=0.5))
    }
    assert said["over-capacity"].startswith("This policy has 75% of people hired, more than")
    assert said["undefined-rate"].startswith(
        "Nobody in 'missed {x}' has the positive outcome, so the share wrongly turned down "
    )
