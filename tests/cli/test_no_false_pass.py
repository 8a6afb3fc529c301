"""`within` means that this rule was measured, on these people."""

import html
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from fairness import InputError, Policy, evaluate
from fairness.cli.main import main

ROLES = "--outcome y --group g --score s --count n"


def fair(*groups, decided=False):
    """In each group, 900 people have each outcome, and a ninth of them are decided wrongly."""
    cells = [(1, 0.8, 1, 800), (1, 0.2, 0, 100), (0, 0.8, 1, 100), (0, 0.2, 0, 800)]
    return " ".join(
        f"{g},{y},{s},{f'{d},' if decided else ''}{n}" for g in groups for y, s, d, n in cells
    )


FAIR = fair("a", "b")
# With 0 as the positive outcome, b is missed half the time. With 1, nobody is ever selected.
LATER = "a,0,0.8,900 a,1,0.2,900 b,0,0.8,450 b,0,0.2,450 b,1,0.2,900"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table(rows, header="g,y,s,n", name="t.csv"):
    Path(name).write_text("\n".join([header, *rows.split()]) + "\n")
    return name


@pytest.fixture
def fit(run):
    def saved(rows, flags="", header="g,y,s,n"):
        past = table(rows, header, "past.csv")
        run(f"fit {past} {ROLES} {flags} --save-policy p.json")
        return Policy.from_json(Path("p.json").read_text())

    return saved


def findings(result):
    return {finding["code"]: finding["message"] for finding in result["findings"]}


def in_python(policy, **options):
    rows = pd.read_csv("t.csv")
    return evaluate(policy, rows.y, rows.s, sensitive_features=rows.g, **options)


def people():
    rows = pd.read_csv("t.csv")
    rows.loc[rows.index.repeat(rows.n)].assign(n=1).to_csv("t.csv", index=False)


@pytest.mark.parametrize("lost", ["c,1,,300 c,0,,400", "c,,0.8,700", "c,1,none,700"])
@pytest.mark.parametrize("command", ["audit {} --cutoff 0.5", "fit {}"])
def test_a_group_without_usable_rows_rules_out_a_pass(run, lost, command):
    line = f"{command.format(table(f'{FAIR} {lost}'))} {ROLES} --json"
    result = run(line)
    assert result["held_out"]["verdict"] == "undecided"
    assert "All 700 people in 'c'" in findings(result)["group-without-rows"]
    assert result["people"] == {"used": 3600, "dropped": 700, "dropped_by_group": {"c": 700}}
    for on_purpose in ("--leave-out c", "--report-only c"):
        assert run(f"{line} {on_purpose}")["verdict"] == "within"


def test_a_count_of_nobody_is_no_group_but_a_weight_of_nothing_is(run):
    line = f"audit {table(FAIR + ' c,1,0.8,0')} --cutoff 0.5 --json --outcome y --group g --score s"
    assert run(f"{line} --count n")["held_out"]["verdict"] == "within"
    assert "group-without-rows" in findings(run(f"{line} --weight n"))


def test_losing_the_only_other_group_names_the_cause(run):
    rows = table("a,1,0.8,9 a,0,0.2,9 b,1,,7")
    assert "All 7 people in 'b'" in run(f"audit {rows} {ROLES} --cutoff 0.5", 2)


@pytest.mark.parametrize("method", ["optimal", "single"])
def test_a_group_of_the_policy_that_is_absent_rules_out_a_pass(run, fit, method):
    policy = fit(fair("a", "b", "c"), f"--method {method}")
    result = run(f"audit {table(FAIR)} --policy p.json --count n --json")
    assert result["held_out"]["verdict"] == "undecided"
    assert "'c'" in findings(result)["policy-group-absent"]
    people()
    assert in_python(policy).verdict == "undecided"


