import numpy as np
import pytest

from benchmarks.period_alarms import BOTH, Rule, caught, false_alarms, ratio_falls_short
from fairness.metrics.periods import Point, Run
from fairness.metrics.verdict import Check

VERDICTS = {"w": "within", "u": "undecided", "e": "exceeds"}


def run(letters):
    """A letter for each period's verdict, in upper case where it is thin."""
    points = enumerate(letters)
    return Run(
        tuple(Point(str(n), 0, (0, 1), Check(VERDICTS[v.lower()]), v.isupper()) for n, v in points)
    )


@pytest.mark.parametrize(
    ("letters", "since"),
    [
        *[("wwee", "2"), ("ewue", "3"), ("weue", "1"), ("uE", "1"), ("eeU", "0")],
        *[("eew", None), ("eeu", "0"), ("eUU", "0"), ("eWu", None), ("U", None)],
    ],
)
def test_an_alarm_stands_until_a_later_period_is_within(letters, since):
    assert run(letters).since == since


@pytest.mark.parametrize("rule", [Rule(BOTH, 5000), Rule([[0.5, 0.4]], 5000, ratio_falls_short)])
def test_a_rule_at_its_limit_raises_a_false_alarm_in_at_most_one_run_in_twenty(rule):
    assert max(false_alarms(rule, (4, 16), runs=400)) <= 0.05


def test_a_gap_that_rises_from_10_to_30_points_is_caught():
    latest, _, _ = caught(np.linspace(0.1, 0.3, 12), people=400, runs=100)
    assert latest >= 0.9
