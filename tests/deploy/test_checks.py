"""What ``apply`` asks, refuses and warns of."""

from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fairness import FindingWarning, InputError, apply_policy
from fairness.deploy import checks
from fairness.deploy.files import load_policy
from fairness.io.files import delimited, parquet
from fairness.io.files.reading import ReadOptions
from fairness.policy.grouping import GroupColumn, Grouping
from fairness.policy.metadata import FitMetadata, ScoreSpread
from fairness.policy.rules import ThresholdRule

APPLY = "apply policy.json in.csv --id id --output out.csv"
SHARES = FitMetadata(ScoreSpread(0.0, (0.25, 0.5, 0.75), 1.0))


def write(separator=",", **columns):
    rows = len(next(iter(columns.values())))
    usual = {"id": range(1, rows + 1), "sex": "F", "score": 0.4}
    pd.DataFrame(usual | columns).to_csv("in.csv", sep=separator, index=False)


@pytest.fixture
def trained(evenodds):
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=200)
    columns = {
        "income": rng.normal(50 + 20 * y, 15).round(),
        "owner": rng.choice(["yes", "no"], 200),
    }
    pd.DataFrame({"sex": ["F", "M"] * 100, "y": y, **columns}).to_csv("past.csv", index=False)
    evenodds("fit past.csv --outcome y --group sex --save-policy policy.json --save-model m")
    return APPLY + " --model-file m"


DOUBTFUL = [
    (["1.200", "950"], "could be thousands or a decimal"),
    (["$68,000", "$950"], "could be thousands or a decimal"),
    (["€68.000", "€950"], "could be thousands or a decimal"),
    (["45%", "50"], "Give all its numbers a percent sign"),
    (["20.5", "21.5", "20,5"], "'20,5' in column 'x', which cannot be read as a number"),
]


@pytest.mark.parametrize(("cells", "message"), DOUBTFUL)
@pytest.mark.parametrize("role", ["score", "band"])
def test_apply_refuses_what_fit_refuses(evenodds, save_policy, cells, message, role):
    cells = cells * 4
    write(";", x=cells, y=np.arange(len(cells)) % 2, score=1)
    fit = {"score": "--score x --group sex", "band": "--score score --group x --band x=30"}[role]
    banded = Grouping((GroupColumn("x", (30,)),), {"F": (("up to 30",), ("over 30",))})
    save_policy(**{"score": {"score_column": "x"}, "band": {"grouping": banded}}[role])
    refusal = evenodds(f"fit in.csv --outcome y {fit}", fails=True)
    assert message in refusal
    assert (
        evenodds(APPLY, fails=True) == evenodds(APPLY, "--leave-undecided", fails=True) == refusal
    )
    assert not Path("out.csv").exists()


