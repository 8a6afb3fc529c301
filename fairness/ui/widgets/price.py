"""A policy's price, on the pages that let one be chosen without the board."""

import streamlit as st

from fairness.analysis.analysis import Analysis
from fairness.core.finding import Finding
from fairness.ui.widgets.text import plain, show_findings
from fairness.views.text.price import price_of


def show_price(analysis: Analysis) -> None:
    """The chosen policy's price in one box, and then every other warning."""
    shown: tuple[Finding, ...] = ()
    if not analysis.settings.is_today:
        price = price_of(analysis)
        shown, box = price.findings, st.warning if price.findings else st.info
        name, text = analysis.settings.policy_name, " ".join([*price.warnings, price.change])
        box(f"**{plain(name)}.** {plain(text)}")
    show_findings(f for f in analysis.findings if f.level == "warning" and f not in shown)
