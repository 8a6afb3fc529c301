"""What a policy was made on, which judging it later needs and deciding does not."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self

import numpy as np

from fairness.core.arrays import Floats
from fairness.core.curves.counts import Curves
from fairness.core.finding import Finding
from fairness.core.scorecard.bins import numbers_in
from fairness.errors import InputError

# Fewer scores than this say little about where most of them lie.
_ENOUGH = 30
_SHARES = np.linspace(0, 1, 201)
# A column whose largest number is this many times below its usual ones is in thousands, say.
_FAR_BELOW = 20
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


@dataclass(frozen=True)
class ScoreSpread:
    """The range and quartiles of the tuning scores, or of a column, in their own units."""

    low: float
    quartiles: tuple[float, float, float]
    high: float

    @classmethod
    def of(cls, curves: Curves, *, lower_is_positive: bool = False) -> Self:
        """The ends are exact, and each quartile is within half a percentile."""
        scores, weights = [], []
        for curve in curves.groups.values():
            vertices = np.searchsorted(curve.tp + curve.fp, _SHARES * curve.people)
            scores.append(curve.cutoffs[vertices.clip(1, len(curve.cutoffs) - 1)])
            weights.append(np.full(len(_SHARES), curve.people))
        own = np.concatenate(scores) * (-1 if lower_is_positive else 1) + 0.0
        quartiles = np.quantile(
            own, [0.25, 0.5, 0.75], weights=np.concatenate(weights), method="inverted_cdf"
        )
        return cls(float(own.min()), tuple(quartiles.tolist()), float(own.max()))

    def compare(self, scores: Floats) -> Literal["alike", "shifted", "other scale"]:
        """How new scores sit against these. On another scale, the cutoffs mean nothing.

        >>> tuned = ScoreSpread(0.0, (0.1, 0.3, 0.6), 1.0)
        >>> tuned.compare(np.array([0.2, 0.9])), tuned.compare(np.array([20.0, 90.0]))
        ('alike', 'other scale')
        """
        scores = scores[np.isfinite(scores)]
        if not len(scores):
            return "alike"
        room = self.high / 2 - self.low / 2
        outside = np.mean((scores < self.low - room) | (scores > self.high + room))
        first, _, third = self.quartiles
        are_shares = scores.min() >= 0 and scores.max() <= 1 and bool((scores % 1).any())
        if (outside > 0.5 and room > 0) or (are_shares and first > 1 and self.high >= 10):
            return "other scale"
        moved = len(scores) >= _ENOUGH and not first <= np.median(scores) <= third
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
        are_chances = 0 <= self.low < self.high - 0.5 and self.high <= 1
        return scores[np.isfinite(scores) & (np.abs(scores - 0.5) > 1) & are_chances]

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


def refuse_other_scale(findings: list[Finding]) -> list[Finding]:
    """These findings, unless one says that no decision means anything."""
    for finding in findings:
        if finding.code in OTHER_SCALE:
            raise InputError(finding.message)
    return findings


@dataclass(frozen=True)
class Basis:
    """None stands for what is not known, as with a policy fitted on bare arrays.

    ``positive`` is a value of the ``outcome`` column, or a cut such as ``>=10``. ``written`` has
    a cell such as ``45%`` for each deciding column whose numbers a database cannot read.
    ``columns`` has the spread of each column that a scorecard cuts into bands.
    """

    scores: ScoreSpread
    outcome: str | None = None
    positive: str | None = None
    selected_is_good: bool | None = None
    reported_only: tuple[str, ...] = ()
    written: Mapping[str, str] = field(default_factory=dict)
    columns: Mapping[str, ScoreSpread] = field(default_factory=dict)

    def column_findings(self, cells: Mapping[str, Any]) -> Iterator[Finding]:
        """A warning for each of these columns whose numbers are not like those fitted on."""
        for name in (name for name in self.columns if name in cells):
            numbers = numbers_in(cells[name])
            sample = numbers[:: len(numbers) // _SAMPLE + 1]
            yield from filter(None, [self.columns[name].finding(sample, name)])
