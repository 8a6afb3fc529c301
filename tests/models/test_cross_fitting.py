import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from benchmarks.carry_over import MODELS, on_new_people, population
from fairness.models.any_classifier import cross_fit, make_folds, scores_of
from fairness.models.cross_fitting import tuning_scores


@pytest.mark.parametrize("kind", ["one flag", "a flag and a weak number", "mostly zero"])
def test_the_promise_holds_on_new_people_where_out_of_fold_scores_break_it(kind):
    runs = [on_new_people(kind, MODELS["logistic"], 2000, seed) for seed in range(6)]
    (gap_out_of_fold, _), (gap, over_capacity) = np.mean(runs, axis=0)
    assert gap < 0.045 < gap_out_of_fold and over_capacity < 0.015


@pytest.mark.parametrize(
    "model", [DecisionTreeClassifier(random_state=0), KNeighborsClassifier(3), MODELS["logistic"]]
)
def test_scores_stay_out_of_fold_on_fine_features_even_if_the_model_ties_them(model):
    features, outcome, group = population("continuous", 1000, np.random.default_rng(0))
    folds = make_folds(5, features, outcome, None, None, 0)
    final, by_fold = cross_fit(model, features, outcome, None, positive=True, folds=folds)
    scores = tuning_scores(by_fold, scores_of(final, features, True), outcome, group, None)
    assert np.array_equal(scores, by_fold.unseen)
