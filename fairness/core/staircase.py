"""One group's threshold rule: a rising step function from score to chance of selection."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from fairness.core.arrays import Floats
from fairness.core.precision import reaches
from fairness.errors import InputError


class Step(NamedTuple):
    """From ``cutoff`` upward the chance is at least ``chance``. ``-inf`` covers any score."""

    cutoff: float
    chance: float


@dataclass(frozen=True)
class Staircase:
    """Rising steps, on scores where higher is positive. An empty rule selects nobody."""

    steps: tuple[Step, ...] = ()

    def __post_init__(self) -> None:
        valid = all(step.cutoff < math.inf and 0 < step.chance <= 1 for step in self.steps)
        rising = all(a.cutoff < b.cutoff and a.chance < b.chance for a, b in pairwise(self.steps))
        if not (valid and rising):
            raise InputError(
                "Each step needs a cutoff that is a number and a chance above 0 and at most 1, "
                f"and both must rise from step to step. Got {[tuple(s) for s in self.steps]}."
            )

    @classmethod
    def at(cls, cutoff: float) -> Self:
        """A plain cutoff; ``inf`` selects nobody."""
        return cls(() if cutoff == math.inf else (Step(float(cutoff), 1.0),))

    @property
    def cutoffs(self) -> Floats:
        return np.array([step.cutoff for step in self.steps], dtype=float)

    @property
    def chances(self) -> Floats:
        return np.array([step.chance for step in self.steps], dtype=float)

    @property
    def has_lottery(self) -> bool:
        return any(step.chance < 1 for step in self.steps)

    def chance(self, scores: Floats) -> Floats:
        """The chance at each score: that of the highest step with ``score >= cutoff``."""
        chances = np.zeros(np.shape(scores))
        for step in self.steps:
            chances[reaches(np.asarray(scores, dtype=float), step.cutoff)] = step.chance
        return chances
