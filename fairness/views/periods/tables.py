"""A timeline's figures, a row for each period."""

from collections.abc import Sequence

import pandas as pd

from fairness.analysis.timeline import Period, Timeline
from fairness.core.evidence.evaluation import Evaluation
from fairness.core.evidence.periods import Point
from fairness.core.measures import MEASURES, MISTAKES
from fairness.views.text import words
from fairness.views.text.disparity import fate
from fairness.views.text.ratios import impact_ratio, ratio_range, ratio_text
from fairness.views.text.verdict import gap_range
from fairness.wording import Wording

NO_OUTCOMES = "no outcomes"
_NONE = "–"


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
    minimum = timeline.settings.screen.min_ratio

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
    """Unrounded, with a row for each group in each period."""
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
    return ", ".join(filter(None, [verdict, "thin" * point.is_thin]))


def _worst_treated(period: Period) -> str:
    """A handful of people often come last by luck, so this is the group surest to be low."""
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
