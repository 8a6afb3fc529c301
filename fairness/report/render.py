"""A review as one HTML file that needs nothing else, holds nobody's row, and prints cleanly."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from fairness.analysis.adjusting import scorecard_lines
from fairness.analysis.analysis import Analysis
from fairness.analysis.cross_check import checked_column
from fairness.analysis.decision_audit import DecisionAudit
from fairness.analysis.options import compare_options
from fairness.analysis.review import Review, review_of
from fairness.analysis.timeline import timeline_of
from fairness.analysis.write_up import SignOff, WriteUp
from fairness.board.sendable import board_section
from fairness.report.decisions import decision_contents
from fairness.report.diagnosis import diagnosis_sections
from fairness.report.document import document
from fairness.scoring.training import MODEL_LABELS
from fairness.views.figures import group_figures
from fairness.views.figures.gap_figure import gap_figure
from fairness.views.figures.scorecard import scorecard_figure
from fairness.views.palette import Styles, style_pages
from fairness.views.periods.section import time_section
from fairness.views.periods.sentences import time_headlines
from fairness.views.tables import review_tables
from fairness.views.tables.options import option_notes, options_table
from fairness.views.tables.scorecard import scorecard_table
from fairness.views.text import words
from fairness.views.text.anonymous import without_row_numbers
from fairness.views.text.cross_check import cross_check_view
from fairness.views.text.glossary import GLOSSARY
from fairness.views.text.options import search_sentence
from fairness.views.text.price import lottery_sentence
from fairness.views.text.scorecard import blindness_sentence, how_to_read
from fairness.views.text.sentences import LEGAL_CAUTION, goal_sentence, rule_sentence
from fairness.views.text.verdict import looks_sentence, verdict_details, verdict_sentence

_TERMS = ("Missed", "Wrongly flagged", "Gap", "Margin", "Verdict", "Lottery", "Precision")


def render_report(
    analysis: Analysis | DecisionAudit,
    *,
    title: str = "",
    notes: str = "",
    looks: int = 1,
    other_column: str | None = None,
    sign_off: SignOff | None = None,
) -> str:
    """The report's HTML. ``looks`` counts the policies that were seen on the held-out rows."""
    write_up = WriteUp(title, notes, other_column, sign_off or SignOff())
    if isinstance(analysis, DecisionAudit):
        contents = decision_contents(analysis)
        return document("decisions.html", analysis, write_up, **contents)
    review, dataset = review_of(analysis), analysis.scored.dataset
    column, timeline = checked_column(analysis, other_column), timeline_of(analysis)
    return document(
        "report.html",
        analysis,
        write_up,
        review=review,
        findings=without_row_numbers(review.findings, dataset),
        tables=review_tables,
        sides=review_tables.sides(review),
        other=column and cross_check_view(review, column),
        terms={term: GLOSSARY[term] for term in _TERMS},
        **_summary(review, looks),
        time_headlines=time_headlines(timeline),
        over_time=timeline and time_section(timeline, dataset.wording),
        scorecard=_scorecard(analysis),
        diagnosis=diagnosis_sections(analysis),
        board=board_section(analysis),
        **_charts(review),
        **_alternatives(analysis),
        **_record(analysis),
    )


def _summary(review: Review, looks: int) -> dict[str, Any]:
    analysis, wording = review.analysis, review.analysis.scored.dataset.wording
    goal, today = analysis.chosen.policy.goal, analysis.baseline.policy
    assert today.everyone is not None
    return {
        "verdict": verdict_sentence(
            analysis.chosen, wording, subject=review_tables.subject(review)
        ),
        "details": verdict_details(analysis.chosen, wording),
        "optimism": review.is_held_out and looks_sentence(looks),
        "policy_name": analysis.settings.policy_name,
        "rule_today": rule_sentence(today, ""),
        "caution": analysis.chosen.policy.uses_group and LEGAL_CAUTION,
        "goal": goal and wording.say(goal_sentence(goal)),
        "lottery": lottery_sentence(review),
        "compared": review_tables.compared_sentence(review),
    }


def _scorecard(analysis: Analysis) -> dict[str, Any] | None:
    if not analysis.chosen.policy.scorecard:
        return None
    lines = scorecard_lines(analysis.chosen.policy, analysis.scored)
    return {
        "how_to_read": how_to_read(analysis.chosen.policy),
        "chart": lines and scorecard_figure(lines),
        "table": scorecard_table(analysis),
        "blindness": blindness_sentence(analysis),
    }


def _charts(review: Review) -> dict[str, Any]:
    sides, styles = review_tables.sides(review), review_tables.judged_styles(review)

    def paged(draw: Callable[[Any, Styles], go.Figure], of: Any) -> list[go.Figure]:
        return [draw(of, page) for page in style_pages(styles)]

    return {
        "gap_chart": review.is_held_out and gap_figure(sides),
        "people_charts": paged(group_figures.people_figure, review) if review.is_change else [],
        "rate_charts": paged(group_figures.rates_figure, sides),
        "calibration_charts": paged(group_figures.calibration_figure, review),
        "roc_charts": paged(group_figures.roc_figure, review),
    }


def _alternatives(analysis: Analysis) -> dict[str, Any]:
    """On the tuning rows alone: showing them on the held-out rows would be so many more looks."""
    if analysis.scored.tuning is None:
        return {"options": None}
    options = compare_options(analysis.settings, analysis.scored)
    table = options_table(options)
    policies = (option.analysis and option.analysis.chosen.policy for option in options)
    table.index = pd.Index(
        [
            name + " (chosen)" * (policy == analysis.chosen.policy)
            for name, policy in zip(table.index, policies, strict=True)
        ],
        name=table.index.name,
    )
    return {
        "options": table,
        "option_notes": option_notes(options),
        "alternatives": search_sentence(analysis, options),
    }


def _record(analysis: Analysis) -> dict[str, Any]:
    scored, training = analysis.scored, analysis.settings.inputs.training
    roles = scored.dataset.roles
    model = f"{MODEL_LABELS[training.model]}, cross-fitted on the tuning rows"
    if training.preset:
        model = "The worked example’s logistic regression"
    record = {
        "Outcome": f"{roles.outcome}: people who {scored.dataset.wording.positive}",
        "Groups": words.listed(roles.groups),
        "Scores": model if scored.scores.model else f"The column {roles.score!r}",
        "Tuning people": words.number(scored.tuning.people) if scored.tuning else "none",
        "Held-out people": words.number(scored.held_out.people) if scored.held_out else "none",
        "Seed": str(training.seed),
    }
    return {
        "record": record,
        "policy_json": analysis.settings.given and analysis.chosen.policy.to_json(),
    }
