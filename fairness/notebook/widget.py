"""anywidget as a host of the board: what is dragged comes back to Python."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import anywidget
import traitlets
from plotly.offline import get_plotlyjs

from fairness.audit.analysis import Analysis, analyse
from fairness.board.board import Board, notices
from fairness.board.bundle import board_module
from fairness.board.chart_data import chart_data
from fairness.board.edits import Exchange
from fairness.policy.policy import Policy
from fairness.render import words
from fairness.render.price import price_of

_HERE = Path(__file__).parent


class BoardWidget(anywidget.AnyWidget):
    """The draggable chart. ``policy`` follows each drag, and can be watched with ``observe``."""

    _esm = board_module(_HERE / "widget.js")
    _css = (_HERE / "widget.css").read_text(encoding="utf-8")
    # Synced traits rather than messages, so that a view that is opened later gets them too.
    _plotly = traitlets.Unicode().tag(sync=True)
    _chart = traitlets.Unicode().tag(sync=True)
    _caption = traitlets.Unicode().tag(sync=True)
    _data = traitlets.Dict().tag(sync=True)

    policy = traitlets.Instance(Policy, read_only=True)

    def __init__(self, analysis: Analysis) -> None:
        self._analysis, self._exchange = analysis, Exchange()
        self._board = Board.of(analysis.scored, analysis.settings.goal, analysis.chosen.policy)
        self.set_trait("policy", analysis.chosen.policy)
        super().__init__(
            _plotly=get_plotlyjs(),
            _chart=_chart_json(self._board, analysis),
            _caption=_caption(analysis),
            _data=self._data_for(analysis),
        )
        self.on_msg(lambda widget, commit, buffers: self._receive(commit))

    def __repr__(self) -> str:
        return "<The draggable chart. It shows in a notebook that can run widgets.>"

    def _receive(self, commit: Mapping[str, Any]) -> None:
        first, board = self._analysis, self._board
        if edited := self._exchange.receive(commit, board.curves, chart_data(board)):
            analysis = analyse(replace(first.settings, choice=edited), first.scored)
            self._data = self._data_for(analysis)
            self.set_trait("policy", analysis.chosen.policy)

    def _data_for(self, analysis: Analysis) -> dict[str, Any]:
        policy, price = analysis.chosen.policy, price_of(analysis)
        shown = notices(analysis.findings, price)
        data = self._exchange.data(
            self._board, policy, self._board.default_move, None, shown, price
        )
        show = sorted({*self._board.elements, "headline"})
        layout = {"show": show, "scripts": [], "height": "30rem"}
        return data | {"chart": None, "layout": layout, "extras": []}


def _chart_json(board: Board, analysis: Analysis) -> str:
    """The chart's data, without the baseline's figures if the analysis has no baseline."""
    chart = json.loads(chart_data(board).json)
    if not analysis.has_today:
        chart["today"] = dict.fromkeys(chart["today"]) | {"cutoff": chart["today"]["cutoff"]}
    return json.dumps(chart, separators=(",", ":"))


def _caption(analysis: Analysis) -> str:
    people = words.number(analysis.scored.curves.people)
    rows = "of the tuning rows" if analysis.scored.tuning else "of the audit"
    return f"The chart counts the {people} people {rows}. Its .policy in Python follows each drag."