def test_a_report_only_group_stays_so(run, fit):
    rows = FAIR + " c,1,0.2,900 c,0,0.2,900"
    policy = fit(rows, "--report-only c")
    for later in (FAIR, rows):
        result = run(f"audit {table(later + ' a,1,0.8,1')} --policy p.json --count n --json")
        people()
        assert result["held_out"]["verdict"] == in_python(policy).verdict == "within"


def test_a_policy_decides_by_its_own_column_however_results_are_grouped(run, fit):
    header = "g,m,y,s,n"
    rows = "0,1,1,0.5,900 0,1,0,0.1,900 1,0,1,0.9,900 1,0,0,0.6,900"
    fit(rows, "--method cutoffs", header)
    for flags in ("", "--group m"):
        line = f"audit {table(rows, header)} --policy p.json --count n {flags}"
        assert run(f"{line} --json --report r.html --baseline 0.55")["held_out"]["accuracy"] == 1
    assert "People with g 0: Select everyone whose s is 0.5 or more" in run(line)
    without = table(rows, "other,m,y,s,n")
    assert "decides by 'g'" in run(f"audit {without} --policy p.json --count n --group m", 2)


def test_merges_and_bands_on_an_audit_change_only_the_grouping(run, fit):
    rows = "20,1,0.5,900 20,0,0.1,900 40,1,0.7,900 40,0,0.5,900 70,1,0.9,900 70,0,0.7,900"
    fit(rows, "--band g=30,60 --method cutoffs")
    result = run(f"audit {table(rows)} --policy p.json --count n --band g=50 --json")["held_out"]
    assert (result["accuracy"], list(result["groups"])) == (1, ["up to 50", "over 50"])

    rows = rows.replace("20,", "a,").replace("40,", "b,").replace("70,", "c,")
    fit(rows, "--method cutoffs")
    result = run(f"audit {table(rows)} --policy p.json --count n --merge a a c --json")["held_out"]
    assert (result["accuracy"], result["groups"]["a"]["n"]) == (1, 3600)


def test_a_renamed_group_column_is_used_with_a_warning(run, fit):
    fit(FAIR)
    result = run(f"audit {table(FAIR, 'h,y,s,n')} --policy p.json --group h --count n --json")
    assert "taken to be 'h'" in findings(result)["policy-column-assumed"]


def test_a_policy_remembers_which_outcome_is_positive(run, fit):
    past = "a,0,0.8,900 a,1,0.2,900 b,0,0.8,900 b,1,0.2,900"
    policy = fit(past, "--positive 0 --criterion equal-opportunity --selected-is bad")
    assert policy.basis.selected_is_good is False
    for header, flags in (("g,later,s,n", "--outcome later"), ("g,y,s,n", "")):
        result = run(f"audit {table(LATER, header)} --policy p.json --count n {flags} --json")
        assert (result["held_out"]["verdict"], result["held_out"]["gap"]) == ("exceeds", 0.5)
    other = run("audit t.csv --policy p.json --count n --positive 1 --json")
    assert "positive-differs" in findings(other)

    Path("p.json").write_text(replace(policy, basis=None).to_json())
    old = run("audit t.csv --policy p.json --outcome y --count n --json")
    assert old["held_out"]["verdict"] == "undecided"
    assert "people who have 1 for 'y'" in findings(old)["policy-basis-assumed"]

    people()
    rows = pd.read_csv("t.csv")
    assert in_python(policy).gap == 0.5
    assert evaluate(policy, rows.y == 0, rows.s, sensitive_features=rows.g).gap == 0.5
    assert evaluate(policy, 1 - rows.y, rows.s, sensitive_features=rows.g, positive=1).gap == 0.5
    assert in_python(replace(policy, basis=None)).verdict == "undecided"


def test_scores_on_another_scale_are_refused(run, fit):
    policy = fit(FAIR)
    percent = table(FAIR.replace("0.8", "80").replace("0.2", "20"))
    assert "another scale" in run(f"audit {percent} --policy p.json --count n", 2)
    with pytest.raises(InputError, match="another scale"):
        in_python(policy)


