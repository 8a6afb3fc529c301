from itertools import product

import numpy as np
import pandas as pd
import pytest

from fairness.io.files.reading import ReadOptions
from fairness.io.load import load_dataset, read_table
from fairness.io.roles import Roles
from fairness.io.source import File
from fairness.io.suggest import suggest_roles
from fairness.models.score import score_dataset
from fairness.models.training import Training
from tests.review_cases import scored_table

TABLE = scored_table(rows=600)


def file_of(table):
    return File.from_bytes("visits.csv", table.to_csv(index=False).encode())


def findings(table, id_column=None):
    roles = Roles("repaid", ("group",), score="score", id=id_column)
    dataset = load_dataset(file_of(table), ReadOptions(), roles)
    return {finding.code: finding for finding in score_dataset(dataset, Training()).findings}


@pytest.mark.parametrize("name", ["id", "patient_nbr", "CustomerID", "household id"])
def test_an_id_that_repeats_is_warned_of_until_it_is_chosen(name):
    table = TABLE.assign(**{name: np.arange(600) // 8})
    (found,) = findings(table).values()
    assert (found.code, found.level) == ("repeated-id", "warning")
    assert f"'{name}' looks like an ID, and 525 of the 600 rows repeat" in found.message
    (found,) = findings(table, name).values()
    assert "600 rows are of 75 people" in found.message


def test_an_id_for_each_visit_does_not_hide_the_one_for_each_person():
    table = TABLE.assign(patient=np.arange(600) // 3)
    assert "repeated-id" in findings(table, "id")
    assert suggest_roles(read_table(file_of(table), ReadOptions())).id == "patient"


def test_a_few_people_with_many_rows_are_a_small_group():
    table = TABLE.assign(id=TABLE["group"] + (TABLE.index % 10).astype(str))
    roles = Roles("repaid", ("group",), score="score", id="id")
    dataset = load_dataset(file_of(table), ReadOptions(), roles)
    assert "small-group" in [finding.code for finding in dataset.findings]


def test_categories_and_missing_ids_are_not_people():
    table = TABLE.assign(type_id=np.arange(600) % 8, paid=np.arange(600) % 50)
    table.loc[:99, "id"] = "N/A"
    assert findings(table) == {}


def test_a_score_that_gives_the_outcome_away_is_warned_of():
    found = findings(TABLE.assign(score=TABLE["repaid"] + TABLE["score"]))
    assert "'score' all but gives" in found["feature-gives-outcome-away"].message


def counted(offices, name="applicants"):
    cells = product(range(offices), "AB", (0, 1), (0.2, 0.8))
    table = pd.DataFrame(cells, columns=["office", "group", "repaid", "score"])
    return table.assign(**{name: np.random.default_rng(0).integers(1, 40, len(table))})


@pytest.mark.parametrize("name", ["applicants", "x7", "n"])
@pytest.mark.parametrize("offices", [1, 3, 60])
def test_a_table_of_counts_is_known_by_its_rows_whatever_the_name(offices, name):
    table = counted(offices, name)
    found = findings(table)["count-not-used"]
    assert found.blocks and f"{name!r} adds up to {table[name].sum():,}" in found.message


def test_a_table_of_counts_is_known_with_missing_or_repeated_cells_and_other_columns():
    table = counted(60).sample(frac=0.7, random_state=0)
    table = pd.concat([table, table.head(2)])
    table = table.assign(region=table.office // 10, line=range(len(table)))
    assert "count-not-used" in findings(table)


@pytest.mark.parametrize("seed", range(20))
def test_rows_of_people_with_whole_numbers_are_no_table_of_counts(seed):
    random = np.random.default_rng(seed)
    rows = int(random.choice([30, 200, 2000]))
    columns = {f"x{n}": random.integers(n, size=rows) for n in (2, 3, 5, 12, 60, 1000)}
    table = (
        counted(1)
        .drop(columns=["office", "applicants"])
        .sample(rows, replace=True, random_state=seed)
    )
    assert "count-not-used" not in findings(table.assign(**columns))


def test_another_id_may_repeat_once_the_persons_is_chosen():
    assert findings(TABLE.assign(job_id=np.arange(600) % 40), "id") == {}
