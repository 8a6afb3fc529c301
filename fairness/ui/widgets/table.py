"""Tables on a page: real HTML, so that screen readers can read them and text stays text."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd
import streamlit as st

from fairness.views.tables.html import table_html

_ROW_BUTTONS = Path(__file__).with_name("row_buttons.js").read_text(encoding="utf-8")


def show_table(frame: pd.DataFrame) -> None:
    """A frame of text, its index as row headings."""
    st.html(_scrolling(frame))


def pick_row(
    frame: pd.DataFrame,
    *,
    key: str,
    current: int | None,
    on_pick: Callable[[str], None],
) -> None:
    """A table with a button that puts each row to use. ``on_pick`` is given that row's name."""
    component = st.components.v2.component("row_buttons", js=_ROW_BUTTONS, isolate_styles=False)
    component(
        key=key,
        data={"html": _scrolling(frame), "current": current, "names": list(frame.index)},
        on_pick_change=lambda: on_pick(st.session_state[key]["pick"]["name"]),
    )


def _scrolling(frame: pd.DataFrame) -> str:
    return f'<div class="eo-scroll" tabindex="0">{table_html(frame)}</div>'
