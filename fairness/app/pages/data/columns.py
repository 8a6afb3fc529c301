"""The Data page's controls for giving each column a role: outcome, group, score and so on."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from fairness.app.pages.data import draft
from fairness.app.session import state
from fairness.app.session.cache import table_for
from fairness.app.widgets.text import plain
from fairness.arrays import sample_rows
from fairness.errors import InputError
from fairness.io.files.cells import holds_numbers, key, parse_numbers, tidy
from fairness.io.files.table import Table
from fairness.io.groups import natural_order
from fairness.io.outcome import CUT, MOST_OUTCOME_VALUES, outcome_values
from fairness.io.roles import PLAIN_EDGES, Band, read_edges
from fairness.io.score_words import find_order, needs_order, words_in
from fairness.io.source import File
from fairness.io.suggest import suggest_positive
from fairness.policy.levels import Order, is_yes_or_no
from fairness.render.glossary import GLOSSARY

_SIGNS = {"≥": ">=", ">": ">", "=": "", "≤": "<=", "<": "<"}
# A numeric group column with more values than this is offered bands.
_FEW_VALUES = 5


def outcome_controls(table: Table) -> None:
    roles = draft.current().roles
    outcome, positive = st.columns(2)
    outcome.selectbox(
        "Outcome",
        table.columns,
        index=None,
        placeholder="None" if roles.recorded else "Choose a column",
        help=GLOSSARY["Outcome"],
        **draft.field("outcome", roles.outcome or None, _set_outcome),
    )
    if not roles.outcome:
        return
    cells = table.labels_of(roles.outcome).worded(_sample(table, roles.outcome))
    with positive:
        if cells.nunique() > 2 and len(outcome_values(cells)) > 2 and _is_numeric(table, cells):
            _cut_controls(roles.positive or "")
        else:
            _value_control(table.worded(roles.outcome), roles.positive)


def group_controls(table: Table) -> None:
    roles = draft.current().roles
    groups, selected = st.columns(2)
    groups.multiselect(
        "Group by",
        table.columns,
        placeholder="Choose columns",
        select_all=False,
        help=f"{GLOSSARY['Group']} Several columns give every combination.",
        **draft.field("groups", list(roles.groups), _set_groups),
    )
    selected.segmented_control(
        "Being selected is",
        ["Good", "Bad"],
        required=True,
        width="stretch",
        help="For the person: good for a loan or a job, bad for a risk flag. The wording follows. "
        "Until you say, a pass must hold both ways.",
        **draft.field(
            "selected",
            {True: "Good", False: "Bad", None: None}[roles.selected_is_good],
            lambda answer: draft.edit_roles(selected_is_good=answer == "Good"),
        ),
    )
    edges = {band.column: band.edges for band in roles.bands}
    for column in roles.groups:
        cells = _sample(table, column)
        if column in edges or (cells.nunique() > _FEW_VALUES and _is_numeric(table, cells)):
            written = ", ".join(f"{edge:.15g}" for edge in edges.get(column, ()))
            st.text_input(
                plain(f"Cut {column!r} into bands at"),
                placeholder="For example: 25, 40, 60",
                help="Each number ends its band: 25 gives 'up to 25' and 'over 25'.",
                **draft.field(f"band-{column}", written, partial(_set_band, column)),
            )


def score_control(table: Table) -> None:
    _optional_column(
        "Score column",
        "score",
        table,
        "Your own model's scores, on any scale. Without them, a model is trained here.",
        placeholder="None" if draft.current().roles.recorded else "None: train a model",
        on_change=lambda score: draft.edit_roles(
            score=score,
            lower_is_positive=False,
            baseline=None,
            count=draft.current().roles.count if draft.current().roles.selected_count else None,
            score_order=None,
        ),
    )


def direction_control() -> None:
    st.segmented_control(
        "Positive scores are",
        ["Higher", "Lower"],
        required=True,
        width="stretch",
        **draft.field(
            "direction",
            "Lower" if draft.current().roles.lower_is_positive else "Higher",
            lambda answer: draft.edit_roles(lower_is_positive=answer == "Lower"),
        ),
    )


def order_control(table: Table) -> None:
    """Ask for the order of scores that are words (Low, High). Numbers and yes/no need none."""
    roles, usual = draft.current().roles, _order(table)
    words = words_in(table.worded(roles.score)) if roles.score else []
    if is_yes_or_no(usual) or not (usual or needs_order(words, table.reading.decimal)):
        return
    chosen = roles.score_order or usual
    others = sorted({key(word): tidy(word) for word in words}.values(), key=natural_order)
    st.multiselect(
        "Order of the scores",
        [*chosen, *(word for word in others if key(word) not in map(key, chosen))],
        placeholder="Choose the lowest first",
        select_all=False,
        help="Choose every word, from the lowest score to the highest.",
        **draft.field("score-order", list(chosen), _set_order),
    )


def wording_controls() -> None:
    """Text boxes for the user's own terms, so that sentences say "repay" and not "have y = 1"."""
    roles = draft.current().roles
    boxes = {
        "positive_words": ("Positives are people who…", "repay"),
        "negative_words": ("Negatives are people who…", "default"),
        "selected_words": ("Those selected are…", "approved"),
        "unselected_words": ("The others are…", "declined"),
    }
    places = (*st.columns(2), *st.columns(2))
    for column, (role, (label, example)) in zip(places, boxes.items(), strict=True):
        column.text_input(
            label,
            placeholder=f"For example: {example}",
            max_chars=60,
            **draft.field(role, getattr(roles, role), partial(_set_role, role)),
        )


