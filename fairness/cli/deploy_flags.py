"""The flags that ``apply``, ``sql`` and ``counts`` share."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path

from fairness.deploy.checks import Columns
from fairness.deploy.dialects import DIALECTS
from fairness.findings import Finding
from fairness.render.terminal import finding_line


def add_policy_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("policy", type=Path, metavar="POLICY", help="a saved policy (JSON)")
    add = parser.add_argument_group("columns").add_argument
    add("--id", metavar="COL", help="names each person, for a lottery (default: the policy's own)")
    add("--score", metavar="COL", help="the scores (default: the policy's own column)")
    add(
        "--group",
        action="append",
        default=[],
        dest="groups",
        metavar="COL",
        help="the group columns, in order (default: the policy's own); can be repeated",
    )
    add("--prefix", default="", metavar="TEXT", help="goes before each added column's name")


def column_choice(args: argparse.Namespace) -> Columns:
    return Columns(args.score, tuple(args.groups), args.id, args.prefix)


def add_engine_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--dialect", required=True, choices=DIALECTS, type=str.lower, help="the database"
    )
    parser.add_argument(
        "--table", required=True, metavar="NAME", help="the table, as in hr.applicants"
    )


def print_findings(findings: Iterable[Finding]) -> None:
    """Print to standard error, so that a query redirected to a file holds only SQL."""
    for finding in findings:
        print(finding_line(finding), file=sys.stderr)