def test_an_audit_trains_no_model_unasked_beside_a_score(run):
    rows = " ".join(f"{'ab'[i % 2]},{int(i % 5 < 2)},{i / 100},{i % 5}" for i in range(100))
    line = f"audit {table(rows, 'g,y,risk_score,x')} --outcome y --group g"
    assert "'risk_score' looks like one" in run(f"{line} --cutoff 0.5", 2)
    assert "a model trained on this data" in run(f"{line} --cutoff 0.5 --model logistic")
    table(rows, "g,y,z,x")
    assert "model-trained-unasked" in findings(run(f"{line} --cutoff 0.5 --json"))
    Path("p.json").write_text(Policy.from_cutoffs({"a": 0.5, "b": 0.5}).to_json())
    assert "--score or --model" in run(f"{line} --policy p.json", 2)


@pytest.mark.parametrize("cutoff", ["600", "0.1", "600 --lower-is-positive"])
def test_a_cutoff_outside_all_the_scores_is_refused(run, cutoff):
    assert "from 0.2 to 0.8" in run(f"audit {table(FAIR)} {ROLES} --cutoff {cutoff}", 2)


def test_selecting_everybody_is_no_pass(run):
    text = run(f"audit {table(FAIR)} {ROLES} --cutoff 0.2 --strict", 1)
    assert "Undecided: the figures meet the limits, but it selects everybody" in text
    people()
    assert in_python(Policy.from_cutoffs({"a": 0.9, "b": 0.9})).verdict == "undecided"


def test_selecting_almost_nobody_gets_a_warning(run):
    result = run(f"audit {table(FAIR + ' a,1,0.99,3')} {ROLES} --cutoff 0.9 --json")
    assert "selects-almost-nobody" in findings(result)


def test_an_audit_shows_only_a_cutoff_that_was_given(run, fit):
    fit(FAIR)
    line = f"audit {table(FAIR)} --policy p.json --count n"
    assert "today" not in run(f"{line} --report r.html").lower()
    assert "today’s cutoff" not in Path("r.html").read_text().lower()
    assert run(f"{line} --json")["baseline"] == {"tuning": None, "held_out": None}
    assert run(f"{line} --baseline 0.5 --json")["baseline"]["held_out"][
        "accuracy"
    ] == pytest.approx(8 / 9)


@pytest.mark.parametrize(
    ("rows", "check", "strict"),
    [(FAIR, 0, 0), (FAIR.replace("00", ""), 0, 1), (FAIR + " b,1,0.2,900", 1, 1)],
)
def test_the_strict_gate_opens_only_on_within(run, rows, check, strict):
    run(f"audit {table(rows)} {ROLES} --cutoff 0.5 --check", check)
    run(f"audit {table(rows)} {ROLES} --cutoff 0.5 --strict", strict)


@pytest.mark.parametrize("twice", ["--cutoff 0.6", "--margin 0.3 --margin 0.2", "--outcome y"])
def test_a_flag_of_one_value_warns_when_repeated(capsys, twice):
    line = f"audit {table(FAIR)} {ROLES} --cutoff 0.5"
    assert (main(line.split()), capsys.readouterr().err) == (0, "")
    assert main(f"{line} {twice}".split()) == 0
    assert f"{twice.split()[0]} takes one value" in capsys.readouterr().err


@pytest.mark.parametrize(("method", "cautioned"), [("optimal", True), ("single", False)])
def test_the_legal_caution_goes_with_a_rule_for_each_group(run, method, cautioned):
    text = run(f"fit {table(FAIR)} {ROLES} --method {method} --report r.html")
    assert ("not legal advice" in text) == cautioned
    assert ("not legal advice" in Path("r.html").read_text()) == cautioned


