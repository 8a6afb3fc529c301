import numpy as np
import pytest

from fairness.data.files.reading import Reading
from fairness.data.load import load_dataset, read_table
from fairness.data.roles import Roles
from fairness.data.source import File
from fairness.data.suggest import suggest_roles
from fairness.scoring.score import score_dataset
from fairness.scoring.training import Training
from tests.review_cases import scored_table

TABLE = scored_table(rows=600)


def file_of(table):
    return File.from_bytes("visits.csv", table.to_csv(index=False).encode())


def findings(table, id_column=None):
    roles = Roles("repaid", ("group",), score="score", id=id_column)
    dataset = load_dataset(file_of(table), Reading(), roles)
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
    assert suggest_roles(read_table(file_of(table), Reading())).id == "patient"


def test_a_few_people_with_many_rows_are_a_small_group():
    table = TABLE.assign(id=TABLE["group"] + (TABLE.index % 10).astype(str))
    roles = Roles("repaid", ("group",), score="score", id="id")
    dataset = load_dataset(file_of(table), Reading(), roles)
    assert "small-group" in [finding.code for finding in dataset.findings]


def test_categories_and_missing_ids_are_not_people():
    table = TABLE.assign(type_id=np.arange(600) % 8, paid=np.arange(600) % 50)
    table.loc[:99, "id"] = "N/A"
    assert findings(table) == {}


def test_a_score_that_gives_the_outcome_away_is_warned_of():
    found = findings(TABLE.assign(score=TABLE["repaid"] + TABLE["score"]))
    assert "'score' all but gives" in found["feature-gives-outcome-away"].message


def test_a_count_that_is_not_named_is_warned_of():
    found = findings(TABLE.assign(People=np.arange(600) % 3 + 1))["count-not-used"]
    assert (
        found.level == "warning"
        and "'People' looks like a count, and adds up to 1,200" in found.message
    )
    assert not findings(TABLE.assign(people=1, frequency=0.5))
