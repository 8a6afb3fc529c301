import math

import numpy as np
import pandas as pd
import pytest

from fairness.errors import InputError
from fairness.policy.decisions import draws, group_codes
from fairness.policy.grouping import GroupColumn, Grouping
from fairness.policy.policy import Policy
from fairness.policy.rules import Step, ThresholdRule

LOTTERY = Policy(
    {"F": ThresholdRule((Step(0.2, 0.6), Step(0.7, 1.0))), "M": ThresholdRule.at(0.5)},
    salt="pepper",
)
BANDED = Policy(
    {"young": ThresholdRule.at(0.2), "old": ThresholdRule.at(0.8)},
    grouping=Grouping(
        (GroupColumn("sex"), GroupColumn("age", (25,))),
        {"young": (("F", "up to 25"), ("M", "up to 25")), "old": (("F", "over 25"),)},
    ),
)


def test_draws_are_those_of_sha256sum():
    expected = [0x80F53770C884E, 0xED1CE2A925ED9, 0x6912CC12FC499]
    assert draws("pepper", ["007", "7", "人"]).tolist() == [bits / 16**13 for bits in expected]


def test_a_score_at_a_cutoff_reaches_its_step():
    scores = [math.nextafter(0.2, 0), 0.2, math.nextafter(0.7, 0), 0.7]
    assert LOTTERY.chance(scores, sensitive_features=["F"] * 4).tolist() == [0, 0.6, 0.6, 1]


def test_lower_is_positive_takes_scores_in_their_own_units():
    policy = Policy(everyone=ThresholdRule.at(-620), lower_is_positive=True)
    assert policy.decide([619, 620, 621]).tolist() == [1, 1, 0]


def test_order_and_batching_change_nothing_and_the_promised_share_is_selected():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"score": rng.random(20_000), "sex": rng.choice(["F", "M"], 20_000)})

    def decide(part):
        return LOTTERY.decide(part.score, sensitive_features=part.sex, ids=part.index)

    together = decide(rows)
    assert decide(rows[::-1])[::-1].tolist() == together.tolist()
    assert [decide(rows[n : n + 1])[0] for n in range(100)] == together[:100].tolist()
    in_band = (rows.sex == "F") & rows.score.between(0.2, 0.7)
    assert together[in_band].mean() == pytest.approx(0.6, abs=0.02)


@pytest.mark.parametrize(
    ("ids", "selected"),
    [
        (["007"], 1),
        (["7"], 0),
        ([7], 0),
        ([7.0], 0),
        (np.array([b"007"]), 1),
        (pd.Series(["007"], [9], "category"), 1),
        (pd.array([7], "Int64"), 0),
    ],
)
def test_an_id_of_any_type_is_its_text(ids, selected):
    assert LOTTERY.decide([0.4], sensitive_features=["F"], ids=ids).tolist() == [selected]


def test_long_whole_number_ids_keep_every_digit():
    ids = 2**60 + np.arange(200)
    given = {"y_score": [0.4] * 200, "sensitive_features": ["F"] * 200}
    as_text = LOTTERY.decide(**given, ids=list(map(str, ids)))
    assert LOTTERY.decide(**given, ids=ids).tolist() == as_text.tolist()


def test_spaces_around_a_group_count_only_where_the_policy_lists_them():
    policy = Policy.from_cutoffs({"A": 0.2, " A": 0.8})
    decided = policy.decide([0.5] * 4, sensitive_features=["A", " A", "A ", "  A"])
    assert decided.tolist() == [1, 0, 1, 1]


def test_a_lottery_policy_asks_for_ids_even_when_nobody_is_in_the_lottery():
    with pytest.raises(InputError, match="Give ids"):
        LOTTERY.decide([0.9], sensitive_features=["M"])


@pytest.mark.parametrize(
    ("score", "group", "person", "message"),
    [
        (0.4, "m", "2", r"'m' at position 1\. The policy knows 'F', 'M'"),
        (0.4, "F.", "2", "'F.' at position 1"),
        (0.4, None, "2", "blank at position 1"),
        (math.nan, "F", "2", "score is missing .* at position 1"),
        (math.inf, "F", "2", r"\('inf'\) at position 1"),
        ("high", "F", "2", r"\('high'\) at position 1"),
        (pd.NA, "F", "2", "score is missing .* at position 1"),
        *((0.4, "F", p, "ID is missing at position 1") for p in (None, "", " ", math.nan, pd.NA)),
    ],
)
def test_a_row_that_cannot_be_decided_stops_or_is_marked(score, group, person, message):
    given = {"y_score": [0.9, score], "sensitive_features": ["M", group], "ids": [None, person]}
    with pytest.raises(InputError, match=message):
        LOTTERY.decide(**given)
    np.testing.assert_equal(LOTTERY.decide(**given, leave_undecided=True), [1, math.nan])


def test_bands_and_merges_are_read_from_a_table_in_any_column_order():
    rows = pd.DataFrame({"age": [25, 25.5, "20", 40, "up to 25"], "sex": list("FFMMF")})
    chance = BANDED.chance([0.5] * 5, sensitive_features=rows, leave_undecided=True)
    np.testing.assert_equal(chance, [1, 0, 1, math.nan, math.nan])
    codes, names = group_codes(BANDED, [["F", 30], ["M", 1]])
    assert [names[code] for code in codes] == ["old", "young"]


def test_groups_that_are_not_text_match_their_text():
    policy = Policy.from_cutoffs({1: 0.4, 2.0: math.inf})
    assert policy.decide([0.5] * 3, sensitive_features=[1.0, "1", 2]).tolist() == [1, 1, 0]
    pairs = Policy.from_cutoffs({("A", 1): 0.4, ("A", 2): 0.6})
    assert pairs.decide([0.5, 0.5], sensitive_features=[["A", 1], ["A", 2]]).tolist() == [1, 0]


def test_no_rows_give_no_decisions():
    assert LOTTERY.decide([], sensitive_features=[], ids=[]).tolist() == []


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: LOTTERY.chance([0.5]), "Give sensitive_features"),
        (lambda: LOTTERY.chance([0.5], sensitive_features=["F", "M"]), "differ in length"),
        (lambda: LOTTERY.decide([0.5], sensitive_features=["F"], ids=[1, 2]), "differ in length"),
        (lambda: BANDED.chance([0.5], sensitive_features=["F"]), "from 'sex', 'age'"),
        (lambda: group_codes(LOTTERY, ["F", "x"]), "'x' at position 1"),
        (lambda: Policy.from_cutoffs({}), "at least one group"),
        (lambda: Policy.from_cutoffs({1: 0.5, "1": 0.6}), "both written '1'"),
        (lambda: Policy.from_cutoffs({"F": math.nan}), "Give a number"),
    ],
)
def test_misuse_is_explained(call, message):
    with pytest.raises(InputError, match=message):
        call()
