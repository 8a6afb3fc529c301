"""The Review page's tabs: people, rates, what else moved, and the policy itself."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from fairness.analysis.cross_check import checked_column
from fairness.analysis.review import Review
from fairness.analysis.timeline import timeline_of
from fairness.core.measures import MISTAKES
from fairness.data.regroup import regroup_columns
from fairness.errors import InputError
from fairness.ui.pages.review.reopen import write_up_for
from fairness.ui.shell import show_chart
from fairness.ui.widgets.adjust import show_scorecard
from fairness.ui.widgets.mirror import mirror
from fairness.ui.widgets.section import offer_csv, show_section
from fairness.ui.widgets.table import show_table
from fairness.ui.widgets.text import plain, show_findings
from fairness.views.figures.chart import in_own_words
from fairness.views.figures.group_figures import calibration_figure, people_figure, rates_figure
from fairness.views.periods.section import OVER_TIME, time_section
from fairness.views.tables import review_tables as tables
from fairness.views.text.cross_check import cross_check_view
from fairness.views.text.price import lottery_sentence


@st.fragment
def draw_details(review: Review) -> None:
    """Only the open tab is worked out: regrouping by another column reads every row."""
    sections = {
        "Who gains, who loses": _people,
        "Mistakes by group": _mistakes,
        "Selection and precision": _selection,
        "Calibration": _calibration,
        "Another column": _other_column,
        "Policy and findings": _policy,
    }
    # A key's labels never vary: if they do, the browser can keep open a tab that Python left empty.
    first = "Who gains, who loses" if review.is_change else "Mistakes by group"
    key = "details"
    if timeline_of(review.analysis):
        sections, first, key = {OVER_TIME: _over_time} | sections, OVER_TIME, "details-dated"
    tabs = st.tabs(list(sections), default=first, key=key, on_change="rerun")
    for tab, draw in zip(tabs, sections.values(), strict=True):
        if tab.open:
            with tab:
                draw(review)


def _over_time(review: Review) -> None:
    timeline, wording = timeline_of(review.analysis), review.analysis.scored.dataset.wording
    assert timeline is not None
    show_section(time_section(timeline, wording), wording)


def _people(review: Review) -> None:
    if not review.is_change:
        st.markdown("Nobody gains or loses, because this is still today’s cutoff.")
        return
    st.markdown(plain(f"{tables.people_sentence(review)} {lottery_sentence(review)}"))
    _chart(review, people_figure(review, tables.judged_styles(review)))
    _table(review, tables.people_table(review))
    offer_csv("people", tables.shifts_table(review))


def _mistakes(review: Review) -> None:
    sides = tables.sides(review)
    st.markdown("Each rate comes with its 95% interval. The smaller the group, the wider it is.")
    _chart(review, rates_figure(sides, tables.judged_styles(review)))
    _table(review, tables.rates_table(sides, *MISTAKES))
    offer_csv("rates", tables.figures_table(sides, _is_good(review)))


def _selection(review: Review) -> None:
    sides = tables.sides(review)
    wording = review.analysis.scored.dataset.wording
    st.markdown(plain(tables.impact_note(wording)))
    _table(review, tables.selection_table(sides, _is_good(review)))
    st.markdown(plain(tables.precision_note(wording)))
    _table(review, tables.rates_table(sides, "precision"))
    offer_csv("selection", tables.figures_table(sides, _is_good(review)))


def _calibration(review: Review) -> None:
    st.markdown(plain(tables.calibration_note(review.analysis.scored.dataset.wording)))
    _chart(review, calibration_figure(review, tables.judged_styles(review)))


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
            check = cross_check_view(review, column)
    except InputError as error:
        draft.other_column = ""
        st.error(plain(str(error)), icon=":material/error:")
        return
    st.markdown(plain(check.sentence))
    _table(review, tables.rates_table(check.evaluations, *MISTAKES))
    _table(review, tables.selection_table(check.evaluations, _is_good(review)))
    offer_csv("other-column", tables.figures_table(check.evaluations, _is_good(review)))


def _policy(review: Review) -> None:
    _table(review, tables.policy_table(review))
    if review.analysis.chosen.policy.scorecard:
        show_scorecard(review.analysis)
    show_findings(finding for finding in review.findings if finding.level != "warning")


def _table(review: Review, frame: pd.DataFrame) -> None:
    show_table(frame.rename(columns=review.analysis.scored.dataset.wording.say))


def _chart(review: Review, figure: go.Figure) -> None:
    show_chart(in_own_words(figure, review.analysis.scored.dataset.wording))


def _is_good(review: Review) -> bool:
    return review.analysis.scored.dataset.wording.selected_is_good
