"""Eran Raviv's worked example on Adult, step for step, weak model and all."""

import warnings
from dataclasses import replace

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder

from fairness.arrays import Codes
from fairness.errors import InputError
from fairness.findings import Finding
from fairness.io.checks import check_dataset
from fairness.io.dataset import Dataset
from fairness.io.row_counts import RowCounts, drop
from fairness.models.classifiers import describe
from fairness.models.features import feature_frame
from fairness.models.scores import ScoredRows, Scores

_NUMERIC = ["age", "fnlwgt", "education-num", "capital-gain", "capital-loss", "hours-per-week"]
_CATEGORIES = [
    "workclass",
    "education",
    "marital-status",
    "occupation",
    "relationship",
    "race",
    "sex",
    "native-country",
]

WEAK_MODEL = Finding.of(
    "weak-model",
    "The worked example's model barely learns, because its features are not scaled and the huge "
    "values of the survey weight 'fnlwgt' swamp the rest.",
)


def score_worked_example(dataset: Dataset) -> Scores:
    """Train and score as the published example does, with its rows, features, splits and seeds."""
    is_adult = {*_NUMERIC, *_CATEGORIES} <= set(dataset.table)
    if not is_adult or dataset.score is not None or dataset.weight is not None:
        raise InputError(
            "The worked example trains its own model on the bundled Adult data, without a score "
            "or weight column. Choose adult, or leave the preset out.",
            setting="preset",
        )
    dataset = _without_unknowns(dataset)
    features = feature_frame(dataset.table, _NUMERIC + _CATEGORIES, _NUMERIC, dataset.decimal)
    outcome = dataset.outcome.astype(int)
    rest, held_out = train_test_split(
        np.arange(len(outcome)), test_size=0.3, random_state=0, stratify=outcome
    )
    train, tuning = train_test_split(rest, test_size=0.3, random_state=1, stratify=outcome[rest])
    # Leaving out each first category gives the columns of get_dummies(drop_first=True).
    categories = [sorted(set(features[name]))[1:] for name in _CATEGORIES]
    dummies = OneHotEncoder(categories=categories, handle_unknown="ignore", sparse_output=False)
    encoder = ColumnTransformer(
        [("numbers", "passthrough", _NUMERIC), ("categories", dummies, _CATEGORIES)]
    )
    classifier = LogisticRegression(solver="liblinear", max_iter=2000)
    pipeline = Pipeline([("encode", encoder), ("classify", classifier)])
    with warnings.catch_warnings():
        # The example uses this solver. requirements.txt pins a release that still has it.
        warnings.filterwarnings("ignore", "The solver 'liblinear' was deprecated", FutureWarning)
        pipeline.fit(features.iloc[train], outcome[train])

    tuning_scores = pipeline.predict_proba(features.iloc[np.sort(tuning)])[:, 1]
    model = describe(pipeline, features, tuning_scores)

    def part(rows: Codes) -> ScoredRows:
        rows = np.sort(rows)
        return ScoredRows(rows, model.scores(features.iloc[rows]), None)

    dataset = replace(dataset, row_counts=replace(dataset.row_counts, training_only=len(train)))
    return Scores(dataset, part(tuning), part(held_out), model, (WEAK_MODEL,))


def _without_unknowns(dataset: Dataset) -> Dataset:
    unknown = (dataset.table == "?").any(axis="columns").to_numpy()
    kept, dropped = drop({"a '?' in some column": unknown}, dataset.row_numbers)
    row_counts = dataset.row_counts
    complete = replace(
        dataset,
        table=dataset.table[kept].reset_index(drop=True),
        group=dataset.group[kept],
        row_numbers=dataset.row_numbers[kept],
        sample=dataset.sample.take(kept),
        row_counts=RowCounts(row_counts.read, int(kept.sum()), row_counts.dropped + dropped),
    )
    outdated = check_dataset(dataset)
    others = [finding for finding in dataset.findings if finding not in outdated]
    return replace(complete, findings=(*check_dataset(complete), *others))
