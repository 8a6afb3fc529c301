"""Which column a merge is about, where people are grouped by several."""

from collections.abc import Mapping, Sequence

from fairness.core.finding import Finding
from fairness.core.phrases import listing
from fairness.data.files.cells import key, tidy
from fairness.data.roles import Merge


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
            message = (
                f"Nothing was merged as {merge.name!r}, since {listing([column, *others])} have "
                f"the same values. Say which you mean, as in '{column}={found[column][0]}'."
            )
            findings.append(Finding("merge-ambiguous", message, "warning"))
    return renamed, findings


def member_keys(column: str, name: str) -> set[str]:
    """The keys by which a merge can name one column's value."""
    return {key(name), key(f"{column}={name}")}
