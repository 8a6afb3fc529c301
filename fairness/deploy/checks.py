"""What can be wrong with a file of people although every row in it can be decided."""

import re
import string
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from fairness.core.arrays import Codes, Floats
from fairness.core.basis import OTHER_SCALE
from fairness.core.draws import rounded_id_error
from fairness.core.finding import Finding
from fairness.core.grouping import GroupColumn
from fairness.core.phrases import listing
from fairness.core.policy import Policy
from fairness.data.files.cells import MISSING, holds_only, is_missing, key
from fairness.deploy.batches import PeopleFile
from fairness.errors import InputError
from fairness.scoring.scores import TrainedModel

_SAMPLE = 100_000
# Fewer scores than this can all be far out by chance.
_ENOUGH_TO_STOP = 5
_ENOUGH_FOR_BANDS = 100
_NEARLY_ALL = 0.95
# What saving a file can do to an ID: 1001.0 or 1.2E+11 for a whole number, or spaces around it.
_ALTERED_ID = r"-?\d+([.,]0+|([.,]\d+)?[eE]\+\d+)|\s.*|.*\s"
_PLAIN_ID = f"{string.ascii_letters}{string.digits}_-"
_NO_ID = MISSING | {"none", "unknown", "missing", "tbd"}
_PLAIN_FORMAT = re.compile(r"general|@|0|#", re.IGNORECASE)


class ScoreCheck:
    """Holds an even sample of the scores, with their ends, against those that tuned the policy.

    Given a ``column`` of the scorecard, it does so for that column's numbers.
    """

    def __init__(self, policy: Policy, column: str | None = None) -> None:
        basis, self._column = policy.basis, column
        self._tuned = basis.scores if basis and not policy.score_order else None
        if column is not None:
            self._tuned = basis.columns.get(column) if basis else None
        self._sample = self._ends = np.empty(0)
        self._stride = 1

    def add(self, scores: Floats) -> None:
        scores = scores[np.isfinite(scores)]
        if len(scores):
            ends = np.append(self._ends, scores)
            self._ends = np.array([ends.min(), ends.max()])
            self._sample = np.append(self._sample, scores[:: self._stride])
        while len(self._sample) > _SAMPLE:
            self._sample, self._stride = self._sample[::2], 2 * self._stride

    def findings(self) -> Iterator[Finding]:
        """Raises ``InputError`` for scores on another scale, where no decision means anything."""
        scores = self._sample if self._stride == 1 else np.append(self._sample, self._ends)
        if not (tuned := self._tuned):
            return
        name = self._column
        finding = tuned.finding(scores, name)
        if not finding:
            return
        if len(scores) >= _ENOUGH_TO_STOP and finding.code in OTHER_SCALE:
            raise InputError(finding.message, setting="score" if name is None else None)
        yield finding


class BandCheck:
    """A banded group column in other units, such as years of birth for ages, fills one end band."""

    def __init__(self, column: GroupColumn) -> None:
        self._column = column
        self._rows = np.zeros(len(column.bands), dtype=int)

    def add(self, numbers: Floats) -> None:
        codes = self._column.band_codes(numbers[np.isfinite(numbers)])
        self._rows += np.bincount(codes, minlength=len(self._rows))

    def findings(self) -> Iterator[Finding]:
        for end in (0, -1):
            if self._rows[end] == self._rows.sum() >= _ENOUGH_FOR_BANDS:
                message = (
                    f"Everyone's {self._column.name!r} is {self._column.bands[end]}. Check that "
                    "the column is in the units that the policy was fitted on."
                )
                yield Finding("one-band", message, "warning")


