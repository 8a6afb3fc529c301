"""Review's tabs. Only the open one is worked out, since some of them read every row."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from fairness.app.pages.review.reopen import edit_write_up, write_up_for
from fairness.app.session import state
from fairness.app.session.work import Project
from fairness.app.widgets.adjust import show_scorecard
from fairness.app.widgets.blocks import show_blocks
from fairness.app.widgets.mirror import mirror
from fairness.app.widgets.text import plain, show_findings, show_table
from fairness.audit.audit import Audit
from fairness.audit.diagnosis.candidates import control_names, controllable
from fairness.audit.review import Review, checked_column
from fairness.errors import InputError
from fairness.io.regroup import regroup_columns
from fairness.render.controlled import LIKE_WITH_LIKE, like_with_like
from fairness.render.sections import OVER_TIME, audit_sections, by_other_column
from fairness.render.tables import policy_table


@st.fragment
def draw_tabs(audit: Audit, drawn: Project) -> None:
    """Draw the open tab. A change to the ``drawn`` project reruns the page, not just the tabs."""
    if state.project() != drawn:
        st.rerun()
    sections, review = audit_sections(audit, "page"), audit.review
    draws: dict[str, Callable[[], None]] = {
        section.tab or section.title: partial(show_blocks, section.blocks) for section in sections
    }
    draws[LIKE_WITH_LIKE] = partial(_like_with_like, audit)
    if review:
        draws["Another column"] = partial(_other_column, review)
    draws["Policy and findings" if review else "Findings"] = partial(_policy_and_notes, audit)
    first = next(iter(draws))
    if review:
        first = "Who gains, who loses" if review.is_change else "Mistakes by group"
    # If one key had varying labels, the browser could keep open a tab that Python left empty.
    key = "details-" + "-".join(label[:5] for label in draws)
    default = OVER_TIME if audit.timeline else first
    tabs = st.tabs(list(draws), default=default, key=key, on_change="rerun")
    for tab, draw_tab in zip(tabs, draws.values(), strict=True):
        if tab.open:
            with tab:
                draw_tab()


def _policy_and_notes(audit: Audit) -> None:
    if review := audit.review:
        show_table(policy_table(review))
        if review.analysis.chosen.policy.transforms_score:
            show_scorecard(review.analysis)
    notes = [finding for finding in audit.findings if finding.level != "warning"]
    show_findings(notes)
    if not notes:
        st.markdown("The checks have no notes to add.")


def _other_column(review: Review) -> None:
    dataset = review.analysis.scored.dataset
    columns, draft = regroup_columns(dataset), write_up_for(dataset)
    if not columns:
        st.markdown("The data has no other column that could form groups.")
        return
    column = checked_column(review.analysis, draft.other_column)
    st.selectbox(
        "Check the same decisions by",
        columns,
        index=None,
        width=280,
        help="Evening out one column can widen the gap in another. The report shows this check.",
        **mirror("other_column", column, lambda name: edit_write_up(other_column=name or "")),
    )
    if column is None:
        return
    try:
        with st.spinner("Regrouping the rows…"):
            blocks = list(by_other_column(review, column))
    except InputError as error:
        cleared = replace(state.project().write_up, other_column="")
        state.amend(state.work().showing(replace(state.project(), write_up=cleared)))
        st.error(plain(str(error)), icon=":material/error:")
        return
    show_blocks(blocks)


def _like_with_like(audit: Audit) -> None:
    settings = audit.settings
    st.multiselect(
        "Compare people who are alike in",
        controllable(audit.people, settings.inputs),
        placeholder="Choose columns",
        select_all=False,
        width=420,
        help="Gives each group’s rates as if all groups had the same mix of these columns, which "
        "is to control for them. The report shows this too. It never changes the verdict.",
        **mirror("control", list(control_names(audit.people, settings)), _control_for),
    )
    show_blocks(like_with_like(audit))


def _control_for(names: list[str]) -> None:
    state.propose(replace(state.settings(), control=tuple(names)))
