"""The columns by the gap that they leave, and beside them the one that is clicked."""

from functools import partial

import streamlit as st

from fairness.analysis.diagnosis import ColumnGap, Diagnosis
from fairness.analysis.regrouping import bands_for
from fairness.core.curves.counts import MAX_GROUPS
from fairness.core.diagnosis.cases import FEWEST
from fairness.ui.pages.diagnose.actions import Actions
from fairness.ui.session import state
from fairness.ui.shell import show_chart
from fairness.ui.widgets.mirror import mirror
from fairness.ui.widgets.table import show_table
from fairness.ui.widgets.text import plain
from fairness.views.figures.chart import PLOTLY_CONFIG
from fairness.views.figures.diagnosis import columns_figure, values_figure
from fairness.views.palette import MOST_GROUPS
from fairness.views.tables.diagnosis import columns_table
from fairness.views.text.diagnosis import (
    NO_EXCUSE,
    chart_note,
    column_sentence,
    table_note,
    uncompared,
)


def draw_columns(diagnosis: Diagnosis, actions: Actions) -> None:
    if diagnosis.gap is None:
        return
    found = {each.column.name: each for each in diagnosis.columns}
    names = list(found)
    chosen = found.get(_choice().get("column", ""), diagnosis.columns[0])
    with st.container(key="beside"):
        ranking, detail = st.columns(2, gap="large")
    with ranking:
        _draw_ranking(diagnosis, names, chosen.column.name)
        st.caption(plain(" ".join([chart_note(diagnosis), *uncompared(diagnosis)])))
        st.markdown(NO_EXCUSE)
    with detail:
        st.selectbox("Column", names, **mirror("diagnosed", chosen.column.name, _choose))
        _draw_column(diagnosis, chosen, actions)
    with st.expander("Every column’s figures"):
        show_table(columns_table(diagnosis))
        st.caption(plain(table_note(diagnosis, len(names))))


def _draw_ranking(diagnosis: Diagnosis, names: list[str], chosen: str) -> None:
    st.markdown("**The gap among people with the same …** Click a column.")
    # A new chart for each choice forgets its last click, so that any row can be clicked again.
    key = f"ranking_{names.index(chosen)}_{state.visit().epoch}"
    st.plotly_chart(
        columns_figure(diagnosis, chosen),
        key=key,
        config=PLOTLY_CONFIG,
        on_select=partial(_choose_clicked, key, names),
        selection_mode="points",
    )


def _draw_column(diagnosis: Diagnosis, found: ColumnGap, actions: Actions) -> None:
    column = found.column
    st.markdown(plain(column_sentence(found, diagnosis)))
    with st.container(horizontal=True, vertical_alignment="center"):
        too_many = len(column.values) > MAX_GROUPS
        st.button(
            "Group by this column",
            icon=":material/workspaces:",
            disabled=too_many,
            help=f"It has more than {MAX_GROUPS} values." if too_many else None,
            on_click=actions.group_by_column,
            args=(column.name, bands_for(column)),
        )
        if column.name in actions.adjusted:
            st.page_link("app.py", label="See the adjustments", icon=":material/tune:")
        elif actions.can_adjust:
            st.button(
                "Adjust the score on it",
                icon=":material/tune:",
                on_click=actions.adjust_on,
                args=(column.name,),
            )
    if figure := values_figure(diagnosis, column):
        show_chart(figure)
    largest = f" and the {MOST_GROUPS} largest groups" * (
        len(diagnosis.dataset.groups) > MOST_GROUPS
    )
    st.caption(f"The commonest values{largest}, with 95% ranges. A rate needs {FEWEST} people.")


def _choice() -> dict[str, str]:
    return state.kept("diagnose", dict)


def _choose(name: str) -> None:
    _choice()["column"] = name


def _choose_clicked(key: str, names: list[str]) -> None:
    for point in st.session_state[key]["selection"]["points"][:1]:
        _choose(names[point["y"] - 1])
