"""How long a diagnosis takes: of Adult once it is scored, and of a large file from start to exit.

python -m benchmarks.diagnosis_speed [--rows 1000000]
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.large_files import BLOCK, ROLES
from benchmarks.processes import timed
from fairness.audit.audit import audit_policy
from fairness.audit.diagnosis.diagnose import diagnose
from fairness.audit.pipeline import analyse_source
from fairness.audit.settings import Inputs, Settings


def write_wide(path: Path, rows: int) -> None:
    """30 columns: 13 of numbers, 13 of up to 5,000 categories, and the four with a role."""
    random = np.random.default_rng(0)
    for start in range(0, rows, BLOCK):
        size = min(BLOCK, rows - start)
        numbers = random.normal(size=(13, size)).round(3)
        female = random.random(size) < 0.4 + 0.2 * (numbers[0] > 0)
        logit = numbers[:4].sum(axis=0) - 0.5
        block = {
            "id": np.arange(start, start + size),
            "sex": np.where(female, "Female", "Male"),
            "outcome": (random.logistic(size=size) < logit).astype(int),
            "score": (1 / (1 + np.exp(-logit + random.normal(size=size)))).round(6),
        }
        block |= {f"x{at}": column for at, column in enumerate(numbers)}
        for at, values in enumerate((2, 2, 3, 3, 4, 5, 6, 8, 12, 20, 50, 500, 5000)):
            block[f"c{at}"] = np.char.add("v", random.integers(values, size=size).astype(str))
        pd.DataFrame(block).to_csv(path, mode="a", header=start == 0, index=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    rows = parser.parse_args().rows
    print("| Table | Time (s) | CPU (s) | Peak memory (MB) |\n|---|--:|--:|--:|")
    analysis = analyse_source(Settings(Inputs.bundled("adult")))
    clock, cpu = time.perf_counter(), time.process_time()
    diagnose(audit_policy(analysis))
    print(f"| Adult | {time.perf_counter() - clock:.2f} | {time.process_time() - cpu:.2f} | |")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "wide.csv"
        write_wide(path, rows)
        output, seconds, cpu, memory = timed("diagnose", str(path), *ROLES, "--id", "id", "--json")
    if not json.loads(output)["segments"]:
        raise SystemExit("No segment was found.")
    print(f"| {rows:,} rows of 30 columns | {seconds:.1f} | {cpu:.1f} | {memory:,.0f} |")


if __name__ == "__main__":
    main()
