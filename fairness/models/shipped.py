"""The default model of Adult and its scores, cached in the package.

The first page shows them, and would otherwise wait for scikit-learn to load and train six models.
``python -m scripts.build_default_scores`` writes the cache, and a test holds it to a fresh one.
"""

import json
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from fairness.io.bundled import BUNDLED, TABLES
from fairness.io.dataset import Dataset
from fairness.models.predictor import CategoryInput, NumberInput, Predictor
from fairness.models.scores import ScoredRows, Scores, TrainedModel
from fairness.models.training import Training
from fairness.policy.profile import Profile

CACHE = TABLES / "adult-scores.npz"


def shipped_scores(dataset: Dataset, training: Training) -> Scores | None:
    """The cached scores, if they are of these very rows, roles and training."""
    if dataset.roles != BUNDLED["adult"].roles or replace(training, salt=None) != Training():
        return None
    with np.load(CACHE) as cache:
        if cache["data"] != _identity(dataset):
            return None
        score, is_held_out = cache["score"], cache["is_held_out"]
        model = _model(json.loads(cache["model"].item(), object_hook=_with_tuples))
    tuning, held_out = (
        ScoredRows(np.flatnonzero(side), score[side], None) for side in (~is_held_out, is_held_out)
    )
    return Scores(dataset, tuning, held_out, model, is_out_of_fold=True, is_shipped=True)


def write_cache(scores: Scores) -> None:
    """Save freshly trained scores as the cache."""
    tuning, held_out, rows = scores.tuning, scores.held_out, np.arange(len(scores.dataset.group))
    assert tuning and held_out and scores.model and scores.is_out_of_fold and not scores.findings
    score = np.empty(len(rows))
    score[tuning.rows], score[held_out.rows] = tuning.score, held_out.score
    np.savez_compressed(
        CACHE,
        data=_identity(scores.dataset),
        score=score,
        is_held_out=np.isin(rows, held_out.rows),
        model=json.dumps(asdict(scores.model), default=np.ndarray.tolist),
    )


def _identity(dataset: Dataset) -> str:
    return f"{dataset.sha256}, {len(dataset.group)} rows, decimal {dataset.decimal}"


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(each) if isinstance(each, list) else each for name, each in fields.items()}


def _model(fields: dict[str, Any]) -> TrainedModel:
    """The inverse of ``asdict``. Reading a model file instead would load pydantic at the start."""
    saved = fields["predictor"]
    predictor = Predictor(
        saved["kind"],
        tuple(NumberInput(**each) for each in saved["numbers"]),
        tuple(CategoryInput(**each) for each in saved["categories"]),
        saved["intercept"],
        {name: np.array(numbers) for name, numbers in saved["arrays"].items()},
    )
    profiles = {name: Profile(**each) for name, each in fields["profiles"].items()}
    return replace(TrainedModel(**fields), predictor=predictor, profiles=profiles)
