"""How often a rule at one of its limits is passed, and a fair one, by seeded simulation.

Each table goes through ``fairness.analyse``, as a user's would.
"""

import argparse
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr

from fairness import Policy, analyse

Random = np.random.Generator
Design = Callable[[pd.DataFrame, Random], tuple[pd.DataFrame, dict[str, str]]]
ROLES: dict[str, Any] = {"outcome": "y", "group": "g", "score": "s"}
PREVALENCE = 0.35


class Rule(NamedTuple):
    """The true rates of groups a and b. ``harmed`` picks the rows of b that make the difference."""

    tpr: tuple[float, float]
    fpr: tuple[float, float]
    harmed: str = "y == 1 and s == 0"
    limits: tuple[tuple[str, Any], ...] = ()


_IMPACT = (("min_ratio", 0.8), ("selected_is", "good"), ("margin", 0.5), ("max_rate_ratio", None))
AT_THE_LIMIT = {
    "Gap: 30% and 40% missed": Rule((0.7, 0.6), (0.2, 0.2)),
    "Rate ratio: 3% and 6% wrongly flagged": Rule((0.7, 0.7), (0.03, 0.06), "y == 0 and s == 1"),
    "Rate ratio: 4% and 8% missed": Rule((0.96, 0.92), (0.3, 0.3)),
    "Impact ratio of 0.8": Rule((0.75, 0.6), (0.25, 0.2), "s == 0", _IMPACT),
}
FAIR = {
    "Fair: 30% missed, 20% wrongly flagged": Rule((0.7, 0.7), (0.2, 0.2)),
    "Fair: 3% wrongly flagged": Rule((0.7, 0.7), (0.03, 0.03), "y == 0 and s == 1"),
    "Fair: 4% missed": Rule((0.96, 0.96), (0.3, 0.3)),
    "Fair: equal selection": Rule((0.75, 0.75), (0.25, 0.25), "s == 0", _IMPACT),
}


def plain(people: pd.DataFrame, random: Random) -> tuple[pd.DataFrame, dict[str, str]]:
    return people, {}


def weighted(people: pd.DataFrame, random: Random) -> tuple[pd.DataFrame, dict[str, str]]:
    return people.assign(w=random.lognormal(0, 0.7, len(people))), {"weight": "w"}


def repeated(people: pd.DataFrame, random: Random) -> tuple[pd.DataFrame, dict[str, str]]:
    """One to five rows a person, all alike."""
    rows = people.loc[people.index.repeat(random.integers(1, 6, len(people)))]
    return rows.reset_index(names="who"), {"id": "who"}


DESIGNS: dict[str, Design] = {"Plain": plain, "Weights": weighted, "Repeated people": repeated}


def draw(rule: Rule, people: int, random: Random) -> pd.DataFrame:
    """So many in each group. The score is the decision."""
    group, outcome = np.repeat([0, 1], people), random.random(2 * people) < PREVALENCE
    chance = np.where(outcome, np.take(rule.tpr, group), np.take(rule.fpr, group))
    selected = random.random(2 * people) < chance
    return pd.DataFrame({"g": np.take(["a", "b"], group), "y": outcome * 1.0, "s": selected * 1.0})


def passes(
    rule: Rule, design: Design, runs: int, *, blank: str = "", share: float = 0, people: int = 4000
) -> float:
    """That ``share`` of the rows that make the difference lose their ``blank`` cell."""
    random, passed = np.random.default_rng(0), 0
    for _ in range(runs):
        rows, roles = design(draw(rule, people, random), random)
        if blank:
            lost = rows.eval(f"g == 'b' and {rule.harmed}") & (random.random(len(rows)) < share)
            rows[blank] = rows[blank].mask(lost)
        found = analyse(rows, **ROLES, **roles, **dict(rule.limits), cutoff=0.5)
        passed += found.verdict == "within"
    return passed / runs


def passes_with_random_blanks(rule: Rule, share: float, runs: int, people: int = 4000) -> float:
    """That share of the rows lacks its group, its outcome or its score."""
    random, passed = np.random.default_rng(0), 0
    for _ in range(runs):
        rows = draw(rule, people, random)
        rows = rows.mask(random.random(rows.shape) < share / 3)
        passed += analyse(rows, **ROLES, **dict(rule.limits), cutoff=0.5).verdict == "within"
    return passed / runs


# Scores are normal. Those of positives lie this far above those of negatives, in groups a and b.
SEPARATION = np.array([1.5, 1.2])


def scored(sizes: tuple[int, int], random: Random) -> pd.DataFrame:
    group = np.repeat([0, 1], sizes)
    outcome = random.random(len(group)) < PREVALENCE
    score = random.normal(outcome * SEPARATION[group])
    return pd.DataFrame({"g": np.take(["a", "b"], group), "y": outcome * 1, "s": score})


