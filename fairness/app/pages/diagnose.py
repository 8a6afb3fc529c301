"""The Diagnose page: what does the gap go with, and who bears the mistakes?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from pathlib import Path
from typing import Self

import streamlit as st

from fairness.app.session import state
from fairness.app.session.cache import table_for
from fairness.app.shell import heading, show_chart
from fairness.app.widgets.mirror import mirror
from fairness.app.widgets.subject import shows_decisions
from fairness.app.widgets.text import fold, plain, show_findings, show_table
from fairness.audit.audit import Audit
from fairness.audit.diagnosis.column import FEWEST
from fairness.audit.diagnosis.diagnose import ColumnGap, Diagnosis, diagnose
from fairness.audit.diagnosis.regrouping import (
    OUTSIDE,
    bands_for,
    by_segment,
    regrouped,
    segment_of,
)
from fairness.audit.diagnosis.search import Where
from fairness.audit.diagnosis.segments import Segment
from fairness.errors import InputError
from fairness.io.roles import Band, Roles
from fairness.metrics.curves import MAX_GROUPS
from fairness.metrics.measures import MEASURES
from fairness.render.diagnosis import (
    EARLIER,
    NO_EXCUSE,
    cautions,
    chart_note,
    column_sentence,
    columns_table,
    headline,
    rows_sentence,
    segment_name,
    segment_sentence,
    segments_sentence,
    segments_title,
    share_text,
    table_note,
    uncompared,
    unexamined,
)
from fairness.render.figures.chart import PLOTLY_CONFIG
from fairness.render.figures.diagnosis import columns_figure, values_figure
from fairness.render.palette import MOST_GROUPS
from fairness.runtime import cached
from fairness.wording import Wording, listing

_TITLE = "What does the gap go with?"


@dataclass(frozen=True)
class Actions:
    """What the page's buttons do: regroup the data, or adjust the score on a column.

    ``features`` are those of the trained model, if any. ``chosen`` are the columns that have been
    picked to adjust on, and ``is_adjusted`` says whether their scorecard is in use.
    """

    features: tuple[str, ...] | None
    can_adjust: bool
    chosen: tuple[str, ...] = ()
    is_adjusted: bool = False

    @classmethod
    def on(cls, audit: Audit) -> Self:
        if (analysis := audit.analysis) is None:
            return cls(None, can_adjust=False)
        model, settings = analysis.scored.scores.model, analysis.settings
        is_adjusted = settings.is_solved and settings.goal.method == "adjusted"
        taken = settings.inputs.roles.columns
        chosen = tuple(name for name in settings.goal.adjust if name not in taken)
        return cls(model.features if model else None, True, chosen, is_adjusted)

    def group_by_column(self, name: str, bands: tuple[Band, ...]) -> None:
        self._regroup(state.settings().inputs.roles.grouped_by([name], bands))

    def group_by_segment(self, where: Where, name: str) -> None:
        inputs = state.settings().inputs
        try:
            self._regroup(
                by_segment(inputs.roles, table_for(inputs.source, inputs.reading), where, name)
            )
        except InputError as error:
            state.refuse(str(error))

    def adjust_on(self, name: str) -> None:
        settings = state.settings()
        try:
            goal = replace(settings.goal, adjust=tuple(dict.fromkeys((*self.chosen, name))))
        except InputError as error:
            state.refuse(str(error))
        else:
            state.propose(replace(settings, goal=goal).solved_by("adjusted"))

    def _regroup(self, roles: Roles) -> None:
        state.choose_inputs(regrouped(state.settings().inputs, roles, self.features))


def draw_columns(diagnosis: Diagnosis, actions: Actions) -> None:
    if diagnosis.gap is None:
        return
    found = {each.column.name: each for each in diagnosis.columns}
    names = list(found)
    chosen = found.get(state.recall("diagnosed", ""), diagnosis.columns[0])
    with st.container(key="beside"):
        ranking, detail = st.columns(2, gap="large")
    with ranking:
        _draw_ranking(diagnosis, names, chosen)
        st.caption(plain(" ".join([chart_note(diagnosis), *uncompared(diagnosis)])))
        st.markdown(NO_EXCUSE)
    with detail:
        st.selectbox("Column", names, **mirror("diagnosed", chosen.column.name, _choose))
        _draw_column(diagnosis, chosen, actions)
    fold("Every column’s figures", "diagnosed-all", partial(_draw_figures, diagnosis))


def _draw_figures(diagnosis: Diagnosis) -> None:
    show_table(columns_table(diagnosis))
    st.caption(plain(table_note(diagnosis, len(diagnosis.columns))))


def _draw_ranking(diagnosis: Diagnosis, names: list[str], chosen: ColumnGap) -> None:
    name = chosen.column.name
    st.markdown("**The gap among people with the same …** Click a column.")
    # Changing the key resets the chart's selection, so that the same row can be clicked again.
    key = f"ranking_{names.index(name)}_{state.visit().epoch}"
    st.plotly_chart(
        cached(chosen, "ranking", None, partial(columns_figure, diagnosis, name), keep=1),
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
        if actions.is_adjusted and column.name in actions.chosen:
            st.page_link("app.py", label="See the adjustments", icon=":material/tune:")
        elif actions.can_adjust:
            st.button(
                "Adjust the score on it",
                icon=":material/tune:",
                help=plain(f"Along with {listing(actions.chosen)}.") if actions.chosen else None,
                on_click=actions.adjust_on,
                args=(column.name,),
            )
    draw_values = partial(values_figure, diagnosis, column)
    if figure := cached(found, "values", None, draw_values, keep=1):
        show_chart(figure)
    has_more = len(diagnosis.dataset.groups) > MOST_GROUPS
    largest = f" and the {MOST_GROUPS} largest groups" if has_more else ""
    st.caption(f"The commonest values{largest}, with 95% ranges. A rate needs {FEWEST} people.")


def _choose(name: str) -> None:
    state.keep("diagnosed", name)


def _choose_clicked(key: str, names: list[str]) -> None:
    for point in st.session_state[key]["selection"]["points"][:1]:
        if point["y"]:  # the first row is everyone
            _choose(names[point["y"] - 1])


def draw_segments(diagnosis: Diagnosis, actions: Actions) -> None:
    wording = diagnosis.dataset.wording
    st.header(plain(f"{segments_title(diagnosis)}?"), anchor=False)
    if name := segment_of(state.settings().inputs.roles):
        grouped = f"On every page, the groups are now “{name}” and “{OUTSIDE}”."
        st.success(plain(grouped), icon=":material/workspaces:")
    st.markdown(plain(segments_sentence(diagnosis)))
    _draw_cards(diagnosis.segments, wording, actions, "segments")
    if diagnosis.earlier:
        st.markdown(f"**Did the policy help?** {EARLIER}")
        _draw_cards(diagnosis.earlier, wording, actions, "earlier")


def _draw_cards(segments: Sequence[Segment], wording: Wording, actions: Actions, key: str) -> None:
    with st.container(key=f"cards-{key}"):
        for at, segment in enumerate(segments):
            with st.container(border=True, height="stretch"):
                st.html(_card(segment, wording))
                st.button(
                    "Group by this segment",
                    key=f"{key}-{at}",
                    icon=":material/workspaces:",
                    type="tertiary",
                    on_click=actions.group_by_segment,
                    args=(segment.where, segment_name(segment)),
                )


def _card(segment: Segment, wording: Wording) -> str:
    rates = {
        "These people": segment.rate,
        "… at today’s cutoff": segment.today,
        "The rest": segment.others,
    }
    bars = "".join(
        f'<span>{label}</span><i style="--share: {rate:.3f}"></i><b>{escape(share_text(rate))}</b>'
        for label, rate in rates.items()
        if rate is not None
    )
    return (
        f'<div class="eo-segment"><small>{escape(MEASURES[segment.mistake].heading(wording))}'
        f"</small><h3>{escape(segment_name(segment))}</h3>"
        f'<div class="eo-bars" aria-hidden="true">{bars}</div>'
        f"<p>{escape(segment_sentence(segment, wording))}</p></div>"
    )


def draw() -> None:
    st.html(Path(__file__).with_name("diagnose.css"))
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
        st.caption(plain(rows_sentence(diagnosis, audit)))
        show_findings(cautions(audit))
        draw_columns(diagnosis, actions)
        draw_segments(diagnosis, actions)
    if note := unexamined(diagnosis):
        st.caption(plain(note))
