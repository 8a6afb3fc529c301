"""Two sections of an audit: the standard table, and whether the score is any good."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import pandas as pd

from fairness.audit.audit import Audit
from fairness.audit.performance import ScoreQuality
from fairness.metrics.standard_table import OF_THE_SCORE, RATES, Estimate, MetricsTable
from fairness.render import words
from fairness.render.document import Block, Download, Medium, Note, paged_charts
from fairness.render.figures.scores import calibration_figure, net_benefit_figure
from fairness.render.palette import group_styles
from fairness.wording import listed_groups

# Each measure's heading, its shorter heading in a terminal, and its meaning.
_MEASURES = {
    "prevalence": ("Prevalence", "Prev.", "the share who {positive}"),
    "selection_rate": ("Selection rate", "Sel.", "the share who are {selected}"),
    "auc": ("AUC", "AUC", "how well the score ranks people, from 0.5 (chance) to 1"),
    "observed_expected": ("Observed / expected", "O/E", "positives over the number predicted"),
    "tpr": ("Sensitivity", "Sens.", "positives who are {not_missed}"),
    "fpr": ("False positive rate", "FPR", "others who are {wrongly_flagged}"),
    "ppv": ("PPV", "PPV", "right when {selected} (precision)"),
    "npv": ("NPV", "NPV", "right when {not_selected}"),
}
# More would not fit across a printed page.
_MEASURES_A_TABLE = 4
# A dash with a word joiner, so that a narrow cell never breaks inside an interval.
_TO = "–\u2060"


def standard_table_blocks(audit: Audit, medium: Medium, min_cell: int) -> Iterator[Block]:
    tables, people = audit.metrics, audit.wording.slots["People"]
    measures = [measure for measure in _MEASURES if measure in tables[-1].measures]
    if medium == "terminal":
        yield from (_values(table, measures, people) for table in tables)
        yield Note(f"These are for {audit.subject}. --json and --report have their 95% ranges.")
        return
    rows = {"held_out": "the held-out rows", "tuning": "the tuning rows", "all": "all rows"}[
        audit.rows
    ]
    yield (
        f"Each figure for {audit.subject}, on {rows}, with its 95% range and its ratio to the "
        "reference group."
    )
    for table in tables:
        for start in range(0, len(measures), _MEASURES_A_TABLE):
            frame = _with_intervals(table, measures[start : start + _MEASURES_A_TABLE], min_cell)
            if start == 0:
                frame.insert(0, people, [words.number(each.n) for each in table.groups.values()])
            yield frame
    yield Note(_key(audit, measures))
    yield Download("metrics", metrics_numbers(tables))


def _key(audit: Audit, measures: Sequence[str]) -> str:
    terms = (_MEASURES[measure] for measure in measures)
    said = [f"{name}: {audit.wording.fill(meaning)}." for name, _, meaning in terms if meaning]
    if audit.review and audit.policy and audit.policy.transforms_score:
        said.append("The score is taken before the scorecard adjusts it.")
    if audit.recorded and (audit.sample.label < 0).any():
        said.append("All but the selection rate are among those whose outcome is known.")
    if audit.people.has_survey_weights:
        said.append("The figures are weighted, and the counts are not.")
    return " ".join(said)


def _values(table: MetricsTable, measures: Sequence[str], people: str) -> pd.DataFrame:
    rows = [
        {people: words.number(group.n)}
        | {_MEASURES[m][1]: _value(m, group.estimates[m].value) for m in measures}
        for group in table.groups.values()
    ]
    return pd.DataFrame(rows, _index(table))


def _with_intervals(table: MetricsTable, measures: Sequence[str], min_cell: int) -> pd.DataFrame:
    def cells(name: str, measure: str) -> tuple[str, str]:
        group, ratio = table.groups[name], table.ratio(name, measure)
        if measure in OF_THE_SCORE:
            if 0 < group.scored < min_cell:
                return "withheld", ""
            ratio = ratio if table.groups[table.reference].scored >= min_cell else None
        shown = words.UNDEFINED if ratio is None else words.number(ratio, 2)
        return _cell(
            measure, group.estimates[measure]
        ), "ref." if name == table.reference else shown

    rows = [[cell for m in measures for cell in cells(name, m)] for name in table.groups]
    headings = [heading for m in measures for heading in (_MEASURES[m][0], "Ratio")]
    return pd.DataFrame(rows, _index(table), headings)


def _index(table: MetricsTable) -> pd.Index:
    return pd.Index(list(table.groups), name=f"By {words.listed(table.by)}")


def _cell(measure: str, estimate: Estimate) -> str:
    if estimate.interval is None:
        return words.UNDEFINED
    ends = estimate.interval
    if measure in OF_THE_SCORE:  # rounded outwards, or a narrow interval would read as a point
        ends = math.floor(100 * ends[0]) / 100, math.ceil(100 * ends[1]) / 100
    low, high = (_value(measure, end).removesuffix("%") for end in ends)
    return f"{_value(measure, estimate.value)} ({low}{_TO}{high})"


def _value(measure: str, value: float | None) -> str:
    return words.percent(value) if measure in RATES or value is None else words.number(value, 2)


def metrics_numbers(tables: Sequence[MetricsTable]) -> pd.DataFrame:
    """The standard tables as unrounded numbers, with a row for each group."""
    rows = []
    for table in tables:
        for name, group in table.groups.items():
            row: dict[str, object] = {"by": words.listed(table.by), "group": name}
            row |= {"reference": table.reference, "n": group.n}
            for measure, (value, interval) in group.estimates.items():
                low, high = interval or (None, None)
                row |= {measure: value, f"{measure}_low": low, f"{measure}_high": high}
                row[f"{measure}_ratio"] = table.ratio(name, measure)
            rows.append(row)
    return pd.DataFrame(rows)


def score_quality_blocks(audit: Audit, min_cell: int) -> Iterator[Block]:
    if (quality := audit.score_quality(min_cell)) is None:
        yield "Too few people have both a score and an outcome to tell."
        return
    yield quality_sentence(quality)
    styles = group_styles(audit.dataset.groups, only=quality.curves)
    draw = partial(calibration_figure, quality.curves, audit.dataset, min_cell=min_cell)
    yield from paged_charts("Calibration in each group", draw, styles)
    draw = partial(net_benefit_figure, quality, min_cell=min_cell)
    yield from paged_charts("Net benefit by cutoff in each group", draw, styles)
    yield Note(
        audit.wording.fill(
            "Calibration: the share who {positive} at each score, with 95% ranges. Above the "
            "diagonal, the scores are too low. Net benefit: true positives per 1,000 people, less "
            "false positives weighted by the odds of the cutoff. The sentence allows for chance, "
            "and the net benefit lines do not."
        )
    )


def quality_sentence(quality: ScoreQuality) -> str:
    sides = {"low": quality.too_low, "high": quality.too_high}
    wrong = [f"too {side} for {_with_ratios(groups)}" for side, groups in sides.items() if groups]
    level = (
        f"On average the scores are {' and '.join(wrong)}."
        if wrong
        else "On average the scores are not clearly too high or too low for any group."
    )
    others = [name for name in quality.curves if name not in quality.useful]
    cutoff = f"At a cutoff of {words.percent(quality.cutoff)},"
    better = "using them does better than giving everyone the same answer"
    if not others:
        return f"{level} {cutoff} {better}, in every group."
    if not quality.useful:
        return f"{level} {cutoff} no group has clear evidence that {better}."
    return (
        f"{level} {cutoff} {better} in {listed_groups(quality.useful)}. In "
        f"{listed_groups(others)}, there is no clear evidence of that."
    )


def _with_ratios(groups: Mapping[str, float]) -> str:
    ends = dict.fromkeys(words.number(end(groups.values()), 2) for end in (min, max))
    return f"{listed_groups(list(groups))} (observed / expected {' to '.join(ends)})"
