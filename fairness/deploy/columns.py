"""Which columns of a new table a policy reads, and which it adds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fairness.core.finding import Finding
from fairness.core.grouping import Grouping
from fairness.core.policy import Policy
from fairness.data.files.cells import key
from fairness.errors import InputError

# The column that is added when a model scores the rows.
MODEL_SCORE = "model_score"


@dataclass(frozen=True)
class Columns:
    """Column names. The score and the groups default to those that the policy was fitted on.

    ``prefix`` goes before the name of each added column.
    """

    score: str | None = None
    groups: Sequence[str] = ()
    id: str | None = None
    prefix: str = ""


def grouping_of(policy: Policy) -> Grouping:
    """The policy's grouping, or what stands in for it in a policy made from bare cutoffs."""
    return policy.grouping or Grouping.of_names(policy.staircases)


def model_of(policy: Policy) -> str | None:
    """The fingerprint of the model that the policy belongs to."""
    return policy.origin.model if policy.origin else None


def score_column(policy: Policy, columns: Columns) -> str | None:
    """None when only the policy's model can give the scores."""
    if columns.score is not None:
        return columns.score
    return None if model_of(policy) else policy.score_column or "score"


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


def stand_in_findings(
    policy: Policy, used: Sequence[str], present: Sequence[str]
) -> Iterator[Finding]:
    """Another column can hold the same codes as the policy's own, and mean something else."""
    own = policy.grouping.columns if policy.grouping else ()
    for column, name in zip(own, used, strict=False):
        if key(name) != key(column.name) and key(column.name) in map(key, present):
            message = (
                f"The policy decides by {column.name!r}, which the file has, but {name!r} was read "
                "in its place. Unless they mean the same, decide again without naming a group."
            )
            yield Finding("group-column-replaced", message, "warning")


def adjust_columns(policy: Policy) -> tuple[str, ...]:
    return policy.scorecard.names if policy.scorecard else ()


def id_column(policy: Policy, columns: Columns) -> str | None:
    if policy.has_lottery and columns.id is None:
        raise InputError(
            "The policy has a lottery, which is drawn on each person's ID. "
            "Name the column that holds it.",
            setting="id",
        )
    return columns.id
