"""How often lost rows block a pass for nothing, or hide a gap all the same, by seeded simulation.

Half of each group is positive. The rule finds 80% of those, and flags 20% of the others.
"""

import sys
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from fairness.analysis.impact_tables import could_fall_short
from fairness.core.arrays import Floats
from fairness.core.evidence.evaluation import Confusion, summarise
from fairness.core.evidence.losses import Loss, doubting_losses, uneven_losses
from fairness.core.evidence.ratios import ImpactTable, Selection, lowest_ratio, ratio_verdict
from fairness.core.goal import Goal

MARGIN, MINIMUM = 0.1, 0.8
# The shares of tp, fp, fn and tn. In UNFAIR, 10 points more of the positives are missed.
FAIR, UNFAIR = np.array([0.4, 0.1, 0.1, 0.4]), np.array([0.35, 0.1, 0.15, 0.4])
# Where nine in ten are selected, even a small group can meet the minimum ratio.
GENEROUS = np.array([0.5, 0.4, 0.0, 0.1])

SIZES = {
    "2 of 100": [100] * 2,
    "2 of 1,000": [1000] * 2,
    "2 of 10,000": [10_000] * 2,
    "50 and 5,000": [50, 5000],
    "10 of 100": [100] * 10,
    "10 of 2,000": [2000] * 10,
    "10 of 10,000": [10_000] * 10,
    "9 of 100 and 5,000": [100] * 9 + [5000],
}
LOST = (0.01, 0.05, 0.1, 0.2)


def _audits(
    cells: Floats, loss: Floats | float, sizes: Sequence[int], runs: int
) -> Iterator[tuple[dict[str, list[float]], list[Loss]]]:
    """Each run's kept counts by group, and its uneven losses. All runs are drawn at once."""
    random = np.random.default_rng(0)
    everyone = random.multinomial(sizes, cells, (runs, len(sizes)))
    lost = random.binomial(everyone, loss)
    names = list(map(str, range(len(sizes))))
    for counts, gone in zip((everyone - lost).tolist(), lost.sum(axis=2).tolist(), strict=True):
        kept = dict(zip(names, counts, strict=True))
        people = {name: sum(each) for name, each in kept.items()}
        yield kept, list(uneven_losses(people, dict(zip(names, gone, strict=True))))


def gap_passes(kept: dict[str, list[float]], losses: list[Loss]) -> tuple[bool, bool]:
    """Without regard to the losses, and with."""
    groups = {
        name: Confusion(tp, fp, fn, tn, tp + fn, fp + tn) for name, (tp, fp, fn, tn) in kept.items()
    }
    found = summarise(groups, frozenset(), 0, Goal(), MARGIN)
    passes = found.verdict == "within"
    return passes, passes and doubting_losses(found, losses).verdict == "within"


def ratio_passes(kept: dict[str, list[float]], losses: list[Loss]) -> tuple[bool, bool]:
    counts = {name: (sum(cells), cells[0] + cells[1]) for name, cells in kept.items()}
    groups = {name: Selection(n, chosen, chosen / n, n) for name, (n, chosen) in counts.items()}
    table = ImpactTable(("",), groups, True, None, {})
    lowest = lowest_ratio([table])
    passes = ratio_verdict(lowest and lowest.interval, MINIMUM, table.obstacles) == "within"
    return passes, passes and not any(could_fall_short(table, loss, MINIMUM) for loss in losses)


def blocked(sizes: Sequence[int], lost: float, runs: int, *, ratio: bool = False) -> float:
    """The share of a fair rule's passes that random loss takes away. NaN where few runs pass."""
    cells, judge = (GENEROUS, ratio_passes) if ratio else (FAIR, gap_passes)
    before, after = np.mean([judge(*each) for each in _audits(cells, lost, sizes, runs)], axis=0)
    return float(1 - after / before) if before >= 0.05 else np.nan


def false_passes(size: int, usual: float, runs: int) -> tuple[float, float]:
    """Without the rule on losses, and with it, where the true gap is exactly the margin.

    Beyond the ``usual`` loss, one of two groups loses just enough of its misses to look fair.
    """
    loss = np.full((2, 4), usual)
    loss[1, 2] = 1 - (1 - usual) * (UNFAIR[0] * FAIR[2] / FAIR[0]) / UNFAIR[2]
    audits = _audits(np.array([FAIR, UNFAIR]), loss, [size] * 2, runs)
    before, after = np.mean([gap_passes(*each) for each in audits], axis=0).tolist()
    return before, after


def main(runs: int) -> None:
    def show(title: str, rows: dict[str, dict[str, float]]) -> None:
        table = pd.DataFrame(rows).T.to_string(float_format="{:.1%}".format, na_rep="-")
        print(title, table, sep="\n", end="\n\n")

    for what in ("gap", "ratio"):
        rows = {
            name: {
                f"{lost:.0%}": blocked(sizes, lost, runs, ratio=what == "ratio") for lost in LOST
            }
            for name, sizes in SIZES.items()
        }
        show(f"Passes on the {what} that random loss blocks", rows)
    rows = {}
    for size in (500, 1000, 2000, 10_000):
        found = {f"{usual:.0%}": false_passes(size, usual, runs) for usual in (0, *LOST)}
        rows[f"2 of {size:,}"] = {usual: after for usual, (_, after) in found.items()}
        rows[f"2 of {size:,}, no rule"] = {usual: before for usual, (before, _) in found.items()}
    show("False passes, by the share that everyone loses besides", rows)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
