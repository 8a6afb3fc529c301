"""Whether a tuned gap and capacity hold on new people, when the features are coarse or mixed.

python -m benchmarks.carry_over [--runs 20] [--rows 1000]
"""

import argparse
from itertools import product

import numpy as np
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from fairness.metrics.curves import build_curves
from fairness.metrics.evaluation import evaluate_curves
from fairness.models.any_classifier import cross_fit, make_folds, scores_of
from fairness.models.cross_fitting import tuning_scores
from fairness.policy.goal import Goal
from fairness.solve.solve import solve

GOAL = Goal(capacity=0.4)
NEW_PEOPLE = 20_000
MODELS = {
    "logistic": LogisticRegression(solver="newton-cholesky"),
    "forest": RandomForestClassifier(20, min_samples_leaf=5, random_state=0),
    "boosting": HistGradientBoostingClassifier(max_iter=30, early_stopping=False),
}
FEATURES = ("one flag", "three ratings", "a flag and a weak number", "mostly zero", "continuous")


def population(kind: str, people: int, random: np.random.Generator):
    """Features, outcomes and groups. The features go with the group, so the curves differ."""
    group = (random.random(people) < 0.35).astype(int)
    numbers = random.normal(0.4 * group[:, None], 1, (people, 3))
    flag = (numbers[:, :1] > -0.7).astype(float)
    features, effects = {
        "one flag": (flag, [3]),
        "three ratings": (numbers.round().clip(-1, 1), [1.2, 0.6, 0.3]),
        "a flag and a weak number": (np.hstack([flag, numbers[:, 1:2]]), [3, 0.03]),
        "mostly zero": (numbers * (random.random((people, 1)) < 0.4), [1.2, 0.6, 0.3]),
        "continuous": (numbers, [1.2, 0.6, 0.3]),
    }[kind]
    odds = features @ effects
    return features, random.random(people) < expit(odds - 0.6 * odds.mean()), group


def on_new_people(kind: str, model, rows: int, seed: int) -> np.ndarray:
    """The gap and the excess over the capacity: tuned out of fold, and as Even Odds tunes."""
    random = np.random.default_rng(seed)
    features, outcome, group = population(kind, rows, random)
    folds = make_folds(5, features, outcome, None, None, seed)
    final, by_fold = cross_fit(model, features, outcome, None, positive=True, folds=folds)
    carried = tuning_scores(by_fold, scores_of(final, features, True), outcome, group, None)
    new_features, new_outcome, new_group = population(kind, NEW_PEOPLE, random)
    new = build_curves(new_outcome, scores_of(final, new_features, True), new_group, "ab")
    found = []
    for scores in (by_fold.unseen, carried):
        policy = solve(build_curves(outcome, scores, group, "ab"), GOAL, explain=False).policy
        result = evaluate_curves(policy, new, GOAL)
        found.append((result.gap, max(result.selection_rate - GOAL.capacity, 0)))
    return np.array(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20, help="tables drawn per case")
    parser.add_argument("--rows", type=int, default=1000, help="tuning rows in each")
    options = parser.parse_args()
    print("| Features | Model | Gap, out of fold | Gap | Over capacity, out of fold ", end="")
    print("| Over capacity |\n|---|---|--:|--:|--:|--:|")
    for kind, (name, model) in product(FEATURES, MODELS.items()):
        runs = [on_new_people(kind, model, options.rows, seed) for seed in range(options.runs)]
        means = 100 * np.mean(runs, axis=0).T.ravel()
        print(f"| {kind} | {name} | {' | '.join(f'{m:.1f}' for m in means)} |", flush=True)


if __name__ == "__main__":
    main()
