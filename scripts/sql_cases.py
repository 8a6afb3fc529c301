"""An awkward table, the queries to run on it, and how each result is compared with Python's.

``tests/deploy/test_sql.py`` and ``prove_sql.py`` both run these cases.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa

from fairness.deploy.checks import Columns
from fairness.deploy.dialects import Dialect
from fairness.deploy.sql import counts_sql, policy_sql
from fairness.policy.bins import Bins
from fairness.policy.decisions import decide_rows
from fairness.policy.grouping import GroupColumn, Grouping
from fairness.policy.policy import Policy
from fairness.policy.precision import reaches
from fairness.policy.rules import Step, ThresholdRule
from fairness.policy.scorecard import Adjustments, Scale, Scorecard

TABLE = "new 'people'"
GROUP, PERSON = 'gr"ou`p\\ 組', "person's id"
SPELLINGS = {
    "quotes": ("O'Brien", 'say "hi"', "`tick`", "'; DROP TABLE x; --"),
    "backslashes": ("a\\b", "ends\\", "\\'", "\\n", "100%_"),
    "non-Latin": ("女性", "мужчина", "أنثى", "é", "🙂"),
    "layout": ("Male", " padded ", "two\nlines", "${env:HOME}", "NULL"),
    "nobody": ("nobody", " Male"),
}
UNLISTED = ("male", "Male ", " nobody", "Male\u00a0", "e\u0301", "padded", "  ", "ab", "", None)
CUTOFFS = (0.07, 0.1 + 0.2, 0.29, 0.57, 1 / 3, 0.58, 1e-7)


@dataclass(frozen=True)
class Case:
    """A query, and a count of the ways in which its result differs from Python's."""

    name: str
    query: Callable[[Dialect], str]
    differences: Callable[[pa.Table, pa.Table], int]


def awkward_table(rows: int) -> pa.Table:
    """Scores at and next to every cutoff, and cells that are missing or hard to quote."""
    rng = np.random.default_rng(0)

    def mixed(usual, odd, share):
        chosen = rng.integers(len(odd), size=rows)
        rare = rng.random(rows) < share
        return [odd[c] if r else value for value, c, r in zip(usual, chosen, rare, strict=True)]

    hundredths = [k / 100 for k in range(-5, 106)]
    boundaries = (*CUTOFFS, *hundredths, *_needed_scores())
    edges = [math.nextafter(x, to) for x in boundaries for to in (-9, x, 9)]
    score = mixed(rng.random(rows).tolist(), edges + list(CUTOFFS) * 20, 0.5)
    score = mixed(score, [None, math.nan, math.inf, -math.inf, -0.0, 1e30], 0.02)
    known = [text for texts in SPELLINGS.values() for text in texts]
    endings = ["", "", "'", "\\", "\\'", "人", " ", '"', "é"]
    people = [f"{n:06}{endings[n % len(endings)]}" for n in range(rows)]
    return pa.table(
        {
            "n": np.arange(rows),
            PERSON: mixed(people, [None, "", "  ", "7", "007"], 0.02),
            GROUP: mixed(mixed(known[:1] * rows, known, 1), UNLISTED, 0.05),
            "age": mixed(rng.integers(18, 70, rows) * 1.0, [25.5, 40.1, None, math.nan], 0.1),
            "outcome": rng.integers(2, size=rows),
            "score": pa.array(score, pa.float64()),
            "single": pa.array(score, pa.float32()),
            "single age": pa.array(rng.choice([18, 25.1, 25.2, 40.1, 41], rows), pa.float32()),
            "member": mixed((rng.random(rows) < 0.5).tolist(), [None], 0.02),
            "code": rng.integers(2, size=rows) * 1.0,
            "float id": mixed(np.arange(rows) * 1000.0, [None], 0.02),
            "decimal": [Decimal(k).scaleb(-2) for k in rng.integers(101, size=rows).tolist()],
        }
    )


