"""A review's tables and summaries, as the page, the report and the CSV files all show them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict

import pandas as pd

from fairness.audit.audit import Audit
from fairness.audit.measurement import GroupVerdict
from fairness.audit.review import Review
from fairness.io.checks import group_counts
from fairness.io.row_counts import RowCounts
from fairness.metrics.changes import Departures
from fairness.metrics.evaluation import Evaluation
from fairness.metrics.impact_ratios import ImpactTable, impact_ratios
from fairness.metrics.measures import EXPORTED, MEASURES, MISTAKES, share
from fairness.models.score import LATEST_HELD_OUT
from fairness.render import words
from fairness.render.policy import dropped_people, policy_sentences
from fairness.render.ratios import is_by_median, ratio_cell, ratio_range
from fairness.render.verdict import gap_definition, gap_range, times
from fairness.wording import Wording

_FOUR_FIFTHS = " In US employment, that calls for a closer look. It is no legal finding either way."
INTERVALS = "Each rate comes with its 95% interval. The smaller the group, the wider it is."


def compared_sentence(review: Review) -> str:
    """Sentences that define the gap, and say which rows it is measured on."""
    people, standard = words.number(review.chosen.people), review.chosen.standard
    if standard is None:
        rows = f"{people} people whose rows also tune the policy, so these figures flatter it."
    elif review.rows == "held_out":
        latest = (f.message for f in review.analysis.findings if f.code == LATEST_HELD_OUT)
        rows = " ".join([f"{people} held-out people, set aside to judge the policy.", *latest])
    elif standard.is_tuned:
        did = "trained the model" if review.analysis.scored.scores.model else "chose the policy"
        rows = f"all {people} people. The ranges are widened, since these rows also {did}."
    else:
        rows = f"all {people} people."
    return f"{gap_definition(review.chosen, review.wording)} It is measured on {rows}"


def _rows_label(audit: Audit) -> str:
    kinds = {
        "all": "All {} people",
        "held_out": "{} held-out people",
        "tuning": "{} people, for tuning",
    }
    assert audit.mistakes is not None
    return kinds[audit.rows].format(words.number(audit.mistakes.people))


def overall_table(audit: Audit) -> pd.DataFrame:
    """A row each for the baseline and the chosen policy, with its verdict, gap and accuracy."""
    sides, wording = audit.sides, audit.wording
    shown = ["cost"] if audit.settings.goal.is_priced else []
    shown += ["accuracy", "selection_rate"]
    shown += ["lottery_share"] if any(side.lottery_share for side in sides.values()) else []

    def row(side: Evaluation) -> dict[str, str]:
        own = audit if side is audit.mistakes else audit.today or audit
        return {
            **({"Verdict": str(own.verdict).capitalize()} if side.verdict else {}),
            **words.figures(side, "gap", wording=wording),
            **({"95% range": gap_range(side)} if side.verdict else {}),
            "Rate ratio": words.UNDEFINED if side.rate_ratio is None else times(side.rate_ratio),
            **words.figures(side, *shown, wording=wording),
        }

    rows = {name: row(side) for name, side in sides.items()}
    return text_table(rows, _rows_label(audit)).rename(columns={"Cost": "Cost per person"})


def changes_table(review: Review) -> pd.DataFrame:
    """Each group's rates, from today's to the chosen policy's."""
    wording = review.wording

    def row(name: str) -> dict[str, str]:
        groups = [side.groups[name] for side in review.sides.values()]
        return {
            wording.slots["People"]: words.number(groups[0].n),
            "Positives": words.number(groups[0].positives),
        } | {
            MEASURES[measure].heading(wording): " → ".join(
                words.figure(group, measure) for group in groups
            )
            for measure in (*MISTAKES, "selection_rate")
        }

    rows = {_label(name, review.chosen): row(name) for name in review.chosen.groups}
    return text_table(rows, "Today → chosen" if review.is_change else "Group")


def people_table(review: Review) -> pd.DataFrame:
    wording = review.wording
    rows = {
        _label(name, review.chosen): {
            wording.slots["People"]: words.number(review.chosen.groups[name].n),
            wording.fill("Newly {selected}"): words.number(shift.newly_selected),
            wording.fill("No longer {selected}"): words.number(shift.no_longer_selected),
            MEASURES["missed"].heading(wording): words.more_or_fewer(shift.missed, "same"),
            MEASURES["fpr"].heading(wording): words.more_or_fewer(shift.wrongly_flagged, "same"),
        }
        for name, shift in review.shifts.items()
    }
    return text_table(rows, "Group")


