"""Where impact ratios rest on a doubtful reading of who is selected, or of whom that favours."""

from collections.abc import Iterator
from dataclasses import replace

from fairness.analysis.impact_tables import impact_tables
from fairness.core.evidence.ratios import FOUR_FIFTHS, Screen, lowest_ratio
from fairness.core.finding import Finding
from fairness.data.checks import SMALL_GROUP
from fairness.data.decision import names_a_refusal
from fairness.data.record import Record


def selection_doubts(record: Record, screen: Screen) -> Iterator[tuple[str, Finding]]:
    """Each doubt with its warning."""
    roles = record.people.roles
    if roles.decision and roles.selected_is_good and names_a_refusal(roles):
        message = (
            f"People who {record.selected_words} count as favoured, but that reads as a refusal, "
            "so the ratios would be of the wrong decision. Say that being selected is bad "
            "(--selected-is bad), or choose the other value."
        )
        doubt = "what counts as the favourable decision reads as a refusal"
        yield doubt, Finding("selected-seems-bad", message, "warning")
    yield from _ties(record, screen)


def _ties(record: Record, screen: Screen) -> Iterator[tuple[str, Finding]]:
    """Where most people tie at the median, the few above it say little about everyone."""
    decided = record.decided
    if decided.tied is None:
        return
    counts = decided.weight if record.people.weight_is_count else None
    tied = decided.tied.sum() if counts is None else counts[decided.tied].sum()
    if tied < SMALL_GROUP:
        return
    with_ties = replace(decided, selected=decided.selected | decided.tied)
    lowest = lowest_ratio(impact_tables(replace(record, decided=with_ties), screen))
    if lowest and lowest.ratio < (screen.min_ratio or FOUR_FIFTHS):
        message = (
            f"{tied:,.0f} people have exactly the median score, and count as not selected. Had "
            f"they been selected, the lowest impact ratio would be {lowest.ratio:.2f}. Give the "
            "cutoff that is really used."
        )
        doubt = "the people at the median would reverse the verdict if they counted as selected"
        yield doubt, Finding("ties-at-median", message, "warning")
