"""The sections of a policy's report, in order."""

from collections.abc import Iterator
from functools import partial

from fairness.analysis.adjusting import scorecard_lines
from fairness.analysis.analysis import Analysis
from fairness.analysis.options import compare_options
from fairness.analysis.review import Review
from fairness.report.diagnosis import diagnosis_sections
from fairness.views import evidence
from fairness.views.decisions.sections import groups_section, impact_section
from fairness.views.figures.group_figures import roc_figure
from fairness.views.figures.scorecard import scorecard_figure
from fairness.views.section import AS_TABLE, Block, Chart, Note, Section, paged_charts
from fairness.views.tables.options import option_notes, options_table
from fairness.views.tables.review_tables import judged_styles, subject
from fairness.views.tables.scorecard import scorecard_table
from fairness.views.text.options import search_sentence
from fairness.views.text.scorecard import blindness_sentence, how_to_read


def evidence_sections(review: Review, other_column: str | None) -> Iterator[Section]:
    analysis = review.analysis
    if analysis.chosen.policy.scorecard:
        yield Section("The scorecard", list(_scorecard(analysis)))
    if review.is_change:
        yield evidence.people_section(review)
    yield evidence.mistakes_section(review)
    yield from filter(None, [groups_section(analysis)])
    yield evidence.selection_section(review)
    yield from filter(None, [impact_section(analysis)])
    if other_column:
        yield evidence.other_column_section(review, other_column)
    yield from diagnosis_sections(analysis)
    yield Section("The scores in each group", list(_curves(review)))
    yield evidence.calibration_section(review)
    yield Section("The alternatives considered", list(_alternatives(analysis)))


def _scorecard(analysis: Analysis) -> Iterator[Block]:
    yield how_to_read(analysis.chosen.policy)
    if lines := scorecard_lines(analysis.chosen.policy, analysis.scored):
        yield Chart("Each adjustment as a bar" + AS_TABLE, partial(scorecard_figure, lines))
        yield scorecard_table(analysis)
        rows = "tuning" if analysis.scored.tuning else "audited"
        yield Note(f"The table counts the {rows} rows. A person can be in one line of each column.")
    yield blindness_sentence(analysis)


def _curves(review: Review) -> Iterator[Block]:
    faint = " The faint ones are those of the score before it is adjusted."
    yield (
        "The ROC curves show the mistakes that each cutoff would make."
        + faint * bool(review.analysis.chosen.policy.scorecard)
        + f" The marks are {subject(review)}." * (not review.is_change)
    )
    yield from paged_charts(
        "Each group’s ROC curve", partial(roc_figure, review), judged_styles(review)
    )


def _alternatives(analysis: Analysis) -> Iterator[Block]:
    """On the tuning rows alone: showing them on the held-out rows would be so many more looks."""
    if analysis.scored.tuning is None:
        yield "This is an audit. Every row was used to judge the policy, so no other was fitted."
        return
    options, policy = compare_options(analysis.settings, analysis.scored), analysis.chosen.policy
    chosen = (
        each.name for each in options if each.analysis and each.analysis.chosen.policy == policy
    )
    yield search_sentence(analysis, options)
    yield options_table(options).rename(index={name: f"{name} (chosen)" for name in chosen})
    yield from map(Note, option_notes(options))
