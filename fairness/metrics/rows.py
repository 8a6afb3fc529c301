"""An evaluation straight from rows, for decisions that no curve describes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairness.arrays import Codes, Flags, Floats, rows_of_each
from fairness.metrics.curves import Curves, build_curves
from fairness.metrics.evaluation import NOBODY, Confusion, Evaluation, summarise
from fairness.metrics.sampling import Sampling, kish_size
from fairness.policy.goal import Goal


@dataclass(frozen=True, eq=False)
class Judged:
    """The people that scores or decisions are judged on. ``group`` indexes ``names``."""

    outcome: Flags
    group: Codes
    names: Sequence[str]
    weight: Floats | None = None
    weight_is_count: bool = False
    person: Codes | None = None
    reported_only: frozenset[str] = frozenset()

    @property
    def people(self) -> Floats:
        return np.ones(len(self.outcome)) if self.weight is None else self.weight

    def curves(self, score: Floats) -> Curves:
        return build_curves(score=score, **vars(self))

    def evaluate(self, chance: Floats, goal: Goal) -> Evaluation:
        """Judge each row's chance of selection. The verdict answers for every one of ``names``."""
        weight, person, groups = self.weight, self.person, {}
        for name, rows in zip(self.names, rows_of_each(self.group, len(self.names)), strict=True):
            rows = rows if weight is None else rows[weight[rows] > 0]
            groups[name] = confusion_of(
                self.outcome[rows],
                chance[rows],
                weight=None if weight is None else weight[rows],
                weight_is_count=self.weight_is_count,
                person=None if person is None else person[rows],
            )
        in_lottery = float(self.people[(chance > 0) & (chance < 1)].sum())
        return summarise(groups, self.reported_only, in_lottery, goal)


def confusion_of(
    outcome: Flags,
    chance: Floats,
    *,
    weight: Floats | None = None,
    weight_is_count: bool = False,
    person: Codes | None = None,
) -> Confusion:
    """Any one set of rows, with a size and an interval for each of its rates."""
    if not len(outcome):
        return NOBODY
    chance = np.asarray(chance, dtype=float)
    each = np.ones(len(outcome)) if weight is None else weight
    sides = [(each[rows], chance[rows]) for rows in (outcome, ~outcome)]
    tp, fp = (float(np.einsum("i,i", people, share)) for people, share in sides)
    fn, tn = (float(np.einsum("i,i", people, 1 - share)) for people, share in sides)
    positives, negatives = (kish_size(p, weight is None or weight_is_count) for p, _ in sides)
    sampling = Sampling.of(outcome, weight, weight_is_count, person)
    scatter = sampling.scatter(chance) if sampling else None
    return Confusion(tp, fp, fn, tn, positives, negatives, scatter)
