import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchmarks.needless_refusals import FAULTY, SOUND, refusal_rates
from fairness import FindingWarning, InputError, Policy, apply_policy, fit_policy
from fairness.policy.profile import InputCheck, Profile

FIXTURES = Path(__file__).parents[1] / "fixtures"
# As version 2 of the policy file has them.
PROBABILITIES = Profile(0.01, (0.1, 0.3, 0.6), 0.99)
CREDIT = Profile(300, (580, 660, 740), 850)
INCOMES = Profile.of_numbers(np.append(np.zeros(900), np.linspace(20_000, 90_000, 100)))


def compared(profile, numbers, counts=None):
    found = InputCheck(profile).add(np.array(numbers, dtype=float), counts).differences()
    return [(each.finding.code.removeprefix("scores-"), each.stops) for each in found]


def test_a_profile_gives_no_single_rows_value():
    incomes = np.append(np.random.default_rng(0).lognormal(10, 1, 199), 1e9)
    profile = Profile.of_numbers(incomes)
    assert not np.isin([profile.low, *profile.quartiles, profile.high, profile.size], incomes).any()
    assert Profile.of_numbers(np.append(incomes[:-1], 1e12)) == profile
    assert Profile.of_numbers(incomes[:29]) == Profile(blank=0, rows=29)
    jobs = pd.Series(["Clerk"] * 80 + ["cook"] * 10 + ["bishop"] * 9 + [None])
    expected = Profile(blank=0.01, categories=("clerk", "cook"), other=0.09, rows=100)
    assert Profile.of_categories(jobs) == expected


def test_a_row_of_counts_is_that_many_people():
    scores, counts = np.array([300.0, 600.0, 800.0]), np.array([1.0, 70.0, 40.0])
    assert Profile.of_scores(scores, counts) == Profile.of_scores(scores.repeat([1, 70, 40]))
    assert compared(CREDIT, [6.5, 650], np.array([90.0, 10.0])) == [("on-other-scale", True)]


@pytest.mark.parametrize(
    ("profile", "numbers", "expected"),
    [
        (PROBABILITIES, [0.0, 1.0, np.nan], []),
        (PROBABILITIES, [72], [("on-other-scale", True)]),
        (PROBABILITIES, np.linspace(0.7, 0.9, 50), [("shifted", False)]),
        (CREDIT, [855], []),
        (CREDIT, [0.2, 0.9], [("on-other-scale", False)]),
        (CREDIT, [0.2, 0.9] * 3, [("on-other-scale", True)]),
        (CREDIT, [600, 700] * 50 + [9999] * 5, [("shifted", False)]),
        (Profile(0, (20, 40, 70), 100), [0.2, 0.9] * 3, [("on-other-scale", True)]),
        (Profile(1, (25, 50, 75), 100), [1] * 20, []),
        (Profile(2, (9, 10, 12), 16), [1] * 20, []),
        (INCOMES, [0] * 100, []),
        (INCOMES, [0] * 90 + [45] * 10, [("on-other-scale", True)]),
    ],
)
def test_new_numbers_are_compared_with_the_profile(profile, numbers, expected):
    assert compared(profile, numbers) == expected


def test_scores_like_those_tuned_on_are_seldom_called_shifted():
    uniform, random = Profile(0, (0.25, 0.5, 0.75), 1), np.random.default_rng(0)
    assert sum(bool(compared(uniform, random.random(30))) for _ in range(2000)) / 2000 < 0.01


def test_sound_batches_pass_and_faulty_ones_stop():
    rates = refusal_rates(SOUND | FAULTY, fitted_rows=2000, runs=10)
    assert {case for case, rate in rates.items() if rate} == FAULTY.keys() - {"Income doubled"}
    assert set(rates.values()) == {0, 1}


def test_a_file_has_the_oldest_version_that_holds_it():
    fitted = fit_policy([1, 0, 1, 0], [0.9, 0.2, 0.8, 0.1], sensitive_features=list("aabb"))
    assert Policy.from_json(fitted.to_json()) == fitted
    older = Policy.from_json((FIXTURES / "version-2/groups.json").read_bytes())
    policies = Policy.from_cutoffs({"a": 0.5}), older, fitted
    assert [json.loads(policy.to_json())["version"] for policy in policies] == [1, 2, 3]


def test_version_3_files_give_the_same_decisions():
    saved = FIXTURES / "version-3"
    model, people = saved / "model.evenodds", FIXTURES / "released-1/new.csv"
    decided = apply_policy(saved / "policy.json", people, model=model)["decision"]
    assert "".join(map(str, decided)) == (saved / "decisions.txt").read_text().strip()


@pytest.mark.parametrize(
    ("policy", "model"),
    [
        ("version-3/policy.json", "version-3/model.evenodds"),
        *(
            (f"released-1/models/{kind}/policy.json", f"released-1/models/{kind}/model.skops")
            for kind in ("logistic-1.8.0", "forest-1.8.0")
        ),
    ],
)
def test_a_model_of_any_version_is_checked_on_what_it_holds(policy, model):
    people = pd.read_csv(FIXTURES / "released-1/new.csv")
    for code, other in (
        ("column-on-other-scale", people.assign(income=people["income"] / 1000)),
        ("column-mostly-blank", people.assign(home=None)),
        ("new-category", people.assign(home=people["home"].replace("rent", "tenant"))),
    ):
        with pytest.raises(InputError, match=code):
            apply_policy(FIXTURES / policy, other, id="id", model=FIXTURES / model)


@pytest.mark.parametrize(("factor", "stops"), [(0.01, True), (0, True), (0.2, False)])
def test_probabilities_that_have_all_shrunk_stop(factor, stops):
    scores = np.random.default_rng(0).random(500)
    check = InputCheck(Profile.of_scores(scores)).add(factor * scores[:40])
    assert any(each.stops for each in check.differences()) == stops


@pytest.fixture(scope="module")
def rare():
    """A rare outcome, its groups and its probabilities."""
    random = np.random.default_rng(0)
    score = random.beta(1, 20, 6000)
    return random.random(6000) < score, random.choice(["a", "b"], 6000), score


def test_probabilities_of_the_other_outcome_stop(rare):
    outcome, group, score = rare
    policy = fit_policy(outcome, score, sensitive_features=group, selection_rate=0.1)
    with pytest.raises(InputError, match="scores-on-other-scale"):
        policy.chance(1 - score, sensitive_features=group)
    riskiest = score > np.quantile(score, 0.98)
    assert policy.chance(score[riskiest], sensitive_features=group[riskiest]).min() > 0
    assert policy.chance([0.99], sensitive_features=["a"]).tolist() == [1]


@pytest.mark.parametrize(("filler", "share"), [(0, 0.25), (1, 0.2), (0.03, 1)])
def test_a_filler_in_place_of_many_scores_is_a_shift(rare, filler, share):
    score = rare[-1]
    filled = np.where(np.arange(len(score)) < share * len(score), filler, score)
    [found] = InputCheck(Profile.of_scores(score)).add(filled).differences()
    assert found.finding.code == "scores-shifted"


def test_a_fit_that_selects_far_fewer_than_are_positive_warns(rare):
    outcome, group, score = rare
    score = np.where(outcome & (np.arange(len(score)) < 600), 0.9, score)
    with pytest.warns(FindingWarning) as caught:
        fit_policy(outcome, score, sensitive_features=group)
    assert any("selects-far-fewer" in str(each.message) for each in caught)
