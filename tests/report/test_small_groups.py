"""A file that is made to be sent does not change with the outcomes or decisions of a few people."""

import re

import numpy as np
import pandas as pd
import pytest
from plotly.offline import get_plotlyjs

from fairness.audit.audit import audit_policy
from fairness.cli.main import main
from fairness.report.render import render_report
from tests.review_cases import analysis_of, inputs_of, scored_table

SCORED = ["--outcome=y", "--score=score"]


def people(small, rows=240):
    """Two large groups, and then groups of the given sizes."""
    random = np.random.default_rng(0)
    group = [*np.resize(["a", "b"], rows), *(name for name, n in small.items() for _ in range(n))]
    y = random.random(len(group)) < 0.5
    score = np.round((random.random(len(group)) + 0.6 * y) / 1.6, 3)
    return pd.DataFrame(
        {
            "grp": group,
            "sex": np.where(np.arange(len(group)) % 4 < 2, "F", "M"),
            "day": np.repeat(["2025-01-15", "2025-04-15", "2025-07-15"], 4)[
                np.arange(len(group)) % 12
            ],
            "y": y.astype(int),
            "score": score,
            "hired": (score > 0.55).astype(int),
        }
    )


def flipped(table, rows):
    other = table.copy()
    other.loc[rows, ["y", "score", "hired"]] = 1 - table.loc[rows, ["y", "score", "hired"]]
    return other


@pytest.fixture
def sent(tmp_path, capsys):
    """The text of a report or a chart, without Plotly and the data's fingerprints."""

    def write(table, *flags, output="--report", command="audit"):
        table.to_csv(tmp_path / "people.csv", index=False)
        path = tmp_path / "sent.html"
        assert main([command, str(tmp_path / "people.csv"), *flags, output, str(path)]) == 0
        text = path.read_text(encoding="utf-8").replace(get_plotlyjs(), "")
        return re.sub(r"[0-9a-f]{12,}", "", text)

    return write


@pytest.mark.parametrize(
    ("flags", "output"),
    [
        ([*SCORED, "--group=grp", "--cutoff=0.5"], "--report"),
        ([*SCORED, "--group=grp", "--cutoff=0.5"], "--board"),
        ([*SCORED, "--group=grp", "--group=sex", "--cutoff=0.5", "--min-ratio=0.8"], "--report"),
        ([*SCORED, "--group=grp", "--decision=hired", "--cutoff=0.5", "--date=day"], "--report"),
        (["--group=grp", "--group=sex", "--decision=hired", "--reference=c"], "--report"),
    ],
)
def test_nothing_depends_on_a_small_group(sent, flags, output):
    table = people({"c": 3})
    text = sent(table, *flags, output=output)
    assert text == sent(flipped(table, table.grp == "c"), *flags, output=output)
    assert "withheld from every figure" in text


def test_no_warning_gives_a_small_groups_ratio(sent, capsys):
    table = people({"c": 9}, rows=4000)
    table.loc[table.grp == "c", "hired"] = 1
    flags = "--group=grp", "--decision=hired", "--min-ratio=0.3"
    text = sent(table, *flags)
    assert "and 0.00 if it is bad" in " ".join(capsys.readouterr().out.split())
    assert "0.00 if it is bad" not in text and 'class="verdict undecided"' in text


def test_only_the_findings_about_a_small_group_are_withheld(sent):
    text = sent(people({"c": 2, "C": 1, "A": 1}), "--group=grp", "--decision=hired")
    assert re.findall(r"are read as one group, &#39;(\w)", text) == ["a"]


def test_small_groups_are_pooled_and_the_verdict_is_the_whole_audits(sent):
    table = people({"c": 6, "d": 6}, rows=4000)
    text = sent(table, *SCORED, "--group=grp", "--cutoff=0.5")
    selected = (table.score[table.grp > "b"] >= 0.5).mean()
    assert f"Of their 12 people, {selected:.1%} are selected" in text
    assert 'class="verdict undecided"' in text and "<td>Within</td>" not in text
    assert 'class="verdict within"' in sent(
        table[table.grp < "c"], *SCORED, "--group=grp", "--cutoff=0.5"
    )


def test_a_fitted_policy_is_shown_without_the_small_groups_rule(sent):
    text = sent(people({"c": 8}), *SCORED, "--group=grp", "--method=cutoffs", command="fit")
    assert (
        len(re.findall('<p class="item">', text.split("<h2>The policy")[1].split("<h2>")[0])) == 2
    )


def test_a_small_period_is_withheld_with_the_one_that_would_give_it_away(sent):
    table = people({"c": 45})
    table.loc[table.grp == "c", "day"] = np.repeat(
        ["2025-01-15", "2025-04-15", "2025-07-15"], [2, 13, 30]
    )
    text = sent(table, "--group=grp", "--decision=hired", "--date=day")
    assert re.findall(r"% of (2|13|30)</td>", text) == ["30"]


def test_with_one_large_group_only_the_verdict_is_left(sent):
    table = people({"c": 3}).query("grp != 'b'")
    flags = [*SCORED, "--group=grp", "--cutoff=0.5"]
    assert "too small to be shown" in sent(table, *flags, output="--board")
    assert sent(table, *flags) == sent(flipped(table, table.grp == "c"), *flags)


def test_an_auditor_can_show_every_group_and_the_report_says_so(sent):
    text = sent(people({"c": 3}), "--group=grp", "--decision=hired", "--min-cell=0")
    assert "none is pooled or withheld" in text and "<th>c</th>" in text


def test_another_columns_small_group_is_pooled_with_the_next_smallest():
    table = scored_table(rows=600)
    table.loc[:2, "region"] = "isles"
    report = render_report(audit_policy(analysis_of(inputs_of(table))), other_column="region")
    assert "<th>isles</th>" not in report and re.search("isles.{0,30}, pooled</th>", report)