@pytest.mark.parametrize(
    ("cells", "message"), [DOUBTFUL[0], DOUBTFUL[3], (["20.5"] * 19 + ["20,5"], "'20,5'")]
)
def test_a_models_features_get_the_same_refusals(evenodds, trained, cells, message):
    cells = cells * (40 // len(cells))
    write(";", income=cells, owner="yes", y=[0, 0, 1, 1] * 10, sex=["F", "M"] * 20, score=1)
    refusal = evenodds("fit in.csv --outcome y --group sex --feature income", fails=True)
    assert message in refusal
    assert evenodds(trained, fails=True) == refusal


def test_doubts_are_settled_by_the_whole_column_in_any_batches(evenodds, save_policy, monkeypatch):
    monkeypatch.setattr(delimited, "_BATCH_CELLS", 300)
    save_policy(group_rules={"F": ThresholdRule.at(1000)})
    write(";", score=["1.200"] * 300 + ["1.5"])
    assert "0 of 301 selected" in evenodds(APPLY)
    write(";", score=["1.200"] * 300 + ["950"])
    assert "Use --decimal" in evenodds(APPLY, fails=True)
    assert "300 of 301 selected" in evenodds(APPLY, "--decimal", ",")
    write(score=["45%"] + ["0"] * 300 + ["50"])
    assert "'45%' in row 2, but '50' in row 303" in evenodds(APPLY, fails=True)


@pytest.mark.parametrize("saver", ["to_parquet", "to_excel"])
def test_a_stored_number_does_not_depend_on_the_decimal_mark(save_policy, saver):
    save_policy(group_rules={"F": ThresholdRule.at(1000)})
    getattr(pd.DataFrame({"sex": "F", "score": [1.234, 1000.5]}), saver)("in.xlsx", index=False)
    assert apply_policy("policy.json", "in.xlsx", decimal=",")["decision"].tolist() == [0, 1]


def test_scores_on_another_scale_stop_the_run(evenodds, save_policy, monkeypatch):
    monkeypatch.setattr(checks, "_MAX_SAMPLE", 20)
    save_policy(basis=SHARES)
    write(score=np.linspace(0, 1, 101))
    assert "Warning" not in evenodds(APPLY)
    write(score=range(101))
    assert (
        "another scale than those that the policy was tuned on. They run from 0 to 100"
        in evenodds(APPLY, fails=True)
    )
    write(score=[45])
    assert "Warning: The scores are on another scale" in evenodds(APPLY)
    with pytest.warns(FindingWarning, match="scores-on-other-scale"):
        load_policy("policy.json").chance([45], sensitive_features=["F"])


def test_shifted_scores_get_a_warning(evenodds, save_policy):
    save_policy(basis=SHARES)
    write(score=np.linspace(0.8, 1, 50))
    assert "Warning: The scores differ from those" in evenodds(APPLY)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"income": ""}, "'income', which is empty or unreadable in 3 of 3 rows"),
        ({"income": "high"}, "'income', which is empty or unreadable in 3 of 3 rows"),
        ({"owner": "N/A"}, "'owner', which is empty or unreadable in 3 of 3 rows"),
        ({"owner": "ja"}, "'owner' holds values such as 'ja'"),
    ],
)
def test_a_feature_that_the_model_cannot_use_gets_a_warning(evenodds, trained, columns, message):
    usual = {"income": [40, "", 70], "owner": ["Yes", "no", ""]}
    write(**usual)
    assert "Warning" not in evenodds(trained)
    write(sex=["F"] * 3, **usual | columns)
    assert message in evenodds(trained)


@pytest.mark.parametrize(
    ("ids", "message"),
    [
        ([*range(300), 7], "2 rows in the lottery share one with another, such as rows 9 and 302"),
        ([1, "N/A"], "The ID 'N/A' in row 3 seems to mean 'not known'"),
    ],
)
def test_ids_that_are_not_one_persons_matter_only_in_a_lottery(evenodds, monkeypatch, ids, message):
    monkeypatch.setattr(delimited, "_BATCH_CELLS", 300)
    write(id=ids)
    assert message in evenodds(APPLY)
    write(id=ids, score=0.9)
    assert "Warning" not in evenodds(APPLY)


def test_a_totals_row_that_could_pass_for_a_person_is_pointed_out(evenodds, save_policy):
    save_policy(group_rules={}, everyone=ThresholdRule.at(0.5), basis=SHARES)
    write(id=[1, 2, "Total"], score=["90%", "80%", "170"])
    warning = evenodds(APPLY)
    assert "Row 4 seems to be a row of totals" in warning
    assert warning.count("Warning") == 1


@pytest.mark.parametrize(("shown", "warns"), [("000000", True), ('"A"0', True), ("General", False)])
def test_a_workbook_names_its_other_sheets_and_ids_that_show_otherwise(evenodds, shown, warns):
    book = openpyxl.Workbook()
    for name, person in (("old", 9), ("current", 1), ("draft", 5)):
        sheet = book.create_sheet(name)
        sheet.append([None, "id", "sex", "score"])
        sheet.append([None, person, "F", 0.4])
        sheet["B2"].number_format = shown
    book.remove(book["Sheet"])
    book["old"].sheet_state = "hidden"
    book.save("in.xlsx")
    printed = evenodds(APPLY.replace("in.csv", "in.xlsx"))
    assert pd.read_csv("out.csv")["id"].tolist() == [1]
    assert "Only the sheet 'current' is read, not 'old', 'draft'." in printed
    assert (
        f"'1' in row 2 was drawn on as stored, but the sheet shows it in the format {shown!r}"
        in printed
    ) == warns


