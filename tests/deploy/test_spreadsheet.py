import csv
import io

import pandas as pd
import pytest

from fairness.deploy.downloads import spreadsheet_csv


def cells(frame, **style):
    text = io.StringIO(spreadsheet_csv(frame, **style).decode("utf-8-sig"), newline="")
    return list(csv.reader(text, delimiter=style.get("separator", ",")))


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-1+A1", "@SUM(A1)", " =1", "\t1", "\r=1", "-1\n+A1"]
)
@pytest.mark.parametrize("dtype", ["str", "object", "category"])
def test_text_and_headers_cannot_start_a_formula(text, dtype):
    assert cells(pd.DataFrame({text: [text]}, dtype=dtype)) == [["'" + text], ["'" + text]]


@pytest.mark.parametrize("text", ["-1", "+0,5", "-1.5e-3", "-12%", "007", "NA", "a=b", "x\r=1"])
def test_numbers_and_harmless_text_stay_as_they_are(text):
    assert cells(pd.DataFrame({"a": [text]})) == [["a"], [text]]


def test_types_gaps_and_repeated_names_are_kept():
    frame = pd.DataFrame([[-0.5, None, -2], [None, "x", "=y"]], [3, 3], ["a", "a", 1])
    assert cells(frame, separator=";", decimal=",") == [
        ["a", "a", "1"],
        ["-0,5", "", "-2"],
        ["", "x", "'=y"],
    ]
