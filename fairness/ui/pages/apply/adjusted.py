"""An adjusted score on the Apply page: its scorecard, and one person looked up in it."""

import math
from collections.abc import Callable

import streamlit as st

from fairness.analysis.adjusting import scorecard_lines
from fairness.analysis.analysis import Analysis
from fairness.core.levels import Order
from fairness.core.scorecard.bins import Bins
from fairness.deploy.lookup import look_up
from fairness.ui.shell import show_chart
from fairness.ui.widgets.text import plain
from fairness.views.figures.rule import example_person
from fairness.views.figures.scorecard import scorecard_figure
from fairness.views.text.scorecard import how_to_read
from fairness.views.text.sentences import rule_sentence

_FIELD_PIXELS = 170


def draw_adjusted_rule(analysis: Analysis, ask_score: Callable[[Order, float], float]) -> None:
    policy, scored = analysis.chosen.policy, analysis.scored
    assert policy.scorecard is not None
    picture, form = st.container(key="beside").columns([3, 2], gap="medium")
    with picture:
        rule = rule_sentence(policy, "", analysis.people.wording)
        st.markdown(f"**{analysis.settings.policy_name}:** {plain(rule)}.")
        if lines := scorecard_lines(policy, scored):
            show_chart(scorecard_figure(lines))
            st.caption(plain(how_to_read(policy)))
    with form.container(border=True):
        st.markdown("**Look up one person**")
        _, example = example_person(scored.baseline, scored.curves)
        with st.container(horizontal=True):
            score = ask_score(policy.score_order, example)
            cells = {c.bins.column: [_ask_cell(c.bins)] for c in policy.scorecard.columns}
        if math.isfinite(score):
            st.markdown(plain(look_up(policy, "", score, "", cells).reason))
        else:
            st.markdown(f"Give the score as a number, such as {example:.15g}.")


def _ask_cell(bins: Bins) -> float | str:
    """A cell in the bin that is chosen."""
    cells = (*bins.edges, bins.edges[-1] + abs(bins.edges[-1]) + 1) if bins.edges else bins.values
    label = st.selectbox(plain(bins.column), bins.labels, width=_FIELD_PIXELS)
    return cells[bins.labels.index(label)]