def true_rates(policy: Policy) -> np.ndarray:
    """A row for each group, of its true and its false positive rate."""
    return np.array(
        [
            [np.diff(rule.chances, prepend=0) @ ndtr(mean - rule.cutoffs) for mean in (shift, 0)]
            for shift, rule in zip(SEPARATION, map(policy.rule_of, "ab"), strict=True)
        ]
    )


def fitted(sizes: tuple[int, int], runs: int, design: Design = plain, **goal: Any) -> list[float]:
    """The shares of fitted policies that pass, and whose upper limit covers their true gap."""
    random, results = np.random.default_rng(0), []
    for _ in range(runs):
        rows, roles = design(scored(sizes, random), random)
        found = analyse(rows, **ROLES, **roles, **goal, baseline=1)
        assert found.policy and found.judged and found.judged.gap_interval
        gap = np.ptp(true_rates(found.policy), axis=0).max()
        results.append((found.verdict == "within", gap <= found.judged.gap_interval[1]))
    return list(np.mean(results, axis=0))


def picked_to_look_fair(limit: str, sizes: tuple[int, int], runs: int) -> float:
    """The share that pass, of the fairest-looking among all cutoffs that truly break a limit."""
    random, cutoffs, passed = np.random.default_rng(0), np.linspace(-0.5, 3, 150), 0

    def excess(rates: np.ndarray) -> dict[str, np.ndarray]:
        """For every pair of cutoffs, as a share of each limit. Rates are by group and outcome."""
        a, b = (np.vstack([each, 1 - each]).clip(1e-9) for each in rates)
        gap, ratio = np.abs(a[:, :, None] - b[:, None]), np.abs(np.log2(a[:, :, None] / b[:, None]))
        return {"gap": gap.max(axis=0) / 0.1, "ratio": (ratio * (gap >= 0.01)).max(axis=0)}

    truth = excess(np.array([[ndtr(m - cutoffs) for m in (s, 0)] for s in SEPARATION]))
    breaks = truth[limit] > 1
    for _ in range(runs):
        rows = scored(sizes, random)
        cells = [[rows.s[(rows.g == g) & (rows.y == y)].to_numpy() for y in (1, 0)] for g in "ab"]
        seen = np.array([[(s[:, None] >= cutoffs).mean(axis=0) for s in own] for own in cells])
        looks = np.maximum(*excess(seen).values())
        best = np.unravel_index(np.where(breaks, looks, np.inf).argmin(), breaks.shape)
        policy = Policy.from_cutoffs(dict(zip("ab", cutoffs[list(best)].tolist(), strict=True)))
        found = analyse(rows, **ROLES, policy=policy, test_size=0, baseline=1)
        passed += found.verdict == "within"
    return passed / runs


def tables(runs: int) -> Iterator[str]:
    def row(name: str, shares: list[float]) -> str:
        return f"| {name} | {' | '.join(f'{share:.1%}' for share in shares)} |"

    yield f"At the limit: {', '.join(DESIGNS)}; then each with its worst blank column"
    for name, rule in AT_THE_LIMIT.items():
        whole = [passes(rule, design, runs) for design in DESIGNS.values()]
        hidden = [
            max(passes(rule, design, runs, blank=column, share=0.3) for column in "gys")
            for design in DESIGNS.values()
        ]
        yield row(name, whole + hidden)
    yield f"Fair: {', '.join(DESIGNS)}; then with 0.3% and 3% of the rows blank at random"
    for name, rule in FAIR.items():
        blanks = [passes_with_random_blanks(rule, share, runs) for share in (0.003, 0.03)]
        yield row(name, [passes(rule, design, runs) for design in DESIGNS.values()] + blanks)
    yield "Picked to look fair: 1,400 and 5,800 people; 20,000 twice"
    for limit in ("gap", "ratio"):
        yield row(
            limit, [picked_to_look_fair(limit, n, runs) for n in ((1400, 5800), (20_000,) * 2)]
        )
    yield "Fitted on 1,400 and 5,800 people: passes, and coverage"
    goals: dict[str, dict[str, Any]] = {
        "Optimal": {},
        "Optimal, --test-size 0": {"test_size": 0},
        "Cutoffs": {"method": "cutoffs"},
        "Optimal, with a capacity of 0.2": {"capacity": 0.2},
        "Optimal, weights": {"design": weighted},
        "Optimal, repeated people": {"design": repeated},
    }
    for name, goal in goals.items():
        yield row(name, fitted((1400, 5800), runs, **goal))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=400)
    for line in tables(parser.parse_args().runs):
        print(line, flush=True)


if __name__ == "__main__":
    main()
