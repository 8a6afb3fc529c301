"""Checking that new rows have the columns, scores and groups that a policy expects.

A check is given each batch through ``add``, and reports through ``findings`` after the last one.
"""

import re
import string
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fairness.arrays import Codes, Floats
from fairness.deploy.batches import PeopleFile
from fairness.errors import InputError
from fairness.findings import Finding
from fairness.io.files.cells import MISSING, holds_only, key
from fairness.policy.decisions import rounded_id_error
from fairness.policy.grouping import GroupColumn, Grouping
from fairness.policy.policy import Policy
from fairness.wording import listing

# The column that is added when a model scores the rows.
MODEL_SCORE = "model_score"

# With fewer rows than this, all could fall in one band by chance.
_MIN_ROWS_FOR_BANDS = 100
# What saving a file can do to an ID: 1001.0 or 1.2E+11 for a whole number, or spaces around it.
_ALTERED_ID = r"-?\d+([.,]0+|([.,]\d+)?[eE]\+\d+)|\s.*|.*\s"
_PLAIN_ID_CHARACTERS = f"{string.ascii_letters}{string.digits}_-"
_PLACEHOLDER_IDS = MISSING | {"none", "unknown", "missing", "tbd"}
# Excel's number formats that show a whole number as it is stored.
_PLAIN_FORMAT = re.compile(r"general|@|0|#", re.IGNORECASE)


@dataclass(frozen=True)
class Columns:
    """Column names. They default to those that the policy was fitted on.

    ``prefix`` goes before the name of each added column.
    """

    score: str | None = None
    groups: Sequence[str] = ()
    id: str | None = None
    prefix: str = ""


def grouping_of(policy: Policy) -> Grouping:
    """The policy's grouping. Without one, a column called "group" holds the groups' names."""
    return policy.grouping or Grouping.of_names(policy.group_rules)


def model_fingerprint(policy: Policy) -> str | None:
    """The fingerprint of the trained model whose scores the policy was fitted on, if any."""
    return policy.origin.model if policy.origin else None


def score_column(policy: Policy, columns: Columns) -> str | None:
    """The column to read scores from, or None if the policy's model must compute them."""
    if columns.score is not None:
        return columns.score
    return None if model_fingerprint(policy) else policy.score_column or "score"


def group_columns(policy: Policy, columns: Columns) -> tuple[str, ...]:
    """One name for each of the policy's group columns; none for a policy that reads no group."""
    if not policy.uses_group:
        return ()
    own = tuple(column.name for column in grouping_of(policy).columns)
    if columns.groups and len(columns.groups) != len(own):
        raise InputError(
            f"The policy reads the group from {', '.join(map(repr, own))}. "
            f"Name {len(own)} group column(s) in that order, not {len(columns.groups)}.",
            setting="group",
        )
    return tuple(columns.groups) or own


def id_column(policy: Policy, columns: Columns) -> str | None:
    """The ID column, which only a policy with a lottery requires. It defaults to its own."""
    if not policy.has_lottery or columns.id is not None:
        return columns.id
    if policy.id_column is None:
        raise InputError(
            "The policy has a lottery, which is drawn on each person's ID. "
            "Name the column that holds it.",
            setting="id",
        )
    return policy.id_column


class BandCheck:
    """Warns if every row is in the first or the last band of a group column.

    That suggests other units than in fitting, such as years of birth for ages. It is all that can
    be checked where the policy has no profile of the column.
    """

    def __init__(self, column: GroupColumn) -> None:
        self._column = column
        self._rows = np.zeros(len(column.bands), dtype=int)

    def add(self, numbers: Floats) -> None:
        codes = self._column.band_codes(numbers[np.isfinite(numbers)])
        self._rows += np.bincount(codes, minlength=len(self._rows))

    def findings(self) -> Iterator[Finding]:
        for end in (0, -1):
            if self._rows[end] == self._rows.sum() >= _MIN_ROWS_FOR_BANDS:
                yield Finding.of(
                    "one-band",
                    "Everyone's {column!r} is {band}. Check that the column is in the units that "
                    "the policy was fitted on.",
                    "warning",
                    column=self._column.name,
                    band=self._column.bands[end],
                )


