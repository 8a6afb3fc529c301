"""A goal's selection rate and "no worse off" constraint, resolved against the baseline."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from fairness.core.curves.counts import Curves, Today
from fairness.core.goal import Goal
from fairness.core.measures import harm
from fairness.errors import InputError

# A selection rate this close to 0 or 1 is nobody or everybody, up to rounding.
_EPSILON = 1e-12


@dataclass(frozen=True)
class Limits:
    """The target ``selection_rate``, and each group's upper bound on the error rate ``harm``."""

    selection_rate: float | None = None
    harm: str = "missed"
    ceilings: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, curves: Curves, goal: Goal) -> Self:
        share = _target_selection_rate(curves, goal)
        if not goal.no_worse_off:
            return cls(share)
        baseline = _baseline(curves)
        mistake = harm(baseline.selected_is_good)
        rates = {name: baseline.groups[name].rate(mistake) for name in curves.constraining}
        return cls(share, mistake, {name: r for name, r in rates.items() if r is not None})


def _target_selection_rate(curves: Curves, goal: Goal) -> float | None:
    share = (
        _baseline(curves).selection_rate if goal.selection_rate == "today" else goal.selection_rate
    )
    if share is not None and share > (goal.capacity or 1):
        raise InputError(
            f"These goals cannot both hold: the selection rate is {100 * share:.4g}%, and the "
            f"capacity only {100 * (goal.capacity or 1):.4g}%. Drop the capacity, or lower the "
            "selection rate to it.",
            setting=("capacity", "selection_rate"),
        )
    return share


def _baseline(curves: Curves) -> Today:
    if curves.today is None:
        raise InputError(
            "This goal is measured against today's cutoff, and the scores are no probabilities, "
            "for which it would be 0.5. Give that cutoff as the baseline.",
            setting="baseline",
        )
    return curves.today


def check_today(curves: Curves, goal: Goal) -> None:
    """Refuse a goal that refers to a baseline which selects nobody or everybody: a likely typo."""
    if not goal.needs_today:
        return
    if not _EPSILON < (share := _baseline(curves).selection_rate) < 1 - _EPSILON:
        raise InputError(
            f"This goal is measured against today's cutoff, which selects "
            f"{'everybody' if share > _EPSILON else 'nobody'}. Give the cutoff that you use as the "
            "baseline, in the scores' own units.",
            setting="baseline",
        )
