import json
import math
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import jsonschema
import numpy as np
import pytest
import sqlglot
from hypothesis import given
from hypothesis import strategies as st

from fairness.deploy.checks import Columns
from fairness.deploy.dialects import DIALECTS
from fairness.deploy.sql import policy_sql
from fairness.errors import InputError
from fairness.policy.goal import CRITERIA, METHODS, Goal
from fairness.policy.grouping import GroupColumn, Grouping
from fairness.policy.policy import Origin, Policy, policy_from_dict
from fairness.policy.rules import Step, ThresholdRule

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "docs/policy.schema.json").read_text(encoding="utf-8"))
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)
# Written by the first release. It must load and decide the same for good, so never edit it.
VERSION_1 = (ROOT / "tests/fixtures/policy-v1.json").read_text(encoding="utf-8")

texts = st.text(max_size=40)
group_rules = st.builds(
    lambda cutoffs, chances: ThresholdRule(tuple(map(Step, sorted(cutoffs), sorted(chances)))),
    st.sets(st.floats(max_value=math.inf, exclude_max=True), max_size=3),
    st.sets(st.floats(0, 1, exclude_min=True), max_size=3),
)
groupings = st.builds(
    lambda name, edges, spellings: Grouping(
        (GroupColumn(name, tuple(sorted(edges))),),
        {group: ((group,), (f"{group}{'!' * 50}",)) for group in spellings},
    ),
    texts,
    st.sets(st.integers(-99, 99), max_size=3),
    st.sets(texts, max_size=3),
)
goals = st.builds(
    Goal,
    st.sampled_from(METHODS),
    st.sampled_from(CRITERIA),
    st.none() | st.floats(0, 1).map(np.float32),
    st.integers(1, 9).map(np.int64),
)
details = {
    "grouping": st.none() | groupings,
    "score_column": st.none() | texts,
    "lower_is_positive": st.booleans(),
    "salt": texts,
    "goal": st.none() | goals,
    "origin": st.none() | st.builds(Origin, texts, texts, texts, st.none() | texts),
}
policies = st.builds(
    Policy, st.dictionaries(texts, group_rules, min_size=1, max_size=3), **details
) | st.builds(Policy, everyone=group_rules, **details)
json_values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.just(10**400) | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=3,
)


def places(node):
    """Every container in parsed JSON, with each of its keys."""
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from places(node[key])


@given(policies)
def test_any_policy_survives_as_strict_json_that_meets_the_schema(policy):
    text = policy.to_json()
    VALIDATOR.validate(json.loads(text, parse_constant=pytest.fail))
    assert Policy.from_json(text.encode()) == policy


@given(st.data(), json_values)
def test_any_changed_field_gives_a_policy_or_our_own_error(data, value):
    file = json.loads(VERSION_1)
    node, key = data.draw(st.sampled_from(list(places(file))))
    node[key] = value
    with suppress(InputError):
        policy = policy_from_dict(file)
        assert VALIDATOR.is_valid(json.loads(policy.to_json()))
        people = {"sensitive_features": [["F", 25], ["M", 70]], "leave_undecided": True}
        assert len(policy.decide([700, 0], ids=["7", "8"], **people)) == 2
        query = policy_sql(policy, DIALECTS["spark"], "people", Columns("score", id="id"))
        assert sqlglot.parse_one(query, read="spark").named_selects == ["*", "chance", "decision"]


@given(st.binary(max_size=20), st.integers(0, 900), st.integers(0, 20))
def test_any_changed_bytes_give_a_policy_or_our_own_error(noise, at, removed):
    content = VERSION_1.encode()
    with suppress(InputError):
        policy = Policy.from_json(content[:at] + noise + content[at + removed :])
        assert Policy.from_json(policy.to_json()) == policy


def test_the_version_1_file_decides_as_it_always_has():
    people = [
        (620, ["F", 25], "7", 1),
        (700, ["女", 19], "007", 1),
        (700, ["女", 19], "7", 0),
        (701, ["F", 25], "007", 0),
        (650.5, ["F", 26], "7", 1),
        (9999, ["M", 25], "007", 0),
        (0, ["M", 26], "007", 0),
    ]
    scores, groups, ids, expected = zip(*people, strict=True)
    policy = Policy.from_json(VERSION_1)
    assert tuple(policy.decide(scores, sensitive_features=groups, ids=ids)) == expected
    assert policy.chance([9999], sensitive_features=[["M", 25]]).tolist() == [0.25]
    assert json.loads(policy.to_json()) == json.loads(VERSION_1)


def test_the_file_in_the_docs_decides_as_its_table_says():
    page = (ROOT / "docs/formats.md").read_text(encoding="utf-8")
    policy = Policy.from_json(re.search(r"```json\n(.*?)```", page, re.DOTALL)[1])
    rows = re.findall(r"^\| `(\d+)` \| (\w+) \| ([\d.]+) .* (yes|no) \|$", page, re.MULTILINE)
    ids, groups, scores, answers = zip(*rows, strict=True)
    decisions = policy.decide(scores, sensitive_features=groups, ids=ids)
    assert decisions.tolist() == [answer == "yes" for answer in answers]


def test_a_policy_that_could_not_be_opened_again_is_not_saved():
    with pytest.raises(InputError, match="salt: Input should be a valid string"):
        Policy(everyone=ThresholdRule.at(0.5), salt=7).to_json()


def test_pydantic_is_not_loaded_until_a_file_is_read_or_written():
    code = "import sys, fairness.cli.fit, fairness.cli.audit; sys.exit('pydantic' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


def test_a_byte_order_mark_is_ignored():
    marked = "\ufeff" + VERSION_1
    assert Policy.from_json(marked) == Policy.from_json(marked.encode())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1,', '"version": 4, "more": 1,', "newer .* Upgrade"),
        ("evenodds-policy", "evenodds-analysis", "not a policy file"),
        ('"salt": "pepper",', "", "salt: Field required"),
        ('"salt": "pepper",', '"salt": "a", "salt": "b",', "'salt' appears 2 times"),
        ('"salt": "pepper"', '"salt": "\\ud800"', "damaged"),
        ('"chance": 0.6', '"chance": 60', "steps.Young women.0.chance"),
        ('"chance": 0.6', '"chance": "0.6"', "valid number"),
        ("700.0", "NaN", "finite"),
        ("700.0", "600", "'Young women' are out of order.* must fall"),
        ('"everyone": null', '"everyone": []', "cannot have both"),
        ('["M", "over 25"]', '["F", "over 25"]', "stands for both"),
        ('["M", "over 25"]', '["M"]', "one text for each"),
        ("[25.0]", "[25, 20]", "rising order"),
    ],
)
def test_damage_is_named(old, new, message):
    with pytest.raises(InputError, match=message):
        Policy.from_json(VERSION_1.replace(old, new))


@pytest.mark.parametrize("text", ["", "[]", "id,score", b"\xff\x00\xfe", "[" * 99_999], ids=len)
def test_other_files_are_not_policies(text):
    with pytest.raises(InputError, match="not a policy file"):
        Policy.from_json(text)
