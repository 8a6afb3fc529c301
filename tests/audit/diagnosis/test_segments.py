from dataclasses import replace

import numpy as np
import pytest

from benchmarks.diagnosis_errors import KINDS, claims_a_segment, finds_the_planted, noise, share_of
from fairness.audit.diagnosis.column import FEWEST, Column, Condition
from fairness.audit.diagnosis.segments import find_segments, halves_of, members


def missing(cases, rows):
    return cases.decided(np.where(rows & cases.outcome, 0.0, cases.chance))


def test_noise_seldom_shows_a_segment():
    assert np.mean([share_of(claims_a_segment, 15, kind, 1500) for kind in KINDS]) <= 0.05


def test_a_planted_segment_is_found_nine_times_in_ten():
    assert np.mean([share_of(finds_the_planted, 15, conditions) for conditions in (1, 2, 3)]) >= 0.9


def test_the_figures_are_the_confirming_halfs():
    cases, columns = noise(np.random.default_rng(0), "survey weights")
    where = (Condition("c2", "==", "v1"),)
    finding, confirming = halves_of(missing(cases, members(where, cases, columns)), 0)
    (segment,) = find_segments(finding, confirming, columns)
    inside = members(where, confirming, columns)
    theirs, rest = inside & confirming.outcome, ~inside & confirming.outcome
    others = np.average(1 - confirming.chance[rest], weights=confirming.weight[rest])
    assert (segment.where, segment.mistake, segment.rate) == (where, "missed", 1)
    assert segment.people == theirs.sum()
    assert segment.others == pytest.approx(others)
    assert segment.excess == pytest.approx(confirming.weight[theirs].sum() * (1 - others))


def test_what_only_the_finding_half_shows_is_not_reported():
    cases, columns = noise(np.random.default_rng(0), "plain")
    finding, confirming = halves_of(cases, 0)
    finding = missing(finding, members((Condition("c2", "==", "v1"),), finding, columns))
    assert find_segments(finding, confirming, columns) == []


def test_two_causes_give_two_segments_and_a_copy_of_a_column_gives_no_third():
    cases, columns = noise(np.random.default_rng(0), "plain", 8000)
    wheres = [(Condition("c2", "==", "v0"),), (Condition("c3", "==", "v5"),)]
    cases = missing(cases, np.any([members(where, cases, columns) for where in wheres], axis=0))
    copy = replace(columns[7], name="copy")
    assert [s.where for s in find_segments(*halves_of(cases, 0), [*columns, copy])] == wheres


def test_a_few_people_are_no_segment_however_many_rows_they_have():
    cases, columns = noise(np.random.default_rng(0), "repeated people")
    few = np.isin(cases.person, np.unique(cases.person[cases.outcome])[:FEWEST])
    column = Column.of_values("ward", few.astype(int), ["other", "theirs"])
    assert find_segments(*halves_of(missing(cases, few), 0), [column, columns[5]]) == []


def test_one_category_among_thousands_and_the_empty_cells_can_be_segments():
    random = np.random.default_rng(0)
    cases, _ = noise(random, "plain", 20_000)
    codes = random.integers(7000, size=len(cases))
    codes[:300], codes[300:900] = 6999, -1
    column = Column.of_values("branch", codes, [f"b{code}" for code in range(7000)])
    found = find_segments(*halves_of(missing(cases, cases.rows < 900), 0), [column])
    assert [s.where for s in found] == [(("branch", "==", None),), (("branch", "==", "b6999"),)]


@pytest.mark.parametrize("kind", ["counts", "repeated people"])
def test_the_halves_hold_everyone_once(kind):
    cases, _ = noise(np.random.default_rng(0), kind)
    one, other = halves_of(cases, 0)
    assert one.people + other.people == cases.people
    assert one.people == pytest.approx(other.people, rel=0.15)


@pytest.mark.parametrize("values", [5, 1000])
def test_a_condition_holds_for_the_numbers_that_it_names(values):
    numbers = np.append(np.random.default_rng(0).integers(values, size=3000) / 4, np.nan)
    column = Column.of_numbers("x", numbers)
    for (_, op, value), span in column.spans.items():
        compare = {"==": np.equal, "<=": np.less_equal, ">": np.greater}[op]
        meant = np.isnan(numbers) if value is None else compare(numbers, value)
        assert (span.holds(column.codes) == meant).all()
