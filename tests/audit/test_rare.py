import json
import shlex
from dataclasses import replace
from urllib.parse import parse_qs

import numpy as np
import pandas as pd
import pytest

from fairness.audit.audit import audit_policy
from fairness.audit.formats.command import repeating_command
from fairness.audit.formats.link import read_query, write_query
from fairness.audit.formats.options import read_options
from fairness.audit.formats.saved import read_saved, reopen, save_analysis
from fairness.audit.pipeline import analyse_source
from fairness.audit.settings import Inputs, Settings, WriteUp
from fairness.cli.main import main
from fairness.io.source import File
from fairness.render.candidates import CANDIDATES, candidates_table


def people(size=4000):
    """About 6% are positive, and no probability reaches 0.5."""
    rng = np.random.default_rng(0)
    score = np.minimum(rng.beta(1.2, 18, size), 0.4).round(5)
    outcome = (rng.random(size) < score).astype(int)
    return pd.DataFrame({"g": rng.choice(["a", "b"], size), "s": score, "y": outcome})


def settings_of(table, **options):
    texts = {"outcome": "y", "group": "g", "score": "s"} | options
    source = File.from_bytes("rare.csv", table.to_csv(index=False).encode())
    return read_options(source, {name: [str(text)] for name, text in texts.items()}, None, None)


def fit(table, **options):
    return analyse_source(settings_of(table, **options))


def codes(analysis):
    return {finding.code for finding in analysis.findings}


@pytest.mark.parametrize("lower", [False, True])
def test_the_defaults_select_as_many_as_are_positive_and_say_so(lower):
    table = people()
    options = {"lower_is_positive": "yes"} if lower else {}
    analysis = fit(table.assign(s=1 - table["s"]) if lower else table, **options)
    positive = table["y"][analysis.scored.rows.rows].mean()
    for result in (analysis.baseline, analysis.chosen):
        assert result.tuning.selection_rate == pytest.approx(positive, abs=1 / 2800)
        assert result.held_out.tpr > 1.5 * result.held_out.fpr
    assert {"baseline-matched", "number-kept"} <= codes(analysis)
    assert not [finding for finding in analysis.findings if finding.level == "warning"]


def test_held_out_outcomes_do_not_move_the_cutoff():
    table = people().assign(day=np.repeat(["2024-01-01", "2024-06-01"], [2800, 1200]))
    other = table.assign(y=table["y"].where(table.index < 2800, 1 - table["y"]))
    first, second = (fit(each, date="day").dataset.baseline for each in (table, other))
    assert first == second < 0.5


@pytest.mark.parametrize(
    ("options", "share"),
    [
        ({"selection_rate": "any"}, None),
        ({"selection_rate": 0.2}, 0.2),
        ({"fn_cost": 10}, None),
        ({"capacity": 0.02}, 0.02),
        ({"capacity": 0.5}, "today"),
        ({"baseline": 0.1}, "today"),
        ({"baseline": 0.5}, None),
        ({"method": "crossing"}, "today"),
    ],
)
def test_what_is_stated_wins_and_the_command_repeats_it(
    options, share, tmp_path, monkeypatch, capsys
):
    analysis = fit(people(), **options)
    assert analysis.settings.goal.selection_rate == share
    assert ("baseline-matched" in codes(analysis)) == ("baseline" not in options)
    monkeypatch.chdir(tmp_path)
    people().to_csv("rare.csv", index=False)
    command = shlex.split(repeating_command(audit_policy(analysis)))
    assert main([*command[1:], "--save-policy", "policy.json"]) == 0
    assert (tmp_path / "policy.json").read_text() == analysis.chosen.policy.to_json()
    assert CANDIDATES in capsys.readouterr().out


def test_a_tiny_group_does_not_turn_every_decision_into_a_lottery():
    tiny = pd.DataFrame({"g": "c", "s": np.linspace(0.01, 0.2, 12), "y": [1, 1] + [0] * 10})
    analysis = fit(pd.concat([people(), tiny], ignore_index=True))
    judged = analysis.chosen.all
    assert judged.lottery_share < 0.15 and judged.tpr > 2 * judged.fpr
    assert "too-few-to-match" in codes(analysis)
    assert "c" in judged.compared and judged.verdict != "within"


