import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairness.errors import InputError
from fairness.policy.inputs import as_outcomes, as_scores, as_weights, encode_groups

CONTAINERS = [
    list,
    tuple,
    np.array,
    pd.Series,
    pd.Index,
    pd.Categorical,
    pd.array,
    pd.DataFrame,
    lambda values: np.array(values, dtype=object),
    lambda values: np.array([values, values]).T[:, :1],
    lambda values: pd.Series(values, index=range(len(values), 0, -1), dtype="category"),
]


def spelled(values):
    codes, spellings = encode_groups(values)
    assert spellings == sorted({spellings[code] for code in codes})
    return [" | ".join(spellings[code]) for code in codes]


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize(
    ("values", "texts"),
    [
        (["b", "a", "b", "A "], ["b", "a", "b", "A "]),
        ([7, 0, 127, 7], ["7", "0", "127", "7"]),
        ([-1, 300], ["-1", "300"]),
        ([1.0, 2.5], ["1", "2.5"]),
        ([True, False], ["True", "False"]),
    ],
)
def test_a_group_is_its_text_in_any_container(container, values, texts):
    assert spelled(container(values)) == texts


@given(
    st.lists(st.text("ab\u0161\U00010061", min_size=1, max_size=3), min_size=1), st.integers(0, 18)
)
def test_fixed_width_texts_are_told_apart_by_any_letter(endings, shared):
    texts = [ending[0] + "x" * shared + ending[1:] for ending in endings]
    assert spelled(np.array(texts)) == texts


def test_unused_categories_and_many_groups():
    assert spelled(pd.Categorical(["z", "a"], categories=["z", "m", "a"])) == ["z", "a"]
    for count in (127, 128, 129, 300):
        assert spelled(np.arange(count)) == [str(number) for number in range(count)]


def test_several_columns_give_the_combinations_that_occur():
    rows = [["F", 1], ["M", 1], ["F", 2.0], ["F", 1]]
    for table in (rows, np.array(rows, dtype=object), pd.DataFrame(rows)):
        assert spelled(table) == ["F | 1", "M | 1", "F | 2", "F | 1"]


@pytest.mark.parametrize(
    "values",
    [
        ["a", None],
        ["a", np.nan],
        np.array(["a", ""]),
        np.array([1, np.nan]),
        pd.Categorical(["a", None]),
        pd.array([1, None]),
        pd.DataFrame({"x": ["a", "a"], "y": ["b", None]}),
    ],
)
def test_a_missing_group_is_refused(values):
    with pytest.raises(InputError, match="missing in 1 of 2 rows, first at position 1"):
        encode_groups(values)


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize(
    "values", [[1, 0], [1.0, 0.0], [True, False], ["Yes", "no"], ["TRUE", "0"]]
)
def test_outcomes_as_people_write_them(container, values):
    assert as_outcomes(container(values)).tolist() == [True, False]


@pytest.mark.parametrize(
    ("read", "values", "message"),
    [
        (as_outcomes, np.array([1, 2]), "holds '1', '2'"),
        (as_outcomes, np.array([-1, 1]), "holds '-1', '1'"),
        (as_outcomes, ["<=50K", ">50K"], "y_true == '>50K'"),
        (as_outcomes, np.array([1, np.nan]), "missing"),
        (as_scores, [0.1, None], "missing"),
        (as_scores, pd.array([0.1, None]), "missing|a number in every row"),
        (as_scores, [0.1, np.inf], "infinite"),
        (as_scores, ["high"], "a number in every row"),
        (as_scores, np.ones((3, 2)), r"\[:, 1\]"),
        (as_scores, np.array([1j]), "real numbers"),
        (as_scores, 0.5, "is a float"),
        (as_weights, [1, -1], "negative"),
        (as_weights, [0, 0], "zero in every row"),
        (encode_groups, "sex", "is a str"),
        (encode_groups, [["a"], ["a", "b"]], "one text or number"),
    ],
)
def test_bad_arrays_are_named(read, values, message):
    with pytest.raises(InputError, match=message):
        read(values)
