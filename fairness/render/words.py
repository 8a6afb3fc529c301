"""Numbers and names as people read them. Everything here is plain text, not yet escaped."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from fairness.arrays import Floats
from fairness.metrics.intervals import Interval
from fairness.metrics.measures import MEASURES
from fairness.policy.goal import Criterion
from fairness.policy.levels import Order, word_at
from fairness.policy.precision import in_full, rounded_down, shortened
from fairness.wording import Wording
from fairness.wording import listed as listed

UNDEFINED = "n/a"

CRITERION_LABELS: dict[Criterion, str] = {
    "equalized-odds": "Equalized odds",
    "equal-opportunity": "Equal opportunity",
    "predictive-equality": "Predictive equality",
    "demographic-parity": "Demographic parity",
    "none": "No constraint",
}


class Measured(Protocol):
    def rate(self, measure: str) -> float | None: ...


def figure(measured: Measured, measure: str) -> str:
    """A measure of a group, a policy or a crossing, in its own unit."""
    value, unit = measured.rate(measure), MEASURES[measure].unit
    if unit == "amount":
        return f"{value:#.4g}"
    if unit == "percent or nobody" and not value:
        return "nobody"
    return points(value) if unit == "points" else percent(value)


def figures(measured: Measured, *measures: str, wording: Wording) -> dict[str, str]:
    """A row of a table: each measure under its label."""
    return {MEASURES[measure].heading(wording): figure(measured, measure) for measure in measures}


def percent(share: float | None, digits: int = 1) -> str:
    """A share as a percentage, which never rounds some to none or most to all.

    >>> percent(0.8462), percent(0.0002), percent(0.997, 0), percent(None)
    ('84.6%', '<0.1%', '>99%', 'n/a')
    """
    if share is None:
        return UNDEFINED
    value, unit = round(100 * share, 9) + 0.0, 10.0**-digits
    if value > 0 and round(value, digits) == 0:
        return f"<{unit:.{digits}f}%"
    if value < 100 and round(value, digits) == 100:
        return f">{100 - unit:.{digits}f}%"
    return f"{value:.{digits}f}%"


def points(difference: float | None, *, signed: bool = False) -> str:
    """A difference of two shares.

    >>> points(0.083), points(-0.014, signed=True)
    ('8.3 points', '−1.4 points')
    """
    if difference is None:
        return UNDEFINED
    return f"{number(100 * difference, 1, signed=signed)} points"


def points_range(interval: Interval, margin: float = 0) -> str:
    """A difference's interval in points, with enough digits that no end seems 0 or the margin.

    >>> points_range((0, 0.083)), points_range((0.0002, 0.1004), margin=0.1)
    ('0 to 8.3', '0.02 to 10.04')
    """

    def shown(end: float) -> str:
        others = [mark for mark in (0, margin) if mark != end]
        apart = (d for d in range(1, 6) if all(round(100 * abs(end - m), d) for m in others))
        return number(100 * end, next(apart, 6)) if end else "0"

    return " to ".join(map(shown, interval))


def number(value: float, digits: int = 0, *, signed: bool = False) -> str:
    """A count of people, or with ``digits`` any amount. Zero has no sign.

    >>> number(12345.4), number(7, signed=True), number(-0.2, signed=True)
    ('12,345', '+7', '0')
    """
    shown = round(value, digits) + 0.0
    return f"{shown:{'+' if signed and shown else ''},.{digits}f}".replace("-", "−")


def cutoffs(
    values: Sequence[float],
    scores: Floats | None = None,
    *,
    lower_is_positive: bool = False,
    order: Order = (),
) -> list[str]:
    """Finite cutoffs in the user's own units, written so that they decide as the exact ones do.

    They are rounded only as far as ``scores``, the data's distinct and sorted ones, allow.

    >>> cutoffs([2 / 3]), cutoffs([2 / 3], np.array([1 / 3, 2 / 3]))
    (['0.6666666666666666'], ['0.6666'])
    >>> cutoffs([-2 / 3], np.array([-1, -2 / 3]), lower_is_positive=True)
    ['0.6667']
    """
    if order:
        return [word_at(order, value, lower_is_positive=lower_is_positive) for value in values]
    exact = np.array(values, dtype=float)
    shown = shortened(exact) if scores is None else rounded_down(exact, scores)
    return [in_full(-value if lower_is_positive else value) for value in shown]


def more_or_fewer(change: float, unchanged: str) -> str:
    """A change in a count of people.

    >>> more_or_fewer(1200.4, "same"), more_or_fewer(-3, "same"), more_or_fewer(0.2, "same")
    ('1,200 more', '3 fewer', 'same')
    """
    if round(change) == 0:
        return unchanged
    return f"{number(abs(change))} {'more' if change > 0 else 'fewer'}"


def printable(text: str) -> str:
    """Names come from the user's file, and must not reach a terminal as control codes."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)
