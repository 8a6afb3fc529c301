"""The one verdict: the worst of every part that was asked for. Every route gives this one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import NamedTuple

from fairness.analysis.analysis import Analysis, Result
from fairness.analysis.chances import decided_sample
from fairness.analysis.decision_audit import DecisionAudit
from fairness.analysis.impact_tables import impact_check, impact_of, named_references
from fairness.analysis.measurement import GroupVerdict, Measurement, mistakes_by_column
from fairness.analysis.scored_data import RowSet
from fairness.analysis.settings import Settings
from fairness.analysis.timeline import Timeline, follow
from fairness.core.cache import cached
from fairness.core.evidence.disparities import Disparity
from fairness.core.evidence.evaluation import Evaluation
from fairness.core.evidence.ratios import Impact
from fairness.core.evidence.verdict import Verdict, describe_obstacles, worst_verdict
from fairness.core.finding import DIRECTION_ASSUMED, MISSING_DATA, Finding
from fairness.core.phrases import listed
from fairness.data.dataset import People
from fairness.data.sample import Sample
from fairness.errors import InputError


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
class Assessment:
    """``pooled`` measures all the ``rows`` that judge, and ``timeline`` each of their periods.

    ``people`` are those on whom the blanks are counted. Where every row judges a policy, an excess
    on its ``held_out`` rows alone still stands. ``is_one_sided`` means that only one of the two
    decisions has outcomes, so that no mistake can be measured.
    """

    settings: Settings
    people: People
    rows: RowSet
    pooled: Measurement
    timeline: Timeline | None
    held_out: Evaluation | None = None
    is_one_sided: bool = False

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
        if self.timeline and self.pooled.verdict == "within":
            codes += self.timeline.blockers
        return tuple(dict.fromkeys(codes))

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
        is_blocked = self.blockers or self.is_one_sided
        return worst_verdict(*(p.verdict for p in self.parts), "undecided" if is_blocked else None)

    @property
    def leading(self) -> tuple[Part, Disparity] | None:
        """The disparity that every headline speaks of, in the part that decides."""
        for part in self.parts:
            if isinstance(part.subject, Evaluation):
                found = part.subject.disparities.leading(self.people.wording.selected_is_good)
                if found:
                    return part, found
            elif part.subject.leading:
                table, found = part.subject.leading
                return part._replace(by=table.by), found
        return None

    @cached_property
    def comparisons(self) -> list[GroupVerdict]:
        """Each group against the reference, by each group column alone and by their combination."""
        screen, pooled = self.settings.screen, self.pooled
        found = list(
            pooled.mistake_verdicts(named_references(self.people.sample, screen.references))
        )
        return found + list(
            pooled.impact_verdicts(screen.min_ratio) if screen.min_ratio or not found else ()
        )

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """Those that only the verdict can make."""
        made = {
            MISSING_DATA: _missing_data,
            DIRECTION_ASSUMED: _direction_assumed,
            "many-excluded": _many_excluded,
        }
        return tuple(Finding(c, made[c](self), "warning") for c in self.blockers if c in made)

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


def assess(found: Analysis | DecisionAudit) -> Assessment:
    """The verdict on the chosen policy, or on the recorded decisions."""
    if isinstance(found, Analysis):
        return assess_policy(found, found.chosen)
    return cached(found, "assessment", None, partial(_of_record, found), keep=1)


def assess_policy(analysis: Analysis, result: Result) -> Assessment:
    """The chosen policy or today's cutoff, on the rows that judge the chosen one."""
    find = partial(_of_policy, analysis, result)
    return cached(analysis, "assessment", result is analysis.chosen, find, keep=2)


def timeline_of(found: Analysis | DecisionAudit) -> Timeline | None:
    """None without dates, or where every dated row tuned the rule."""
    return assess(found).timeline if found.settings.inputs.roles.date else None


