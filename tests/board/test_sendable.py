"""The file to send has Python's counts, and none that describes one person."""

import json
import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from fairness.board.coarse import POOLED
from fairness.board.sendable import board_html, board_section
from fairness.policy.policy import Policy
from tests.review_cases import analysis_of, inputs_of, scored_table


def contents(analysis):
    return json.loads(re.search(r'eo-sendable-data">(.*?)</script>', board_section(analysis))[1])


def policy_cutoffs(found):
    rules = (rule for policy in found["policies"] for rule in policy["position"]["rules"])
    return {step["cutoff"] for rule in rules for step in rule["steps"]}


def with_tiny_group(rows=600):
    table = scored_table(rows=rows)
    table.loc[:11, "group"] = "Tiny"
    return table


@pytest.mark.parametrize("weighted", [False, True])
def test_counts_are_exact_and_pool_people(weighted):
    table = scored_table(rows=900).assign(w=np.random.default_rng(1).uniform(50, 900, 900))
    weight = {"weight": "w"} if weighted else {}
    found = contents(analysis_of(inputs_of(table, test_size=0, **weight)))
    of_policies = policy_cutoffs(found)
    for group in found["charts"][0]["chart"]["groups"]:
        rows, stops = table[table["group"] == group["name"]], group["stops"]
        selected = [rows[rows["score"] >= cutoff] for cutoff in stops["cutoff"]]
        tp = [(each["repaid"] * (each["w"] if weighted else 1)).sum() for each in selected]
        assert stops["tp"] == pytest.approx(tp)
        assert len(selected) > 20
        assert len(selected[-1]) == len(rows)
        heads = zip([np.inf, *stops["cutoff"]], [0, *map(len, selected)], strict=True)
        for (upper, fewer), (lower, more) in pairwise(heads):
            assert more - fewer >= POOLED or {upper, lower} <= {*of_policies, np.inf, 0}
        assert not set(stops["cutoff"]) & set(rows["score"])


def test_the_rows_of_one_person_count_as_one_person():
    people = scored_table(rows=120)
    table = pd.concat([people] * 10)
    groups = contents(analysis_of(inputs_of(table, test_size=0)))["charts"][0]["chart"]["groups"]
    assert all(len(group["stops"]["cutoff"]) <= 9 for group in groups)


def test_no_step_holds_the_rows_of_one_person_alone():
    people = scored_table(rows=400).assign(score=lambda table: table["score"] / 2)
    regular = people.iloc[[0] * 300].assign(score=np.linspace(0.6, 0.99, 300))
    table = pd.concat([people, regular])
    found = contents(analysis_of(inputs_of(table, test_size=0, baseline=0.25), choice="baseline"))
    of_policies = policy_cutoffs(found)
    for group in found["charts"][0]["chart"]["groups"]:
        assert len(group["stops"]["cutoff"]) > 5
        assert {cutoff for cutoff in group["stops"]["cutoff"] if cutoff > 0.5} <= of_policies


def test_a_very_small_group_has_totals_only():
    table = with_tiny_group()
    analysis = analysis_of(inputs_of(table, test_size=0))
    page, found = board_section(analysis), contents(analysis)
    chart = found["charts"][0]["chart"]
    [tiny] = [group for group in chart["groups"] if group["withheld"]]
    assert (tiny["name"], len(tiny["stops"]["cutoff"])) == ("Tiny", 1)
    assert all(len(set(bars)) == 1 for bars in tiny["bars"].values())
    assert "Tiny" not in json.dumps([chart["figure"], chart["crossings"]])
    assert not [score for score in table["score"][:12] if str(score) in page]
    assert "&#39;Tiny&#39; cannot be dragged" in page
    [chosen] = [policy["position"] for policy in found["policies"] if policy["isChosen"]]
    totals = chosen["rules"][chart["groups"].index(tiny)]
    assert totals["tp"] == pytest.approx(analysis.chosen.tuning.groups["Tiny"].tp)


def test_a_table_of_a_few_people_does_not_list_their_scores():
    table = scored_table(rows=24)
    page = board_section(analysis_of(inputs_of(table, test_size=0), choice="baseline"))
    assert not [score for score in table["score"] if str(score) in page]


def test_it_holds_no_id_or_row_number_and_says_which_rows_it_shows():
    table = scored_table(rows=600)
    table.loc[123, "score"] = np.nan
    analysis = analysis_of(inputs_of(table))
    page = " ".join(board_section(analysis).split())
    [dropped] = [f.message for f in analysis.findings if f.code == "rows-dropped"]
    assert "person-" not in page
    assert json.dumps(dropped)[1:-1] not in page
    assert f"the {analysis.scored.tuning.people:.0f} people of the tuning rows" in page
    assert "never a row or an ID" in page


def test_an_audit_of_a_policy_invents_no_cutoff_of_today():
    policy = Policy.from_cutoffs({"A": 0.4, "B": 0.3})
    found = contents(analysis_of(choice=policy, audit=True))
    assert [each["isChosen"] for each in found["policies"]] == [True]
    assert found["charts"][0]["chart"]["today"]["accuracy"] is None


def test_it_stays_under_six_megabytes_with_many_groups_and_weights():
    table = scored_table([f"Group {n}" for n in range(8)], rows=40_000).drop(columns="region")
    table["w"] = np.random.default_rng(1).uniform(1, 9, len(table))
    analysis = analysis_of(inputs_of(table, test_size=0, weight="w"), choice="baseline")
    assert len(board_html(analysis).encode()) < 6_000_000
