"""The Diagnose page: what does the gap go with, and who bears the mistakes?"""

from pathlib import Path

import streamlit as st

from fairness.analysis.diagnosis import diagnose
from fairness.ui.pages.diagnose.actions import Actions
from fairness.ui.pages.diagnose.columns import draw_columns
from fairness.ui.pages.diagnose.segments import draw_segments
from fairness.ui.session import state
from fairness.ui.shell import heading
from fairness.ui.widgets.subject import shows_decisions
from fairness.ui.widgets.text import plain, show_findings
from fairness.views.text.diagnosis import cautions, headline, rows_sentence, unexamined

_TITLE = "What does the gap go with?"


def draw() -> None:
    st.html(Path(__file__).with_name("page.css"))
    audit = state.decision_audit() if shows_decisions() else state.policy_audit()
    bar = st.empty()

    def progress(share: float, doing: str) -> None:
        bar.progress(share, f"{doing}…")

    diagnosis = diagnose(audit, progress=progress)
    bar.empty()
    actions = Actions.on(audit)
    heading(_TITLE, headline(diagnosis))
    if not diagnosis.columns:
        st.page_link("pages/Data.py", label="Choose another table", icon=":material/table:")
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(plain(rows_sentence(diagnosis, audit)))
            actions.offer_way_back()
        show_findings(cautions(audit))
        draw_columns(diagnosis, actions)
        draw_segments(diagnosis, actions)
    if note := unexamined(diagnosis):
        st.caption(plain(note))