RECORD = "--decision d --group g --count n --json --strict"
RATIO = f"{RECORD} --min-ratio 0.8"
CROSSED = fair("F,u", "F,v", "M,u", "M,v", decided=True)
BY_BOTH = "--outcome y --group g --group r --count n --json --strict"
BOTH_ROUTES = pytest.mark.parametrize("rule", ["--score s --cutoff 0.5", "--decision d"])


@BOTH_ROUTES
def test_a_value_whose_people_all_lack_the_other_group_column_is_missed(run, rule):
    line = f"audit {table(CROSSED + ' X,,1,0.2,0,300', 'g,r,y,s,d,n')} {BY_BOTH} {rule}"
    assert "All 300 people in 'X'" in findings(run(line, 1))["group-without-rows"]
    for remedy in ("--leave-out X", "--report-only X"):
        assert "group-without-rows" not in findings(run(f"{line} {remedy}"))


@pytest.mark.parametrize(
    ("blanks", "verdict"),
    [("b,,9000", "undecided"), ("b,,9000 a,,8500", "undecided"), ("b,,1300", "within")],
)
def test_blank_decisions_rule_out_a_pass_if_they_could_reverse_it(run, blanks, verdict):
    rows = table(f"a,1,5000 a,0,5000 b,1,5000 b,0,5000 {blanks}", "g,d,n")
    assert run(f"audit {rows} {RATIO}", int(verdict != "within"))["ratio_verdict"] == verdict


def years(groups, last=2020):
    return " ".join(
        f"{g},{d},2000,{y}-06-01" for g in groups for d in "01" for y in range(2005, last)
    )


@pytest.mark.parametrize("begun", ["", "a,1,1,2021-01-02"])
def test_a_group_whose_latest_decisions_are_blank_rules_out_a_pass(run, begun):
    rows = table(f"{years('ab', 2021)} {years('c')} c,,4000,2020-06-01 {begun}", "g,d,n,t")
    result = run(f"audit {rows} {RATIO} --date t --every year", 1)
    assert result["ratio_verdict"] == "within" and "missing-data" in result["obstacles"][0]


@pytest.mark.parametrize("n", [1, 40])
def test_a_few_rows_of_a_new_period_do_not_silence_a_thin_periods_alarm(run, n):
    bad = " ".join(f"{row},2020-06-01" for row in ["a,1,200", "a,0,200", "b,0,400", "c,1,2"])
    begun = " ".join(f"{g},1,{n},2021-01-02" for g in "abc")
    rows = table(f"{years('abc')} {bad} {begun} a,0,1,2022-01-02", "g,d,n,t")
    assert run(f"audit {rows} {RATIO} --date t --every year", 1)["ratio_verdict"] == "within"


def test_outcomes_known_unevenly_in_one_group_rule_out_a_pass(run):
    rows = table("a,1,1,9000 a,0,0,9000 b,1,1,900 b,0,0,900 b,0,,900", "g,d,y,n")
    assert "33.3% of 'b'" in findings(run(f"audit {rows} {RECORD} --outcome y", 1))["missing-data"]


def test_recorded_decisions_that_select_almost_nobody_get_the_warning(run):
    rows = table("a,1,1,20 a,0,1,5000 a,0,0,5000 b,0,1,5000 b,0,0,5000", "g,d,y,n")
    assert "selects-almost-nobody" in findings(run(f"audit {rows} {RECORD} --outcome y", 1))


def test_decisions_opposite_to_the_rule_point_to_the_scores_direction(run):
    rows = table("a,1,500,900 a,0,700,900 b,1,500,900 b,0,700,900", "g,d,s,n")
    line = f"audit {rows} {RATIO} --score s --cutoff 575"
    assert "--lower-is-positive" in findings(run(line, 1))["departures-reversed"]
    assert "departures-reversed" not in findings(run(f"{line} --lower-is-positive"))


