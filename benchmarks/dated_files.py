"""Time of ``evenodds audit`` on a large file over 36 months, with its dates and without."""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from benchmarks.processes import timed

AUDITS = {
    "A cutoff": ["--outcome", "outcome", "--score", "score", "--cutoff", "0.5"],
    "Decisions": ["--decision", "decision", "--min-ratio", "0.8"],
}
FORMS = {"iso": "%Y-%m-%d", "iso_time": "%Y-%m-%d %H:%M:%S", "us_time": "%m/%d/%Y %I:%M %p"}
BLOCK = 1_000_000


def write_dated(path: Path, rows: int, form: str) -> None:
    """The rows are in no order, which is the slowest case."""
    rng = np.random.default_rng(0)
    with path.open("wb") as file:
        for start in range(0, rows, BLOCK):
            size = min(BLOCK, rows - start)
            score, seconds = rng.random(size), rng.integers(0, 1096 * 86_400, size)
            block = {
                "sex": np.where(rng.random(size) < 0.4, "Female", "Male"),
                "outcome": (rng.random(size) < score).astype(int),
                "score": score.round(6),
                "decision": (score > 0.5).astype(int),
                "date": pc.strftime(pa.array(np.datetime64("2023-01-01T00:00:00") + seconds), form),
            }
            options = csv.WriteOptions(include_header=start == 0, quoting_style="none")
            csv.write_csv(pa.table(block), file, options)


def compare(path: Path, flags: list[str]) -> str:
    command = ["audit", str(path), "--group", "sex", "--json", *flags]
    _, plain, plain_cpu, _ = timed(*command)
    output, dated, dated_cpu, _ = timed(*command, "--date", "date", "--every", "month")
    if len(json.loads(output)["periods"]) != 36:
        raise SystemExit("There should be 36 periods.")
    return f"{plain:.1f} | {dated:.1f} | {dated / plain:.2f} | {dated_cpu / plain_cpu:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--forms", nargs="+", choices=FORMS, default=list(FORMS))
    args = parser.parse_args()
    print("| Dates | Audit | Without (s) | With (s) | Ratio | In CPU |\n|---|---|--:|--:|--:|--:|")
    for form in args.forms:
        with tempfile.TemporaryDirectory() as folder:
            write_dated(path := Path(folder) / "dated.csv", args.rows, FORMS[form])
            for name, flags in AUDITS.items():
                print(f"| `{FORMS[form]}` | {name} | {compare(path, flags)} |", flush=True)


if __name__ == "__main__":
    main()
