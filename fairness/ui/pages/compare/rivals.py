"""Which model is fairer? Our three models, or a table's score columns."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from fairness.analysis.analysis import Analysis
from fairness.analysis.rivals import (
    Rivals,
    compare_columns,
    compare_models,
    model_inputs,
    score_columns,
)
from fairness.core.cache import cached
from fairness.core.evidence.paired import MOST_SCORES
from fairness.errors import InputError
from fairness.ui.session.cache import scored_data_for, table_for
from fairness.ui.widgets.errors import show_error
from fairness.ui.widgets.mirror import remembered
from fairness.ui.widgets.table import show_table
from fairness.ui.widgets.text import plain, show_findings
from fairness.views.text.rivals import (
    differences_table,
    fairer_sentence,
    method_sentence,
    scores_table,
)

_TITLE = "Which model is fairer?"


def models_switch(analysis: Analysis) -> bool:
    """Models can be compared only where they would be tuned on the same rows."""
    inputs = analysis.settings.inputs
    if inputs.roles.score is not None or inputs.training.preset is not None:
        return False
    st.subheader(_TITLE, anchor=False)
    explanation = "Trains the other two, compares their gaps, and draws each one’s frontier above."
    return st.toggle("All three models", help=explanation, **remembered("overlay", False))


def draw_rivals(analysis: Analysis, all_models: bool) -> None:
    settings, inputs = analysis.settings, analysis.settings.inputs
    if all_models:
        models = {name: scored_data_for(each) for name, each in model_inputs(inputs).items()}
        _draw(analysis, None, partial(compare_models, settings, models))
        return
    own = analysis.scored.dataset.score_column
    others, likely = score_columns(analysis.scored.dataset)
    if own is None or not others:
        return
    st.subheader(_TITLE, anchor=False)
    picked = st.multiselect(
        plain(f"Other scores to set against {own!r}"),
        others,
        max_selections=MOST_SCORES - 1,
        placeholder="Choose columns that hold another model’s scores",
        **remembered(f"rivals_{hash(others)}", likely[: MOST_SCORES - 1]),
    )
    if picked:
        table = table_for(inputs.source, inputs.reading)
        _draw(analysis, picked, partial(compare_columns, table, settings, [own, *picked]))


def _draw(analysis: Analysis, columns: list[str] | None, compare: Callable[[], Rivals]) -> None:
    settings, wording = analysis.settings, analysis.people.wording
    key = replace(settings, choice="baseline"), columns
    try:
        with st.spinner("Comparing…"):
            rivals = cached(analysis.scored, "rivals", key, compare, keep=2)
    except InputError as error:
        show_error(error)
        return
    st.markdown(plain(fairer_sentence(rivals.comparison)))
    show_table(scores_table(rivals.comparison, wording))
    show_table(differences_table(rivals.comparison))
    st.caption(plain(method_sentence(rivals, wording)))
    show_findings(f for f in rivals.findings if f not in analysis.findings)
