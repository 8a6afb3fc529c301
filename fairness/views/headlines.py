"""The verdicts that open a review, in one order on the page, in the report and in a summary."""

from typing import NamedTuple

from fairness.analysis.analysis import Analysis
from fairness.analysis.decision_audit import DecisionAudit
from fairness.analysis.review import Review
from fairness.analysis.timeline import gate_verdict, timeline_of
from fairness.core.evidence.verdict import Verdict
from fairness.views.periods.sentences import time_headlines
from fairness.views.tables.review_tables import subject
from fairness.views.text.verdict import verdict_sentence


class Headline(NamedTuple):
    verdict: Verdict | None
    sentence: str


def policy_headlines(review: Review) -> list[Headline]:
    analysis = review.analysis
    pooled = verdict_sentence(analysis.chosen, analysis.people.wording, subject=subject(review))
    return with_time([Headline(review.chosen.verdict, pooled)], analysis)


def with_time(pooled: list[Headline], found: Analysis | DecisionAudit) -> list[Headline]:
    """An alarm in the latest period overrules the pooled verdict, and so comes before it."""
    over_time = [Headline(*each) for each in time_headlines(timeline_of(found))]
    return pooled + over_time if gate_verdict(found) == pooled[0].verdict else over_time + pooled
