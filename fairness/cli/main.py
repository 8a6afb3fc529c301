"""The ``evenodds`` command: its parser, and the one place where bad input is caught."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from fairness.errors import InputError
from fairness.version import VERSION

BAD_INPUT = 2
INTERRUPTED = 130
CLOSED_PIPE = 141  # what a shell reports for a program that SIGPIPE ended

_COMMANDS = ("app", "fit", "audit", "diagnose", "compare", "apply", "sql", "counts", "lessons")

# What writing to standard output raises on a full disk, a quota, a size limit or a closed pipe.
# Output files turn the same errors into InputError where they are written.
_CANNOT_PRINT = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EPIPE)


class _OneValue(argparse.Action):
    """Keeps the last value of a flag, as argparse does, but warns if the flag was repeated."""

    def __call__(self, parser: Any, args: Any, value: Any, flag: str | None = None) -> None:
        seen = vars(args).setdefault("flags_seen", set())
        if self.dest in seen:
            earlier = getattr(args, self.dest)
            print(
                f"evenodds: warning: {flag} takes one value, so {str(value)!r} is used and "
                f"{str(earlier)!r} is not.",
                file=sys.stderr,
            )
        seen.add(self.dest)
        setattr(args, self.dest, value)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("action", None, _OneValue)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # or redirected output loses names on Windows
    try:
        return _run(_with_command(sys.argv[1:] if arguments is None else arguments))
    except InputError as error:
        print(f"evenodds: {error}" + (f" Use {error.flag}." if error.flag else ""), file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED


def _run(arguments: Sequence[str]) -> int:
    try:
        try:
            args = _parser(arguments[0]).parse_args(arguments)
            return int(args.run(args))
        finally:
            print(end="", flush=True)
    except OSError as error:
        if error.errno not in _CANNOT_PRINT:
            raise
        # Discard the buffer, or Python would fail to flush it at exit and change the status.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno == errno.EPIPE:  # the reader, such as `head`, has all that it wants
            return CLOSED_PIPE
        raise InputError(
            f"Cannot write to standard output: {error.strerror}. Send it elsewhere."
        ) from error


def _parser(first: str) -> argparse.ArgumentParser:
    """The parser. If the ``first`` argument is a command, only that one is imported, for speed."""
    parser = _Parser(
        prog="evenodds",
        description="See whether a model's mistakes fall equally on different groups, and fix it. "
        "With no command, start the dashboard.",
    )
    parser.add_argument("--version", action="version", version=f"evenodds {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in [first] if first in _COMMANDS else _COMMANDS:
        import_module(f"fairness.cli.{name}").add_command(commands)
    return parser


def _with_command(arguments: Sequence[str]) -> list[str]:
    """``evenodds --port 9000`` is short for ``evenodds app --port 9000``."""
    if not arguments or arguments[0].startswith(("--port", "--address")):
        return ["app", *arguments]
    return list(arguments)
