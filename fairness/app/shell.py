"""The frame around every page: its title, style and sidebar, and the one place errors land."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import plotly.graph_objects as go
import streamlit as st

from fairness.app.session import state
from fairness.app.session.tab import resume_visit
from fairness.app.sidebar import PAGES, draw_sidebar
from fairness.app.widgets.errors import show_error
from fairness.app.widgets.links import follow_link
from fairness.app.widgets.mirror import take_edits
from fairness.app.widgets.presentation import is_presenting, presentation_mode
from fairness.app.widgets.text import plain
from fairness.errors import InputError
from fairness.render.figures.chart import PLOTLY_CONFIG
from fairness.runtime import set_libraries_aside

_HERE = Path(__file__).parent
_TYPED_SCRIPT = (_HERE / "widgets" / "typed.js").read_text(encoding="utf-8")
# Presentation mode enlarges a chart's text by CSS. Its height is in pixels, and is scaled by this.
_PRESENTATION_SCALE = 1.5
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
        _send_typed_values()
    set_libraries_aside()
    # Clear the notice only at the end, since an interrupted run may never have shown it.
    if state.visit().notice == message:
        state.visit().notice = None


def _send_typed_values() -> None:
    """Have the browser send what was typed without Enter, which Streamlit sends late or never.

    It must be drawn last: a click on a download first reruns the page, and goes ahead once the
    rerun reaches this component.
    """
    mount = st.components.v2.component("typed", js=_TYPED_SCRIPT)
    ready = st.session_state.get("typed", {}).get("download")
    mount(key="typed", data={"ready": ready}, on_download_change=lambda: None)


def heading(title: str, answer: str) -> None:
    """A page's heading, and its answer in one plain sentence."""
    with st.container(key="heading", gap=None):
        st.title(title, anchor=False)
        st.markdown(plain(answer))


def show_chart(figure: go.Figure) -> None:
    if is_presenting():
        figure.update_layout(height=_PRESENTATION_SCALE * figure.layout.height)
    st.plotly_chart(figure, config=PLOTLY_CONFIG)
