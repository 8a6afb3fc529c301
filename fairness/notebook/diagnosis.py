"""A diagnosis as data frames and figures."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from fairness.audit.audit import Audit
from fairness.audit.diagnosis.diagnose import diagnose
from fairness.audit.formats.result_json import diagnosis_to_dict
from fairness.errors import InputError
from fairness.render import diagnosis as text
from fairness.render.diagnosis_sections import diagnosis_document
from fairness.render.figures.diagnosis import columns_figure, values_figure
from fairness.render.terminal import notebook_html, terminal_text
from fairness.wording import listing


class DiagnosisResult:
    """Who bears the mistakes, and what the gap goes with. A notebook shows its summary.

    Attributes
    ----------
    segments : DataFrame
        The confirmed segments, with the most excess mistakes first.
    columns : DataFrame
        Each other column, with the least gap left within it first.
    """

    def __init__(self, audit: Audit) -> None:
        self._audit, self._diagnosis = audit, diagnose(audit)
        plain = self.to_dict()
        names = [text.segment_name(segment) for segment in self._diagnosis.segments]
        figures = ["where", "mistake", "people", "rate", "others", "today"]
        self.segments = pd.DataFrame(plain["segments"], columns=figures)
        self.segments.insert(0, "segment", names)
        self.columns = pd.DataFrame(
            [each | _ends(each["interval"]) for each in plain["columns"]],
            columns=["column", "reveals_group", "gap_within", "low", "high", "overlap", "change"],
        )

    def to_dict(self) -> dict[str, Any]:
        """What ``evenodds diagnose --json`` prints, less the findings."""
        return diagnosis_to_dict(self._diagnosis)

    def figure(self, column: str | None = None) -> go.Figure:
        """The gap left within each column or, for one ``column``, the rates at each value."""
        diagnosis = self._diagnosis
        if column is None:
            figure = columns_figure(diagnosis) if diagnosis.gap else None
        else:
            columns = {each.column.name: each.column for each in diagnosis.columns}
            if column not in columns:
                examined = listing(columns) or "none"
                raise InputError(f"{column!r} was not examined. The columns that were: {examined}.")
            figure = values_figure(diagnosis, columns[column])
        if figure is None:
            raise InputError("There are too few people in the groups to draw that.")
        return figure

    def __repr__(self) -> str:
        return terminal_text(diagnosis_document(self._diagnosis, self._audit))

    def _repr_html_(self) -> str:
        return notebook_html(diagnosis_document(self._diagnosis, self._audit))


def _ends(interval: tuple[float, float] | None) -> dict[str, float]:
    return {"low": interval[0], "high": interval[1]} if interval else {}
