"""The JavaScript's own tests, and the rules that it shares with Python. Without Node they skip."""

import json
import os
import shutil
import subprocess
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

from fairness.audit.settings import Inputs
from fairness.board.board import Board
from fairness.board.chart_data import chart_data
from fairness.board.edits import Exchange
from fairness.lessons.challenge import LiveFigure
from fairness.metrics.evaluation import evaluate_curves
from fairness.metrics.measures import MEASURES
from fairness.policy.goal import CRITERIA, Goal
from fairness.policy.policy import Policy
from fairness.policy.rules import ThresholdRule
from fairness.render import words
from fairness.solve.solve import solve
from fairness.wording import Wording, capitalised
from tests.review_cases import analysis_of, scored_data_of
from tests.samples import from_rankings, simulate

TESTS = Path(__file__).parents[1]
WORDING = Wording("repay", "default")
TODAY = Policy(everyone=ThresholdRule.at(0.5))
LITTLE_USE = {"little-gain", "no-tolerance-helps", "tolerance-would-help"}


def node(*arguments, stdin=""):
    if shutil.which("node") is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No Node: put node on PATH.")
    run = subprocess.run(["node", *arguments], input=stdin, capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


def answers(calls):
    return json.loads(node(TESTS / "board/web/answer.js", stdin=json.dumps(list(calls))))


def test_the_javascripts_own_tests_pass():
    files = sorted(TESTS.rglob("*.test.js"))
    assert files
    node("--test", *files)


def test_numbers_are_written_alike():
    random = np.random.default_rng(0)
    shares = [
        None,
        1e-12,
        1 - 1e-12,
        *(n / 2000 for n in range(2001)),
        *random.random(500).tolist(),
    ]
    amounts = [*np.arange(-400, 400) / 16, *random.normal(size=500) * np.logspace(-4, 9, 500)]
    cases = [
        *((["percent", s, d], words.percent(s, d)) for s in shares for d in (0, 1)),
        *((["points", s], words.points(s)) for s in shares),
        *(
            (["number", a, d, signed], words.number(float(a), d, signed=signed))
            for a in amounts
            for d, signed in ((0, False), (1, True), (3, True))
        ),
        *((["capitalised", text], capitalised(text)) for text in ("", "élan IN", "1a")),
    ]
    calls, expected = zip(*cases, strict=True)
    assert answers(calls) == list(expected)


def boards():
    awkward = from_rankings("1 10 0 1 0", "0 1 1 00", "0 0", "1 0 0 1").curves(["g3"])
    for curves in (simulate(300, groups=3).curves(), awkward):
        for criterion in CRITERIA:
            yield Board(curves, WORDING, goal=Goal(criterion=criterion, fn_cost=2.5))


def check_figures(live, board, policy):
    result = evaluate_curves(policy, board.curves, board.goal)
    for name in ("accuracy", "cost", "gap", "selection_rate"):
        assert live[name] == pytest.approx(getattr(result, name), abs=1e-9), name
    for shown, group in zip(live["groups"], result.groups.values(), strict=True):
        for name in (name for name, measure in MEASURES.items() if measure.part):
            assert shown[name] == pytest.approx(group.rate(name), abs=1e-9), name
    return result


def test_a_solved_policy_has_the_same_figures():
    cases = [(board, solve(board.curves, board.goal).policy) for board in boards()]
    lives = answers(["play", Exchange().data(*case)] for case in cases)
    for live, case in zip(lives, cases, strict=True):
        assert live["lottery_share"] == pytest.approx(check_figures(live, *case).lottery_share)


@pytest.mark.parametrize(
    ("move", "gestures"),
    [
        ("each", [["moveCutoff", 1, cutoff] for cutoff in (-1.5, 0.7, 99)]),
        ("all", [["moveCutoff", 0, cutoff] for cutoff in (-1.5, 0.7, 99)]),
        ("shared", [["movePoint", point] for point in ([0.3, 0.5], [0.1, 0.9], [0.9, 0.2])]),
    ],
)
def test_a_drag_shows_what_python_then_makes_of_it(move, gestures):
    cases = [(board, Exchange(), gesture) for board in boards() for gesture in gestures]
    lives = answers(["play", e.data(board, TODAY, move), *gesture] for board, e, gesture in cases)
    for live, (board, exchange, _) in zip(lives, cases, strict=True):
        policy = exchange.receive(live["commit"], board.curves, chart_data(board))
        check_figures(live, board, policy)


def test_a_policy_is_of_little_use_exactly_when_the_findings_say_so():
    adult = scored_data_of(Inputs.bundled("adult"))
    cases = [
        (Board.of(adult, goal), analysis_of(adult.inputs, goal=goal))
        for goal in (Goal(capacity=0.004), Goal("single", tolerance=0), Goal())
    ]
    cases = [(board, found.chosen.policy, found.findings) for board, found in cases]
    for skill in ((0.1, 2), (1, 2), (0, 0)):
        curves = simulate(400, skill=skill).curves()
        for method in ("optimal", "cutoffs", "single"):
            for options in ({}, {"capacity": 0.01}, {"fn_cost": 20}):
                solution = solve(curves, goal := Goal(method, **options))
                cases.append(
                    (Board(curves, WORDING, goal=goal), solution.policy, solution.findings)
                )
    warned = [any(f.code in LITTLE_USE for f in findings) for *_, findings in cases]
    lives = answers(["play", Exchange().data(board, policy)] for board, policy, _ in cases)
    assert [live["useless"] for live in lives] == warned
    assert warned[:3] == [False, True, False]


def test_the_lessons_follow_pythons_figures():
    board = Board(simulate(300).curves(), WORDING, goal=Goal(fn_cost=3))
    result = evaluate_curves(TODAY, board.curves, board.goal)
    group = result.groups["g1"]
    expected = {name: group.rate(name) for name in ("tpr", "fpr", "precision")}
    expected |= {"accuracy": result.accuracy, "gap": result.gap, "fnr": group.rate("missed")}
    expected |= {"missed": group.fn, "flagged": group.fp, "profit": 3 * group.tp - group.fp}
    data = Exchange().data(board, TODAY)
    read = answers(["read", data, asdict(LiveFigure(name, "", group=1))] for name in expected)
    assert [each["value"] for each in read] == pytest.approx(list(expected.values()))
