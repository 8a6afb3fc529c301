"""The table of methods for finding a policy. Flags, links and pages are built from it."""

from dataclasses import dataclass
from typing import Literal

Method = Literal["optimal", "cutoffs", "single", "crossing", "adjusted"]


@dataclass(frozen=True)
class Way:
    """One method: its names on the page, its solver, and what its policies are like.

    ``label`` names the kind of policy, and ``best`` the one found for a goal. ``solver`` is
    "module:function" in the solvers package. ``draws_lots`` means that decisions can be randomised.
    A method that is not ``constrained`` picks among fixed candidates, so it may miss the tolerance.
    Deterministic thresholds rarely meet a tolerance of 0 except by selecting nobody, hence a
    ``default_tolerance`` for each method. A method that ``adjusts`` the score is fitted on rows;
    its ``solver`` is the stand-in used where only curves are available.
    """

    label: str
    best: str
    solver: str
    needs_group: bool = True
    draws_lots: bool = True
    constrained: bool = True
    default_tolerance: float = 0.0
    adjusts: bool = False


WAYS: dict[Method, Way] = {
    "optimal": Way("Optimal, with a lottery", "Best fair policy", "optimal:best_randomised"),
    "cutoffs": Way(
        "One cutoff per group",
        "One cutoff per group",
        "cutoffs:best_cutoffs",
        draws_lots=False,
        default_tolerance=0.02,
    ),
    "single": Way(
        "One cutoff for everyone",
        "Best fair single cutoff",
        "single:best_single_cutoff",
        needs_group=False,
        draws_lots=False,
        default_tolerance=0.02,
    ),
    "crossing": Way(
        "Best crossing", "Best crossing", "crossing:at_best_crossing", constrained=False
    ),
    "adjusted": Way(
        "Adjusted score",
        "Adjusted score",
        "single:best_single_cutoff",
        needs_group=False,
        draws_lots=False,
        default_tolerance=0.02,
        adjusts=True,
    ),
}
METHODS = tuple(WAYS)
