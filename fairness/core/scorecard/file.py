"""A scorecard as JSON values, for a policy file or a link.

The JSON has scores in their own units and adjustments in log-odds. A ``Scorecard`` negates the
scores where lower means positive, and holds its adjustments as whole points.
"""

from typing import TYPE_CHECKING, Any

from fairness.core.scorecard.bins import Bins
from fairness.core.scorecard.scale import Scale
from fairness.core.scorecard.table import POINTS_PER_UNIT, Adjustments, Scorecard
from fairness.errors import InputError

if TYPE_CHECKING:
    from fairness.core import policy_schema as schema


def write_scorecard(scorecard: Scorecard, lower: bool) -> dict[str, Any]:
    knots = [[negate_if(lower, score), float(odds)] for score, odds in scorecard.scale.knots]
    return {"log_odds": knots, "columns": list(map(_write_column, scorecard.columns))}


def read_scorecard(file: "schema.Scorecard", lower: bool) -> Scorecard:
    if lower and not file.log_odds:
        raise InputError("A score that is positive when lower needs its log-odds.")
    scale = Scale(tuple((negate_if(lower, score), odds) for score, odds in file.log_odds))
    return Scorecard(scale, tuple(_read_column(column.model_dump()) for column in file.columns))


def negate_if(negated: bool, score: float) -> float:
    """The score or its negative. Adding 0 turns -0.0 into 0.0."""
    return float(-score if negated else score) + 0.0


def _write_column(adjustments: Adjustments) -> dict[str, Any]:
    bins, amounts = adjustments.bins, [each / POINTS_PER_UNIT for each in adjustments.points]
    if bins.edges:
        return {"name": bins.column, "edges": list(map(float, bins.edges)), "adjustments": amounts}
    return {"name": bins.column, "values": dict(zip(bins.values, amounts, strict=True))}


def _read_column(column: dict[str, Any]) -> Adjustments:
    name, values = column["name"], column.get("values", {})
    amounts = column.get("adjustments", list(values.values()))
    points = tuple(round(amount * POINTS_PER_UNIT) for amount in amounts)
    if [each / POINTS_PER_UNIT for each in points] != amounts:
        raise InputError(f"The adjustments for {name!r} must be whole tenths, such as 0.3.")
    return Adjustments(Bins(name, tuple(column.get("edges", ())), tuple(values)), points)
