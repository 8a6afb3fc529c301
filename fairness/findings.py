"""Something that the reader should know about a result, and whether it blocks a pass."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from fairness.errors import InputError
from fairness.wording import Wording

Level = Literal["warning", "note"]
FAR_FROM_BASELINE = ("selects-far-fewer", "selects-far-more")
MISSING_DATA, DIRECTION_ASSUMED = "missing-data", "direction-assumed"
CUTOFF_ASSUMED = "cutoff-assumed"
SMALL_GROUPS, REPEATED_ROWS = "groups-not-shown", "repeated-rows"

# The ways in which an input can be so unlike a policy's own that it stops, unless accepted.
UNLIKE_INPUT = (
    "scores-on-other-scale",
    "column-on-other-scale",
    "column-mostly-blank",
    "new-category",
)

# Warnings that the measurement may be wrong. Each blocks a pass until a setting settles it, or the
# user accepts its code. Its words complete "The figures meet the limits, but ...".
BLOCKING = {
    MISSING_DATA: "the blank cells could reverse that",
    DIRECTION_ASSUMED: "nobody said whether being selected is good or bad, and that decides it",
    CUTOFF_ASSUMED: "nobody said which cutoff is in use, so this one is a guess",
    SMALL_GROUPS: "some groups are too small to be shown here",
    REPEATED_ROWS: "that may rest on people who have several rows",
    "audited-on-own-rows": "the policy was made on these very rows",
    "column-mostly-blank": "a column that the policy reads is mostly blank",
    "column-on-other-scale": "a column that the policy reads seems to be in other units",
    "column-shifted": "a column that the policy reads is unlike the one it was fitted on",
    "count-not-used": "the rows look like counts, and were read as one person each",
    "decision-reversed": "the positive outcome seems to be the wrong way round",
    "departures-reversed": "most decisions are the opposite of the rule’s",
    "feature-gives-outcome-away": "the scores seem to know the outcome, as on training rows",
    "many-excluded": "the groups that have no ratio are many people together",
    "merge-ambiguous": "it is unclear which groups were to be merged",
    "model-trained-unasked": "the scores come from a model that nobody asked for",
    "new-category": "a column that the policy reads has values that it does not know",
    "not-split-by-date": "the held-out rows are no later than the others",
    "nothing-to-merge": "a group that was to be merged is not there",
    "outcomes-filled-in": "outcomes that could not be seen seem to have been filled in",
    "policy-column-assumed": "another column stands in for the policy’s group",
    "policy-not-followed": "the recorded decisions are not the policy’s",
    "positive-differs": "the policy was made for another positive outcome",
    "reference-treated-worse": "the reference group is itself below the minimum",
    "repeated-column": "several columns have the same name",
    "repeated-id": "people seem to have several rows, and each row was read as a new person",
    "score-reversed": "the scores point the wrong way",
    "score-uninformative": "the scores tell nobody apart",
    "scores-on-other-scale": "the scores seem to be on another scale than the policy’s",
    "scores-shifted": "the scores are unlike those that the policy was tuned on",
    "selects-almost-everybody": "it selects almost everybody, so any gap is bound to be small",
    "selects-almost-nobody": "it selects almost nobody, so any gap is bound to be small",
    "selects-everybody": "it selects everybody, so the groups are bound to match",
    "selects-nobody": "it selects nobody, so the groups are bound to match",
    "several-negatives": "several different values were all counted as one",
    "sheet-assumed": "another sheet has the same columns, and was not read",
    "ties-at-median": "the people who tie at the median could reverse that",
}
# Warnings about the policy itself, or about something that the intervals already allow for.
ADVISORY = frozenset(
    {
        *FAR_FROM_BASELINE,
        *("adjustments-do-not-hold", "column-looks-protected", "column-reveals-group"),
        *("gap-exceeds-tolerance", "over-capacity", "rate-ratio-missed", "selection-rate-missed"),
        *("levelling-down", "little-gain", "no-tolerance-helps", "tolerance-would-help"),
        *("baseline-off-scale", "group-score-reversed", "values-not-listed", "worse-off"),
        *("group-only-later", "group-without-rows", "one-outcome-group", "small-group"),
        *(
            "no-date",
            "no-policy",
            "outcomes-one-sided",
            "policy-group-absent",
            "rows-dropped",
            "score-missing",
        ),
    }
)


@dataclass(frozen=True)
class Finding:
    """A stable code for programs, and a plain-text message for people. Make one with ``of``.

    A ``warning`` means that the result may be useless or misleading, and pages show it up front.
    The message is the ``template`` filled in with the ``values``. ``groups`` are those that it is
    about, by which a report leaves out the findings on groups that are too small to be shown.
    """

    code: str
    message: str
    level: Level = "note"
    template: str = field(default="", compare=False, repr=False)
    values: tuple[tuple[str, Any], ...] = field(default=(), compare=False, repr=False)
    groups: tuple[str, ...] = field(default=(), compare=False, repr=False)

    @classmethod
    def of(
        cls,
        code: str,
        template: str,
        level: Level = "note",
        /,
        groups: list[str] | tuple[str, ...] = (),
        **values: Any,
    ) -> Self:
        """The template can also name the slots of a :class:`Wording`.

        >>> found = Finding.of("x", "In {groups:and}, {n:,} are {selected}.", groups=["b"], n=1200)
        >>> found.message, found.worded(Wording(selected="hired")).message
        ("In 'b', 1,200 are selected.", "In 'b', 1,200 are hired.")
        """
        values["groups"] = names = tuple(groups)
        message = Wording().fill(template, **values)
        return cls(code, message, level, template, (*values.items(),), names)

    def worded(self, wording: Wording) -> Self:
        """The same finding in the user's own words."""
        if not self.template:
            return self
        return replace(self, message=wording.fill(self.template, **dict(self.values)))

    @property
    def blocks(self) -> bool:
        """Whether it rules out the verdict ``within``, unless its code is accepted."""
        return self.level == "warning" and self.code in BLOCKING

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("code", "message", "level", "blocks")}


class FindingWarning(UserWarning):
    """Something to know about a result. ``finding`` has its code, message and level."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding

    def __str__(self) -> str:
        return f"{self.finding.code}: {self.finding.message}"


def warn_of(findings: Iterable[Finding], *, depth: int = 1) -> None:
    """Warn at the user's line, which is so many calls above the caller."""
    for finding in findings:
        warnings.warn(FindingWarning(finding), stacklevel=2 + depth)


def in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Each finding once, warnings first. A great change in how many are selected leads them."""
    once = dict.fromkeys(findings)
    return tuple(
        sorted(once, key=lambda f: (f.level != "warning", f.code not in FAR_FROM_BASELINE))
    )


def accepted_codes(accept: str | Iterable[str]) -> tuple[str, ...]:
    """One code or several, as a tuple. A code that no warning has raises ``InputError``."""
    codes = (accept,) if isinstance(accept, str) else tuple(accept)
    for code in codes:
        if code not in BLOCKING and code not in ADVISORY:
            raise InputError(
                f"No warning has the code {code!r}. Give the code that the message names.",
                setting="accept",
            )
    return codes


def blocking_codes(findings: Iterable[Finding]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(finding.code for finding in findings if finding.blocks))
