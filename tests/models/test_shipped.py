"""The cached scores of Adult's default model are what training gives, and serve nothing else."""

from dataclasses import replace

import numpy as np
import pytest

from fairness.audit.scored_data import build_scored_data
from fairness.audit.settings import Inputs
from fairness.io.load import load_dataset
from fairness.models.features import feature_frame
from fairness.models.score import train
from fairness.models.shipped import shipped_scores
from fairness.models.training import Training

ADULT = Inputs.bundled()


@pytest.fixture(scope="module")
def adult():
    return load_dataset(ADULT.source, ADULT.reading, ADULT.roles)


def test_the_cache_equals_a_fresh_training(adult):
    """If this fails after a change to training, run scripts/build_default_scores.py."""
    cached, fresh = shipped_scores(adult, Training()), train(adult, Training())
    for part in ("tuning", "held_out"):
        assert np.array_equal(getattr(cached, part).rows, getattr(fresh, part).rows)
        np.testing.assert_allclose(getattr(cached, part).score, getattr(fresh, part).score, 1e-9)
    assert (cached.findings, cached.is_out_of_fold) == (fresh.findings, fresh.is_out_of_fold)
    model = cached.model
    for field in ("fingerprint", "features", "numeric", "profiles"):
        assert getattr(model, field) == getattr(fresh.model, field)
    assert model.predictor.fingerprint == model.fingerprint
    features = feature_frame(adult.table, model.features, model.numeric, adult.decimal)
    scores = model.scores(features.iloc[cached.held_out.rows])
    np.testing.assert_allclose(scores, cached.held_out.score, 1e-14)


@pytest.mark.parametrize(
    "change", [{"seed": 1}, {"model": "forest"}, {"test_size": 0.2}, {"features": ("age",)}]
)
def test_any_other_training_is_run(adult, change):
    assert shipped_scores(adult, Training(**change)) is None


def test_other_rows_or_roles_are_trained_on(adult):
    others = [
        adult.take(np.arange(len(adult.group)) > 0),
        replace(adult, sha256="0" * 64),
        replace(adult, roles=replace(adult.roles, groups=("race",))),
    ]
    assert [shipped_scores(other, Training()) for other in others] == [None] * 3


def test_a_policy_for_the_model_as_this_machine_trains_it_is_known(adult):
    scored = build_scored_data(ADULT, adult)
    here = scored.scores.model.fingerprint
    elsewhere = replace(scored.scores.model, fingerprint="a", former_fingerprint="b")
    scored = replace(scored, scores=replace(scored.scores, model=elsewhere))
    assert [scored.has_model(each) for each in ("a", "b", here, "c")] == [True, True, True, False]
