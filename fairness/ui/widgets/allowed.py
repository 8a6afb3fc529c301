"""Compare's answers on what a decision may do, as the later pages must heed them."""

from functools import partial

import streamlit as st

from fairness.analysis.options import Allowed
from fairness.core.policy import Policy
from fairness.ui.session import state
from fairness.ui.widgets.mirror import recalled

YES, NO = "Yes", "No"
GROUP, LOTTERY = "may_use_group", "lottery_is_fine"


def answers() -> Allowed:
    """No way of deciding without the group draws lots, so then that is not asked."""
    group = recalled(GROUP, YES) == YES
    return Allowed(group, not group or recalled(LOTTERY, YES) == YES)


def offer_fair_policy(label: str, *, primary: bool = False) -> None:
    """The optimum uses the group and a lottery, so it is offered only while both are allowed."""
    if answers() == Allowed():
        choose = partial(state.choose_method, "optimal")
        st.button(label, type="primary" if primary else "secondary", on_click=choose)
    else:
        fitting = "Choose one that fits your answers"
        st.page_link("pages/Compare.py", label=fitting, icon=":material/balance:")


def warn_unless_allowed(policy: Policy) -> None:
    allowed = answers()
    if not allowed.admits(policy):
        does = "uses the group" if policy.uses_group > allowed.group else "has a lottery"
        st.warning(f"This policy {does}, which you ruled out on Compare.", icon=":material/gavel:")
