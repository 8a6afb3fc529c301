"""Who is decided differently: under a new policy, or in a record against its rule."""

from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass

import numpy as np

from fairness.arrays import Flags, Floats
from fairness.metrics.curves import Curve
from fairness.metrics.evaluation import Confusion
from fairness.policy.goal import Rate
from fairness.policy.rules import ThresholdRule

# A group's rate must move by more than this before the group counts as better or worse off.
NOTICEABLE = 0.005


@dataclass(frozen=True)
class Shift:
    """The expected effect of a change of policy, in people. The last two are net changes."""

    newly_selected: float
    no_longer_selected: float
    missed: float
    wrongly_flagged: float


def shift(curve: Curve, before: ThresholdRule, after: ThresholdRule) -> Shift:
    """The effect on one group of changing its rule, given that each person keeps their draw."""
    cutoffs = np.union1d(before.cutoffs, after.cutoffs)
    vertices = curve.vertices(cutoffs)
    tp, fp = (-np.diff(counts[vertices], append=0) for counts in (curve.tp, curve.fp))
    return shift_of(tp, fp, after.chance(cutoffs) - before.chance(cutoffs))


def shift_of(tp: Floats, fp: Floats, change: Floats) -> Shift:
    """The shift when ``tp[i]`` positives and ``fp[i]`` negatives gain ``change[i]`` in chance."""
    return Shift(
        newly_selected=float((tp + fp) @ np.maximum(change, 0)),
        no_longer_selected=float((tp + fp) @ np.maximum(-change, 0)),
        missed=float(-tp @ change),
        wrongly_flagged=float(fp @ change),
    )


def levelled_down(
    before: Mapping[str, Confusion], after: Mapping[str, Confusion], selected_is_good: bool
) -> list[str]:
    """The groups made worse off, if no other group was made better off; else an empty list.

    Worse off means a higher rate of the harmful error: false negatives if selection is good, else
    false positives. Better off means a lower rate of it, or more favourable decisions.
    """
    deserved: Rate = "tpr" if selected_is_good else "fpr"

    def gain(name: str, rate: Rate) -> float:
        change = (after[name].rate(rate) or 0) - (before[name].rate(rate) or 0)
        return change if selected_is_good else -change

    worse_off = [name for name in after if gain(name, deserved) < -NOTICEABLE]
    others = after.keys() - worse_off
    if any(gain(n, rate) > NOTICEABLE for n in others for rate in (deserved, "selection_rate")):
        return []
    return worse_off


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
