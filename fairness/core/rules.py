"""The data of a policy: each group's threshold rule, and how groups and scores are read."""

import hashlib
import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from fairness.core.arrays import Codes, Floats
from fairness.core.basis import Basis
from fairness.core.goal import Goal
from fairness.core.grouping import Grouping
from fairness.core.levels import Order
from fairness.core.phrases import listing
from fairness.core.scorecard.table import Scorecard
from fairness.core.staircase import Staircase
from fairness.errors import InputError


def salt_from_seed(seed: int) -> str:
    """The salt for a policy's random draws, derived from a seed."""
    return hashlib.sha256(f"evenodds:{seed}".encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Origin:
    """Where a policy came from. ``model`` is the fingerprint of the model that made its scores."""

    dataset: str
    sha256: str
    version: str
    model: str | None = None


@dataclass(frozen=True)
class Rules:
    """The fields of a ``Policy``, without its public methods.

    The modules that decide and save take this type, so that ``Policy`` can import them.
    """

    staircases: Mapping[str, Staircase] = field(default_factory=dict)
    everyone: Staircase | None = None
    grouping: Grouping | None = None
    score_column: str | None = None
    lower_is_positive: bool = False
    salt: str = salt_from_seed(0)
    goal: Goal | None = None
    origin: Origin | None = None
    basis: Basis | None = None
    score_order: Order = ()
    scorecard: Scorecard | None = None

    def __post_init__(self) -> None:
        if bool(self.staircases) == (self.everyone is not None):
            raise InputError(
                "A policy needs either steps for at least one group or steps for everyone, "
                "and cannot have both."
            )
        if self.scorecard and (self.uses_group or self.has_lottery):
            raise InputError("A policy with a scorecard has one plain cutoff for everyone.")

    @property
    def uses_group(self) -> bool:
        return self.everyone is None

    @property
    def has_lottery(self) -> bool:
        staircases = self.staircases.values() if self.everyone is None else [self.everyone]
        return any(staircase.has_lottery for staircase in staircases)

    @property
    def input_columns(self) -> tuple[str, ...]:
        """The columns that ``transform`` reads beside the score."""
        return self.scorecard.names if self.scorecard else ()

    @property
    def transforms_score(self) -> bool:
        """Whether its cutoffs are on another score than the one that it is given."""
        return self.scorecard is not None

    def transform(self, score: Floats, columns: Mapping[str, Any]) -> Floats:
        """The first step of a decision: from the inputs to the score that the cutoffs are on.

        In both scores, higher is positive. ``columns`` has the cells of ``input_columns``.
        """
        return self.transform_binned(score, self.input_bins(columns))

    def input_bins(self, columns: Mapping[str, Any]) -> list[Codes]:
        """Each row's bin in each of the ``input_columns``."""
        return self.scorecard.codes(columns) if self.scorecard else []

    def transform_binned(self, score: Floats, bins: list[Codes]) -> Floats:
        """``transform``, for a caller that also needs the bins and should not find them twice."""
        return self.scorecard.adjusted(score, bins) if self.scorecard else score

    def unlisted(self, bins: list[Codes]) -> Counter[str]:
        """For each input column, the number of rows whose value is in none of its bins."""
        return self.scorecard.unlisted(bins) if self.scorecard else Counter()

    @property
    def adjusted_cutoff(self) -> float:
        """For a policy with a scorecard, the adjusted score from which people are selected."""
        assert self.scorecard is not None and self.everyone is not None
        return float(self.everyone.cutoffs.min(initial=math.inf))

    def staircase(self, group: str) -> Staircase:
        """The rule for a group, on the score that ``transform`` gives."""
        if self.everyone is not None:
            return self.everyone
        if group not in self.staircases:
            known = listing(self.staircases)
            raise InputError(f"The policy has no rule for the group {group!r}. It knows {known}.")
        return self.staircases[group]
