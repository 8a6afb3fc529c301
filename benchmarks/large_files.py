"""``evenodds fit`` on a large scored CSV file, beside Arrow merely reading it.

python -m benchmarks.large_files [--rows 1e7] [--repeats 3] [--pause 0]
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from benchmarks.processes import add_options, beside_floor

ROLES = ["--outcome", "outcome", "--group", "sex", "--score", "score"]
BLOCK = 100_000


def write_scored(path: Path, rows: int) -> None:
    """Every score is distinct and written in full, which is the slowest case."""
    rng = np.random.default_rng(0)
    for start in range(0, rows, BLOCK):
        size = min(BLOCK, rows - start)
        female = rng.random(size) < 0.4
        score = 1 / (1 + np.exp(-rng.normal(-0.5 - 0.8 * female, 1.5)))
        block = {
            "id": np.arange(start, start + size),
            "sex": np.where(female, "Female", "Male"),
            "outcome": (rng.random(size) < score).astype(int),
            "score": score,
        }
        options = csv.WriteOptions(include_header=start == 0, quoting_style="none")
        with path.open("ab") as file:
            csv.write_csv(pa.table(block), file, options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=float, default=1e7)
    add_options(parser)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        write_scored(path := Path(folder) / "scored.csv", int(args.rows))
        print(f"{args.rows:,.0f} rows, {path.stat().st_size / 2**20:,.0f} MB\n")
        reading = f"from pyarrow import csv; csv.read_csv({str(path)!r})"
        fit = ["fit", str(path), *ROLES, "--json"]
        output = beside_floor(fit, "Arrow reading it", reading, args)
    if json.loads(output)["rows"]["used"] != args.rows:
        raise SystemExit("Some rows were not used.")


if __name__ == "__main__":
    main()
