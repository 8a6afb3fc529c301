"""The adjusted score beside Fairlearn's ExponentiatedGradient, on Adult's held-out rows.

python -m benchmarks.adjusted [--splits 10] [--without-fairlearn] [--by sex] [--scores logistic]
python -m benchmarks.adjusted --rows 1000000     the time and memory of one large fit
"""

import argparse
import resource
import sys
import time
import warnings
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import expit
from threadpoolctl import threadpool_limits

from fairness import fit_policy
from fairness.audit.chances import chances
from fairness.audit.scored_data import ScoredData, build_scored_data
from fairness.audit.settings import Inputs
from fairness.io.bundled import BUNDLED
from fairness.io.load import load_dataset
from fairness.models.features import feature_frame
from fairness.policy.goal import Goal

COLUMNS = BUNDLED["adult"].adjust
# The gap is also given without the groups that have fewer held-out positives than this.
LARGE = 100


def todays(scored: ScoredData) -> np.ndarray:
    return chances(scored.baseline, scored.dataset, scored.scores.held_out)


def exact(scored: ScoredData) -> np.ndarray:
    return chances(
        scored.solve(Goal(tolerance=0.02)).policy, scored.dataset, scored.scores.held_out
    )


def adjusted(scored: ScoredData, *, as_today: bool = True) -> np.ndarray:
    goal = Goal("adjusted", adjust=COLUMNS, selection_rate="today" if as_today else None)
    policy = scored.solve(goal).policy
    return chances(policy, scored.dataset, scored.scores.held_out)


def fairlearn(scored: ScoredData) -> np.ndarray:
    """It retrains the same kind of model, on the same features and rows, with its own defaults."""
    from fairlearn.reductions import EqualizedOdds, ExponentiatedGradient
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.linear_model import LogisticRegression

    dataset, model = scored.dataset, scored.scores.model
    tune, judge = scored.scores.tuning.rows, scored.scores.held_out.rows
    frame = feature_frame(dataset.table, model.features, model.numeric, dataset.decimal)
    numbers, texts = frame[list(model.numeric)], frame.drop(columns=list(model.numeric))
    if scored.inputs.training.model == "logistic":
        learner = LogisticRegression(solver="newton-cholesky")
        parts = [(numbers - numbers.mean()) / numbers.std(), pd.get_dummies(texts)]
    else:
        kinds = [False] * numbers.shape[1] + [True] * texts.shape[1]
        learner = HistGradientBoostingClassifier(categorical_features=kinds, random_state=0)
        parts = [numbers, texts.apply(lambda column: pd.factorize(column)[0])]
    features = pd.concat(parts, axis="columns").to_numpy(float)
    mix = ExponentiatedGradient(learner, EqualizedOdds())
    mix.fit(features[tune], dataset.outcome[tune] * 1, sensitive_features=dataset.group[tune])
    used = mix.weights_[mix.weights_ > 0]
    votes = sum(share * mix.predictors_[n].predict(features[judge]) for n, share in used.items())
    return votes.round(9)


POLICIES = {
    "Today's cutoff": todays,
    "Adjusted, today's selection rate": adjusted,
    "Adjusted, any selection rate": lambda scored: adjusted(scored, as_today=False),
    "Best fair policy, tolerance 0.02": exact,
    "ExponentiatedGradient": fairlearn,
}


def measured(scored: ScoredData, decide) -> dict[str, float]:
    start = time.process_time()
    chance = decide(scored)
    seconds = time.process_time() - start
    judged = scored.dataset.judged(scored.scores.held_out.rows, None)
    result = judged.evaluate(chance, Goal())
    names = [name for name, group in result.groups.items() if group.positives >= LARGE]
    kept = np.isin(np.array(judged.names)[judged.group], names)
    large = scored.dataset.judged(scored.scores.held_out.rows[kept], None)
    shares = {
        "Accuracy": result.accuracy,
        "Gap": result.gap,
        "Gap, large groups": large.evaluate(chance[kept], Goal()).gap,
        "Selected": result.selection_rate,
        "Lottery": result.lottery_share,
    }
    return {name: 100 * share for name, share in shares.items()} | {"CPU seconds": seconds}


def compare(splits: int, policies: list[str], groups: list[str], models: list[str]) -> None:
    usual, records = Inputs.bundled(), []
    for seed, group, model in product(range(splits), groups, models):
        roles = replace(usual.roles, groups=(group,))
        training = replace(usual.training, seed=seed, model=model)
        inputs = replace(usual, roles=roles, training=training)
        scored = build_scored_data(inputs, load_dataset(inputs.source, inputs.reading, roles))
        for name in policies:
            where = {"By": group, "Scores": model, "Policy": name}
            records.append(where | measured(scored, POLICIES[name]))
            print(seed, records[-1], file=sys.stderr, flush=True)
    means = pd.DataFrame(records).groupby(["By", "Scores", "Policy"], sort=False).mean()
    print(means.round(1).to_string())


def large_fit(rows: int) -> None:
    """Adult's columns and sexes, drawn with replacement, with simulated scores and outcomes."""
    usual, random = Inputs.bundled(), np.random.default_rng(0)
    adult = load_dataset(usual.source, usual.reading, usual.roles)
    drawn = random.integers(len(adult.outcome), size=rows)
    columns = adult.table[list(COLUMNS)].iloc[drawn].reset_index(drop=True)
    outcome, group = adult.outcome[drawn], adult.group[drawn]
    score = expit(random.normal(2.5 * outcome + 0.5 * group - 2.8, 1.5))
    start = time.process_time()
    with warnings.catch_warnings(action="ignore"):
        fit_policy(outcome, score, sensitive_features=group, method="adjusted", adjust=columns)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{rows:,} rows: {time.process_time() - start:.1f} s of CPU, {peak:.0f} MB at the peak")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--splits", type=int, default=10)
    parser.add_argument("--without-fairlearn", action="store_true")
    parser.add_argument("--by", nargs="+", default=["sex", "race"])
    parser.add_argument("--scores", nargs="+", default=["logistic", "boosting"])
    parser.add_argument("--rows", type=int)
    args = parser.parse_args()
    with threadpool_limits(1):
        if args.rows:
            large_fit(args.rows)
        else:
            policies = list(POLICIES)[: -1 if args.without_fairlearn else None]
            compare(args.splits, policies, args.by, args.scores)


if __name__ == "__main__":
    main()
