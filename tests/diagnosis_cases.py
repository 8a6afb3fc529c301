"""A scored file in which the gap goes with the ward, and old people in the north are missed."""

import numpy as np
import pandas as pd

from fairness.io.roles import Roles

ROLES = Roles("ill", ("sex",), score="score", id="id")


def patients(rows=12_000):
    random = np.random.default_rng(0)
    female, ill = random.random((2, rows)) < 0.5
    surgery = random.random(rows) < np.where(female, 0.75, 0.25)
    region, age = random.choice(["north", "south", "west"], rows), random.integers(20, 81, rows)
    shift = np.where(ill, 1.0, -1.5) - 3 * (ill & (region == "north") & (age > 60))
    logit = random.normal(size=rows) + shift + 1.4 * (surgery & ~ill)
    return pd.DataFrame(
        {
            "id": [f"person-{row}" for row in range(rows)],
            "sex": np.where(female, "Female", "Male"),
            "ward": np.where(surgery, "surgery", "medicine"),
            "region": region,
            "age": age,
            "ill": ill.astype(int),
            "score": np.round(1 / (1 + np.exp(-logit)), 6),
        }
    )
