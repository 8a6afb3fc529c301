"""The bound on blanks, against every way of filling them in."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairness import Policy, analyse

VALUES = {"g": ["a", "b"], "y": [0, 1], "s": [0.2, 0.5, 0.8]}
COMPLETE = [(*cells, 3) for cells in product(*VALUES.values())]
POLICY = Policy.from_cutoffs({"a": 0.4, "b": 0.6})
ROW = st.tuples(*(st.sampled_from([*each, None]) for each in VALUES.values()), st.integers(1, 9))


def rates(rows, name):
    """The group's true positive, false positive and selection rates."""
    _, y, s, n = (np.array(each) for each in zip(*(r for r in rows if r[0] == name), strict=True))
    selected = POLICY.chance(s, sensitive_features=[name] * len(s))
    return [np.average(selected, weights=n * among) for among in (y == 1, y == 0, 1)]


@settings(max_examples=25)
@given(st.lists(ROW.filter(lambda row: None in row), min_size=1, max_size=2))
def test_the_extremes_are_those_of_the_best_and_the_worst_filling(blanks):
    def fillings(row):
        cells = (VALUES[c] if v is None else [v] for c, v in zip(VALUES, row, strict=False))
        return [(*each, row[-1]) for each in product(*cells)]

    table = pd.DataFrame(COMPLETE + blanks, columns=[*VALUES, "n"])
    roles = {"outcome": "y", "group": "g", "score": "s", "count": "n", "policy": POLICY}
    bounds = {}
    for criterion in ("equalized-odds", "demographic-parity"):
        bounds |= analyse(table, **roles, criterion=criterion).held_out.extremes
    for name in "ab":
        filled = [rates(COMPLETE + list(rows), name) for rows in product(*map(fillings, blanks))]
        for rate, possible in zip(bounds, np.transpose(filled), strict=True):
            low, high = (end.rate(rate) for end in bounds[rate][name])
            assert low <= possible.min() + 1e-12 and possible.max() <= high + 1e-12
            if all(row[0] for row in blanks):
                assert (low, high) == pytest.approx((possible.min(), possible.max()))
