"""The three verdicts, the standard that results are judged by, and what can block a pass."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from fairness.findings import ADVISORY, BLOCKING
from fairness.setting import Kind, number

Verdict = Literal["within", "exceeds", "undecided"]
# Rates that differ by less than this are equal up to a solver's rounding error.
SLACK = 1e-9
DEFAULT_MARGIN, DEFAULT_RATE_RATIO = 0.10, 2.0

MARGIN = number(
    "X",
    "The margin is {value!r}. It is the largest gap that you accept: give a number from 0 to 1, "
    "such as 0.1 for 10 points.",
    ge=0,
    le=1,
)
_RATIO = number(
    "R|none",
    "The largest rate ratio is {value!r}. Give a number above 1, such as 2 for twice as often, or "
    "'none' (on the page, an empty box) for no limit.",
    gt=1,
    le=1e6,
)
RATE_RATIO = replace(
    _RATIO,
    read=lambda text: None if text.lower() == "none" else float(text),
    write=lambda value: "none" if value is None else _RATIO.write(value),
    expected="a number such as 2, or 'none'",
    allows=lambda value: value is None or _RATIO.allows(value),
)
CODE = Kind(
    "CODE",
    lambda text: text.strip().lower(),
    allows=(BLOCKING.keys() | ADVISORY).__contains__,
    refusal="No warning has the code {value!r}. Give the code that the verdict names, such as "
    "'missing-data'.",
)


@dataclass(frozen=True)
class Standard:
    """The limits that results are judged by, and the facts about the rows that affect a verdict.

    ``warnings`` are the codes of the findings that block a pass, and ``accepted`` those that the
    user has waived. ``is_tuned`` means that the rule was chosen on some of these rows. ``looks``
    divides the false alarm rate, where this is one of several tests. ``capacity`` is the largest
    share that the rule was meant to select, and ``selection_rate`` the exact share. ``guesses``
    are the codes of assumptions without which a pass is not shown.
    """

    margin: float = DEFAULT_MARGIN
    max_rate_ratio: float | None = DEFAULT_RATE_RATIO
    accepted: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    is_tuned: bool = False
    looks: float = 1
    capacity: float | None = None
    selection_rate: float | None = None
    guesses: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        MARGIN.check("margin", self.margin)
        RATE_RATIO.check("max_rate_ratio", self.max_rate_ratio)
        for code in self.accepted:
            CODE.check("accept", code)

    def for_part(self, looks: float = 1) -> "Standard":
        """The standard for one of ``looks`` periods or groupings, with no selection rate limits."""
        return replace(self, looks=self.looks * looks, capacity=None, selection_rate=None)

    def check(
        self,
        measured: Verdict,
        alternatives: Mapping[str, Verdict],
        warnings: Iterable[str] = (),
    ) -> "Check":
        """Combine a measured verdict with whatever could block it and has not been accepted."""
        standing = dict.fromkeys((*warnings, *self.warnings))
        alternatives = {**alternatives, **dict.fromkeys(self.guesses, "undecided")}
        return Check(
            measured,
            {code: each for code, each in alternatives.items() if code not in self.accepted},
            tuple(code for code in standing if code not in self.accepted),
        )


@dataclass(frozen=True)
class Check:
    """The ``measured`` verdict, and what may turn a pass into ``undecided``.

    ``alternatives`` has the verdict under each other assumption that the data allows, such as the
    worst imputation of missing values, keyed by the code that waives that assumption.

    >>> Check("within", {"missing-data": "exceeds"}).verdict, Check("exceeds", {}, ("x",)).verdict
    ('undecided', 'exceeds')
    """

    measured: Verdict
    alternatives: Mapping[str, Verdict] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()

    @property
    def blockers(self) -> tuple[str, ...]:
        """The codes that rule out a pass. An alternative is one only if it undoes a pass."""
        undoing = [code for code, verdict in self.alternatives.items() if verdict != "within"]
        return tuple(
            dict.fromkeys((*self.warnings, *(undoing if self.measured == "within" else ())))
        )

    @property
    def verdict(self) -> Verdict:
        return "undecided" if self.measured == "within" and self.blockers else self.measured


def verdict_of(*, is_within: object, exceeds: object) -> Verdict:
    return "exceeds" if exceeds else "within" if is_within else "undecided"


def worst_verdict(*verdicts: Verdict | None) -> Verdict | None:
    """The worst of the verdicts, ignoring None.

    >>> worst_verdict("within", None), worst_verdict("within", "undecided"), worst_verdict(None)
    ('within', 'undecided', None)
    """
    order: tuple[Verdict, ...] = ("exceeds", "undecided", "within")
    return next((verdict for verdict in order if verdict in verdicts), None)


def describe_obstacles(blockers: Iterable[str], unmeasured: Sequence[str] = ()) -> list[str]:
    """The reasons that rule out a pass however small the gap, each as a clause.

    >>> describe_obstacles(["score-reversed"], ["b"])
    ['the scores point the wrong way (score-reversed)', "a rate of 'b' could not be measured"]
    """
    return [
        *(f"{BLOCKING[code]} ({code})" for code in blockers),
        *(f"a rate of {name!r} could not be measured" for name in unmeasured),
    ]


def selects_all_or_none(selection_rate: float) -> str | None:
    """Return "nobody" or "everybody" if the selection rate is 0 or 1, and else None."""
    if SLACK < selection_rate < 1 - SLACK:
        return None
    return "nobody" if selection_rate < 0.5 else "everybody"
