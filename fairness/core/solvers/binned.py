"""The tuning rows as the search for a scorecard sees them: log-odds, bins and cells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import scipy

from fairness.core.arrays import Codes, Floats
from fairness.core.evidence.rows import Judged
from fairness.core.scorecard.bins import UNLISTED, Bins, cut
from fairness.core.scorecard.reveals import SEED
from fairness.core.scorecard.scale import PER_UNIT, Scale
from fairness.core.scorecard.table import RUNGS_PER_POINT, Adjustments, Scorecard
from fairness.core.solvers.smoothed import Blurred

# The search sees about this many rows at most. Its answers are judged on all of them.
SAMPLE = 80_000
# At most this share of tables of pure noise have any bin that may be adjusted.
FALSE_ALARMS = 0.05


class Rows(NamedTuple):
    """The tuning rows, with their scores and the ``columns`` to adjust on."""

    judged: Judged
    score: Floats
    columns: Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Binned:
    """Cell ``2g`` is group g's negatives, and ``2g + 1`` its positives."""

    scale: Scale
    rungs: Codes
    bins: Sequence[Bins]
    codes: Sequence[Codes]
    cell: Codes
    cells: int
    weight: Floats
    repeats: Floats

    @classmethod
    def of(cls, tuning: Rows, groups: Sequence[str]) -> Self:
        """The rows that weigh anything, in cells by the order of ``groups``."""
        rows, score, columns = tuning
        used = np.arange(len(score)) if rows.weight is None else np.flatnonzero(rows.weight)
        weight = rows.people[used]
        outcome, score = rows.outcome[used], score[used]
        scale = Scale.fitted(outcome, score, weight)
        bins, codes = [], []
        for name, cells in columns.items():
            if len(each := cut(name, cells.iloc[used])):
                bins.append(each)
                codes.append(each.codes(cells)[used])
        place = np.array([groups.index(name) if name in groups else 0 for name in rows.names])
        repeats = 1 / weight if rows.weight_is_count else np.ones(len(used))
        if rows.person is not None:
            _, who, times = np.unique(rows.person[used], return_inverse=True, return_counts=True)
            repeats = times[who].astype(float)
        cell = 2 * place[rows.group[used]] + outcome
        return cls(scale, scale.rungs(score), bins, codes, cell, 2 * len(groups), weight, repeats)

    @cached_property
    def share(self) -> Floats:
        """Each row's share of its cell."""
        share: Floats = self.weight / np.bincount(self.cell, self.weight)[self.cell]
        return share

    @cached_property
    def starts(self) -> Codes:
        """Where each column begins, and the last ends, when all their bins are in one list."""
        return np.cumsum([0, *map(len, self.bins)])

    def sweep(self, points: Codes) -> tuple[Codes, Floats]:
        """Every cutoff from nobody to everybody, and the share of each cell that it selects."""
        rungs = self.rungs.copy()
        for each, codes in zip(np.split(points, self.starts[1:]), self.codes, strict=False):
            rungs += (RUNGS_PER_POINT * np.append(each, 0))[codes]
        top = rungs.max() + 1
        occurs = np.bincount(top - rungs) > 0
        occurs[0] = True
        place = (occurs.cumsum() - 1)[top - rungs] * self.cells + self.cell
        rates = np.bincount(place, self.share, occurs.sum() * self.cells).reshape(-1, self.cells)
        return top - np.flatnonzero(occurs), rates.cumsum(axis=0)

    def scorecard(self, points: Codes) -> Scorecard:
        columns = zip(self.bins, np.split(points, self.starts[1:]), strict=False)
        kept = (Adjustments(bins, tuple(each.tolist())) for bins, each in columns if each.any())
        return Scorecard(self.scale, tuple(each.merged() for each in kept))

    def blurred(self) -> Blurred:
        kept = self._sample()
        places = [np.zeros(len(kept), dtype=int)] + [
            np.where(codes[kept] == UNLISTED, UNLISTED, codes[kept] + start + 1)
            for codes, start in zip(self.codes, self.starts, strict=False)
        ]
        listed = (table := np.column_stack(places)) != UNLISTED
        members = scipy.sparse.csr_array(
            (np.ones(listed.sum()), table[listed], np.append(0, listed.sum(axis=1).cumsum())),
            shape=(len(kept), self.starts[-1] + 1),
        )
        spread = scipy.linalg.block_diag(
            np.ones((1, 1)), *map(self._telling_moves, self.bins, self.codes)
        )
        cell, share = self.cell[kept], self.share[kept]
        share = share / np.bincount(cell, share)[cell]
        log_odds = self.rungs[kept] / PER_UNIT
        return Blurred(log_odds, members, spread, cell, share, self.repeats[kept], self.cells)

    def _telling_moves(self, bins: Bins, codes: Codes) -> Floats:
        """The moves whose people differ from the rest, in group or outcome, by more than chance.

        Any other could narrow the gap only by luck, or by scrambling the scores as a lottery does.
        """
        spread = _spread(bins, codes)
        people = self.weight * (self.weight.sum() / (self.weight**2 @ self.repeats))
        place = (codes.astype(np.int64) + 1) * self.cells + self.cell
        table = np.bincount(place, people, (len(bins) + 1) * self.cells).reshape(-1, self.cells)
        everyone, inside = table.sum(axis=0), spread.T @ table[1:]
        sides = np.stack([inside, (everyone - inside).clip(0)])
        expected = sides.sum(axis=2, keepdims=True) * everyone / everyone.sum()
        surprise = 2 * scipy.special.rel_entr(sides, expected).sum(axis=(0, 2))  # the G-test
        chance = scipy.special.chdtrc(np.count_nonzero(everyone) - 1, surprise)
        return spread[:, chance < FALSE_ALARMS / self.starts[-1]]

    def _sample(self) -> Codes:
        """Small cells are thinned least, since each one's rate matters as much as any."""
        if len(self.cell) <= SAMPLE:
            return np.arange(len(self.cell))
        roots = np.sqrt(np.bincount(self.cell))
        chance = SAMPLE / roots.sum() / roots[self.cell]
        return np.flatnonzero(np.random.default_rng(SEED).random(len(chance)) < chance)


def _spread(bins: Bins, codes: Codes) -> Floats:
    """A value moves alone. A band takes with it all that lie further from the median's band."""
    if not bins.edges:
        return np.eye(len(bins))
    median = int(np.median(codes[codes != UNLISTED]))
    bands, moves = np.arange(len(bins))[:, None], np.delete(np.arange(len(bins)), median)
    return np.where(moves > median, bands >= moves, bands <= moves).astype(float)
