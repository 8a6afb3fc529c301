import json
import shlex

import numpy as np
import pytest

from fairness.audit.audit import audit_policy
from fairness.audit.formats.command import POLICY_FILE, repeating_command
from fairness.audit.formats.result_json import audit_to_dict
from fairness.audit.review import checked_column, cross_check, review_of
from fairness.audit.settings import Inputs
from fairness.cli.main import main
from fairness.findings import FAR_FROM_BASELINE
from fairness.policy.goal import Goal
from fairness.policy.policy import Policy
from tests.review_cases import analysis_of, inputs_of, scored_table


def codes(analysis):
    return [f.code for f in review_of(analysis).findings if f.code not in FAR_FROM_BASELINE]


def test_gains_less_losses_are_the_change_in_selection():
    review = review_of(analysis_of())
    for name, shift in review.shifts.items():
        before, after = review.today.groups[name], review.chosen.groups[name]
        net = after.tp + after.fp - before.tp - before.fp
        assert shift.newly_selected - shift.no_longer_selected == pytest.approx(net)
        assert shift.missed == pytest.approx(after.fn - before.fn)


def test_todays_cutoff_by_another_name_is_no_change():
    assert not review_of(analysis_of(choice=Policy.from_cutoffs({"A": 0.5, "B": 0.5}))).is_change
    assert review_of(analysis_of()).is_change


def test_levelling_down_is_warned_of_and_levelling_up_is_not():
    down = analysis_of(choice=Policy.from_cutoffs({"A": 0.8, "B": 0.5}))
    assert codes(down) == ["levelling-down"]
    fewer, levelled, *_ = review_of(down).findings
    assert fewer.code == "selects-far-fewer"
    assert "In 'A'" in levelled.message
    assert codes(analysis_of(choice=Policy.from_cutoffs({"A": 0.5, "B": 0.3}))) == []
    assert codes(analysis_of(choice="baseline")) == []


def test_an_audit_on_the_rows_that_made_the_policy_is_called_optimistic():
    policy = analysis_of().chosen.policy
    assert "audited-on-own-rows" in codes(analysis_of(choice=policy, audit=True))
    later = inputs_of(scored_table(rows=2000))
    assert "audited-on-own-rows" not in codes(analysis_of(later, choice=policy, audit=True))


def test_another_column_counts_the_same_decisions():
    analysis, table = analysis_of(), scored_table()
    chance = analysis.chosen.policy.chance(table.score, sensitive_features=table.group)
    today, chosen = cross_check(analysis, "region")
    for region, group in chosen.groups.items():
        positives = (table.region == region) & (table.repaid == 1)
        assert group.tpr == pytest.approx(np.mean(chance[positives]))
        assert today.groups[region].tpr == pytest.approx(np.mean(table.score[positives] >= 0.5))
    assert len(chosen.groups) == 3
    assert chosen.lottery_share == pytest.approx(analysis.chosen.all.lottery_share)
    assert chosen.verdict is not None


def test_bundled_data_suggests_another_column():
    compas = analysis_of(Inputs.bundled("compas"))
    assert [checked_column(compas, chosen) for chosen in (None, "", "age")] == ["sex", None, "age"]
    assert checked_column(analysis_of(), None) is None


def lower_is_positive():
    return inputs_of(
        scored_table().assign(score=lambda t: -t.score), lower_is_positive=True, baseline=-0.45
    )


CASES = {
    "solved": lambda: analysis_of(goal=Goal(tolerance=0.03, fn_cost=2.5, capacity=0.4), margin=0.2),
    "cutoffs": lambda: analysis_of(goal=Goal("cutoffs", "equal-opportunity")),
    "today": lambda: analysis_of(lower_is_positive(), choice="baseline"),
    "by hand": lambda: analysis_of(
        lower_is_positive(), choice=Policy.from_cutoffs({"A": 0.6, "B": 0.3})
    ),
    "audit": lambda: analysis_of(choice="baseline", audit=True),
    "audit of a policy": lambda: analysis_of(choice=analysis_of().chosen.policy, audit=True),
    "no held-out rows": lambda: analysis_of(inputs_of(test_size=0)),
    "odd names": lambda: analysis_of(
        inputs_of(scored_table(("it's", "-x", "$(a) b")), reported_only=("-x",))
    ),
    "bundled at other costs": lambda: analysis_of(Inputs.bundled("fico")),
    "bundled counts": lambda: analysis_of(Inputs.bundled("compas"), choice="baseline"),
    "trained": lambda: analysis_of(inputs_of(score=None)),
}


@pytest.mark.parametrize("case", CASES)
def test_the_command_repeats_the_numbers(case, tmp_path, monkeypatch, capsys):
    analysis = CASES[case]()
    source = analysis.settings.inputs.source
    monkeypatch.chdir(tmp_path)
    (tmp_path / "loans.csv").write_bytes(getattr(source, "content", b""))
    (tmp_path / POLICY_FILE).write_text(analysis.chosen.policy.to_json(), encoding="utf-8")
    program, *arguments = shlex.split(repeating_command(audit_policy(analysis)))
    assert (program, main([*arguments, "--json"])) == ("evenodds", 0)
    repeated = json.loads(capsys.readouterr().out)
    original = json.loads(json.dumps(audit_to_dict(audit_policy(analysis))))
    for part in ("rows", "policy", "margin", "tuning", "held_out", "baseline"):
        assert repeated[part] == original[part]
