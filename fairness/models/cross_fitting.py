"""Cross-fitting: scores to tune cutoffs on, such that the cutoffs carry over to the final model.

Out-of-fold scores are free of overfitting, but come from other models than the final one, which
makes the decisions. Where scores tie or nearly tie, small differences between the fold models set
their order, and a cutoff then splits people whom the final model keeps together. For those rows the
final model's own scores are used instead.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairness.arrays import Codes, Flags, Floats, sample_rows

# Scores are rounded down to multiples of 1 / _GRID, since their last bits can vary between batches.
_GRID = 1e9
# A scaled Kolmogorov-Smirnov distance below this is sampling noise. It equals 1.5 standard errors
# of the share below the median.
_NOISE = 0.75
# The most fold models that score the probe rows.
_MAX_PROBED_FOLDS = 10

Scorer = Callable[[Codes], Floats]


@dataclass(frozen=True, eq=False)
class FoldScores:
    """Each row's ``fold``, and its out-of-fold score in ``unseen``.

    ``probe`` is a sample of the rows, and ``probed[k]`` has their scores from fold k's model.
    """

    fold: Codes
    unseen: Floats
    probe: Codes
    probed: Floats


def score_folds(rows: int, folds: Iterable[tuple[Codes, Scorer]]) -> FoldScores:
    """``folds`` gives each fold's test rows, and the scorer of a model trained without them."""
    fold, unseen = np.empty(rows, dtype=int), np.empty(rows)
    probe, probed = sample_rows(rows), []
    for index, (own, score) in enumerate(folds):
        fold[own], unseen[own] = index, score(own)
        if index < _MAX_PROBED_FOLDS:
            probed.append(score(probe))
    return FoldScores(fold, unseen, probe, np.array(probed))


def tuning_scores(
    folds: FoldScores, final: Floats, outcome: Flags, group: Codes, person: Codes | None
) -> Floats:
    """Each row's out-of-fold score, or its ``final`` score where that carries over better."""
    final = np.minimum(_on_grid(final), final)
    tied = _in_large_tie(folds, final, group, person)
    if _folds_mislead(folds, final, 2 * group.astype(int) + outcome, ~tied):
        return final
    return np.where(tied, final, folds.unseen)


def _on_grid(scores: Floats) -> Floats:
    return np.floor(scores * _GRID) / _GRID


def _in_large_tie(folds: FoldScores, final: Floats, group: Codes, person: Codes | None) -> Flags:
    """Rows whose score is shared by so many people that it cannot be overfitted to any one.

    The tie must hold at least the square root of some group's size and two people per fold, and
    each fold's model must tie its rows too.
    """
    rows = pd.DataFrame({"tie": final, "group": group, "fold": folds.fold})
    rows["unseen"] = _on_grid(folds.unseen)
    rows["person"] = np.arange(len(rows)) if person is None else person
    people = rows.groupby(["tie", "group"])["person"].transform("nunique")
    rows["large"] = people**2 >= rows.groupby("group")["person"].transform("nunique")
    # A model that memorises outcomes also ties people, but only those that it was trained on.
    rows["agreed"] = rows.groupby(["tie", "fold"])["unseen"].transform("nunique") == 1
    ties = rows.groupby("tie")
    has_enough = ties["person"].transform("nunique") >= 2 * (folds.fold.max() + 1)
    return np.asarray(has_enough & ties["large"].transform("any") & ties["agreed"].transform("all"))


def _folds_mislead(folds: FoldScores, final: Floats, stratum: Codes, among: Flags) -> bool:
    """Whether the fold models differ from the final model by more than they overfit.

    Both are measured on the probe rows, in the worst stratum. ``shift`` compares the fold models'
    training scores with the final scores, and ``overfit`` compares them with out-of-fold scores.
    """
    trained_on = folds.fold[folds.probe] != np.arange(len(folds.probed))[:, None]
    shift = overfit = 0.0
    for code in np.unique(stratum):
        members = (stratum[folds.probe] == code) & among[folds.probe]
        rows, seen = folds.probe[members], _on_grid(folds.probed[trained_on & members])
        if len(seen):
            shift = max(shift, _ks_distance(final[rows], seen))
            overfit = max(overfit, _ks_distance(_on_grid(folds.unseen[rows]), seen))
    return shift > max(overfit, _NOISE)


def _ks_distance(scores: Floats, others: Floats) -> float:
    """The Kolmogorov-Smirnov distance, scaled by the square root of the number of ``scores``."""
    cutoffs = np.union1d(scores, others)
    first, second = (np.searchsorted(np.sort(s), cutoffs) / len(s) for s in (scores, others))
    return float(np.abs(first - second).max() * np.sqrt(len(scores)))
