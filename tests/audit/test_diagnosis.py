from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import fairness
from fairness.audit.audit import audit_policy
from fairness.audit.diagnosis.column import Condition
from fairness.audit.diagnosis.diagnose import diagnose
from fairness.audit.diagnosis.regrouping import bands_for, by_segment
from fairness.audit.formats.result_json import diagnosis_to_dict
from fairness.audit.pipeline import analyse_source, audit_decisions
from fairness.audit.settings import Inputs, Settings
from fairness.errors import InputError
from fairness.io.load import build_dataset, read_table
from fairness.io.source import File
from fairness.metrics.measures import MEASURES
from fairness.render import diagnosis as text
from fairness.render.figures.diagnosis import columns_figure, values_figure
from tests.diagnosis_cases import ROLES, patients

NORTH_AND_OLD = {("region", "==", "north"), ("age", ">", 60)}


def settings_of(table, choice="baseline", **roles):
    source = File.from_bytes("patients.csv", table.to_csv(index=False).encode())
    return Settings(Inputs(source, replace(ROLES, **roles)), choice=choice)


def audited(table, **roles):
    return diagnose(audit_policy(analyse_source(settings_of(table, **roles), audit=True)))


@pytest.fixture(scope="module")
def found():
    return audited(patients())


def test_the_column_and_the_segments_that_were_planted_are_named(found):
    assert text.headline(found).startswith("Among people of the same ward, the gap all but disap")
    assert [(s.mistake, set(s.where)) for s in found.segments] == [
        ("fpr", {("ward", "==", "surgery")}),
        ("missed", NORTH_AND_OLD),
    ]
    assert text.segment_name(found.segments[1]) == "Region is 'north' and age is over 60"


def test_adult_opens_with_marital_status_and_gives_no_figure_for_relationship():
    adult = diagnose(audit_policy(analyse_source(Settings(Inputs.bundled()))))
    assert text.headline(adult).startswith(
        "Among people of the same marital status, the gap all but disappears"
    )
    columns = {each.column.name: each for each in adult.columns}
    assert columns["relationship"].gap is None
    assert columns["occupation"].gap.by_measure == pytest.approx(
        {"missed": 0.128, "fpr": 0.098}, abs=0.01
    )
    assert list(adult.left_out) == ["fnlwgt"]


def test_no_held_out_row_is_read():
    analysis = analyse_source(settings_of(patients(3000)))
    found = diagnose(audit_policy(analysis))
    assert not np.isin(found.cases.rows, analysis.scored.scores.held_out.rows).any()
    assert "No held-out row is looked at" in text.rows_sentence(found, audit_policy(analysis))


def test_a_policy_is_shown_beside_todays_cutoff_on_the_same_people():
    today, fair = (
        diagnose(audit_policy(analyse_source(settings_of(patients(), choice))))
        for choice in ("baseline", "goal")
    )
    now = {(s.where, s.mistake): s for s in (*fair.segments, *fair.earlier)}
    assert len(today.segments) == 2
    for before in today.segments:
        after = now[before.where, before.mistake]
        assert (after.today, after.people) == (before.rate, before.people)
        assert after.rate != before.rate


def test_ids_and_copies_of_the_score_are_never_conditions():
    table = patients(3000)
    table = table.assign(
        patient_nbr=table.index // 2, decile=(table.score * -10).astype(int), site="A"
    )
    assert audited(table, id=None).left_out == {
        "id": "looks like an ID",
        "patient_nbr": "looks like an ID",
        "decile": "restates the score",
        "site": "has one value",
    }


def test_spellings_and_dropped_rows_change_nothing(found):
    table = patients()
    messy = table.assign(region=table.region.mask(table.index % 5 == 0, table.region.str.upper()))
    messy.loc[-1] = ["nobody", "Male", "surgery", "north", 70, 1, None]
    assert diagnosis_to_dict(audited(messy.sort_index())) == diagnosis_to_dict(found)


def test_recorded_decisions_give_what_their_cutoff_gives(found):
    table = patients()
    table = table.assign(treated=(table.pop("score") >= 0.5).astype(int))
    audit = audit_decisions(settings_of(table, score=None, decision="treated"))
    assert diagnosis_to_dict(diagnose(audit)) == diagnosis_to_dict(found)


@pytest.mark.parametrize("outcome", ["", "ill"])
@pytest.mark.parametrize(("is_good", "harm"), [(True, "not_selected"), (False, "selection_rate")])
def test_without_outcomes_on_both_sides_the_selection_rate_is_diagnosed(outcome, is_good, harm):
    random = np.random.default_rng(0)
    group = random.choice(["a", "b"], 6000)
    ward = np.where(random.random(6000) < np.where(group == "a", 0.8, 0.2), "east", "west")
    treated = random.random(6000) < np.where(ward == "east", 0.7, 0.3)
    ill = np.where(treated, random.integers(2, size=6000), np.nan)
    table = pd.DataFrame({"group": group, "ward": ward, "treated": treated * 1, "ill": ill})
    found = fairness.analyse(
        table if outcome else table.drop(columns="ill"),
        outcome=outcome or None,
        group="group",
        decision="treated",
        selected_is="good" if is_good else "bad",
    ).diagnose()
    plain = found.to_dict()
    assert plain["gap"] == pytest.approx(np.ptp(table.groupby("group").treated.mean()))
    (column,) = plain["columns"]
    assert (column["column"], column["change"]) == ("ward", "narrower")
    assert column["gap_within"] < 0.03
    worst = plain["segments"][0]
    assert worst["mistake"] == MEASURES[harm].words
    assert worst["where"][0]["value"] == ("west" if is_good else "east")
    assert "Mistakes cannot be measured" in " ".join(repr(found).split())


