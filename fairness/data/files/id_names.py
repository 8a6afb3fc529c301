"""What a column's name says about whether it holds IDs or counts."""

import re

from fairness.data.files.cells import key

# Only tables up to this size are searched for ID and count columns that the user did not name.
MOST_ROWS_CHECKED = 1_000_000
_MOST_COUNTED_ROWS, _MOST_COUNTED_COLUMNS = 100_000, 20

_ID = ("id", "uuid", "guid")
_COUNT = ("people", "count", "n", "freq", "frequency")
_PERSON = (
    "person|patient|customer|cust|client|user|member|applicant|candidate|employee|emp|student|"
    "subject|participant|respondent|borrower|defendant|individual"
)
_PERSON_ID = re.compile(
    rf"id|uuid|guid|pid|ssn|mrn|email|({_PERSON})(id|uuid|guid|key|code|no|nr|nbr|num|number)?"
)


def name_words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def names_people(name: str) -> bool:
    """Whether a column's name suggests a person's ID.

    >>> [names_people(name) for name in ("ID", "patient_nbr", "CustomerId", "branch_id")]
    [True, True, True, False]
    """
    return bool(_PERSON_ID.fullmatch("".join(name_words(name))))


def named_as_id(name: str) -> bool:
    """Whether a column's name suggests an ID of any kind, such as ``branch_id``."""
    return names_people(name) or any(word in _ID for word in name_words(name)[-1:])


def named_as_count(name: str) -> bool:
    return key(name) in _COUNT


def may_hold_counts(rows: int, columns: int) -> bool:
    """Whether a table is small enough to keep whole and test for being a table of counts."""
    return rows <= _MOST_COUNTED_ROWS and columns <= _MOST_COUNTED_COLUMNS
