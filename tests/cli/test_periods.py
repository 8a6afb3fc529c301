"""An audit followed through time, from the file to the exit status."""

from pathlib import Path

import pytest

from fairness.audit.audit import audit_policy
from fairness.audit.formats.saved import read_saved, save_analysis
from fairness.audit.pipeline import analyse_source
from fairness.audit.settings import Inputs, Settings, WriteUp
from fairness.io.roles import Roles
from fairness.io.source import File
from fairness.models.training import Training

RULE = "--outcome y --group g --score s --count n --date when"
AUDIT = f"audit t.csv {RULE} --cutoff 0.5"
DECISIONS = "audit t.csv --decision d --group g --count n --date when"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def period(when, gap=0.0, people=1000, *, outcomes=True):
    """Each group has so many people of each outcome, and b's positives are missed ``gap`` more."""
    for group, found in (("a", 0.8), ("b", 0.8 - gap)):
        for outcome, selected in ((1, found), (0, 0.2)):
            for decision, share in ((1, selected), (0, 1 - selected)):
                known, score = outcome if outcomes else "", 0.25 + decision / 2
                yield f"{when},{group},{known},{score},{decision},{round(people * share)}"


def save(*periods, header="when,g,y,s,d,n"):
    Path("t.csv").write_text("\n".join([header, *(row for rows in periods for row in rows)]))


def quarters(*gaps, people=1000):
    days = (f"{2023 + n // 4}-{n % 4 * 3 + 1:02}-15" for n in range(len(gaps)))
    return [period(day, gap, people) for day, gap in zip(days, gaps, strict=True)]


def verdicts(result):
    return [each["verdict"] for each in result["periods"]]


def codes(result):
    return {finding["code"] for finding in result["findings"]}


def test_a_gap_that_opens_late_fails_the_gate_although_the_pooled_one_passes(run):
    save(*quarters(*[0] * 8, 0.3, 0.3))
    result = run(f"{AUDIT} --json --check", 1)
    assert result["held_out"]["verdict"] == "within"
    assert verdicts(result) == ["within"] * 8 + ["exceeds"] * 2
    last = result["periods"][-1]
    assert (last["period"], last["gap"]) == ("2025-Q2", pytest.approx(0.3))
    assert last.keys() >= result["held_out"].keys()
    assert (result["time"]["exceeded_since"], result["time"]["verdict"]) == ("2025-Q1", "exceeds")
    said = "the gap has been over the 10 points accepted in every quarter since 2025-Q1"
    assert said in run(f"{AUDIT} --strict --report r.html", 1)
    assert said in Path("r.html").read_text()
    assert "<span>--date</span> <span>when</span>" in Path("r.html").read_text()


def test_a_report_opens_with_the_alarm_rather_than_the_pooled_pass(run):
    save(*quarters(*[0] * 7, 0.3))
    assert run(f"{AUDIT} --json --report r.html")["held_out"]["verdict"] == "within"
    report = Path("r.html").read_text(encoding="utf-8")
    assert report.split('<p class="verdict ')[1].startswith(
        'exceeds">Exceeds the margin: in 2024-Q4'
    )


def test_a_gap_that_has_closed_is_told_but_does_not_fail(run):
    save(*quarters(0.3, *[0] * 8))
    assert "was over the 10 points accepted in 2023-Q1, and is within" in run(f"{AUDIT} --strict")


@pytest.mark.parametrize(("gap", "pooled", "status"), [(0, "within", 0), (0.2, "exceeds", 1)])
def test_undecided_periods_add_up_to_an_answer(run, gap, pooled, status):
    save(*quarters(*[gap] * 12, people=50))
    result = run(f"{AUDIT} --json --strict", status)
    assert (result["held_out"]["verdict"], set(verdicts(result))) == (pooled, {"undecided"})