def rarer_controls(table: Table) -> None:
    left, right = st.columns(2)
    with left:
        _baseline_control(table)
    with right:
        _optional_column("ID column", "id", table, "Names each person, and is never a feature.")
    left, right = st.columns(2)
    with left:
        _optional_column(
            "Count column", "count", table, "For a table of counts: the people in each row."
        )
        roles = draft.current().roles
        if isinstance(table.source, File) and (roles.count or roles.selected_count):
            _optional_column(
                "Selected count",
                "selected_count",
                table,
                "For counts side by side, such as applicants and hires: how many of each row's "
                "people were selected.",
                on_change=_set_selected_count,
            )
    with right:
        _optional_column(
            "Survey weight", "weight", table, "Weighs every rate, but adds no certainty."
        )


def _baseline_control(table: Table) -> None:
    label, order, baseline = "Cutoff in use today", _order(table), draft.current().roles.baseline
    help = f"The baseline that every policy is compared with. {GLOSSARY['Cutoff']}"
    unset = "None" if draft.current().roles.audits_decisions else "To suit the scores"
    if order:
        word = baseline if baseline in order else None
        keywords = draft.field("baseline-word", word, partial(_set_role, "baseline"))
        st.selectbox(
            label,
            order,
            None,
            placeholder=unset,
            help=help,
            **keywords,
        )
    else:
        number = None if isinstance(baseline, str) else baseline
        keywords = draft.field("baseline", number, partial(_set_role, "baseline"))
        st.number_input(label, value=None, format="%g", placeholder=unset, help=help, **keywords)


def _order(table: Table) -> Order:
    """The order of scores that are words. Empty for numbers, or if the order is not yet known."""
    try:
        return find_order(table, draft.current().roles)
    except InputError:
        return ()


def _set_order(words: list[str]) -> None:
    draft.edit_roles(score_order=tuple(words) or None, baseline=None)


def _optional_column(
    label: str,
    role: str,
    table: Table,
    help: str,
    placeholder: str = "None",
    on_change: Callable[[str | None], None] | None = None,
) -> None:
    """A menu that gives a column an optional role.

    A bundled or simulated source fixes these roles, so there only the weight can be changed.
    """
    chosen = getattr(draft.current().roles, role)
    st.selectbox(
        label,
        table.columns,
        index=None,
        placeholder=placeholder,
        help=help,
        disabled=role != "weight" and not isinstance(table.source, File),
        **draft.field(role, chosen, on_change or partial(_set_role, role)),
    )


def _value_control(cells: "pd.Series[str]", positive: str | None) -> None:
    values = outcome_values(cells.drop_duplicates().head(MOST_OUTCOME_VALUES))
    st.selectbox(
        "Positive value",
        list(dict.fromkeys([*values, *filter(None, [positive])])),
        help="The outcome that the score looks for. People predicted to have it are selected.",
        **draft.field(f"positive-{cells.name}", positive, _set_positive),
    )


def _cut_controls(positive: str) -> None:
    cut = CUT.fullmatch(key(positive))
    sign, text = cut.groups() if cut else ("", positive)
    value = float(parse_numbers(pd.Series([text.replace(",", ".")]), ".")[0])
    value = 0.0 if pd.isna(value) else value

    def set_cut(sign: str, value: float) -> None:
        _set_positive(f"{sign}{value:.15g}")

    shown = next((name for name, written in _SIGNS.items() if written == sign), sign)
    left, right = st.columns(2, gap="xsmall")
    left.selectbox(
        "Positive if",
        list(_SIGNS),
        **draft.field("sign", shown, lambda name: set_cut(_SIGNS[name], value)),
    )
    right.number_input(
        "Value",
        value=None,
        required=True,
        step=1.0,
        format="%g",
        **draft.field("cut", value, partial(set_cut, sign)),
    )


def _set_role(role: str, value: str | None) -> None:
    draft.edit_roles(**{role: value})


def _set_selected_count(column: str | None) -> None:
    """It replaces a recorded decision, and any role that was suggested for the same column."""
    roles = draft.current().roles
    if column is not None:
        roles = roles.without_decision()
        roles = roles.without_score() if roles.score == column else roles
        roles = replace(roles, id=None) if roles.id == column else roles
        roles = replace(roles, outcome="", positive=None) if roles.outcome == column else roles
    draft.edit(roles=replace(roles, selected_count=column))


def _set_positive(positive: str | None) -> None:
    """Set the positive value, and clear the user's wording, which described the old one."""
    blank = {name: "" for name in vars(draft.current().roles) if name.endswith("_words")}
    draft.edit_roles(positive=positive, **blank)


def _set_outcome(outcome: str | None) -> None:
    table = table_for(draft.current().source, draft.current().reading)
    draft.edit_roles(outcome=outcome or "")
    _set_positive(suggest_positive(table, outcome) if outcome else None)
    draft.edit_training(features=None)


def _set_groups(columns: list[str]) -> None:
    roles = draft.current().roles
    draft.edit(roles=roles.grouped_by(columns, roles.bands))


def _set_band(column: str, text: str) -> None:
    roles = draft.current().roles
    try:
        edges = read_edges(text) if text.strip() else ()
    except ValueError:
        state.visit().notice = (
            f"{text!r} is not a list of numbers. Write them {PLAIN_EDGES}, as in: 25, 40, 60000"
        )
        return
    others = [band for band in roles.bands if band.column != column]
    bands = [*others, Band(column, edges)] if edges else others
    draft.edit(roles=roles.grouped_by(roles.groups, bands))


def _sample(table: Table, column: str) -> "pd.Series[str]":
    return table.frame[column].iloc[sample_rows(len(table.frame))]


def _is_numeric(table: Table, cells: "pd.Series[str]") -> bool:
    return holds_numbers(cells, table.reading.decimal)
