"""Format lists of names for messages."""

from collections.abc import Iterable, Sequence


def listed(items: Sequence[str]) -> str:
    """Join items with commas and a final "and".

    >>> listed(["a", "b", "c"])
    'a, b and c'
    """
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def listed_groups(groups: Sequence[str], most: int = 4) -> str:
    """Quote and join group names. Beyond ``most`` items, the last one counts the rest.

    >>> listed_groups("ab"), listed_groups("abcde", most=3)
    ("'a' and 'b'", "'a', 'b' and 3 other groups")
    """
    names = [f"'{name}'" for name in groups]
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} other groups"]
    return listed(names)


def listing(names: Iterable[str], most: int = 8) -> str:
    """Quote and join values with ``repr``, truncating long values and long lists.

    >>> listing("abcd", most=2)
    "'a', 'b' and 2 more"
    """
    names = list(names)
    shown = ", ".join(repr(name if len(name) <= 60 else name[:59] + "…") for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
