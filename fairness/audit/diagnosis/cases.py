"""Decided rows, and their split into people who find a claim and people who confirm it."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from fairness.arrays import Codes, Flags, Floats
from fairness.metrics.evaluation import Confusion
from fairness.metrics.measures import CELLS, MEASURES
from fairness.metrics.rows import confusion_of

# No figure is given for fewer people than this, so that none describes anybody in particular.
FEWEST = 30
# Simulated tables start from small seeds, and their columns must not follow the halves.
_STREAM = 5_915_587


@dataclass(frozen=True, eq=False)
class Cases:
    """Some of a table's ``rows``, each with its outcome and its chance of selection."""

    rows: Codes
    outcome: Flags
    chance: Floats
    group: Codes
    weight: Floats | None = None
    weight_is_count: bool = False
    person: Codes | None = None

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def weights(self) -> Floats:
        return np.ones(len(self)) if self.weight is None else self.weight

    def chance_of(self, measure: str) -> Floats:
        """Each row's chance of being counted by a measure, such as of being missed."""
        tp, fp, fn, tn = np.isin(CELLS, MEASURES[measure].part.split())
        if_selected, if_not = np.where(self.outcome, tp, fp), np.where(self.outcome, fn, tn)
        return np.asarray(if_selected * self.chance + if_not * (1 - self.chance))

    @property
    def people(self) -> float:
        """Each person once, however many rows they have. Survey weights add nobody."""
        if self.person is not None:
            return len(pd.unique(self.person))
        return float(self.weights.sum()) if self.weight_is_count else len(self)

    @property
    def confusion(self) -> Confusion:
        return confusion_of(
            self.outcome,
            self.chance,
            weight=self.weight,
            weight_is_count=self.weight_is_count,
            person=self.person,
        )

    def take(self, which: Flags | Codes) -> Self:
        places = np.flatnonzero(which) if which.dtype == bool else which
        arrays: dict[str, Any] = {n: a for n, a in vars(self).items() if isinstance(a, np.ndarray)}
        return replace(self, **{name: array[places] for name, array in arrays.items()})

    def is_open_to(self, measure: str) -> Flags:
        return np.take(MEASURES[measure].among, self.outcome)

    def open_to(self, measure: str) -> Self:
        return self.take(self.is_open_to(measure))

    def halves(self, seed: int) -> tuple[Self, Self]:
        """Two random halves of the people. A row of counts can be in both."""
        random = np.random.default_rng([_STREAM, seed])
        if self.weight_is_count and self.person is None:
            whole, fraction = np.divmod(self.weights, 1)
            first = random.binomial(whole.astype(np.int64), 0.5) + fraction / 2
            parts = (first, self.weights - first)
            one, other = (replace(self, weight=part).take(part > 0) for part in parts)
            return one, other
        who = self.rows if self.person is None else self.person
        is_first = (random.random(int(who.max()) + 1) < 0.5)[who]
        return self.take(is_first), self.take(~is_first)
