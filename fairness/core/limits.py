"""A selection rate and "no worse off", put in numbers. Both can refer to today's cutoff."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from fairness.core.curves.counts import Curves, Today
from fairness.core.goal import Goal
from fairness.core.measures import harm
from fairness.errors import InputError

_HAIR = 1e-12


@dataclass(frozen=True)
class Limits:
    """``ceilings`` has, by group, the most that its rate of the ``harm`` may be."""

    selection_rate: float | None = None
    harm: str = "missed"
    ceilings: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, curves: Curves, goal: Goal) -> Self:
        share = _share(curves, goal)
        if not goal.no_worse_off:
            return cls(share)
        today = _today(curves)
        mistake = harm(today.selected_is_good)
        rates = {name: today.groups[name].rate(mistake) for name in curves.constraining}
        return cls(share, mistake, {name: r for name, r in rates.items() if r is not None})


def _share(curves: Curves, goal: Goal) -> float | None:
    share = _today(curves).selection_rate if goal.selection_rate == "today" else goal.selection_rate
    if share is not None and share > (goal.capacity or 1):
        raise InputError(
            f"These goals cannot both hold: the selection rate is {100 * share:.4g}%, and the "
            f"capacity only {100 * (goal.capacity or 1):.4g}%. Drop the capacity, or lower the "
            "selection rate to it.",
            setting=("capacity", "selection_rate"),
        )
    return share


def _today(curves: Curves) -> Today:
    if curves.today is None:
        raise InputError(
            "This goal is measured against today's cutoff, and the scores are no probabilities, "
            "for which it would be 0.5. Give that cutoff as the baseline.",
            setting="baseline",
        )
    return curves.today


def check_today(curves: Curves, goal: Goal) -> None:
    """A baseline outside the scores is a slip, so no goal is measured against it."""
    if not goal.needs_today:
        return
    if not _HAIR < (share := _today(curves).selection_rate) < 1 - _HAIR:
        raise InputError(
            f"This goal is measured against today's cutoff, which selects "
            f"{'everybody' if share > _HAIR else 'nobody'}. Give the cutoff that you use as the "
            "baseline, in the scores' own units.",
            setting="baseline",
        )
