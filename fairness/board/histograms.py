"""One score axis for all groups, and how many people of each outcome fall in its bins."""

import math
from dataclasses import dataclass

import numpy as np

from fairness.core.arrays import Floats
from fairness.core.curves.counts import Curve, Curves
from fairness.core.curves.thinning import merge_cutoffs
from fairness.core.levels import Order
from fairness.views.text import words

MOST_BINS = 60
MOST_TICKS = 6
# Up to this many bars each get a tick of their own.
ALL_TICKED = 12
# This share of a group may lie beyond each end of the axis, where it joins the outermost bin.
OUTLYING = 0.002


@dataclass(frozen=True, eq=False)
class ScoreAxis:
    """Rising edges, drawn evenly apart. A ``discrete`` axis has one bin for each score."""

    edges: Floats
    discrete: bool

    def ticks(self, *, lower_is_positive: bool, order: Order = ()) -> list[tuple[float, str]]:
        """Each tick's place from 0 to 1, and its label in the user's own units."""
        bins = len(self.edges) - 1
        if self.discrete:
            at = np.arange(0, bins, 1 if bins <= ALL_TICKED else math.ceil(bins / MOST_TICKS))
            places, values = (at + 0.5) / bins, self.edges[at]
        else:
            low, high = self.edges[[0, -1]]
            values = round_steps(low, high, MOST_TICKS)
            values = values[(low <= values) & (values <= high)]
            places = (values - low) / (high - low)
        labels = words.cutoffs(values.tolist(), lower_is_positive=lower_is_positive, order=order)
        return list(zip(places.tolist(), labels, strict=True))

    def bars(self, curve: Curve) -> dict[str, list[float]]:
        """The positives and the negatives in each bin."""
        vertices = curve.vertices(np.concatenate([[-np.inf], self.edges[1:-1], [np.inf]]))
        return {
            "positives": (curve.tp[vertices[:-1]] - curve.tp[vertices[1:]]).tolist(),
            "negatives": (curve.fp[vertices[:-1]] - curve.fp[vertices[1:]]).tolist(),
        }


def score_axis(curves: Curves) -> ScoreAxis:
    """One bin per score if there are few, or else bins with round edges."""
    groups = curves.groups.values()
    scores = merge_cutoffs(curve.cutoffs[1 : MOST_BINS + 2] for curve in groups)[::-1]
    if len(scores) <= MOST_BINS:
        return ScoreAxis(np.append(scores, scores[-1] + max(1, abs(scores[-1]))), discrete=True)
    bulk = np.concatenate([_bulk(curve, OUTLYING) for curve in groups])
    if bulk.min() == bulk.max():
        bulk = np.concatenate([curve.cutoffs[[1, -1]] for curve in groups])
    return ScoreAxis(round_steps(bulk.min(), bulk.max(), MOST_BINS), discrete=False)


def _bulk(curve: Curve, outlying: float) -> Floats:
    """The highest and the lowest score, outliers aside."""
    ranks = curve.people * np.array([outlying, 1 - outlying])
    ends: Floats = curve.cutoffs[np.searchsorted(curve.tp + curve.fp, ranks)]
    return ends


def round_steps(low: float, high: float, most: int) -> Floats:
    """Multiples of 1, 2 or 5 times a power of ten that span the range in about this many steps."""
    span = max(high - low, 1e-300)  # any narrower, and the step would round to 0
    power = math.floor(math.log10(span / most))
    step = next(s * 10.0**power for s in (1, 2, 5, 10) if s * 10.0**power * most >= span)
    multiples = range(math.floor(low / step), math.ceil(high / step) + 1)
    return np.array([round(multiple * step, -power) for multiple in multiples])
