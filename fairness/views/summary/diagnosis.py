"""The summary of a diagnosis."""

from collections.abc import Iterable, Iterator

from fairness.analysis.analysis import Analysis
from fairness.analysis.decision_audit import DecisionAudit
from fairness.analysis.diagnosis import Diagnosis
from fairness.core.diagnosis.segments import Segment
from fairness.views.section import Block, Heading, Note
from fairness.views.summary.layout import Item, Summary
from fairness.views.tables.diagnosis import columns_table
from fairness.views.text import diagnosis as text

_SHOWN_COLUMNS = 8
_NOTED = ("rows-dropped", "baseline-assumed")


def diagnosis_summary(diagnosis: Diagnosis, of: Analysis | DecisionAudit) -> Summary:
    cautions = text.cautions(of)
    rows = f"{diagnosis.dataset.name}: {text.rows_sentence(diagnosis, of)}"
    return Summary(
        [text.headline(diagnosis), rows],
        [f for f in of.findings if f.level == "warning" or f.code in _NOTED or f in cautions],
        list(_blocks(diagnosis)) if diagnosis.columns else [],
        [text.unexamined(diagnosis)],
    )


def _blocks(diagnosis: Diagnosis) -> Iterator[Block | Item]:
    def listed(segments: Iterable[Segment]) -> Iterator[Item]:
        wording = diagnosis.dataset.wording
        return (Item(text.segment_name(s), text.segment_sentence(s, wording)) for s in segments)

    if diagnosis.gap:
        yield columns_table(diagnosis, _SHOWN_COLUMNS)
        yield Note(f"{text.table_note(diagnosis, _SHOWN_COLUMNS)} {text.NO_EXCUSE}")
    yield Heading("Who bears the mistakes?")
    yield from listed(diagnosis.segments)
    yield Note(text.segments_sentence(diagnosis))
    if diagnosis.earlier:
        yield text.EARLIER
        yield from listed(diagnosis.earlier)
