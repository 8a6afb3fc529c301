"""Even Odds beside Fairlearn and error-parity, for equalized odds at tolerance 0.

    python -m benchmarks.peers --error-parity-python PYTHON [--speed] [--splits [200]]

Without --speed or --splits it does both. error-parity needs NumPy below 2, and so an environment
of its own:

    python -m venv ~/peer && ~/peer/bin/pip install error-parity==0.3.12 "numpy<2"
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.processes import ROOT
from benchmarks.solver_speed import GROUPS, duration, print_table, simulate
from fairness.io.files.reading import ReadOptions
from fairness.io.load import load_dataset, preset_roles
from fairness.io.source import Bundled
from fairness.models.score import score_dataset
from fairness.models.split import hold_out_rows
from fairness.models.training import Training

WORKER = Path(__file__).with_name("peer_worker.py")
TOOLS = {"evenodds": "Even Odds", "fairlearn": "Fairlearn", "error-parity": "error-parity"}
FIGURES = ("Accuracy, %", "Gap, points", "Gap once drawn", "In a lottery, %")
SPLITS, DRAWS = 200, 8

Run = Callable[..., dict]


def run_worker(peer_python: str, tool: str, *task: object) -> dict:
    """Run a task of peer_worker.py in a process of its own, so that no tool disturbs another."""
    python = peer_python if tool == "error-parity" else sys.executable
    print(f"Running {tool}...", file=sys.stderr)
    done = subprocess.run(
        [python, WORKER],
        input=json.dumps([tool, *task]),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
    )
    answer = json.loads(done.stdout)
    if answer["version"]:
        print(f"  version {answer['version']}", file=sys.stderr)
    return answer["result"]


def compare_speed(run: Run, folder: Path, most_rows: int, limit: float) -> None:
    sizes = [10**power for power in range(4, 8) if 10**power <= most_rows]
    paths = {(rows, k): str(folder / f"{rows}-{k}.npz") for k in GROUPS for rows in sizes}
    for (rows, groups), path in paths.items():
        np.savez(path, **simulate(rows, groups))
    series = [[paths[rows, groups] for rows in sizes] for groups in GROUPS]
    seconds = {tool: run(tool, "time", series, limit) for tool in ("numpy", *TOOLS)}

    def cell(tool: str, path: str) -> str:
        if (taken := seconds[tool][path]) is None:
            return "not run"
        ours = seconds["evenodds"][path]
        is_peer = tool not in ("numpy", "evenodds")
        return duration(taken) + (f" ({taken / ours:.1f}x)" if is_peer and ours else "")

    print_table(
        "CPU time to fit, and in brackets the multiple of ours. A fit is not run if it took over "
        f"{limit / 10:g} s on a tenth of the rows.",
        [
            {"Rows": f"{rows:,}", "Groups": groups, "`np.argsort`": cell("numpy", path)}
            | {label: cell(tool, path) for tool, label in TOOLS.items()}
            for (rows, groups), path in sorted(paths.items())
        ],
    )


def save_splits(folder: Path, splits: int) -> dict[str, list[str]]:
    """Score Adult once, with models that see neither sex, race nor the row that they score."""
    adult = Bundled("adult")
    dataset = load_dataset(
        adult, ReadOptions(), replace(preset_roles(adult), groups=("sex", "race"))
    )
    score = score_dataset(dataset, Training(test_size=0)).tuning.score
    groups = {name: pd.factorize(dataset.table[name], sort=True)[0] for name in ("sex", "race")}
    paths: dict[str, list[str]] = {"sex": [], "race": []}
    for seed in range(splits):
        held_out = hold_out_rows(dataset, 0.3, seed)
        for column, saved in paths.items():
            arrays = {}
            for prefix, rows in (("", ~held_out), ("held_out_", held_out)):
                arrays[prefix + "outcome"] = dataset.outcome[rows]
                arrays[prefix + "score"] = score[rows]
                arrays[prefix + "group"] = groups[column][rows].astype(np.int8)
            saved.append(str(folder / f"{column}-{seed}.npz"))
            np.savez(saved[-1], **arrays)
    return paths


def held_out_figures(path: str, chance: np.ndarray) -> tuple[float, ...]:
    """Expected accuracy, gap, gap once lots are drawn, and lottery share, alike for every tool."""
    saved = np.load(path)
    outcome, group = saved["held_out_outcome"], saved["held_out_group"]
    cell, random = 2 * group + outcome, np.random.default_rng(int(Path(path).stem.split("-")[1]))

    def gap(selected: np.ndarray) -> float:
        rates = np.bincount(cell, selected) / np.bincount(cell)
        return np.ptp(rates.reshape(-1, 2), axis=0).max()

    return (
        np.where(outcome, chance, 1 - chance).mean(),
        gap(chance),
        np.mean([gap(random.random(len(chance)) < chance) for _ in range(DRAWS)]),
        ((chance > 1e-9) & (chance < 1 - 1e-9)).mean(),
    )


def mean_and_error(percents: np.ndarray, sign: str = "") -> list[str]:
    errors = percents.std(axis=0, ddof=1) / np.sqrt(len(percents))
    parts = zip(percents.mean(axis=0), errors, (3, 2, 2, 1), strict=True)
    return [f"{mean:{sign}.{places}f} ± {error:.{places}f}" for mean, error, places in parts]


def compare_held_out(run: Run, folder: Path, splits: int) -> None:
    paths = save_splits(folder, splits)
    chances = {tool: run(tool, "chances", [*paths["sex"], *paths["race"]]) for tool in TOOLS}
    table = []
    for column, saved in paths.items():
        percents = {
            label: 100 * np.array([held_out_figures(p, np.load(chances[tool][p])) for p in saved])
            for tool, label in TOOLS.items()
        }
        cells = {label: mean_and_error(figures) for label, figures in percents.items()}
        ours = percents.pop("Even Odds")
        cells |= {
            f"Ours less {peer}": mean_and_error(ours - p, "+") for peer, p in percents.items()
        }
        table += [
            {"By": column, "Tool": tool} | dict(zip(FIGURES, figures, strict=True))
            for tool, figures in cells.items()
        ]
    print_table(f"Held-out rows of Adult: mean ± standard error over {splits} splits", table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--error-parity-python", required=True, help="one that has error-parity")
    parser.add_argument("--speed", action="store_true", help="time the fits")
    parser.add_argument("--splits", type=int, nargs="?", const=SPLITS, help="compare on Adult")
    parser.add_argument("--most-rows", type=float, default=1e7, help="from 1e4 to 1e7")
    parser.add_argument("--limit", type=float, default=45, help="skip fits due to take longer (s)")
    options = parser.parse_args()
    if options.most_rows < 1e4 or (options.splits is not None and options.splits < 2):
        parser.error("give at least 1e4 rows and 2 splits")
    run = partial(run_worker, options.error_parity_python)
    with tempfile.TemporaryDirectory() as folder:
        if options.speed or not options.splits:
            compare_speed(run, Path(folder), int(options.most_rows), options.limit)
        if options.splits or not options.speed:
            compare_held_out(run, Path(folder), options.splits or SPLITS)


if __name__ == "__main__":
    main()
