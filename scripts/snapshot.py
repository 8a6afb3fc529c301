"""Record what a wide set of commands print and write, to compare before and after a change.

    python -m scripts.snapshot before      # then make the change
    python -m scripts.snapshot after
    diff -r before after

Give words after the folder to record only the commands whose names contain one of them.
"""

import html
import io
import json
import os
import re
import shlex
import sys
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import numpy as np
import pandas as pd

from fairness.cli.main import main

SCORED = "loans.csv --outcome repaid --score score --group sex"
WORDS = "--selected-words approved --unselected-words declined --positive-words repay"
DECIDED = "loans.csv --decision approved --group sex"
# Each is run for its text, its JSON and its report.
REVIEWS = {
    "fit": f"fit {SCORED} --save-policy fit.json",
    "fit-words": f"fit {SCORED} {WORDS} --selected-is bad --capacity 0.3 --fn-cost 2",
    "fit-cutoffs": f"fit {SCORED} --method cutoffs --selection-rate today",
    "fit-adjusted": f"fit {SCORED} {WORDS} --adjust hours --adjust job --save-policy adjusted.json",
    "fit-two-columns": f"fit {SCORED} --group region --report-only west --min-ratio 0.8",
    "fit-bands": "fit loans.csv --outcome repaid --score score --group age --band age=30,50",
    "fit-dated": f"fit {SCORED} --date day --id person",
    "fit-weighted": f"fit {SCORED} --weight weight --test-size 0 --method single",
    "fit-trained": "fit loans.csv --outcome repaid --group sex --feature hours --feature score "
    "--save-policy trained.json --save-model model.bin",
    "fit-blanks": "fit blanks.csv --outcome repaid --score score --group sex --group region",
    "fit-compas": "fit compas",
    "audit-cutoff": f"audit {SCORED} --cutoff 0.5 --date day {WORDS}",
    "audit-blanks": "audit blanks.csv --outcome repaid --score score --group sex --cutoff 0.5 "
    "--margin 0.4 --max-rate-ratio none --date day",
    "audit-policy": "audit later.csv --policy fit.json --group region --baseline 0.5",
    "audit-adjusted": "audit later.csv --policy adjusted.json",
    "decisions": f"audit {DECIDED} --group region --min-ratio 0.8 --exclude-small --date day",
    "decisions-outcome": f"audit {DECIDED} --outcome repaid --score score --cutoff 0.5 {WORDS}",
    "decisions-blanks": "audit blanks.csv --decision approved --group sex --group region "
    "--outcome repaid --score score --cutoff 0.5 --min-ratio 0.5 --date day --leave-out west",
    "decisions-policy": "audit later.csv --decision approved --policy adjusted.json",
    "decisions-median": "audit blanks.csv --score score --group sex --weight weight",
}
# Each is run for its text and its JSON.
QUESTIONS = {
    "diagnose": f"diagnose {SCORED} {WORDS}",
    "diagnose-decisions": f"diagnose {DECIDED} --outcome repaid",
    "compare": f"compare {SCORED} --score rival {WORDS}",
}
OTHERS = {
    "apply": "apply fit.json later.csv --id person --output out.csv",
    "apply-adjusted": "apply adjusted.json later.csv --explain --output out.csv",
    "apply-trained": "apply trained.json later.csv --model-file model.bin --id person "
    "--output out.csv",
    "apply-blanks": "apply fit.json blanks.csv --id person --leave-undecided --output out.csv",
    "sql": "sql fit.json --dialect postgres --table t --id person",
    "sql-adjusted": "sql adjusted.json --dialect duckdb --table t",
}


def loans(seed: int, rows: int = 3000) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    is_male, repaid = random.random(rows) < 0.55, random.random(rows) < 0.45
    hours = (35 + 8 * is_male + random.normal(0, 7, rows)).round()
    logit = random.normal(size=rows) + 1.8 * repaid + 0.08 * (hours - 40) - 1
    return pd.DataFrame(
        {
            "person": random.integers(10 * rows, size=rows),
            "sex": np.where(is_male, "Male", "Female"),
            "region": random.choice(["north", "south", "west"], rows, p=[0.6, 0.385, 0.015]),
            "age": random.integers(18, 75, rows),
            "job": random.choice(["clerk", "nurse", "driver", "selected staff"], rows),
            "hours": hours,
            "weight": random.lognormal(0, 0.4, rows).round(2),
            "day": random.choice(pd.date_range("2024-01-01", "2025-03-31").astype(str), rows),
            "score": (1 / (1 + np.exp(-logit))).round(4),
            "rival": (1 / (1 + np.exp(-logit + 0.5 * is_male))).round(4),
            "approved": (logit + random.normal(0, 0.4, rows) > 0) * 1,
            "repaid": repaid * 1,
        }
    )


def run(line: str) -> str:
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(printed):
        status = main(shlex.split(line))
    return f"$ evenodds {line}\n{printed.getvalue()}exit status {status}\n"


def readable(page: str) -> str:
    """An HTML file's text, a line for each block, and then the words in its charts."""
    data = re.findall(r'<script type="application/json".*?>(.*?)</script>', page, re.DOTALL)
    texts = re.findall(r'"((?:[^"\\]|\\.)*)"', json.dumps(list(map(json.loads, data))))
    page = re.sub(r"<(script|style).*?</\1>", "", page, flags=re.DOTALL)
    blocks = re.split(r"</(?:p|h\d|tr|li|dd|pre)>", page)
    lines = (" ".join(html.unescape(re.sub(r"<[^>]*>", " ", each)).split()) for each in blocks)
    sentences = sorted({text for text in texts if " " in text or text.istitle()})
    return "\n".join([*filter(None, lines), *sentences, ""])


def record(name: str, line: str) -> str:
    if name in OTHERS:
        return run(line) + (Path("out.csv").read_text() if "out.csv" in line else "")
    if name in QUESTIONS:
        return run(line) + run(f"{line} --json")
    text = run(f"{line} --report report.html") + run(f"{line} --json")
    return text + readable(Path("report.html").read_text(encoding="utf-8"))


def snapshot(folder: Path, only: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        table = loans(0)
        table.to_csv("loans.csv", index=False)
        loans(1).to_csv("later.csv", index=False)
        is_blank = np.random.default_rng(2).random(table.shape) < 0.03
        table.astype(str).mask(is_blank).to_csv("blanks.csv", index=False)
        for name, line in (REVIEWS | QUESTIONS | OTHERS).items():
            if not only or any(word in name for word in only):
                (folder / f"{name}.txt").write_text(record(name, line), encoding="utf-8")
            elif "--save-policy" in line:
                run(line)


if __name__ == "__main__":
    snapshot(Path(sys.argv[1]).resolve(), sys.argv[2:])
