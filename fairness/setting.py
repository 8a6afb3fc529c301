"""Declare a setting once, on a dataclass field, and derive its flag, URL and saved forms."""

import operator
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from functools import cache
from numbers import Real
from typing import Any

from fairness.errors import InputError

# Settings as text, by name, as they come from a command line or a URL.
Texts = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Kind:
    """The type of a setting: how to parse, print and validate one value.

    ``read`` raises ``ValueError`` on text that is not what ``expected`` describes. ``refusal`` is
    the error message for a value that ``allows`` rejects.
    """

    metavar: str
    read: Callable[[str], Any] = str
    write: Callable[[Any], str] = str
    expected: str = ""
    allows: Callable[[Any], object] = lambda value: True
    refusal: str = ""  # may use {name} and {value}
    bounds: Mapping[str, Any] = field(default_factory=dict)  # for a file's schema

    def check(self, name: str, value: object) -> None:
        if not self.allows(value):
            raise InputError(self.refusal.format(name=name, value=value), setting=name)


@dataclass(frozen=True)
class Setting:
    """A setting. Errors, flags and URLs use its ``name``, and files its ``attribute``."""

    attribute: str
    name: str
    default: Any
    kind: Kind
    help: str
    repeated: bool = False  # a tuple of values, given one at a time
    of_groups: bool = False  # it defines the groups; of a dataset's roles, a URL keeps only these
    solving: bool = False  # it matters when solving for a policy, not when evaluating one
    since: int = 1  # the first version of the analysis and policy file formats to have it

    def read(self, texts: Sequence[str]) -> Any:
        values = []
        for text in texts:
            try:
                values.append(self.kind.read(text))
            except ValueError:
                raise InputError(
                    f"The {self.name} is {text[:40]!r}, which is not {self.kind.expected}.",
                    setting=self.name,
                ) from None
        return tuple(values) if self.repeated else values[-1]

    def each(self, choices: object) -> Sequence[Any]:
        """This setting's values in ``choices``, as a sequence. An unset optional one has none."""
        value = getattr(choices, self.attribute)
        if value is None and self.default is None:
            return ()
        return value if self.repeated else (value,)


def setting(default: Any, kind: Kind, help: str, **options: Any) -> Any:
    """Declare a field as a setting. The ``options`` are the other fields of :class:`Setting`."""
    return field(default=default, metadata={"kind": kind, "help": help, **options})


@cache
def declared(*holders: type) -> tuple[Setting, ...]:
    """The settings of these dataclasses."""
    return tuple(
        Setting(**{"attribute": f.name, "name": f.name, "default": f.default, **f.metadata})
        for holder in holders
        for f in fields(holder)
        if f.metadata
    )


def check_settings(choices: Any) -> None:
    """Validate every setting of a dataclass instance."""
    for one in declared(choices.__class__):
        for value in one.each(choices):
            one.kind.check(one.name, value)


def read_texts(holder: type, texts: Texts) -> dict[str, Any]:
    """Parse ``texts`` into keyword arguments for the dataclass ``holder``."""
    return {s.attribute: s.read(texts[s.name]) for s in declared(holder) if texts.get(s.name)}


def write_texts(choices: Any, usual: object = None) -> dict[str, list[str]]:
    """Every setting of ``choices``, or only those that differ from ``usual``."""
    return {
        s.name: [s.kind.write(value) for value in s.each(choices)]
        for s in declared(choices.__class__)
        if usual is None or s.each(choices) != s.each(usual)
    }


def saved_values(choices: Any) -> dict[str, Any]:
    """The values to save. Newer settings at their default are omitted, for older releases' sake."""
    values = asdict(choices)
    return {s.attribute: values[s.attribute] for s in _worth_saving(choices)}


def version_needed(*choices: Any) -> int:
    """The oldest version of a file that can hold these choices."""
    return newest(s for each in choices for s in _worth_saving(each))


def newest(settings: Iterable[Setting]) -> int:
    return max((s.since for s in settings), default=1)


def _worth_saving(choices: Any) -> list[Setting]:
    settings = declared(choices.__class__)
    return [s for s in settings if s.since == 1 or getattr(choices, s.attribute) != s.default]


def write_number(value: float) -> str:
    """The fewest digits that read back as the same number."""
    return repr(float(value)).removesuffix(".0")


def number(metavar: str, refusal: str = "", *, whole: bool = False, **bounds: float) -> Kind:
    """A number within ``bounds``, which are any of ``ge``, ``gt``, ``le`` and ``lt``."""

    def allows(value: object) -> bool:
        holds = (getattr(operator, sign)(value, limit) for sign, limit in bounds.items())
        return isinstance(value, Real) and all(holds)

    read, expected = (_read_whole, "a whole number") if whole else (float, "a number")
    return Kind(metavar, read, write_number, expected, allows, refusal, bounds)


def _read_whole(text: str) -> int:
    if not float(text).is_integer():
        raise ValueError(text)
    return int(float(text))


def one_of(names: Collection[str]) -> Kind:
    refusal = "The {name} is {value!r}. Choose one of " + ", ".join(names) + "."
    allowed = tuple(names)
    return Kind(
        "{" + ",".join(names) + "}", str.lower, allows=allowed.__contains__, refusal=refusal
    )


def either(true: str, false: str) -> Kind:
    """True or False, each spelled as a word."""
    return Kind(
        "{" + f"{true},{false}" + "}",
        read=lambda text: [true, false].index(text.lower()) == 0,
        write=lambda value: true if value else false,
        expected=f"{true!r} or {false!r}",
    )


TEXT, COLUMN, GROUP = Kind("TEXT"), Kind("COL"), Kind("GROUP")
SWITCH = either("yes", "no")  # as a flag, it takes no value
