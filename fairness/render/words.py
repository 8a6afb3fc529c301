"""Numbers and names as people read them. Everything here is plain text, not yet escaped."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Protocol

from fairness.metrics.measures import MEASURES
from fairness.policy.goal import Criterion
from fairness.policy.levels import Order, word_at
from fairness.wording import Wording
from fairness.wording import listed as listed

UNDEFINED = "n/a"
# Nobody can count a longer row of nines.
_NEARLY_ONE = 0.999999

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


def number(value: float, digits: int = 0, *, signed: bool = False) -> str:
    """A count of people, or with ``digits`` any amount. Zero has no sign.

    >>> number(12345.4), number(7, signed=True), number(-0.2, signed=True)
    ('12,345', '+7', '0')
    """
    shown = round(value, digits) + 0.0
    return f"{shown:{'+' if signed and shown else ''},.{digits}f}".replace("-", "−")


def cutoffs(
    values: Sequence[float], *, lower_is_positive: bool = False, order: Order = ()
) -> list[str]:
    """Finite cutoffs in the user's own units, each told apart from the others and from 1.

    >>> cutoffs([0.71534, 0.5]), cutoffs([0.50012, 0.50031])
    (['0.715', '0.5'], ['0.5001', '0.5003'])
    >>> cutoffs([0.999991, 0.57354])
    ['0.99999', '0.574']
    >>> cutoffs([0.999999999999997, 0.57354])
    ['just under 1', '0.574']
    >>> cutoffs([-650.5], lower_is_positive=True)
    ['650.5']
    """
    if order:
        return [word_at(order, value, lower_is_positive=lower_is_positive) for value in values]
    own = [(-value if lower_is_positive else value) + 0.0 for value in values]
    largest = max(map(abs, own), default=0)
    least_digits = 3 if largest < 10 else math.floor(math.log10(largest)) + 3
    shown: dict[float, str] = {1.0: "1"}
    unclear = set(own) - {1.0}
    for digits in range(min(least_digits, 17), 18):
        shown |= {value: f"{value:.{digits}g}" for value in unclear}
        uses = Counter(shown.values())
        unclear = {value for value, text in shown.items() if uses[text] > 1}
    if len(nearly_one := [value for value in shown if _NEARLY_ONE < value < 1]) == 1:
        shown[nearly_one[0]] = "just under 1"
    return [shown[value].replace("-", "−") for value in own]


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
