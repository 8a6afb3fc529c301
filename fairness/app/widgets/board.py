"""The draggable board, as a Streamlit component."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import streamlit as st

from fairness.app.widgets.board_scripts import mount, served
from fairness.board.board import USUAL_ELEMENTS, Board, Element, Move
from fairness.board.chart_data import chart_data
from fairness.board.edits import Exchange
from fairness.findings import Finding
from fairness.metrics.evaluation import Evaluation
from fairness.policy.policy import Policy
from fairness.render.price import Price

# A CSS height that fills the window below whatever is above the chart.
REST_OF_WINDOW = "clamp(28rem, 100dvh - var(--eo-top, 9rem) - 0.8rem, 58rem)"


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
