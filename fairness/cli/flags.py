"""Command-line flags, made from the declared settings."""

import argparse
import shlex
from collections.abc import Collection, Container, Iterable
from dataclasses import MISSING
from typing import Any

from fairness.errors import flag_for
from fairness.io.bundled import BUNDLED
from fairness.io.files.opened import FORMATS
from fairness.io.files.reading import ReadOptions
from fairness.io.roles import MERGE, Roles
from fairness.models.training import Training
from fairness.setting import SWITCH, Setting, Texts, declared, read_texts

DECISIONS = ("decision", "selected_value", "selected_count")
DATES = ("date", "every", "date_order", "hold_out")

_ESSENTIAL = ("outcome", "positive", "group", "score", "baseline", "selected_is", "id", *DECISIONS)


def add_setting_flags(
    section: Any, settings: Iterable[Setting], hidden: Container[str] = ()
) -> None:
    for setting in settings:
        flag, kind = flag_for(setting.name), setting.kind
        shown = argparse.SUPPRESS if setting.name in hidden else _help(setting)
        options = {"dest": setting.name, "help": shown}
        if kind is SWITCH:
            section.add_argument(flag, action="append_const", const="yes", **options)
            if not setting.name.startswith("no_"):
                options["help"] = argparse.SUPPRESS
                off = flag_for(f"no_{setting.name}")
                section.add_argument(off, action="append_const", const="no", **options)
        elif kind is MERGE:
            words = tuple(kind.metavar.split())
            section.add_argument(flag, action="append", nargs="+", metavar=words, **options)
        else:
            action = "append" if setting.repeated else None
            section.add_argument(flag, action=action, metavar=kind.metavar, **options)


def given(args: argparse.Namespace, holder: type) -> dict[str, Any]:
    """The values given on the command line for the settings of the dataclass ``holder``."""
    return read_texts(holder, flag_texts(args, declared(holder)))


def flag_texts(args: argparse.Namespace, settings: Iterable[Setting]) -> Texts:
    """The unparsed values of each setting's flag, with an empty list if it was not given."""
    texts = {s.name: getattr(args, s.name, None) for s in settings}
    lists = {name: [each] if isinstance(each, str) else each for name, each in texts.items()}
    return {name: list(map(_joined, each or ())) for name, each in lists.items()}


def _joined(words: str | list[str]) -> str:
    return words if isinstance(words, str) else shlex.join(words)


def _help(setting: Setting) -> str:
    text = setting.help + ("; can be repeated" if setting.repeated else "")
    if setting.default not in (MISSING, None, "", ()) and setting.kind is not SWITCH:
        text += f" (default: {setting.kind.write(setting.default)})"
    return text.replace("%", "%%")


def add_reading_flags(parser: argparse.ArgumentParser) -> None:
    section = parser.add_argument_group("reading a file (worked out unless given)")
    add_setting_flags(section, declared(ReadOptions))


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
