"""What each column of a table is for."""

import csv
import io
import re
import shlex
from collections.abc import Sequence
from dataclasses import MISSING, dataclass, replace
from typing import Any, Self

from fairness.io.files.dates import DATE_ORDERS, DateOrder
from fairness.metrics.periods import MONTHS_IN, Every
from fairness.setting import (
    COLUMN,
    GROUP,
    SWITCH,
    TEXT,
    Kind,
    check_settings,
    declared,
    either,
    one_of,
    setting,
    write_number,
)

# What is left of 30,000, 30 000, 30.000 or 12,500,25,500 if it is taken for plain numbers.
_THOUSANDS = re.compile(r"\d[, ]0\d\d\b|\b[1-9]\d{0,2}\.000\b|\b\d\d?,\d{3},\d\d?,\d{3}\b")
PLAIN_EDGES = "with no thousands marks or decimal commas"


def read_edges(text: str) -> tuple[float, ...]:
    """A list of band edges. It raises ``ValueError`` if a separator may be part of a number.

    That is so where the list has two kinds of separator, as in "1,500, 2,500" or "2,5; 3,5".

    >>> read_edges("25, 40.5, 60"), read_edges("100,200")
    ((25.0, 40.5, 60.0), (100.0, 200.0))
    """
    parts = re.split(r"([,;\s]+)", " ".join(text.split()).strip(",; "))
    if len(set(parts[1::2])) > 1 or _THOUSANDS.search("".join(parts)):
        raise ValueError(text)
    return tuple(map(float, parts[::2]))


@dataclass(frozen=True)
class Band:
    """A numeric group column, banded at ``edges``. Each edge is an inclusive upper bound."""

    column: str
    edges: tuple[float, ...]

    @classmethod
    def from_text(cls, text: str) -> Self:
        column, _, edges = text.rpartition("=")
        if not column:
            raise ValueError(text)
        return cls(column, read_edges(edges))

    def to_text(self) -> str:
        return f"{self.column}={','.join(map(write_number, self.edges))}"


@dataclass(frozen=True)
class Merge:
    """Groups that are treated as one, under a new name."""

    name: str
    members: tuple[str, ...]

    @classmethod
    def from_text(cls, text: str) -> Self:
        name, first, *others = (word.strip() for word in shlex.split(text))
        return cls(name, (first, *others))

    def to_text(self) -> str:
        return shlex.join((self.name, *self.members))


def read_cutoff(text: str) -> float | str:
    """A threshold as a number, or else as a word that is later checked against the scores."""
    try:
        return float(text)
    except ValueError:
        return text


def _read_words(text: str) -> tuple[str, ...]:
    return tuple(next(csv.reader([" ".join(text.split())], skipinitialspace=True)))


