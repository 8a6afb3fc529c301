"""A result in a few lines: as HTML for a notebook, and as text for a console."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import jinja2
import pandas as pd
from markupsafe import Markup

from fairness.analysis.analysis import Analysis
from fairness.analysis.decision_audit import DecisionAudit
from fairness.analysis.review import review_of
from fairness.analysis.timeline import gate_verdict, timeline_of
from fairness.core.finding import Finding
from fairness.core.measures import MISTAKES
from fairness.data.dataset import People
from fairness.views.decisions import sentences as decisions
from fairness.views.decisions.tables import impact_table
from fairness.views.periods.sentences import time_sentences
from fairness.views.tables import review_tables
from fairness.views.tables.html import table_html
from fairness.views.tables.scorecard import scorecard_table
from fairness.views.text import words
from fairness.views.text.scorecard import blindness_sentence, how_to_read
from fairness.views.text.sentences import LEGAL_CAUTION, goal_sentence, policy_sentences
from fairness.views.text.verdict import verdict_sentence

# The code of the note on a classifier that the user brings, which is never folded away.
OWN_MODEL = "own-model"
_WIDTH = 88


@dataclass(frozen=True, eq=False)
class Summary:
    """The answer first. Notes among the findings wait behind a click."""

    headline: str
    verdict: str | None = None
    sentences: Sequence[str] = ()
    findings: Sequence[Finding] = ()
    tables: Sequence[pd.DataFrame] = ()
    list_title: str = ""
    listed: Sequence[tuple[str, str]] = ()
    small_print: Sequence[str] = ()

    @property
    def up_front(self) -> list[Finding]:
        return [f for f in self.findings if f.level == "warning" or f.code == OWN_MODEL]

    def html(self) -> str:
        pages = jinja2.Environment(loader=jinja2.PackageLoader("fairness.notebook", ""))
        pages.autoescape = True
        tables = [Markup(table_html(table)) for table in self.tables]
        notes = [finding for finding in self.findings if finding not in self.up_front]
        return pages.get_template("summary.html").render(summary=self, tables=tables, notes=notes)

    def text(self) -> str:
        listed = [_wrapped(f"  {name}: {text}") for name, text in self.listed]
        parts = (
            _wrapped(" ".join([self.headline, *self.sentences])),
            *(_as_text(table) for table in self.tables),
            "\n".join([_wrapped(self.list_title), *listed] if listed else []),
            "\n".join(map(_wrapped, (*_levelled(self.findings), *self.small_print))),
        )
        return words.printable("\n\n".join(filter(None, parts)))

    def reasons(self) -> str:
        """Why a check failed."""
        lines = (self.headline, *self.sentences, *_levelled(self.up_front))
        return words.printable("\n".join(lines))


def summary_of(found: Analysis | DecisionAudit) -> Summary:
    summary = _of_policy(found) if isinstance(found, Analysis) else _of_decisions(found)
    said, verdict = [summary.headline, *summary.sentences], gate_verdict(found)
    over_time = time_sentences(timeline_of(found))
    # An alarm in the latest period overrules the pooled verdict, and so comes before it.
    first, *others = dict.fromkeys(
        said + over_time if verdict == summary.verdict else over_time + said
    )
    return replace(summary, headline=first, verdict=verdict, sentences=others)


def _of_policy(analysis: Analysis) -> Summary:
    review, dataset, policy = review_of(analysis), analysis.scored.dataset, analysis.chosen.policy
    say, name = dataset.wording.say, analysis.settings.policy_name
    tables = (
        review_tables.overall_table(review),
        review_tables.rates_table(review_tables.sides(review), *MISTAKES),
        *([scorecard_table(analysis)] if policy.scorecard else []),
    )
    return Summary(
        verdict_sentence(analysis.chosen, dataset.wording, subject=review_tables.subject(review)),
        review.chosen.verdict,
        [review_tables.compared_sentence(review)],
        review.findings,
        [table.rename(columns=say) for table in tables if not table.empty],
        f"{name} ({say(goal_sentence(policy.goal))})" if policy.goal else name,
        list(policy_sentences(policy, dataset).items()),
        [
            f"{_rows(dataset)} Positives are the people who {dataset.wording.positive}.",
            *([how_to_read(policy), blindness_sentence(analysis)] if policy.scorecard else []),
            *[LEGAL_CAUTION] * policy.uses_group,
        ],
    )


def _of_decisions(audit: DecisionAudit) -> Summary:
    people, (first, *others) = audit.record.people, decisions.headlines(audit)
    minimum, by_median = audit.settings.screen.min_ratio, audit.record.decided.median is not None
    tables = (impact_table(table, minimum, by_median=by_median) for table in audit.impact)
    return Summary(
        first.sentence,
        audit.verdict,
        [other.sentence for other in others],
        audit.findings,
        [table.rename(columns=people.wording.say) for table in tables],
        small_print=[
            f"{_rows(people)} {decisions.basis_sentence(audit)}",
            review_tables.impact_note(people.wording, "reference"),
        ],
    )


def _rows(people: People) -> str:
    return f"{people.ledger.read:,} rows read, {people.ledger.used:,} used."


def _levelled(findings: Sequence[Finding]) -> Iterator[str]:
    return (f"{finding.level.title()}: {finding.message}" for finding in findings)


def _as_text(table: pd.DataFrame) -> str:
    return table.rename_axis(index=None, columns=str(table.index.name)).to_string()


def _wrapped(text: str) -> str:
    return textwrap.fill(text, _WIDTH)
