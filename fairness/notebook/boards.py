"""The draggable chart for a notebook: a widget where that is installed, else the file to send."""

from dataclasses import dataclass, field
from html import escape
from importlib.util import find_spec
from typing import TYPE_CHECKING, NoReturn

from fairness.audit.analysis import Analysis
from fairness.board.board import can_drag
from fairness.board.sendable import board_html
from fairness.errors import InputError

if TYPE_CHECKING:
    from fairness.notebook.widget import BoardWidget

_NEEDS_ANYWIDGET = (
    "Dragged cutoffs come back to Python only from a live board, which takes anywidget: run "
    "'pip install anywidget', restart Jupyter, and call board() again."
)


@dataclass(frozen=True)
class BoardPage:
    """The page that ``--board`` writes. It needs no kernel, and sends nothing back."""

    html: str = field(repr=False)

    @property
    def policy(self) -> NoReturn:
        raise AttributeError(_NEEDS_ANYWIDGET)

    def _repr_html_(self) -> str:
        return (
            '<iframe title="The draggable chart" sandbox="allow-scripts" '
            f'style="width: 100%; height: 46rem; border: 0" srcdoc="{escape(self.html)}"></iframe>'
        )


def notebook_board(analysis: Analysis, live: bool | None, title: str) -> "BoardWidget | BoardPage":
    why_not_live = None if find_spec("anywidget") else _NEEDS_ANYWIDGET
    if not can_drag(analysis.chosen.policy, analysis.dataset):
        why_not_live = (
            "A live board needs rows grouped as the policy groups them. Leave out group=."
        )
    if live and why_not_live:
        raise InputError(why_not_live)
    if live is False or why_not_live:
        return BoardPage(board_html(analysis, title=title))
    from fairness.notebook.widget import BoardWidget

    return BoardWidget(analysis)