def test_the_reason_column_is_what_python_gives(evenodds):
    write(";", id=["007", "7", "8"], score=["0,43", "0,9", ""])
    evenodds(APPLY, "--explain", "--leave-undecided")
    expected = load_policy("policy.json").explain(
        [0.43, 0.9, None], sensitive_features=["F"] * 3, ids=["007", "7", "8"], leave_undecided=True
    )
    assert pd.read_csv("out.csv", sep=";")["reason"].tolist() == expected


def test_a_data_frame_keeps_its_index_and_types_and_gets_the_warnings(save_policy):
    columns = {"id": ["007", 7, 7.0], "sex": pd.Categorical(["F"] * 3), "score": ["40%", 0.4, 0.4]}
    people = pd.DataFrame(columns, index=[5, 5, 2]).assign(dummy=pd.arrays.SparseArray([0, 1, 0]))
    with pytest.warns(FindingWarning, match="id-repeated") as caught:
        decided = apply_policy("policy.json", people, id="id")
    assert caught[0].filename == __file__
    pd.testing.assert_frame_equal(decided[list(people)], people)
    assert decided["decision"].tolist() == [1, 0, 0]
    with pytest.raises(InputError, match="no rows"):
        apply_policy("policy.json", people.head(0), id="id")


def test_parquet_batches_stay_small_whatever_their_dictionaries_hold(evenodds, monkeypatch):
    monkeypatch.setattr(parquet, "_BATCH_BYTES", 2**18)
    rows = 8_000
    columns = {
        "id": pa.array([f"{n:0200}" for n in range(rows)]).dictionary_encode(),
        "sex": pa.DictionaryArray.from_arrays([1] * rows, ["NA", "F"], ordered=True),
        "score": np.linspace(0, 1, rows),
        "note": ["n" * 500] * rows,
    }
    pq.write_table(pa.table(columns), "in.parquet")
    batches = [
        batch.typed for batch in parquet.open_parquet(Path("in.parquet"), ReadOptions()).batches
    ]
    assert max(batch.nbytes for batch in batches) < 2**19
    evenodds("apply policy.json in.parquet --id id --output out.parquet")
    given, written = pq.read_table("in.parquet"), pq.read_table("out.parquet").select(range(4))
    assert written.schema.equals(given.schema)
    assert written.to_pydict() == given.to_pydict()


def with_ids(ids, score=0.4):
    return pd.DataFrame({"id": ids, "sex": "F", "score": score})


@pytest.mark.parametrize(
    ("name", "kind", "limit"),
    [
        ("in.parquet", "float64", 2**53),
        ("in.parquet", "float32", 2**24),
        ("in.dta", "float64", 2**53),
        ("in.dta", "float32", 2**24),
        ("in.xlsx", "int64", 10**15),
    ],
)
def test_an_id_that_was_stored_without_all_its_digits_is_refused(evenodds, name, kind, limit):
    def apply(people, **expected):
        if name == "in.dta":
            people.to_stata(name, write_index=False)
        else:
            (people.to_excel if name == "in.xlsx" else people.to_parquet)(name, index=False)
        return evenodds(f"apply policy.json {name} --id id --output out.csv", **expected)

    ids = np.array([limit - 1, limit]).astype(kind)
    assert f"'{limit}' in row" in apply(with_ids(ids), fails=True)
    assert not Path("out.csv").exists()
    apply(with_ids(ids, score=[0.4, 0.9]))  # the long one is in no lottery
    Path("out.csv").unlink()
    apply(with_ids([str(limit), str(2**70)]))


