"""Something that the reader should know about a result."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

FAR_FROM_TODAY = ("selects-far-fewer", "selects-far-more")


@dataclass(frozen=True)
class Finding:
    """A stable code for programs, and a plain-text message for people.

    A ``warning`` means that the result may be useless or misleading, and pages show it up front.
    """

    code: str
    message: str
    level: Literal["warning", "note"] = "note"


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
    return tuple(sorted(once, key=lambda f: (f.level != "warning", f.code not in FAR_FROM_TODAY)))
