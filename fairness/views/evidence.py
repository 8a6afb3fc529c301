"""The sections of a policy's review that the page and the report share."""

from dataclasses import replace
from functools import partial

from fairness.analysis.cross_check import cross_check
from fairness.analysis.review import Review
from fairness.core.measures import MISTAKES
from fairness.views.figures.group_figures import calibration_figure, people_figure, rates_figure
from fairness.views.section import AS_TABLE, Block, Section, paged_charts
from fairness.views.tables import review_tables as tables
from fairness.views.text import words
from fairness.views.text.price import lottery_sentence
from fairness.views.text.verdict import gap_reason


def people_section(review: Review) -> Section:
    title = "Who gains and who loses"
    if not review.is_change:
        return Section(title, ["Nobody gains or loses, because this is still today’s cutoff."])
    blocks: list[Block] = [
        f"{tables.people_sentence(review)} {lottery_sentence(review)}",
        *paged_charts(
            title + AS_TABLE, partial(people_figure, review), tables.judged_styles(review)
        ),
        tables.people_table(review),
    ]
    return Section(title, blocks, tables.shifts_table(review), "people")


def mistakes_section(review: Review) -> Section:
    title, sides = "Mistakes in each group", tables.sides(review)
    blocks: list[Block] = [
        tables.INTERVALS,
        *paged_charts(title + AS_TABLE, partial(rates_figure, sides), tables.judged_styles(review)),
        tables.rates_table(sides, *MISTAKES),
    ]
    return Section(title, blocks, tables.figures_table(sides, _is_good(review)), "rates")


def selection_section(review: Review) -> Section:
    sides, wording = tables.sides(review), review.analysis.people.wording
    blocks: list[Block] = [
        tables.impact_note(wording),
        tables.selection_table(sides, _is_good(review)),
        wording.say(
            f"Precision is the share of those selected who {wording.positive}. Where base rates "
            "differ, making the mistakes equal leaves precision unequal."
        ),
        tables.rates_table(sides, "precision"),
    ]
    return Section("Selection and precision", blocks, tables.figures_table(sides, _is_good(review)))


def calibration_section(review: Review) -> Section:
    title, who = "What a score means in each group", review.analysis.people.wording.positive
    note = (
        f"Calibration: at each score, the share of people who {who}, with 95% intervals. Where a "
        "group’s line leaves the other groups’ (in grey), the same score means something else "
        "for it."
    )
    draw = partial(calibration_figure, review)
    return Section(title, [note, *paged_charts(title, draw, tables.judged_styles(review))])


def other_column_section(review: Review, column: str) -> Section:
    today, chosen = cross_check(review.analysis, column)
    if review.is_judged:
        wording = replace(review.analysis.people.wording, people={})
        sentence = f"By '{column}', {gap_reason(chosen, tables.subject(review), wording)}"
        sentence += f" On its own, this would be “{chosen.verdict}”."
    else:
        sentence = f"By '{column}', the gap on the tuning rows is {words.points(chosen.gap)}."
    if review.is_change:
        sentence += (
            f" The measured gap goes from {words.points(today.gap)} today to "
            f"{words.points(chosen.gap)}."
        )
    shown = (today, chosen) if review.is_change else (chosen,)
    sides, is_good = dict(zip(tables.sides(review), shown, strict=True)), _is_good(review)
    return Section(
        f"The same policy, by {column}",
        [sentence, tables.rates_table(sides, *MISTAKES), tables.selection_table(sides, is_good)],
        tables.figures_table(sides, is_good),
        "other-column",
    )


def _is_good(review: Review) -> bool:
    return review.analysis.people.wording.selected_is_good
