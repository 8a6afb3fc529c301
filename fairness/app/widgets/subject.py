"""Whether a page is about the decisions that a table records, or about a policy."""

import streamlit as st

from fairness.app.session import state
from fairness.app.widgets.mirror import remembered

_DECISIONS, _POLICY = "The recorded decisions", "The policy"


def shows_decisions() -> bool:
    """Recorded decisions come first. Where there is also a policy, the visitor can switch."""
    roles = state.settings().inputs.roles
    if not roles.audits_decisions or roles.lacking:
        return roles.audits_decisions
    shown = st.segmented_control(
        "What to look at",
        [_DECISIONS, _POLICY],
        required=True,
        label_visibility="collapsed",
        **remembered("reviewed", _DECISIONS),
    )
    return bool(shown == _DECISIONS)
