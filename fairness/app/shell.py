"""The frame around every page: its title, style and sidebar, and the one place errors land."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import plotly.graph_objects as go
import streamlit as st

from fairness.app.session import state
from fairness.app.session.tab import resume_visit, take_link
from fairness.app.sidebar import PAGES, draw_sidebar
from fairness.app.widgets.errors import show_error
from fairness.app.widgets.links import follow_link
from fairness.app.widgets.mirror import refusals, retire_undrawn, take_edits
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
        resume_visit()
    take_edits()
    state.visit().page = title
    follow_link(is_due=take_link())
    state.end_step()
    presentation_mode()
    draw_sidebar(data_pickers=data_pickers)
    notice = st.empty()
    shown = state.visit().notice
    refused = (f"{why} What you typed has not been used." for why in refusals())
    if message := " ".join(filter(None, [shown, *refused])):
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
        _send_typed_values(may_download=not message)
    set_libraries_aside()
    # Messages are cleared only at the end, since an interrupted run may never have shown them.
    visit = state.visit()
    if visit.aside:
        st.toast(
            plain(visit.aside), duration="long" if visit.past and not visit.undone else "short"
        )
    visit.aside = None
    if visit.notice == shown:
        visit.notice = None
    retire_undrawn()
    state.end_step()


def _send_typed_values(*, may_download: bool) -> None:
    """Have the browser send what was typed without Enter, which Streamlit sends late or never.

    It must be drawn last: a click on a download first reruns the page, and goes ahead once the
    rerun reaches this component, unless something that was typed has been refused.
    """
    mount = st.components.v2.component("typed", js=_TYPED_SCRIPT)
    ready = st.session_state.get("typed", {}).get("download")
    mount(
        key="typed",
        data={"ready": ready, "isRefused": not may_download},
        on_download_change=lambda: None,
    )


def heading(title: str, answer: str) -> None:
    """A page's heading, and its answer in one plain sentence."""
    with st.container(key="heading", gap=None):
        st.title(title, anchor=False)
        st.markdown(plain(answer))


def show_chart(figure: go.Figure) -> None:
    if is_presenting():
        figure = go.Figure(figure).update_layout(height=_PRESENTATION_SCALE * figure.layout.height)
    st.plotly_chart(figure, config=PLOTLY_CONFIG)
