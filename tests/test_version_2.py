"""Version 2 of the policy file and of the saved analysis, made on made-up rows."""

import json
from pathlib import Path

import pandas as pd
import pytest

from fairness import Policy
from fairness.analysis.formats.saved import read_saved, reopen
from fairness.analysis.scored_data import build_scored_data
from fairness.cli.main import main
from fairness.data.load import load_dataset
from fairness.data.source import File

SAVED = Path(__file__).with_name("fixtures") / "version-2"
ROWS = SAVED.with_name("released-1")
DECISIONS = json.loads((SAVED / "decisions.json").read_bytes())


@pytest.mark.parametrize("name", DECISIONS)
def test_a_policy_gives_the_same_decisions(name, tmp_path):
    policy, output = SAVED / f"{name}.json", tmp_path / "decided.csv"
    assert Policy.from_json(policy.read_bytes()).basis.positive == "1"
    files = map(str, (policy, ROWS / "new.csv", "--output", output))
    assert main(["apply", *files, "--id", "id"]) == 0
    assert "".join(map(str, pd.read_csv(output)["decision"])) == DECISIONS[name]


def test_a_saved_analysis_reopens_to_the_same_figures():
    def scored_data_for(inputs):
        return build_scored_data(inputs, load_dataset(inputs.source, inputs.reading, inputs.roles))

    saved = read_saved((SAVED / "analysis.json").read_bytes())
    reopened = reopen(saved, File.from_path(ROWS / "past.csv"), scored_data_for)
    settings = reopened.audit.settings
    assert (saved.version, reopened.warning) == (2, None)
    assert (settings.goal.no_worse_off, settings.inputs.roles.selected_words) == (True, "approved")