def _of_policy(analysis: Analysis, result: Result) -> Assessment:
    settings, dataset, rows = analysis.settings, analysis.people, analysis.judged_rows
    evaluation, partitions = result.on(rows), dataset.sample.partitions
    assert evaluation is not None
    named_references(dataset.sample, settings.screen.references)  # refuses an unknown one
    standard, minimum = evaluation.standard, settings.screen.min_ratio
    # Deciding every row is slow, and one group column's figures come from its curves.
    sample = cache(partial(decided_sample, result.policy, analysis.scored, rows))
    alone = mistakes_by_column(sample(), evaluation, settings.goal) if len(partitions) > 1 else ()
    pooled = Measurement(partitions, (*alone, evaluation))
    if standard and minimum:
        pooled = _with_impact(
            pooled, impact_of(sample(), dataset, settings, standard), sample(), settings
        )
    timeline = None
    if standard and dataset.dates:
        timeline = follow(sample(), pooled, settings, is_held_out=rows == "held_out")
    return Assessment(settings, dataset, rows, pooled, timeline, result.held_out)


def _of_record(audit: DecisionAudit) -> Assessment:
    settings, sample, measured = audit.settings, audit.record.sample, audit.measured
    mistakes = (*mistakes_by_column(sample, measured, settings.goal), measured) if measured else ()
    pooled = _with_impact(Measurement(sample.partitions, mistakes), audit.impact, sample, settings)
    people, timeline = audit.record.dataset or audit.people, follow(sample, pooled, settings)
    is_one_sided = bool(audit.mistakes and not measured)
    return Assessment(settings, people, "all", pooled, timeline, is_one_sided=is_one_sided)


def _with_impact(
    pooled: Measurement, impact: Impact, sample: Sample, settings: Settings
) -> Measurement:
    minimum = settings.screen.min_ratio
    check = impact_check(impact, sample, minimum) if minimum else None
    return replace(pooled, impact=impact, impact_check=check)


def _parts(measurement: Measurement) -> Iterator[Part]:
    if deciding := measurement.deciding:
        yield Part(deciding.verdict, deciding, measurement.columns_of(deciding))
    if measurement.impact:
        check = measurement.impact_check
        yield Part(
            check.verdict if check else None, measurement.impact, measurement.partitions[-1].by
        )


def blank_shares(people: People) -> str:
    """Each group's share of people with a blank, as part of a sentence. Empty if there are none."""
    ledger, dates = people.ledger, people.dates
    lost, used = ledger.dropped_by_group(), ledger.used_by_group
    shares = {name: n / (n + used.get(name, 0)) for name, n in lost.items()}
    everyone = ledger.people_used + ledger.people_dropped
    unasked = (entry for entry in ledger.dropped if not entry.on_request)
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
    if dates and (undated := people.sample.people(dates.undated)):
        parts.append(f"{_share(undated / everyone)} of the people have no date")
    return "; ".join(parts)


def _share(share: float) -> str:
    return "under 0.1%" if 0 < share < 0.0005 else f"{100 * share:.1f}".removesuffix(".0") + "%"


def _missing_data(assessment: Assessment) -> str:
    pooled, worst = assessment.pooled, "they could hide a period beyond the limits"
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
    shares = blank_shares(assessment.people) or "some people did not give their group"
    return (
        f"A pass must hold however the blanks are filled in, and at their worst {worst}: {shares}. "
        "Fill them in, or accept that those people are like the others."
    )


def _direction_assumed(assessment: Assessment) -> str:
    impact = assessment.pooled.impact
    assert impact is not None
    good, bad = (
        f"{each.lowest.ratio:.2f}" if each.lowest else "undefined"
        for each in (impact, impact.turned)
    )
    return (
        f"Nobody said whether being selected is good or bad for a person. The lowest impact ratio "
        f"is {good} if it is good, and {bad} if it is bad. Say which: --selected-is, or “Being "
        "selected is” on the Data page."
    )


def _many_excluded(assessment: Assessment) -> str:
    return (
        "The groups that are too small for a ratio are together over a tenth of the people, and "
        "they are not shown to meet the minimum. Merge them, or give them a ratio."
    )
