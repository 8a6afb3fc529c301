"""The report's sections on what the gap goes with, and on who bears the mistakes."""

from collections.abc import Iterator
from functools import partial

from fairness.analysis.analysis import Analysis
from fairness.analysis.decision_audit import DecisionAudit
from fairness.analysis.diagnosis import Diagnosis, before_solving, diagnose, what_is_lacking
from fairness.errors import InputError
from fairness.views.figures.diagnosis import MOST_RANKED, columns_figure
from fairness.views.section import Block, Chart, Note, Section
from fairness.views.tables.diagnosis import columns_table, segments_table
from fairness.views.text import diagnosis as text

# Past this a diagnosis would take longer than all the rest of the report.
MOST_ROWS = 250_000

_TITLE = "What the gap goes with"


def diagnosis_sections(analysis: Analysis | DecisionAudit) -> list[Section]:
    """No figure in them rests on fewer than 30 people."""
    if isinstance(analysis, DecisionAudit) and what_is_lacking(analysis):
        return []
    if len(analysis.people.table) > MOST_ROWS:
        more = f"For more than {MOST_ROWS:,} rows, see the Diagnose page or 'evenodds diagnose'."
        return [Section(_TITLE, [more])]
    try:
        today = before_solving(analysis)
        found, chosen = diagnose(today), diagnose(analysis)
    except InputError as error:  # the other columns can take a file past a limit
        return [Section(_TITLE, [f"The other columns could not be read. {error}"])]
    if not found.columns:
        return [Section(_TITLE, [text.headline(found)])]
    rows = Note(f"{text.rows_sentence(found, today)} {text.unexamined(found)}")
    title = _TITLE if today is analysis else "What today’s gap goes with"
    whose = [] if today is analysis else [Note(text.rows_sentence(chosen, analysis))]
    return [
        Section(title, [text.headline(found), rows, *_columns(found)]),
        Section("Who bears the mistakes", [*whose, *_segments(chosen)]),
    ]


def _columns(found: Diagnosis) -> Iterator[Block]:
    if found.gap:
        label = "The gap left within each column. The table below has the figures."
        if found.gap.interval()[0] > 0 or any(each.change for each in found.columns):
            yield Chart(label, partial(columns_figure, found))
        yield text.NO_EXCUSE
        yield columns_table(found, MOST_RANKED)
        yield Note(text.table_note(found, MOST_RANKED))


def _segments(found: Diagnosis) -> Iterator[Block]:
    yield text.segments_sentence(found)
    if found.segments:
        yield segments_table(found.segments, found.dataset.wording)
    if found.earlier:
        yield text.EARLIER
        yield segments_table(found.earlier, found.dataset.wording)
