"""A made-up screening test, for seeing what base rates and score quality do."""

import hashlib
import math
from statistics import NormalDist
from string import ascii_uppercase

import numpy as np
import pandas as pd

from fairness.errors import InputError
from fairness.io.files.reading import ReadOptions
from fairness.io.files.table import Table
from fairness.io.limits import check_shape
from fairness.io.roles import Roles
from fairness.io.source import Simulated, SimulatedGroup
from fairness.wording import Wording

ROLES = Roles(
    "outcome", ("group",), positive="1", score="score", baseline=0.5, selected_is_good=True, id="id"
)
WORDING = Wording(
    "have the condition",
    "do not have the condition",
    people={f"Group {letter}": f"people in group {letter}" for letter in ascii_uppercase},
)


def simulate(source: Simulated) -> Table:
    """Simulate a table. Each group has its own random stream, so editing one changes no other."""
    if not 2 <= len(source.groups) <= len(ascii_uppercase) or source.seed < 0:
        raise InputError("A simulation needs 2 to 26 groups, and a seed of 0 or more.")
    check_shape(sum(group.size for group in source.groups), 4)
    parts = [
        _people(f"Group {ascii_uppercase[i]}", group, np.random.default_rng([source.seed, i]))
        for i, group in enumerate(source.groups)
    ]
    frame = pd.concat(parts, ignore_index=True)
    numbers = np.arange(1, len(frame) + 1)
    frame.insert(0, "id", numbers)
    digest = hashlib.sha256(repr(source).encode()).hexdigest()
    header = tuple(frame.columns)
    return Table(frame.astype(str), numbers, header, ReadOptions(decimal="."), (), source, digest)


def _people(name: str, group: SimulatedGroup, rng: np.random.Generator) -> pd.DataFrame:
    """One group's rows from a binormal model with the given AUC. Scores are true probabilities."""
    if not (group.size >= 2 and 0 < group.base_rate < 1 and 0.5 <= group.auc < 1):
        raise InputError(
            f"{name} needs at least 2 people, a base rate between 0 and 1, and an AUC from 0.5 "
            "to below 1."
        )
    positives = min(max(round(group.size * group.base_rate), 1), group.size - 1)
    outcome = (np.arange(group.size) < positives).astype(int)
    distance = math.sqrt(2) * NormalDist().inv_cdf(group.auc)
    signal = rng.standard_normal(group.size) + distance * (outcome - 0.5)
    logit = distance * signal + math.log(group.base_rate / (1 - group.base_rate))
    score = (1 / (1 + np.exp(-logit))).round(6)
    return pd.DataFrame({"group": name, "outcome": outcome, "score": score})
