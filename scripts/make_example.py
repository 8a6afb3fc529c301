"""Make up the loan applications that the manual uses: python -m scripts.make_example

The score underrates people who work few hours, and the women here work fewer hours than the men.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

OUTPUT = Path(__file__).parents[1] / "examples" / "loans.csv"
PEOPLE = 6000


def applications() -> pd.DataFrame:
    random = np.random.default_rng(0)
    sex = random.choice(["Female", "Male"], PEOPLE)
    hours = random.normal(np.where(sex == "Male", 41, 33), 7).clip(5, 70).round()
    merit = random.normal(0.3, 2, PEOPLE)
    score = expit(merit + (hours - 37) / 10).round(3)
    days = np.sort(random.integers(365, size=PEOPLE))
    return pd.DataFrame(
        {
            "id": np.arange(10_001, 10_001 + PEOPLE),
            "applied": np.datetime64("2025-01-01") + days,
            "sex": sex,
            "age": random.integers(21, 70, PEOPLE),
            "hours": hours.astype(int),
            "income": (np.exp(10.6 + merit / 8 + random.normal(0, 0.2, PEOPLE)) // 100 * 100),
            "score": score,
            "result": np.where(score + random.normal(0, 0.05, PEOPLE) >= 0.5, "Lend", "Refuse"),
            "repaid": np.where(random.random(PEOPLE) < expit(merit), "yes", "no"),
        }
    ).astype({"income": int})


if __name__ == "__main__":
    applications().to_csv(OUTPUT, index=False, lineterminator="\n")