@pytest.mark.parametrize("kind", ["float64", "Float64", "float32", "object", "category"])
def test_python_refuses_a_rounded_id_too(save_policy, kind):
    ids = pd.Series([7.0, 2.0**24 if kind == "float32" else 2.0**60]).astype(kind)
    with pytest.raises(InputError, match=r"in row 2 .* as text"):
        apply_policy("policy.json", with_ids(ids), id="id")
    with pytest.raises(InputError, match=r"at position 1 .* as text"):
        load_policy("policy.json").decide([0.4, 0.4], sensitive_features=["F", "F"], ids=ids)


def test_long_integer_ids_are_exact_beside_a_missing_one(save_policy):
    people = with_ids(pd.array([2**60 + 1, None], dtype="Int64"))
    decided = apply_policy("policy.json", people, id="id", leave_undecided=True)
    assert decided["decision"].isna().tolist() == [False, True]


def test_another_column_in_place_of_the_policys_own_is_warned_of(evenodds):
    write(sex=["F", "NA"], partner=["NA", "F"])
    assert "but 'partner' was read in its place" in evenodds(f"{APPLY} --group partner")
    assert "in its place" not in evenodds(f"{APPLY} --group SEX")


@pytest.mark.parametrize("stray", [-999, -1, 41])
def test_one_score_that_is_no_chance_stops_the_run(evenodds, save_policy, stray):
    save_policy(basis=SHARES)
    write(score=[*np.linspace(0, 1, 500), stray])
    assert f"such as {stray}." in evenodds(APPLY, fails=True)
    write(score=[*np.linspace(0, 1, 500), 1.02])
    assert "scale" not in evenodds(APPLY)


@pytest.fixture
def past(evenodds):
    rng = np.random.default_rng(0)
    y, age = rng.integers(2, size=2000), rng.integers(20, 70, size=2000)
    frame = pd.DataFrame({"id": range(2000), "y": y, "age": age, "sex": ["F", "M"] * 1000})
    frame["score"] = 1 / (1 + np.exp(-rng.normal(2 * y - 1.5 + frame.index % 2)))
    frame["hours"] = rng.normal(35 + 8 * (frame.index % 2), 6).round(1)
    frame.to_csv("past.csv", index=False)
    return frame


FIT = "fit past.csv --outcome y --score score --save-policy policy.json"


def test_years_of_birth_in_place_of_ages_are_warned_of(evenodds, past):
    evenodds(f"{FIT} --group age --band age=45")
    past.to_csv("in.csv", index=False)
    assert "Everyone" not in evenodds(APPLY)
    past.assign(age=2025 - past["age"]).to_csv("in.csv", index=False)
    assert "Everyone's 'age' is over 45" in evenodds(APPLY)


def test_a_scorecards_number_with_its_unit_is_warned_of(evenodds, past):
    evenodds(f"{FIT} --group sex --adjust hours")
    past.assign(hours=["", "26 h", *past["hours"][2:]]).to_csv("in.csv", index=False)
    assert "Row 3 has '26 h' in 'hours', which is no number" in evenodds(APPLY)


def test_an_audit_of_a_policy_says_where_it_was_not_followed(evenodds, past):
    evenodds(f"{FIT} --group sex")
    evenodds("apply policy.json past.csv --id id --output out.csv")
    audit = "audit out.csv --policy policy.json"
    assert "is not what the policy" not in " ".join(evenodds(audit).split())
    decided = pd.read_csv("out.csv", dtype=str)
    sure = decided.index[decided["chance"].astype(float) == 1][:7]
    decided.loc[sure, "decision"] = "0"
    decided.to_csv("out.csv", index=False)
    assert "In 7 of the 2,000 rows, 'decision' is not" in " ".join(evenodds(audit).split())
    won = decided.index[(decided["chance"].astype(float) < 1) & (decided["decision"] == "1")][:2]
    decided.loc[won, "decision"] = "0"
    decided.to_csv("out.csv", index=False)
    assert "In 9 of the 2,000 rows" in " ".join(evenodds(f"{audit} --id id").split())
