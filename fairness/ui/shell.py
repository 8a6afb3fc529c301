"""The frame around every page: its title, style and sidebar, and the one place errors land."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import plotly.graph_objects as go
import streamlit as st

from fairness.core.garbage import set_libraries_aside
from fairness.errors import InputError
from fairness.ui.session import state
from fairness.ui.session.tab import resume_visit
from fairness.ui.sidebar import PAGES, draw_sidebar
from fairness.ui.widgets.errors import show_error
from fairness.ui.widgets.links import follow_link
from fairness.ui.widgets.mirror import take_edits
from fairness.ui.widgets.presentation import is_presenting, presentation_mode
from fairness.ui.widgets.text import plain
from fairness.ui.widgets.typed import keep_typed_values
from fairness.views.figures.chart import PLOTLY_CONFIG

_HERE = Path(__file__).parent
# A chart's type grows with a projector's, but its height is in pixels.
_PROJECTED = 1.5
_HIDE_SCRIPTS = "<style>div:has(> .st-key-scripts) { display: none }</style>"


@contextmanager
def page(title: str, *, data_pickers: bool = True) -> Iterator[None]:
    """Frame a page. Each page calls this itself, since a deep link skips ``app.py``."""
    st.set_page_config(
        f"{title} · Even Odds", str(_HERE / "icon.svg"), layout="wide", initial_sidebar_state=232
    )
    st.html(_HERE / "shell.css")
    st.html(_HIDE_SCRIPTS)
    scripts = st.container(key="scripts")
    with scripts:
        is_opened = resume_visit()
    take_edits()
    follow_link(again=is_opened)
    presentation_mode()
    draw_sidebar(data_pickers=data_pickers)
    notice = st.empty()
    if message := state.visit().notice:
        notice.error(plain(message), icon=":material/error:")
    try:
        yield
    except state.Lacking as lacking:
        heading(title, str(lacking))
        with st.container(horizontal=True):
            st.page_link(
                "pages/Review.py", label="Review who was selected", icon=PAGES["Review"][1]
            )
            st.page_link("pages/Data.py", label="Choose columns", icon=PAGES["Data"][1])
    except InputError as error:
        show_error(error)
    with scripts:
        keep_typed_values()
    set_libraries_aside()
    # Only now, since a run that was cut short may have shown nothing.
    if state.visit().notice == message:
        state.visit().notice = None


def heading(title: str, answer: str) -> None:
    """A page's heading, and its answer in one plain sentence."""
    with st.container(key="heading", gap=None):
        st.title(title, anchor=False)
        st.markdown(plain(answer))


def show_chart(figure: go.Figure) -> None:
    if is_presenting():
        figure.update_layout(height=_PROJECTED * figure.layout.height)
    st.plotly_chart(figure, config=PLOTLY_CONFIG)