@pytest.mark.parametrize(("blank", "status"), [("c,1,,1800", 1), ("c,,0.8,1800", 0)])
def test_a_groups_latest_scores_must_be_there_but_its_outcomes_may_wait(run, blank, status):
    rows = [f"{row},{year}-06-01" for row in fair(*"abc").split() for year in range(2005, 2020)]
    rows += [*(f"{row},2019-12-01" for row in fair(*"abc").split()), f"{blank},2020-06-01"]
    line = f"audit {table(' '.join(rows), 'g,y,s,n,t')} {ROLES} --cutoff 0.5 --date t --every year"
    obstacles = run(f"{line} --json --strict", status)["obstacles"]
    assert ["missing-data" in each for each in obstacles] == [True] * status


def test_blanks_that_mostly_stand_for_rejections_rule_out_a_pass(run):
    rows = table("a,1,2000 a,0,50 a,,20000 b,1,1400 b,0,35 b,,20600", "g,d,n")
    assert "missing-data" in run(f"audit {rows} {RATIO}", 1)["ratio_obstacles"][0]


@pytest.mark.parametrize("rule", ["--outcome y --score s --cutoff 0.5", "--decision d"])
def test_a_row_with_no_count_could_be_any_number_of_people(run, rule):
    rows = fair(*"abc", decided=True)
    line = f"audit t.csv --group g --count n --json --strict {rule}"
    line += " --min-ratio 0.8" * ("--decision" in rule)
    table(f"{rows} b,1,0.2,0,suppressed", "g,y,s,d,n")
    assert "missing-data" in findings(run(line, 1))
    assert "missing-data" not in findings(run(f"{line} --report-only b"))
    table(f"{rows} b,1,0.2,0,0", "g,y,s,d,n")
    assert "missing-data" not in findings(run(line))


@pytest.mark.parametrize("rule", ["--outcome y --score s --cutoff 0.5", "--decision d"])
@pytest.mark.parametrize(("weight", "status"), [(300, 1), (3, 0)])
def test_people_are_lost_by_their_survey_weight(run, rule, weight, status):
    rows = "a,1,0.8,1,1 a,0,0.2,0,1 b,1,0.8,1,3 b,0,0.2,0,3 " * 800
    rows += "a,1,0.2,0,1 a,0,0.8,1,1 b,1,0.2,0,3 b,0,0.8,1,3 " * 200
    table(rows + f"b,1,,,{weight} " * 10, "g,y,s,d,w")
    line = f"audit t.csv --group g --weight w --json --strict {rule}"
    result = run(line + " --min-ratio 0.8" * ("--decision" in rule), status)
    assert ("missing-data" in findings(result)) == status


@pytest.mark.parametrize(
    ("lost", "verdict"),
    [("", "within"), ("c,1,,0.8,700", "undecided"), ("b,1,0.8,,700", "undecided")],
)
def test_compared_scores_answer_for_those_who_lack_either(run, lost, verdict):
    rows = FAIR.replace("0.8", "0.8,0.7").replace("0.2", "0.2,0.1")
    result = run(f"compare {table(f'{rows} {lost}', 'g,y,s,t,n')} {ROLES} --score t --json")
    assert [each["verdict"] for each in result["scores"].values()] == [verdict] * 2


def test_two_combinations_are_never_pooled_under_one_name(run):
    Path("t.csv").write_text("g,r,d\n" + "a & b,c,1\na,b & c,0\nx,y,1\n" * 3)
    assert "both be called 'a & b & c'" in run("audit t.csv --decision d --group g --group r", 2)


def test_the_largest_float_is_no_score(run):
    rows = table(FAIR + " b,1,1.7976931348623157e308,5")
    assert "Row 10 has 1.79769e+308" in run(f"audit {rows} {ROLES} --cutoff 0.5", 2)


