"""Whether a limit is passed, and since when."""

from fairness.analysis.timeline import Timeline
from fairness.core.evidence.intervals import SMALL_GROUP
from fairness.core.evidence.periods import Run
from fairness.views.text import words
from fairness.views.text.ratios import ratio_text
from fairness.views.text.verdict import margin_points

_MOST_NAMED = 3


def time_sentences(timeline: Timeline | None) -> list[str]:
    """One for the mistakes and one for the impact ratio, where each is measured."""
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
        figure, beyond = "the gap", f"over the margin of {margin_points(settings.margin)}"
        failing = (
            p.measurement.deciding for p in timeline.periods if p.name in gaps.named("exceeds")
        )
        if not all(each and each.disparities.over_margin.any() for each in failing):
            figure, beyond = "the gap or the rate ratio", "over its limit"
        said.append(f"{_course(gaps, every, figure, beyond, 'within it')}.")
        if unjudged := timeline.unjudged:
            said[-1] += f" Not judged, for lack of outcomes or scores: {_some(unjudged, every)}."
    if ratios and (minimum := settings.screen.min_ratio):
        beyond = f"below the minimum of {minimum:g}"
        said.append(f"{_course(ratios, every, 'the lowest impact ratio', beyond, 'high enough')}.")
    elif ratios and not gaps:
        said.append(f"{_range_of_ratios(ratios, every)}.")
    return said


def method_notes(timeline: Timeline) -> str:
    """Which rows are followed, and how to read a period."""
    every, periods = timeline.every, timeline.periods
    undated = f"Rows with no date, which are in no {every}: {words.number(timeline.undated)}."
    notes = (
        f"The {every}s go by {timeline.column!r}.",
        "Rows that tuned the policy are left out." * timeline.is_held_out,
        undated * bool(timeline.undated),
        f"Each range allows for a review every {every}, so that a rule at its limit raises a false "
        "alarm in at most 5% of whole runs.",
        f"In a thin {every}, some group’s rate rests on fewer than {SMALL_GROUP} people."
        * any(period.is_thin for period in periods),
    )
    return " ".join(filter(None, notes))


def _course(run: Run, every: str, figure: str, beyond: str, inside: str) -> str:
    latest, exceeded = run.points[-1], run.named("exceeds")
    last = f"the latest {every} judged, {latest.period}"
    if since := run.since:
        standing = [period for period in exceeded if period >= since]
        if standing == [latest.period]:
            course = f"{figure} is {beyond} in {last}"
        elif standing == [point.period for point in run.points if point.period >= since]:
            course = f"{figure} has been {beyond} in every {every} since {since}"
        else:
            course = f"{figure} was {beyond} in {_some(standing, every)}"
            course += f", and no later {every} is {inside}"
        return course + (f". It first was in {exceeded[0]}" if exceeded[0] < since else "")
    if exceeded:
        state = inside if latest.verdict == "within" else "undecided"
        return f"{figure} was {beyond} in {_some(exceeded, every)}, and is {state} in {last}"
    within, periods = len(run.named("within")), len(run.points)
    if periods == 1:
        return f"{figure} is not shown to be {beyond} in the only {every} judged, {latest.period}"
    tally = {inside.removesuffix(" it"): within, "undecided": periods - within}
    counts = ", ".join(f"{count} {verdict}" for verdict, count in tally.items() if count)
    return f"in no {every} is {figure} shown to be {beyond} ({counts})"


def _range_of_ratios(run: Run, every: str) -> str:
    """With no minimum there is no verdict. Some period is always the lowest, if only by luck."""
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
    return (
        f"the groups differ by more than chance in {_some([p.period for p in sure], every)}, with "
        f"an impact ratio as low as {ratio_text(lowest.value or 0)} in {lowest.period}{thin}"
    )


def _some(periods: list[str], every: str) -> str:
    if len(periods) <= _MOST_NAMED:
        return words.listed(periods)
    return f"{len(periods)} {every}s from {periods[0]} to {periods[-1]}"
