import numpy as np
import pytest

from fairness.metrics.evaluation import NOBODY
from fairness.metrics.noise import noise_gap, rows_to_settle
from tests.review_cases import counts, judged


def group(rows, tpr=0.6):
    return counts(tpr * rows / 4, rows / 4, 0.1 * rows * 3 / 4, rows * 3 / 4)


def test_the_noise_gap_of_two_large_groups_is_half_normal():
    noise = noise_gap(judged(criterion="equal-opportunity", a=group(40_000), b=group(40_000)))
    error = np.sqrt(2 * 0.6 * 0.4 / 10_000)
    assert noise == pytest.approx((0.6745 * error, 1.96 * error), rel=0.07)


def test_there_is_no_noise_gap_without_a_gap():
    assert noise_gap(judged(a=group(100), b=NOBODY)) is None


@pytest.mark.parametrize(("tpr", "settled"), [(0.62, "within"), (0.8, "exceeds")])
def test_the_rows_asked_for_are_just_enough(tpr, settled):
    def with_rows(rows):
        return judged(large=group(40_000), middle=group(4000), small=group(rows, tpr))

    needed = rows_to_settle(with_rows(40))
    assert list(needed) == ["small"]
    assert with_rows(40 + needed["small"]).verdict == settled
    assert with_rows(40 + 0.97 * needed["small"]).verdict == "undecided"


def test_a_small_group_that_cannot_change_the_verdict_is_spared():
    needed = rows_to_settle(judged(a=group(40_000), b=group(200, 0.8), c=group(20)))
    assert list(needed) == ["b"]


def test_showing_fairness_takes_more_rows_than_confirming_a_wide_gap():
    noisy = judged(a=group(40_000), b=group(20, 1.0))
    assert rows_to_settle(noisy, if_fair=True)["b"] > 3 * rows_to_settle(noisy)["b"]


@pytest.mark.parametrize("unknown", [NOBODY, counts(0, 0, 3, 30)])
def test_a_group_without_a_rate_is_asked_for_rows(unknown):
    assert list(rows_to_settle(judged(a=group(40_000), b=group(40_000), c=unknown))) == ["c"]


def test_no_rows_are_asked_for_when_decided_or_hopeless():
    assert rows_to_settle(judged(a=group(40_000), b=group(40_000))) == {}
    assert rows_to_settle(judged(a=group(400), b=group(400, 0.7))) == {}