@pytest.mark.parametrize(("small", "status"), [(5, 0), (6, 1), (40, 1)])
def test_small_groups_that_are_many_people_together_rule_out_a_pass(run, small, status):
    few = " ".join(f"s{n},0,190" for n in range(small))
    rows = table(f"a,1,2200 a,0,2200 b,1,2200 b,0,2200 {few}", "g,d,n")
    obstacles = run(f"audit {rows} {RATIO} --exclude-small", status)["ratio_obstacles"]
    assert ["many-excluded" in each for each in obstacles] == [True] * status


def test_small_groups_are_added_up_by_survey_weight_too(run):
    few = " ".join(f"s{n},0,30" for n in range(20))
    line = f"audit {table('a,1,1 a,0,1 b,1,1 b,0,1 ' * 500 + few, 'g,d,n')} --exclude-small"
    result = run(f"{line} {RATIO.replace('--count', '--weight')}", 1)
    assert "many-excluded" in result["ratio_obstacles"][0]


@pytest.mark.parametrize(("worst", "status"), [("b,1,2000 b,0,8000", 1), ("b,1,40 b,0,60", 0)])
def test_a_reference_that_is_surely_below_the_minimum_rules_out_a_pass(run, worst, status):
    rows = table(f"a,1,7000 a,0,6000 {worst}", "g,d,n")
    result = run(f"audit {rows} {RATIO} --reference b --selected-is good", status)
    assert "reference-treated-worse" in findings(result)
    assert ["reference-treated-worse" in each for each in result["ratio_obstacles"]] == [
        True
    ] * status


@pytest.mark.parametrize(
    ("flag", "latest"),
    [("--reference b", "b,1,50 b,0,450"), ("--exclude-small", "b,1,500 b,0,500 c,0,900")],
)
def test_no_reference_or_exclusion_hides_the_latest_period(run, flag, latest):
    latest = " ".join(f"{row},2020-06-01" for row in f"a,1,500 a,0,500 {latest}".split())
    rows = table(f"{years('ab')} {latest}", "g,d,n,t")
    result = run(f"audit {rows} {RATIO} --date t --every year --selected-is good {flag}", 1)
    assert result["ratio_verdict"] == "within" and len(result["obstacles"]) == 1


@BOTH_ROUTES
@pytest.mark.parametrize("people", [150, 1500])
@pytest.mark.parametrize(("day", "status"), [("2024-02-01", 1), ("2025-09-01", 0)])
def test_only_the_latest_outcomes_can_be_still_to_come(run, rule, people, day, status):
    rows = " ".join(f"{row},2025-06-01" for row in fair("a", "b", decided=True).split())
    table(f"{rows} b,,0.2,0,{people},{day} b,,0.8,1,{people},{day}", "g,y,s,d,n,t")
    result = run(f"audit t.csv --outcome y --group g --count n --date t --json {rule}")
    assert result["held_out"]["verdict"] == ("undecided" if status else "within")


def test_one_columns_values_are_merged_in_every_combination(run):
    large = "F,W,1,5000 F,W,0,5000 M,W,1,5000 M,W,0,5000"
    small = " ".join(f"F,{r},1,40 F,{r},0,110 M,{r},1,110 M,{r},0,40" for r in "ABC")
    line = f"audit {table(f'{large} {small}', 'g,r,d,n')} {RATIO} --group r --exclude-small"
    result = run(f"{line} --merge Other A B C", 1)
    assert result["impact"][-1]["groups"].keys() == {"F & W", "M & W", "F & Other", "M & Other"}
    assert result["lowest_ratio"]["impact_ratio"] == pytest.approx(40 / 110)
    assert "nothing-to-merge" not in findings(result)


def test_several_values_can_count_as_selected(run):
    rows = table("a,Hired,1000 a,Moved,1000 a,No,8000 b,Hired,1000 b,No,9000", "g,d,n")
    line = f"audit {rows} {RATIO} --selected-value"
    assert "several-negatives" in findings(run(f"{line} Hired", 1))
    result = run(f"{line} hired|Moved", 1)
    assert result["lowest_ratio"]["impact_ratio"] == pytest.approx(0.5)
    assert "several-negatives" not in findings(result)
    assert "'Left' is not one" in run(f"{line} Hired|Left", 2)
    assert "selects everybody" in run(f"{line} Hired|Moved|No", 1)["ratio_obstacles"][0]


