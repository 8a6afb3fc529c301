"""What a change of policy does to each group, counted in people."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from fairness.core.arrays import Floats
from fairness.core.curves.counts import Curve
from fairness.core.evidence.evaluation import Confusion
from fairness.core.goal import Rate
from fairness.core.staircase import Staircase

# A group's rate must move by more than this before the group counts as better or worse off.
NOTICEABLE = 0.005


@dataclass(frozen=True)
class Shift:
    """The expected effect of a change of policy, in people. The last two are net changes."""

    newly_selected: float
    no_longer_selected: float
    missed: float
    wrongly_flagged: float


def shift(curve: Curve, before: Staircase, after: Staircase) -> Shift:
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
