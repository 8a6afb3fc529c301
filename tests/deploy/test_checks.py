"""What ``apply`` asks, refuses and warns of."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fairness import FindingWarning, InputError, analyse, apply_policy
from fairness.deploy.files import load_policy
from fairness.deploy.model_file import load_model, model_scores
from fairness.io.files import delimited, parquet
from fairness.io.files.reading import ReadOptions
from fairness.policy.grouping import GroupColumn, Grouping
from fairness.policy.metadata import FitMetadata
from fairness.policy.profile import Profile
from fairness.policy.rules import ThresholdRule

APPLY = "apply policy.json in.csv --id id --output out.csv"
SHARES = FitMetadata(Profile(0.0, (0.25, 0.5, 0.75), 1.0))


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


def test_scores_on_another_scale_stop_the_run(evenodds, save_policy):
    save_policy(basis=SHARES)
    write(score=np.linspace(0, 1, 101))
    assert "Warning" not in evenodds(APPLY)
    write(score=range(101))
    assert "such as 100." in evenodds(APPLY, fails=True)
    write(score=[45])
    assert "Use --accept" in evenodds(APPLY, fails=True)
    assert "Warning: The scores are on another" in evenodds(APPLY, "--accept=scores-on-other-scale")
    assert "No warning has the code" in evenodds(APPLY, "--accept=all", fails=True)
    with pytest.raises(InputError, match="scores-on-other-scale"):
        load_policy("policy.json").chance([45], sensitive_features=["F"])


def test_shifted_scores_get_a_warning(evenodds, save_policy):
    save_policy(basis=SHARES)
    write(score=np.linspace(0.8, 1, 50))
    assert "Warning: The scores differ from those" in evenodds(APPLY)


@pytest.mark.parametrize(
    ("column", "cell", "code"),
    [
        ("income", "", "column-mostly-blank"),
        ("income", "high", "column-mostly-blank"),
        ("income", 50_000, "column-on-other-scale"),
        ("income", 0.05, "column-on-other-scale"),
        ("owner", "N/A", "column-mostly-blank"),
        ("owner", "ja", "new-category"),
    ],
)
@pytest.mark.filterwarnings("ignore:scores-shifted")
def test_a_feature_unlike_the_models_own_stops_the_run(
    evenodds, trained, monkeypatch, column, cell, code
):
    monkeypatch.setattr(delimited, "_BATCH_CELLS", 100)
    usual = {"income": [40, 55, 70] * 20, "owner": ["Yes", "no", "no"] * 20}
    refusals = set()
    for order in (1, -1):
        write(**usual | {column: ([cell] * 51 + usual[column][:9])[::order]})
        refusals.add(evenodds(trained, fails=True))
    assert len(refusals) == 1 and f"accept '{code}'" in refusals.pop()
    assert {path.name for path in Path().iterdir()} == {"in.csv", "past.csv", "policy.json", "m"}
    with pytest.raises(InputError, match=code):
        apply_policy("policy.json", "in.csv", id="id", model="m")
    with pytest.raises(InputError, match=code):
        model_scores(load_model("m", load_policy("policy.json")), pd.read_csv("in.csv"))
    assert len(apply_policy("policy.json", "in.csv", id="id", model="m", accept=code)) == 60

    write(**{name: cells[:1] for name, cells in usual.items()} | {column: [cell]})
    assert "Warning" in evenodds(trained)  # one person could be anything
    write(**usual | {column: [cell, *usual[column][1:]]})
    assert "Warning" not in evenodds(trained)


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


def test_a_totals_row_that_could_pass_for_a_person_is_never_decided(evenodds, save_policy):
    save_policy(group_rules={}, everyone=ThresholdRule.at(0.5), basis=SHARES)
    write(id=[1, 2, "Total"], score=["90%", "80%", "170"])
    assert "Row 4 seems to be a row of totals" in evenodds(APPLY, fails=True)
    warning = evenodds(APPLY, "--leave-undecided")
    assert pd.read_csv("out.csv")["decision"].isna().tolist() == [False, False, True]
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
    assert "'current' is read, though the same columns are in 'old', 'draft'." in printed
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


def test_years_of_birth_in_place_of_ages_are_refused(evenodds, past):
    evenodds(f"{FIT} --group age --band age=45")
    past.to_csv("in.csv", index=False)
    assert "Everyone" not in evenodds(APPLY)
    past.assign(age=2025 - past["age"]).to_csv("in.csv", index=False)
    assert "'age' are on another scale" in evenodds(APPLY, fails=True)
    policy = load_policy("policy.json")
    with pytest.raises(InputError, match="'age' are on another scale"):
        policy.chance(past["score"], sensitive_features=2025 - past["age"])
    Path("policy.json").write_text(replace(policy, basis=None).to_json())
    assert "Everyone's 'age' is over 45" in evenodds(APPLY)


def test_a_policy_remembers_its_id_column(evenodds, past):
    past.assign(customer=past["id"] + 5000).to_csv("past.csv", index=False)
    evenodds(f"{FIT} --group sex --id customer")
    policy = load_policy("policy.json")
    expected = policy.decide(past["score"], sensitive_features=past["sex"], ids=past["id"] + 5000)
    assert policy.has_lottery
    assert "Warning" not in evenodds("apply policy.json past.csv --output out.csv")
    assert pd.read_csv("out.csv")["decision"].tolist() == expected.tolist()
    assert apply_policy(policy, "past.csv")["decision"].tolist() == expected.tolist()
    assert '"customer"' in evenodds("sql policy.json --dialect duckdb --table t")
    assert "'id' was read in its place" in evenodds("apply policy.json past.csv --id id --output o")


def test_a_salt_follows_from_the_data_unless_it_is_given(evenodds, past):
    def fitted(*more):
        evenodds(f"{FIT} --group sex", *more)
        return Path("policy.json").read_text(), load_policy("policy.json").salt

    text, salt = fitted()
    roles = {"outcome": "y", "group": "sex", "score": "score"}
    assert (fitted()[0], fitted("--tolerance=0.03")[1]) == (text, salt)
    assert analyse(past, **roles).policy.salt == salt
    past.assign(score=past["score"] ** 2).to_csv("past.csv", index=False)
    assert fitted()[1] != salt
    assert fitted("--salt", salt)[1] == analyse("past.csv", salt=salt, **roles).policy.salt == salt


def test_an_audit_without_outcomes_gives_the_policys_selection_rates(evenodds, past):
    evenodds(f"{FIT} --group sex")
    past.drop(columns="y").to_csv("in.csv", index=False)
    chance = load_policy("policy.json").chance(past["score"], sensitive_features=past["sex"])
    rates = pd.Series(chance).groupby(past["sex"]).mean()
    printed = evenodds("audit in.csv --policy policy.json --report r.html")
    assert all(f"{rate:.1%}" in printed for rate in rates)
    impact = analyse("in.csv", policy="policy.json").to_frame()
    assert impact["selection_rate"].tolist() == pytest.approx(rates.tolist())
    assert impact["impact_ratio"].min() == pytest.approx(rates.min() / rates.max())


def test_an_unknown_value_among_crossed_groups_is_named_once(evenodds, past):
    evenodds(f"{FIT} --group sex --group age --band age=30,45")
    past.assign(sex=past["sex"].replace("M", "male")).to_csv("in.csv", index=False)
    refusal = evenodds(APPLY, fails=True)
    assert "Unknown group in 'sex': 'male' in rows 3, 5," in refusal
    assert refusal.count("'male'") == 1 and "knows 'F', 'M', spelled" in refusal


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
