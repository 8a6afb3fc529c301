"""The flags that say which table to read, what its columns are for, and how to score it."""

import argparse
from collections.abc import Collection
from typing import Any

from fairness.cli.setting_flags import add_setting_flags
from fairness.core.setting import declared
from fairness.data.bundled import BUNDLED
from fairness.data.files.kinds import FORMATS
from fairness.data.files.reading import Reading
from fairness.data.roles import Roles
from fairness.scoring.training import Training

DECISIONS = ("decision", "selected_value")
DATES = ("date", "every", "date_order", "hold_out")

_ESSENTIAL = ("outcome", "positive", "group", "score", "baseline", "selected_is", "id", *DECISIONS)


def add_reading_flags(parser: argparse.ArgumentParser) -> None:
    section = parser.add_argument_group("reading a file (worked out unless given)")
    add_setting_flags(section, declared(Reading))


def add_data_flags(
    parser: argparse.ArgumentParser,
    *titles: str,
    training: bool = True,
    hidden: Collection[str] = (),
) -> list[Any]:
    """Return a section for each of the command's own ``titles``, placed before the rare flags.

    ``hidden`` flags are read, so that the command can say why it has no use for them.
    """
    parser.add_argument("data", metavar="DATA", help=f"a {FORMATS} file, or {', '.join(BUNDLED)}")
    left = {s.name: s for s in declared(Roles, *[Training] * training)}

    def add(title: str, names: Collection[str]) -> None:
        settings = [left.pop(name) for name in names if name in left]
        add_setting_flags(parser.add_argument_group(title), settings, hidden)

    add("columns (by name, or by position from 1)", _ESSENTIAL)
    own = [parser.add_argument_group(title) for title in titles]
    add("groups", [name for name, setting in left.items() if setting.of_groups])
    add("over time", DATES)
    add("model and split", [setting.name for setting in declared(Training)])
    add("your own words", [name for name in left if name.endswith("_words")])
    add("other kinds of score and row", list(left))
    add_reading_flags(parser)
    return own
