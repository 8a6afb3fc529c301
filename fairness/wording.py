"""Words for sentences: lists of names, and slots for the user's own terms."""

import dataclasses
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import Formatter
from typing import Any, Literal

# What a decision is about, which says which laws are worth a caution.
Field = Literal["employment", "credit", "health", "justice"]

_AUXILIARY = re.compile(r"(are|were|will|would|did|do(?= not)|have(?= not| been)) (not )?(.+)")
# A past tense or a negation, which "do not" cannot precede.
_NOT_PRESENT = re.compile(
    r"^(have )?(\w+[^e\W]ed|\w*paid|had|got|left|went|won|lost|took|made|fell|became|never)\b"
    r"|n['’]t"
)


def listed(items: Sequence[str]) -> str:
    """Join items with commas and a final "and".

    >>> listed(["a", "b", "c"])
    'a, b and c'
    """
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def listed_groups(groups: Sequence[str], most: int = 4) -> str:
    """Quote and join group names. Beyond ``most`` items, the last one counts the rest.

    >>> listed_groups("ab"), listed_groups("abcde", most=3)
    ("'a' and 'b'", "'a', 'b' and 3 other groups")
    """
    names = [f"'{name}'" for name in groups]
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} other groups"]
    return listed(names)


def listing(names: Iterable[str], most: int = 8) -> str:
    """Quote and join values with ``repr``, truncating long values and long lists.

    >>> listing("abcd", most=2)
    "'a', 'b' and 2 more"
    """
    names = list(names)
    shown = ", ".join(repr(name if len(name) <= 60 else name[:59] + "…") for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


@dataclass(frozen=True)
class Wording:
    """``positive`` and ``negative`` complete "people who ...".

    ``selected`` and ``unselected`` complete "they are ...", and are empty where the user gave no
    word. ``people`` maps a group to its members as they read inside a sentence ("women").
    ``counts_rows`` means that a person can have several rows, so a table's counts are not people.
    """

    positive: str = "have the positive outcome"
    negative: str = "have the negative outcome"
    selected_is_good: bool = True
    people: Mapping[str, str] = dataclasses.field(default_factory=dict)
    selected: str = ""
    unselected: str = ""
    counts_rows: bool = False
    field: Field | None = None

    @cached_property
    def slots(self) -> dict[str, str]:
        """What any template can name. With a capital, as in ``{Missed}``, the words get one too."""
        selected = self.selected or "selected"
        unselected = self.unselected or f"not {selected}"
        slots = {
            "positive": self.positive,
            "negative": self.negative,
            "people": "rows" if self.counts_rows else "people",
            "selected": selected,
            "not_selected": unselected,
            "rightly_left": "rightly left",
            "caught": "caught",
            "missed": "missed",
            "not_missed": "not missed",
            "wrongly_flagged": "wrongly flagged",
            "a_miss": "a miss",
            "a_wrong_flag": "a wrong flag",
        }
        if self.selected or self.unselected:
            slots |= {
                "rightly_left": f"rightly {unselected}",
                "caught": f"rightly {selected}",
                "missed": f"wrongly {unselected}",
                "not_missed": f"rightly {selected}",
                "wrongly_flagged": f"wrongly {selected}",
                "a_miss": f"a person wrongly {unselected}",
                "a_wrong_flag": f"a person wrongly {selected}",
            }
        return slots | {name.capitalize(): capitalised(words) for name, words in slots.items()}

    def fill(self, template: str, /, **values: Any) -> str:
        """A template with its slots filled in. Values are inserted as they are, never parsed.

        The template must be our own text. ``{who:selects}`` and ``{who:selecting}`` put a value
        with that verb, whose word order depends on the user's word. ``{names:and}`` is
        ``listed_groups(names)``, and ``{names:list}`` is ``listing(names)``.

        >>> template = "It {who:selects}, so people in {group!r} are {missed}."
        >>> Wording().fill(template, who="nobody", group="selected {x}")
        "It selects nobody, so people in 'selected {x}' are missed."
        >>> Wording(selected="hired").fill(template, who="nobody", group="b")
        "It has nobody hired, so people in 'b' are wrongly not hired."
        """
        return _Filler(self).vformat(template, (), self.slots | values)

    def members(self, group: str) -> str:
        """A group's people, inside a sentence: "women", or "people in 'B'"."""
        return self.people.get(group, f"people in '{group}'")


DEFAULT_WORDING = Wording()


class _Filler(Formatter):
    def __init__(self, wording: Wording) -> None:
        self.wording = wording

    def format_field(self, value: Any, format_spec: str) -> Any:
        if format_spec in ("and", "list"):
            return listed_groups(value) if format_spec == "and" else listing(value)
        if format_spec not in ("selects", "selecting"):
            return super().format_field(value, format_spec)
        if not self.wording.selected:
            return f"{format_spec} {value}"
        return f"{'has' if format_spec == 'selects' else 'having'} {value} {self.wording.selected}"


def counted_people(count: float) -> str:
    """A rounded count with its noun.

    >>> counted_people(1.2), counted_people(1200)
    ('1 person', '1,200 people')
    """
    return "1 person" if round(count) == 1 else f"{count:,.0f} people"


def negated(phrase: str) -> str:
    """The opposite of a phrase that completes "people who ...".

    >>> [negated(each) for each in ("repay", "are ill", "do not repay", "dropped out")]
    ['do not repay', 'are not ill', 'do repay', 'are not among those who dropped out']
    """
    if found := _AUXILIARY.fullmatch(phrase):
        verb, negation, rest = found.groups()
        return f"{verb} {rest}" if negation else f"{verb} not {rest}"
    return (
        f"are not among those who {phrase}" if _NOT_PRESENT.search(phrase) else f"do not {phrase}"
    )


def capitalised(text: str) -> str:
    """The first letter in upper case and, unlike ``str.capitalize``, the rest as it is."""
    return text[:1].upper() + text[1:]
