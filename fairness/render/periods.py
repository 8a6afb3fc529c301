"""A timeline in sentences and tables: whether a limit is exceeded, and since when."""

from collections.abc import Sequence

import pandas as pd

from fairness.audit.timeline import Period, Timeline
from fairness.metrics.evaluation import Evaluation
from fairness.metrics.intervals import SMALL_GROUP
from fairness.metrics.measures import MEASURES, MISTAKES
from fairness.metrics.periods import Point, Run
from fairness.render import words
from fairness.render.ratios import impact_ratio, ratio_range, ratio_text
from fairness.render.verdict import fate, gap_range, margin_points
from fairness.wording import Wording

_MOST_NAMED = 3

NO_OUTCOMES = "no outcomes"
_NONE = "–"


def time_sentences(timeline: Timeline | None) -> list[str]:
    """A sentence on the gap over time, and one on the impact ratio, where each is measured."""
    if timeline is None:
        return []
    gaps, ratios, settings, every = (
        timeline.gaps,
        timeline.ratios,
        timeline.settings,
        timeline.every,
    )
    said = []
    if gaps:
        figure, beyond = "the gap", f"over the {margin_points(settings.margin)} accepted"
        failing = (
            p.measurement.deciding for p in timeline.periods if p.name in gaps.named("exceeds")
        )
        if not all(each and each.disparities.over_margin.any() for each in failing):
            figure, beyond = "the gap or the rate ratio", "over its limit"
        said.append(f"{_history_sentence(gaps, every, figure, beyond, 'within it')}.")
        if unjudged := timeline.unjudged:
            said[-1] += (
                f" Not judged, for lack of outcomes or scores: {_listed_periods(unjudged, every)}."
            )
    if ratios and (minimum := settings.impact_settings.min_ratio):
        beyond = f"below the minimum of {minimum:g}"
        said.append(
            f"{_history_sentence(ratios, every, 'the lowest impact ratio', beyond, 'high enough')}."
        )
    elif ratios and not gaps:
        said.append(f"{_range_of_ratios(ratios, every)}.")
    return said


def method_notes(timeline: Timeline) -> str:
    """Notes on which rows the timeline uses, and on how to read its confidence intervals."""
    every, periods = timeline.every, timeline.periods
    undated = f"Rows with no date, which are in no {every}: {words.number(timeline.undated)}."
    notes = (
        f"The {every}s go by {timeline.column!r}.",
        "Rows that tuned the policy are left out." if timeline.is_held_out else "",
        undated if timeline.undated else "",
        f"Each range allows for a review every {every}, so that a rule at its limit raises a false "
        "alarm in at most 5% of whole runs.",
        f"In a thin {every}, some group’s rate rests on fewer than {SMALL_GROUP} people."
        if any(period.is_thin for period in periods)
        else "",
    )
    return " ".join(filter(None, notes))


def _history_sentence(run: Run, every: str, figure: str, beyond: str, inside: str) -> str:
    latest, exceeded = run.points[-1], run.named("exceeds")
    last = f"the latest {every} judged, {latest.period}"
    if since := run.since:
        standing = [period for period in exceeded if period >= since]
        if standing == [latest.period]:
            course = f"{figure} is {beyond} in {last}"
        elif standing == [point.period for point in run.points if point.period >= since]:
            course = f"{figure} has been {beyond} in every {every} since {since}"
        else:
            course = f"{figure} was {beyond} in {_listed_periods(standing, every)}"
            course += f", and no later {every} is {inside}"
        return course + (f". It first was in {exceeded[0]}" if exceeded[0] < since else "")
    if exceeded:
        state = inside if latest.verdict == "within" else "undecided"
        return (
            f"{figure} was {beyond} in {_listed_periods(exceeded, every)}, and is {state} in {last}"
        )
    within, periods = len(run.named("within")), len(run.points)
    if periods == 1:
        return f"{figure} is not shown to be {beyond} in the only {every} judged, {latest.period}"
    tally = {inside.removesuffix(" it"): within, "undecided": periods - within}
    counts = ", ".join(f"{count} {verdict}" for verdict, count in tally.items() if count)
    return f"in no {every} is {figure} shown to be {beyond} ({counts})"


def _range_of_ratios(run: Run, every: str) -> str:
    """Describe the impact ratios when no minimum is set.

    Some period is always lowest by chance, so only those whose interval excludes 1 are named.
    """
    measured = [point for point in run.points if point.value is not None]
    if not measured:
        return f"no {every} has two groups to compare"
    sure = [point for point in measured if point.interval and point.interval[1] < 1]
    if not sure:
        return f"in no {every} do the groups differ by more than chance could explain"
    lowest = min(sure, key=lambda point: point.value or 0)
    thin = ""
    if lowest.is_thin and lowest.interval:
        thin = f" (on few people: it could be up to {ratio_text(lowest.interval[1])})"
    when = _listed_periods([point.period for point in sure], every)
    return (
        f"the groups differ by more than chance in {when}, with "
        f"an impact ratio as low as {ratio_text(lowest.value or 0)} in {lowest.period}{thin}"
    )


