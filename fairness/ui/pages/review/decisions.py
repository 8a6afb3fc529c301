"""The Review page for recorded decisions: who was selected, and how often wrongly."""

import streamlit as st

from fairness.analysis.assessment import assess
from fairness.analysis.review import findings_of
from fairness.ui.pages.review import toolbar
from fairness.ui.pages.review.limits import limit_controls, show_blocking
from fairness.ui.session import state
from fairness.ui.widgets.section import show_section
from fairness.ui.widgets.text import show_findings
from fairness.views.decisions.sections import sections
from fairness.views.headlines import headlines
from fairness.views.periods.section import OVER_TIME

_LIMITS = ("no-outcomes", "no-rule")


def draw() -> None:
    audit = state.decision_audit()
    toolbar.draw_heading("Who was selected?", headlines(audit))
    looks = len(state.visit().looks.get(audit.people.sha256, ()))
    assessment, findings = assess(audit), findings_of(audit)
    with toolbar.toolbar(audit, looks=looks, is_ready=True):
        limit_controls(assessment, is_record=True)
    show_blocking(assessment, findings)
    toolbar.draw_opening(audit, [each.message for each in findings if each.code in _LIMITS])
    show_findings(each for each in findings if each.level == "warning" and not each.blocks)
    parts = sections(audit)
    titles = [*(section.title for section in parts), "Findings"]
    *tabs, last = st.tabs(titles, default=OVER_TIME if OVER_TIME in titles else None)
    for tab, section in zip(tabs, parts, strict=True):
        with tab:
            show_section(section, audit.people.wording)
    with last:
        notes = [finding for finding in findings if finding.level != "warning"]
        show_findings(notes)
        if not notes:
            st.markdown("The checks have no notes to add.")
