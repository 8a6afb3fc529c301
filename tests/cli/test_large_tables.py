"""What only a large table takes, such as chunks, threads and freed text, changes no result."""

import json

import numpy as np
import pandas as pd
import pytest

from fairness import arrays, runtime
from fairness.cli.main import main
from fairness.io import load
from fairness.io.files.reading import ReadOptions
from fairness.io.roles import Roles
from fairness.io.source import File
from fairness.metrics import curves

ROLES = Roles(outcome="repaid", groups=("sex",), score="score")


def write(path, form):
    rng = np.random.default_rng(0)
    score = rng.random(900).round(3)
    repaid, sex = (rng.random(900) < score) * 1, rng.choice(["F", "M"], 900)
    pd.DataFrame({"sex": sex, "repaid": repaid, "score": list(map(form, score))}).to_csv(
        path, index=False
    )
    return path


@pytest.mark.parametrize(
    ("form", "kept"),
    [(str, ["sex"]), ("{:.1%}".format, ["sex", "score"])],
    ids=["plain", "percent"],
)
def test_a_table_gives_the_same_fit_when_treated_as_large(
    tmp_path, capsys, monkeypatch, form, kept
):
    path = write(tmp_path / "loans.csv", form)

    def fit():
        roles = ["--outcome", "repaid", "--group", "sex", "--score", "score"]
        assert main(["fit", str(path), *roles, "--json"]) == 0
        return json.loads(capsys.readouterr().out, parse_float=lambda x: round(float(x), 11))

    small = fit()
    monkeypatch.setattr(arrays.chunks, "__defaults__", (37,))
    monkeypatch.setattr(curves, "_STRETCH", 23)
    monkeypatch.setattr(runtime, "_LARGE", 0)
    monkeypatch.setattr(load, "MOST_ROWS_CHECKED", 0)
    assert fit() == small
    assert list(load.load_dataset(File.from_path(path), ReadOptions(), ROLES).table) == kept
