"""The summary of a policy, of recorded decisions, and of rival scores."""

from collections.abc import Iterator

import pandas as pd

from fairness.analysis.adjusting import scorecard_lines
from fairness.analysis.analysis import Analysis
from fairness.analysis.assessment import assess, timeline_of
from fairness.analysis.decision_audit import DecisionAudit
from fairness.analysis.review import Review, findings_of, review_of
from fairness.analysis.rivals import Rivals
from fairness.core.scorecard.reasons import signed
from fairness.data.dataset import People
from fairness.scoring.training import MODEL_LABELS
from fairness.views.decisions.sections import groups_section, impact_section, sections
from fairness.views.decisions.sentences import details
from fairness.views.headlines import headlines
from fairness.views.periods.section import time_section
from fairness.views.section import Block, Heading, Note, Section
from fairness.views.summary.layout import Item, Summary
from fairness.views.tables import review_tables
from fairness.views.text import rivals as rival_text
from fairness.views.text import words
from fairness.views.text.price import price_of
from fairness.views.text.scorecard import blindness_sentence, how_to_read, movers_sentence
from fairness.views.text.sentences import (
    LEGAL_CAUTION,
    dropped_people,
    goal_sentence,
    policy_sentences,
)
from fairness.views.text.verdict import evaluation_details
from fairness.wording import Wording


def summary_of(found: Analysis | DecisionAudit) -> Summary:
    return _of_policy(found) if isinstance(found, Analysis) else _of_decisions(found)


def rivals_summary(rivals: Rivals) -> Summary:
    dataset, comparison = rivals.dataset, rivals.comparison
    tables = rival_text.scores_table(comparison), rival_text.differences_table(comparison)
    return Summary(
        [rival_text.fairer_sentence(comparison)],
        rivals.findings,
        [
            *(_worded(table, dataset.wording) for table in tables),
            Note(rival_text.method_sentence(rivals)),
        ],
        [*_rows(dataset, rivals.rows), f"Positives are the people who {dataset.wording.positive}."],
    )


def _of_policy(analysis: Analysis) -> Summary:
    review, wording, timeline = review_of(analysis), analysis.people.wording, timeline_of(analysis)
    blocks = [*_figures(review), *_policy(analysis), *_scorecard(review)]
    further = (
        groups_section(analysis),
        impact_section(analysis),
        timeline and time_section(timeline, wording),
    )
    blocks += (block for section in further if section for block in _laid_out(section, wording))
    return Summary(
        [headline.sentence for headline in headlines(analysis)],
        review.findings,
        blocks,
        [
            *_rows(analysis.people),
            *_basis(analysis),
            LEGAL_CAUTION * analysis.chosen.policy.uses_group,
        ],
        assess(analysis).verdict,
        analysis.settings.accepted,
    )


def _of_decisions(audit: DecisionAudit) -> Summary:
    blocks = (block for each in sections(audit) for block in _laid_out(each, audit.people.wording))
    return Summary(
        [headline.sentence for headline in headlines(audit)],
        findings_of(audit),
        [" ".join(details(audit)), *blocks],
        list(_rows(audit.people)),
        assess(audit).verdict,
        audit.settings.accepted,
    )


def _figures(review: Review) -> Iterator[Block | Item]:
    wording = review.analysis.people.wording
    yield _worded(review_tables.overall_table(review), wording).T.rename_axis(
        index=review_tables.rows_label(review), columns=None
    )
    yield _worded(review_tables.changes_table(review), wording)
    yield " ".join(
        [review_tables.compared_sentence(review), *evaluation_details(review.chosen, wording)]
    )


def _policy(analysis: Analysis) -> Iterator[Block | Item]:
    policy, name = analysis.chosen.policy, analysis.settings.policy_name
    say = analysis.people.wording.say
    yield Heading(f"{name} ({say(goal_sentence(policy.goal))})" if policy.goal else name)
    yield from (Item(*rule) for rule in policy_sentences(policy, analysis.people).items())
    if (tuning := analysis.chosen.tuning) and not analysis.settings.is_today:
        gap, accuracy = (words.figure(tuning, measure) for measure in ("gap", "accuracy"))
        there = f"On the tuning rows, its gap is {gap} and its accuracy {accuracy}. "
        yield Note(f"{there * bool(analysis.chosen.held_out)}{price_of(analysis).change}")


def _scorecard(review: Review) -> Iterator[Block | Item]:
    analysis, policy = review.analysis, review.analysis.chosen.policy
    if not policy.scorecard:
        return
    if lines := scorecard_lines(policy, analysis.scored):
        yield how_to_read(policy)
    for line in lines:
        people = f"({words.number(sum(line.people.values()))} people)"
        yield Item(f"{signed(line.points)}  {line.column}", f"{', '.join(line.labels)} {people}")
    if review.is_change:
        yield movers_sentence(review)
    yield blindness_sentence(analysis)


def _laid_out(section: Section, wording: Wording) -> list[Block]:
    blocks = (_worded(b, wording) if isinstance(b, pd.DataFrame) else b for b in section.blocks)
    return [Heading(section.title), *blocks]


def _worded(table: pd.DataFrame, wording: Wording) -> pd.DataFrame:
    return table.rename(columns=wording.say)


def _rows(people: People, used: int | None = None) -> Iterator[str]:
    ledger = people.ledger
    counted = f" They count {words.number(ledger.people_used)} people." * people.weight_is_count
    yield f"{people.name}: {ledger.read:,} rows read, {used or ledger.used:,} used.{counted}"
    for dropped in ledger.dropped:
        examples = ", ".join(map(str, dropped.examples))
        more = ", …" if dropped.rows > len(dropped.examples) else ""
        rows = "row" if dropped.rows == 1 else "rows"
        line = f"{dropped.rows:,} dropped: {dropped.reason} ({rows} {examples}{more})"
        yield ": ".join(filter(None, [line, dropped_people(dropped)]))


def _basis(analysis: Analysis) -> Iterator[str]:
    wording = analysis.people.wording
    worth = wording.say(f"Being selected counts as {'good' if wording.selected_is_good else 'bad'}")
    yield f"Positives are the people who {wording.positive}. {worth} for a person."
    if analysis.scored.scores.model:
        label = MODEL_LABELS[analysis.settings.inputs.training.model].lower()
        yield f"The scores come from a model trained on this data ({label})."
