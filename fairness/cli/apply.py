"""``evenodds apply``: decide on every person in a file."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm import tqdm

from fairness.cli.deploy_flags import add_policy_flags, column_choice, print_findings
from fairness.cli.flags import add_reading_flags, given
from fairness.deploy.apply import Run
from fairness.deploy.batches import open_people
from fairness.deploy.files import check_output, load_policy
from fairness.deploy.model_file import load_model
from fairness.deploy.output import write_decisions
from fairness.errors import InputError
from fairness.io.bundled import BUNDLED, TABLES
from fairness.io.files.opened import FORMATS, Batch
from fairness.io.files.reading import ReadOptions
from fairness.render.applying import run_sentence


def add_command(commands: Any) -> None:
    parser = commands.add_parser(
        "apply",
        help="decide on a file of people",
        usage="%(prog)s POLICY DATA --output FILE [--id COL] [options]",
        description="Copy a file of people, adding each one's chance and decision.",
    )
    add_policy_flags(parser)
    add = parser.add_argument
    add("data", metavar="DATA", help=f"a {FORMATS} file of any length")
    add(
        "--output",
        required=True,
        type=Path,
        metavar="FILE",
        help="the .csv, .tsv, .gz or .parquet file to write",
    )
    add("--model-file", type=Path, metavar="FILE", help="score the rows first, with a saved model")
    add(
        "--leave-undecided",
        action="store_true",
        help="mark rows with an unknown group, missing score or missing ID, instead of stopping",
    )
    add("--explain", action="store_true", help="add a column with the reason for each decision")
    add(
        "--accept",
        action="append",
        default=[],
        type=str.lower,
        metavar="CODE",
        help="carry on although an input is unlike the policy's own; can be repeated",
    )
    add_reading_flags(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    data = TABLES / f"{args.data}.csv.gz" if args.data in BUNDLED else Path(args.data)
    if not data.is_file():
        raise InputError(f"There is no file {args.data!r}. Give the path of a saved table.")
    check_output(args.output, inputs=filter(None, (data, args.policy, args.model_file)))
    policy = load_policy(args.policy)
    applying = Run(
        policy,
        open_people(data, ReadOptions(**given(args, ReadOptions))),
        column_choice(args),
        model=args.model_file and load_model(args.model_file, policy),
        leave_undecided=args.leave_undecided,
        explain=args.explain,
        accept=args.accept,
    )
    with tqdm(
        total=applying.people.last_row, unit=" rows", unit_scale=True, leave=False, disable=None
    ) as bar:
        write_decisions(args.output, applying.people, _with_progress(bar, applying))
    print(f"Wrote {args.output}. {run_sentence(applying.tally)}")
    print_findings(applying.findings)
    return 0


def _with_progress(bar: "tqdm[Any]", applying: Run) -> Iterator[tuple[Batch, pd.DataFrame]]:
    for batch, added in applying:
        yield batch, added
        bar.update(round(applying.share_done * applying.people.last_row) - bar.n)
