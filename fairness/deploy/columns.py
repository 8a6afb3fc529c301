"""Which columns of a new table a policy reads, and which it adds."""

from collections.abc import Sequence
from dataclasses import dataclass

from fairness.core.grouping import Grouping
from fairness.core.policy import Policy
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
    """The policy's grouping. Without one, a column called "group" holds the groups' names."""
    return policy.grouping or Grouping.of_names(policy.staircases)


def model_of(policy: Policy) -> str | None:
    """The fingerprint of the trained model whose scores the policy was fitted on, if any."""
    return policy.origin.model if policy.origin else None


def score_column(policy: Policy, columns: Columns) -> str | None:
    """The column to read scores from, or None if the policy's model must compute them."""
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


def id_column(policy: Policy, columns: Columns) -> str | None:
    """The ID column, which only a policy with a lottery requires."""
    if policy.has_lottery and columns.id is None:
        raise InputError(
            "The policy has a lottery, which is drawn on each person's ID. "
            "Name the column that holds it.",
            setting="id",
        )
    return columns.id
