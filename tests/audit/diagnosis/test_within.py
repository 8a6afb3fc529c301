from dataclasses import replace

import numpy as np
import pytest

from benchmarks.diagnosis_errors import KINDS, claims_a_column, interval_misses, share_of
from fairness.audit.diagnosis.column import Column
from fairness.audit.diagnosis.segments import halves_of
from fairness.audit.diagnosis.within import (
    compared_groups,
    confirmed_change,
    counts_by_value,
    gap_within,
)
from fairness.metrics.sample import Sample

COMPARED = {"missed": np.array([0, 1])}


def positives(*cells):
    """Each cell is a group, a value, its people, and how many of them are missed."""
    rows = [(g, v, c, n) for g, v, n, m in cells for c, n in ((0.0, m), (1.0, n - m))]
    group, value, chance, count = map(np.array, zip(*rows, strict=True))
    cases = Sample.of(chance >= 0, group, "ab", count * 1.0, True).decided(chance)
    return cases, Column.of_values("x", value, ["a", "b", "c"])


def test_a_gap_that_is_all_in_the_mix_disappears():
    cells = (0, 0, 3000, 300), (0, 1, 1000, 500), (1, 0, 1000, 100), (1, 1, 3000, 1500)
    cases, column = positives(*cells)
    (plain, _), (within, overlap) = (gap_within(cases, by, COMPARED) for by in (None, column))
    assert (plain.size, within.size, overlap) == pytest.approx((0.2, 0, 0.75))
    assert confirmed_change(within, plain, column, halves_of(cases, 0), COMPARED, 20) == "narrower"


def test_two_groups_get_mantel_and_haenszels_difference():
    cells = (0, 0, 100, 10), (1, 0, 100, 30), (0, 1, 300, 150), (1, 1, 100, 40), (0, 2, 50, 50)
    within, _ = gap_within(*positives(*cells), COMPARED)
    assert within.size == pytest.approx((50 * 0.2 - 75 * 0.1) / (50 + 75))


def test_groups_that_hardly_overlap_get_no_figure():
    cells = (0, 0, 900, 90), (0, 1, 100, 50), (1, 1, 100, 50), (1, 2, 900, 450)
    assert gap_within(*positives(*cells), COMPARED) == (None, pytest.approx(0.1))


def test_counts_and_rows_with_ids_give_what_plain_rows_give():
    counted, column = positives((0, 0, 90, 9), (0, 1, 40, 20), (1, 0, 50, 15), (1, 1, 70, 30))
    spelled = counted.take(np.repeat(counted.rows, counted.weight.astype(int)))
    plain = replace(spelled, weight=None, weight_is_count=False)
    named = replace(plain, person=np.arange(len(plain)))
    first, *others = (gap_within(c, column, COMPARED)[0] for c in (plain, counted, named))
    for gap in others:
        assert (gap.size, *gap.interval()) == pytest.approx((first.size, *first.interval()))


def test_a_few_people_get_no_rate():
    cases, column = positives((0, 0, 90, 9), (0, 1, 29, 20), (1, 0, 50, 15), (2, 0, 29, 1))
    (measure, groups), *others = compared_groups(cases, range(3), ("missed", "fpr")).items()
    assert (measure, groups.tolist(), others) == ("missed", [0, 1], [])
    (value, by_group), *others = counts_by_value(cases, column, "missed").items()
    rates = {group: counts.rate("missed") for group, counts in by_group.items()}
    assert (column.labels[value], rates, others) == ("a", {0: 0.1, 1: 0.3}, [])


@pytest.mark.parametrize("kind", KINDS)
def test_the_interval_holds_and_noise_accounts_for_nothing(kind):
    assert share_of(interval_misses, 60, kind, 1500) <= 0.05
    assert share_of(claims_a_column, 20, kind, 1500) <= 0.05
