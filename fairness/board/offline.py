"""What web/offline.js needs to answer edits with no Python behind it."""

import json
from collections.abc import Iterable
from typing import Any

from fairness.board.board import Board, Move
from fairness.board.chart_data import chart_data
from fairness.board.policy_state import rules, useful_limits
from fairness.core.curves.crossings import crossing_policy
from fairness.core.curves.reach import policy_at
from fairness.core.policy import Policy


def prepared(board: Board, points: Iterable[tuple[float, float]] = ()) -> dict[str, Any]:
    """A chart in full detail, with the rules for its crossings and for these shared points.

    That detail gives away individuals. For a user's data, see coarse.py.
    """
    chart, curves = chart_data(board), board.curves
    return {
        "id": chart.id,
        "chart": json.loads(chart.json),
        "useful": useful_limits(board),
        "crossings": [rules(board, crossing_policy(curves, each)) for each in chart.crossings],
        "points": [{"at": at, "rules": rules(board, policy_at(curves, *at))} for at in points],
    }


def position(board: Board, policy: Policy, move: Move) -> dict[str, Any]:
    """A policy as the board shows it."""
    return {
        "move": move,
        "rules": rules(board, policy),
        "together": not policy.uses_group,
    }
