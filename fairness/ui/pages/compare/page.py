"""The Compare page: given what I may and must do, which policy is best, and what does it cost?"""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st

from fairness.analysis.analysis import Analysis
from fairness.analysis.options import Allowed, Option, best_option, compare_options
from fairness.analysis.review import tuning_review
from fairness.ui.pages.compare.frontier import draw_frontier
from fairness.ui.pages.compare.questions import ask
from fairness.ui.pages.compare.rivals import draw_rivals, models_switch
from fairness.ui.session import state
from fairness.ui.shell import heading
from fairness.ui.widgets.adjust import choose_columns, show_scorecard
from fairness.ui.widgets.goal_controls import goal_controls, held_out_switch
from fairness.ui.widgets.mirror import remembered
from fairness.ui.widgets.price import show_price
from fairness.ui.widgets.table import pick_row
from fairness.ui.widgets.text import plain, show_findings
from fairness.views.tables.options import common_warnings, option_notes, options_table
from fairness.views.text.options import best_sentence, demands_sentence
from fairness.views.text.price import price_of
from fairness.views.text.scorecard import NOTHING_TO_ADJUST
from fairness.views.text.sentences import LEGAL_CAUTION
from fairness.views.text.words import CRITERION_LABELS

_MOST_LETTERS_SHOWN = 400


def draw() -> None:
    """The answer takes one solve, and is on screen before the other options are sought."""
    analysis = state.analysis()
    settings, scored = analysis.settings, analysis.scored
    st.html(Path(__file__).with_name("page.css"))
    top = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium", key="questions"):
        allowed = ask(analysis)
        goal = f"Goal: {CRITERION_LABELS[settings.goal.criterion].lower()}"
        with st.popover(goal, icon=":material/tune:", key="goal"):
            goal_controls(adopt=False)
    with st.container(border=True, key="best"):
        with st.container(), st.spinner("Finding the best policy…"):
            best = best_option(settings, scored, allowed)
        with top:
            heading("What are my options?", best_sentence(best))
        _draw_best(best, analysis, allowed)
    with st.container():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader("Beside the others", anchor=False)
            held_out = held_out_switch(available=scored.held_out is not None)
        with st.container(), st.spinner("Solving the other options…"):
            options = compare_options(settings, scored)
        _draw_options(analysis, options, best, allowed, held_out)
    frontier, rivals = st.container(), st.container()
    with rivals:
        all_models = models_switch(analysis)
    with frontier:
        draw_frontier(analysis, options, all_models)
    with rivals:
        draw_rivals(analysis, all_models)
    st.caption(plain(LEGAL_CAUTION))


def _draw_best(best: Option, analysis: Analysis, allowed: Allowed) -> None:
    adjusts = best.settings.goal.way.adjusts
    if best.analysis is None:
        st.warning(plain(best.problem or ""), icon=":material/warning:")
    else:
        in_use = best.analysis.chosen.policy == analysis.chosen.policy
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{plain(best.name)}.** {plain(demands_sentence(best))}", width="stretch")
            # The callback holds settings alone, and so no table.
            st.button(
                "In use" if in_use else "Use this policy",
                type="primary",
                icon=":material/check:" if in_use else None,
                disabled=in_use,
                key="use_best",
                on_click=state.choose_offer,
                args=(best.settings, analysis.settings),
            )
        price = price_of(best.analysis)
        if price.warnings:
            st.warning(plain(" ".join(price.warnings)), icon=":material/warning:")
        if tuning_review(best.analysis).is_change:
            st.markdown(f"**Its price.** {plain(price.change)}")
    if adjusts or not allowed.group:
        choose_columns(analysis, adopt=False)
    if adjusts and best.analysis and st.toggle("The scorecard", **remembered("scorecard", False)):
        show_scorecard(best.analysis)


def _draw_options(
    analysis: Analysis, options: Sequence[Option], best: Option, allowed: Allowed, held_out: bool
) -> None:
    found = [(option, option.analysis.chosen.policy) for option in options if option.analysis]
    policies = [policy for _, policy in found]
    if held_out:
        state.count_looks(analysis, *policies)
    chosen = analysis.chosen.policy
    table = options_table(options, held_out=held_out)
    if allowed != Allowed():
        table["Allowed"] = ["yes" if allowed.admits(policy) else "no" for policy in policies]
    offers = {option.name: option.settings for option in options}
    pick_row(
        table,
        key="options",
        current=policies.index(chosen) if chosen in policies else None,
        on_pick=lambda name: state.choose_offer(offers[name], analysis.settings),
    )
    if best.analysis and best.analysis.chosen.policy == chosen:
        show_findings(common_warnings(options))
    else:
        show_price(analysis)
    said = {best.name, *(option.name for option, policy in found if policy == chosen)}
    unsaid = [option for option in options[1:] if option.name not in said]
    if notes := option_notes([options[0], *unsaid]):
        is_long = sum(map(len, notes)) > _MOST_LETTERS_SHOWN
        place = st.expander("What is wrong with the others") if is_long else st.container()
        place.caption("  \n".join(f":material/warning: {plain(note)}" for note in notes))
    if allowed.group and not any(option.settings.goal.way.adjusts for option in options[1:]):
        st.caption(NOTHING_TO_ADJUST)
