"""A review's tables and summaries, as the page, the report and the CSV files all show them."""

from collections.abc import Callable, Mapping
from dataclasses import asdict

import pandas as pd

from fairness.analysis.assessment import assess_policy
from fairness.analysis.review import Review
from fairness.analysis.settings import TODAY
from fairness.core.evidence.evaluation import Evaluation
from fairness.core.evidence.ratios import impact_ratios
from fairness.core.goal import Goal
from fairness.core.measures import MEASURES, MISTAKES
from fairness.data.checks import group_counts
from fairness.data.ledger import Ledger
from fairness.scoring.score import LATEST_HELD_OUT
from fairness.views.palette import GroupStyle, group_styles
from fairness.views.text import words
from fairness.views.text.disparity import times
from fairness.views.text.ratios import ratio_cell
from fairness.views.text.sentences import dropped_people, policy_sentences
from fairness.views.text.verdict import gap_definition, gap_range
from fairness.wording import Wording

INTERVALS = "Each rate comes with its 95% interval. The smaller the group, the wider it is."
_EXPORTED = ("tpr", "fpr", "selection_rate", "precision")


def sides(review: Review) -> dict[str, Evaluation]:
    """Today's cutoff and then, if it differs, the chosen policy, each under its name."""
    chosen = {review.analysis.settings.policy_name: review.chosen}
    if review.today is None:
        return chosen
    return {TODAY: review.today, **chosen} if review.is_change else {TODAY: review.chosen}


def subject(review: Review) -> str:
    """How a sentence names the policy under review."""
    if review.today is None:
        return "this policy"
    return "the chosen policy" if review.is_change else TODAY.lower()


def compared_sentence(review: Review) -> str:
    """Which rates the gap is about, and which rows measure it."""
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
    return review.analysis.people.wording.say(
        f"{gap_definition(review.chosen)} It is measured on {rows}"
    )


def rows_label(review: Review) -> str:
    kinds = {
        "all": "All {} people",
        "held_out": "{} held-out people",
        "tuning": "{} people, for tuning",
    }
    return kinds[review.rows].format(words.number(review.chosen.people))


def judged_styles(review: Review) -> dict[str, GroupStyle]:
    """The styles of the groups that have rows here, the same as on every other page."""
    return group_styles(review.analysis.people.groups, only=review.chosen.groups)


def overall_table(review: Review) -> pd.DataFrame:
    analysis = review.analysis
    table = policies_table(sides(review), analysis.settings.goal).rename_axis(rows_label(review))
    if review.is_judged:
        results = (analysis.baseline, analysis.chosen)[-len(table) :]
        verdicts = (assess_policy(analysis, result).verdict for result in results)
        table.insert(0, "Verdict", [str(verdict).capitalize() for verdict in verdicts])
    return table


def policies_table(evaluations: Mapping[str, Evaluation], goal: Goal) -> pd.DataFrame:
    shown = ["cost"] * goal.is_priced + ["accuracy", "selection_rate"]
    shown += ["lottery_share"] * any(side.lottery_share for side in evaluations.values())
    rows = {
        name: {
            **words.figures(side, "gap"),
            **({"95% range": gap_range(side)} if side.verdict else {}),
            "Rate ratio": words.UNDEFINED if side.rate_ratio is None else times(side.rate_ratio),
            **words.figures(side, *shown),
        }
        for name, side in evaluations.items()
    }
    return text_table(rows, "Policy").rename(columns={"Cost": "Cost per person"})


def changes_table(review: Review) -> pd.DataFrame:
    """Each group's rates, from today's to the chosen policy's."""

    def row(name: str) -> dict[str, str]:
        groups = [side.groups[name] for side in sides(review).values()]
        return {
            "People": words.number(groups[0].n),
            "Positives": words.number(groups[0].positives),
        } | {
            MEASURES[measure].label: " → ".join(words.figure(group, measure) for group in groups)
            for measure in (*MISTAKES, "selection_rate")
        }

    rows = {_label(name, review.chosen): row(name) for name in review.chosen.groups}
    return text_table(rows, "Today → chosen" if review.is_change else "Group")


def people_table(review: Review) -> pd.DataFrame:
    rows = {
        _label(name, review.chosen): {
            "People": words.number(review.chosen.groups[name].n),
            "Newly selected": words.number(shift.newly_selected),
            "No longer selected": words.number(shift.no_longer_selected),
            MEASURES["missed"].label: words.more_or_fewer(shift.missed, "same"),
            MEASURES["fpr"].label: words.more_or_fewer(shift.wrongly_flagged, "same"),
        }
        for name, shift in review.shifts.items()
    }
    return text_table(rows, "Group")


def people_sentence(review: Review) -> str:
    shifts = review.shifts.values()
    gained = words.number(sum(shift.newly_selected for shift in shifts))
    lost = words.number(sum(shift.no_longer_selected for shift in shifts))
    wording = review.analysis.scored.dataset.wording
    newly, no_longer = f"{gained} are newly selected", f"{lost} are no longer selected"
    change = wording.say(
        f"{newly} and {no_longer}"
        if wording.selected_is_good
        else f"{no_longer} and {newly}, which is bad for them"
    )
    whose = "held-out people" if review.rows == "held_out" else "people"
    lottery = " Those in a lottery count by their chance." if review.chosen.lottery_share else ""
    return f"Of {words.number(review.chosen.people)} {whose}, {change}.{lottery}"


def rates_table(evaluations: Mapping[str, Evaluation], *measures: str) -> pd.DataFrame:
    """Each group's rates with their 95% intervals, today's beside the chosen policy's."""
    return _by_group(evaluations, {MEASURES[m].label: _rate_cell(m) for m in measures})


def selection_table(evaluations: Mapping[str, Evaluation], selected_is_good: bool) -> pd.DataFrame:
    def ratio(evaluation: Evaluation, group: str) -> str:
        value = impact_ratios(evaluation, selected_is_good)[group]
        return words.UNDEFINED if value is None else ratio_cell(value)

    return _by_group(evaluations, {"Selected": _rate_cell("selection_rate"), "Impact ratio": ratio})


def impact_note(wording: Wording, reference: str = "best-treated") -> str:
    favoured = "selected" if wording.selected_is_good else "not selected"
    return wording.say(
        f"The impact ratio is the share of a group {favoured}, over that of the {reference} "
        "group. * marks a ratio under four fifths: a screen that calls for a closer look, not a "
        "legal finding either way."
    )


def policy_table(review: Review) -> pd.DataFrame:
    analysis = review.analysis
    rules = policy_sentences(analysis.chosen.policy, analysis.scored.dataset)
    return text_table({who: {"Selected, by score": rule} for who, rule in rules.items()}, "Who")


def ledger_table(ledger: Ledger) -> pd.DataFrame:
    """Without the example row numbers, which point at individuals."""
    lines = {"Read": (ledger.read, "")}
    lines |= {
        f"Dropped: {each.reason}": (each.rows, dropped_people(each)) for each in ledger.dropped
    }
    lines["Used"] = (ledger.used, group_counts(ledger.used_by_group))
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


def figures_table(evaluations: Mapping[str, Evaluation], selected_is_good: bool) -> pd.DataFrame:
    """Every count, rate and interval as an unrounded number, for a spreadsheet."""
    rows = []
    for policy, evaluation in evaluations.items():
        ratios = impact_ratios(evaluation, selected_is_good)
        for name, group in evaluation.groups.items():
            row: dict[str, object] = {"policy": policy, "group": name}
            row |= {cell: getattr(group, cell) for cell in ("n", "tp", "fp", "fn", "tn")}
            for measure in _EXPORTED:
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
