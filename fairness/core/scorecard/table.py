"""The scorecard: what is added to a score's log-odds for the bin that each column falls in."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from fairness.core.arrays import Codes, Floats
from fairness.core.finding import Finding
from fairness.core.scorecard.bins import UNLISTED, Bins
from fairness.core.scorecard.scale import PER_UNIT, TOP, Scale
from fairness.errors import InputError

# Adjustments are integer points, each a tenth of a log-odds, so their sum is exact everywhere.
POINTS_PER_UNIT = 10
TICKS_PER_POINT = PER_UNIT // POINTS_PER_UNIT
MOST_COLUMNS = 20

# If over this share of rows is in no bin, the column's spelling has probably changed.
_MANY_UNLISTED = 0.2


@dataclass(frozen=True)
class Adjustments:
    """One column's bins, and the points for each."""

    bins: Bins
    points: tuple[int, ...]

    def __post_init__(self) -> None:
        if not self.points or len(self.points) != len(self.bins):
            raise InputError(f"{self.bins.column!r} needs one adjustment for each of its bins.")

    def merged(self) -> "Adjustments":
        """The same, with neighbouring bands as one where their points are equal."""
        if not self.bins.edges:
            return self
        steps = np.flatnonzero(np.diff(self.points)).tolist()
        bins = Bins(self.bins.column, tuple(self.bins.edges[step] for step in steps))
        return Adjustments(bins, tuple(self.points[step] for step in (*steps, -1)))

    def of(self, codes: Codes) -> Codes:
        """The points of rows with these bin codes. ``UNLISTED`` (-1) picks the final 0."""
        return np.array([*self.points, 0], dtype=np.int16)[codes]


@dataclass(frozen=True)
class Scorecard:
    """A log-odds scale for the score, and the points that each column's bins add to it."""

    scale: Scale = field(default_factory=Scale)
    columns: tuple[Adjustments, ...] = ()

    def __post_init__(self) -> None:
        if len(set(self.names)) < len(self.names):
            raise InputError("The scorecard lists a column twice.")

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(each.bins.column for each in self.columns)

    @property
    def banded(self) -> tuple[str, ...]:
        return tuple(each.bins.column for each in self.columns if each.bins.edges)

    def codes(self, cells: Mapping[str, Any]) -> list[Codes]:
        """For each column, each row's bin."""
        return [each.bins.codes(cells[each.bins.column]) for each in self.columns]

    def adjusted(self, score: Floats, codes: list[Codes]) -> Floats:
        """The adjusted score of rows whose scores are higher when positive; NaN without a score."""
        ticks = self.scale.rungs(score)
        for each, bins in zip(self.columns, codes, strict=True):
            ticks += TICKS_PER_POINT * each.of(bins)
        return np.where(np.isfinite(score), ticks / PER_UNIT, np.nan)

    def unlisted(self, codes: list[Codes]) -> Counter[str]:
        """How many rows have, in each column, a value that the table does not list."""
        rows = (int(np.count_nonzero(bins == UNLISTED)) for bins in codes)
        return +Counter(dict(zip(self.names, rows, strict=True)))

    def least_scores(self, cutoff: float) -> dict[int, float]:
        """For each possible total of points, the lowest raw score that ``cutoff`` selects."""
        low, high = (sum(end(0, *each.points) for each in self.columns) for end in (min, max))
        beyond = 2 * TOP + TICKS_PER_POINT * (high - low)
        tick = math.ceil(np.clip(cutoff * PER_UNIT, -beyond, beyond) - 1e-3)
        tick += tick / PER_UNIT < cutoff
        totals = range(low, high + 1)
        return {total: self.scale.least_score(tick - TICKS_PER_POINT * total) for total in totals}


def unlisted_findings(unlisted: Mapping[str, int], rows: int) -> Iterator[Finding]:
    """Report the rows whose value is in no bin. ``unlisted`` counts them by column."""
    if not unlisted:
        return
    template = (
        "Of {rows:,} rows, some have a value that is missing or not in the scorecard, and get "
        "no adjustment for it: {counts}."
    )
    many = max(unlisted.values()) > _MANY_UNLISTED * rows
    if many:
        template += " Check that the columns are written as they were when it was fitted."
    counts = ", ".join(f"{count:,} in {name!r}" for name, count in unlisted.items())
    yield Finding.of(
        "values-not-listed", template, "warning" if many else "note", rows=rows, counts=counts
    )
