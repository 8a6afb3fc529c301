"""How often a run of periods raises a false alarm, and how often it catches a gap that grows."""

import argparse
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from fairness.arrays import Flags, Floats
from fairness.metrics.impact_ratios import FOUR_FIFTHS
from fairness.metrics.intervals import Contrasts, Rates, gap_interval, tails
from fairness.metrics.periods import looks_at

MARGIN = 0.1
LENGTHS = (4, 12, 36, 72)

# Whether rates (a row for each kind, a column for each group) on so many people raise an alarm.
Alarm = Callable[[Floats, int, float], bool]


def gap_exceeds(rates: Floats, people: int, looks: float) -> bool:
    if np.ptp(rates, axis=1).max() <= MARGIN:
        return False
    sizes = np.full(rates.shape[1], float(people))
    return gap_interval([Rates(each, sizes) for each in rates], looks)[0] > MARGIN


def ratio_falls_short(rates: Floats, people: int, looks: float) -> bool:
    (rates,), groups = rates, rates.shape[1]
    if rates.min() >= FOUR_FIFTHS * rates.max():
        return False
    among = looks * groups * (groups - 1) / 2
    measured = Rates(rates, np.full(groups, float(people)))
    return bool(Contrasts(measured, measured, *tails(among)).ratio_low.max() > 1 / FOUR_FIFTHS)


class Rule(NamedTuple):
    """True rates that are exactly at the limit, and the people behind each in each period."""

    rates: list[list[float]]
    people: int
    alarm: Alarm = gap_exceeds


BOTH = [[0.7, 0.6], [0.3, 0.2]]
AT_THE_LIMIT = {
    "Two groups, both rates at the margin, 50 people a rate": Rule(BOTH, 50),
    "The same, 5,000 people a rate": Rule(BOTH, 5000),
    "One rate at the margin, which is all that is compared, 5,000": Rule(BOTH[:1], 5000),
    "Four groups, two against two in both rates, 500": Rule([2 * row for row in BOTH], 500),
    "An impact ratio of 0.8, 5,000 people a group": Rule([[0.5, 0.4]], 5000, ratio_falls_short),
}


def alarms(measured: Floats, people: int, alarm: Alarm = gap_exceeds) -> Flags:
    """Each period of each run."""
    return np.array(
        [[alarm(r, people, looks_at(k)) for k, r in enumerate(run)] for run in measured]
    )


def measure(rates: Floats, people: int, runs: int, seed: int) -> Floats:
    return np.random.default_rng(seed).binomial(people, rates, (runs, *rates.shape)) / people


def false_alarms(rule: Rule, lengths: tuple[int, ...], runs: int) -> list[float]:
    """The share of runs in which any period, or all of them pooled, is said to exceed."""
    measured = measure(np.array([rule.rates] * max(lengths)), rule.people, runs, seed=0)
    raised, shares = alarms(measured, rule.people, rule.alarm), []
    for length in lengths:
        pooled = [
            rule.alarm(run[:length].mean(axis=0), length * rule.people, 1) for run in measured
        ]
        shares.append(float((raised[:, :length].any(axis=1) | pooled).mean()))
    return shares


def pooled_again_and_again(rule: Rule, periods: int, runs: int) -> float:
    """The share of runs in which the pooled verdict ever exceeds, if asked after every period."""
    measured = measure(np.array([rule.rates] * periods), rule.people, runs, seed=0)

    def ever(run: Floats) -> bool:
        so_far = range(1, periods + 1)
        return any(rule.alarm(run[:k].mean(axis=0), k * rule.people, 1) for k in so_far)

    return float(np.mean(list(map(ever, measured))))


def caught(gaps: Floats, people: int, runs: int) -> list[float]:
    """The shares of runs in which the last period exceeds, any period does, and the gate fails.

    No period of a gap that only grows is within the margin, so any alarm stands.
    """
    measured = measure(np.array([[[0.7, 0.7 - gap], [0.2, 0.2]] for gap in gaps]), people, runs, 1)
    raised = alarms(measured, people)
    pooled = [gap_exceeds(run.mean(axis=0), len(gaps) * people, 1) for run in measured]
    return [
        float(x.mean()) for x in (raised[:, -1], raised.any(axis=1), raised.any(axis=1) | pooled)
    ]


def tables(runs: int) -> Iterator[str]:
    yield f"| At the limit | {' | '.join(f'{n} periods' for n in LENGTHS)} |\n|---|" + "--:|" * 4
    for name, rule in AT_THE_LIMIT.items():
        yield f"| {name} | {' | '.join(f'{x:.1%}' for x in false_alarms(rule, LENGTHS, runs))} |"
    ever = pooled_again_and_again(Rule(BOTH, 5000), 12, runs)
    yield f"\nThe pooled verdict, asked for after each of 12 periods, ever exceeds in {ever:.1%}.\n"
    yield "| Positives a group | Latest period | Any period | The gate |\n|--:|--:|--:|--:|"
    for people in (50, 100, 200, 400, 800):
        latest, some, gate = caught(np.linspace(0.1, 0.3, 12), people, runs)
        yield f"| {people} | {latest:.1%} | {some:.1%} | {gate:.1%} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    for line in tables(parser.parse_args().runs):
        print(line, flush=True)


if __name__ == "__main__":
    main()
