"""The audit: decisions measured against every limit, with the findings and the one verdict.

The decisions are a policy's chances of selection, or recorded ones, which are chances of 0 or 1.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from fairness.audit.analysis import Analysis, Result
from fairness.audit.chances import decided_sample
from fairness.audit.diagnosis.candidates import control_names
from fairness.audit.impact import (
    impact_check,
    impact_findings,
    impact_of,
    named_references,
)
from fairness.audit.measurement import GroupVerdict, Measurement, mistakes_by_column
from fairness.audit.performance import (
    ScoreQuality,
    holds_probabilities,
    policy_tables,
    recorded_tables,
)
from fairness.audit.recorded import (
    Recorded,
    decision_findings,
    outcome_findings,
    recorded_mistakes,
)
from fairness.audit.review import Review, review_of
from fairness.audit.scored_data import RowSet
from fairness.audit.settings import Settings
from fairness.audit.timeline import Timeline, follow
from fairness.errors import InputError
from fairness.findings import (
    CUTOFF_ASSUMED,
    DIRECTION_ASSUMED,
    MISSING_DATA,
    REPEATED_ROWS,
    Finding,
    in_order,
)
from fairness.io.dataset import Dataset
from fairness.io.record import Record
from fairness.metrics.disparities import Disparity
from fairness.metrics.evaluation import Evaluation
from fairness.metrics.findings import check_mistakes, with_verdict
from fairness.metrics.impact_ratios import Impact
from fairness.metrics.sample import Sample
from fairness.metrics.small_cells import in_small_periods
from fairness.metrics.standard_table import MetricsTable
from fairness.metrics.verdict import Verdict, describe_obstacles, worst_verdict
from fairness.policy.policy import Policy
from fairness.wording import Wording, listed, listing


class Part(NamedTuple):
    """A verdict on the mistakes or on the impact ratios, and the rows that it is about.

    Those are all that judge, unless a ``period`` is named or it ``is_held_out`` alone.
    """

    verdict: Verdict | None
    subject: Evaluation | Impact
    by: tuple[str, ...]
    period: str | None = None
    is_held_out: bool = False


@dataclass(frozen=True, eq=False)
class Audit:
    """What the page, the report, the terminal and Python all show.

    A part that the data cannot support is None.

    Attributes
    ----------
    dataset
        The people, with their outcomes if any are known.
    rows
        Which of them are judged.
    policy
        The one that is audited, or that recorded decisions are compared with.
    mistakes, impact
        The error rates, which take outcomes, and the impact ratios. A policy has the latter only
        where they have a minimum.
    notes
        The findings, warnings included, that are known before the verdict is worked out.
    review
        The policy beside today's cutoff, where a policy is audited.
    recorded
        What is particular to recorded decisions, where those are audited.
    held_out
        A policy's mistakes on the held-out rows alone. An excess there stands, even where every
        row judges the policy.
    min_cell
        In an audit that is to be sent, the fewest people of a group that a period may show.
    """

    settings: Settings
    dataset: Dataset
    rows: RowSet
    policy: Policy | None
    mistakes: Evaluation | None
    impact: Impact | None
    notes: tuple[Finding, ...]
    review: Review | None = None
    recorded: Recorded | None = None
    held_out: Evaluation | None = None
    min_cell: int = 0

    @property
    def wording(self) -> Wording:
        return self.dataset.wording

    @property
    def people(self) -> Dataset:
        """Everyone who was decided, including those whose outcome is unknown."""
        return self.recorded.record.people if self.recorded else self.dataset

    @property
    def analysis(self) -> Analysis | None:
        return self.review.analysis if self.review else None

    @property
    def subject(self) -> str:
        """How a sentence names the decisions."""
        return self.review.subject if self.review else "the recorded decisions"

    @property
    def set_aside(self) -> list[str]:
        """The groups that the user keeps out of the verdict."""
        return [*sorted(self.dataset.reported_only), *self.dataset.roles.left_out]

    @property
    def only_for(self) -> str | None:
        """The one decision that has outcomes, if the other has none: "selected" or its opposite."""
        return self.recorded.only_for if self.recorded else None

    @property
    def measured(self) -> Evaluation | None:
        """The mistakes, unless one decision has no outcomes, which makes them meaningless."""
        return None if self.only_for else self.mistakes

    @property
    def sides(self) -> dict[str, Evaluation]:
        """The evaluations to show side by side, by name. The audited one is the last."""
        if self.review:
            return self.review.sides
        return {"Recorded decisions": self.mistakes} if self.mistakes else {}

    @cached_property
    def today(self) -> "Audit | None":
        """The audit of today's cutoff on the same rows, if the audited policy would change it."""
        if not (self.review and self.review.is_change):
            return None
        return _audit_result(self.review, self.review.analysis.baseline)

    @cached_property
    def sample(self) -> Sample:
        """The judged rows with their chances. Slow for a policy, whose curves often suffice."""
        if self.recorded:
            return self.recorded.record.sample
        assert self.analysis and self.policy
        return decided_sample(self.policy, self.analysis.scored, self.rows)

    @cached_property
    def pooled(self) -> Measurement:
        """All the judged rows together, by each group column and by their combination."""
        partitions, measured = self.dataset.sample.partitions, self.measured
        mistakes = [measured] if measured else []
        if measured and len(partitions) > 1:
            mistakes[:0] = mistakes_by_column(self.sample, measured, self.settings.goal)
        minimum, check = self.settings.impact_settings.min_ratio, None
        if self.impact and minimum:
            check = impact_check(self.impact, self.sample, minimum)
        return Measurement(partitions, tuple(mistakes), self.impact, check)

    @cached_property
    def timeline(self) -> Timeline | None:
        """The same for each period. None without dates, or where every row tuned the policy."""
        if self.rows == "tuning" or not self.dataset.dates:
            return None
        is_held_out = self.rows == "held_out"
        sample = self.sample
        if self.min_cell:
            sample = sample.take(~in_small_periods(sample, self.min_cell))
        return follow(sample, self.pooled, self.settings, is_held_out=is_held_out)

    @cached_property
    def parts(self) -> list[Part]:
        """The part that decides comes first."""
        parts = list(_parts(self.pooled))
        if (
            self.held_out
            and self.held_out.verdict == "exceeds"
            and self.pooled.verdict != "exceeds"
        ):
            parts.append(Part("exceeds", self.held_out, self.pooled.partitions[-1].by, None, True))
        if self.timeline:
            alarms = [run.named("exceeds")[-1] for run in self.timeline.alarms]
            for period in (period for period in self.timeline.periods if period.name in alarms):
                beyond = (part for part in _parts(period.measurement) if part.verdict == "exceeds")
                parts += (part._replace(period=period.name) for part in beyond)
        return sorted(parts, key=lambda part: _ORDER.index(part.verdict))

    @cached_property
    def blockers(self) -> tuple[str, ...]:
        """The codes of the warnings that rule out a pass."""
        codes = [code for check in self.pooled.checks for code in check.blockers]
        if self.pooled.verdict == "within":
            codes += self.timeline.blockers if self.timeline else ()
            codes += [REPEATED_ROWS] if self._rests_on_repeats() else ()
        return tuple(dict.fromkeys(codes))

    def _rests_on_repeats(self) -> bool:
        """Whether a pass is lost if each person counts once, however many rows they have."""
        rows = self.people.sample
        if rows.person is None or rows.weight_is_count or REPEATED_ROWS in self.settings.accepted:
            return False
        by_person = self.pooled.repeated_on(self.sample.each_person_once(), self.settings)
        return by_person.verdict != "within"

    @property
    def obstacles(self) -> list[str]:
        """All that rules out a pass, however small the differences."""
        evaluation, impact = self.pooled.evaluation, self.pooled.impact
        unmeasured = evaluation.unmeasured if evaluation and evaluation.standard else []
        if impact and self.pooled.impact_check:
            unmeasured += [name for table in impact.tables for name in table.absent]
        return describe_obstacles(self.blockers, list(dict.fromkeys(unmeasured)))

    @property
    def verdict(self) -> Verdict | None:
        is_blocked = self.blockers or self.only_for
        return worst_verdict(*(p.verdict for p in self.parts), "undecided" if is_blocked else None)

    @property
    def leading(self) -> tuple[Part, Disparity] | None:
        """The disparity that every headline speaks of, in the part that decides."""
        for part in self.parts:
            if isinstance(part.subject, Evaluation):
                found = part.subject.disparities.leading(self.wording.selected_is_good)
                if found:
                    return part, found
            elif part.subject.leading:
                table, found = part.subject.leading
                return part._replace(by=table.by), found
        return None

    @cached_property
    def references(self) -> list[str | None]:
        """The reference group that the user named, if any, for each way of grouping."""
        return named_references(self.people.sample, self.settings.impact_settings.references)

    @cached_property
    def metrics(self) -> tuple[MetricsTable, ...]:
        """The standard table, by each group column alone and by their combination."""
        if self.recorded:
            return recorded_tables(self.recorded, self.references)
        assert self.analysis
        return policy_tables(self.analysis.scored, self.sample, self.references)

    @property
    def has_probabilities(self) -> bool:
        """Whether there are probabilities, and outcomes to test them on."""
        if self.analysis:
            return holds_probabilities(self.dataset, self.analysis.scored.known_scores())
        return "observed_expected" in self.metrics[-1].measures

    def score_quality(self, min_cell: int = 0) -> ScoreQuality | None:
        """The evidence on probabilities, in the groups where ``min_cell`` people have a score."""
        groups = self.metrics[-1].groups.items()
        curves = {
            name: each.curve for name, each in groups if each.curve and each.scored >= min_cell
        }
        if not (curves and self.has_probabilities):
            return None
        scored = (self.recorded and self.recorded.record.scored) or self.dataset
        has_cutoff = self.review.today if self.review else scored.roles.baseline is not None
        return ScoreQuality.of(curves, scored.baseline if has_cutoff else None)

    @cached_property
    def comparisons(self) -> list[GroupVerdict]:
        """Each group against the reference, by each group column alone and by their combination."""
        impact_settings, pooled = self.settings.impact_settings, self.pooled
        found = list(pooled.mistake_verdicts(self.references))
        return found + list(
            pooled.impact_verdicts(impact_settings.min_ratio)
            if impact_settings.min_ratio or not found
            else ()
        )

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """Every finding, warnings first."""
        checked, said = [], {note.code for note in self.notes}
        if self.measured and self.measured.standard:
            subject = "This record" if self.recorded else "This policy"
            checked = [f for f in check_mistakes(self.measured, subject) if f.code not in said]
        made = (_BY_VERDICT[code](self) for code in self.blockers if code in _BY_VERDICT)
        return in_order(finding.worded(self.wording) for finding in (*made, *checked, *self.notes))

    def passes(self, *, strict: bool) -> bool:
        """Only "within" passes a strict gate. One that could not look lets nothing through."""
        if self.verdict is None and self.pooled.evaluation is None:
            raise InputError(
                "There is no verdict to check: without outcomes, it takes the lowest impact ratio "
                "that you accept, such as 0.8.",
                setting="min_ratio",
            )
        if strict:
            return self.verdict == "within"
        evaluation, impact = self.pooled.evaluation, self.pooled.impact
        has_gap = evaluation and evaluation.standard and evaluation.gap is not None
        if not (has_gap or (self.pooled.impact_check and impact and impact.lowest)):
            raise InputError(
                "There is no verdict to check: it takes rows that can judge the rule, on which two "
                "groups have the criterion's rates defined, or an impact ratio with a minimum. Run "
                "without the check to see the rows."
            )
        return self.verdict != "exceeds"


