"""How often recorded decisions differ from what a rule would have decided."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass

from fairness.core.arrays import Flags, Floats


@dataclass(frozen=True)
class Departures:
    """Counts of people by what a rule prescribes, and of those whose recorded decision differs.

    Where the rule randomises, either decision agrees with it.
    """

    rule_selects: float
    rule_leaves: float
    in_lottery: float
    selected_against_rule: float
    left_against_rule: float

    @property
    def n(self) -> float:
        return self.rule_selects + self.rule_leaves + self.in_lottery

    @property
    def rate(self) -> float:
        return (self.selected_against_rule + self.left_against_rule) / self.n


def all_departures(groups: Iterable[Departures]) -> Departures:
    return Departures(*map(sum, zip(*map(astuple, groups), strict=True)))


def departures_of(decision: Flags, chance: Floats, weight: Floats | None = None) -> Departures:
    """Count the recorded decisions that contradict a rule's ``chance`` of 0 or 1.

    >>> import numpy as np
    >>> found = departures_of(np.array([True, False, True, False]), np.array([0, 1, 1, 0.5]))
    >>> found.selected_against_rule, found.left_against_rule, found.in_lottery, found.rate
    (1.0, 1.0, 1.0, 0.5)
    """
    selects, leaves = chance == 1, chance == 0
    kinds = (selects, leaves, ~selects & ~leaves, leaves & decision, selects & ~decision)
    return Departures(*(float(k.sum() if weight is None else weight[k].sum()) for k in kinds))
