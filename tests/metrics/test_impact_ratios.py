import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.ratio_errors import CASES, Case, simulate
from fairness.metrics.impact_ratios import Impact, ImpactTable, Selection
from fairness.metrics.verdict import Standard


def table(counts, reference=None, good=True):
    groups = {name: Selection(n, chosen, chosen / n, n) for name, (chosen, n) in counts.items()}
    return ImpactTable(("column",), groups, good, reference, {})


def test_large_groups_get_the_textbook_interval_of_a_log_ratio():
    reach = 1.96 * np.sqrt(1 / 4000 - 1 / 10_000 + 1 / 10_000 - 1 / 20_000)
    found = table({"a": (10_000, 20_000), "b": (4000, 10_000)}).intervals()["b"]
    assert found == pytest.approx(0.8 * np.exp([-reach, reach]), abs=5e-4)


def test_the_best_treated_group_may_not_truly_be_so_but_a_named_one_is_the_reference():
    counts = {"a": (51, 100), "b": (50, 100)}
    assert table(counts).intervals()["a"][0] < 0.8
    assert table(counts).intervals()["b"][1] == 1
    assert table(counts, "a").intervals()["a"] == (1, 1)
    assert table(counts, "a").intervals()["b"][1] > 1.2


def test_where_being_selected_is_bad_the_ratio_is_of_those_left_alone():
    found = table({"a": (20, 100), "b": (60, 100)}, good=False)
    assert (found.reference, found.ratios) == ("a", {"a": 1, "b": pytest.approx(0.5)})


def test_a_group_with_nobody_selected_has_a_ratio_of_zero_and_room_above_it():
    _, group, ratio, (low, high) = Impact(
        (table({"a": (50, 100), "b": (0, 10)}),), Standard()
    ).lowest
    assert (group, ratio, low) == ("b", 0, 0)
    assert 0.6 < high < 0.7


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(0, 50)), min_size=1, max_size=5))
def test_every_interval_holds_its_ratio(counts):
    chosen, left = np.array([(1, 3), *counts], dtype=float).T
    sizes = np.maximum(chosen + left, 1)
    rates = chosen / sizes
    for reference, base in ((None, rates.max()), ("0", rates[0])):
        groups = {str(at): each for at, each in enumerate(zip(chosen, sizes, strict=True))}
        low, high = np.array([*table(groups, reference).intervals().values()]).T
        assert ((low >= 0) & (low <= rates / base + 1e-12) & (rates / base <= high + 1e-12)).all()


@pytest.mark.parametrize("name", CASES)
def test_at_the_minimum_intervals_cover_and_each_wrong_verdict_is_rare(name):
    runs = 400
    found, luck = simulate(CASES[name], runs), 2 * np.sqrt(0.025 / runs)
    assert found["covered"] >= 0.95 - luck
    assert max(found["within"], found["exceeds"]) <= 0.025 + luck


def test_a_clear_case_is_decided():
    assert simulate(Case([0.5, 0.3], [500, 500]), 200)["exceeds"] > 0.9
    assert simulate(Case([0.5, 0.5], [500, 500]), 200)["within"] > 0.8
