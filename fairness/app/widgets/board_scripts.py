"""Serving the board's scripts and Plotly from the installed packages, and mounting their host.

This module imports nothing slow, so that a fresh server can set the browser to work at once.
"""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

import plotly
import plotly.graph_objects as go
import streamlit as st
from streamlit.components.v1 import declare_component

from fairness.board.bundle import ENTRY

_PLOTLY = Path(plotly.__file__).with_name("package_data") / "plotly.min.js"
# Set in the session once a board has been sent, whose scripts the browser then has.
_IS_LOADED = "board_is_loaded"
_HOST_SCRIPT = Path(__file__).with_name("board_host.js").read_text(encoding="utf-8")
_HOST_STYLE = Path(__file__).with_name("board_host.css").read_text(encoding="utf-8")


def mount(key: str, data: dict[str, Any], **callbacks: Any) -> None:
    host = st.components.v2.component(
        "drag", js=_HOST_SCRIPT, css=_HOST_STYLE, isolate_styles=False
    )
    if "layout" in data:
        st.session_state[_IS_LOADED] = True
    host(key=key, data={"main": served(ENTRY), "plotly": served(_PLOTLY), **data}, **callbacks)


def load_scripts() -> None:
    """Have the browser load Plotly and the board, which takes it a second, and show nothing."""
    st.html("<style>div:has(> .st-key-board_scripts) { display: none }</style>")
    with st.container(key="board_scripts"):
        if _IS_LOADED not in st.session_state:
            st.plotly_chart(go.Figure(layout={"template": {}}), key="plotly_loader")
            # One text, since Streamlit would load pandas to see whether a list is a table.
            files = " ".join(sorted(file.name for file in ENTRY.parent.iterdir()))
            mount("board_loader", {"files": files})


def served(script: Path) -> str:
    """The address of a script, whose folder is declared as a component that is never mounted."""
    folder = declare_component(_version(script.parent), path=script.parent)
    return f"component/{folder.name}/{script.name}"


@cache
def _version(folder: Path) -> str:
    """A name that changes with the files, so that no browser runs an old copy after an upgrade."""
    files = [(str(file), file.stat().st_mtime_ns) for file in sorted(folder.iterdir())]
    return hashlib.sha256(repr(files).encode()).hexdigest()[:12]
