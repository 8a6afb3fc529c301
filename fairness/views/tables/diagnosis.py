"""A diagnosis as tables of text."""

from collections.abc import Sequence

import pandas as pd

from fairness.analysis.diagnosis import Diagnosis
from fairness.core.diagnosis.segments import Segment
from fairness.core.diagnosis.within import Gap
from fairness.core.measures import MEASURES, MISTAKES
from fairness.views.text import words
from fairness.views.text.diagnosis import group_words, points_range, segment_name, share_text
from fairness.wording import Wording


def columns_table(diagnosis: Diagnosis, most: int | None = None) -> pd.DataFrame:
    """Everyone's gap, and then that within each column, in points.

    Past the ``most`` that leave least, only a column that surely changes the gap has a row.
    """
    by_measure = diagnosis.compared if len(diagnosis.compared) > 1 else {}

    def row(gap: Gap | None, reveals: str) -> dict[str, str]:
        parts = {
            f"Gap: {MEASURES[measure].named(diagnosis.dataset.wording)}": (
                words.number(100 * gap.by_measure[measure], 1) if gap else ""
            )
            for measure in by_measure
        }
        unknown = "too little overlap" if diagnosis.gap else words.UNDEFINED
        return {
            "Gap": words.number(100 * gap.size, 1) if gap else unknown,
            "95% range": points_range(gap) if gap else "",
            **parts,
            f"Reveals {group_words(diagnosis)}": reveals,
        }

    shown = [c for at, c in enumerate(diagnosis.columns) if most is None or at < most or c.change]
    rows = [row(diagnosis.gap, ""), *(row(c.gap, f"{c.reveals_group:.2f}") for c in shown)]
    names = pd.Index(["(everyone)", *(c.column.name for c in shown)], name="Within")
    return pd.DataFrame(rows, names)


def segments_table(segments: Sequence[Segment], wording: Wording) -> pd.DataFrame:
    """``People`` are those open to the mistake."""

    def row(segment: Segment) -> dict[str, str]:
        rates = {
            "Rate": segment.rate,
            "At today’s cutoff": segment.today,
            "The rest": segment.others,
        }
        return {
            "Mistake" if segment.mistake in MISTAKES else "Decision": MEASURES[
                segment.mistake
            ].named(wording),
            wording.slots["People"]: words.number(segment.people),
            **{label: share_text(rate) for label, rate in rates.items() if rate is not None},
        }

    names = pd.Index(list(map(segment_name, segments)), name="Segment")
    return pd.DataFrame(list(map(row, segments)), names)
