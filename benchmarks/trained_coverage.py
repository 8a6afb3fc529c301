"""Whether the widened limits cover a trained model's true gap, when every row judges its policy."""

import argparse

import numpy as np
import pandas as pd
from scipy.special import expit

from fairness.api import evaluate
from fairness.audit.pipeline import analyse_source
from fairness.audit.settings import Inputs, Settings
from fairness.io.roles import Roles
from fairness.io.source import File
from fairness.models.training import MODEL_LABELS, ModelName, Training

# The rows, the intercept of the outcome's log-odds, and the decimals that the features keep.
CASES = {
    "7,200 rows": (7200, -1.2, 3),
    "1,000 rows": (1000, -1.2, 3),
    "7,200 rows, 7% positive": (7200, -4.2, 3),
    "7,200 rows, whole-number features": (7200, -1.2, 0),
}
FEATURES = list("abcdef")


def draw(rows: int, intercept: float, decimals: int, random: np.random.Generator) -> pd.DataFrame:
    """Three in ten are in a group whose features differ in mean and in spread."""
    is_minority, x = random.random(rows) < 0.3, random.normal(size=(rows, len(FEATURES)))
    x[:, 0] += is_minority
    x[:, 1] *= 1 + is_minority
    chance = expit(1.2 * x[:, 0] - 0.7 * x[:, 1] * x[:, 2] + x[:, 3] + intercept)
    table = pd.DataFrame(x.round(decimals), columns=FEATURES)
    return table.assign(g=np.where(is_minority, "u", "v"), y=(random.random(rows) < chance) * 1)


def simulate(model: ModelName, case: str, runs: int) -> list[float]:
    """The shares of runs judged on every row, with the true gap covered, and that pass."""
    (rows, *shape), random, results = CASES[case], np.random.default_rng(0), []
    new = draw(100_000, *shape, random)
    for seed in range(runs):
        source = File.from_bytes("t.csv", draw(rows, *shape, random).to_csv(index=False).encode())
        inputs = Inputs(source, Roles("y", ("g",)), training=Training(model, seed=seed))
        found = analyse_source(Settings(inputs, choice="goal"))
        judged, trained = found.chosen.on(found.judged_rows), found.scored.scores.model
        assert judged and judged.gap_interval and trained
        score = trained.scores(new[FEATURES])
        truth = evaluate(found.chosen.policy, new.y, score, sensitive_features=new.g).gap or 0
        covered = truth <= judged.gap_interval[1]
        results.append((found.judged_rows == "all", covered, judged.verdict == "within"))
    return list(np.mean(results, axis=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=60)
    runs = parser.parse_args().runs
    for model in MODEL_LABELS:
        for case in CASES:
            shares = " | ".join(f"{share:.0%}" for share in simulate(model, case, runs))
            print(f"| {model} | {case} | {shares} |", flush=True)


if __name__ == "__main__":
    main()
