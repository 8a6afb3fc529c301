"""Pick a few hundred thresholds to represent a large ROC curve in charts."""

import math
from collections.abc import Iterable

import numpy as np

from fairness.core.arrays import Floats
from fairness.core.curves.counts import Curve


def thin(curve: Curve, most: int) -> Floats:
    """At most this many falling cutoffs, the last of which selects everybody.

    They are spread evenly along the ROC curve and the score axis at once, so that a handle moves
    smoothly on both, and rounded, so that a dragged cutoff is short enough to show in full.
    """
    scores = curve.cutoffs[1:]
    if len(scores) <= most:
        return scores
    along_scores = (scores[0] - scores) / (scores[0] - scores[-1])
    along_curve = curve.tp[1:] / (curve.positives or 1) + curve.fp[1:] / (curve.negatives or 1)
    progress = along_scores + along_curve
    kept = np.searchsorted(progress, np.linspace(progress[0], progress[-1], most - 1))
    return merge_cutoffs([_rounded(scores[np.unique(kept)]), scores[-1:]])


def merge_cutoffs(lists: Iterable[Floats]) -> Floats:
    """Every cutoff in any of the lists, once, falling."""
    return np.unique(np.concatenate(list(lists)))[::-1]


def evenly(cutoffs: Floats, most: int) -> Floats:
    """At most this many of the cutoffs, with the first and the last."""
    return cutoffs.take(np.unique(np.linspace(0, len(cutoffs) - 1, most).round().astype(int)))


def _rounded(cutoffs: Floats) -> Floats:
    """Round each cutoff to the fewest decimals that move it at most halfway to a neighbour."""
    gaps = -np.diff(cutoffs)
    room = np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))
    pairs = zip(cutoffs.tolist(), room.tolist(), strict=True)
    return np.array([round(cutoff, -math.floor(math.log10(gap))) for cutoff, gap in pairs])
