"""A lesson's challenge: bounds on live figures, set slightly looser than a known answer."""

import math
from dataclasses import dataclass
from typing import Literal

from fairness.policy.policy import Policy

# Bounds are whole people, whole percentages or half points.
_STEPS = {"people": 1, "percent": 100, "points": 200}


@dataclass(frozen=True)
class LiveFigure:
    """A measure that the browser recomputes during a drag, by its ``name`` in web/measures.js.

    ``group`` is the index of one group, or None for everyone. The value is divided by ``whole``.
    """

    name: str
    label: str
    unit: Literal["percent", "points", "people"] = "percent"
    group: int | None = None
    whole: float = 1.0


ACCURACY = LiveFigure("accuracy", "Accuracy")
GAP = LiveFigure("gap", "Gap", "points")


@dataclass(frozen=True)
class Check:
    """The range that a measure must be in, and that range in words."""

    measure: LiveFigure
    low: float | None
    high: float | None
    aim: str


@dataclass(frozen=True)
class Challenge:
    """What to do, the checks that must all hold at once, and a policy for which they do."""

    task: str
    checks: tuple[Check, ...]
    answer: Policy


def at_least(measure: LiveFigure, value: float) -> Check:
    """A lower bound, rounded down to a number that is easy to read.

    >>> at_least(ACCURACY, 0.8062).aim
    '≥ 80%'
    """
    steps = _STEPS[measure.unit]
    bound = math.floor(round(value * steps, 9)) / steps
    return Check(measure, bound, None, ("" if bound == 1 else "≥ ") + _format_bound(measure, bound))


def at_most(measure: LiveFigure, value: float) -> Check:
    """An upper bound, rounded up to a number that is easy to read.

    >>> at_most(GAP, 0.012).aim, at_most(GAP, 0).aim
    ('≤ 1.5', '0')
    """
    steps = _STEPS[measure.unit]
    bound = math.ceil(round(value * steps, 9)) / steps
    return Check(measure, None, bound, ("≤ " if bound else "") + _format_bound(measure, bound))


def _format_bound(measure: LiveFigure, bound: float) -> str:
    shown = bound if measure.unit == "people" else 100 * bound
    return f"{shown:g}{'%' if measure.unit == 'percent' else ''}"