def test_later_periods_change_no_earlier_one(run):
    save(*quarters(0.2, 0.1))
    before = run(f"{AUDIT} --json")["periods"]
    save(*quarters(0.2, 0.1, 0.3, 0))
    assert run(f"{AUDIT} --json")["periods"][:2] == before


@pytest.mark.parametrize(
    ("every", "names"), [("month", ["2024-12", "2025-01", "2025-03"]), ("year", ["2024", "2025"])]
)
def test_periods_are_named_and_in_order(run, every, names):
    save(period("2025-03-31"), period("2024-12-31"), period("2025-01-01"))
    assert [p["period"] for p in run(f"{AUDIT} --every {every} --json")["periods"]] == names


def test_a_thin_new_period_shows_as_thin_and_hides_no_alarm(run):
    save(*quarters(*[0] * 7, 0.3), period("2025-01-02", people=10))
    result = run(f"{AUDIT} --json --check", 1)
    assert [p["thin"] for p in result["periods"]] == [False] * 8 + [True]
    assert "undecided, thin" in run(AUDIT)


def test_a_period_without_outcomes_shows_selection_rates_and_is_nobodys_loss(run):
    only_b = [row for row in period("2024-04-01", 0.4, 9000, outcomes=False) if ",b," in row]
    save(*quarters(0, 0), only_b)
    result = run(f"{AUDIT} --json --strict")
    last = result["periods"][-1]
    assert (last["period"], last["gap"], last["verdict"]) == ("2024-Q2", None, None)
    assert last["groups"]["b"]["n"] == 18_000
    assert last["groups"]["b"]["selection_rate"] == pytest.approx(0.3)
    assert last.keys() == result["periods"][0].keys()
    assert result["rows"]["dropped"] == {"the outcome is not in yet": 4}
    assert "uneven-loss" not in codes(result)
    assert "no outcomes" in run(AUDIT) and "30.0% of 18,000" in run(AUDIT)


def test_a_group_with_no_outcome_at_all_still_rules_out_a_pass(run):
    save(*quarters(0, 0), ["2024-04-01,c,,0.75,1,50"])
    assert run(f"{AUDIT} --json --strict", 1)["held_out"]["verdict"] == "undecided"


@pytest.mark.parametrize(
    ("day", "verdict"), [("2025-04-01", "undecided"), ("2025-05-01", "within")]
)
def test_only_rows_later_than_every_outcome_are_no_blanks(run, day, verdict):
    only_b = [row for row in period(day, 0, 1500, outcomes=False) if ",b," in row]
    save(period("2025-01-01"), period("2025-04-01"), only_b)
    result = run(f"{AUDIT} --json")
    assert (verdicts(result), result["verdict"]) == (["within", verdict], verdict)
    assert result["periods"][1]["without_outcome"] == 3000


@pytest.mark.parametrize("line", [AUDIT, f"{DECISIONS} --outcome y"])
@pytest.mark.parametrize("day", ["2022-01-15", "2023-04-15"])
def test_a_past_period_without_outcomes_rules_out_a_pass_if_it_could_reverse_it(run, line, day):
    known = [*period("2023-01-15"), *period("2023-07-15")]
    save(known, period(day, outcomes=False))
    result = run(f"{line} --json --strict", 1)
    assert "missing-data" in result["held_out"]["obstacles"][0]
    assert result["time"]["unjudged"] == [f"{day[:4]}-Q{int(day[5:7]) // 3 + 1}"]
    assert [each for each in verdicts(result) if each] == ["within", "within"]
    save(known, period(day, 0, 10, outcomes=False))
    assert run(f"{line} --json --strict")["held_out"]["verdict"] == "within"


def test_outcomes_that_come_in_slowly_are_blanks_until_that_is_accepted(run):
    slow = [
        rows
        for day, known in (("2023-07-15", 400), ("2023-10-15", 100))
        for rows in (period(day, 0, known), period(day, 0, 1000 - known, outcomes=False))
    ]
    save(*quarters(0, 0), *slow)
    assert run(f"{AUDIT} --json --strict", 1)["verdict"] == "undecided"
    assert run(f"{AUDIT} --json --strict --accept missing-data")["verdict"] == "within"