_ORDER = ("exceeds", "undecided", "within", None)


def audit_policy(analysis: Analysis) -> Audit:
    """The chosen policy, on the rows that can judge it."""
    settings, dataset = analysis.settings, analysis.dataset
    named_references(dataset.sample, settings.impact_settings.references)  # refuses an unknown one
    control_names(dataset, settings)  # likewise
    return _audit_result(review_of(analysis), analysis.chosen)


def _audit_result(review: Review, result: Result) -> Audit:
    analysis = review.analysis
    settings, dataset = analysis.settings, analysis.dataset
    mistakes, impact, notes = result.on(review.rows), None, review.findings
    if mistakes and mistakes.standard and settings.impact_settings.min_ratio:
        sample = decided_sample(result.policy, analysis.scored, review.rows)
        impact = impact_of(sample, dataset, settings, mistakes.standard)
        said = {finding.code for finding in notes}
        notes += tuple(f for f in impact_findings(impact, settings) if f.code not in said)
    parts = review.rows, result.policy, mistakes, impact, notes
    return Audit(settings, dataset, *parts, review=review, held_out=result.held_out)


def audit_record(settings: Settings, record: Record, notes: Sequence[Finding] = ()) -> Audit:
    """Decisions that were really made. Nothing is fitted, so every row is judged.

    ``notes`` are the caller's own findings.
    """
    recorded, dataset = Recorded.of(record, settings), record.dataset or record.people
    control_names(record.people, settings)  # refuses an unknown column
    impact = impact_of(record.sample, record.people, settings, settings.standard())
    mistakes = recorded_mistakes(record, settings.goal)

    # A warning about the outcomes has no bearing on the impact ratios, so it does not block them.
    about_decisions = (*notes, *decision_findings(recorded, impact, settings))
    findings = in_order(
        each.worded(dataset.wording)
        for each in (*about_decisions, *outcome_findings(recorded, mistakes))
    )
    impact = replace(impact, standard=settings.standard(about_decisions))
    mistakes = mistakes and with_verdict(mistakes, settings.standard(findings))
    parts = recorded.rule, mistakes, impact, findings
    return Audit(settings, dataset, "all", *parts, recorded=recorded)


