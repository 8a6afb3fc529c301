"""The draggable board, as a Streamlit component."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import plotly
import streamlit as st
from streamlit.components.v1 import declare_component

from fairness.board.board import USUAL_ELEMENTS, Board, Element, Move
from fairness.board.bundle import ENTRY
from fairness.board.chart_data import chart_data
from fairness.board.edits import Exchange
from fairness.findings import Finding
from fairness.metrics.evaluation import Evaluation
from fairness.policy.policy import Policy
from fairness.render.price import Price

_PLOTLY = Path(plotly.__file__).with_name("package_data") / "plotly.min.js"
_mount = st.components.v2.component(
    "drag",
    js=Path(__file__).with_name("board_host.js").read_text(encoding="utf-8"),
    css=Path(__file__).with_name("board_host.css").read_text(encoding="utf-8"),
    isolate_styles=False,
)

# A CSS height that fills the window below whatever is above the chart.
REST_OF_WINDOW = "clamp(28rem, 100dvh - var(--eo-top, 9rem) - 0.8rem, 58rem)"


def mount(key: str, data: dict[str, Any], **callbacks: Any) -> None:
    _mount(key=key, data={"main": served(ENTRY), "plotly": served(_PLOTLY), **data}, **callbacks)


def load_scripts() -> None:
    """Have the browser load Plotly and the board, which takes it a second, and show nothing."""
    st.html("<style>.st-key-board_scripts { display: none }</style>")
    mount("board_scripts", {})


def served(script: Path) -> str:
    """The address of a script, whose folder is declared as a component that is never mounted."""
    folder = declare_component(_version(script.parent), path=script.parent)
    return f"component/{folder.name}/{script.name}"


@cache
def _version(folder: Path) -> str:
    """A name that changes with the files, so that no browser runs an old copy after an upgrade."""
    files = [(str(file), file.stat().st_mtime_ns) for file in sorted(folder.iterdir())]
    return hashlib.sha256(repr(files).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class ExtraPanel:
    """A further panel: a module whose default export is a ``Panel`` (web/types.js), and its data.

    The script's whole folder is served, so it should hold nothing but files for the browser.
    """

    script: Path
    data: Any = None


def drag_chart(
    board: Board,
    policy: Policy,
    *,
    key: str,
    on_change: Callable[[Policy], None],
    move: Move = "each",
    show: Collection[Element] = USUAL_ELEMENTS,
    extras: Sequence[ExtraPanel] = (),
    held_out: Evaluation | None = None,
    findings: Iterable[Finding] = (),
    price: Price | None = None,
    height: str = "32rem",
) -> None:
    """Show a policy for dragging. The caller keeps it: ``on_change`` is handed each new one.

    Any other policy passed in, such as a preset's, overrides whatever is being dragged.
    """
    with st.spinner("Finding where the curves cross…"):
        chart = chart_data(board)
    exchange: Exchange = st.session_state.setdefault(f"{key}_exchange", Exchange())

    def on_commit() -> None:
        commit = st.session_state[key].get("commit")
        if commit and (edited := exchange.receive(commit, board.curves, chart)):
            on_change(edited)

    scripts = [served(extra.script) for extra in extras]
    data = {
        "key": key,
        "layout": {"show": sorted(show), "scripts": scripts, "height": height},
        "extras": [extra.data for extra in extras],
        **exchange.data(board, policy, move, held_out, findings, price),
    }
    mount(key, data, on_commit_change=on_commit)


def live_heading(key: str) -> None:
    """The page's heading: the headline of the chart with this key, which may be drawn later."""
    mount(f"{key}_heading", {"key": key})