def test_blanks_count_against_fit_only_in_the_time_that_is_held_out(run):
    line = f"fit t.csv {RULE} --json"
    save(*quarters(*[0] * 8), period("2022-01-15", outcomes=False))
    assert run(line)["held_out"]["verdict"] == "within"
    save(*quarters(*[0] * 7), period("2024-10-15", outcomes=False), period("2025-01-15"))
    assert "missing-data" in run(line)["held_out"]["obstacles"][0]


def test_rows_with_no_date_stay_in_the_pooled_verdict(run):
    save(*quarters(0), period("", 0.6))
    result = run(f"{AUDIT} --json --check", 1)
    assert (result["time"]["undated"], verdicts(result)) == (8, ["undecided"])
    assert "no-date" in codes(result)


def test_decisions_with_no_outcome_are_followed_by_their_impact_ratio(run):
    save(*quarters(*[0] * 7, 0.4))
    result = run(f"{DECISIONS} --min-ratio 0.8 --json --check", 1)
    assert result["ratio_verdict"] == "within"
    assert verdicts(result) == ["within"] * 7 + ["exceeds"]
    assert result["periods"][-1]["impact"][0]["groups"]["b"]["impact_ratio"] == pytest.approx(0.6)
    assert "is below the minimum of 0.8 in the latest" in run(f"{DECISIONS} --min-ratio 0.8")
    assert "as low as 0.60 in 2024-Q4" in run(f"{DECISIONS} --report r.html")
    assert "Over time" in Path("r.html").read_text()


def test_decisions_with_outcomes_give_the_periods_of_the_rule_that_they_follow(run):
    save(*quarters(0, 0.3), period("2024-01-01", outcomes=False))
    recorded, ruled = (run(f"{a} --json")["periods"] for a in (f"{DECISIONS} --outcome y", AUDIT))
    for key in ("gap_interval", "verdict", "groups"):
        assert [p[key] for p in recorded] == [p[key] for p in ruled]


def test_fit_holds_out_the_latest_rows_and_says_so(run):
    save(*quarters(*[0] * 7, 0.3, 0.3, 0.3))
    result = run(f"fit t.csv {RULE} --json")
    assert (result["tuning"]["gap"], result["held_out"]["gap"]) == pytest.approx((0, 0.3))
    assert [p["period"] for p in result["periods"]] == ["2024-Q4", "2025-Q1", "2025-Q2"]
    assert "The latest rows are held out, those from 15 October 2024" in run(f"fit t.csv {RULE}")
    assert len(run(f"fit t.csv {RULE} --hold-out random --json")["periods"]) == 10


def test_someone_seen_before_is_not_held_out(run):
    def rows(year, people):
        return [f"{year}-01-01,{'ab'[n % 2]},{n % 3 % 2},{n % 7 / 7},{n}" for n in people]

    fit = "fit t.csv --outcome y --group g --score s --id id --date when --json"
    save(rows(2024, range(100)), rows(2025, range(60, 160)), header="when,g,y,s,id")
    assert sum(group["n"] for group in run(fit)["held_out"]["groups"].values()) == 60
    save(rows(2024, range(100)), rows(2025, range(100)), header="when,g,y,s,id")
    assert "not-split-by-date" in codes(run(fit))


def test_a_trained_model_scores_rows_without_outcomes_and_never_learns_the_date(run):
    def rows(year, known):
        return [
            f"{year},{'ab'[n % 2]},{int(n % 10 > 4) if known else ''},{n % 10}" for n in range(80)
        ]

    save(
        rows(2022, True), rows(2023, True), rows(2024, True), rows(2025, False), header="when,g,y,x"
    )
    result = run("fit t.csv --outcome y --group g --date when --cutoff 0.5 --json")
    judged, waiting = result["periods"]
    assert (judged["period"], waiting["period"]) == ("2024", "2025")
    assert waiting["selection"] == judged["selection"]
    assert waiting["selection"]["b"]["selection_rate"] == pytest.approx(0.6)


