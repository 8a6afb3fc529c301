"""Equalized odds at a crossing, through the published worked example."""

from dataclasses import replace

import pandas as pd

from fairness.analysis.scored_data import ScoredData
from fairness.analysis.settings import Inputs
from fairness.board.board import Board
from fairness.core.evidence.evaluation import Evaluation, evaluate_curves
from fairness.core.goal import Goal
from fairness.core.measures import MISTAKES
from fairness.lessons.challenge import ACCURACY, GAP, Challenge, at_least, at_most
from fairness.lessons.lesson import Lesson, Panel, ScoredDataFor
from fairness.scoring.training import Training
from fairness.views.tables.html import table_html
from fairness.views.text import words
from fairness.views.text.words import figures, number, percent


def crossing(scored_for: ScoredDataFor) -> Lesson:
    scored = scored_for(
        replace(Inputs.bundled("adult"), training=Training(preset="worked-example"))
    )
    assert scored.held_out is not None
    answer = scored.solve(Goal("crossing")).policy
    tuned = evaluate_curves(answer, scored.curves, Goal())
    before, after = (evaluate_curves(p, scored.held_out, Goal()) for p in (scored.baseline, answer))
    negatives = _total(after, "negatives") / _total(after, "n")
    return Lesson(
        "Adult: Eran Raviv’s worked example",
        (
            "**Equalized odds** asks that every group be missed equally often, and wrongly "
            "flagged equally often. Among people with the same outcome, the chance P of being "
            "selected is the same:",
            "> P(selected | outcome, woman)  \n= P(selected | outcome, man)",
            "On the chart, both groups are then on one point: a **crossing**. Each gets there "
            "with a cutoff of its own.",
        ),
        Challenge(
            "This is the chart’s lower left, close up. Drag each group to the star.",
            (at_most(GAP, 0.005), at_least(ACCURACY, tuned.accuracy)),
            answer,
        ),
        "Fairness looks free here because the model had little to lose. An accuracy of "
        f"{percent(after.accuracy, 0)} is no feat: {percent(negatives, 0)} of these people are "
        f"not high earners, so selecting nobody scores {percent(negatives, 0)}.",
        replace(Board.of(scored, Goal()), stars_any_crossing=True),
        start=scored.baseline,
        move="each",
        show=("roc", "zoomed", "rates", "crossings"),
        panels=(_steps(scored, before, after),),
    )


def _steps(scored: ScoredData, before: Evaluation, after: Evaluation) -> Panel:
    best = scored.crossings(Goal())[0]
    women, men = words.cutoffs(
        [
            float(scored.curves.groups[group].cutoffs[round(position)])
            for group, position in zip(best.groups, best.positions, strict=True)
        ]
    )
    steps = [
        f"Train a weak model on {number(scored.dataset.ledger.training_only)} people.",
        f"Draw these curves from {number(scored.curves.people)} others.",
        f"Take the best crossing: cutoffs near {women} for women and {men} for men.",
        f"Judge it on {number(_total(after, 'n'))} new, held-out people.",
    ]
    why = (
        "Half of those no longer selected were high earners: "
        f"{number(_total(after, 'fn') - _total(before, 'fn'))} more are missed, and "
        f"{number(_total(before, 'fp') - _total(after, 'fp'))} fewer wrongly flagged. "
        "Noise reopens the gap."
    )
    sides = {f"Cutoff {scored.dataset.baseline:g}": before, "Crossing": after}
    shown = {name: figures(side, "accuracy", *MISTAKES, "gap") for name, side in sides.items()}
    table = table_html(pd.DataFrame(shown).rename_axis(index="Held out"))
    title = "The worked example, step by step"
    return Panel("notes", {"title": title, "steps": steps, "table": table, "remark": why})


def _total(result: Evaluation, count: str) -> float:
    return float(sum(getattr(group, count) for group in result.groups.values()))
