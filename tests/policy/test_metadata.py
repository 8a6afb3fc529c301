import json

import numpy as np
import pytest

from fairness import Policy, fit_policy
from fairness.metrics.curves import build_curves
from fairness.policy.metadata import ScoreSpread

PROBABILITIES = ScoreSpread(0.01, (0.1, 0.3, 0.6), 0.99)
CREDIT = ScoreSpread(300, (580, 660, 740), 850)


def test_the_spread_is_that_of_everyone_in_the_scores_own_units():
    random = np.random.default_rng(0)
    group = (random.random(20_000) < 0.1).astype(int)
    score = random.normal(3 * group)
    curves = build_curves(score > 0, -score, group, ["a", "b"])
    spread = ScoreSpread.of(curves, lower_is_positive=True)
    assert (spread.low, spread.high) == (score.min(), score.max())
    shares = [(score <= quartile).mean() for quartile in spread.quartiles]
    assert shares == pytest.approx([0.25, 0.5, 0.75], abs=0.005)


@pytest.mark.parametrize(
    ("tuned", "scores", "expected"),
    [
        (PROBABILITIES, [0.0, 1.0, np.nan], "alike"),
        (PROBABILITIES, [72], "other scale"),
        (PROBABILITIES, np.linspace(0, 100, 50), "other scale"),
        (PROBABILITIES, np.linspace(0.7, 0.9, 50), "shifted"),
        (PROBABILITIES, [0.2, 0.4, 0.3, 999], "shifted"),
        (CREDIT, [0.2, 0.9], "other scale"),
        (ScoreSpread(0, (20, 40, 70), 100), [0.2, 0.9], "other scale"),
        (ScoreSpread(1, (2, 4, 7), 10), [1, 1], "alike"),
        (CREDIT, [855], "alike"),
    ],
)
def test_new_scores_are_held_against_those_tuned_on(tuned, scores, expected):
    assert tuned.compare(np.array(scores, dtype=float)) == expected


def test_scores_like_those_tuned_on_are_seldom_called_shifted():
    uniform, random = ScoreSpread(0, (0.25, 0.5, 0.75), 1), np.random.default_rng(0)
    alarms = sum(uniform.compare(random.random(30)) != "alike" for _ in range(2000))
    assert alarms / 2000 < 0.01


def test_only_a_policy_with_a_basis_needs_version_2():
    fitted = fit_policy([1, 0, 1, 0], [0.9, 0.2, 0.8, 0.1], sensitive_features=list("aabb"))
    assert Policy.from_json(fitted.to_json()) == fitted
    assert (fitted.basis.scores.low, fitted.basis.scores.high) == (0.1, 0.9)
    bare = Policy.from_cutoffs({"a": 0.5})
    assert [json.loads(policy.to_json())["version"] for policy in (bare, fitted)] == [1, 2]
