"""What the lessons claim is true of their figures, and their challenges can be met."""

import re
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from fairness.audit.scored_data import build_scored_data
from fairness.io.load import load_dataset
from fairness.io.source import Simulated, SimulatedGroup
from fairness.lessons.course import COURSE
from fairness.lessons.lesson import one_cutoff
from fairness.lessons.simulated import SAMPLES, simulated_board
from fairness.metrics.crossings import find_crossings
from fairness.metrics.evaluation import evaluate_curves
from fairness.metrics.geometry import policy_at
from fairness.policy.goal import Goal
from fairness.policy.policy import Policy
from fairness.render.glossary import GLOSSARY
from fairness.render.words import percent, points
from fairness.solve.solve import solve

PLAN = Path(__file__).parents[2] / "docs" / "teaching.md"
EVERY_VARIANT = [(name, v) for name, topic in COURSE.items() for v in range(topic.variants)]


@cache
def scored_data_of(inputs):
    return build_scored_data(inputs, load_dataset(inputs.source, inputs.reading, inputs.roles))


@cache
def build(name, variant=0):
    return COURSE[name].build(scored_data_of, variant)


def text(lesson):
    return " ".join([*lesson.story, lesson.takeaway, *(str(p.data) for p in lesson.panels)])


def judged(lesson, policy):
    return evaluate_curves(policy, lesson.board.curves, Goal())


def profits_kept():
    [chart] = build("price").panels[-1].data
    return {bar["label"]: bar["value"] for bar in chart["bars"] if "value" in bar}


def precision_gap(policy):
    first, second = judged(build("trade-off"), policy).groups.values()
    return abs(first.precision - second.precision)


def meets(lesson, policy):
    """The checks as the browser makes them, once the whole curve has been swept."""
    result, goal = judged(lesson, policy), lesson.board.goal
    tp, fp, fn = (sum(getattr(g, n) for g in result.groups.values()) for n in ("tp", "fp", "fn"))
    figures = {name: getattr(result, name) for name in ("accuracy", "gap", "tpr", "fpr")}
    figures |= {"missed": fn, "flagged": fp, "swept": 1}
    figures["profit"] = goal.fn_cost * tp - goal.fp_cost * fp
    groups = list(result.groups.values())
    values = [
        figures[m.name] / m.whole if m.group is None else getattr(groups[m.group], m.name)
        for m in (check.measure for check in lesson.challenge.checks)
    ]
    return all(
        (check.low is None or value >= check.low - 1e-9)
        and (check.high is None or value <= check.high + 1e-9)
        for check, value in zip(lesson.challenge.checks, values, strict=True)
    )


@pytest.mark.parametrize(("name", "variant"), EVERY_VARIANT)
def test_a_challenge_starts_unmet_and_its_answer_meets_it(name, variant):
    lesson = build(name, variant)
    assert not meets(lesson, lesson.start)
    assert meets(lesson, lesson.challenge.answer)


@pytest.mark.parametrize("name", COURSE)
def test_selecting_nobody_or_everybody_meets_no_challenge(name):
    lesson = build(name)
    assert not any(meets(lesson, one_cutoff(cutoff)) for cutoff in (np.inf, -np.inf))


@pytest.mark.parametrize(
    ("name", "variant"),
    [v for v in EVERY_VARIANT if v[0] in ("mistakes", "roc", "one-cutoff", "noise")],
)
def test_one_cutoff_has_a_target_wide_enough_for_a_hand(name, variant):
    lesson = build(name, variant)
    hits = "".join("x" if meets(lesson, one_cutoff(c / 100)) else "." for c in range(101))
    assert "xxxxx" in hits


def test_the_hundred_people_overlap_and_their_auc_is_the_share_of_pairs_in_order():
    dots = build("roc").panels[0].data
    ill, well = np.array(dots["positives"]), np.array(dots["negatives"])
    assert (len(ill), len(well), len({*ill, *well})) == (40, 60, 100)
    assert ill.min() < well.max()
    assert f"This curve has {(ill[:, None] > well).mean():.0%}" in build("roc").takeaway


def test_hiding_sex_leaves_most_of_the_gap():
    blind, seeing = (build("one-cutoff", variant) for variant in (0, 1))
    without, with_sex = (judged(lesson, lesson.start).gap for lesson in (blind, seeing))
    assert 0.05 < without < with_sex < 1.5 * without
    assert f"{100 * with_sex:.1f} points with it, and {100 * without:.1f} points" in text(blind)


def test_the_worked_example_shows_the_published_figures():
    lesson = build("crossing")
    shown = "".join(text(lesson).replace("\\n", "").split())
    assert "Accuracy</th><td>78.9%</td><td>79.0%" in shown
    assert "Missed</th><td>73.8%</td><td>82.7%" in shown
    assert "Wronglyflagged</th><td>3.7%</td><td>0.7%" in shown
    for figure in ("22,158", "9,497", "13,567", "0.715 for women", "selecting nobody scores 75%"):
        assert figure in text(lesson)
    assert "high earners: 301 more are missed, and 312 fewer wrongly flagged" in text(lesson)


def test_the_lottery_is_needed_since_the_curves_never_cross():
    lesson = build("lottery")
    better, worse = lesson.board.curves.groups.values()
    assert find_crossings(lesson.board.curves, Goal()) == ()
    assert better.auc > worse.auc
    assert lesson.challenge.answer.rule_of("Group A").has_lottery


