"""Value labels: the words that a Stata or SPSS file gives to codes, such as Female for 2."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import pandas as pd

from fairness.io.files.cells import key, tidy
from fairness.policy.grouping import NAME_JOINER, GroupColumn, Grouping
from fairness.policy.inputs import as_text


@dataclass(frozen=True)
class ValueLabels:
    """One column's value labels. Cells hold the codes, and the user may give a code or a label."""

    by_code: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, labels: Mapping[Any, str]) -> Self:
        """From ReadStat's mapping. A label that several codes share is dropped as ambiguous."""
        uses = Counter(map(key, labels.values()))
        own = {code: label for code, label in labels.items() if uses[key(label)] == 1}
        return cls({as_text(code): tidy(label) for code, label in own.items() if key(label)})

    def worded(self, cells: "pd.Series[str]") -> "pd.Series[str]":
        """The cells, with the label in place of each code that has one."""
        return cells.map(self.by_code).fillna(cells).astype("str") if self.by_code else cells

    def for_grouping(
        self, cells: "pd.Series[str]", grouping: Grouping, column: GroupColumn
    ) -> "pd.Series[str]":
        """The cells as labels if the policy's grouping knows any of those, or else as codes.

        Labels are preferred because codes can change from file to file.
        """
        known = {spelling[grouping.columns.index(column)] for spelling in grouping.group_of}
        return cells if known.isdisjoint(self.by_code.values()) else self.worded(cells)

    def label(self, text: str) -> str:
        """The label of a code. A text that is already a label, or is unknown, is unchanged."""
        return text if self._is_label(text) else self.by_code.get(tidy(text), text)

    def code(self, text: str) -> str:
        """The code of a label, or else the text as it is."""
        return next((code for code, label in self.by_code.items() if key(label) == key(text)), text)

    def saved_form(self, label: str) -> str:
        """The form to save in a policy: the code, which survives export to a file without labels.

        If the code is spelled like one of the labels, it would be ambiguous, so the label is kept.
        """
        return label if self._is_label(self.code(label)) else self.code(label)

    def _is_label(self, text: str) -> bool:
        return key(text) in map(key, self.by_code.values())


def group_label(name: str, columns: Sequence[ValueLabels]) -> str:
    """A group's name, which has a part for each group column, with labels for its codes."""
    parts = name.split(NAME_JOINER) if len(columns) > 1 else [name]
    if len(parts) != len(columns):
        return name
    return NAME_JOINER.join(own.label(part) for own, part in zip(columns, parts, strict=True))
