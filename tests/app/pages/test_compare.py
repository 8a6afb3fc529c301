import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks.fairer import draw
from fairness.audit.alternatives import Allowed, compare_options, recommend, without_harm
from fairness.audit.analysis import analyse
from fairness.audit.scored_data import build_scored_data
from fairness.audit.settings import Inputs, Settings
from fairness.io.load import load_dataset
from fairness.io.roles import Roles
from fairness.io.source import File
from fairness.models.training import Training
from fairness.policy.goal import Goal
from fairness.render.alternatives import best_sentence, option_notes, options_table, search_sentence


def options_of(name, **goal):
    inputs = Inputs.bundled(name)
    scored = build_scored_data(inputs, load_dataset(inputs.source, inputs.reading, inputs.roles))
    return compare_options(Settings(inputs, Goal(**goal)), scored)


def test_more_freedom_never_costs_more_at_one_tolerance():
    _, single, cutoffs, _, optimal = options_of("fico", tolerance=0.1)
    assert optimal.tuning.cost <= cutoffs.tuning.cost <= single.tuning.cost
    assert max(option.tuning.gap for option in (single, cutoffs, optimal)) <= 0.1 + 1e-9


def test_each_row_has_its_own_tolerance_and_says_whether_it_needs_the_group():
    table = options_table(options_of("compas"))
    two = "2.0 points"
    assert list(table["Gap aimed for"])[2:] == [two, "none", "0.0 points"]
    assert list(table["Needs the group"]) == ["no"] * 2 + ["yes"] * 3
    assert not any(column.startswith("Held-out") for column in table)


def test_a_useless_policy_is_not_presented_as_a_success():
    options = options_of("fico", fn_cost=0.0001)
    found = recommend(options[0].settings, options[0].analysis.scored, Allowed())
    assert found.best is None and best_sentence(found).startswith("No useful policy")
    assert any(
        "Best fair policy: This policy selects nobody" in note for note in option_notes(options)
    )


@pytest.mark.parametrize(
    ("group", "lottery", "method"),
    [(True, True, "optimal"), (True, False, "cutoffs"), (False, True, "single")],
)
def test_the_best_option_fits_the_answers(group, lottery, method):
    today = options_of("fico", tolerance=0.1)[0]
    best = recommend(today.settings, today.analysis.scored, Allowed(group, lottery)).best
    assert best.settings.goal.method == method


def test_there_is_nothing_to_adopt_where_today_s_cutoff_is_best(open_page):
    goal = Goal(tolerance=0.9, selection_rate="today")
    app = open_page("Compare", Settings(Inputs.bundled("compas"), goal))
    assert "Allowed" not in shown_table(app)
    app.button_group(key="may_use_group").set_value("No").run()
    assert "use_best" not in [button.key for button in app.button]
    assert any("No change is needed" in text.value for text in app.markdown)
    assert "Allowed" in shown_table(app)
    assert "Is a lottery acceptable?" not in [question.label for question in app.button_group]


def counted(*cells):
    """Settings and scores for rows of (group, score, positives, negatives), all for tuning."""
    rows = [
        f"{g},{y},{s},{n}" for g, s, *counts in cells for y, n in zip((1, 0), counts, strict=True)
    ]
    file = File.from_bytes("t.csv", "\n".join(["g,y,s,n", *rows]).encode())
    roles = Roles("y", ("g",), score="s", count="n", baseline=0.5)
    inputs = Inputs(file, roles, training=Training(test_size=0))
    dataset = load_dataset(file, inputs.reading, roles)
    return Settings(inputs), build_scored_data(inputs, dataset)


def test_a_wider_gap_is_not_recommended_for_its_accuracy():
    # Today's gap is 1.5 points. A cutoff of 0.4 is more accurate, and has a gap of 1.7.
    a = [("a", 0.8, 700, 200), ("a", 0.4, 100, 10), ("a", 0.1, 200, 790)]
    b = [("b", 0.8, 685, 200), ("b", 0.4, 98, 10), ("b", 0.1, 217, 790)]
    settings, scored = counted(*a, *b)
    for allowed in (Allowed(), Allowed(group=False), Allowed(lottery=False)):
        found = recommend(settings, scored, allowed)
        assert found.best is None
        assert "already meets this goal, with a gap of 1.5 points" in best_sentence(found)
    exact = replace(settings, goal=Goal(tolerance=0))
    assert recommend(exact, scored, Allowed()).best.tuning.gap == pytest.approx(0, abs=1e-9)


def test_where_nothing_fits_the_advice_names_controls_on_the_page(open_page):
    app = open_page("Compare", Settings(Inputs.bundled("compas"), Goal(no_worse_off=True)))
    app.button_group(key="may_use_group").set_value("No").run()
    assert "use_best" not in [button.key for button in app.button]
    (advice,) = (text.value for text in app.markdown if text.value.startswith("For more options"))
    named = re.findall("“(.*?)”", advice.replace("\\", ""))
    labels = {each.label for each in (*app.button_group, *app.checkbox, *app.number_input)}
    assert len(named) == 3 and labels.issuperset(named)