class LotteryCheck:
    """Checks that each ID used in a lottery is one person's, and was not changed by saving."""

    def __init__(self, people: PeopleFile, column: str) -> None:
        self._people, self._column = people, column
        self._draws: list[Floats] = []
        self._rows: list[Codes] = []
        # The row and text of the first ID of each kind: "placeholder", "altered" or "digits".
        self._first: dict[str, tuple[int, str]] = {}

    def add(self, ids: "pd.Series[str]", draws: Floats, rounded: Codes | None) -> None:
        """``rounded`` has the rows whose ID lost digits as a float. A draw on one raises."""
        drawn = np.flatnonzero(np.isfinite(draws))
        ids, draws = ids.iloc[drawn], draws[drawn]
        if rounded is not None and len(rows := np.intersect1d(ids.index, rounded)):
            raise rounded_id_error(ids[rows[0]], f"in row {rows[0]:,}")
        placeholder = ids.str.strip().str.lower().isin(_PLACEHOLDER_IDS).to_numpy()
        kinds = {"placeholder": placeholder, "digits": ids.str.isdecimal().to_numpy()}
        if "altered" not in self._first and not holds_only(ids, _PLAIN_ID_CHARACTERS):
            kinds["altered"] = ids.str.fullmatch(_ALTERED_ID).to_numpy()
        for kind, found in kinds.items():
            if found.any():
                first = int(found.argmax())
                self._first.setdefault(kind, (ids.index[first], ids.iloc[first]))
        self._draws.append(draws[~placeholder])
        self._rows.append(ids.index.to_numpy(np.int64)[~placeholder])

    def findings(self) -> Iterator[Finding]:
        if "placeholder" in self._first:
            yield Finding.of(
                "id-placeholder",
                "The ID {id} in row {row:,} seems to mean 'not known'. It was drawn on as written, "
                "so all who have it share one draw. Give them IDs of their own, and decide again.",
                "warning",
                **self._example("placeholder"),
            )
        yield from self._repeated()
        if "altered" in self._first:
            yield Finding.of(
                "id-altered",
                "The ID {id} in row {row:,} may have been changed by saving the file. IDs are "
                "drawn on as written, so '7.0' and ' 7' are not '7'. If yours are written "
                "otherwise elsewhere, restore them and apply the policy again.",
                "warning",
                **self._example("altered"),
            )
        if "digits" in self._first:
            yield from self._formatted()

    def _example(self, kind: str) -> dict[str, Any]:
        row, text = self._first[kind]
        return {"id": listing([text]), "row": row}

    def _repeated(self) -> Iterator[Finding]:
        """Finds repeated IDs by their equal draws, which take far less memory than the IDs."""
        draws = np.concatenate(self._draws)
        ordered = np.sort(draws)
        repeats = ordered[1:][ordered[1:] == ordered[:-1]]
        if not len(repeats):
            return
        shared = np.isin(draws, repeats)
        first, second = np.concatenate(self._rows)[draws == draws[shared.argmax()]][:2]
        yield Finding.of(
            "id-repeated",
            "IDs repeat in {column!r}: {count:,} rows in the lottery share one with another, such "
            "as rows {first:,} and {second:,}. One ID has one draw, which is right only if they "
            "are one person. Otherwise give each person an ID of their own.",
            "warning",
            column=self._column,
            count=shared.sum(),
            first=first,
            second=second,
        )

    def _formatted(self) -> Iterator[Finding]:
        """Warns if a workbook may show a numeric ID otherwise than it stores it: 007 for 7."""
        shown = self._people.number_format(self._first["digits"][0], self._column)
        if shown is not None and _PLAIN_FORMAT.fullmatch(shown):
            return
        how = "may show it otherwise" if shown is None else "shows it in the format {format}"
        yield Finding.of(
            "id-formatted",
            "The ID {id} in row {row:,} was drawn on as stored, but the sheet " + how + ". A CSV "
            "saved from it holds what is shown, and '007' has another draw than '7'. Store IDs as "
            "text.",
            "warning",
            format=listing([shown or ""]),
            **self._example("digits"),
        )


def replaced_group_findings(
    policy: Policy, used: Sequence[str], present: Sequence[str]
) -> Iterator[Finding]:
    """Warns where another column is ``used`` as the group although the policy's own is ``present``.

    Two columns can share codes such as 0 and 1, so no row would show the mistake.
    """
    own = policy.grouping.columns if policy.grouping else ()
    for column, name in zip(own, used, strict=False):
        if key(name) != key(column.name) and key(column.name) in map(key, present):
            yield Finding.of(
                "group-column-replaced",
                "The policy decides by {own!r}, which the file has, but {used!r} was read in its "
                "place. Unless they mean the same, decide again without naming a group.",
                "warning",
                own=column.name,
                used=name,
            )


def replaced_id_findings(
    policy: Policy, used: str | None, present: Sequence[str]
) -> Iterator[Finding]:
    """Warns where the draws are on another column, although the policy's own ID is ``present``."""
    own = policy.id_column if policy.has_lottery else None
    if own and used and key(used) != key(own) and key(own) in map(key, present):
        yield Finding.of(
            "id-column-replaced",
            "The policy draws on {own!r}, which the file has, but {used!r} was read in its place. "
            "That gives people other draws.",
            "warning",
            own=own,
            used=used,
        )
