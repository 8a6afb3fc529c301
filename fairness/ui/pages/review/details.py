"""The Review page's tabs: people, rates, what else moved, and the policy itself."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from fairness.analysis.assessment import timeline_of
from fairness.analysis.cross_check import checked_column
from fairness.analysis.review import Review
from fairness.data.regroup import regroup_columns
from fairness.errors import InputError
from fairness.ui.pages.review.reopen import write_up_for
from fairness.ui.widgets.adjust import show_scorecard
from fairness.ui.widgets.mirror import mirror
from fairness.ui.widgets.section import show_section
from fairness.ui.widgets.table import show_table
from fairness.ui.widgets.text import plain, show_findings
from fairness.views import evidence
from fairness.views.decisions.sections import groups_section, impact_section
from fairness.views.periods.section import OVER_TIME, time_section
from fairness.views.section import Section
from fairness.views.tables.review_tables import policy_table


@st.fragment
def draw_details(review: Review) -> None:
    """Only the open tab is worked out: regrouping by another column reads every row."""
    sections: dict[str, Callable[[Review], None]] = {
        "Who gains, who loses": partial(_show, evidence.people_section),
        "Mistakes by group": partial(_show, evidence.mistakes_section),
        "Selection and precision": partial(_show, evidence.selection_section),
        "Calibration": partial(_show, evidence.calibration_section),
        "Another column": _other_column,
        "Policy and findings": _policy,
    }
    # A key's labels never vary: if they do, the browser can keep open a tab that Python left empty.
    first = "Who gains, who loses" if review.is_change else "Mistakes by group"
    key = "details"
    if timeline_of(review.analysis):
        sections, first, key = {OVER_TIME: _over_time} | sections, OVER_TIME, "details-dated"
    for extra in filter(None, (groups_section(review.analysis), impact_section(review.analysis))):
        sections[extra.title] = partial(_show_made, extra)
        key += f"-{extra.title.split()[0].lower()}"
    tabs = st.tabs(list(sections), default=first, key=key, on_change="rerun")
    for tab, draw in zip(tabs, sections.values(), strict=True):
        if tab.open:
            with tab:
                draw(review)


def _show(section: Callable[[Review], Section], review: Review) -> None:
    show_section(section(review), review.analysis.people.wording)


def _show_made(section: Section, review: Review) -> None:
    show_section(section, review.analysis.people.wording)


def _over_time(review: Review) -> None:
    timeline, wording = timeline_of(review.analysis), review.analysis.scored.dataset.wording
    assert timeline is not None
    show_section(time_section(timeline, wording), wording)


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
        **mirror("other_column", column, lambda name: setattr(draft, "other_column", name or "")),
    )
    if column is None:
        return
    try:
        with st.spinner("Regrouping the rows…"):
            section = evidence.other_column_section(review, column)
    except InputError as error:
        draft.other_column = ""
        st.error(plain(str(error)), icon=":material/error:")
        return
    show_section(section, dataset.wording)


def _policy(review: Review) -> None:
    show_table(policy_table(review).rename(columns=review.analysis.people.wording.say))
    if review.analysis.chosen.policy.scorecard:
        show_scorecard(review.analysis)
    show_findings(finding for finding in review.findings if finding.level != "warning")
