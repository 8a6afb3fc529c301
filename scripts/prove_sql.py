"""Compare the generated SQL with Python, row for row, on DuckDB, PostgreSQL and Spark.

    python -m scripts.prove_sql --spark-python /path/to/a/python/with/pyspark

Each engine is started and stopped here, in a temporary folder. PostgreSQL listens only on a socket
in that folder, and Spark runs in local mode on 127.0.0.1. In each, the group column is given a
collation that ignores case, which the queries must overrule.
"""

import argparse
import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from fairness.deploy.dialects import DIALECTS
from scripts.sql_cases import GROUP, TABLE, awkward_table, cases

# An engine's version, and the result of each query.
Results = tuple[str, list[pa.Table]]
# Runs statements on a PostgreSQL server, and returns what they print.
Psql = Callable[[str], bytes]

NO_POSTGRES = "PostgreSQL is not installed. On Debian: apt-get install postgresql"
POSTGRES_TYPES = {
    "int64": "BIGINT",
    "string": "TEXT",
    "double": "FLOAT8",
    "float": "REAL",
    "bool": "BOOL",
}


def run_duckdb(table: pa.Table, queries: list[str]) -> Results:
    name = DIALECTS["duckdb"].name
    with duckdb.connect() as connection:
        connection.register("given", table)
        connection.execute(f"CREATE TABLE {name(TABLE)} AS FROM given")
        connection.execute(
            f"ALTER TABLE {name(TABLE)} ALTER {name(GROUP)} TYPE VARCHAR COLLATE NOCASE"
        )
        return duckdb.__version__, [connection.sql(query).to_arrow_table() for query in queries]


def run_postgres(table: pa.Table, queries: list[str]) -> Results:
    with postgres_server() as psql:
        load_into_postgres(psql, table)
        version = psql("SHOW server_version").decode().split()[0]
        return version, [query_postgres(psql, query) for query in queries]


def load_into_postgres(psql: Psql, table: pa.Table) -> None:
    name = DIALECTS["postgres"].name
    types = (f"{name(f.name)} {POSTGRES_TYPES.get(str(f.type), 'NUMERIC')}" for f in table.schema)
    rows = io.BytesIO()
    pyarrow.csv.write_csv(table, rows)
    psql(
        f"CREATE TABLE {name(TABLE)} ({', '.join(types)});"
        "CREATE COLLATION any_case "
        "(provider = icu, locale = 'und-u-ks-level2', deterministic = false);"
        f"ALTER TABLE {name(TABLE)} ALTER {name(GROUP)} TYPE TEXT COLLATE any_case;"
        f"COPY {name(TABLE)} FROM STDIN CSV HEADER;\n{rows.getvalue().decode()}\\.\n"
    )


def query_postgres(psql: Psql, query: str) -> pa.Table:
    return pyarrow.csv.read_csv(
        io.BytesIO(psql(f"COPY ({query}) TO STDOUT CSV HEADER")),
        parse_options=pyarrow.csv.ParseOptions(newlines_in_values=True),
        convert_options=pyarrow.csv.ConvertOptions(
            null_values=[""], strings_can_be_null=True, quoted_strings_can_be_null=False
        ),
    )


def postgres_programs() -> Path | None:
    """The folder of PostgreSQL's programs, which Debian keeps off the PATH."""
    initdb = next(Path("/usr/lib/postgresql").glob("*/bin/initdb"), shutil.which("initdb"))
    return Path(initdb).resolve().parent if initdb else None


@contextmanager
def postgres_server() -> Iterator[Psql]:
    """Start a new cluster that listens only on a Unix socket in its own temporary folder."""
    programs = postgres_programs()
    if programs is None:
        sys.exit(NO_POSTGRES)
    # PostgreSQL refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    # The PG variables could point the programs at some other server.
    environment = {key: value for key, value in os.environ.items() if not key.startswith("PG")}
    # TMPDIR may be closed to the postgres user, or too long for a socket's path.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        if user:
            shutil.chown(folder, user)
        run = partial(subprocess.check_output, cwd=folder, user=user, env=environment)
        cluster = ["--encoding=UTF8", "--locale=C", "--auth=trust", "--no-sync"]
        run([programs / "initdb", "data", *cluster])
        control = [programs / "pg_ctl", "--pgdata=data", "--log=log", "--wait"]
        run([*control, f"--options=-c listen_addresses='' -c fsync=off -k {folder}", "start"])
        try:
            psql = [programs / "psql", "-XAqt", "-v", "ON_ERROR_STOP=1", "-h", folder, "postgres"]
            yield lambda statements: run(psql, input=statements.encode())
        finally:
            run([*control, "stop"])


def run_spark(table: pa.Table, queries: list[str], python: str) -> Results:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pyarrow.parquet.write_table(table, folder / "given.parquet")
        job = {"table": DIALECTS["spark"].name(TABLE), "group": GROUP, "queries": queries}
        version = subprocess.check_output(
            [
                Path(shutil.which(python) or python).absolute(),
                Path(__file__).with_name("spark_job.py"),
            ],
            input=json.dumps(job),
            text=True,
            cwd=folder,
        )
        results = [pyarrow.parquet.read_table(folder / str(n)) for n in range(len(queries))]
    return version.split()[-1], results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--engines", nargs="+", choices=DIALECTS, default=list(DIALECTS))
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--spark-python", default=sys.executable, help="one that has pyspark 4")
    args = parser.parse_args()
    spark = partial(run_spark, python=args.spark_python)
    engines = {"duckdb": run_duckdb, "postgres": run_postgres, "spark": spark}
    table, total = awkward_table(args.rows), 0
    print("| Engine | Case | Rows | Differences from Python |\n|---|---|--:|--:|")
    for engine in args.engines:
        dialect = DIALECTS[engine]
        version, results = engines[engine](table, [case.query(dialect) for case in cases()])
        for case, result in zip(cases(), results, strict=True):
            total += (found := case.differences(table, result))
            print(f"| {dialect.label} {version} | {case.name} | {args.rows:,} | {found:,} |")
    return int(total > 0)


if __name__ == "__main__":
    sys.exit(main())
