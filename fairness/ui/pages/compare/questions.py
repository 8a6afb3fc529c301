"""The three questions that settle which kind of policy an organisation can adopt."""

from typing import Any

import streamlit as st

from fairness.analysis.analysis import Analysis
from fairness.analysis.options import Allowed
from fairness.ui.widgets.allowed import GROUP, LOTTERY, NO, YES, answers
from fairness.ui.widgets.goal_controls import edit_goal
from fairness.ui.widgets.mirror import mirror, remembered
from fairness.ui.widgets.text import plain
from fairness.views.text import words


def ask(analysis: Analysis) -> Allowed:
    """Two answers narrow the choice. The third is the goal's selection rate."""
    group = _question(
        "May the decision use the group?",
        "Lenders and employers often may not treat two people differently because of their group.",
        remembered(GROUP, YES),
    )
    if group:
        _question(
            "Is a lottery acceptable?",
            "An exact match of both error rates usually means deciding a few people by lot.",
            remembered(LOTTERY, YES),
        )
    share = analysis.settings.goal.selection_rate
    fixed = [] if share is None or share == "today" else [f"Fixed at {words.percent(share)}"]

    def keep(answer: str) -> None:
        if answer in (YES, NO):
            edit_goal({"selection_rate": "today" if answer == YES else None}, adopt=False)

    _question(
        plain(analysis.people.wording.fill("Must the number {selected} stay as it is?")),
        "Otherwise a policy may close the gap by selecting more people, or fewer.",
        mirror("keep_number", next(iter(fixed), YES if share else NO), keep),
        *fixed,
    )
    return answers()


def _question(label: str, why: str, keywords: dict[str, Any], *others: str) -> bool:
    answer = st.segmented_control(label, [YES, NO, *others], required=True, help=why, **keywords)
    return bool(answer == YES)
