"""How often the impact ratio's intervals miss, and its verdict is wrong, by seeded simulation.

In every case the lowest true ratio is exactly the minimum, where a wrong verdict is likeliest.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from fairness.arrays import Flags, Floats
from fairness.metrics.impact_ratios import Impact, ImpactTable, Selection
from fairness.metrics.sample import confusion_of
from fairness.metrics.verdict import Standard

MINIMUM = 0.8

Random = np.random.Generator
Draw = Callable[[Random, Floats, Sequence[int]], list[Selection]]


def selection_of(selected: Flags, **design: Any) -> Selection:
    counts = confusion_of(np.zeros(len(selected), dtype=bool), selected.astype(float), **design)
    return Selection(
        len(selected), selected.sum(), counts.fp / counts.n, counts.size("selection_rate")
    )


def counted(random: Random, rates: Floats, sizes: Sequence[int]) -> list[Selection]:
    """Independent people, which is also what a table of counts holds."""
    drawn = zip(sizes, random.binomial(sizes, rates).tolist(), strict=True)
    return [Selection(n, chosen, chosen / n, n) for n, chosen in drawn]


def repeated(random: Random, rates: Floats, sizes: Sequence[int]) -> list[Selection]:
    """One to nine rows a person, all decided alike."""
    people = [np.repeat(np.arange(n), random.integers(1, 10, n)) for n in sizes]
    return [
        selection_of((random.random(n) < rate)[person], person=person)
        for rate, n, person in zip(rates, sizes, people, strict=True)
    ]


def weighted(random: Random, rates: Floats, sizes: Sequence[int]) -> list[Selection]:
    """Lognormal survey weights."""
    return [
        selection_of(random.random(n) < rate, weight=random.lognormal(0, 1, n))
        for rate, n in zip(rates, sizes, strict=True)
    ]


def above_median(random: Random, rates: Floats, sizes: Sequence[int]) -> list[Selection]:
    """Normal scores against the sample's own median. The true rates must average a half."""
    scores = [random.normal(ndtri(rate), 1, n) for rate, n in zip(rates, sizes, strict=True)]
    median = np.median(np.concatenate(scores))
    return [selection_of(own > median) for own in scores]


@dataclass(frozen=True)
class Case:
    rates: Sequence[float]
    sizes: Sequence[int]
    draw: Draw = counted
    reference: str | None = None
    # The groups are two columns of two values, which get a table each as well.
    crossed: bool = False


CASES = {
    "2 groups of 20": Case([0.5, 0.4], [20, 20]),
    "2 groups of 500": Case([0.5, 0.4], [500, 500]),
    "2 groups of 100,000": Case([0.5, 0.4], [100_000, 100_000]),
    "Rare: 2% of 5,000 and of 500": Case([0.02, 0.016], [5000, 500]),
    "Common: 99% of 50 and of 2,000": Case([0.99, 0.792], [50, 2000]),
    "7 tied for best, 1 low": Case([0.3] * 7 + [0.24], [40, 80, 200, 200, 500, 500, 3000, 3000]),
    "4 tied for best, 4 low": Case([0.5] * 4 + [0.4] * 4, [5000] * 8),
    "A named reference, 5 low": Case([0.5] + [0.4] * 5, [5000] * 6, reference="0"),
    "2 columns and their combination": Case([0.5, 0.4, 0.5, 0.4], [5000] * 4, crossed=True),
    "1 to 9 rows a person": Case([0.5, 0.4], [300, 300], repeated),
    "Survey weights": Case([0.5, 0.4], [500, 500], weighted),
    "Above the median": Case([5 / 9, 4 / 9], [500, 500], above_median),
}


def simulate(case: Case, runs: int, seed: int = 0) -> dict[str, float]:
    """The share of runs with each result. The last is what the bare ratio would have flagged."""
    random, rates = np.random.default_rng(seed), np.array(case.rates)
    truth = rates / rates.max()
    covered, results = np.zeros(len(rates)), []
    for _ in range(runs):
        tables = _tables(case, case.draw(random, rates, case.sizes))
        impact = Impact(tuple(tables), Standard())
        lowest = impact.lowest
        assert lowest is not None
        low, high = np.array(list(tables[0].intervals().values())).T
        covered += (low <= truth + 1e-12) & (truth <= high + 1e-12)
        verdict = impact.check(MINIMUM).verdict
        results.append((verdict == "within", verdict == "exceeds", lowest.ratio < MINIMUM))
    passed, failed, flagged = np.mean(results, axis=0).tolist()
    return {"covered": covered.min() / runs, "within": passed, "exceeds": failed, "bare": flagged}


def _tables(case: Case, groups: list[Selection]) -> list[ImpactTable]:
    def merged(*members: int) -> Selection:
        n, chosen = (sum(getattr(groups[m], count) for m in members) for count in ("n", "selected"))
        return Selection(n, chosen, chosen / n, n)

    parts = [groups]
    if case.crossed:
        parts += [[merged(0, 1), merged(2, 3)], [merged(0, 2), merged(1, 3)]]
    named = ({str(place): group for place, group in enumerate(part)} for part in parts)
    return [ImpactTable(("",), each, True, case.reference, {}) for each in named]


def main(runs: int) -> None:
    rows = {name: simulate(case, runs) for name, case in CASES.items()}
    for ratio in (1.0, 0.6):
        rows[f"Power: ratio {ratio}, 2 of 500"] = simulate(Case([0.5, ratio / 2], [500] * 2), runs)
    print(pd.DataFrame(rows).T.to_string(float_format="{:.1%}".format))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 4000)
