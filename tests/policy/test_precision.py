import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairness import Policy, evaluate
from fairness.policy.grouping import GroupColumn, Grouping
from fairness.policy.precision import count_below, reaches, shortened

SINGLES = st.floats(-(2**16), 2**16, width=32, allow_subnormal=False)


def forms(single):
    return np.array(
        [float(str(np.float32(single))), single, *(float(f"{single:.{n}g}") for n in (15, 16))]
    )


@given(SINGLES, st.floats(-2e-7, 2e-7))
def test_every_form_of_a_32_bit_number_is_on_one_side_of_any_cutoff(single, nudge):
    written = forms(single)
    assert all(reaches(written, cutoff).all() for cutoff in written)
    assert len(set(reaches(written, single * (1 + nudge)))) == 1
    assert len(set(shortened(written))) == 1


@pytest.mark.parametrize("cutoff", [0.1, 0.5, 0.7, 0.1 + 0.2, 1 / 3, 650.0, 123456792.0])
def test_other_numbers_compare_as_doubles(cutoff):
    near = np.array([math.nextafter(cutoff, 0), cutoff, math.nextafter(cutoff, math.inf)])
    assert reaches(near, cutoff).tolist() == [False, True, True]


def test_large_amounts_and_a_cutoff_just_above_a_score_are_taken_as_written():
    assert not reaches(np.array([3000000.2]), 3000000.25).any()
    assert not reaches(forms(float(np.float32(0.1))), math.nextafter(0.1, 1)).any()


@given(st.lists(SINGLES, min_size=1, max_size=6))
def test_counting_on_a_curve_agrees_with_deciding(singles):
    every = np.concatenate(list(map(forms, singles)))
    cutoffs = np.concatenate([every, every * (1 + 1e-8), [-np.inf, np.inf]])
    for scores in (np.unique(every), np.unique(singles), np.unique(every[::4])):
        expected = [np.count_nonzero(~reaches(scores, cutoff)) for cutoff in cutoffs]
        assert count_below(scores, cutoffs).tolist() == expected


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_an_evaluation_counts_those_who_are_selected(kind):
    policy, groups = Policy.from_cutoffs({"a": 0.7, "b": float(np.float32(0.1))}), list("aabb")
    scores = np.array([0.7, 0.6, 0.1, 0.05], kind)
    assert policy.decide(scores, sensitive_features=groups).tolist() == [1, 0, 1, 0]
    assert evaluate(policy, [1, 0, 1, 0], scores, sensitive_features=groups).accuracy == 1


def test_a_32_bit_number_on_an_edge_is_in_the_band_below():
    column, widened = GroupColumn("bmi", (25.1,)), float(np.float32(25.1))
    assert widened > 25.1
    assert column.spell(repr(widened)) == "up to 25.1"
    assert column.band_codes(np.array([widened, 25.1, 25.100001])).tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("known", "arriving", "found"),
    [
        (["Yes", "No", "Unknown"], "true", "Yes"),
        (["t", "f"], "FALSE", "f"),
        (["1", "2"], "2.0", "2"),
        (["01", "02"], "1", None),
        (["F", "M"], "false", None),
        (["NO", "SE"], "false", None),
        (["Yes", "True", "No"], "TRUE", None),
        (["1", "1.0"], "1.0", "1.0"),
    ],
)
def test_a_respelled_group_is_found_only_where_there_is_no_doubt(known, arriving, found):
    assert Grouping.of_names(known).find((arriving,)) == found