def cases() -> list[Case]:
    group_rules = [
        _steps((0.07, 0.25), (0.1 + 0.2, 2 / 3), (0.57, 1)),
        _steps((-math.inf, 0.1), (0.29, 1)),
        _steps((1e-7, 0.5), (1 / 3, 0.9)),
        _steps((0.58, 1)),
        _steps(),
    ]
    by_name = Policy(
        dict(zip(SPELLINGS, group_rules, strict=True)),
        grouping=Grouping(
            (GroupColumn(GROUP),), {name: tuple(zip(texts)) for name, texts in SPELLINGS.items()}
        ),
        salt="s'a\\l${t}塩",
    )
    age = GroupColumn("age", (25.5, 40.1))
    young, middle, old = age.bands
    banded = Policy(
        {"a": _steps((-0.57, 0.4), (-0.29, 1)), "b": _steps((-1 / 3, 0.5), (-0.0, 1))},
        grouping=Grouping(
            (GroupColumn(GROUP), age),
            {"a": (("Male", young), ("女性", old), ("", old)), "b": (("Male", middle),)},
        ),
        lower_is_positive=True,
    )
    narrow = GroupColumn("single age", (25.1, 40.1))
    cells = list(product(("Yes", "No"), ("0", "1"), narrow.bands))
    typed = Policy(
        {" ".join(each): group_rules[n % 5] for n, each in enumerate(cells)},
        grouping=Grouping(
            (GroupColumn("member"), GroupColumn("code"), narrow),
            {" ".join(each): (each,) for each in cells},
        ),
    )
    adjusted, falling = _adjusted(Scale()), Scale(((-0.9, -3), (-0.5, 0.25), (-0.1, 2)))
    return [
        _policy_case("quoted and merged groups", by_name),
        _policy_case("bands, lower is positive", banded),
        _policy_case("everyone, whole-number IDs", Policy(everyone=group_rules[0]), person="n"),
        _policy_case("single-precision scores", replace(by_name, score_column="single")),
        _policy_case("decimal scores", replace(by_name, score_column="decimal")),
        _counts_case("counts", lower=False),
        _counts_case("counts, lower is positive", lower=True),
        _policy_case("typed groups, floating-point IDs", typed, person="float id"),
        _counts_case("counts, single-precision scores", lower=False, score="single"),
        _policy_case("adjusted score", adjusted),
        _policy_case("adjusted, single precision", replace(adjusted, score_column="single")),
        _policy_case("adjusted, lower is positive", _adjusted(falling, lower_is_positive=True)),
    ]


def _adjusted(scale: Scale, **options: bool) -> Policy:
    texts = tuple({text.strip(" "): None for each in SPELLINGS.values() for text in each})
    texts += ("09:00",)  # so that the query asks for the type of the column
    columns = (
        Adjustments(Bins(GROUP, values=texts), tuple(range(-9, len(texts) - 9))),
        Adjustments(Bins("age", (25.5, 40.1)), (-7, 0, 12)),
        Adjustments(Bins("single age", (25.1, 40.1)), (3, 0, -100)),
        Adjustments(Bins("member", values=("Yes", "No")), (4, -2)),
        Adjustments(Bins("code", values=("0", "1")), (0, 5)),
    )
    return Policy(everyone=ThresholdRule.at(0.317), scorecard=Scorecard(scale, columns), **options)


def _needed_scores() -> list[float]:
    """For each total of scorecard points, the lowest score that is selected."""
    policy = _adjusted(Scale())
    needed = policy.scorecard.least_scores(policy.adjusted_cutoff).values()
    return [score for score in needed if 0.01 < score < 0.99]


def _steps(*steps: tuple[float, float]) -> ThresholdRule:
    return ThresholdRule(tuple(Step(*step) for step in steps))


def _policy_case(name: str, policy: Policy, person: str = PERSON) -> Case:
    def differences(table: pa.Table, result: pa.Table) -> int:
        assert result.column_names == [*table.column_names, "chance", "decision"]
        rows, result = table.to_pandas(), result.sort_by("n")
        scores = rows[policy.score_column or "score"]
        decided = decide_rows(policy, scores, rows, rows[person], rows)
        chance, decision = decided.chance, decided.decision
        assert (decision == 0).any() and (decision == 1).any()
        wrong = _differs(result["chance"], chance) | _differs(result["decision"], decision)
        return int(wrong.sum())

    query = partial(policy_sql, policy, table=TABLE, columns=Columns(id=person))
    return Case(name, query, differences)


def _differs(column: pa.ChunkedArray, expected: np.ndarray) -> np.ndarray:
    """Which rows differ. Where Python gives NaN, SQL must give NULL."""
    wanted = [None if math.isnan(value) else value for value in expected]
    return np.array([a != b for a, b in zip(column.to_pylist(), wanted, strict=True)])


def _counts_case(name: str, lower: bool, score: str = "score") -> Case:
    def selected(rows: pd.DataFrame, people: pd.Series) -> pd.DataFrame:
        """How many of each group and outcome each cutoff selects; the last column is everybody."""
        scores, sign = rows[score].to_numpy(float), -1 if lower else 1
        reached = (reaches(sign * scores, sign * k / 100) for k in range(-6, 107))
        chosen = np.column_stack([*reached, np.ones(len(rows))])
        keys = [rows[GROUP].fillna("<null>"), rows["outcome"]]
        return pd.DataFrame(chosen).mul(people, axis="index").groupby(keys).sum()

    def differences(table: pa.Table, result: pa.Table) -> int:
        rows, counts = table.to_pandas(), result.to_pandas()
        assert counts[score].nunique() < 120
        from_rows = selected(rows, pd.Series(1, rows.index))
        return int(from_rows.sub(selected(counts, counts["people"])).ne(0).to_numpy().sum())

    roles = {"outcome": "outcome", "groups": [GROUP], "score": score}
    query = partial(counts_sql, table=TABLE, digits=2, lower_is_positive=lower, **roles)
    return Case(name, query, differences)