class LotteryCheck:
    """Looks at the IDs that were drawn on, each of which should be one person's, as written."""

    def __init__(self, people: PeopleFile, column: str) -> None:
        self._people, self._column = people, column
        self._draws: list[Floats] = []
        self._rows: list[Codes] = []
        self._first: dict[str, tuple[int, str]] = {}

    def add(self, ids: "pd.Series[str]", draws: Floats, rounded: Codes | None) -> None:
        """Raises ``InputError`` for a draw in one of the ``rounded`` rows."""
        drawn = np.flatnonzero(np.isfinite(draws))
        ids, draws = ids.iloc[drawn], draws[drawn]
        if rounded is not None and len(rows := np.intersect1d(ids.index, rounded)):
            raise rounded_id_error(ids[rows[0]], f"in row {rows[0]:,}")
        absent = ids.str.strip().str.lower().isin(_NO_ID).to_numpy()
        kinds = {"absent": absent, "digits": ids.str.isdecimal().to_numpy()}
        if "altered" not in self._first and not holds_only(ids, _PLAIN_ID):
            kinds["altered"] = ids.str.fullmatch(_ALTERED_ID).to_numpy()
        for kind, found in kinds.items():
            if found.any():
                first = int(found.argmax())
                self._first.setdefault(kind, (ids.index[first], ids.iloc[first]))
        self._draws.append(draws[~absent])
        self._rows.append(ids.index.to_numpy(np.int64)[~absent])

    def findings(self) -> Iterator[Finding]:
        messages = {
            "id-placeholder": self._absent(),
            "id-repeated": self._repeated(),
            "id-altered": self._altered(),
            "id-formatted": self._formatted(),
        }
        return (Finding(code, text, "warning") for code, text in messages.items() if text)

    def _named(self, kind: str) -> str:
        row, text = self._first[kind]
        return f"The ID {listing([text])} in row {row:,}"

    def _absent(self) -> str | None:
        if "absent" not in self._first:
            return None
        return (
            f"{self._named('absent')} seems to mean 'not known'. It was drawn on as written, so "
            "all who have it share one draw. Give them IDs of their own, and decide again."
        )

    def _repeated(self) -> str | None:
        """Equal draws stand for equal IDs, and take far less room."""
        draws = np.concatenate(self._draws)
        ordered = np.sort(draws)
        repeats = ordered[1:][ordered[1:] == ordered[:-1]]
        if not len(repeats):
            return None
        shared = np.isin(draws, repeats)
        first, second = np.concatenate(self._rows)[draws == draws[shared.argmax()]][:2]
        return (
            f"IDs repeat in {self._column!r}: {shared.sum():,} rows in the lottery share one with "
            f"another, such as rows {first:,} and {second:,}. One ID has one draw, which is right "
            "only if they are one person. Otherwise give each person an ID of their own."
        )

    def _altered(self) -> str | None:
        if "altered" not in self._first:
            return None
        return (
            f"{self._named('altered')} may have been changed by saving the file. IDs are drawn on "
            "as written, so '7.0' and ' 7' are not '7'. If yours are written otherwise elsewhere, "
            "restore them and apply the policy again."
        )

    def _formatted(self) -> str | None:
        if "digits" not in self._first:
            return None
        shown = self._people.number_format(self._first["digits"][0], self._column)
        if shown is not None and _PLAIN_FORMAT.fullmatch(shown):
            return None
        how = (
            "may show it otherwise"
            if shown is None
            else f"shows it in the format {listing([shown])}"
        )
        return (
            f"{self._named('digits')} was drawn on as stored, but the sheet {how}. A CSV saved "
            "from it holds what is shown, and '007' has another draw than '7'. Store IDs as text."
        )


class FeatureCheck:
    """Counts the cells that a model can make nothing of, since it scores the row all the same."""

    def __init__(self, model: TrainedModel | None) -> None:
        inputs = model.predictor.categories if model else ()
        self._known = {each.feature: each.positions for each in inputs}
        self._new: Counter[str] = Counter()
        self._new_example: dict[str, str] = {}
        self._rows: Counter[str] = Counter()
        self._empty: Counter[str] = Counter()
        self._unread: Counter[str] = Counter()

    def add(self, name: str, cells: "pd.Series[str]", numbers: Floats | None) -> None:
        """``numbers`` is None for a feature that holds categories."""
        others = cells if numbers is None else cells[~np.isfinite(numbers)]
        empty = int(is_missing(others).sum())
        self._rows[name] += len(cells)
        self._empty[name] += empty
        self._unread[name] += 0 if numbers is None else len(others) - empty
        if name in self._known:
            for text, rows in cells.value_counts().items():
                if (value := key(str(text))) not in MISSING and value not in self._known[name]:
                    self._new[name] += rows
                    self._new_example.setdefault(name, str(text))

    def findings(self) -> Iterator[Finding]:
        for name, rows in self._rows.items():
            if (unread := self._unread[name]) > 0:
                message = (
                    f"In {name!r}, {unread:,} of the cells held no number, and the model took "
                    "them as missing."
                )
                yield Finding("feature-unread", message)
            if (missing := unread + self._empty[name]) >= _NEARLY_ALL * rows:
                message = (
                    f"The model learnt from {name!r}, which is empty or unreadable in {missing:,} "
                    f"of {rows:,} rows. Those people were scored without it, so their decisions "
                    "may be wrong. Fill the column in, or fit again without it."
                )
                yield Finding("feature-empty", message, "warning")
            elif (new := self._new[name]) + missing >= _NEARLY_ALL * rows:
                message = (
                    f"In {new:,} of {rows:,} rows, {name!r} holds values such as "
                    f"{listing([self._new_example[name]])}, which the model does not know. Check "
                    "that they are spelled as when it was trained."
                )
                yield Finding("feature-unknown", message, "warning")
