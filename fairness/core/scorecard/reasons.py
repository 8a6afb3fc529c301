"""Explain decisions made on an adjusted score, naming the largest adjustments."""

import math
from functools import cache, partial

import numpy as np

from fairness.core.decisions import Decisions
from fairness.core.precision import shortened
from fairness.core.rules import Rules
from fairness.core.scorecard.bins import UNLISTED
from fairness.core.scorecard.table import POINTS_PER_UNIT, Scorecard

MOST_NAMED = 3


def signed(points: int) -> str:
    """Format points as the signed log-odds that they add.

    >>> signed(3), signed(-20), signed(0)
    ('+0.3', '−2.0', '0')
    """
    return f"{points / POINTS_PER_UNIT:+.1f}".replace("-", "−") if points else "0"


def adjusted_reasons(policy: Rules, decisions: Decisions) -> list[str]:
    """A reason for each row; an empty one where there is no score."""
    scorecard, cutoff, order = policy.scorecard, policy.adjusted_cutoff, policy.score_order
    assert scorecard is not None
    adjusted = decisions.transformed
    bins = np.reshape(decisions.bins, (len(decisions.bins), len(adjusted))).T.tolist()
    about = cache(partial(_adjustments, scorecard))

    def reason(score: float, total: float, own: list[int]) -> str:
        points, detail = about(tuple(own))
        start = f"Score {order[int(score)] if order else f'{score:.6g}'}"
        odds = f"log-odds {total - points / POINTS_PER_UNIT:z.3f}"
        change = f"adjusted by {signed(points)} to {total:z.3f}" if points else "not adjusted"
        side, outcome = ("at or above", "") if total >= cutoff else ("below", "not ")
        said = f"{start} ({odds}), {change}, is {side} the cutoff of {cutoff:.15g}"
        return f"{said}: {outcome}selected.{detail}"

    rows = zip(shortened(decisions.score).tolist(), adjusted.tolist(), bins, strict=True)
    return ["" if math.isnan(row[1]) else reason(*row) for row in rows]


def _adjustments(scorecard: Scorecard, bins: tuple[int, ...]) -> tuple[int, str]:
    """One person's total of points, and the sentences on where they come from."""
    counted, unlisted = [], []
    for each, code in zip(scorecard.columns, bins, strict=True):
        if code == UNLISTED:
            unlisted.append(each.bins.column)
        elif points := each.points[code]:
            counted.append((points, f"{each.bins.column} {each.bins.labels[code]}"))
    counted.sort(key=lambda pair: -abs(pair[0]))
    named = ", ".join(f"{what} ({signed(points)})" for points, what in counted[:MOST_NAMED])
    detail = f" Counted most: {named}." if named else ""
    detail += f" Missing or not listed: {', '.join(unlisted)}." if unlisted else ""
    return sum(points for points, _ in counted), detail
