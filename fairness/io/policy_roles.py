"""The column roles that a saved policy records, which apply unless the user overrides them."""

from collections.abc import Sequence
from dataclasses import replace

from fairness.io.files.cells import find_column, key, tidy, value_key
from fairness.io.files.table import Table
from fairness.io.groups import Groups
from fairness.io.outcome import CUT, default_positive, outcome_values
from fairness.io.roles import Band, Merge, Roles
from fairness.policy.grouping import NAME_JOINER
from fairness.policy.rules import PolicyFields


def policy_roles(policy: PolicyFields, roles: Roles) -> Roles:
    """These roles, overridden by all those that the policy records."""
    roles = replace(
        roles, score=policy.score_column or roles.score, lower_is_positive=policy.lower_is_positive
    )
    roles = replace(roles, score_order=policy.score_order or None)
    if (basis := policy.basis) and basis.outcome:
        # A policy also records "good" by default, so only "bad" is known to be the user's choice.
        good = False if basis.selected_is_good is False else None
        roles = replace(roles, outcome=basis.outcome, positive=None, selected_is_good=good)
    if policy.grouping is None:
        return roles
    columns = policy.grouping.columns
    merges = []
    for name, spellings in policy.grouping.spellings.items():
        members = {NAME_JOINER.join(map(tidy, spelling)) for spelling in spellings}
        if members != {name}:
            merges.append(Merge(name, tuple(sorted(members))))
    return replace(
        roles,
        groups=tuple(column.name for column in columns),
        bands=tuple(Band(column.name, column.edges) for column in columns if column.edges),
        merges=tuple(merges),
    )


def policy_columns(policy: PolicyFields | None) -> tuple[str, ...]:
    """The group columns that the policy decides by."""
    grouping = policy.grouping if policy and policy.uses_group else None
    return tuple(column.name for column in grouping.columns) if grouping else ()


def policy_bands(policy: PolicyFields | None, columns: Sequence[str]) -> list[Band]:
    own = policy.grouping.columns if policy and policy.grouping else ()
    return [Band(find_column(columns, c.name), c.edges) for c in own if c.edges]


def positive_for(policy: PolicyFields | None, roles: Roles, table: Table) -> str | None:
    """The positive value: the user's, or else the policy's.

    None if the column has been recoded as yes/no and no longer contains the policy's value.
    """
    recorded = policy.basis.positive if policy and policy.basis else None
    if roles.positive is not None or recorded is None:
        return roles.positive
    if not (CUT.fullmatch(recorded) or default_positive([recorded, "1"])):
        values = outcome_values(table.worded(roles.outcome))
        label = table.labels_of(roles.outcome).label(recorded)
        if value_key(label) not in map(value_key, values) and default_positive(values):
            return None
    return recorded


def reported_only_for(policy: PolicyFields | None, groups: Groups) -> list[str]:
    """The policy's report-only groups, where the rows are grouped by its own columns."""
    if not (policy and policy.basis and policy.grouping):
        return []
    own, used = ([key(c.name) for c in g.columns] for g in (policy.grouping, groups.grouping))
    named = set(map(key, policy.basis.reported_only)) if own == used else set()
    return [name for name in groups.names if key(name) in named]


def is_policys(merge: Merge, policy: PolicyFields | None) -> bool:
    return policy is not None and merge in policy_roles(policy, Roles("", ())).merges
