"""Whether a limit is passed, and since when."""

from fairness.analysis.timeline import Timeline
from fairness.core.evidence.periods import Run
from fairness.core.evidence.verdict import Verdict
from fairness.data.checks import SMALL_GROUP
from fairness.views.text import words
from fairness.views.text.ratios import ratio_text
from fairness.views.text.verdict import margin_points

_MOST_NAMED = 3


def time_headlines(timeline: Timeline | None) -> list[tuple[Verdict | None, str]]:
    """One for the gap and one for the impact ratio, where each is measured. An alarm is first."""
    if timeline is None:
        return []
    gaps, ratios, settings = timeline.gaps, timeline.ratios, timeline.settings
    said: list[tuple[Run, str]] = []
    if gaps:
        limit = f"the margin of {margin_points(settings.margin)}"
        said.append((gaps, _course(gaps, timeline.every, "the gap", f"over {limit}", "within it")))
    if ratios and (minimum := settings.screen.min_ratio):
        beyond = f"below the minimum of {minimum:g}"
        course = _course(ratios, timeline.every, "the lowest impact ratio", beyond, "high enough")
        said.append((ratios, course))
    elif ratios and not gaps:
        said.append((ratios, _range_of_ratios(ratios, timeline.every)))
    said.sort(key=lambda pair: not pair[0].alarm)
    return [("exceeds" if run.alarm else None, f"Over time: {text}.") for run, text in said]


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
    latest, exceeded = run.latest, run.named("exceeds")
    is_last = latest == run.points[-1]
    last = f"the latest {every if is_last else f'full {every}'} judged, {latest.period}"
    if run.since == latest.period:
        earlier = f", as it was in {_some(exceeded[:-1], every)}" if exceeded[:-1] else ""
        return f"{figure} is {beyond} in {last}{earlier}"
    if run.since:
        span = [point for point in run.points if run.since <= point.period <= latest.period]
        over = sum(point.verdict == "exceeds" for point in span)
        if over == len(span):
            return f"{figure} has been {beyond} in every {every} since {run.since}"
        some = f"{over} of the {len(span)} {every}s since {run.since}"
        return f"{figure} is {beyond} in {some}, including {last}"
    state = inside if latest.verdict == "within" else "undecided"
    if exceeded:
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
