"""The Review page: does the chosen policy hold on unseen rows? Who gains, and who loses?"""

from dataclasses import replace

import streamlit as st

from fairness.analysis.review import Review, review_of
from fairness.scoring.training import Training
from fairness.ui.pages.review import decisions, toolbar
from fairness.ui.pages.review.details import draw_details
from fairness.ui.session import state
from fairness.ui.shell import show_chart
from fairness.ui.widgets.allowed import offer_fair_policy, warn_unless_allowed
from fairness.ui.widgets.subject import shows_decisions
from fairness.ui.widgets.table import show_table
from fairness.ui.widgets.text import plain, show_findings
from fairness.views.figures.gap_figure import gap_figure
from fairness.views.headlines import policy_headlines
from fairness.views.tables.review_tables import compared_sentence, overall_table, sides
from fairness.views.text.verdict import looks_sentence, verdict_details


def draw() -> None:
    if shows_decisions():
        decisions.draw()
    else:
        _draw_policy()


def _draw_policy() -> None:
    analysis = state.analysis()
    review, wording = review_of(analysis), analysis.scored.dataset.wording
    looks = state.count_looks(analysis, analysis.chosen.policy) if review.is_held_out else 0
    toolbar.draw_heading("Does the policy hold on new people?", policy_headlines(review))
    with toolbar.toolbar(analysis, looks=looks, is_ready=review.is_change):
        toolbar.margin_control(analysis.settings.margin, disabled=not review.is_held_out)
    warnings = [finding for finding in review.findings if finding.level == "warning"]
    # These make even a pass empty, so they come before its picture.
    first = [finding for finding in warnings if finding.code.startswith("selects-almost")]
    show_findings(first)
    warn_unless_allowed(analysis.chosen.policy)
    if not review.is_change:
        _offer_fair_policy(review)
    if review.is_held_out:
        _draw_verdict(review)
    else:
        _explain_no_verdict(review)
    show_table(overall_table(review).rename(columns=wording.say))
    if optimism := looks_sentence(looks):
        st.caption(f":material/visibility: {plain(optimism)}")
    show_findings(finding for finding in warnings if finding not in first)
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


def _draw_verdict(review: Review) -> None:
    analysis = review.analysis
    with st.container(key="beside"):
        picture, reasons = st.columns([3, 2], gap="medium", vertical_alignment="center")
    with picture:
        show_chart(gap_figure(sides(review)))
    details = verdict_details(analysis.chosen, analysis.scored.dataset.wording)
    reasons.markdown("\n".join(f"- {plain(sentence)}" for sentence in details))
    st.caption(plain(compared_sentence(review)))


def _explain_no_verdict(review: Review) -> None:
    st.markdown(plain(compared_sentence(review)))
    inputs, dataset = review.analysis.settings.inputs, review.analysis.scored.dataset
    if dataset.weight_is_count and dataset.weight is not None and (dataset.weight % 1).any():
        st.caption("The counts are fractional, so no people can be drawn from them to hold out.")
    elif inputs.training.test_size == 0:
        held_out = replace(inputs, training=replace(inputs.training, test_size=Training.test_size))
        st.button(
            f"Hold out {Training.test_size:.0%} of the rows",
            on_click=state.choose_inputs,
            args=(held_out,),
        )