@pytest.mark.parametrize(("low", "status"), [(7000, 1), (100, 0)])
def test_ties_at_the_median_hide_no_gap(run, low, status):
    rows = table(f"a,5,1000 a,4,{9000 - low} a,1,{low} b,5,1000 b,4,9000", "g,s,n")
    result = run(f"audit {rows} {RATIO.replace('--decision d', '--score s')}", status)
    assert ("ties-at-median" in findings(result)) == bool(status)


@pytest.mark.parametrize(
    "rule", ["--score s --cutoff 0.5 --outcome y", "--decision d --min-ratio 0.8"]
)
@pytest.mark.parametrize(
    ("astray", "status"),
    [
        ("b,1,0.2,0,900,", 1),
        (",1,0.2,0,900,2020-06-01", 1),
        ("b,1,,,900,", 1),
        (",1,0.2,0,900,", 1),
        (",1,0.2,0,20000,2000-06-01", 1),
        ("a,1,,,300,2021-06-01 b,1,,,300,2021-06-01", 1),
        ("b,1,0.2,0,35,", 0),
    ],
)
def test_people_who_may_belong_in_the_latest_period_hide_no_alarm(run, rule, astray, status):
    each_year = fair("a", "b", decided=True).split()
    rows = [f"{row},{year}-06-01" for row in each_year for year in range(2001, 2021)]
    table(" ".join([*rows, astray]), "g,y,s,d,n,t")
    line = f"audit t.csv --group g --count n --date t --every year --strict {rule}"
    assert ("(missing-data)" in run(line, status)) == status
    run(f"{line} --accept missing-data")


@pytest.mark.parametrize(
    ("members", "races", "is_asked"),
    [
        ("1 2", {"1", "2", "3"}, True),
        ("r=1 R=2", {"Rest", "3"}, False),
        ("2 3", {"1", "Rest"}, False),
    ],
)
def test_a_merge_changes_one_column_at_most(run, members, races, is_asked):
    rows = " ".join(f"{g},{r},{d},900" for g in "12" for r in "123" for d in "01")
    result = run(
        f"audit {table(rows, 'g,r,d,n')} {RATIO} --group r --merge Rest {members}", int(is_asked)
    )
    by_g, by_r, both = (set(each["groups"]) for each in result["impact"])
    assert (by_g, by_r, both) == ({"1", "2"}, races, {f"{g} & {r}" for g in "12" for r in races})
    assert set(findings(result)) - {"no-outcomes"} == ({"merge-ambiguous"} if is_asked else set())


def test_a_period_of_left_out_people_alone_is_no_fault(run):
    rows = [f"{row},2020-06-01" for row in FAIR.split()]
    rows += ["c,1,0.8,1,2021-06-01", "c,,0.8,1,2022-06-01", ",1,0.8,1,", ",,0.8,1,"]
    line = f"audit {table(' '.join(rows), 'g,y,s,n,t')} {ROLES} --cutoff 0.5 --date t --leave-out c"
    assert run(f"{line} --json")["held_out"]["verdict"] == "within"


DECIDED = "--decision d --group g --selected-is good --min-ratio 0.8 --strict --json"


def applicants(**selected):
    """A thousand in each group, of whom so many are selected."""
    parts = (
        pd.DataFrame({"g": name, "d": [1] * n + [0] * (1000 - n)}) for name, n in selected.items()
    )
    return pd.concat(parts, ignore_index=True).rename_axis("who").reset_index()


