"""An audit as a document: every section, and the one list that says where each is shown."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from fairness.audit.adjusting import scorecard_lines
from fairness.audit.alternatives import compare_options
from fairness.audit.analysis import Analysis
from fairness.audit.audit import Audit
from fairness.audit.burden import burden_of
from fairness.audit.disclosure import Disclosure
from fairness.audit.recorded import Recorded
from fairness.audit.review import Review, cross_check
from fairness.audit.timeline import Timeline
from fairness.findings import SMALL_GROUPS
from fairness.metrics.changes import all_departures
from fairness.metrics.cutoffs import is_rare
from fairness.metrics.impact_ratios import Impact
from fairness.metrics.measures import MISTAKES
from fairness.policy.reasons import signed
from fairness.render import periods as period_tables
from fairness.render import tables, words
from fairness.render.alternatives import option_notes, options_table, search_sentence
from fairness.render.candidates import CANDIDATES, candidate_blocks
from fairness.render.controlled import LIKE_WITH_LIKE, like_with_like
from fairness.render.diagnosis_sections import diagnosis_sections
from fairness.render.document import (
    AS_TABLE,
    Block,
    Chart,
    Document,
    Download,
    Heading,
    Item,
    Medium,
    Note,
    Section,
    paged_charts,
)
from fairness.render.figures.groups import (
    people_figure,
    rates_figure,
    review_styles,
    roc_figure,
)
from fairness.render.figures.periods import timeline_figure
from fairness.render.headlines import disclosed_headlines, headlines
from fairness.render.overview import evidence, overview, small_print, without_row_numbers
from fairness.render.palette import MOST_GROUPS, group_styles
from fairness.render.performance import score_quality_blocks, standard_table_blocks
from fairness.render.periods import method_notes
from fairness.render.policy import goal_sentence, legal_cautions, policy_sentences
from fairness.render.price import lottery_sentence, price_of
from fairness.render.ratios import basis_sentence, impact_table_note, one_sided_sentence
from fairness.render.scorecard import (
    blindness_sentence,
    how_to_read,
    movers_sentence,
    score_needed,
    scorecard_figure,
    scorecard_table,
)
from fairness.render.summary import answer
from fairness.render.verdict import gap_definition, gap_reason
from fairness.wording import Wording, capitalised, counted_people

OVER_TIME = "Over time"
_EVIDENCE = "How sure the verdict is"

# A table of periods with more groups than this would outgrow a printed page.
_GROUPS_A_TABLE = 4


def audit_document(audit: Audit, medium: Medium, other_column: str | None = None) -> Document:
    """``other_column`` is a column by which the same policy is checked as well."""
    return Document(
        headlines(audit),
        without_row_numbers(audit.findings, audit.people) if medium == "report" else audit.findings,
        overview(audit, medium),
        list(audit_sections(audit, medium, other_column)),
        list(small_print(audit)),
        audit.settings.accepted,
    )


def report_document(disclosure: Disclosure, wording: Wording, other_column: str | None) -> Document:
    """The document of a file that is made to be sent."""
    lines = disclosed_headlines(disclosure, wording)
    if disclosure.audit is None:
        return Document(lines, (), ())
    document = audit_document(disclosure.audit, "report", other_column)
    return replace(
        document,
        headlines=lines,
        findings=[each for each in document.findings if each.code != SMALL_GROUPS],
        answer=answer(disclosure.audit, burden_of(disclosure.audit), disclosure.verdict),
    )


def audit_sections(
    audit: Audit, medium: Medium, other_column: str | None = None
) -> Iterator[Section]:
    """Each section that the audit can support. A terminal gets few, and a report all."""
    review, recorded = audit.review, audit.recorded
    has_charts, is_report = medium != "terminal", medium == "report"
    min_cell = audit.settings.min_cell if is_report else 0
    if review and medium != "page":
        yield Section("The policy", _policy(review, medium))
    if review and medium != "page" and review.analysis.chosen.policy.transforms_score:
        yield Section("The scorecard", _scorecard(review, medium))
    if is_report:
        yield Section(_EVIDENCE, evidence(audit, medium))
    if audit.impact:
        yield Section("Selection and impact ratios", _impact(audit, audit.impact))
    if audit.timeline:
        yield Section(OVER_TIME, _over_time(audit.timeline, audit.wording, audit.min_cell))
    if review and has_charts and review.is_change:
        yield Section("Who gains and who loses", _people(review), "Who gains, who loses")
    if audit.mistakes and (has_charts or recorded):
        yield Section("Mistakes in each group", _mistakes(audit), "Mistakes by group")
    if len({each.group for each in audit.comparisons if each.verdict}) > 1:
        yield Section("Each group’s verdict", _group_verdicts(audit))
    if audit.mistakes:  # without outcomes, the impact ratios say all that it could
        blocks = standard_table_blocks(audit, medium, min_cell)
        yield Section("The standard table", blocks, "Standard table")
    if has_charts and audit.has_probabilities:
        blocks = score_quality_blocks(audit, min_cell)
        yield Section("Is the score any good, for each group?", blocks, "Is the score good?")
    if medium == "page":
        yield Section(_EVIDENCE, evidence(audit, medium), "How sure")
    if audit.settings.control and medium != "page":  # the page draws it under its control
        yield Section(LIKE_WITH_LIKE, like_with_like(audit, min_cell))
    if recorded and recorded.departures:
        yield Section("Departures from the rule", _departures(recorded))
    if review and medium != "page" and is_rare(review.analysis.scored.curves):
        yield Section(CANDIDATES, candidate_blocks(review.analysis.scored, min_cell))
    if review and other_column:
        blocks = by_other_column(review, other_column, min_cell)
        yield Section(f"The same policy, by {other_column}", blocks)
    if is_report:
        yield from diagnosis_sections(audit)
    if review and is_report:
        yield Section("The scores in each group", _curves(review))
    if review and is_report and review.analysis.scored.tuning:
        yield Section("The alternatives considered", _alternatives(review.analysis))


def _policy(review: Review, medium: Medium) -> Iterator[Block]:
    analysis, dataset = review.analysis, review.analysis.dataset
    policy, name = analysis.chosen.policy, analysis.settings.policy_name
    goal = policy.goal and goal_sentence(policy.goal, wording=dataset.wording)
    yield f"{name}, chosen for this goal on the tuning rows: {goal}." if goal else f"{name}."
    rules = policy_sentences(policy, dataset, analysis.scored.distinct_scores())
    yield from (Item(*rule) for rule in rules.items())
    if medium == "report" or policy.transforms_score:
        yield from map(Note, legal_cautions(dataset.wording, policy))
    if medium != "report" and (tuning := analysis.chosen.tuning) and not analysis.settings.is_today:
        gap, accuracy = (words.figure(tuning, measure) for measure in ("gap", "accuracy"))
        there = f"On the tuning rows, its gap is {gap} and its accuracy {accuracy}. "
        yield Note(f"{there if analysis.chosen.held_out else ''}{price_of(analysis).change}")


def _scorecard(review: Review, medium: Medium) -> Iterator[Block]:
    analysis, policy = review.analysis, review.analysis.chosen.policy
    lines = scorecard_lines(policy, analysis.scored)
    yield how_to_read(policy)
    if medium == "terminal":
        for line in lines:
            who = f"{', '.join(line.labels)} ({counted_people(sum(line.people.values()))})"
            needs = f"{who}. Score needed: {score_needed(policy, line.points)}"
            yield Item(f"{signed(line.points)}  {line.column}", needs)
        yield from [movers_sentence(review)] if review.is_change else []
    elif lines:
        yield Chart("Each adjustment as a bar" + AS_TABLE, partial(scorecard_figure, policy, lines))
        yield scorecard_table(analysis)
        rows = "tuning" if analysis.scored.tuning else "audited"
        yield Note(f"The table counts the {rows} rows. A person can be in one line of each column.")
    yield blindness_sentence(analysis)


def _impact(audit: Audit, impact: Impact) -> Iterator[Block]:
    if audit.recorded:
        yield basis_sentence(audit.recorded.record)
    for table in impact.tables:
        yield Heading(f"By {words.listed(table.by)}")
        yield tables.impact_table(table, audit)
        yield Note(impact_table_note(table))
    if audit.people.has_survey_weights:
        yield Note("The rates and ratios are weighted, and the counts are not.")
    yield Note(tables.impact_note(audit.wording))
    yield Download("impact", tables.impact_numbers(impact.tables))


def _over_time(timeline: Timeline, wording: Wording, min_cell: int) -> Iterator[Block]:
    every, groups = timeline.every, timeline.groups
    label = f"Each {every} against the limit, and each group’s rates. The tables have the figures."
    yield Chart(label, partial(timeline_figure, timeline, wording))
    is_cut = len(groups) > MOST_GROUPS
    largest = f" The chart has the {MOST_GROUPS} largest groups." if is_cut else ""
    yield Note(method_notes(timeline) + largest)
    if min_cell:
        yield Note(
            f"A group with fewer than {min_cell} people in a {every} is withheld from its "
            f"figures, and from one more {every} where its total would give them away."
        )
    if timeline.gaps:
        yield Heading(f"The gap in each {every}, in points")
        yield period_tables.gap_table(timeline, wording)
    if timeline.ratios:
        yield Heading(f"The impact ratio in each {every}")
        yield period_tables.ratio_table(timeline)
    yield Heading(wording.fill("Who is {selected} in each {every}", every=every))
    for start in range(0, len(groups), _GROUPS_A_TABLE):
        yield period_tables.selection_by_period(timeline, groups[start : start + _GROUPS_A_TABLE])
    yield Download("periods", period_tables.period_numbers(timeline))


def _people(review: Review) -> Iterator[Block]:
    yield f"{tables.people_sentence(review)} {lottery_sentence(review)}"
    label = "Who gains and who loses" + AS_TABLE
    yield from paged_charts(label, partial(people_figure, review), review_styles(review))
    yield tables.people_table(review)
    yield Download("people", tables.shifts_table(review))


def _mistakes(audit: Audit) -> Iterator[Block]:
    sides, wording, measured = audit.sides, audit.wording, audit.measured
    if measured is None:
        yield capitalised(one_sided_sentence(audit))
        return
    yield wording.fill(
        "People who {positive} are {missed} if they are {not_selected}, and the others are "
        "{wrongly_flagged} if they are {selected}. {gap}",
        gap=gap_definition(measured, wording),
    )
    styles = group_styles(audit.dataset.groups, only=measured.groups)
    label = "Mistakes in each group" + AS_TABLE
    yield from paged_charts(label, partial(rates_figure, sides, wording), styles)
    yield tables.rates_table(sides, wording, *MISTAKES)
    yield Note(tables.INTERVALS)
    yield Download(
        "rates", tables.figures_table(sides, wording.selected_is_good, audit.references[-1])
    )


def _group_verdicts(audit: Audit) -> Iterator[Block]:
    judged = [each for each in audit.comparisons if each.verdict]
    for by in dict.fromkeys(each.by for each in judged):
        yield Heading(f"By {words.listed(by)}")
        yield tables.group_verdicts_table([each for each in judged if each.by == by])
    yield Note(
        "Two groups can each be close to the reference, and still too far from each other. "
        "The review’s verdict is on every pair."
    )
    if audit.pooled.impact_check and audit.impact and not audit.impact.is_direction_known:
        yield Note(
            audit.wording.fill(
                "Nobody said whether being {selected} is good or bad, so a group is within only if "
                "its impact ratio would be high enough either way."
            )
        )
    rows = (each._asdict() | {"by": words.listed(each.by)} for each in judged)
    yield Download("comparisons", pd.DataFrame(rows))


def _departures(recorded: Recorded) -> Iterator[Block]:
    rule, scored = recorded.rule, recorded.record.scored
    assert rule and scored
    total = all_departures(recorded.departures.values())
    yield scored.wording.fill(
        "{share} of the decisions depart from the rule: {added} people were {selected} against it, "
        "and {dropped} were {not_selected} against it.",
        share=words.percent(total.rate),
        added=words.number(total.selected_against_rule),
        dropped=words.number(total.left_against_rule),
    )
    yield tables.departures_table(recorded.departures, scored.wording)
    read = words.listed(list(map(repr, (scored.score_column, *rule.input_columns))))
    notes = [f"The rule decides by {read}."]
    notes += (f"{who}: {text}." for who, text in policy_sentences(rule, scored).items())
    notes.append("Each share is of the people whom the rule decides the other way.")
    if total.in_lottery:
        notes.append("Either decision agrees with a lottery.")
    if (
        unscored := recorded.record.people.row_counts.people_used - scored.row_counts.people_used
    ) > 0:
        people = words.number(unscored)
        notes.append(f"People whom it cannot decide, as for lack of a score: {people}.")
    yield Note(" ".join(notes))
    yield Download("departures", tables.departures_numbers(recorded.departures))


def by_other_column(review: Review, column: str, min_cell: int = 0) -> Iterator[Block]:
    """The same decisions, in groups that the policy was not made for."""
    today, chosen = cross_check(review.analysis, column, min_cell)
    wording = replace(review.wording, people={})
    if review.is_judged:
        sentence = f"By '{column}', {gap_reason(chosen, review.subject, wording)}"
        sentence += f" On its own, this would be “{chosen.verdict}”."
    else:
        sentence = f"By '{column}', the gap on the tuning rows is {words.points(chosen.gap)}."
    if review.is_change:
        sentence += (
            f" The measured gap goes from {words.points(today.gap)} today to "
            f"{words.points(chosen.gap)}."
        )
    sides = dict(zip(review.sides, (today, chosen) if review.is_change else (chosen,), strict=True))
    yield sentence
    yield tables.rates_table(sides, wording, *MISTAKES)
    yield tables.selection_table(sides, wording)
    yield Download("other-column", tables.figures_table(sides, wording.selected_is_good))


def _curves(review: Review) -> Iterator[Block]:
    sentences = ["The ROC curves show the mistakes that each cutoff would make."]
    if review.analysis.chosen.policy.transforms_score:
        sentences.append("The faint ones are those of the score before it is adjusted.")
    if not review.is_change:
        sentences.append(f"The marks are {review.subject}.")
    yield " ".join(sentences)
    label = "Each group’s ROC curve"
    yield from paged_charts(label, partial(roc_figure, review), review_styles(review))


def _alternatives(analysis: Analysis) -> Iterator[Block]:
    """On the tuning rows alone: showing them on the held-out rows would be so many more looks."""
    options, policy = compare_options(analysis.settings, analysis.scored), analysis.chosen.policy
    chosen = (
        each.name for each in options if each.analysis and each.analysis.chosen.policy == policy
    )
    yield search_sentence(analysis, options)
    yield options_table(options).rename(index={name: f"{name} (chosen)" for name in chosen})
    yield from map(Note, option_notes(options))
