"""The Review page: does the chosen policy hold on unseen rows? Who gains, and who loses?"""

from dataclasses import replace

import streamlit as st

from fairness.analysis.assessment import assess
from fairness.analysis.review import Review, review_of
from fairness.scoring.training import Training
from fairness.ui.pages.review import decisions, toolbar
from fairness.ui.pages.review.details import draw_details
from fairness.ui.pages.review.limits import limit_controls, show_blocking
from fairness.ui.session import state
from fairness.ui.widgets.allowed import offer_fair_policy, warn_unless_allowed
from fairness.ui.widgets.subject import shows_decisions
from fairness.ui.widgets.table import show_table
from fairness.ui.widgets.text import plain, show_findings
from fairness.views.headlines import headlines
from fairness.views.tables.review_tables import compared_sentence, overall_table
from fairness.views.text.verdict import looks_sentence


def draw() -> None:
    if shows_decisions():
        decisions.draw()
    else:
        _draw_policy()


def _draw_policy() -> None:
    analysis = state.assessed()
    review, assessment = review_of(analysis), assess(analysis)
    # Where every row judges, the widened ranges already allow for each policy that was tried.
    is_held_out = review.rows == "held_out"
    looks = state.count_looks(analysis, analysis.chosen.policy) if is_held_out else 0
    toolbar.draw_heading("Does the policy hold on new people?", headlines(analysis))
    with toolbar.toolbar(analysis, looks=looks, is_ready=review.is_change):
        limit_controls(assessment, is_record=False)
    findings = review.findings
    show_blocking(assessment, findings)
    warn_unless_allowed(analysis.chosen.policy)
    if not review.is_change:
        _offer_fair_policy(review)
    if review.is_judged:
        toolbar.draw_opening(analysis)
        st.caption(plain(compared_sentence(review)))
    else:
        _explain_no_verdict(review)
    show_table(overall_table(review).rename(columns=analysis.people.wording.say))
    if optimism := looks_sentence(looks):
        st.caption(f":material/visibility: {plain(optimism)}")
    show_findings(each for each in findings if each.level == "warning" and not each.blocks)
    draw_details(review)


def _offer_fair_policy(review: Review) -> None:
    settings = review.analysis.settings
    if settings.is_solved:
        st.caption(
            f"“{settings.policy_name}” comes out as today’s cutoff, so nothing would change."
        )
        return
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.markdown("This is still today’s cutoff: no other policy has been chosen.")
        offer_fair_policy("Review the best fair policy", primary=True)


def _explain_no_verdict(review: Review) -> None:
    st.markdown(plain(compared_sentence(review)))
    inputs = review.analysis.settings.inputs
    if inputs.training.test_size == 0:
        held_out = replace(inputs, training=replace(inputs.training, test_size=Training.test_size))
        st.button(
            f"Hold out {Training.test_size:.0%} of the rows",
            on_click=state.choose_inputs,
            args=(held_out,),
        )
