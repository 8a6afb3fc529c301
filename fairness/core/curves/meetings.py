"""Where two ROC polylines meet.

Turned by 45 degrees, a polyline is the graph of a function: its ``height`` (tpr - fpr) at each
``progress`` (tpr + fpr). Two polylines meet where the difference of their heights is 0, and that
difference is linear between their vertices, so one merge of the vertices finds every meeting.
"""

import numpy as np

from fairness.core.arrays import Codes, Flags, Floats
from fairness.core.curves.counts import Curve

# A few roundings of a rate. Distinct rates of groups under ten million people differ by more.
TOUCHING = 1e-14

GRID = np.linspace(0, 2, 4097)


class Track:
    """A curve with both outcomes, turned by 45 degrees, with a coarse summary on the grid."""

    def __init__(self, curve: Curve) -> None:
        self.fpr, self.tpr = curve.fp / curve.negatives, curve.tp / curve.positives
        self.progress, self.height = self.tpr + self.fpr, self.tpr - self.fpr
        self.grid_heights = self.height_at(GRID)
        self.grid_vertices = np.searchsorted(self.progress, GRID)

    def height_at(self, progress: Floats) -> Floats:
        return np.interp(progress, self.progress, self.height)

    def points_at(self, progress: Floats) -> Floats:
        rates = [np.interp(progress, self.progress, rate) for rate in (self.fpr, self.tpr)]
        return np.column_stack(rates)

    def position_at(self, progress: Floats) -> Floats:
        """Positions as ``Curve.staircase_at`` takes them; whole at a vertex."""
        after = np.searchsorted(self.progress, progress).clip(1, len(self.progress) - 1)
        start, end = self.progress[after - 1], self.progress[after]
        between = after - (end - progress) / np.maximum(end - start, TOUCHING)
        at_vertex = [end - progress <= TOUCHING, progress - start <= TOUCHING]
        return np.asarray(np.select(at_vertex, [after, after - 1], between))

    def passes_through(self, points: Floats) -> Flags:
        fpr, tpr = points.T
        apart: Floats = np.abs(self.height_at(tpr + fpr) - (tpr - fpr))
        return apart <= 4 * TOUCHING

    def progress_around(self, first_lines: Codes, last_lines: Codes) -> Floats:
        """The vertices between pairs of grid lines, and one or two more at each end."""
        starts = np.maximum(self.grid_vertices[first_lines] - 1, 0)
        lengths = np.minimum(self.grid_vertices[last_lines] + 2, len(self.progress)) - starts
        skips = np.repeat(starts - (lengths.cumsum() - lengths), lengths)
        vertices: Codes = np.arange(lengths.sum()) + skips
        return self.progress[vertices]


def find_meetings(first: Track, second: Track) -> tuple[Floats, Flags]:
    """The progress of each meeting but the two corners, and whether it starts a crossing.

    A shared stretch gives all its vertices, and only the first of them starts one.
    """
    lines = _close_stretches(first, second)
    progress = np.union1d(first.progress_around(*lines), second.progress_around(*lines))
    lead = first.height_at(progress) - second.height_at(progress)
    touching = np.abs(lead) <= TOUCHING
    lead[touching] = 0

    swaps = np.flatnonzero(lead[:-1] * lead[1:] < 0)
    along = lead[swaps] / (lead[swaps] - lead[swaps + 1])
    passes = progress[swaps] + along * (progress[swaps + 1] - progress[swaps])

    touches = np.flatnonzero(touching & (progress > 0) & (progress < 2))
    starts = np.ones(len(passes) + len(touches), dtype=bool)
    starts[len(passes) + 1 :] = touches[1:] > touches[:-1] + 1
    return np.concatenate([passes, progress[touches]]), starts


def _close_stretches(first: Track, second: Track) -> tuple[Codes, Codes]:
    """The grid lines around each run of cells where the tracks could meet: no slope exceeds 1."""
    apart = np.abs(first.grid_heights - second.grid_heights)
    close = np.zeros(len(GRID) + 1, dtype=bool)
    close[1:-1] = apart[:-1] + apart[1:] <= 2 * GRID[1] + 1e-12
    changes = np.flatnonzero(close[1:] != close[:-1])
    return changes[::2], changes[1::2]
