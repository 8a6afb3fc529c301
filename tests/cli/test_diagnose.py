import json
import shlex

import pytest

from fairness.audit.audit import audit_policy
from fairness.audit.diagnosis.diagnose import diagnose
from fairness.audit.formats.result_json import diagnosis_to_dict
from fairness.cli.main import main
from tests.diagnosis_cases import patients
from tests.review_cases import analysis_of, inputs_of

FILE = "patients.csv --outcome ill --group sex --score score"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    patients(6000).to_csv("patients.csv", index=False)

    def printed(command, status=0):
        assert main(shlex.split(command)) == status
        return "".join(capsys.readouterr())

    return printed


def test_json_has_every_row_of_a_scored_file_in_the_promised_order(run):
    found = json.loads(run(f"diagnose {FILE} --json"))
    assert (found["rows"], found["people"]) == ("all", 6000)
    assert found["columns"][0]["column"] == "ward"
    assert found["columns"][0]["reveals_group"] == pytest.approx(0.75, abs=0.02)
    assert [s["mistake"] for s in found["segments"]] == ["wrongly flagged", "missed"]
    assert found["segments"][0]["where"] == [{"column": "ward", "op": "==", "value": "surgery"}]


def test_holding_rows_out_gives_the_dashboards_answer(run):
    found = json.loads(run(f"diagnose {FILE} --test-size 0.3 --json"))
    inputs = inputs_of(patients(6000), outcome="ill", groups=("sex",), id=None)
    shown = diagnosis_to_dict(diagnose(audit_policy(analysis_of(inputs, choice="baseline"))))
    assert json.loads(json.dumps(shown)).items() <= found.items()


def test_a_saved_policy_is_set_beside_the_cutoff_that_is_named(run):
    run(f"fit {FILE} --save-policy policy.json")
    text = " ".join(run(f"diagnose {FILE} --policy policy.json --baseline 0.5").split())
    assert "Among people of the same ward, the gap widens" in text
    assert "At today’s cutoff," in text
    assert text.count("does not excuse") == 1


def test_decisions_without_an_outcome_are_diagnosed_by_who_is_selected(run):
    printed = " ".join(run("diagnose patients.csv --decision ill --group sex").split())
    assert "the gap is in the share selected" in printed
    assert "Who is most often not selected?" in printed


def test_a_column_that_surely_widens_the_gap_is_listed_however_far_down(run, monkeypatch):
    monkeypatch.setattr("fairness.render.diagnosis_sections._SHOWN_COLUMNS", 0)
    run(f"fit {FILE} --save-policy policy.json")
    assert "\nward " in run(f"diagnose {FILE} --policy policy.json")