@pytest.mark.parametrize(
    ("when", "flags", "remedy"),
    [
        ("03/04/2025", "--date when", "--date-order"),
        ("2025", "--date when --every month", "--every"),
        ("2025-01-01", "--every month", "--date"),
        ("2025-01-01", "--date when --every week", "month, quarter, year"),
        ("2025-01-01", "--date d", "cannot be read as a date"),
    ],
)
def test_bad_input_gets_its_remedy(run, when, flags, remedy):
    save(period(when))
    message = run(f"audit t.csv --outcome y --group g --score s --cutoff 0.5 {flags}", 2)
    assert remedy in message


def test_compare_does_not_pass_over_a_date_in_silence(run):
    save(period("2025-01-01"))
    assert "Leave --date out" in run(f"compare t.csv {RULE} --score d", 2)


def test_a_saved_analysis_keeps_its_dates_and_its_split():
    save(period("03/04/2025"), period("03/05/2025", 0.3))
    dated = {"date": "when", "every": "month", "date_order": "day-first"}
    roles = Roles("y", ("g",), score="s", count="n", **dated)
    inputs = Inputs(File.from_path("t.csv"), roles, training=Training(hold_out="random"))
    saved = read_saved(
        save_analysis(audit_policy(analyse_source(Settings(inputs))), WriteUp(), 1).encode()
    )
    assert (saved.roles.date_order, saved.roles.every) == ("day-first", "month")
    assert (saved.roles.date, saved.training.hold_out) == ("when", "random")


def test_an_alarm_stands_through_undecided_periods_until_one_is_within(run):
    calm = quarters(0, 0, people=20_000)
    failed, small = list(period("2023-07-15", 0.6, 300)), list(period("2023-10-15", 0.08, 200))
    save(*calm, failed, small)
    result = run(f"{AUDIT} --json --check", 1)
    assert (result["held_out"]["verdict"], result["verdict"]) == ("within", "exceeds")
    assert (result["leading"]["period"], result["leading"]["rates"]) == (
        "2023-Q3",
        pytest.approx([0.2, 0.8]),
    )
    save(*quarters(0, 0, people=20_000), failed, small, period("2024-01-15"))
    assert run(f"{AUDIT} --json --strict")["time"]["first_exceeded"] == "2023-Q3"


def test_a_relapse_names_the_first_period_that_ever_exceeded_and_those_not_judged(run):
    save(*quarters(0, 0.3, 0, 0.3, 0.3), period("2024-04-15", outcomes=False))
    text = run(AUDIT)
    assert "in every quarter since 2023-Q4. It first was in 2023-Q2." in text
    assert "Not judged, for lack of outcomes or scores: 2024-Q2." in text


def test_a_capacity_is_checked_on_the_later_rows(run):
    def rows(day, high):
        cells = [(1, 0.9, 8 * high), (0, 0.9, 2 * high), (1, 0.1, 3000), (0, 0.1, 7000 - 10 * high)]
        return [f"{day},{g},{y},{s},0,{n}" for g in "ab" for y, s, n in cells]

    line = f"fit t.csv {RULE} --capacity 0.2"
    save(rows("2023-01-15", 200), rows("2023-04-15", 200), rows("2023-07-15", 205))
    assert run(f"{line} --json")["verdict"] == "within"
    save(rows("2023-01-15", 200), rows("2023-04-15", 200), rows("2023-07-15", 400))
    assert run(f"{line} --json")["verdict"] == "exceeds"
    assert "the capacity of 20.0% does not hold: with the chosen policy, 40.0%" in run(line)