@pytest.mark.parametrize(("version", "baseline"), [(2, 0.5), (3, None)])
def test_a_saved_analysis_keeps_its_cutoff_and_its_free_number(version, baseline):
    analysis = fit(people(), selection_rate="any", **({"baseline": 0.5} if baseline else {}))
    saved = json.loads(save_analysis(audit_policy(analysis), WriteUp(), 0))
    saved["roles"]["baseline"] = None
    read = read_saved(json.dumps(saved).encode()).model_copy(update={"version": version})
    source = analysis.settings.inputs.source
    again = reopen(
        read, source, lambda inputs: analyse_source(Settings(inputs, choice="goal")).scored
    )
    assert again.audit.analysis.dataset.baseline == analysis.dataset.baseline
    assert again.audit.analysis.settings.goal.selection_rate is None


@pytest.mark.parametrize(
    ("link", "share"),
    [
        ("data=nhanes&policy=best", "today"),
        ("data=nhanes&policy=best&selection_rate=any", None),
        ("data=simulated&population=900,0.02,0.6&population=900,0.02,0.6&policy=best", None),
    ],
)
def test_a_link_keeps_its_meaning(link, share):
    settings = read_query(parse_qs(link))
    assert read_query(write_query(settings)) == settings
    analysis = analyse_source(settings)
    assert analysis.settings.goal.selection_rate == share
    assert analysis.dataset.baseline == (25 if "nhanes" in link else 0.5)


def test_an_audit_of_a_bundled_dataset_judges_its_baseline(capsys):
    assert main(["audit", "nhanes"]) == 0
    assert "31.9% of Asian Americans who have diabetes" in " ".join(capsys.readouterr().out.split())


def test_the_candidates_count_people_per_thousand():
    table = pd.DataFrame({"g": ["a", "b"] * 500, "s": np.arange(1000) / 4000})
    table["y"] = ((table.index >= 600) & (table.index % 5 == 0)).astype(int)
    scored = fit(table, test_size=0).scored
    assert candidates_table(scored).reset_index().to_numpy().tolist() == [
        ["0.245", "20", "4", "76", "16"],
        ["0.24", "40", "8", "72", "32"],
        ["0.23 (today)", "80", "16", "64", "64"],
        ["0.21", "160", "32", "48", "128"],
        ["0.19", "240", "48", "32", "192"],
    ]
    assert len(candidates_table(scored, min_cell=21)) == 4


def test_the_pages_show_the_default_and_let_it_go(open_page):
    usual = replace(Settings.usual(Inputs.bundled("nhanes")), choice="goal")
    app = open_page(settings=usual)
    assert app.toggle(key="goal_as_today").value
    app.toggle(key="goal_as_today").set_value(False).run()
    assert not app.exception and not app.toggle(key="goal_as_today").value
    assert write_query(app.session_state["visit"].working)["selection_rate"] == ["any"]


@pytest.mark.parametrize(
    ("options", "verdict"),
    [({}, "undecided"), ({"baseline": 0.5}, "within"), ({"accept": "cutoff-assumed"}, "within")],
)
def test_a_cutoff_that_nobody_named_cannot_pass_as_today_s(options, verdict):
    half = pd.DataFrame({"s": [0.2, 0.4, 0.6, 0.8] * 2, "y": [0, 0, 1, 1, 0, 1, 0, 1]})
    table = pd.concat([half.assign(g=name) for name in "ab"] * 400)
    settings = settings_of(table, **options)
    audit = audit_policy(analyse_source(replace(settings, choice="baseline")))
    assert audit.verdict == verdict
    assert ("cutoff-assumed" in codes(audit)) == (verdict == "undecided")
    fitted = audit_policy(analyse_source(settings))
    assert (fitted.verdict, fitted.review.today.verdict) == ("within", verdict)


def test_a_policy_that_is_taken_up_fixes_the_number_that_was_only_a_default(open_page):
    table = people(20_000)
    table.loc[table["g"] == "b", "s"] /= 2
    app = open_page("Compare", replace(settings_of(table), choice="baseline"))
    next(button for button in app.button if button.label == "Use this policy").click().run()
    settings = app.session_state["visit"].work.project.settings
    assert (settings.goal.selection_rate, settings.number_is_default) == ("today", False)
