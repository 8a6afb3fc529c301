import html

import pytest

from fairness.audit.pipeline import examine
from fairness.audit.settings import Settings
from fairness.render import diagnosis_sections as diagnosis
from fairness.report.render import render_report
from tests.diagnosis_cases import patients
from tests.review_cases import inputs_of


def report_on(**roles):
    table = patients(6000).replace("surgery", "<i>s").replace("medicine", "m")
    table = table.assign(ward=table.ward.mask(table.index == 7, "Jo Bloggs"))
    table = table.assign(treated=(table.pop("score") >= 0.5).astype(int)) if roles else table
    inputs = inputs_of(table, outcome="ill", groups=("sex",), **roles)
    return render_report(examine(Settings(inputs), audit=True))


@pytest.mark.parametrize("roles", [{}, {"score": None, "decision": "treated"}])
def test_an_audit_that_read_few_columns_still_reports_on_all_and_names_nobody(roles):
    report = report_on(**roles)
    assert "Who bears the mistakes" in report
    assert "Among people of the same ward" in report
    assert not any(part in report for part in ("<i>s", "Jo Bloggs", "person-1"))
    assert roles or "Ward is '<i>s'" in html.unescape(report)


def test_a_large_table_points_to_the_command(monkeypatch):
    monkeypatch.setattr(diagnosis, "MOST_ROWS", 5000)
    assert "For more than 5,000 rows, see the Diagnose page" in report_on()
