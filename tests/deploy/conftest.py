from dataclasses import replace
from pathlib import Path

import pytest

from fairness.cli.main import main
from fairness.policy.grouping import Grouping
from fairness.policy.policy import Policy
from fairness.policy.rules import Step, ThresholdRule


@pytest.fixture
def save_policy(tmp_path, monkeypatch):
    """Writes policy.json in an empty working folder. In its lottery, ID 007 wins and 7 loses."""
    monkeypatch.chdir(tmp_path)
    usual = Policy(
        {"F": ThresholdRule((Step(0.2, 0.6), Step(0.7, 1.0))), "NA": ThresholdRule.at(0.5)},
        grouping=Grouping.of_names(["F", "NA"], "sex"),
        score_column="score",
        salt="pepper",
    )

    def save(**changes):
        Path("policy.json").write_text(replace(usual, **changes).to_json(), encoding="utf-8")

    save()
    return save


@pytest.fixture
def evenodds(save_policy, capsys):
    """Runs a command line, and returns what it printed or, if it is to fail, its one message."""

    def run(line, *more, fails=False):
        status = main([*line.split(), *more])
        out, error = capsys.readouterr()
        assert status == (2 if fails else 0), error
        if fails:
            assert (out, error.count("\n")) == ("", 1)
        return out + error

    return run
