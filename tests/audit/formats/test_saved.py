import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairness.audit.audit import audit_policy
from fairness.audit.formats.result_json import audit_to_dict
from fairness.audit.formats.saved import MAX_BYTES, read_saved, reopen, save_analysis
from fairness.audit.settings import Inputs, WriteUp
from fairness.errors import InputError
from fairness.io.load import preset_roles
from fairness.io.roles import Merge
from fairness.io.source import File, Simulated, SimulatedGroup
from fairness.policy.goal import Goal
from fairness.policy.policy import Policy
from tests.review_cases import analysis_of, inputs_of, scored_data_of, scored_table

# Written by the first release. It must open to the same numbers for good, so never edit it.
VERSION_1 = Path(__file__).parents[2] / "fixtures/analysis-v1.json"
WRITE_UP = WriteUp("Prêts <b>2026</b>", "Two\nlines", "region")
SIMULATED = Simulated((SimulatedGroup(300, 0.3, 0.9), SimulatedGroup(200, 0.4, 0.7)), seed=3)
UPLOAD = inputs_of().source


def saved_data(analysis=None):
    return json.loads(save_analysis(audit_policy(analysis or analysis_of()), WRITE_UP, 3))


def opened(data, upload=UPLOAD):
    return reopen(read_saved(json.dumps(data).encode()), upload, scored_data_of)


CASES = {
    "today": lambda: analysis_of(choice="baseline"),
    "solved": lambda: analysis_of(goal=Goal(tolerance=0.02, fn_cost=3), margin=0.05),
    "by hand": lambda: analysis_of(choice=Policy.from_cutoffs({"A": 0.6, "B": 0.3})),
    "from a file": lambda: analysis_of(choice=replace(analysis_of().chosen.policy, salt="other")),
    "merged": lambda: analysis_of(
        inputs_of(scored_table("ABC"), merges=(Merge("Rest", ("B", "C")),), test_size=0)
    ),
    "reversed": lambda: analysis_of(inputs_of(lower_is_positive=True)),
    "bundled": lambda: analysis_of(Inputs.bundled("compas")),
    "simulated": lambda: analysis_of(Inputs(SIMULATED, preset_roles(SIMULATED))),
}


@pytest.mark.parametrize("case", CASES)
def test_an_analysis_reopens_as_it_was(case):
    analysis = CASES[case]()
    saved = read_saved(save_analysis(audit_policy(analysis), WRITE_UP, 3).encode())
    reopened = reopen(saved, analysis.settings.inputs.source, scored_data_of.__wrapped__)
    assert reopened.audit.settings == analysis.settings
    assert audit_to_dict(reopened.audit) == audit_to_dict(audit_policy(analysis))
    assert (saved.write_up, saved.looks, reopened.warning) == (WRITE_UP, 3, None)


def test_a_version_1_file_opens_to_the_same_numbers_for_good():
    saved = read_saved(VERSION_1.read_bytes())
    reopened = reopen(saved, None, scored_data_of)
    held_out = reopened.audit.analysis.chosen.held_out
    assert "it was “undecided”" in reopened.warning and "now “within”" in reopened.warning
    assert (held_out.accuracy, held_out.gap) == pytest.approx((0.637420915, 0.115903601))
    assert held_out.gap_interval == pytest.approx((0.000000000, 0.244948493))
    assert (held_out.verdict, saved.write_up.title) == ("undecided", "Pretrial scores")


def test_the_file_is_small_and_holds_no_row():
    text = save_analysis(audit_policy(analysis_of()), WRITE_UP, 3)
    assert len(text) < 4000
    assert "person-" not in text


def test_the_saved_policy_stands_when_the_solver_would_now_choose_another():
    other = analysis_of(goal=Goal(tolerance=0.05))
    data = saved_data(other) | {"goal": saved_data()["goal"]}
    reopened = opened(data)
    assert (
        reopened.audit.analysis.chosen.policy == other.chosen.policy != analysis_of().chosen.policy
    )
    assert reopened.warning is None


def test_other_figures_than_those_saved_are_pointed_out():
    data = saved_data()
    data["training"]["seed"] = 1
    assert "differ from those saved" in opened(data).warning


def test_an_upload_is_asked_for_and_must_be_the_same():
    with pytest.raises(InputError, match=r"Give its data too: 'loans\.csv'"):
        opened(saved_data(), None)
    with pytest.raises(InputError, match="different data"):
        opened(
            saved_data(), File.from_bytes("loans.csv", UPLOAD.content.replace(b",1,", b",0,", 1))
        )
    assert opened(saved_data(), File.from_bytes("renamed.csv", UPLOAD.content)).warning is None


def test_changed_bundled_data_is_refused():
    data = saved_data(CASES["bundled"]())
    data["data"]["sha256"] = "0" * 64
    with pytest.raises(InputError, match="not the data that the analysis was saved on"):
        opened(data)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 4, "novelty": 1}, "newer than this release"),
        ({"format": "evenodds-policy"}, "a policy file, not a saved analysis"),
        ({"margin": 7}, "damaged at margin"),
        ({"training": {"sede": 1}}, "damaged at training.sede"),
        ({"goal": {"fp_cost": -1}}, "damaged at goal"),
        ({"policy": {}}, "damaged at policy"),
    ],
)
def test_a_bad_file_gets_a_message_that_names_the_cause(change, message):
    with pytest.raises(InputError, match=message):
        opened(saved_data() | change)


@pytest.mark.parametrize(
    "content", [b"", b"a,b\n1,2", b"\xff\xfe", b"[" * 100_000, b" " * (MAX_BYTES + 1)], ids=len
)
def test_what_is_no_analysis_is_refused(content):
    with pytest.raises(InputError, match="Save analysis"):
        read_saved(content)


def places(value):
    """Every container in a parsed file, with each of its keys."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=3,
)


@pytest.mark.parametrize("case", ["solved", "simulated"])
@given(draws=st.data())
def test_any_damage_gives_a_result_or_a_message(case, draws):
    data = saved_data(CASES[case]())
    holder, key = draws.draw(st.sampled_from(list(places(data))))
    if draws.draw(st.integers(0, 4)):
        holder[key] = draws.draw(JSON)
    else:
        del holder[key]
    with suppress(InputError):
        assert opened(data).audit.analysis.chosen.policy.group_rules


@given(st.binary(max_size=40), st.integers(0, 2500))
def test_any_bytes_give_a_result_or_a_message(noise, at):
    content = VERSION_1.read_bytes()
    with suppress(InputError):
        assert read_saved(content[:at] + noise + content[at + len(noise) :]).version == 1
