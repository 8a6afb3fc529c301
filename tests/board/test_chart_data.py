import gc
import json
import weakref
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given, settings

from fairness.board.board import Board
from fairness.board.chart_data import CHARTS_PER_CURVES, chart_data, score_axis
from fairness.board.policy_state import rules
from fairness.board.roc_figure import MOST_MARKS, crossing_marks
from fairness.metrics.crossings import find_crossings
from fairness.policy.goal import Goal
from fairness.solve.solve import solve
from fairness.wording import Wording
from tests.samples import Rows, from_rankings, samples, simulate

WORDING = Wording("repay", "default")


def chart_of(rows, **options):
    return json.loads(chart_data(Board(rows.curves(), WORDING, **options)).json)


def check_counts(rows, chart):
    for code, group in enumerate(chart["groups"]):
        stops, inside = group["stops"], rows.group == code
        selected = rows.score[inside] >= np.array(stops["cutoff"])[:, None]
        for count, bars, outcome in (("tp", "positives", True), ("fp", "negatives", False)):
            people = (rows.weights * (rows.outcome == outcome))[inside]
            assert stops[count] == pytest.approx(selected @ people)
            assert sum(group["bars"][bars]) == pytest.approx(people.sum())
        assert selected[-1].all()
        assert set(chart["sharedCutoffs"]) <= set(stops["cutoff"])


@settings(max_examples=40)
@given(samples(groups=(1, 4)))
def test_any_sample_gives_strict_json_with_the_counts_of_its_rows(rows):
    check_counts(rows, chart_of(rows))
    board = Board(rows.curves(), WORDING)
    json.dumps(rules(board, solve(board.curves, Goal()).policy), allow_nan=False)


def test_thinned_curves_have_exact_counts_and_include_todays_cutoff():
    rows = simulate(12_000, groups=3)
    chart = chart_of(rows, baseline=0.123456789)
    check_counts(rows, chart)
    assert 0.123456789 in chart["sharedCutoffs"]


def test_the_chart_does_not_grow_with_the_rows():
    assert len(chart_data(Board(simulate(400_000).curves(), WORDING)).json) < 150_000


def test_the_figure_is_valid_and_draws_no_curve_for_a_group_with_one_outcome():
    figure = chart_of(from_rankings("1 0 1 0", "0 1 1 0", "0 0"))["figure"]
    traces = go.Figure(figure["data"], figure["layout"]).data
    first, second = (trace for trace in traces if trace.meta == "curves")
    assert (first.x, first.y) == ((0, 0, 0.5, 0.5, 1), (0, 0.5, 0.5, 1, 1))
    assert first.line.color != second.line.color


@pytest.mark.parametrize(
    ("rankings", "note"),
    [
        (["1110 1000", "110 100"], "do not cross"),
        (["1 0", "1 1"], "nothing crosses"),
        (["1 1100000", "1110 000", "11111000 10000"], "share no point"),
        (["1 0 0 1", "0 1 1 0"], "noise alone could explain"),
    ],
)
def test_the_note_says_what_the_crossings_amount_to(rankings, note):
    assert note in chart_of(from_rankings(*rankings))["crossingNote"]


def test_only_a_crossing_that_is_real_and_useful_is_starred():
    def symbols(spread, **costs):
        rng = np.random.default_rng(0)
        group, outcome = np.arange(40_000) % 2, rng.random(40_000) < 0.5
        noise = rng.normal(size=40_000) * np.where(outcome & (group == 1), spread, 1)
        chart = chart_of(Rows(outcome, noise + outcome, group), goal=Goal(**costs))
        traces = chart["figure"]["data"]
        return [t["marker"]["symbol"] for t in traces if t.get("meta") == "crossings"]

    assert symbols(spread=1) == ["circle-open"]
    assert "star" in symbols(spread=2)
    assert symbols(spread=2, fp_cost=20) == ["circle-open"]


def test_the_list_of_crossings_names_their_groups_when_there_are_more_than_two():
    two, three = (chart_of(simulate(900, groups=n, skill=(1, 1)))["crossings"] for n in (2, 3))
    assert {crossing["label"].split()[0] for crossing in two} == {"Accuracy"}
    pairs = {crossing["label"].partition(":")[0] for crossing in three}
    assert pairs == {"g0 and g1", "g0 and g2", "g1 and g2"}


def test_few_marks_stand_for_every_crossing_and_the_cheapest_leads():
    curves = simulate(10_000, groups=10, skill=(1, 1)).curves()
    crossings = find_crossings(curves, Goal())
    marks = crossing_marks(curves, crossings, Goal())
    assert len(marks) <= MOST_MARKS < len(crossings) == sum(mark.size for mark in marks)
    assert marks[0].crossing == crossings[0]


def axis_of(scores):
    scores = np.asarray(scores, dtype=float)
    everyone = np.zeros(len(scores), dtype=int)
    return score_axis(Rows(np.arange(len(scores)) % 2 == 0, scores, everyone).curves())


def test_few_scores_get_a_bar_each_labelled_in_the_users_units():
    axis = axis_of([-2, -2, -1, -1])
    assert axis.discrete
    assert axis.ticks(lower_is_positive=True) == [(0.25, "2"), (0.75, "1")]


def test_an_outlier_does_not_squeeze_the_axis():
    axis = axis_of([*range(300, 851), 99_999])
    assert axis.edges.tolist() == list(range(300, 851, 10))


def test_an_axis_has_width_even_when_nearly_all_scores_are_equal():
    assert axis_of([0] * 100_000 + list(range(1, 100))).edges[[0, -1]].tolist() == [0, 100]


def test_charts_are_reused_but_few_are_kept_and_none_keeps_its_curves():
    board = Board(simulate(200).curves(), WORDING)
    first = chart_data(board)
    assert chart_data(replace(board, goal=Goal("cutoffs", tolerance=0.1))) is first
    for cost in range(CHARTS_PER_CURVES):
        assert chart_data(replace(board, goal=Goal(fn_cost=cost + 2))).id != first.id
    assert chart_data(board) is not first

    curves = weakref.ref(board.curves)
    del board
    gc.collect()
    assert curves() is None