def people_sentence(review: Review) -> str:
    shifts = review.shifts.values()
    gained = words.number(sum(shift.newly_selected for shift in shifts))
    lost = words.number(sum(shift.no_longer_selected for shift in shifts))
    wording = review.wording
    template = (
        "{gained} are newly {selected} and {lost} are no longer {selected}"
        if wording.selected_is_good
        else "{lost} are no longer {selected} and {gained} are newly {selected}, which is bad for "
        "them"
    )
    change = wording.fill(template, gained=gained, lost=lost)
    whose = "held-out people" if review.rows == "held_out" else "people"
    lottery = " Those in a lottery count by their chance." if review.chosen.lottery_share else ""
    return f"Of {words.number(review.chosen.people)} {whose}, {change}.{lottery}"


def rates_table(
    evaluations: Mapping[str, Evaluation], wording: Wording, *measures: str
) -> pd.DataFrame:
    """Each group's rates with their 95% intervals, today's beside the chosen policy's."""
    return _by_group(evaluations, {MEASURES[m].heading(wording): _rate_cell(m) for m in measures})


def selection_table(evaluations: Mapping[str, Evaluation], wording: Wording) -> pd.DataFrame:
    def ratio(evaluation: Evaluation, group: str) -> str:
        value = impact_ratios(evaluation, wording.selected_is_good)[group]
        return words.UNDEFINED if value is None else ratio_cell(value)

    return _by_group(
        evaluations,
        {wording.slots["Selected"]: _rate_cell("selection_rate"), "Impact ratio": ratio},
    )


def impact_note(wording: Wording) -> str:
    favoured = wording.slots["selected" if wording.selected_is_good else "not_selected"]
    law = "" if wording.field == "health" else _FOUR_FIFTHS
    return (
        f"The impact ratio is the share of a group {favoured}, over that of the reference "
        f"group. * marks a ratio under four fifths.{law}"
    )


def policy_table(review: Review) -> pd.DataFrame:
    analysis = review.analysis
    rules = policy_sentences(
        analysis.chosen.policy, analysis.dataset, analysis.scored.distinct_scores()
    )
    return text_table({who: {"Rule": rule} for who, rule in rules.items()}, "Who")


def row_counts_table(row_counts: RowCounts) -> pd.DataFrame:
    """The rows read, dropped and used. Example row numbers are omitted, as they identify people."""
    lines = {"Read": (row_counts.read, "")}
    lines |= {
        f"Dropped: {each.reason}": (each.rows, dropped_people(each)) for each in row_counts.dropped
    }
    lines["Used"] = (row_counts.used, group_counts(row_counts.used_by_group))
    rows = {name: {"Count": words.number(n), "Who": who} for name, (n, who) in lines.items()}
    return text_table(rows, "Rows")


def shifts_table(review: Review) -> pd.DataFrame:
    """Who gains and who loses as unrounded numbers, for a spreadsheet."""
    changes = {"missed": "change_in_missed", "wrongly_flagged": "change_in_wrongly_flagged"}
    rows = [
        {"group": name, "n": review.chosen.groups[name].n, **asdict(shift)}
        for name, shift in review.shifts.items()
    ]
    return pd.DataFrame(rows).rename(columns=changes)


def figures_table(
    evaluations: Mapping[str, Evaluation], selected_is_good: bool, reference: str | None = None
) -> pd.DataFrame:
    """Every count, rate and interval as an unrounded number, for a spreadsheet."""
    rows = []
    for policy, evaluation in evaluations.items():
        ratios = impact_ratios(evaluation, selected_is_good, reference)
        for name, group in evaluation.groups.items():
            row: dict[str, object] = {"policy": policy, "group": name}
            row |= {cell: getattr(group, cell) for cell in ("n", "tp", "fp", "fn", "tn")}
            for measure in EXPORTED:
                low, high = group.interval(measure) or (None, None)
                row |= {
                    measure: group.rate(measure),
                    f"{measure}_low": low,
                    f"{measure}_high": high,
                }
            rows.append(row | {"impact_ratio": ratios[name]})
    return pd.DataFrame(rows)


def _by_group(
    evaluations: Mapping[str, Evaluation], cells: Mapping[str, Callable[[Evaluation, str], str]]
) -> pd.DataFrame:
    suffixes = [", today", ", chosen"] if len(evaluations) > 1 else [""]
    first = next(iter(evaluations.values()))
    rows = {
        _label(name, first): {
            heading + suffix: cell(evaluation, name)
            for heading, cell in cells.items()
            for suffix, evaluation in zip(suffixes, evaluations.values(), strict=True)
        }
        for name in first.groups
    }
    return text_table(rows, "Group")