def test_the_prices_are_the_exact_optima_of_the_fico_tables():
    kept = profits_kept()
    assert kept["No constraint"] == 1
    assert kept["Equal opportunity"] == pytest.approx(0.9290, abs=1e-4)
    assert kept["Equalized odds"] == pytest.approx(0.8042, abs=1e-4)
    assert kept["Demographic parity"] == pytest.approx(0.7047, abs=1e-4)


def test_the_price_challenge_is_not_met_anywhere_near_its_start():
    lesson = build("price")
    start = judged(lesson, lesson.start)
    for right, up in product((-0.15, 0, 0.15), repeat=2):
        nudged = policy_at(lesson.board.curves, start.fpr + right, start.tpr + up)
        assert not meets(lesson, nudged)


def test_every_way_of_matching_the_mistakes_parts_the_precisions():
    lesson = build("trade-off")
    policies = (
        Policy.from_cutoffs(dict(zip(lesson.board.curves.groups, cutoffs, strict=True)))
        for cutoffs in product(range(1, 11), repeat=2)
    )
    gaps = [precision_gap(policy) for policy in policies if meets(lesson, policy)]
    assert len(gaps) == 3
    assert min(gaps) > 2 * precision_gap(lesson.start)
    assert "not rearrested, 45% and 23% were flagged" in text(lesson)
    assert "a score of 5 flags" in lesson.takeaway
    rules = lesson.challenge.answer.group_rules.values()
    assert sorted(rule.chance(np.array([5.0]))[0] for rule in rules) == [0, 1]


def test_compas_is_calibrated_at_todays_cutoff():
    # 176 of 365, and 111 of 241.
    assert "score of 5, 48% of African-American and 46% of Caucasian" in text(build("trade-off"))


def test_only_cutoffs_that_round_to_the_guideline_meet_the_screening_challenge():
    lesson = build("screening")
    met = [
        tenths
        for tenths in range(200, 260)
        if meets(lesson, Policy.from_cutoffs({"Asian": tenths / 10, "White": 25}))
    ]
    assert met == list(range(226, 235))
    assert "from 68.1% to 84.4%, against 90.4%" in lesson.question.answer
    assert "23 more people with diabetes, for 113 more tests" in lesson.takeaway


@pytest.mark.parametrize(("name", "variant"), EVERY_VARIANT)
def test_every_variant_ends_with_its_lessons_question_and_sources(name, variant):
    lesson, first = build(name, variant), build(name)
    assert lesson.question.text.endswith("?")
    assert lesson.references
    assert (lesson.question, lesson.references) == (first.question, first.references)


def test_the_strip_of_samples_holds_each_samples_own_gap():
    lessons = [build("noise", sample) for sample in range(SAMPLES)]
    gaps = [judged(lesson, one_cutoff(0.5)).gap for lesson in lessons]
    strip = lessons[0].panels[0].data
    at_half = strip["cutoffs"].index(0.5)
    assert [row[at_half] for row in strip["gaps"]] == pytest.approx(gaps, abs=1e-5)
    assert f"a gap of {100 * np.median(gaps):.1f} points" in lessons[0].takeaway
    assert len({len(find_crossings(lesson.board.curves, Goal())) for lesson in lessons}) > 5


def test_the_teaching_plans_answers_are_the_engines():
    people, trade_off, kept = build("mistakes"), build("trade-off"), profits_kept()
    nobody_missed = judged(people, one_cutoff(min(people.panels[0].data["positives"])))
    without, with_sex = (judged(build("one-cutoff", v), one_cutoff(0.5)).gap for v in (0, 1))
    high, low = (rule.cutoffs[0] for rule in trade_off.challenge.answer.group_rules.values())
    before, after = map(precision_gap, (trade_off.start, trade_off.challenge.answer))
    dearest = min(kept, key=kept.get)
    answers = [
        f"| {nobody_missed.groups['Everyone'].fp:g} of the 60",
        f"top right; {people.board.curves.groups['Everyone'].auc:.0%}",
        f"from {points(with_sex)} to {points(without)}",
        f"nobody scores {judged(build('crossing'), one_cutoff(np.inf)).accuracy:.0%}",
        f"{dearest}, which keeps {percent(kept[dearest])}; {percent(kept['Equalized odds'])}",
        f"cutoffs of {high:g} and {low:g}, it goes from {points(before)} apart to {points(after)}",
        f"| {points(max(judged(build('noise', s), one_cutoff(0.5)).gap for s in range(SAMPLES)))}",
    ]
    assert [answer for answer in answers if answer not in PLAN.read_text(encoding="utf-8")] == []


def test_the_teaching_plans_homework():
    groups = tuple(SimulatedGroup(20_000, base_rate, 0.88) for base_rate in (0.3, 0.15))
    curves = simulated_board(Simulated(groups), digits=3).curves
    common, rare = evaluate_curves(one_cutoff(0.5), curves, Goal()).groups.values()
    assert rare.tpr < common.tpr - 0.1
    own_cutoffs = solve(curves, Goal("cutoffs", tolerance=0.01), explain=False).policy
    result = evaluate_curves(own_cutoffs, curves, Goal())
    assert result.gap <= 0.01
    assert result.tpr > 0.4


@pytest.mark.parametrize("name", COURSE)
def test_every_term_in_bold_is_in_the_glossary(name):
    lesson = build(name)
    bold = re.findall(r"\*\*(.+?)\*\*", f"{text(lesson)} {lesson.question.answer}".lower())
    for term in set(bold) - {"up", "right"}:
        stem = re.sub("(ies|ed|s)$", "", term)
        assert any(entry.lower().startswith(stem) for entry in GLOSSARY), term
