"""What every report shares: its frame, its sign-off, its account of rows and how to repeat it."""

import json
import platform
from datetime import date
from importlib.metadata import version
from typing import Any

import jinja2
import pandas as pd
import plotly.graph_objects as go
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from fairness.analysis.analysis import Analysis
from fairness.analysis.decision_audit import DecisionAudit
from fairness.analysis.formats.command import POLICY_FILE, repeating_command
from fairness.analysis.write_up import WriteUp
from fairness.data.dataset import People
from fairness.version import VERSION
from fairness.views.figures.chart import in_own_words
from fairness.views.html import templates
from fairness.views.section import GROUPS_A_PAGE
from fairness.views.tables.html import table_html
from fairness.views.tables.review_tables import ledger_table
from fairness.views.text import words

_LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn")


def document(
    template: str,
    analysis: Analysis | DecisionAudit,
    write_up: WriteUp,
    *,
    record: dict[str, str],
    **contents: Any,
) -> str:
    """``record`` is what someone who repeats the work must know, beyond the data and versions."""
    dataset, name = analysis.people, analysis.settings.inputs.title
    releases = [f"Even Odds {VERSION}", f"Python {platform.python_version()}"]
    versions = ", ".join(releases + [f"{library} {version(library)}" for library in _LIBRARIES])
    page = _environment(dataset).get_template(template)
    return page.render(
        title=write_up.title.strip() or f"Fairness review: {name}",
        data_name=name,
        notes=write_up.notes.strip(),
        sign_off=write_up.sign_off,
        accepted=analysis.settings.accepted,
        today=date.today().isoformat(),
        dataset=dataset,
        ledger=ledger_table(dataset.ledger),
        record={"Data": dataset.name, "SHA-256": dataset.sha256, **record, "Versions": versions},
        command=repeating_command(analysis),
        policy_file=POLICY_FILE,
        plotly=Markup(get_plotlyjs()),
        **contents,
    )


def _environment(dataset: People) -> jinja2.Environment:
    environment = templates("fairness.report")
    environment.filters |= {
        "table": lambda frame: _table(frame.rename(columns=dataset.wording.say)),
        "figure": lambda figure: _figure(in_own_words(figure, dataset.wording)),
        "number": words.number,
        "say": dataset.wording.say,
    }
    return environment


def _table(frame: pd.DataFrame) -> Markup:
    pages = (frame[at : at + GROUPS_A_PAGE] for at in range(0, len(frame), GROUPS_A_PAGE))
    return Markup("\n".join(map(table_html, pages)))


def _figure(figure: go.Figure) -> Any:
    """Plain data, which the template's ``tojson`` can escape."""
    return json.loads(figure.to_json())
