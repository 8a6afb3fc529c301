"""Deploying at scale: ``evenodds apply`` beside Arrow copying the file, and a round trip in DuckDB.

python -m benchmarks.deploy [--file-rows 1e7] [--table-rows 1e8] [--repeats 3] [--pause 0]
"""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

import duckdb

from benchmarks import processes

ROLES = "--outcome outcome --group sex --score score"
ENGINE = "--dialect duckdb --table people"
# The scores separate men better than women, so equal rates take a lottery.
PEOPLE = """
    SELECT id, sex, outcome, 1 / (1 + EXP(1 - outcome * IF(sex = 'Male', 3.5, 2.5)) * odds) AS score
    FROM (
        SELECT PRINTF('%09d', range) AS id, IF(RANDOM() < 0.4, 'Female', 'Male') AS sex,
            CAST(RANDOM() < 0.3 AS INT) AS outcome, 1 / RANDOM() - 1 AS odds
        FROM RANGE({rows})
    )
"""
GAP = """
    SELECT MAX(gap) FROM (
        SELECT MAX(rate) - MIN(rate) AS gap
        FROM (SELECT outcome, AVG(decision) AS rate FROM decided GROUP BY sex, outcome)
        GROUP BY outcome
    )
"""


def evenodds(arguments: str) -> str:
    return processes.timed(*arguments.split()).output.decode()


@contextmanager
def timed(step: str, rows: int) -> Iterator[list[str]]:
    """Print a row of the table, with any remarks that the step adds."""
    remarks: list[str] = []
    start, cpu = time.perf_counter(), sum(os.times()[:4])
    yield remarks
    seconds, cpu = time.perf_counter() - start, sum(os.times()[:4]) - cpu
    print(f"| {step} | {rows:,} | {seconds:.1f} | {cpu:.1f} | {', '.join(remarks)} |", flush=True)


def apply_to_file(rows: int, options: argparse.Namespace) -> None:
    duckdb.execute("SET enable_progress_bar = false")
    duckdb.sql(PEOPLE.format(rows=100_000)).write_csv("past.csv")
    duckdb.sql(PEOPLE.format(rows=rows)).write_csv("new.csv")
    evenodds(f"fit past.csv {ROLES} --save-policy policy.json")
    print(f"{rows:,} rows, {Path('new.csv').stat().st_size / 2**20:,.0f} MB\n")
    apply = ["apply", "policy.json", "new.csv", "--id", "id", "--output", "decided.csv"]
    copying = "from pyarrow import csv; csv.write_csv(csv.read_csv('new.csv'), 'copy.csv')"
    printed = processes.beside_floor(apply, "Arrow reading and writing it", copying, options)
    print(f"\n{printed.decode()}")
    if duckdb.sql("SELECT COUNT(decision) FROM 'decided.csv'").fetchall() != [(rows,)]:
        sys.exit("Some rows were not decided.")


def round_trip(rows: int) -> None:
    print("| Step | Rows | Time (s) | CPU (s) | Remarks |\n|---|--:|--:|--:|---|")
    with duckdb.connect("people.duckdb") as database:
        database.execute("SET enable_progress_bar = false")
        database.execute(f"CREATE TABLE people AS {PEOPLE.format(rows=rows)}")
        with timed("DuckDB: `evenodds counts` and its query", rows):
            database.sql(evenodds(f"counts {ENGINE} {ROLES}")).write_csv("counts.csv")
        with timed("DuckDB: `evenodds fit` on the counts", rows):
            evenodds(f"fit counts.csv {ROLES} --count people --save-policy policy.json")
        with timed("DuckDB: `evenodds sql` and its query, into a table", rows) as remarks:
            query = evenodds(f"sql policy.json {ENGINE} --id id")
            database.execute(f"CREATE TABLE decided AS {query}")
            [(gap,)] = database.sql(GAP).fetchall()
            remarks.append(f"the decisions' gap is {100 * gap:.2f} points")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--file-rows", type=float, default=1e7)
    parser.add_argument("--table-rows", type=float, default=1e8, help="0 leaves DuckDB out")
    processes.add_options(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        # The file goes first, since a command's peak memory starts from that of this process.
        apply_to_file(int(options.file_rows), options)
        if options.table_rows:
            round_trip(int(options.table_rows))


if __name__ == "__main__":
    main()
