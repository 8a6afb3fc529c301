import argparse
import ast
import json
import pickle
import re
from dataclasses import dataclass
from pathlib import Path

import pytest

import fairness
from fairness.audit.settings import Settings
from fairness.cli.flags import add_setting_flags, given
from fairness.cli.main import main
from fairness.errors import flag_for
from fairness.io.files.reading import ReadOptions
from fairness.io.roles import Roles
from fairness.models.training import Training
from fairness.policy.goal import Goal
from fairness.setting import (
    COLUMN,
    SWITCH,
    declared,
    read_texts,
    saved_values,
    setting,
    version_needed,
    write_texts,
)

HOLDERS = {"reading": ReadOptions, "roles": Roles, "training": Training, "goal": Goal}
VERSION_1 = json.loads((Path(__file__).parents[0] / "fixtures/analysis-v1.json").read_bytes())


@dataclass(frozen=True)
class LaterGoal(Goal):
    adjust: tuple[str, ...] = setting((), COLUMN, "hold 100% fixed", repeated=True, since=2)
    no_worse_off: bool = setting(False, SWITCH, "harm no group", since=3)


def names_given_as_a_setting():
    """Every text that the source passes to a parameter called ``setting``."""
    files = Path(fairness.__file__).parent.rglob("*.py")
    sources = [text for file in files if "setting" in (text := file.read_text(encoding="utf-8"))]
    for node in (node for source in sources for node in ast.walk(ast.parse(source))):
        if isinstance(node, ast.keyword) and node.arg == "setting":
            parts = ast.walk(node.value)
            yield from (p.value for p in parts if isinstance(getattr(p, "value", None), str))


def test_every_setting_that_an_error_names_has_a_flag(capsys):
    for command in ("fit", "audit", "apply", "sql", "counts"):
        with pytest.raises(SystemExit):
            main([command, "--help"])
    flags = set(re.findall(r"--[a-z-]+", capsys.readouterr().out))
    raised = set(names_given_as_a_setting())
    assert {"group", "band", "model_file"} <= raised
    assert set(map(flag_for, raised)) <= flags
    assert {flag_for(s.name) for s in declared(*HOLDERS.values(), Settings)} <= flags


def test_no_two_settings_share_a_name():
    names = [s.name for s in declared(*HOLDERS.values(), Settings)]
    assert len(set(names)) == len(names)


@pytest.mark.parametrize("part", HOLDERS)
def test_a_setting_that_version_1_lacks_says_since_when_and_has_a_default(part):
    holder = HOLDERS[part]
    assert [s.attribute for s in declared(holder)] == list(holder.__dataclass_fields__)
    first = {s.attribute for s in declared(holder) if s.since == 1}
    # The fixture is older than these two, which version 1 has always allowed.
    optional = {"positive_words", "negative_words"}
    assert first - optional == set(VERSION_1[part]) - optional
    assert all(hasattr(holder, s.attribute) for s in declared(holder) if s.since > 1)


def test_a_file_needs_a_newer_version_only_if_it_uses_a_later_setting():
    assert saved_values(LaterGoal(fp_cost=2)) == saved_values(Goal(fp_cost=2))
    assert version_needed(LaterGoal(fp_cost=2), Training()) == 1
    assert saved_values(LaterGoal(adjust=("age",)))["adjust"] == ("age",)
    assert version_needed(Training(), LaterGoal(adjust=("age",))) == 2
    assert version_needed(LaterGoal(adjust=("age",), no_worse_off=True)) == 3


def test_an_old_pickle_falls_back_to_a_later_settings_default():
    old = LaterGoal(fp_cost=2)
    del old.__dict__["adjust"], old.__dict__["no_worse_off"]
    assert pickle.loads(pickle.dumps(old)) == LaterGoal(fp_cost=2)


def test_one_declaration_gives_a_setting_its_flag_and_its_text():
    parser = argparse.ArgumentParser()
    add_setting_flags(parser, declared(LaterGoal))
    args = parser.parse_args(["--adjust", "age", "--adjust", "a,b", "--no-worse-off"])
    goal = LaterGoal(**given(args, LaterGoal))
    assert goal == LaterGoal(adjust=("age", "a,b"), no_worse_off=True)
    texts = write_texts(goal, LaterGoal())
    assert texts == {"adjust": ["age", "a,b"], "no_worse_off": ["yes"]}
    assert LaterGoal(**read_texts(LaterGoal, texts)) == goal
    assert "hold 100% fixed" in parser.format_help()
