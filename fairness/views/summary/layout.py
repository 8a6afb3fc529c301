"""What a summary holds, and how it reads as text and as HTML."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import pandas as pd

from fairness.core.finding import Finding
from fairness.views.section import Block, Chart, Heading, Note
from fairness.views.text import words

# The code of the note on a classifier that the user brings, which is never folded away.
OWN_MODEL = "own-model"
_WIDTH = 88


class Item(NamedTuple):
    """A line of a list."""

    name: str
    text: str


@dataclass(frozen=True, eq=False)
class Summary:
    """The ``answer`` and the warnings come first, and the notes last. It draws no chart."""

    answer: Sequence[str]
    findings: Sequence[Finding]
    blocks: Sequence[Block | Item]
    small_print: Sequence[str]
    verdict: str | None = None
    accepted: Sequence[str] = ()

    @property
    def up_front(self) -> list[Finding]:
        return [f for f in self.findings if f.level == "warning" or f.code == OWN_MODEL]

    @property
    def notes(self) -> list[Finding]:
        return [finding for finding in self.findings if finding not in self.up_front]

    def html(self) -> str:
        from fairness.views.html import templates

        return templates("fairness.views").get_template("summary.html").render(summary=self)

    def opening(self) -> str:
        """The answer and the warnings, as text."""
        return _joined([*map(_wrapped, self.answer), self._warnings()])

    def text(self) -> str:
        small_print = "\n".join(map(_wrapped, filter(None, self.small_print)))
        return _joined([self.opening(), *self._paragraphs(), _lines(self.notes), small_print])

    def _warnings(self) -> str:
        """Where there is a verdict, each one that blocks a pass says how to accept it."""
        return _lines(
            [
                replace(
                    f, message=f"{f.message} It blocks a pass, unless you give --accept {f.code}."
                )
                if self.verdict and f.blocks and f.code not in self.accepted
                else f
                for f in self.up_front
            ]
        )

    def _paragraphs(self) -> Iterator[str]:
        """A heading stays with what follows it, and an item or a note with what it follows."""
        lines: list[str] = []
        after_heading = False
        for block in self.blocks:
            if not isinstance(block, Chart):
                if isinstance(block, Heading) or not (
                    after_heading or isinstance(block, Item | Note)
                ):
                    yield "\n".join(lines)
                    lines = []
                lines.append(_as_text(block))
                after_heading = isinstance(block, Heading)
        yield "\n".join(lines)


def finding_line(finding: Finding) -> str:
    return f"{finding.level.title()}: {finding.message}"


def _lines(findings: Sequence[Finding]) -> str:
    return "\n".join(_wrapped(finding_line(finding), hanging="  ") for finding in findings)


def _as_text(block: str | Heading | Note | Item | pd.DataFrame) -> str:
    if isinstance(block, pd.DataFrame):
        return _table(block)
    if isinstance(block, Item):
        return _wrapped(f"  {block.name}: {block.text}", hanging="    ")
    return _wrapped(block if isinstance(block, str) else block.text)


def _table(table: pd.DataFrame) -> str:
    rows = [[table.index.name or "", *table.columns], *table.fillna("").itertuples(name=None)]
    names, *columns = ([str(cell) for cell in column] for column in zip(*rows, strict=True))
    padded = [[name.ljust(max(map(len, names))) for name in names]]
    padded += [[cell.rjust(max(map(len, column))) for cell in column] for column in columns]
    return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))


def _wrapped(text: str, hanging: str = "") -> str:
    return textwrap.fill(text, _WIDTH, subsequent_indent=hanging, break_on_hyphens=False)


def _joined(paragraphs: Sequence[str]) -> str:
    return words.printable("\n\n".join(filter(None, paragraphs)))
