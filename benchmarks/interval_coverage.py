"""How often the gap's interval holds the truth, on simulated groups whose true rates are known.

python -m benchmarks.interval_coverage [--runs 2000] [--seed 0] [--rivals] [--dependent-only]
"""

import argparse
from dataclasses import dataclass
from itertools import product
from unittest.mock import patch

import numpy as np
from scipy.special import betaincinv, ndtri

from benchmarks import dependent_rows
from fairness.metrics import intervals
from fairness.metrics.intervals import TAIL, Rates, gap_interval

GROUPS = (2, 3, 5, 10)
# Positives in the first group and in each other. Every group has three times as many negatives.
POSITIVES = ((10, 10), (10, 1000), (50, 200), (500, 500))
# The true TPR of the lower groups; their FPR is 1 minus it, so both ends of the scale are tried.
RATES = (0.01, 0.1, 0.5, 0.84, 0.99)
# The true gap, and whether one group or half of them stand apart.
GAPS = ((0.0, "one"), (0.05, "half"), (0.15, "one"), (0.15, "half"))
# The lower TPR and the gap, where some groups are near 0 and the others near 1.
OPPOSITES = ((0.01, 0.98), (0.03, 0.94))
# How many times as many samples a scenario gets when its coverage is too near 95% to call.
CLOSER_LOOK = 15


@dataclass(frozen=True)
class Scenario:
    """True rates and sizes, with a row per rate and a column per group."""

    rates: np.ndarray
    sizes: np.ndarray

    @property
    def gap(self) -> float:
        return float(np.ptp(self.rates, axis=1).max())


@dataclass(frozen=True)
class Outcome:
    covered: float
    exceeds: float
    width: float


def scenario(groups, positives, rate, gap, apart, rate_count=2) -> Scenario:
    sizes = np.array([positives[0]] + [positives[1]] * (groups - 1))
    moved = np.arange(groups) < (1 if apart == "one" else groups // 2)
    tpr = rate + moved * (gap if rate + gap < 1 else -gap)
    fpr = 1 - tpr if apart == "half" else np.full(groups, 1 - rate)
    return Scenario(np.array([tpr, fpr][:rate_count]), np.array([sizes, 3 * sizes][:rate_count]))


def scenarios(groups: int) -> list[Scenario]:
    truths = [(rate, *gap) for rate, gap in product(RATES, GAPS)]
    truths += [(rate, gap, "half") for rate, gap in OPPOSITES]
    grid = product(POSITIVES, truths, (1, 2))
    unique = {
        (s.rates.tobytes(), s.sizes.tobytes()): s
        for s in (scenario(groups, size, *truth, count) for size, truth, count in grid)
    }
    return list(unique.values())


def simulate(case: Scenario, runs: int, random: np.random.Generator) -> Outcome:
    """``exceeds`` is at a margin of 0, the strictest, so it bounds every other margin."""
    seen = random.binomial(case.sizes, case.rates, (runs, *case.rates.shape)) / case.sizes
    found = [gap_interval(list(map(Rates, rates, case.sizes))) for rates in seen]
    low, high = np.transpose(found)
    return Outcome(
        covered=np.mean((low <= case.gap) & (case.gap <= high)),
        exceeds=np.mean([low > 0 for low, _ in found]),
        width=np.mean(high - low),
    )


def measure(case: Scenario, runs: int, random: np.random.Generator) -> Outcome:
    """The worst of many scenarios is mostly the unluckiest, so a close one is drawn afresh."""
    outcome = simulate(case, runs, random)
    is_close = abs(outcome.covered - 0.95) < 3 * np.sqrt(0.95 * 0.05 / runs)
    return simulate(case, CLOSER_LOOK * runs, random) if is_close else outcome


def wilson(rates, sizes, tail=TAIL):
    pull = ndtri(tail) ** 2 / sizes
    centre, arm = rates + pull / 2, np.sqrt(pull * (rates * (1 - rates) + pull / 4))
    return (centre - arm) / (1 + pull), (centre + arm) / (1 + pull)


def jeffreys(rates, sizes, tail=TAIL):
    hits, misses = rates * sizes + 0.5, (1 - rates) * sizes + 0.5
    low, high = betaincinv(hits, misses, tail), betaincinv(hits, misses, 1 - tail)
    return np.minimum(low, rates), np.maximum(high, rates)


def row(name: str, groups: int, runs: int, seed: int) -> str:
    random, cases = np.random.default_rng(seed), scenarios(groups)
    outcomes = [measure(case, runs, random) for case in cases]
    covered = [outcome.covered for outcome in outcomes]
    alarms = max(o.exceeds for o, case in zip(outcomes, cases, strict=True) if case.gap == 0)
    width = np.mean([outcome.width for outcome in outcomes])
    return (
        f"| {name} | {groups} | {len(cases)} | {min(covered):.1%} | {np.mean(covered):.1%} "
        f"| {alarms:.1%} | {width:.3f} |"
    )


def dependent_row(name: str, runs: int, seed: int) -> str:
    """Each sample is a table of rows, so there are fewer, and more only where it is close."""
    cases = list(product(dependent_rows.CASES[name], dependent_rows.MISSED))
    found = np.array([dependent_rows.coverage(*case, runs // 4, seed) for case in cases])
    for index in np.flatnonzero(found[:, 0] < 0.95):
        found[index] = dependent_rows.coverage(*cases[index], 2 * runs, seed + 1)
    shown = " | ".join(f"{column.min():.1%} | {column.mean():.1%}" for column in found.T)
    return f"| {name} | {len(cases)} | {shown} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000, help="samples drawn per scenario")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rivals", action="store_true", help="also try narrower limits")
    parser.add_argument("--dependent-only", action="store_true", help="skip the plain rows")
    options = parser.parse_args()
    print("| Rows | Scenarios | Worst coverage | Mean coverage | Worst, by Kish's size ", end="")
    print("| Mean, by Kish's size |\n|---|--:|--:|--:|--:|--:|")
    for name in dependent_rows.CASES:
        print(dependent_row(name, options.runs, options.seed), flush=True)
    if options.dependent_only:
        return
    print()
    print("| Limits | Groups | Scenarios | Worst coverage | Mean coverage ", end="")
    print("| Fair rule called `exceeds`, worst | Mean width |\n|---|---|---|---|---|---|---|")
    for groups in GROUPS:
        print(row("Clopper-Pearson", groups, options.runs, options.seed), flush=True)
    rivals = {"Wilson": wilson, "Jeffreys": jeffreys} if options.rivals else {}
    for name, limits in rivals.items():
        with patch.object(intervals, "limits", limits):
            print(row(name, GROUPS[0], options.runs, options.seed), flush=True)


if __name__ == "__main__":
    main()