@pytest.mark.parametrize(("selected", "verdict"), [(330, "undecided"), (500, "within")])
def test_a_pass_holds_with_each_person_counted_once(run, selected, verdict):
    rows = applicants(a=500, b=selected)
    twice = rows.query("g == 'b' and d == 1") if selected < 500 else rows[::3]
    pd.concat([rows, twice]).to_csv("t.csv", index=False)
    line = f"audit t.csv {DECIDED} --id who"
    result = run(line, int(verdict != "within"))
    assert result["verdict"] == verdict
    assert ("repeated-rows" in findings(result)) == (verdict != "within")
    assert run(f"{line} --accept repeated-rows")["verdict"] == "within"


def test_a_cutoff_passes_only_with_each_person_counted_once(run):
    table(fair("a") + " b,1,0.8,630 b,1,0.2,270 b,0,0.8,100 b,0,0.2,800")
    people()
    rows = pd.read_csv("t.csv").drop(columns="n").rename_axis("who").reset_index()
    caught = rows.query("g == 'b' and y == 1 and s == 0.8")
    pd.concat([rows, caught, caught]).to_csv("t.csv", index=False)
    result = run("audit t.csv --outcome y --group g --score s --cutoff 0.5 --id who --json")
    assert result["obstacles"] == ["that may rest on people who have several rows (repeated-rows)"]
    policy, ids = Policy.from_cutoffs({"a": 0.5, "b": 0.5}), pd.read_csv("t.csv").who
    assert in_python(policy, ids=ids).obstacles == result["obstacles"]
    assert in_python(policy, ids=ids, accept="repeated-rows").verdict == "within"


def test_an_unread_sheet_with_the_same_columns_rules_out_a_pass(run):
    with pd.ExcelWriter("t.xlsx") as book:
        applicants(a=500, b=500).to_excel(book, sheet_name="H1", index=False)
        applicants(a=500, b=300).to_excel(book, sheet_name="H2", index=False, startrow=2)
        pd.DataFrame({"g": ["The group"], "x": [1]}).to_excel(book, sheet_name="Notes")
    assert "columns are in 'H2'." in findings(run(f"audit t.xlsx {DECIDED}", 1))["sheet-assumed"]
    assert run(f"audit t.xlsx {DECIDED} --sheet H1")["verdict"] == "within"


def test_a_group_that_is_taken_for_blanks_is_named(run):
    applicants(APAC=500, EMEA=500, NA=800).to_csv("t.csv", index=False)
    assert "people in 'NA'" in findings(run(f"audit t.csv {DECIDED}", 1))["missing-data"]
    assert run(f"audit t.csv {DECIDED} --reference NA", 1)["verdict"] == "exceeds"


def test_a_period_that_exceeds_is_not_blamed_on_blanks(run):
    months = [
        applicants(a=500, b=500 if month < 12 else 300).assign(day=f"2025-{month:02}-15")
        for month in range(1, 13)
    ]
    pd.concat(months).drop(columns="who").to_csv("t.csv", index=False)
    result = run(f"audit t.csv {DECIDED} --date day --every month", 1)
    assert (result["verdict"], result["obstacles"]) == ("exceeds", [])


@pytest.mark.parametrize(
    ("cell", "said"),
    [("15%", "a share. Give the number of people."), ("<5", "not a number. Correct the cell")],
)
def test_a_count_that_is_no_number_of_people_is_refused(run, cell, said):
    rows = table(f"a,500,150 b,400,{cell}", "g,n,hired")
    message = run(f"audit {rows} --group g --count n --selected-count hired", 2)
    assert said in message
    assert "--decimal" not in message


def test_a_report_s_answer_names_a_group_that_is_set_aside(run):
    rows = table(f"{FAIR} c,1,0.8,450 c,1,0.2,450 c,0,0.2,900")
    run(f"audit {rows} {ROLES} --cutoff 0.5 --report-only c --report r.html --strict")
    report = html.unescape(Path("r.html").read_text())
    assert "The differences are within the limits. This says nothing of 'c'." in report
    assert "No group that is compared, as far as these rows show." in report