def _parts(measurement: Measurement) -> Iterator[Part]:
    if deciding := measurement.deciding:
        yield Part(deciding.verdict, deciding, measurement.columns_of(deciding))
    if measurement.impact:
        check = measurement.impact_check
        yield Part(
            check.verdict if check else None, measurement.impact, measurement.partitions[-1].by
        )


def blank_shares(people: Dataset) -> str:
    """Each group's share of people with a blank, as part of a sentence. Empty if there are none."""
    row_counts, dates = people.row_counts, people.dates
    lost, used = row_counts.dropped_by_group(), row_counts.used_by_group
    shares = {name: n / (n + used.get(name, 0)) for name, n in lost.items()}
    everyone = row_counts.people_used + row_counts.people_dropped
    unasked = (entry for entry in row_counts.dropped if not entry.on_request)
    ungrouped = sum(entry.rows if entry.people is None else entry.people for entry in unasked)
    ungrouped -= sum(lost.values())
    parts = []
    if shares:
        each = [
            f"{_share(shares.get(name, 0))} of {name!r}" for name in dict.fromkeys((*used, *lost))
        ]
        parts.append(f"{listed(each)} have a blank")
    if ungrouped > 0:
        parts.append(f"{_share(ungrouped / everyone)} of the people have no group")
    if people.unused and people.unused.sample.is_optional.any():
        parts.append("some rows lack their count or weight, and could be many people")
    if dates and (undated := people.sample.count(dates.undated)):
        parts.append(f"{_share(undated / everyone)} of the people have no date")
    return "; ".join(parts)


