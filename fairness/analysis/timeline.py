"""A rule, or a record of decisions, period by period."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from fairness.analysis.analysis import Analysis
from fairness.analysis.chances import chances_among
from fairness.analysis.decision_audit import DecisionAudit
from fairness.analysis.impact_tables import selection_of, tables_among
from fairness.analysis.settings import Settings
from fairness.core.arrays import Codes, Floats
from fairness.core.cache import cached
from fairness.core.evidence.evaluation import Evaluation
from fairness.core.evidence.losses import doubts_in
from fairness.core.evidence.periods import Point, Run, looks_at
from fairness.core.evidence.ratios import ImpactTable, Selection, lowest_ratio, ratio_verdict
from fairness.core.evidence.verdict import Verdict, worst_verdict
from fairness.data.checks import SMALL_GROUP
from fairness.data.dataset import Dataset, People
from fairness.data.roles import Every
from fairness.scoring.features import feature_frame
from fairness.scoring.scores import ScoredRows

# The first outcomes to come in are seldom like the rest, so fewer than this give no pass.
_ENOUGH_OUTCOMES = 0.5


@dataclass(frozen=True, eq=False)
class Period:
    """``selection`` counts everyone, and ``evaluation`` those whose outcomes are in, if any are.

    Only recorded decisions have ``impact`` tables, and a ``ratio``, the lowest in them.
    """

    name: str
    selection: Mapping[str, Selection]
    selection_rate: float | None
    evaluation: Evaluation | None
    without_outcome: float
    impact: tuple[ImpactTable, ...] = ()
    ratio: Point | None = None

    @property
    def people(self) -> float:
        return sum(group.n for group in self.selection.values())

    @cached_property
    def gap(self) -> Point | None:
        if (found := self.evaluation) is None:
            return None
        is_thin = any((sample.sizes < SMALL_GROUP).any() for sample in found.samples)
        people = self.people - self.without_outcome
        return Point(self.name, found.gap, found.gap_interval, found.verdict, is_thin, people)

    @property
    def is_thin(self) -> bool:
        return any(point.is_thin for point in (self.gap, self.ratio) if point)


@dataclass(frozen=True, eq=False)
class Timeline:
    """``is_held_out`` means that rows which tuned the rule are left out. ``undated`` are rows."""

    settings: Settings
    column: str
    every: Every
    groups: tuple[str, ...]
    periods: tuple[Period, ...]
    undated: int
    is_held_out: bool = False

    @cached_property
    def gaps(self) -> Run | None:
        points = tuple(gap for period in self.periods if (gap := period.gap))
        return Run(points) if points else None

    @property
    def ratios(self) -> Run | None:
        points = tuple(period.ratio for period in self.periods if period.ratio)
        return Run(points) if points else None

    @property
    def alarms(self) -> list[Run]:
        """The runs whose latest period is beyond its limit."""
        return [run for run in (self.gaps, self.ratios) if run and run.alarm]


class _Decided(NamedTuple):
    """Some rows of these people, each with its chance of selection and its weight."""

    people: People
    rows: Codes
    chance: Floats
    weight: Floats | None

    def by_period(self) -> dict[str, "_Decided"]:
        assert self.people.dates is not None
        periods = self.people.dates.of(self.rows).rows_by_period
        return {name: self.take(places) for name, places in periods.items()}

    def take(self, places: Codes) -> "_Decided":
        weight = None if self.weight is None else self.weight[places]
        return _Decided(self.people, self.rows[places], self.chance[places], weight)

    @property
    def total(self) -> float:
        counts = self.weight if self.people.weight_is_count else None
        return len(self.rows) if counts is None else float(counts.sum())


def timeline_of(result: Analysis | DecisionAudit) -> Timeline | None:
    """None without dates, or where every dated row tuned the rule."""
    if result.settings.inputs.roles.date is None:
        return None
    if isinstance(result, Analysis):
        return cached(result, "timeline", (), partial(_of_rule, result), keep=1)
    return cached(result, "timeline", (), partial(_of_record, result), keep=1)


def gate_verdict(result: Analysis | DecisionAudit) -> Verdict | None:
    """The pooled verdict, unless the latest period exceeds its limit."""
    if isinstance(result, Analysis):
        pooled = result.chosen.held_out.verdict if result.chosen.held_out else None
    else:
        pooled = result.verdict
    timeline = timeline_of(result)
    return worst_verdict(pooled, "exceeds" if timeline and timeline.alarms else None)


def _of_rule(analysis: Analysis) -> Timeline | None:
    scores, settings, policy = analysis.scored.scores, analysis.settings, analysis.chosen.policy
    dataset, part = scores.dataset, scores.held_out
    is_tuned = bool(scores.tuning and (scores.model or settings.chosen_by in ("goal", "hand")))
    part = part if is_tuned or not scores.tuning else _scored(dataset, analysis)
    if part is None:
        return None

    def decided(people: People, part: ScoredRows) -> _Decided:
        return _Decided(people, part.rows, chances_among(policy, people, part), part.weight)

    judged = decided(dataset, part)
    known, unknown = judged.by_period(), {}
    if (others := dataset.waiting) and others.dates and dataset.dates:
        # Rows that lack an outcome add nothing to the time that tuned the rule.
        tuned = dataset.dates.place[scores.tuning.rows].max() if scores.tuning and is_tuned else -1
        later = np.flatnonzero(others.dates.place > tuned)
        unknown = decided(others, _scored(others, analysis)).take(later).by_period()
    pooled = analysis.chosen.held_out or analysis.chosen.tuning
    assert pooled is not None
    periods = []
    for place, name in enumerate(sorted({*known, *unknown})):
        everyone = [rows[name] for rows in (known, unknown) if name in rows]
        periods.append(_period(name, place, everyone, known.get(name), pooled, settings))
    return _timeline(settings, judged, periods, is_held_out=is_tuned)


def _scored(people: People, analysis: Analysis) -> ScoredRows:
    score, model = people.score, analysis.scored.scores.model
    if score is None:
        assert model is not None
        features = feature_frame(people.table, model.features, model.numeric, people.decimal)
        score = model.scores(features)
    return ScoredRows(np.arange(len(score)), score, people.weight)


def _of_record(audit: DecisionAudit) -> Timeline | None:
    record, settings, pooled = audit.record, audit.settings, audit.measured
    known = _recorded(record.dataset).by_period() if record.dataset and pooled else {}
    recorded = _recorded(record.people)
    everyone = recorded.by_period()
    assert record.decided.dates is not None
    periods = []
    for place, name in enumerate(record.decided.dates.rows_by_period):
        theirs = [everyone[name]] if name in everyone else []
        period = _period(name, place, theirs, known.get(name), pooled, settings)
        impact = tables_among(record, audit.impact, name, settings.screen)
        periods.append(replace(period, impact=impact, ratio=_ratio(name, place, impact, settings)))
    return _timeline(settings, recorded, periods)


def _recorded(people: People) -> _Decided:
    assert people.decision is not None
    rows = np.arange(len(people.decision))
    return _Decided(people, rows, people.decision.astype(float), people.weight)


def _timeline(
    settings: Settings, decided: _Decided, periods: list[Period], *, is_held_out: bool = False
) -> Timeline | None:
    people = decided.people
    assert people.dates is not None and people.roles.date is not None
    column, every, undated = people.roles.date, people.dates.every, int(people.dates.undated.sum())
    timeline = Timeline(settings, column, every, people.groups, (*periods,), undated, is_held_out)
    return timeline if periods else None


def _period(
    name: str,
    place: int,
    everyone: list[_Decided],
    known: _Decided | None,
    pooled: Evaluation | None,
    settings: Settings,
) -> Period:
    """A period answers for the same groups as the pooled verdict, and shares its doubts."""
    selection, people = dict(_selections(everyone)), sum(part.total for part in everyone)
    rate = _selection(everyone).rate if everyone else None
    if known is None or pooled is None:
        return Period(name, selection, rate, None, people)
    dataset = known.people
    assert isinstance(dataset, Dataset)
    names = tuple(dict.fromkeys((*dataset.groups, *pooled.compared)))
    judged = replace(dataset.judged(known.rows, known.weight), names=names)
    evaluation = judged.evaluate(known.chance, settings.goal, settings.margin)
    lacking = _lacking_outcomes(selection, known) if known.total < people else []
    few = [f"most outcomes of {name!r} are not in" for name in lacking if name in pooled.compared]
    doubts = (*doubts_in(name, pooled, dataset.ledger.periods), *few)
    evaluation = replace(evaluation, doubts=doubts, looks=looks_at(place))
    return Period(name, selection, rate, evaluation, people - known.total)


def _lacking_outcomes(everyone: Mapping[str, Selection], known: _Decided) -> list[str]:
    seen = {name: group.n for name, group in _selections([known])}
    return [name for name, g in everyone.items() if seen.get(name, 0) < _ENOUGH_OUTCOMES * g.n]


def _selections(parts: list[_Decided]) -> Iterator[tuple[str, Selection]]:
    """Each group's, over parts that have the same groups."""
    groups = [part.people.group[part.rows] for part in parts]
    for code, name in enumerate(parts[0].people.groups if parts else ()):
        members = [p.take(np.flatnonzero(g == code)) for p, g in zip(parts, groups, strict=True)]
        if any(len(each.rows) for each in members):
            yield name, _selection(members)


def _selection(parts: list[_Decided]) -> Selection:
    weights = [part.weight for part in parts if part.weight is not None]
    return selection_of(
        np.concatenate([part.chance for part in parts]),
        weight=np.concatenate(weights) if weights else None,
        weight_is_count=parts[0].people.weight_is_count,
    )


def _ratio(name: str, place: int, impact: tuple[ImpactTable, ...], settings: Settings) -> Point:
    lowest, minimum = lowest_ratio(impact, looks_at(place)), settings.screen.min_ratio
    interval = lowest.interval if lowest else None
    obstacles = [obstacle for table in impact for obstacle in table.obstacles]
    sizes = [table.groups[group].size for table in impact for group in table.favoured]
    return Point(
        name,
        lowest.ratio if lowest else None,
        interval,
        None if minimum is None else ratio_verdict(interval, minimum, obstacles),
        min(sizes, default=0) < SMALL_GROUP or any(table.absent for table in impact),
        sum(group.n for group in impact[0].groups.values()),
    )
