"""Metadata about the data that a policy was fitted on, used to check later inputs."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, Self

import numpy as np

from fairness.arrays import Floats
from fairness.errors import InputError
from fairness.findings import Finding
from fairness.policy.bins import numbers_in

# A shift of the median is reported only on at least this many scores.
_MIN_SCORES_FOR_SHIFT = 30
# A column is in other units (thousands, say) if its largest number is this many times smaller than
# its first quartile at fit time.
_FAR_BELOW = 20
# About this many rows of a column are compared with its spread at fit time.
_SAMPLE = 100_000
OTHER_SCALE = ("scores-on-other-scale", "column-on-other-scale")

_STRAY = (
    "The policy was tuned on scores from 0 to 1, and here some are far from that, such as "
    "{example:g}. Give them in the same units, and empty any cell that stands for 'not known'."
)
_DRIFT = {
    "scores-shifted": (
        "The scores differ from those that the policy was tuned on. {ranges} Check that they come "
        "from the same model, and whether the people have changed."
    ),
    "scores-on-other-scale": (
        "The scores are on another scale than those that the policy was tuned on. {ranges} Give "
        "them in the same units."
    ),
    "column-shifted": (
        "The numbers in {column!r} differ from those that the scorecard was fitted on. {ranges} "
        "Check that they are in the same units, and whether the people have changed."
    ),
    "column-on-other-scale": (
        "The numbers in {column!r} are on another scale than those that the scorecard was fitted "
        "on. {ranges} Give them in the same units (41% is read as 0.41), or fit again."
    ),
}


class _HasScores(Protocol):
    """``Curves``, named by shape so that a policy does not depend on the metrics."""

    def score_quantiles(self) -> tuple[Floats, Floats]: ...


@dataclass(frozen=True)
class ScoreSpread:
    """The range and quartiles of the tuning scores, or of a column, in their own units."""

    low: float
    quartiles: tuple[float, float, float]
    high: float

    @classmethod
    def of(cls, curves: _HasScores, *, lower_is_positive: bool = False) -> Self:
        """The spread of all groups' scores. Quartiles are accurate to half a percentile."""
        scores, weights = curves.score_quantiles()
        own = (-scores if lower_is_positive else scores) + 0.0  # adding 0.0 turns -0.0 into 0.0
        quartiles = np.quantile(own, [0.25, 0.5, 0.75], weights=weights, method="inverted_cdf")
        return cls(float(own.min()), tuple(quartiles.tolist()), float(own.max()))

    def compare(self, scores: Floats) -> Literal["alike", "shifted", "other scale"]:
        """Classify new scores against this spread. On another scale, thresholds are meaningless.

        >>> tuned = ScoreSpread(0.0, (0.1, 0.3, 0.6), 1.0)
        >>> tuned.compare(np.array([0.2, 0.9])), tuned.compare(np.array([20.0, 90.0]))
        ('alike', 'other scale')
        """
        scores = scores[np.isfinite(scores)]
        if not len(scores):
            return "alike"
        half_range = self.high / 2 - self.low / 2
        outside = np.mean((scores < self.low - half_range) | (scores > self.high + half_range))
        first, _, third = self.quartiles
        are_probabilities = scores.min() >= 0 and scores.max() <= 1 and bool((scores % 1).any())
        if (outside > 0.5 and half_range > 0) or (
            are_probabilities and first > 1 and self.high >= 10
        ):
            return "other scale"
        moved = len(scores) >= _MIN_SCORES_FOR_SHIFT and not first <= np.median(scores) <= third
        return "shifted" if moved or outside > 0.01 else "alike"

    def finding(self, numbers: Floats, column: str | None = None) -> Finding | None:
        """A warning if new scores, or the numbers of a scorecard's ``column``, are unlike these."""
        kind = self.compare(numbers)
        if column is None:
            if kind != "other scale" and len(stray := self._non_probabilities(numbers)):
                return Finding.of("scores-on-other-scale", _STRAY, "warning", example=stray[0])
        else:
            largest = np.abs(numbers[np.isfinite(numbers)]).max(initial=0)
            if 0 < largest < self.quartiles[0] / _FAR_BELOW:
                kind = "other scale"
        if kind == "alike":
            return None
        subject = "scores" if column is None else "column"
        code = f"{subject}-shifted" if kind == "shifted" else f"{subject}-on-other-scale"
        return Finding.of(
            code, _DRIFT[code], "warning", column=column, ranges=self._ranges(numbers)
        )

    def _non_probabilities(self, scores: Floats) -> Floats:
        """If the tuning scores were probabilities, the new ones that cannot be, such as -999."""
        are_probabilities = 0 <= self.low < self.high - 0.5 and self.high <= 1
        return scores[np.isfinite(scores) & (np.abs(scores - 0.5) > 1) & are_probabilities]

    def _ranges(self, numbers: Floats) -> str:
        low, middle, high = np.quantile(numbers[np.isfinite(numbers)], [0, 0.5, 1])
        return (
            f"They run from {low:.4g} to {high:.4g} with a median of {middle:.4g}, and those from "
            f"{self.low:.4g} to {self.high:.4g} with a median of {self.quartiles[1]:.4g}."
        )


def column_spreads(cells: Mapping[str, Any]) -> dict[str, ScoreSpread]:
    """The spread of each column that holds any number."""
    spreads = {}
    for name, column in cells.items():
        numbers = numbers_in(column)
        if len(numbers := numbers[np.isfinite(numbers)]):
            low, first, median, third, high = np.quantile(
                numbers, np.linspace(0, 1, 5), method="inverted_cdf"
            ).tolist()
            spreads[name] = ScoreSpread(low, (first, median, third), high)
    return spreads


def refuse_other_scale(findings: Iterable[Finding | None]) -> list[Finding]:
    """Return the findings, but raise ``InputError`` if one says an input is on another scale."""
    found = [finding for finding in findings if finding]
    for finding in found:
        if finding.code in OTHER_SCALE:
            raise InputError(finding.message)
    return found


@dataclass(frozen=True)
class FitMetadata:
    """What a policy remembers of its tuning data. None means unknown, as with bare arrays.

    ``positive`` is the positive value of the ``outcome`` column, or a condition such as ``>=10``.
    ``written`` has one example cell, such as ``45%``, for each input column whose numbers are
    formatted so that a database cannot parse them. ``columns`` has the spread of each numeric
    column of the scorecard.
    """

    scores: ScoreSpread
    outcome: str | None = None
    positive: str | None = None
    selected_is_good: bool | None = None
    reported_only: tuple[str, ...] = ()
    written: Mapping[str, str] = field(default_factory=dict)
    columns: Mapping[str, ScoreSpread] = field(default_factory=dict)

    def column_findings(self, cells: Mapping[str, Any]) -> Iterator[Finding]:
        """A warning for each column in ``cells`` whose numbers are unlike those at fit time."""
        for name in (name for name in self.columns if name in cells):
            numbers = numbers_in(cells[name])
            sample = numbers[:: len(numbers) // _SAMPLE + 1]
            yield from filter(None, [self.columns[name].finding(sample, name)])
