"""The Review page for recorded decisions: who was selected, and how often wrongly."""

from dataclasses import replace
from typing import Any

import streamlit as st

from fairness.analysis.decision_audit import DecisionAudit
from fairness.core.evidence.ratios import SMALL_SHARE
from fairness.ui.pages.review import toolbar
from fairness.ui.session import state
from fairness.ui.shell import show_chart
from fairness.ui.widgets.mirror import mirror
from fairness.ui.widgets.section import show_section
from fairness.ui.widgets.text import plain, show_findings
from fairness.views.decisions.opening import opening
from fairness.views.decisions.sections import sections
from fairness.views.decisions.sentences import headlines
from fairness.views.periods.section import OVER_TIME
from fairness.views.text.glossary import GLOSSARY

_LIMITS = ("no-outcomes", "no-rule")


def draw() -> None:
    audit = state.decision_audit()
    toolbar.draw_heading("Who was selected?", headlines(audit))
    looks = len(state.visit().looks.get(audit.people.sha256, ()))
    with toolbar.toolbar(audit, looks=looks, is_ready=True):
        _screen_controls(audit)
        if audit.measured:
            toolbar.margin_control(audit.settings.margin)
        _reference_controls(audit)
    _draw_opening(audit)
    show_findings(finding for finding in audit.findings if finding.level == "warning")
    parts = sections(audit)
    titles = [*(section.title for section in parts), "Findings"]
    *tabs, last = st.tabs(titles, default=OVER_TIME if OVER_TIME in titles else None)
    for tab, section in zip(tabs, parts, strict=True):
        with tab:
            show_section(section, audit.people.wording)
    with last:
        notes = [finding for finding in audit.findings if finding.level != "warning"]
        show_findings(notes)
        if not notes:
            st.markdown("The checks have no notes to add.")


def _draw_opening(audit: DecisionAudit) -> None:
    chart, details = opening(audit)
    details += [finding.message for finding in audit.findings if finding.code in _LIMITS]
    listed = "\n".join(f"- {plain(sentence)}" for sentence in details)
    if chart is None:
        st.markdown(listed)
        return
    with st.container(key="beside"):
        picture, reasons = st.columns([3, 2], gap="medium", vertical_alignment="center")
    with picture:
        show_chart(chart.draw())
    reasons.markdown(listed)


def _screen_controls(audit: DecisionAudit) -> None:
    st.number_input(
        "Minimum ratio",
        value=None,
        step=0.05,
        format="%g",
        placeholder="Such as 0.8",
        width=150,
        help=f"The lowest that you would accept. It gives a verdict. {GLOSSARY['Impact ratio']}",
        **mirror("min_ratio", audit.settings.screen.min_ratio, lambda x: _screen(min_ratio=x)),
    )


def _reference_controls(audit: DecisionAudit) -> None:
    screen = audit.settings.screen
    with st.popover("Reference", icon=":material/tune:"):
        for table in audit.impact[: len(audit.people.roles.groups)]:
            names = list(table.favoured)

            def choose(name: str | None, own: list[str] = names) -> None:
                others = [each for each in state.settings().screen.references if each not in own]
                _screen(references=(*others, *filter(None, [name])))

            st.selectbox(
                plain(f"Reference for {table.by[0]!r}"),
                names,
                index=None,
                placeholder="The best-treated group",
                width=300,
                **mirror(
                    f"reference-{table.by}-{hash(tuple(names))}", table.named_reference, choose
                ),
            )
        st.toggle(
            f"Leave groups under {SMALL_SHARE:.0%} out of the ratios",
            help="They are still listed, with their counts and rates. Say why in the notes.",
            **mirror("exclude_small", screen.exclude_small, lambda on: _screen(exclude_small=on)),
        )


def _screen(**changes: Any) -> None:
    settings = state.settings()
    state.propose(replace(settings, screen=replace(settings.screen, **changes)))
