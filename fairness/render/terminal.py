"""A document as text for a terminal, and as the same summary in HTML for a notebook."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import pandas as pd

from fairness.findings import Finding
from fairness.render import words
from fairness.render.document import Chart, Document, Download, Exhibit, Heading, Item, Note

# The code of the note on a classifier that the user brings, which is shown with the warnings.
OWN_MODEL = "own-model"

_WIDTH = 88


def terminal_text(document: Document) -> str:
    small_print = "\n".join(map(_wrapped, filter(None, document.small_print)))
    notes = _lines(_notes(document))
    return _joined([answer_text(document), *_paragraphs(document), notes, small_print])


def answer_text(document: Document) -> str:
    """The headlines and the warnings. A warning that blocks a pass says how to accept it."""
    warnings = [
        replace(f, message=f"{f.message} It blocks a pass, unless you give --accept {f.code}.")
        if document.verdict and f.blocks and f.code not in document.accepted
        else f
        for f in _up_front(document)
    ]
    return _joined([*(_wrapped(each.sentence) for each in document.headlines), _lines(warnings)])


def notebook_html(document: Document) -> str:
    from fairness.render.html import templates  # loads Jinja

    return (
        templates("fairness.render")
        .get_template("summary.html")
        .render(
            document=document,
            up_front=_up_front(document),
            blocks=_blocks(document),
            notes=_notes(document),
        )
    )


def _up_front(document: Document) -> list[Finding]:
    return [f for f in document.findings if f.level == "warning" or f.code == OWN_MODEL]


def _notes(document: Document) -> list[Finding]:
    return [finding for finding in document.findings if finding not in _up_front(document)]


def _blocks(document: Document) -> Iterator[str | Heading | Note | Item | pd.DataFrame]:
    """Everything that can be said in text."""
    titled = ((Heading(each.title), *each.blocks) for each in document.sections)
    for block in chain(document.overview, *titled):
        if not isinstance(block, Chart | Exhibit | Download):
            yield block


def _paragraphs(document: Document) -> Iterator[str]:
    """A heading stays with what follows it, and an item or a note with what it follows."""
    lines: list[str] = []
    after_heading = False
    for block in _blocks(document):
        if isinstance(block, Heading) or not (after_heading or isinstance(block, Item | Note)):
            yield "\n".join(lines)
            lines = []
        lines.append(_block_text(block))
        after_heading = isinstance(block, Heading)
    yield "\n".join(lines)


def _block_text(block: str | Heading | Note | Item | pd.DataFrame) -> str:
    if isinstance(block, pd.DataFrame):
        return _table(block)
    if isinstance(block, Item):
        return _wrapped(f"  {block.name}: {block.text}", hanging="    ")
    return _wrapped(block if isinstance(block, str) else block.text)


def finding_line(finding: Finding) -> str:
    return f"{finding.level.title()}: {finding.message}"


def _lines(findings: Sequence[Finding]) -> str:
    return "\n".join(_wrapped(finding_line(finding), hanging="  ") for finding in findings)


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
