"""A small version of ``benchmarks.false_passes``."""

import numpy as np
import pytest

from benchmarks import false_passes as simulation

RUNS = 40
# What a true rate of 2.5% can show in so few runs, 99 times in 100.
RARE = 4 / RUNS


@pytest.mark.parametrize(
    ("rule", "design", "blank"),
    list(
        zip(
            [*simulation.AT_THE_LIMIT.values()],
            [simulation.plain, simulation.weighted, simulation.plain, simulation.repeated],
            "ygss",
            strict=True,
        )
    ),
)
def test_blanks_placed_against_a_limit_give_no_false_pass(rule, design, blank):
    assert simulation.passes(rule, design, RUNS, blank=blank, share=0.3, people=3000) <= RARE


def test_the_same_blanks_do_give_one_once_they_are_accepted():
    rule = next(iter(simulation.AT_THE_LIMIT.values()))._replace(
        limits=(("accept", "missing-data"),)
    )
    assert simulation.passes(rule, simulation.plain, 10, blank="y", share=0.3) >= 0.9


@pytest.mark.parametrize("limit", ["gap", "ratio"])
def test_cutoffs_picked_to_look_fair_give_no_false_pass(limit):
    assert simulation.picked_to_look_fair(limit, (1400, 5800), RUNS) <= RARE


def test_the_best_policy_on_7200_rows_usually_passes():
    passed, covered = simulation.fitted((1400, 5800), 30)
    assert np.min([passed, covered]) >= 0.8