def _rate_cell(measure: str) -> Callable[[Evaluation, str], str]:
    def cell(evaluation: Evaluation, group: str) -> str:
        counts = evaluation.groups[group]
        if (interval := counts.interval(measure)) is None:
            return words.UNDEFINED
        rate, low, high = map(words.percent, (counts.rate(measure), *interval))
        return f"{rate} ({low.removesuffix('%')}–{high.removesuffix('%')})"

    return cell


def _label(group: str, evaluation: Evaluation) -> str:
    return f"{group} (only reported)" if group in evaluation.reported_only else group


def text_table(rows: Mapping[str, Mapping[str, str]], heading: str) -> pd.DataFrame:
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name=heading))


def impact_table(table: ImpactTable, audit: Audit) -> pd.DataFrame:
    """The columns of a published bias audit, and each ratio's interval."""
    ratios, intervals = table.ratios, table.intervals()
    minimum, slots = audit.settings.impact_settings.min_ratio, audit.wording.slots
    chosen = audit.wording.selected
    count, rate = (
        ("Past the median", "Scoring rate")
        if is_by_median(audit)
        else (slots["Selected"], f"Share {chosen}" if chosen else "Selection rate")
    )

    def ratio_cells(name: str) -> dict[str, str]:
        if name not in ratios:
            return {"Impact ratio": table.excluded.get(name, words.UNDEFINED), "95% range": ""}
        ends = "" if intervals[name] == (1, 1) else ratio_range(intervals[name], minimum)
        return {"Impact ratio": ratio_cell(ratios[name], minimum), "95% range": ends}

    rows = [
        {
            slots["People"]: words.number(group.n),
            count: words.number(group.selected),
            rate: words.percent(group.rate),
            **ratio_cells(name),
        }
        for name, group in table.groups.items()
    ]
    return pd.DataFrame(rows, pd.Index(list(table.groups), name="Group"))


def impact_numbers(tables: Sequence[ImpactTable]) -> pd.DataFrame:
    rows = []
    for table in tables:
        ratios, intervals = table.ratios, table.intervals()
        for name, group in table.groups.items():
            low, high = intervals.get(name, (None, None))
            rows.append(
                {"by": words.listed(table.by), "group": name, "n": group.n}
                | {"selected": group.selected, "selection_rate": group.rate}
                | {"impact_ratio": ratios.get(name), "ratio_low": low, "ratio_high": high}
                | {"reference": table.reference, "unknown": table.unknown}
            )
    return pd.DataFrame(rows)


def departures_table(departures: Mapping[str, Departures], wording: Wording) -> pd.DataFrame:
    """By group, the recorded decisions that go against the rule, in each direction.

    Each is a share of the people for whom the rule gives the opposite decision.
    """

    def cell(part: float, whole: float) -> str:
        return (
            f"{words.number(part)} of {words.number(whole)} ({words.percent(share(part, whole))})"
        )

    drawn = any(each.in_lottery for each in departures.values())
    rows = [
        {
            wording.slots["People"]: words.number(each.n),
            wording.fill("{Selected} against the rule"): cell(
                each.selected_against_rule, each.rule_leaves
            ),
            wording.fill("{Not_selected} against the rule"): cell(
                each.left_against_rule, each.rule_selects
            ),
            **({"In a lottery": words.number(each.in_lottery)} if drawn else {}),
            "Departures": words.percent(each.rate),
        }
        for each in departures.values()
    ]
    return pd.DataFrame(rows, pd.Index(list(departures), name="Group"))


def departures_numbers(departures: Mapping[str, Departures]) -> pd.DataFrame:
    return pd.DataFrame({"group": name, **asdict(each)} for name, each in departures.items())


def group_verdicts_table(verdicts: Sequence[GroupVerdict]) -> pd.DataFrame:
    """A row for each group, and a column for each measure that has a limit."""
    rows: dict[str, dict[str, str]] = {}
    for each in verdicts:
        measure = "Mistakes" if each.measure == "error_rates" else "Impact ratio"
        verdict = "beyond the limit" if each.verdict == "exceeds" else str(each.verdict)
        rows.setdefault(each.group, {})[f"{measure}, against {each.reference}"] = verdict
    return text_table(rows, "Group").fillna("–")
