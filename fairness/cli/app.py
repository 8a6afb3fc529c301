"""``evenodds app``: start the dashboard."""

import argparse
from typing import Any


def add_command(commands: Any) -> None:
    parser = commands.add_parser("app", help="start the dashboard (the default)")
    parser.add_argument("--port", type=int, help="the port (default: 8501, or the next free one)")
    parser.add_argument(
        "--address",
        default="127.0.0.1",
        help="where to listen (default: 127.0.0.1, this computer only); there is no login",
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from fairness.app.launch import launch

    launch(args.address, args.port)
    return 0
