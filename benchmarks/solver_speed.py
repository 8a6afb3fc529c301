"""CPU time of the solvers on a million rows, beside sorting their scores.

python -m benchmarks.solver_speed [--rows 1e6]
"""

import argparse
from functools import partial

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import fairness
from benchmarks.peer_worker import best_time
from fairness.metrics.crossings import find_crossings
from fairness.metrics.curves import build_curves
from fairness.policy.goal import Goal
from fairness.solve.search import frontier
from fairness.solve.solve import solve

GROUPS = (2, 10, 50)


def simulate(rows: int, groups: int) -> dict[str, np.ndarray]:
    """Groups that differ in base rate and in AUC (0.80 to 0.92). No two scores are tied."""
    rng = np.random.default_rng(0)
    group = rng.integers(groups, size=rows, dtype=np.int8)
    outcome = rng.random(rows) < np.linspace(0.15, 0.35, groups)[group]
    margin = rng.normal(-1, size=rows) + outcome * np.linspace(1.2, 2.0, groups)[group]
    return {"outcome": outcome, "score": 1 / (1 + np.exp(-margin)), "group": group}


def print_table(title: str, rows: list[dict[str, object]]) -> None:
    lines = [rows[0].keys(), ["---"] * len(rows[0]), *(row.values() for row in rows)]
    print(f"\n{title}\n", *(f"| {' | '.join(map(str, line))} |" for line in lines), sep="\n")


def duration(seconds: float) -> str:
    return f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def time_group_types(rows: int) -> None:
    outcome, score, group = simulate(rows, 2).values()
    texts = np.array(["Female", "Male"])[group]
    columns = {
        "Integers": group.astype(int),
        "Categorical": pd.Series(texts, dtype="category"),
        "NumPy texts": texts,
        "pandas texts": pd.Series(texts),
        "Python objects": texts.astype(object),
    }
    fit = partial(fairness.fit_policy, outcome, score)
    times = {name: best_time(partial(fit, sensitive_features=c)) for name, c in columns.items()}
    print_table(
        f"`fit_policy` on {rows:,} rows and 2 groups, by the type of the group column",
        [{name: duration(seconds) for name, seconds in times.items()}],
    )


def time_steps(rows: int, groups: int) -> dict[str, object]:
    outcome, score, group = simulate(rows, groups).values()
    curves = build_curves(outcome, score, group, list(map(str, range(groups))))
    steps = {
        "`np.argsort`": partial(np.argsort, score),
        "`fit_policy`": partial(
            fairness.fit_policy, outcome.astype(int), score, sensitive_features=group.astype(int)
        ),
        "A new goal": partial(solve, curves, Goal(), explain=False),
        "With its findings": partial(solve, curves, Goal()),
        "A 25-point frontier": partial(frontier, curves, Goal()),
        "All crossings": partial(find_crossings, curves, Goal()),
    }
    return {"Groups": groups} | {name: duration(best_time(step)) for name, step in steps.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=float, default=1e6)
    rows = int(parser.parse_args().rows)
    with threadpool_limits(1):
        print_table(
            f"{rows:,} rows. The steps after `fit_policy` start from curves already built.",
            [time_steps(rows, groups) for groups in GROUPS],
        )
        time_group_types(rows)


if __name__ == "__main__":
    main()
