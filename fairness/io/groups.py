"""Forming groups from columns, with bands and merges."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd

from fairness.arrays import Codes, Flags, Floats, look_up, tally
from fairness.errors import InputError
from fairness.findings import Finding
from fairness.io.files.cells import MISSING, distinct, key, tidy, value_key
from fairness.io.files.labels import ValueLabels
from fairness.io.roles import Merge
from fairness.metrics.curves import MAX_GROUPS
from fairness.policy.grouping import NAME_JOINER, GroupColumn, Grouping, Spelling
from fairness.wording import listing

# A column with more distinct values is refused outright. Fewer might still be merged.
_MOST_VALUES = 1_000
_PLACEHOLDERS = MISSING | {"none"}
_ONE_OR_A_THOUSAND = re.compile(r"-?[1-9]\d{0,2}\.000")
_UNDISCLOSED = re.compile(
    r"\b(unknown|unk|declined?|refused|missing|blank|un(specified|disclosed|reported|stated)"
    r"|not (known|given|stated|specified|disclosed|reported|provided|available|recorded|answered)"
    r"|no (answer|response|data)|(prefers?|chose|choose|rather) not|do(es)? not wish|don.?t know)\b"
)


@dataclass(frozen=True, eq=False)
class Values:
    """One group column: each row's index into ``names``, or -1, and each name's spellings."""

    column: GroupColumn
    codes: Codes
    names: list[str]
    spellings: list[list[str]]
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True, eq=False)
class Groups:
    """Each row's index into ``names``, or -1 for a row that is not used."""

    codes: Codes
    names: tuple[str, ...]
    grouping: Grouping
    findings: tuple[Finding, ...]


def text_values(cells: "pd.Series[str]", column: str, decimal: str | None = ".") -> Values:
    """A text column's values, ignoring differences in spaces, Unicode form, case or a full stop."""
    codes, texts = distinct(cells)
    if len(texts) > _MOST_VALUES:
        raise too_many_groups([column], len(texts))
    rows = tally(codes, len(texts))
    alike: dict[str, list[int]] = defaultdict(list)
    for index in sorted(range(len(texts)), key=lambda i: (-rows[i], texts[i])):
        alike[value_key(texts[index])].append(index)
    alike.pop("", None)
    position = np.full(len(texts), -1, dtype=np.int16)
    names, spellings, findings = [], [], []
    for code, shared in enumerate(sorted(alike, key=natural_order)):
        position[alike[shared]] = code
        written = [texts[index] for index in alike[shared]]
        names.append(tidy(written[0]))
        whole = [names[-1] + ".0"] if re.fullmatch(r"-?(0|[1-9]\d*)", names[-1]) else []
        spellings.append(sorted({*written, names[-1], *whole}))
        findings += _spelling_findings(column, names[-1], written, decimal)
    return Values(GroupColumn(column), look_up(position, codes), names, spellings, tuple(findings))


def labelled_values(
    cells: "pd.Series[str]", column: str, labels: ValueLabels, decimal: str | None = "."
) -> Values:
    """A labelled column's values, named by label. Each code is kept as an alternative spelling."""
    values = text_values(labels.worded(cells), column, decimal)
    codes = ([labels.saved_form(name)] for name in values.names)
    spellings = [
        sorted({*known, *code}) for known, code in zip(values.spellings, codes, strict=True)
    ]
    return replace(values, spellings=spellings)


def band_values(numbers: Floats, column: str, edges: Sequence[float]) -> Values:
    if not edges or not all(map(math.isfinite, edges)):
        raise InputError(f"Give the numbers at which to band {column!r}.", setting="band")
    banded = GroupColumn(column, tuple(sorted(set(map(float, edges)))))
    codes = np.where(np.isfinite(numbers), banded.band_codes(numbers), -1)
    return Values(banded, codes, list(banded.bands), [[band] for band in banded.bands])