def _write_words(words: Sequence[str]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(words)
    return line.getvalue()


BAND = Kind(
    "COL=X,Y", Band.from_text, Band.to_text, f"a column and numbers, as in age=25,60, {PLAIN_EDGES}"
)
MERGE = Kind("NAME GROUP", Merge.from_text, Merge.to_text, "a new name and the groups to merge")
CUTOFF = Kind("X", read_cutoff, lambda at: at if isinstance(at, str) else write_number(at))
ORDER = Kind("WORD,WORD", _read_words, _write_words, "words with commas between them")
_GROUPS = {"repeated": True, "of_groups": True}


@dataclass(frozen=True)
class Roles:
    """The user's choices, hashable and made of plain values so that they can be saved.

    ``baseline`` is in the score's own units or words. ``left_out`` and ``reported_only`` name
    groups as they are after ``merges``. The roles are checked against a table, when it is loaded.
    """

    outcome: str = setting(MISSING, COLUMN, "what really happened")
    groups: tuple[str, ...] = setting(
        MISSING, COLUMN, "a column to group by", name="group", **_GROUPS
    )
    positive: str | None = setting(
        None,
        Kind("VALUE"),
        "the positive outcome, or a cut such as '>=10' (default: 1, true or yes)",
    )
    score: str | None = setting(None, COLUMN, "a model's scores; without it, a model is trained")
    lower_is_positive: bool = setting(False, SWITCH, "a lower score means the positive outcome")
    baseline: float | str | None = setting(None, CUTOFF, "the cutoff in use today")
    selected_is_good: bool | None = setting(
        None,
        either("good", "bad"),
        "whether being selected is good for a person (default: a pass must hold both ways)",
        name="selected_is",
    )
    id: str | None = setting(None, COLUMN, "names each person, and is never a feature")
    count: str | None = setting(None, COLUMN, "how many people each row stands for")
    weight: str | None = setting(None, COLUMN, "survey weights")
    bands: tuple[Band, ...] = setting(
        (), BAND, "cut a numeric group column, as in age=25,60", name="band", **_GROUPS
    )
    merges: tuple[Merge, ...] = setting(
        (), MERGE, "join or rename these groups as NAME", name="merge", **_GROUPS
    )
    left_out: tuple[str, ...] = setting(
        (), GROUP, "drop a group's rows", name="leave_out", **_GROUPS
    )
    reported_only: tuple[str, ...] = setting(
        (),
        GROUP,
        "show a group, but let it constrain nothing ('' for none)",
        name="report_only",
        **_GROUPS,
    )
    positive_words: str = setting("", TEXT, "completes 'people who ...', as in 'default'")
    negative_words: str = setting("", TEXT, "the same for negatives, as in 'repay'")
    decision: str | None = setting(None, COLUMN, "the decisions that were really made", since=2)
    selected_value: str | None = setting(
        None, Kind("VALUE"), "the decision that counts as selected, or several: 'A|B'", since=2
    )
    score_order: tuple[str, ...] | None = setting(
        None, ORDER, "the order of scores that are words, lowest first", since=2
    )
    date: str | None = setting(None, COLUMN, "when each row was decided", since=2)
    every: Every | None = setting(
        None, one_of(MONTHS_IN), "the length of a period (default: quarter)", since=2
    )
    date_order: DateOrder | None = setting(
        None, one_of(DATE_ORDERS), "how to read dates such as 03/04/2025", since=2
    )
    selected_words: str = setting("", TEXT, "completes 'they are ...', as in 'approved'", since=2)
    unselected_words: str = setting("", TEXT, "the same for the others, as in 'declined'", since=2)
    selected_count: str | None = setting(
        None, COLUMN, "with --count: how many of that row's people were selected", since=3
    )

    def __post_init__(self) -> None:
        check_settings(self)

    @property
    def recorded(self) -> str | None:
        """The column that records who was selected, as decisions or as counts of them."""
        return self.selected_count if self.decision is None else self.decision

    @property
    def audits_decisions(self) -> bool:
        """Whether an audit examines who was selected, rather than a rule's error rates."""
        return self.recorded is not None or not self.outcome

    @property
    def lacking(self) -> tuple[str, ...]:
        """What is missing for choosing a policy. No model is trained on recorded decisions."""
        lacks = {
            "a score": self.audits_decisions and not self.score,
            "an outcome": not self.outcome,
        }
        return tuple(name for name in lacks if lacks[name])

    @property
    def of_groups(self) -> dict[str, Any]:
        """The choices that shape the groups."""
        return {s.attribute: getattr(self, s.attribute) for s in declared(Roles) if s.of_groups}

    @property
    def columns(self) -> tuple[str, ...]:
        """Every column that has a role."""
        named = (self.outcome, *self.groups, self.score, self.id, self.count, self.weight)
        return tuple(filter(None, (*named, self.decision, self.selected_count, self.date)))

    def without_score(self) -> Self:
        return replace(self, score=None, baseline=None, lower_is_positive=False, score_order=None)

    def without_decision(self) -> Self:
        return replace(self, decision=None, selected_value=None, selected_count=None)

    def merging(self, name: str, groups: Sequence[str]) -> Self:
        """These roles with ``groups`` merged under ``name``. Any may be an earlier merge."""
        earlier = {merge.name: merge.members for merge in self.merges}
        groups = [*groups, name] if name in earlier and name not in groups else groups
        members = tuple(member for group in groups for member in earlier.get(group, (group,)))
        others = tuple(merge for merge in self.merges if merge.name not in groups)
        return replace(self._forgetting(groups), merges=(*others, Merge(name, members)))

    def unmerging(self, name: str) -> Self:
        """These roles with a merged group split up again."""
        others = tuple(merge for merge in self.merges if merge.name != name)
        return replace(self._forgetting([name]), merges=others)

    def grouped_by(self, groups: Sequence[str], bands: Sequence[Band]) -> Self:
        """These roles with other group columns. Earlier merges and exclusions are cleared."""
        kept = tuple(band for band in bands if band.column in groups)
        return replace(
            self, groups=tuple(groups), bands=kept, merges=(), left_out=(), reported_only=()
        )

    def _forgetting(self, groups: Sequence[str]) -> Self:
        return replace(
            self,
            left_out=tuple(name for name in self.left_out if name not in groups),
            reported_only=tuple(name for name in self.reported_only if name not in groups),
        )
