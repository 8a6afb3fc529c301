"""The section of a review that follows it from period to period."""

from typing import Any

from fairness.analysis.timeline import Timeline
from fairness.views.palette import MOST_GROUPS
from fairness.views.periods import tables
from fairness.views.periods.sentences import method_notes
from fairness.views.section import Block, Chart, Heading, Note, Section
from fairness.wording import Wording

OVER_TIME = "Over time"
# More columns than this would outgrow a printed page.
_GROUPS_A_TABLE = 4


def time_section(timeline: Timeline, wording: Wording) -> Section:
    def draw() -> Any:
        from fairness.views.periods.figure import timeline_figure  # loads Plotly

        return timeline_figure(timeline, wording)

    every, groups = timeline.every, timeline.groups
    label = f"Each {every} against the limit, and each group’s rates. The tables have the figures."
    largest = f" The chart has the {MOST_GROUPS} largest groups." * (len(groups) > MOST_GROUPS)
    blocks: list[Block] = [
        Chart(label, draw),
        Note(method_notes(timeline) + largest),
    ]
    if timeline.gaps:
        blocks += [
            Heading(f"The gap in each {every}, in points"),
            tables.gap_table(timeline, wording),
        ]
    if timeline.ratios:
        blocks += [Heading(f"The impact ratio in each {every}"), tables.ratio_table(timeline)]
    blocks.append(Heading(wording.say(f"Who is selected in each {every}")))
    for start in range(0, len(groups), _GROUPS_A_TABLE):
        blocks.append(tables.selection_table(timeline, groups[start : start + _GROUPS_A_TABLE]))
    return Section(OVER_TIME, blocks, tables.period_numbers(timeline), "periods")
