"""What a policy remembers of the data that it was fitted on."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from fairness.arrays import Flags, Floats, chunks
from fairness.policy.profile import Profile
from fairness.policy.scorecard import Scorecard


@dataclass(frozen=True)
class FitMetadata:
    """What a policy remembers of its tuning data. None means unknown, as with bare arrays.

    ``positive`` is the positive value of the ``outcome`` column, or a condition such as ``>=10``.
    ``written`` has the form, such as ``99%``, of each input column whose numbers are formatted so
    that a database cannot parse them. ``columns`` has the profile of each column of the scorecard,
    and of each group column that is cut into bands. ``proxies`` are the scorecard's columns that
    gave the group away.
    """

    scores: Profile
    outcome: str | None = None
    positive: str | None = None
    selected_is_good: bool | None = None
    reported_only: tuple[str, ...] = ()
    written: Mapping[str, str] = field(default_factory=dict)
    columns: Mapping[str, Profile] = field(default_factory=dict)
    proxies: tuple[str, ...] = ()


def scorecard_profiles(
    scorecard: Scorecard | None, cells: Mapping[str, Any], counts: Floats | None = None
) -> dict[str, Profile]:
    """The profile of each column that a scorecard reads."""
    return {
        bins.column: (Profile.of_numbers if bins.edges else Profile.of_categories)(
            cells[bins.column], counts
        )
        for bins in (each.bins for each in (scorecard.columns if scorecard else ()))
    }


def salt_for(outcome: Flags, scores: Floats, seed: int = 0, *names: str | None) -> str:
    """A salt that differs between data sets, from totals of the tuning rows and from ``names``.

    The totals are rounded, so the salt is the same in any row order, file format and machine.
    """
    sums = np.zeros(2)
    for part in chunks(len(scores)):
        sizes = np.abs(scores[part]).clip(max=1e200)
        sums += sizes.sum(), sizes.compress(outcome[part]).sum()
    totals = [f"{total:.6g}" for total in sums]
    summary = [len(outcome), int(np.count_nonzero(outcome)), *totals, seed, *names]
    return hashlib.sha256(json.dumps(summary).encode()).hexdigest()[:16]
