from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import Pipeline

from fairness.models import classifiers as models
from fairness.models.predictor import extract_predictor
from fairness.models.training import MODEL_LABELS, Training


def people(seed, towns):
    """Missing numbers, numbers that tie, one that never varies, and many categories."""
    rng = np.random.default_rng(seed)
    numbers = {
        "income": np.where(rng.random(200) < 0.1, np.nan, rng.normal(size=200)),
        "rooms": rng.integers(9, size=200) / 10,
        "constant": np.ones(200),
    }
    words = {"town": rng.integers(towns, size=200), "home": rng.choice(["own", "rent", ""], 200)}
    return pd.DataFrame(numbers).join(pd.DataFrame(words).astype(str).astype(object))


def fitted(model, columns):
    features, training = people(0, 60)[columns], Training(model)
    outcome = np.random.default_rng(1).random(200) < people(0, 60)["rooms"]
    steps = [models._encoder(features, training), models._classifier(training, 1)]
    fewer = {"forest": {"n_estimators": 9, "n_jobs": None}, "boosting": {"max_iter": 9}}
    steps[1].set_params(**fewer.get(model, {}))
    return Pipeline(list(zip(["encode", "classify"], steps, strict=True))).fit(features, outcome)


@pytest.mark.parametrize("model", MODEL_LABELS)
@pytest.mark.parametrize("columns", [list(people(0, 1)), ["income", "rooms"], ["home"]], ids=str)
def test_scores_are_scikit_learns_and_the_same_in_any_batch(model, columns):
    pipeline, new = fitted(model, columns), people(2, 90)[columns]
    predictor = extract_predictor(pipeline)
    scores = predictor.scores(new)
    # Only a matrix product may add in another order.
    last_digits = 1e-14 if model == "logistic" else 0
    assert scores == pytest.approx(pipeline.predict_proba(new)[:, 1], rel=last_digits, abs=0)
    for start, end in [(0, 0), (7, 8), (3, 66)]:
        assert predictor.scores(new[start:end]).tolist() == scores[start:end].tolist()


@pytest.mark.parametrize(("field", "value"), [("right", 0), ("left", 10**6), ("input", 99)])
def test_a_tree_that_leads_nowhere_is_refused(field, value):
    predictor = extract_predictor(fitted("forest", ["rooms"]))
    nodes = predictor.arrays["nodes"].copy()
    nodes[field][0] = value
    with pytest.raises(ValueError, match="do not fit"):
        replace(predictor, arrays={**predictor.arrays, "nodes": nodes})
