"""Scores to tune on, such that what is tuned holds for the final model.

Out-of-fold scores are free of overfitting, but come from other models than the one that decides.
Where people's scores tie or nearly tie, the folds' small differences set their order, and a cutoff
then splits people whom the final model keeps together. There the final model's own scores serve.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairness.core.arrays import Codes, Flags, Floats, sample_rows

# A cutoff must not sit on a tie's last bits, which can differ from one batch to the next.
_GRID = 1e9
# Two sets of scores differ to no purpose while their rates at any cutoff are within this over the
# root of their number, which is one and a half standard errors at the median.
_NOISE = 0.75
_MOST_PROBED = 10

Scorer = Callable[[Codes], Floats]


@dataclass(frozen=True, eq=False)
class FoldScores:
    """Each row's fold and out-of-fold score. ``probed[k]`` is model k's score of ``probe`` rows."""

    fold: Codes
    unseen: Floats
    probe: Codes
    probed: Floats


def score_folds(rows: int, folds: Iterable[tuple[Codes, Scorer]]) -> FoldScores:
    """Each fold is its own rows, and what scores any rows by a model trained without them."""
    fold, unseen = np.empty(rows, dtype=int), np.empty(rows)
    probe, probed = sample_rows(rows), []
    for index, (own, score) in enumerate(folds):
        fold[own], unseen[own] = index, score(own)
        if index < _MOST_PROBED:
            probed.append(score(probe))
    return FoldScores(fold, unseen, probe, np.array(probed))


def tuning_scores(
    folds: FoldScores, final: Floats, outcome: Flags, group: Codes, person: Codes | None
) -> Floats:
    """Each row's out-of-fold score, or the final model's where that is nearer to the future."""
    final = np.minimum(_on_grid(final), final)
    tied = _in_large_tie(folds, final, group, person)
    if _folds_mislead(folds, final, 2 * group.astype(int) + outcome, ~tied):
        return final
    return np.where(tied, final, folds.unseen)


def _on_grid(scores: Floats) -> Floats:
    return np.floor(scores * _GRID) / _GRID


def _in_large_tie(folds: FoldScores, final: Floats, group: Codes, person: Codes | None) -> Flags:
    """Rows that every model ties with so many others that no one's own outcome counts for much."""
    rows = pd.DataFrame({"tie": final, "group": group, "fold": folds.fold})
    rows["unseen"] = _on_grid(folds.unseen)
    rows["person"] = np.arange(len(rows)) if person is None else person
    people = rows.groupby(["tie", "group"])["person"].transform("nunique")
    rows["large"] = people**2 >= rows.groupby("group")["person"].transform("nunique")
    # A model that memorises outcomes ties people too, but not once it has not seen them.
    rows["agreed"] = rows.groupby(["tie", "fold"])["unseen"].transform("nunique") == 1
    ties = rows.groupby("tie")
    shown = ties["person"].transform("nunique") >= 2 * (folds.fold.max() + 1)
    return np.asarray(shown & ties["large"].transform("any") & ties["agreed"].transform("all"))


def _folds_mislead(folds: FoldScores, final: Floats, stratum: Codes, among: Flags) -> bool:
    """Whether the folds stand further from the final model than seeing a row moves its score."""
    trained_on = folds.fold[folds.probe] != np.arange(len(folds.probed))[:, None]
    shift = overfit = 0.0
    for code in np.unique(stratum):
        members = (stratum[folds.probe] == code) & among[folds.probe]
        rows, seen = folds.probe[members], _on_grid(folds.probed[trained_on & members])
        if len(seen):
            shift = max(shift, _distance(final[rows], seen))
            overfit = max(overfit, _distance(_on_grid(folds.unseen[rows]), seen))
    return shift > max(overfit, _NOISE)


def _distance(scores: Floats, others: Floats) -> float:
    """The most that the shares below any cutoff differ, times the root of the number of scores."""
    cutoffs = np.union1d(scores, others)
    first, second = (np.searchsorted(np.sort(s), cutoffs) / len(s) for s in (scores, others))
    return float(np.abs(first - second).max() * np.sqrt(len(scores)))
