"""A sample, period by period."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from fairness.audit.blanks import with_blanks
from fairness.audit.impact import selection_of
from fairness.audit.measurement import Measurement
from fairness.audit.settings import Settings
from fairness.findings import MISSING_DATA
from fairness.metrics.evaluation import NOBODY, Evaluation
from fairness.metrics.impact_ratios import ImpactTable, Selection
from fairness.metrics.intervals import SMALL_GROUP
from fairness.metrics.periods import Every, Point, Run, looks_at
from fairness.metrics.sample import BLANK, LEFT_OUT, Sample
from fairness.metrics.verdict import Check


@dataclass(frozen=True, eq=False)
class Period:
    """One month, quarter or year. ``selection`` counts everyone decided, outcome or not.

    ``unjudged`` is set where outcomes are due, but every row has a blank.
    """

    name: str
    selection: Mapping[str, Selection]
    selection_rate: float | None
    without_outcome: float
    measurement: Measurement
    unjudged: Check | None = None

    @property
    def people(self) -> float:
        return sum(group.n for group in self.selection.values())

    @property
    def evaluation(self) -> Evaluation | None:
        return self.measurement.evaluation

    @property
    def impact(self) -> tuple[ImpactTable, ...]:
        return self.measurement.impact.tables if self.measurement.impact else ()

    @cached_property
    def gap(self) -> Point | None:
        if (found := self.evaluation) is None:
            return None
        is_thin = any((sample.sizes < SMALL_GROUP).any() for sample in found.samples)
        check = self.measurement.mistakes_check
        return Point(self.name, found.gap, found.gap_interval, check, is_thin)

    @cached_property
    def ratio(self) -> Point | None:
        """The lowest impact ratio."""
        if (impact := self.measurement.impact) is None:
            return None
        value, interval = impact.lowest[2:] if impact.lowest else (None, None)
        sizes = [table.groups[group].size for table in self.impact for group in table.favoured]
        is_thin = min(sizes, default=0) < SMALL_GROUP or any(t.absent for t in self.impact)
        return Point(self.name, value, interval, self.measurement.impact_check, is_thin)

    @property
    def is_thin(self) -> bool:
        return any(point.is_thin for point in (self.gap, self.ratio) if point)


@dataclass(frozen=True, eq=False)
class Timeline:
    """An audit's periods, the earliest first.

    ``undated`` counts the rows in no period. ``is_held_out`` means that the rows which tuned the
    policy are left out.
    """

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
        """The runs in which a period exceeded its limit, and no later one is within it."""
        return [run for run in (self.gaps, self.ratios) if run and run.since]

    @property
    def blockers(self) -> tuple[str, ...]:
        """The codes of whatever could hide an alarm, such as blanks."""
        gaps = (p.gap or Point(p.name, None, None, p.unjudged, True) for p in self.periods)
        runs = filter(None, (Run(tuple(gaps)), self.ratios))
        return tuple(dict.fromkeys(code for run in runs for code in run.blockers))

    @property
    def unjudged(self) -> list[str]:
        """The periods in which no mistake could be measured, though it could in others."""
        return [period.name for period in self.periods if self.gaps and not period.gap]


def follow(
    sample: Sample, pooled: Measurement, settings: Settings, *, is_held_out: bool = False
) -> Timeline | None:
    """Measure each period on the same groups as the pooled rows. None if no row has a date."""
    dates, column = sample.dates, settings.inputs.roles.date
    if dates is None or column is None:
        return None
    undated = sample.take(dates.undated)
    periods: list[Period] = []
    for name, rows in dates.rows_by_period.items():
        if ((own := sample.take(rows)).codes != LEFT_OUT).any():
            looks = looks_at(len(periods))
            periods.append(_period(name, own + undated.optional(), pooled, settings, looks))
    groups = tuple(n for n in sample.names if any(n in p.selection for p in periods))
    timeline = Timeline(
        settings, column, dates.every, groups, (*periods,), len(undated), is_held_out
    )
    return timeline if periods else None


def _period(
    name: str, rows: Sample, pooled: Measurement, settings: Settings, looks: float
) -> Period:
    measurement, unjudged = pooled.repeated_on(rows, settings, looks), None
    whole, due = pooled.evaluation, rows.label >= BLANK
    if whole and whole.standard and not measurement.mistakes and due.any():
        standard = whole.standard.for_part(looks)
        nobody = replace(whole, compared=dict.fromkeys(whole.compared, NOBODY))
        filled = with_blanks(nobody.held_to(standard), rows.take(due)).worst_case
        assert filled is not None
        unjudged = standard.check("undecided", {MISSING_DATA: filled.verdict()})
    decided = rows.take(rows.is_decided & (rows.group >= 0))
    members = {g: decided.group == at for at, g in enumerate(rows.names)}
    selection = {g: selection_of(decided.take(own)) for g, own in members.items() if own.any()}
    rate = selection_of(decided).rate if len(decided) else None
    lacking = decided.count(decided.label < 0 if measurement.mistakes else decided.is_decided)
    return Period(name, selection, rate, lacking, measurement, unjudged)