def form_groups(
    columns: Sequence[Values],
    used: Flags,
    merges: Sequence[Merge] = (),
    among: Sequence[Values] = (),
) -> Groups:
    """A group for each combination of values among the ``used`` rows, after ``merges``.

    One column's values are merged in every combination that has them. ``among`` are all the
    group columns, if these are only some.
    """
    codes, combinations = _combine(columns, used)
    every = {values.column.name: values.names for values in among or columns}
    renamed, unclear = merged_values(every, merges)
    members = {key(member): tidy(merge.name) for merge in merges for member in merge.members}
    # When grouping by only some of the columns, merges apply only through ``renamed``.
    members = {} if len(columns) < len(every) else members
    merged = {key(merge.name): tidy(merge.name) for merge in merges} | members
    spellings: dict[str, list[Spelling]] = defaultdict(list)
    originals, finals, known = [], [], set()
    for combination in combinations:
        parts = list(zip(columns, combination, strict=True))
        own = [(values.column.name, values.names[code]) for values, code in parts]
        originals.append(name := NAME_JOINER.join(value for _, value in own))
        if key(name) not in members:
            name = NAME_JOINER.join(renamed[column].get(value, value) for column, value in own)
        finals.append(merged.get(key(name), name))
        known |= {key(name), key(originals[-1])}.union(*(member_keys(*each) for each in own))
        spellings[finals[-1]] += product(*(values.spellings[code] for values, code in parts))
    if twice := [name for name, times in Counter(originals).items() if times > 1]:
        raise InputError(
            f"Two combinations of values would both be called {twice[0]!r}. Write those values "
            f"without {NAME_JOINER.strip()!r}.",
            setting="group",
        )
    position = {name: code for code, name in enumerate(spellings)}
    group = np.full(len(used), -1, dtype=np.int16)
    group[used] = look_up(np.array([position[name] for name in finals], dtype=np.int16), codes)
    grouping = Grouping(
        tuple(values.column for values in columns),
        {name: tuple(written) for name, written in spellings.items()},
    )
    findings = [finding for values in columns for finding in values.findings]
    return Groups(
        group, tuple(spellings), grouping, (*findings, *unclear, *_unmerged(merges, known))
    )


def with_stranded(groups: Groups, columns: Sequence[Values]) -> Groups:
    """Add a group for each value whose rows all have a missing value in another group column.

    Such a value is in no combination, so its loss would otherwise go unreported.
    """
    codes, names, known = groups.codes.copy(), list(groups.names), groups.codes >= 0
    for values in columns if len(columns) > 1 and not known.all() else ():
        for code in np.setdiff1d(values.codes[codes < 0], np.append(values.codes[known], -1)):
            name = values.names[code]
            codes[(values.codes == code) & (codes < 0)] = len(names)
            names.append(f"{values.column.name} {name}" if key(name) in map(key, names) else name)
    return replace(groups, codes=codes, names=tuple(names))


def keep_groups(groups: Groups, used: Flags | slice) -> Groups:
    """The groups of the ``used`` rows alone."""
    codes = groups.codes[used]
    present = tally(codes, len(groups.names)) > 0
    names = tuple(name for name, there in zip(groups.names, present, strict=True) if there)
    spellings = {name: groups.grouping.spellings[name] for name in names}
    position = (np.cumsum(present) - 1).astype(np.int16)
    grouping = Grouping(groups.grouping.columns, spellings)
    codes = look_up(position, codes)
    return Groups(codes, names, grouping, groups.findings + _placeholders(grouping))


def find_groups(names: Sequence[str], wanted: Sequence[str], setting: str) -> list[str]:
    """The exact names of the ``wanted`` groups, matched ignoring case and spacing."""
    known = {key(name): name for name in names}
    for name in wanted:
        if key(name) not in known:
            raise InputError(
                f"There is no group {name!r}. The groups are {listing(names, 20)}.", setting=setting
            )
    return [known[key(name)] for name in wanted]


def undisclosed_groups(grouping: Grouping) -> list[str]:
    """The groups whose names, such as "Declined to say", mean that the group is not known."""

    def says_nothing(cell: str) -> bool:
        return key(cell) in MISSING or bool(_UNDISCLOSED.search(key(cell).replace("_", " ")))

    return [name for name in grouping.spellings if any(map(says_nothing, name.split(NAME_JOINER)))]


def too_many_groups(columns: Sequence[str], count: int) -> InputError:
    return InputError(
        f"Grouping by {listing(columns)} gives {count:,} groups, and the limit is {MAX_GROUPS}. "
        "Choose a column with fewer values, cut a numeric one into bands, or merge groups.",
        setting=("group", "band", "merge"),
    )


