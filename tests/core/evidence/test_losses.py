"""The error rates of the rule on uneven losses, from a small run of its simulation."""

from benchmarks.lost_rows import blocked, false_passes


def test_rows_lost_at_random_seldom_block_a_pass():
    assert blocked([1000] * 2, 0.1, runs=200) <= 0.05
    assert blocked([2000] * 10, 0.2, runs=200) <= 0.05


def test_a_loss_that_hides_the_gap_seldom_passes():
    without_rule, with_rule = false_passes(2000, 0.05, runs=200)
    assert without_rule > 0.9 and with_rule <= 0.025


def test_heavy_loss_all_round_seldom_masks_it():
    without_rule, with_rule = false_passes(1000, 0.1, runs=200)
    assert without_rule > 0.7 and with_rule <= 0.07