def test_a_bare_or_tiny_table_says_why_there_is_nothing():
    bare, tiny = audited(patients(600)[list(ROLES.columns)]), audited(patients(40))
    assert "no other column" in text.headline(bare)
    assert "No gap can be measured" in text.headline(tiny)
    assert "too few people" in text.segments_sentence(tiny)


def test_grouping_by_a_segment_gives_its_people_and_by_a_number_its_bands(found):
    table = patients()
    inputs = settings_of(table).inputs
    read = read_table(inputs.source, inputs.reading)
    where = (("age", ">", 30.0), ("region", "!=", "north"), ("age", "<=", 60.0))
    dataset = build_dataset(
        read, by_segment(ROLES, read, tuple(map(Condition._make, where)), "Inside")
    )
    inside = dataset.group == dataset.groups.index("Inside")
    assert (inside == (table.age.between(31, 60) & (table.region != "north"))).all()
    age = next(each.column for each in found.columns if each.column.name == "age")
    assert len(build_dataset(read, ROLES.grouped_by(["age"], bands_for(age))).groups) == 4
    with pytest.raises(InputError, match="empty cells of 'age'"):
        by_segment(ROLES, read, (Condition("age", "==", None),), "Inside")


def test_the_charts_hold_the_figures_and_users_text_stays_text():
    found = audited(patients(3000).rename(columns={"ward": "<b>w"}).replace("surgery", "<i>s"))
    ranking, first = columns_figure(found), found.columns[0]
    _, ranges, dots, _ = ranking.data
    gaps = [each.gap for each in (found, *found.columns)]
    assert list(dots.x) == [100 * gap.size for gap in gaps]
    ends = np.column_stack([ranges.base, np.add(ranges.base, ranges.x)])
    np.testing.assert_allclose(ends, [100 * np.array(gap.interval()) for gap in gaps])
    assert "&lt;b&gt;w" in [each.text for each in ranking.layout.annotations]
    assert "&lt;i&gt;s" in values_figure(found, first.column).layout.yaxis.ticktext


def test_the_first_sentence_owns_up_to_a_rate_that_is_not_measured_and_to_an_idle_cutoff():
    table = patients(2000)
    few_well = table[(table.ill == 1) | (table.index < 80)]
    assert text.headline(audited(few_well)).startswith(
        "There are too few people to compare the share wrongly flagged, so this is about the share "
        "missed alone."
    )
    idle = audited(table, baseline=float(table.score.nlargest(3).min()))
    assert text.headline(idle).startswith("Hardly anyone is selected")


def test_threads_change_nothing(found, monkeypatch):
    monkeypatch.setattr("fairness.runtime._LARGE", 0)
    assert diagnosis_to_dict(audited(patients())) == diagnosis_to_dict(found)


def test_many_groups_and_a_column_of_a_thousand_values():
    table, random = patients(), np.random.default_rng(0)
    table = table.sample(60_000, replace=True, random_state=0).drop(columns=["ward", "region"])
    table[ROLES.groups[0]] = random.integers(20, size=len(table))
    table["town"] = np.char.add("t", random.integers(1000, size=len(table)).astype(str))
    assert "town" in [each.column.name for each in audited(table, id=None).columns]


def test_a_small_group_that_is_always_missed_is_in_the_first_sentence():
    table = patients()
    positives = table.index[table[ROLES.outcome] == table[ROLES.outcome].max()][:25]
    table.loc[positives, [ROLES.groups[0], ROLES.score]] = ["few", 0.01]
    headline = text.headline(audited(table))
    assert headline.startswith("Over all groups the measured gap is")
    assert "'few'" in headline


def test_the_chart_of_a_column_s_values_stays_readable_with_many_groups():
    rng = np.random.default_rng(0)
    group = np.repeat([f"g{n:02}" for n in range(12)], 400 + 20 * np.arange(12))
    outcome = rng.random(len(group)) < 0.5
    people = {"g": group, "y": outcome, "s": (outcome + 2 * rng.random(len(group))) / 3}
    frame = pd.DataFrame(people).assign(town=rng.choice(["north", "south"], len(group)))
    found = fairness.analyse(frame, outcome="y", group="g", score="s").diagnose()
    names = {trace.name for trace in found.figure("town").data}
    assert names == {f"g{n:02}" for n in range(4, 12)}


def test_a_rival_score_and_whatever_restates_the_score_are_left_out():
    table, random = patients(4000), np.random.default_rng(1)
    logit = np.log(table.score / (1 - table.score))
    table["new_model_score"] = (1 / (1 + np.exp(-logit - random.normal(size=4000)))).round(4)
    table["tier"] = pd.cut(table.score, [0, 0.3, 0.6, 1], labels=["Low", "Medium", "High"])
    table["reading"] = (logit + random.normal(0, 0.1, 4000)).round(2)
    found = audited(table)
    assert {"new_model_score", "tier"} <= found.left_out.keys()
    assert not [s for s in found.segments if {c.column for c in s.where} == {"reading"}]


def test_a_column_of_past_decisions_does_not_hide_the_segments(found):
    table = patients()
    overruled = np.random.default_rng(1).random(len(table)) < 0.02
    table["result"] = np.where((table.score >= 0.5) != overruled, "treated", "sent home")
    assert audited(table).segments == found.segments
