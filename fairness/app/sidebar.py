"""The sidebar: links to the pages, and the dataset, groups and model that they all share."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from fairness.app.pages.data import draft
from fairness.app.pages.review.reopen import reopen_button
from fairness.app.session import state
from fairness.app.session.cache import for_visitor, table_for
from fairness.app.widgets.mirror import mirror
from fairness.app.widgets.models import model_choices
from fairness.audit.settings import Inputs
from fairness.io.bundled import BUNDLED
from fairness.io.regroup import group_columns
from fairness.io.roles import Roles
from fairness.io.source import Bundled, File

PAGES = {
    "Explore": ("app.py", ":material/drag_pan:"),
    "Learn": ("pages/Learn.py", ":material/school:"),
    "Data": ("pages/Data.py", ":material/table:"),
    "Diagnose": ("pages/Diagnose.py", ":material/troubleshoot:"),
    "Compare": ("pages/Compare.py", ":material/balance:"),
    "Review": ("pages/Review.py", ":material/fact_check:"),
    "Apply": ("pages/Apply.py", ":material/rocket_launch:"),
}


def draw_sidebar(*, data_pickers: bool) -> None:
    st.logo(str(Path(__file__).with_name("logo.svg")), size="large")
    with st.sidebar:
        with st.container(key="pages", gap="xsmall"):
            for title, (script, icon) in PAGES.items():
                st.page_link(script, label=title, icon=icon, width="stretch")
        if data_pickers:
            inputs = state.settings().inputs
            _pick("Dataset", _datasets(inputs), inputs)
            _pick("Group by", _groupings(inputs), inputs)
            if inputs.roles.score is None and not inputs.roles.lacking:
                models = model_choices(inputs).items()
                _pick("Model", {name: replace(inputs, training=t) for name, t in models}, inputs)
            if draft.is_unconfirmed():
                st.caption(":orange[:material/warning:] Your changes on Data are not confirmed.")
        reopen_button()


def _pick(label: str, options: dict[str, Inputs], current: Inputs) -> None:
    shown = next(name for name, inputs in options.items() if inputs == current)
    st.selectbox(
        label,
        list(options),
        disabled=len(options) == 1,
        **mirror(label, shown, lambda name: state.choose_inputs(options[name])),
    )


def _datasets(current: Inputs) -> dict[str, Inputs]:
    options = {preset.title: Inputs.bundled(name) for name, preset in BUNDLED.items()}
    for inputs in filter(None, (state.visit().simulation, state.visit().upload, current)):
        options[inputs.title] = inputs
    return options


def _groupings(current: Inputs) -> dict[str, Inputs]:
    source, roles = current.source, current.roles
    if isinstance(source, File):
        return _groupings_of_upload(current)
    choices = BUNDLED[source.name].group_choices if isinstance(source, Bundled) else {}
    options = {
        label: current
        if columns == roles.groups
        else replace(current, roles=Inputs.bundled(source.name, columns).roles)
        for label, columns in choices.items()
    }
    return (
        options if current in options.values() else {" and ".join(roles.groups): current} | options
    )


def _groupings_of_upload(current: Inputs) -> dict[str, Inputs]:
    """A grouping for each column with few values, and every grouping used earlier in the visit."""
    roles, table = current.roles, table_for(current.source, current.reading)
    key = (table.sha256, table.reading, roles.grouped_by((), ()).columns)
    columns = for_visitor("group-columns", key, lambda: group_columns(table, roles))
    made: dict[tuple[str, ...], Roles] = state.kept(f"groupings-{key}", dict)
    made[roles.groups] = roles
    offered = {(name,): roles.grouped_by([name], ()) for name in columns} | made
    return {
        " and ".join(groups): replace(current, roles=replace(roles, **other.of_groups))
        for groups, other in offered.items()
    }
