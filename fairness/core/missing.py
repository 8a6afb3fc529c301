"""The texts that stand for a missing value."""

# In lower case. They count as missing in outcomes and numbers, but can be the name of a group.
MISSING = frozenset({"", "?", "-", "--", ".", "na", "n/a", "n.a.", "#n/a", "nan", "null", "<na>"})