def test_beside_a_policy_that_levels_down_is_one_that_harms_no_group(open_page):
    a = [("a", 0.8, 800, 100), ("a", 0.3, 100, 300), ("a", 0.1, 100, 600)]
    b = [("b", 0.8, 600, 100), ("b", 0.3, 200, 800), ("b", 0.1, 200, 2100)]
    settings, scored = counted(*a, *b)
    settings = replace(settings, goal=Goal(criterion="equal-opportunity"))
    assert recommend(settings, scored, Allowed()).levels_down
    harmless = without_harm(settings, scored, Allowed())
    assert [g.tpr for g in harmless.tuning.groups.values()] == pytest.approx([0.8, 0.8])
    app = open_page("Compare", settings)
    assert sum("Its price" in text.value for text in app.markdown) == 2
    app.button(key="use_harmless").click().run()
    assert app.session_state["visit"].working.goal.no_worse_off
    assert app.button(key="use_best").label == "In use"


def test_with_a_rare_outcome_the_headline_says_who_is_caught():
    a = [("a", 0.8, 80, 40), ("a", 0.3, 10, 20), ("a", 0.1, 10, 9940)]
    b = [("b", 0.8, 50, 20), ("b", 0.3, 30, 20), ("b", 0.1, 20, 9960)]
    headline = best_sentence(recommend(*counted(*a, *b), Allowed()))
    assert "caught from 65.0% to 80.0%" in headline and "accuracy" not in headline


@pytest.mark.parametrize("method", ["cutoffs", "single"])
def test_a_default_tolerance_is_not_narrowed_into_selecting_far_fewer(method):
    # Only the cutoff of 0.9 has false positive rates within a ratio of 2.
    a = [("a", 0.9, 500, 10), ("a", 0.6, 6000, 20), ("a", 0.1, 1500, 9970)]
    b = [("b", 0.9, 500, 10), ("b", 0.6, 6000, 150), ("b", 0.1, 1500, 9840)]
    settings, scored = counted(*a, *b)
    analysis = analyse(settings.solved_by(method), scored)
    assert analysis.chosen.tuning.tpr == pytest.approx(6500 / 8000)
    assert "rate-ratio-missed" in [finding.code for finding in analysis.findings]


def test_the_record_names_an_alternative_with_a_smaller_gap_at_no_cost():
    options = options_of("fico", tolerance=0.1)
    assert "None has a noticeably smaller" in search_sentence(options[-1].analysis, options)
    strict = options_of("fico", tolerance=0.05)
    assert "“Best fair policy” would give" in search_sentence(options[1].analysis, strict)


def test_keeping_the_number_selected_does_not_apply_to_a_crossing(open_page):
    app = open_page("Compare", Settings(Inputs.bundled("compas"), Goal("crossing"), "goal"))
    crossing = re.search("Best crossing.*?</tr>", shown_table(app), re.DOTALL)[0]
    app.button_group(key="keep_number").set_value("Yes").run()
    working = app.session_state["visit"].working
    assert (working.goal.selection_rate, working.choice) == ("today", "goal")
    assert crossing in shown_table(app) and not app.error
    assert any("pick the columns" in text.value for text in app.markdown)
    app.button(key="use_best").click().run()
    assert app.session_state["visit"].working == working.solved_by("optimal")


def shown_table(app):
    return json.loads(app.get("bidi_component")[-1].proto.json)["html"]


def test_held_out_figures_wait_for_the_switch_and_are_counted(open_page):
    app = open_page("Compare", Settings(Inputs.bundled("compas")))
    assert "Held-out" not in shown_table(app)
    app.toggle(key="held_out").set_value(True).run()
    assert "Held-out gap" in shown_table(app)
    assert len(*app.session_state["visit"].looks.values()) > 1


def test_an_impossible_goal_changes_nothing(open_page):
    settings = Settings(Inputs.bundled("compas"), Goal(fp_cost=0))
    app = open_page("Compare", settings)
    app.number_input(key="goal_fn_cost").set_value(0.0).run()
    assert "Both mistakes cost 0" in app.error[0].value
    assert app.session_state["visit"].working == settings
    app.number_input(key="goal_fp_cost").set_value(2.0).run()
    assert app.session_state["visit"].working.goal == Goal(fp_cost=2, fn_cost=0)


def test_another_dataset_starts_afresh_and_the_first_waits(open_page):
    settings = Settings(Inputs.bundled("compas"), Goal("crossing"), "goal", margin=0.2)
    app = open_page("Compare", settings)
    app.selectbox(key="Dataset").set_value("FICO (lending)").run()
    expected = Settings(Inputs.bundled("fico"), Goal(fp_cost=0.82, fn_cost=0.18))
    assert app.session_state["visit"].working == expected
    app.selectbox(key="Dataset").set_value("COMPAS (policing)").run()
    assert app.session_state["visit"].working == settings


def test_a_table_s_other_scores_are_set_against_its_own(open_page):
    rows, scores = draw(np.random.default_rng(0), 3000, biases=(1.2, 0))
    columns = {"y": rows.outcome, "g": rows.group, "old": scores["s0"], "new_score": scores["s1"]}
    file = File.from_bytes("models.csv", pd.DataFrame(columns).to_csv(index=False).encode())
    app = open_page("Compare", Settings(Inputs(file, Roles("y", ("g",), score="old"))))
    assert list(app.multiselect[0].value) == ["new_score"]
    assert [each.value for each in app.subheader][:2] == [
        "Which model is fairer?",
        "Beside the others",
    ]
    assert any("is fairer than" in text.value for text in app.markdown)
    app.multiselect[0].set_value([]).run()
    assert not any("is fairer than" in text.value for text in app.markdown)
