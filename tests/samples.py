"""Small, awkward samples, and slow but plain ways to get the right answers for them."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from hypothesis import strategies as st
from scipy.optimize import linprog

from fairness.metrics.curves import build_curves
from fairness.policy.goal import CRITERIA, Goal


@dataclass
class Rows:
    outcome: np.ndarray
    score: np.ndarray
    group: np.ndarray
    weight: np.ndarray | None = None

    @property
    def names(self):
        return [f"g{code}" for code in range(self.group.max() + 1)]

    @property
    def weights(self):
        return np.ones(len(self.score)) if self.weight is None else self.weight

    def curves(self, reported_only=()):
        return build_curves(
            self.outcome,
            self.score,
            self.group,
            self.names,
            weight=self.weight,
            reported_only=frozenset(reported_only),
        )

    def take(self, rows):
        weight = None if self.weight is None else self.weight[rows]
        return Rows(self.outcome[rows], self.score[rows], self.group[rows], weight)

    def chances(self, policy):
        chance = np.empty(len(self.score))
        for code, name in enumerate(self.names):
            rows = self.group == code
            chance[rows] = policy.rule_of(name).chance(self.score[rows])
        return chance

    def rates(self, chance, rate):
        """Each group's defined rate; ``chance`` may hold one row for each of many policies."""
        among = {"tpr": self.outcome, "fpr": ~self.outcome, "selection_rate": True}[rate]
        weights = [self.weights * among * (self.group == code) for code in np.unique(self.group)]
        return np.array([chance @ weight / weight.sum() for weight in weights if weight.any()])

    def share_selected(self, chance):
        return chance @ self.weights / self.weights.sum()

    def cost(self, chance, goal):
        mistakes = np.where(self.outcome, goal.fn_cost * (1 - chance), goal.fp_cost * chance)
        return self.share_selected(mistakes)

    def meets(self, chance, goal, slack=1e-10):
        met = self.share_selected(chance) <= (goal.capacity or 1) + slack
        for rate in goal.constrained_rates:
            if len(rates := self.rates(chance, rate)):
                met &= np.ptp(rates, axis=0) <= goal.allowed_gap + slack
        return met

    def selections(self, code):
        """Who each of a group's cutoffs selects, from nobody to everybody."""
        inside = self.group == code
        cutoffs = np.append(np.inf, np.unique(self.score[inside])[::-1])
        return (inside & (self.score >= cutoffs[:, None])).astype(float)


def simulate(size, groups=2, seed=0, *, skill=(1.0, 2.0), decimals=12):
    """Groups that differ in base rate and in how well their scores separate."""
    rng = np.random.default_rng(seed)
    group = np.arange(size) % groups
    outcome = rng.random(size) < np.linspace(0.3, 0.45, groups)[group]
    score = rng.normal(size=size) + outcome * np.linspace(*skill, groups)[group]
    return Rows(outcome, score.round(decimals), group)


def from_rankings(*rankings):
    """One text per group: its outcomes by falling score, with tied people written together."""
    people = [
        (outcome == "1", -float(rank), code)
        for code, ranking in enumerate(rankings)
        for rank, tied in enumerate(ranking.split())
        for outcome in tied
    ]
    return Rows(*map(np.array, zip(*people, strict=True)))


@st.composite
def samples(draw, groups=(2, 4), most_rows=30, weighted=True):
    """Heavy ties, hard 0/1 scores, curves under the diagonal, tiny groups and uneven weights."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    parts = []
    for code in range(draw(st.integers(*groups))):
        size = draw(st.sampled_from([1, 3, most_rows // 2, most_rows, most_rows]))
        outcome = rng.random(size) < rng.uniform(0.2, 0.8)
        score = rng.normal(size=size) + outcome * draw(st.sampled_from([2, 1, 0, -1]))
        score = draw(st.sampled_from([score, score.round(), (score > 0.5) * 1.0]))
        parts.append((outcome, score, np.full(size, code)))
    rows = Rows(*map(np.concatenate, zip(*parts, strict=True)))
    if weighted and draw(st.booleans()):
        return replace(rows, weight=rng.lognormal(sigma=1.5, size=len(rows.score)))
    return rows


def goals(method):
    return st.builds(
        lambda costs, **rest: Goal(method, fp_cost=costs[0], fn_cost=costs[1], **rest),
        criterion=st.sampled_from(CRITERIA),
        tolerance=st.sampled_from([None, 0, 0.01, 0.1, 0.25, 2]),
        costs=st.sampled_from([(1, 1), (1, 1), (1, 5), (0.82, 0.18), (0, 1), (1, 0)]),
        capacity=st.sampled_from([None, None, 0.1, 0.25, 0.6, 1]),
    )


def plain_optimum(rows, goal):
    """The least cost, by one linear programme over every cutoff and every pair of groups."""
    choices = [rows.selections(code) for code in np.unique(rows.group)]
    chance = np.vstack(choices)
    owner = np.repeat(np.arange(len(choices)), [len(choice) for choice in choices])
    limits = [(rows.share_selected(chance), goal.capacity or 1)]
    for rate in goal.constrained_rates:
        rates = rows.rates(chance, rate)
        limits += [(a - b, goal.allowed_gap) for a, b in product(rates, rates)]
    nobody = rows.cost(np.zeros(len(rows.score)), goal)
    result = linprog(
        1000 * (rows.cost(chance, goal) - nobody),
        *zip(*limits, strict=True),
        A_eq=owner == np.arange(len(choices))[:, None],
        b_eq=np.ones(len(choices)),
    )
    return nobody + result.fun / 1000


def brute_force(rows, goal):
    """The least cost over every combination of cutoffs, or over every one cutoff for all."""
    if goal.method == "single":
        chance = (rows.score >= np.append(np.inf, rows.score)[:, None]).astype(float)
    else:
        chance = np.zeros((1, len(rows.score)))
        for code in np.unique(rows.group):
            chance = (chance[:, None] + rows.selections(code)).reshape(-1, len(rows.score))
    return rows.cost(chance, goal)[rows.meets(chance, goal)].min()