def _share(share: float) -> str:
    return "under 0.1%" if 0 < share < 0.0005 else f"{100 * share:.1f}".removesuffix(".0") + "%"


def _missing_data(audit: Audit) -> Finding:
    pooled, worst = audit.pooled, "they could hide a period beyond the limits"
    check, evaluation = pooled.mistakes_check, pooled.evaluation
    if check and MISSING_DATA in check.blockers and evaluation and evaluation.worst_case:
        filled = evaluation.worst_case
        worst = f"the gap could be {100 * filled.contrasts.difference.max():.1f} points"
        if not filled.may_be_over_margin.any():
            worst = (
                f"one group’s rate could be over {filled.standard.max_rate_ratio:g} times another’s"
            )
        elif not filled.contrasts.difference.max() > filled.standard.margin:
            worst += f", or {100 * filled.contrasts.gap_interval[1]:.1f} allowing for chance"
    elif pooled.impact_check and MISSING_DATA in pooled.impact_check.blockers:
        worst = "an impact ratio could be below the minimum"
    shares = blank_shares(audit.dataset)
    tables = pooled.impact.tables if pooled.impact else ()
    if unsaid := [name for table in tables for name in table.passed_over]:
        taken = (
            f"people in {listing(unsaid)} are treated best, and are taken not to have given their "
            "group (name a real group as the reference)"
        )
        shares = "; ".join(filter(None, [shares, taken]))
    shares = shares or "some people did not give their group"
    template = (
        "A pass must hold however the blanks are filled in, and at their worst {worst}: {shares}. "
        "Fill them in, or accept that those people are like the others."
    )
    return Finding.of(MISSING_DATA, template, "warning", worst=worst, shares=shares)


def _direction_assumed(audit: Audit) -> Finding:
    impact = audit.pooled.impact
    assert impact is not None
    good, bad = (
        f"{each.lowest.ratio:.2f}" if each.lowest else "undefined"
        for each in (impact, impact.turned)
    )
    template = (
        "Nobody said whether being {selected} is good or bad for a person. The lowest impact ratio "
        "is {good} if it is good, and {bad} if it is bad. Say which: --selected-is, or “Being "
        "selected is” on the Data page."
    )
    return Finding.of(DIRECTION_ASSUMED, template, "warning", good=good, bad=bad)


def _many_excluded(audit: Audit) -> Finding:
    template = (
        "The groups that are too small for a ratio are together over a tenth of the people, and "
        "they are not shown to meet the minimum. Merge them, or give them a ratio."
    )
    return Finding.of("many-excluded", template, "warning")


def _cutoff_assumed(audit: Audit) -> Finding:
    template = (
        "Nobody said which cutoff is in use, so {cutoff} stands in for it, and the gap at the real "
        "one could be larger. Set it: --baseline, or “Cutoff in use today” on the Data page."
    )
    cutoff = audit.dataset.written(audit.dataset.baseline)
    return Finding.of(CUTOFF_ASSUMED, template, "warning", cutoff=cutoff)


def _repeated_rows(audit: Audit) -> Finding:
    template = (
        "The limits are met if every row counts, but are not shown to be if each {column!r} counts "
        "once. Remove any rows that are there twice, or accept that someone with more rows "
        "counts for more."
    )
    return Finding.of(REPEATED_ROWS, template, "warning", column=audit.people.roles.id)


# The warnings that only working out the verdict can raise.
_BY_VERDICT = {
    MISSING_DATA: _missing_data,
    DIRECTION_ASSUMED: _direction_assumed,
    "many-excluded": _many_excluded,
    CUTOFF_ASSUMED: _cutoff_assumed,
    REPEATED_ROWS: _repeated_rows,
}
