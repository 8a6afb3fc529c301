import numpy as np
import pytest

from benchmarks.dependent_rows import coverage, repeated, weighted
from fairness.metrics.calibration import calibration
from fairness.metrics.crossings import find_crossings
from fairness.metrics.curves import build_curves
from fairness.metrics.evaluation import evaluate_curves
from fairness.metrics.findings import within_group_auc
from fairness.metrics.noise import confidence_band, noise_gap, rows_to_settle, significant_crossings
from fairness.metrics.sample import Sample, confusion_of
from fairness.metrics.verdict import Standard
from fairness.policy.goal import Goal
from fairness.policy.policy import Policy
from fairness.policy.rules import Step, ThresholdRule
from tests.samples import simulate

ROWS = simulate(600)
LOTTERY = Policy(everyone=ThresholdRule((Step(0.0, 0.4), Step(0.8, 1.0))))
SHARES = ("tpr", "missed", "fpr", "selection_rate", "precision", "accuracy")


def copied(times, rows=ROWS):
    person = np.random.default_rng(0).permutation(np.repeat(np.arange(len(rows.score)), times))
    arrays = rows.outcome[person], rows.score[person], rows.group[person]
    return build_curves(*arrays, rows.names, person=person)


def sizes(evaluation):
    return [group.size(rate) for group in evaluation.groups.values() for rate in SHARES]


def test_copies_of_a_row_add_no_evidence():
    once, often = (
        evaluate_curves(LOTTERY, curves, Goal()).held_to(Standard(0.25, None))
        for curves in (ROWS.curves(), copied(9))
    )
    assert sizes(often) == pytest.approx(sizes(once))
    assert often.gap_interval == pytest.approx(once.gap_interval)
    assert noise_gap(often) == pytest.approx(noise_gap(once))
    assert rows_to_settle(once)
    assert rows_to_settle(often) == pytest.approx(rows_to_settle(once), abs=1)


def test_copies_narrow_neither_the_band_nor_the_calibration():
    once, often = ROWS.curves().groups["g0"], copied(9).groups["g0"]
    assert np.array(confidence_band(often)) == pytest.approx(np.array(confidence_band(once)))
    intervals = [np.array([b.interval for b in calibration(curve)]) for curve in (once, often)]
    assert intervals[1] == pytest.approx(intervals[0])


def test_copies_make_the_auc_no_surer():
    assert within_group_auc(copied(9)) == pytest.approx(within_group_auc(ROWS.curves()), rel=1e-3)


@pytest.mark.parametrize("alike", [0, 0.5, 1])
def test_the_standard_error_of_a_useless_scores_auc_allows_for_repeated_people(alike):
    random, person = np.random.default_rng(0), np.repeat(np.arange(400), 5)
    errors = []
    for _ in range(400):
        own, each = random.normal(size=400)[person], random.normal(size=2000)
        score = np.sqrt(alike) * own + np.sqrt(1 - alike) * each
        curves = build_curves(person < 160, score, person % 2, ["a", "b"], person=person)
        auc, error = within_group_auc(curves)
        errors.append((auc - 0.5) / error)
    assert np.std(errors) == pytest.approx(1, abs=0.1)


def test_copies_make_no_crossing_real():
    alike = simulate(600)
    alike.group = np.arange(600) % 2
    curves = copied(200, alike)
    crossings = find_crossings(curves, Goal())
    assert crossings and not any(significant_crossings(curves, crossings))


def test_rows_that_differ_within_a_person_do_add_evidence():
    missed = np.random.default_rng(0).random(10_000) < 0.3
    group = confusion_of(np.ones(10_000, bool), 1.0 - missed, person=np.arange(10_000) // 10)
    assert 8000 < group.size("tpr") <= 10_000


def test_a_rate_without_one_mistake_rests_on_people_and_not_on_rows():
    group = confusion_of(np.ones(500, bool), np.ones(500), person=np.arange(500) // 50)
    assert group.size("tpr") == pytest.approx(10)
    assert group.size("fpr") == 0


@pytest.mark.parametrize("weight_is_count", [False, True])
@pytest.mark.parametrize("person", [None, np.arange(600) // 4])
def test_rows_and_curves_give_one_answer(person, weight_is_count):
    weight = np.random.default_rng(0).integers(0, 9, 600) * (1.0 + ROWS.outcome)
    design = {"weight": weight, "weight_is_count": weight_is_count, "person": person}
    curves = build_curves(ROWS.outcome, ROWS.score, ROWS.group, ROWS.names, **design)
    names = [*ROWS.names, "absent"]
    expected = evaluate_curves(LOTTERY, curves, Goal(), expected=names)
    chance = ROWS.chances(LOTTERY)
    found = Sample.of(ROWS.outcome, ROWS.group, names, **design).evaluate(chance, Goal())
    assert sizes(found) == pytest.approx(sizes(expected))
    for figure in ("accuracy", "gap", "gap_interval", "lottery_share", "verdict"):
        assert getattr(found, figure) == pytest.approx(getattr(expected, figure))


@pytest.mark.parametrize(
    "draw",
    [
        lambda *truth: repeated(60, 12, 0.9, True, *truth),
        lambda *truth: weighted(300, 8, 0.8, *truth),
    ],
    ids=["repeated", "weighted"],
)
def test_the_interval_covers_where_kishs_size_does_not(draw):
    ours, kish = coverage(draw, (0.05, 0.15), runs=400, seed=0)
    assert ours >= 0.94 and kish < 0.88