def _listed_periods(periods: list[str], every: str) -> str:
    if len(periods) <= _MOST_NAMED:
        return words.listed(periods)
    return f"{len(periods)} {every}s from {periods[0]} to {periods[-1]}"


def gap_table(timeline: Timeline, wording: Wording) -> pd.DataFrame:
    def row(period: Period) -> dict[str, str]:
        found, gap = period.evaluation, period.gap
        if found is None or gap is None:
            return {wording.slots["People"]: words.number(period.people), "Verdict": NO_OUTCOMES}
        known = period.people - period.without_outcome
        people = [known, period.people] if period.without_outcome else [known]
        return {
            wording.slots["People"]: " of ".join(map(words.number, people)),
            "Gap": words.points(found.gap).removesuffix(" points"),
            "Range": gap_range(found).removesuffix(" points"),
            "Verdict": verdict_words(gap, "exceeds"),
            **_leading(period.measurement.deciding or found, wording),
        }

    empty = dict.fromkeys(
        [wording.slots["People"], "Gap", "Range", "Verdict", "Leading disparity", "Against"], _NONE
    )
    return _by_period(timeline, [empty | row(period) for period in timeline.periods])


def ratio_table(timeline: Timeline) -> pd.DataFrame:
    minimum = timeline.settings.impact_settings.min_ratio

    def row(period: Period) -> dict[str, str]:
        ratio = period.ratio
        assert ratio is not None
        return {
            "Lowest ratio": _NONE if ratio.value is None else ratio_text(ratio.value, minimum),
            "Range": ratio_range(ratio.interval, minimum) if ratio.interval else _NONE,
            "Verdict" if minimum else "Note": verdict_words(ratio, "below") or _NONE,
            "Surest to be low": _worst_treated(period) or _NONE,
        }

    table = _by_period(timeline, list(map(row, timeline.periods)))
    return table.loc[:, (table != _NONE).any() | (table.columns == "Lowest ratio")]


def selection_by_period(timeline: Timeline, groups: Sequence[str]) -> pd.DataFrame:
    def cell(period: Period, name: str) -> str:
        group = period.selection.get(name)
        return f"{words.percent(group.rate)} of {words.number(group.n)}" if group else _NONE

    return _by_period(timeline, [{g: cell(p, g) for g in groups} for p in timeline.periods])


def period_numbers(timeline: Timeline) -> pd.DataFrame:
    """The timeline as unrounded numbers, with a row for each group in each period."""
    rows = []
    for period in timeline.periods:
        shared = {**_numbers("gap", period.gap), **_numbers("lowest_ratio", period.ratio)}
        for name, group in period.selection.items():
            row = {"period": period.name, "group": name, "people": group.n, "selected": group.rate}
            rates = {MEASURES[m].words: group_rate(period, name, m) for m in MISTAKES}
            rows.append({**row, **(rates if timeline.gaps else {}), **shared})
    return pd.DataFrame(rows).rename(columns=lambda name: name.replace(" ", "_"))


def group_rate(period: Period, name: str, measure: str) -> float | None:
    if measure == "selection_rate":
        return period.selection[name].rate if name in period.selection else None
    groups = period.evaluation.groups if period.evaluation else {}
    return groups[name].rate(measure) if name in groups else None


def verdict_words(point: Point, beyond: str) -> str:
    verdict = beyond if point.verdict == "exceeds" else point.verdict
    return ", ".join(filter(None, [verdict, "thin" if point.is_thin else ""]))


def _worst_treated(period: Period) -> str:
    """The group with the strongest evidence of a low ratio. The lowest ratio may be just noise."""
    impact = period.measurement.impact
    if impact is None or impact.leading is None:
        return ""
    pair = impact.leading[1]
    return f"{pair.against}: {ratio_text(impact_ratio(pair)[0])}"


def _leading(evaluation: Evaluation, wording: Wording) -> dict[str, str]:
    pair = evaluation.disparities.leading(wording.selected_is_good)
    if pair is None or not evaluation.gap:
        return {}
    more, less = (words.percent(share, 0) for share in pair.shares)
    return {
        "Leading disparity": f"{pair.group}: {more} {fate(pair, wording)}",
        "Against": f"{pair.against}: {less}",
    }


def _numbers(name: str, point: Point | None) -> dict[str, object]:
    if point is None:
        return {}
    low, high = point.interval or (None, None)
    values = {"": point.value, "_low": low, "_high": high, "_verdict": point.verdict}
    return {name + part: value for part, value in (values | {"_thin": point.is_thin}).items()}


def _by_period(timeline: Timeline, rows: list[dict[str, str]]) -> pd.DataFrame:
    names = pd.Index([period.name for period in timeline.periods], name=timeline.every.title())
    return pd.DataFrame(rows, index=names)
