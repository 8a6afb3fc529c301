"""The Review page: the verdict on a policy or on recorded decisions, and the evidence for it."""

from dataclasses import replace

import streamlit as st

from fairness.app.pages.review import toolbar
from fairness.app.pages.review.limits import limit_controls, show_blocking
from fairness.app.pages.review.tabs import draw_tabs
from fairness.app.session import state
from fairness.app.widgets.blocks import show_blocks
from fairness.app.widgets.policy_notices import offer_fair_policy, warn_unless_allowed
from fairness.app.widgets.subject import shows_decisions
from fairness.app.widgets.text import plain, show_findings
from fairness.audit.audit import Audit
from fairness.audit.review import Review
from fairness.audit.settings import Inputs
from fairness.models.training import Training
from fairness.render.sections import audit_document
from fairness.render.verdict import looks_sentence


def draw() -> None:
    audit = state.decision_audit() if shows_decisions() else state.policy_audit()
    document, review = audit_document(audit, "page"), audit.review
    looks = _looks(audit)
    toolbar.draw_heading(_question(audit), document.headlines)
    with toolbar.toolbar(audit, looks=looks):
        limit_controls(audit)
    show_blocking(audit)
    if review:
        warn_unless_allowed(review.analysis.chosen.policy)
    if review and not review.is_change:
        _offer_fair_policy(review)
    show_blocks(document.overview)
    if review and audit.settings.inputs.training.test_size == 0 and not review.is_judged:
        _offer_to_hold_out(audit.settings.inputs)
    # Where every row judges, the widened ranges already allow for each policy that was tried.
    if audit.rows == "held_out" and (optimism := looks_sentence(looks)):
        st.caption(f":material/visibility: {plain(optimism)}")
    show_findings(each for each in audit.findings if each.level == "warning" and not each.blocks)
    draw_tabs(audit, state.project())


def _question(audit: Audit) -> str:
    if not audit.review:
        return audit.wording.fill("Who was {selected}?")
    if audit.rows == "held_out":
        return "Does the policy hold on new people?"
    return "Does the policy treat the groups alike?"


def _looks(audit: Audit) -> int:
    """How many policies have been seen on this data's held-out rows, this one included."""
    if audit.analysis and audit.rows == "held_out":
        return state.count_looks(audit.analysis, audit.analysis.chosen.policy)
    return len(state.visit().looks.get(audit.people.sha256, ()))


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


def _offer_to_hold_out(inputs: Inputs) -> None:
    held_out = replace(inputs, training=replace(inputs.training, test_size=Training.test_size))
    st.button(
        f"Hold out {Training.test_size:.0%} of the rows",
        on_click=state.choose_inputs,
        args=(held_out,),
    )
