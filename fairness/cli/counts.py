"""``evenodds counts``: the query that summarises a table where it lives."""

import argparse
from typing import Any

from fairness.cli.deploy_flags import add_engine_flags
from fairness.deploy.dialects import DIALECTS
from fairness.deploy.sql import COUNT_COLUMN, DEFAULT_DIGITS, counts_sql


def add_command(commands: Any) -> None:
    parser = commands.add_parser(
        "counts",
        help="write the SQL query that makes a table of counts",
        description="Print the GROUP BY query that turns a table of any size into the table that "
        f"'evenodds fit --count {COUNT_COLUMN}' reads.",
    )
    add_engine_flags(parser)
    add = parser.add_argument
    add("--outcome", required=True, metavar="COL", help="what really happened")
    add(
        "--group",
        required=True,
        action="append",
        dest="groups",
        metavar="COL",
        help="a column to group by; can be repeated",
    )
    add("--score", required=True, metavar="COL", help="a model's scores")
    add(
        "--lower-is-positive",
        action="store_true",
        help="a lower score means the positive outcome; give it to fit too",
    )
    add("--words", action="store_true", help="the scores are words, such as Low and High")
    add(
        "--digits",
        type=int,
        default=DEFAULT_DIGITS,
        metavar="N",
        help="the decimals that binned scores keep (default: %(default)s)",
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    query = counts_sql(
        DIALECTS[args.dialect],
        args.table,
        outcome=args.outcome,
        groups=args.groups,
        score=args.score,
        digits=args.digits,
        lower_is_positive=args.lower_is_positive,
        words=args.words,
    )
    print(query)
    return 0
