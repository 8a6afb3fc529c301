"""The sections of an audit of decisions. Each is there only if the record can answer it."""

from functools import partial
from typing import Any

import pandas as pd

from fairness.analysis.analysis import Analysis
from fairness.analysis.assessment import assess, timeline_of
from fairness.analysis.decision_audit import DecisionAudit
from fairness.core.evidence.departures import all_departures
from fairness.core.evidence.evaluation import Evaluation
from fairness.core.measures import MISTAKES
from fairness.views.decisions import sentences, tables
from fairness.views.palette import Styles, group_styles
from fairness.views.periods.section import time_section
from fairness.views.section import AS_TABLE, Block, Heading, Note, Section, paged_charts
from fairness.views.tables import review_tables
from fairness.views.text import words
from fairness.views.text.sentences import policy_sentences
from fairness.views.text.verdict import gap_definition
from fairness.wording import capitalised

EACH_GROUP = "Each group’s verdict"


def sections(audit: DecisionAudit) -> list[Section]:
    timeline = timeline_of(audit)
    over_time = timeline and time_section(timeline, audit.people.wording)
    found = (
        impact_section(audit),
        over_time,
        mistakes_section(audit),
        groups_section(audit),
        departures_section(audit),
    )
    return [section for section in found if section]


def impact_section(found: Analysis | DecisionAudit) -> Section | None:
    """A policy has one only if its ratios are held against a minimum."""
    impact, people = assess(found).pooled.impact, found.people
    if impact is None:
        return None
    blocks: list[Block] = []
    by_median = False
    if isinstance(found, DecisionAudit):
        blocks, by_median = [sentences.basis_sentence(found)], found.record.median is not None
    for table in impact.tables:
        blocks += [
            Heading(f"By {words.listed(table.by)}"),
            tables.impact_table(table, found.settings.screen.min_ratio, by_median=by_median),
            Note(sentences.table_note(table)),
        ]
    if people.weight is not None and not people.weight_is_count:
        blocks.append(Note("The rates and ratios are weighted, and the counts are not."))
    blocks.append(Note(review_tables.impact_note(people.wording, "reference")))
    return Section("Selection and impact ratios", blocks, tables.impact_numbers(impact.tables))


def groups_section(found: Analysis | DecisionAudit) -> Section | None:
    """Each group's own verdict. With two groups that is the review's, so there is no section."""
    assessment = assess(found)
    judged = [each for each in assessment.comparisons if each.verdict]
    if len({each.group for each in judged}) < 2:
        return None
    blocks: list[Block] = []
    for by in dict.fromkeys(each.by for each in judged):
        own = [each for each in judged if each.by == by]
        blocks += [Heading(f"By {words.listed(by)}"), tables.group_verdicts_table(own)]
    blocks.append(
        Note(
            "Two groups can each be close to the reference, and still too far from each other. "
            "The review’s verdict is on every pair."
        )
    )
    numbers = pd.DataFrame(each._asdict() | {"by": words.listed(each.by)} for each in judged)
    return Section(EACH_GROUP, blocks, numbers, "comparisons")


def mistakes_section(audit: DecisionAudit) -> Section | None:
    mistakes, dataset = audit.mistakes, audit.record.dataset
    if mistakes is None or dataset is None:
        return None
    wording, sides = dataset.wording, {sentences.RECORDED: mistakes.evaluation}
    precision: list[Block] = [
        wording.say(f"Precision is the share of those selected who {wording.positive}."),
        review_tables.rates_table(sides, "precision"),
    ]
    if mistakes.only_for:
        known = precision if mistakes.only_for == "selected" else []
        return Section("Mistakes", [capitalised(sentences.one_sided_sentence(audit)), *known])
    styles = group_styles(dataset.groups, only=mistakes.evaluation.groups)
    blocks: list[Block] = [
        wording.say(
            f"People who {wording.positive} are missed if they were not selected, and the others "
            f"are wrongly flagged if they were. {gap_definition(mistakes.evaluation)}"
        ),
        review_tables.policies_table(sides, audit.settings.goal),
        *paged_charts("Each group’s rates" + AS_TABLE, partial(_rates_figure, sides), styles),
        review_tables.rates_table(sides, *MISTAKES),
        *precision,
        Note(review_tables.INTERVALS),
    ]
    return Section("Mistakes", blocks, review_tables.figures_table(sides, wording.selected_is_good))


def departures_section(audit: DecisionAudit) -> Section | None:
    rule, scored = audit.rule, audit.record.scored
    if rule is None or scored is None:
        return None
    total, say = all_departures(audit.departures.values()), scored.wording.say
    rules = [f"{who}: {text}." for who, text in policy_sentences(rule, scored).items()]
    unscored = audit.people.ledger.people_used - scored.ledger.people_used
    read = (scored.score_column, *(rule.scorecard.names if rule.scorecard else ()))
    notes = (
        f"The rule decides by {words.listed(list(map(repr, read)))}. {' '.join(rules)}",
        "Each share is of the people whom the rule decides the other way.",
        "Either decision agrees with a lottery." if total.in_lottery else "",
        f"People whom it cannot decide, as for lack of a score: {words.number(unscored)}."
        * (unscored > 0),
    )
    blocks: list[Block] = [
        say(
            f"{words.percent(total.rate)} of the decisions depart from the rule: "
            f"{words.number(total.selected_against_rule)} people were selected against it, and "
            f"{words.number(total.left_against_rule)} were not selected against it."
        ),
        tables.departures_table(audit.departures),
        Note(" ".join(filter(None, notes))),
    ]
    return Section("Departures from the rule", blocks, tables.departures_numbers(audit.departures))


def _rates_figure(sides: dict[str, Evaluation], styles: Styles) -> Any:
    from fairness.views.figures.group_figures import rates_figure  # loads Plotly

    return rates_figure(sides, styles)