def natural_order(name: str) -> list[str | int]:
    """A sort key that puts 2 before 10."""
    parts = re.split(r"(\d{1,18})", name)
    return [int(part) if index % 2 else part for index, part in enumerate(parts)] + [-1, name]


def _combine(columns: Sequence[Values], used: Flags) -> tuple[Codes, list[tuple[int, ...]]]:
    """Number the combinations that occur, in the order of the columns' own values."""
    codes: Codes = np.zeros(np.count_nonzero(used), dtype=np.int32)
    combinations: list[tuple[int, ...]] = [()]
    for values in columns:
        size = len(values.names)
        codes *= size
        codes += values.codes[used]
        present = tally(codes, len(combinations) * size) > 0
        occurring = np.flatnonzero(present).tolist()
        combinations = [(*combinations[c // size], c % size) for c in occurring]
        if len(combinations) > _MOST_VALUES:
            raise too_many_groups([values.column.name for values in columns], len(combinations))
        if not present.all():
            codes = look_up(np.cumsum(present, dtype=np.int32) - 1, codes)
    return codes, combinations


def _spelling_findings(
    column: str, name: str, written: list[str], decimal: str | None
) -> list[Finding]:
    thousands = {text for text in written if _ONE_OR_A_THOUSAND.fullmatch(text.strip())}
    cases = sorted({text.strip() if text in thousands else tidy(text) for text in written})
    if len(cases) == 1:
        return []
    if thousands and decimal != ".":
        raise InputError(
            f"Column {column!r} has {listing(cases)}, which are one group only if the point is a "
            "decimal mark. Choose that mark, or write the numbers without thousands marks.",
            setting="decimal",
        )
    return [
        Finding.of(
            "spellings-merged",
            "In {column!r}, the spellings {spellings} are read as one group, {name!r}.",
            column=column,
            spellings=listing(cases),
            name=name,
            groups=[name],
        )
    ]


def _placeholders(grouping: Grouping) -> tuple[Finding, ...]:
    names = [
        name
        for name, spellings in grouping.spellings.items()
        if all(any(key(cell) in _PLACEHOLDERS for cell in spelling) for spelling in spellings)
    ]
    if not names:
        return ()
    return (
        Finding.of(
            "placeholder-group",
            "Kept as a group: {groups:list}. If that means 'not known', leave it out.",
            groups=names,
        ),
    )


def _unmerged(merges: Sequence[Merge], known: set[str]) -> list[Finding]:
    absent = [member for merge in merges for member in merge.members if key(member) not in known]
    if not absent:
        return []
    return [
        Finding.of(
            "nothing-to-merge",
            "No row is in {groups:list}, so there was nothing to merge under that name.",
            "warning",
            groups=absent,
        )
    ]


def merged_values(
    values: Mapping[str, Sequence[str]], merges: Sequence[Merge]
) -> tuple[dict[str, dict[str, str]], list[Finding]]:
    """For each column, the new name of each of its ``values`` that is merged.

    A merge is about the one column that has most of its members. Each may be ``column=value``.

    >>> merged_values({"sex": ["1", "2"], "race": ["1", "2", "3"]}, [Merge("Rest", ("2", "3"))])
    ({'sex': {}, 'race': {'2': 'Rest', '3': 'Rest'}}, [])
    """
    renamed: dict[str, dict[str, str]] = {column: {} for column in values}
    findings = []
    for merge in merges:
        wanted = set(map(key, merge.members))
        found = {
            column: [name for name in names if wanted & member_keys(column, name)]
            for column, names in values.items()
        }
        most = max(map(len, found.values()))
        column, *others = (column for column in found if len(found[column]) == most)
        if not others:
            renamed[column] |= dict.fromkeys(found[column], tidy(merge.name))
        elif most:
            findings.append(
                Finding.of(
                    "merge-ambiguous",
                    "Nothing was merged as {name!r}, since {columns} have the same values. Say "
                    "which you mean, as in '{column}={value}'.",
                    "warning",
                    name=merge.name,
                    columns=listing([column, *others]),
                    column=column,
                    value=found[column][0],
                    groups=found[column][:1],
                )
            )
    return renamed, findings


def member_keys(column: str, name: str) -> set[str]:
    """The keys by which a merge can name one column's value."""
    return {key(name), key(f"{column}={name}")}
