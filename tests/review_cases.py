"""Small scored files and hand-made counts, which the tests of reviews share."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from fairness.audit.analysis import analyse
from fairness.audit.scored_data import build_scored_data
from fairness.audit.settings import Inputs, Settings
from fairness.io.load import build_dataset, read_table
from fairness.io.roles import Roles
from fairness.io.source import File
from fairness.metrics.evaluation import Confusion, summarise
from fairness.metrics.verdict import Standard
from fairness.models.training import Training
from fairness.policy.goal import Goal

ROLES = Roles("repaid", ("group",), score="score", id="id")


def scored_table(groups=("A", "B"), rows=3000):
    """Each group scores lower, and is told apart less well, than the one before."""
    random = np.random.default_rng(0)
    code, repaid = random.integers(len(groups), size=rows), random.random(rows) < 0.4
    rank = code / (len(groups) - 1)
    logit = random.normal(size=rows) + repaid * (2.5 - rank) - 1 - rank / 2
    return pd.DataFrame(
        {
            "id": [f"person-{row}" for row in range(rows)],
            "group": np.array(list(groups))[code],
            "region": random.choice(["north", "south", "west"], rows),
            "repaid": repaid.astype(int),
            "score": np.round(1 / (1 + np.exp(-logit)), 9),
        }
    )


def inputs_of(table=None, *, test_size=0.3, **roles):
    content = (scored_table() if table is None else table).to_csv(index=False).encode()
    source = File.from_bytes("loans.csv", content)
    return Inputs(source, replace(ROLES, **roles), training=Training(test_size=test_size))


@cache
def scored_data_of(inputs, audit=False):
    dataset = build_dataset(read_table(inputs.source, inputs.reading), inputs.roles)
    return build_scored_data(inputs, dataset, audit=audit)


def analysis_of(inputs=None, *, choice="goal", audit=False, **settings):
    inputs = inputs or inputs_of()
    return analyse(Settings(inputs, choice=choice, **settings), scored_data_of(inputs, audit))


def counts(tp, positives, fp, negatives):
    return Confusion(tp, fp, positives - tp, negatives - fp, positives, negatives)


def judged(margin=0.1, criterion="equalized-odds", reported_only=(), **groups):
    found = summarise(groups, frozenset(reported_only), 0, Goal(criterion=criterion))
    return found if margin is None else found.held_to(Standard(margin))


def coarse_inputs(**options):
    """A model learns from a few ratings, so its tuning scores are its own and cannot judge it."""
    return inputs_of(
        scored_table().assign(score=lambda t: (4 * t.score).round()), score=None, **options
    )
