"""Run one tool on saved arrays, for benchmarks/peers.py, and print the results as JSON.

Each tool is imported only when asked for, because error-parity lives in another environment.
"""

import inspect
import json
import sys
import time
import warnings
from importlib.metadata import version

import numpy as np

# A fit is repeated, and the best time kept, until this many seconds or runs are spent.
PATIENCE, MOST_RUNS = 2.0, 9


def argsort():
    return lambda outcome, score, group: np.argsort(score), None


def evenodds():
    import fairness

    warnings.simplefilter("ignore", fairness.FindingWarning)

    def fit(outcome, score, group):
        return fairness.fit_policy(outcome, score, sensitive_features=group)

    return fit, lambda policy, score, group: policy.chance(score, sensitive_features=group)


def fairlearn():
    from fairlearn.postprocessing import ThresholdOptimizer
    from sklearn.base import BaseEstimator

    class Scores(BaseEstimator):
        def fit(self, X, y):
            self.fitted_ = True
            return self

        def predict(self, X):
            return X[:, 0]

    def fit(outcome, score, group):
        optimizer = ThresholdOptimizer(
            estimator=Scores(), constraints="equalized_odds", predict_method="predict"
        )
        return optimizer.fit(score[:, None], outcome, sensitive_features=group)

    def chance(optimizer, score, group):
        return optimizer._pmf_predict(score[:, None], sensitive_features=group)[:, 1]

    return fit, chance


def error_parity():
    from error_parity import RelaxedThresholdOptimizer

    def fit(outcome, score, group):
        optimizer = RelaxedThresholdOptimizer(predictor=np.asarray, tolerance=0.0)
        return optimizer.fit(score, outcome, group=group, y_scores=score)

    def expected(rule, score):
        """It has no call for the chances, so they are read from its mix of rules."""
        if hasattr(rule, "classifiers"):
            parts = [expected(part, score) for part in rule.classifiers]
            return np.asarray(rule.probabilities) @ parts
        if inspect.isfunction(rule):  # a coin toss, whose chance is kept only in its closure
            return np.full(len(score), inspect.getclosurevars(rule).nonlocals["fpr_rand"])
        return np.full(len(score), rule.target_fpr) if hasattr(rule, "target_fpr") else rule(score)

    def chance(optimizer, score, group):
        rules = optimizer._realized_classifier.group_to_clf
        return np.select(
            [group == code for code in rules], [expected(r, score) for r in rules.values()]
        )

    return fit, chance


TOOLS = {
    "numpy": argsort,
    "evenodds": evenodds,
    "fairlearn": fairlearn,
    "error-parity": error_parity,
}


def best_time(call):
    """Seconds of CPU, on all threads, which other work on the machine disturbs least."""
    times = []
    while len(times) < MOST_RUNS and sum(times) < PATIENCE:
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return min(times)


def tuning_arrays(saved):
    return saved["outcome"].astype(int), saved["score"], saved["group"].astype(int)


def time_fits(tool, series, limit):
    """Seconds for each file of each rising series; None where it would take over the limit."""
    fit, _ = tool()
    fit(*(array[:10_000] for array in tuning_arrays(np.load(series[0][0]))))
    seconds = {}
    for paths in series:
        per_row = 0.0
        for path in paths:
            arrays = tuning_arrays(np.load(path))
            rows, seconds[path] = len(arrays[0]), None
            if per_row * rows <= limit:
                seconds[path] = best_time(lambda arrays=arrays: fit(*arrays))
                # Fixed costs swamp the small sizes, so only a large one predicts the next.
                per_row = seconds[path] / rows if rows >= 10**6 else 0.0
    return seconds


def save_chances(tool, paths):
    """Fit on each file's tuning rows, and save the held-out rows' chances beside it."""
    fit, chance = tool()
    saved_as = {path: f"{path}.{tool.__name__}.npy" for path in paths}
    for path in paths:
        saved = np.load(path)
        fitted = fit(*tuning_arrays(saved))
        np.save(saved_as[path], chance(fitted, saved["held_out_score"], saved["held_out_group"]))
    return saved_as


if __name__ == "__main__":
    name, task, *arguments = json.load(sys.stdin)
    result = {"time": time_fits, "chances": save_chances}[task](TOOLS[name], *arguments)
    print(json.dumps({"version": None if name == "evenodds" else version(name), "result": result}))
