"""Tables whose rows are not equal and independent, drawn so that their true gap is known."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from fairness.metrics.evaluation import Evaluation
from fairness.metrics.sample import Sample
from fairness.policy.goal import Goal

# The share missed in each of two groups. Only positives are drawn, so theirs is the whole gap.
MISSED = ((0.3, 0.3), (0.3, 0.45), (0.05, 0.15))


class Rows(NamedTuple):
    missed: np.ndarray
    weight: np.ndarray | None = None
    person: np.ndarray | None = None


Draw = Callable[[float, np.random.Generator], Rows]


def repeated(people, visits, alike, uneven, missed, random) -> Rows:
    """People with several rows, whose scores have the correlation ``alike``."""
    rows = random.geometric(1 / visits, people) if uneven else visits
    person = np.repeat(np.arange(people), rows)
    own, passing = random.normal(size=people)[person], random.normal(size=len(person))
    return Rows(alike**0.5 * own + (1 - alike) ** 0.5 * passing < ndtri(missed), person=person)


def weighted(rows, ratio, spread, missed, random) -> Rows:
    """A survey in which a missed person weighs ``ratio`` times as much as another, on average."""
    is_missed = random.random(rows) < missed / (missed + ratio * (1 - missed))
    return Rows(is_missed, np.where(is_missed, ratio, 1.0) * random.lognormal(0, spread, rows))


CASES: dict[str, list[Draw]] = {
    "Several rows a person": [
        partial(repeated, *case)
        for case in product((20, 200), (3, 12, 50), (0.3, 0.9), (False, True))
    ],
    "Weights that go with the mistakes": [
        partial(weighted, *case) for case in product((300, 3000), (0.2, 3, 8), (0, 0.8))
    ],
}


def judged(draw: Draw, truth: tuple[float, float], random: np.random.Generator) -> Evaluation:
    groups = [draw(missed, random) for missed in truth]
    missed, weight, person = (
        None if parts[0] is None else np.concatenate(parts) for parts in zip(*groups, strict=True)
    )
    group = np.repeat([0, 1], [len(group.missed) for group in groups])
    judged = Sample.of(np.ones(len(missed), dtype=bool), group, ["a", "b"], weight, person=person)
    return judged.evaluate(1.0 - missed, Goal(criterion="equal-opportunity"))


def by_kish(evaluation: Evaluation) -> Evaluation:
    """As if rows were independent, and their weights had nothing to do with the mistakes."""
    plain = {name: replace(group, scatter=None) for name, group in evaluation.groups.items()}
    return replace(evaluation, groups=plain, compared=plain)


def coverage(draw: Draw, truth: tuple[float, float], runs: int, seed: int) -> np.ndarray:
    """How often the interval holds the true gap: with our sizes, and with Kish's."""
    random, gap = np.random.default_rng(seed), truth[1] - truth[0]
    evaluations = (judged(draw, truth, random) for _ in range(runs))
    ends = np.array([(e.gap_interval, by_kish(e).gap_interval) for e in evaluations])
    return ((ends[..., 0] <= gap) & (gap <= ends[..., 1])).mean(axis=0)
