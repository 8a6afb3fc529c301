"""The drag component on awkward data, above Python's own account of the policy that it holds."""

import json
from pathlib import Path

import numpy as np
import streamlit as st

from fairness.app.widgets.board import ExtraPanel, drag_chart
from fairness.board.board import USUAL_ELEMENTS, Board
from fairness.metrics.curves import build_curves
from fairness.metrics.evaluation import evaluate_curves
from fairness.policy.goal import Goal
from fairness.policy.policy import Policy
from fairness.policy.rules import ThresholdRule
from fairness.render import words
from fairness.solve.solve import solve
from fairness.wording import Wording

NAMES = ["<b>x</b> ![a](b)", ">50K %{x}", "No positives", "Only reported"]


@st.cache_resource
def awkward_board():
    """Credit scores where lower is positive, with weights, and too many values to send whole."""
    rng = np.random.default_rng(0)
    group = np.arange(40_000) % 4
    outcome = (rng.random(len(group)) < 0.4) & (group != 2)
    spread = np.where(outcome & (group == 1), 2.0, 1.0)
    risk = rng.normal(size=len(group)) * spread + outcome * np.array([1.3, 1.8, 0, 0.4])[group]
    curves = build_curves(
        outcome,
        60 * risk - 650,
        group,
        NAMES,
        weight=rng.uniform(0.5, 2, len(group)),
        reported_only=frozenset(NAMES[3:]),
    )
    return Board(curves, Wording("default", "repay"), -600.0, True, Goal(fn_cost=2))


def account(board, policy):
    result = evaluate_curves(policy, board.curves, board.goal)
    groups = result.groups.values()
    shown = {
        "accuracy": [words.percent(result.accuracy)],
        "cost": [words.number(result.cost, 3)],
        "gap": [words.points(result.disparities.leading(True).difference)],
        "selected": [words.percent(result.selection_rate)],
        "tpr": [words.percent(None if g.tpr is None else 1 - g.tpr) for g in groups],
        "fpr": [words.percent(g.fpr) for g in groups],
        "selection_rate": [words.percent(g.selection_rate) for g in groups],
    }
    for cell in ("tp", "fp", "fn", "tn"):
        shown[cell] = [words.number(getattr(group, cell)) for group in groups]
    return {
        "shown": shown,
        "steps": [policy.rule_of(name).steps for name in NAMES],
        "uses_group": policy.uses_group,
        "precision": words.percent(result.groups[NAMES[0]].precision),
    }


def keep(policy):
    st.session_state["policy"] = policy


def main():
    board = awkward_board()
    policy = st.session_state.setdefault(
        "policy", Policy(everyone=ThresholdRule.at(board.baseline))
    )
    st.button("Solve", on_click=lambda: keep(solve(board.curves, board.goal).policy))
    drag_chart(
        board,
        policy,
        key="board",
        on_change=keep,
        move=st.query_params.get("move", "each"),
        show=USUAL_ELEMENTS | {"headline", *st.query_params.get_all("show")},
        extras=[ExtraPanel(Path(__file__).with_name("web") / "precision.js", "Precision")],
    )
    st.text(json.dumps(account(board, policy)))


if __name__ == "__main__":
    main()
