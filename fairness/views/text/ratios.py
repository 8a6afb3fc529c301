"""Impact ratios as people read them."""

from fairness.core.evidence.intervals import Interval
from fairness.core.evidence.ratios import FOUR_FIFTHS


def ratio_text(ratio: float, minimum: float | None = None) -> str:
    """Two decimals, or as many as it takes not to seem to reach a limit that it misses.

    >>> ratio_text(5 / 9), ratio_text(0.7996), ratio_text(0.8), ratio_text(0.8951, 0.9)
    ('0.56', '0.7996', '0.80', '0.895')
    """
    ratio, marks = round(ratio, 9), (FOUR_FIFTHS, minimum or FOUR_FIFTHS)
    true_to = (d for d in range(2, 10) if all((round(ratio, d) < m) == (ratio < m) for m in marks))
    return f"{ratio:,.{next(true_to)}f}".replace("inf", "∞")


def ratio_range(interval: Interval, minimum: float | None = None) -> str:
    return " to ".join(ratio_text(end, minimum) for end in interval)


def ratio_cell(ratio: float, minimum: float | None = None) -> str:
    return ratio_text(ratio, minimum) + " *" * (round(ratio, 9) < FOUR_FIFTHS)
