import math

import pytest

from fairness.board.board import Board
from fairness.board.chart_data import chart_data
from fairness.board.edits import Exchange
from fairness.metrics.evaluation import evaluate_curves
from fairness.policy.goal import Goal
from fairness.policy.policy import Policy
from fairness.policy.rules import ThresholdRule
from fairness.wording import Wording
from tests.samples import simulate

CURVES = simulate(600, skill=(1, 1)).curves()
CHART = chart_data(Board(CURVES, Wording("repay", "default")))
TODAY = Policy(everyone=ThresholdRule.at(0.5))


@pytest.fixture
def exchange():
    exchange = Exchange()
    exchange.show(CHART, TODAY)
    return exchange


def send(exchange, *edits, epoch=1):
    numbered = [edit | {"number": number} for number, edit in enumerate(edits, start=1)]
    return exchange.receive({"epoch": epoch, "edits": numbered}, CURVES, CHART)


def test_edits_that_arrive_together_all_apply_and_none_applies_twice(exchange):
    edits = [{"group": 0, "cutoff": "0.25"}, {"group": 1, "cutoff": "Infinity"}]
    assert send(exchange, *edits) == Policy.from_cutoffs({"g0": 0.25, "g1": math.inf})
    assert exchange.last_edit == 2
    assert send(exchange, *edits) is None


def test_moving_all_together_needs_no_group(exchange):
    assert send(exchange, {"group": None, "cutoff": "1e-7"}) == Policy(
        everyone=ThresholdRule.at(1e-7)
    )


@pytest.mark.parametrize("edit", [{"point": [0.3, 0.5]}, {"crossing": 1}])
def test_a_shared_point_or_a_crossing_makes_the_rates_equal(exchange, edit):
    assert evaluate_curves(send(exchange, edit), CURVES, Goal()).gap == pytest.approx(0, abs=1e-9)


def test_a_policy_from_elsewhere_drops_the_edits_still_on_their_way(exchange):
    exchange.show(CHART, Policy(everyone=ThresholdRule.at(0.7)))
    assert send(exchange, {"group": 0, "cutoff": "0.25"}) is None


def test_only_the_answer_to_an_edit_leaves_out_the_chart_and_it_keeps_the_epoch(exchange):
    edited = send(exchange, {"group": 0, "cutoff": "0.25"})
    assert [exchange.show(CHART, edited), exchange.show(CHART, edited)] == [False, True]
    assert exchange.epoch == 1
