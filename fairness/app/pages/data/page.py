"""The Data page: which table, which role each column has, and where every row went."""

from functools import partial
from pathlib import Path

import pandas as pd
import streamlit as st

from fairness.app.pages.data import columns, dates, decisions, draft, groups, model, sources
from fairness.app.session import state
from fairness.app.session.cache import table_for
from fairness.app.shell import heading
from fairness.app.sidebar import PAGES
from fairness.app.widgets.errors import show_error
from fairness.app.widgets.models import model_name
from fairness.app.widgets.text import fold, show_findings, show_table
from fairness.audit.scored_data import ScoredData
from fairness.errors import InputError
from fairness.findings import Finding
from fairness.io.bundled import BUNDLED
from fairness.io.dataset import Dataset
from fairness.io.files.table import Table
from fairness.io.source import Bundled, File
from fairness.models.features import feature_findings
from fairness.models.scores import ScoredRows, Scores
from fairness.render.policy import dropped_people
from fairness.render.words import listed, number

_GROUP_CODES = ("small-group", "one-outcome-group")


def draw() -> None:
    st.html(Path(__file__).with_name("page.css"))
    with st.container(key="data-page"):
        top = st.container()
        sources.pick_source()
        draft.suit_reading()
        inputs = draft.current()
        try:
            table = table_for(inputs.source, inputs.reading)
        except InputError as error:
            with top:
                heading("Data", f"{inputs.source.name} could not be read. {_still_open()}")
            _draw_unread(error)
            return
        draft.suit_to(table)
        dataset, problem = _try_draft(table)
        with top:
            heading("Data", _summary(table, dataset))
        _draw_table(table, dataset, problem)


def _draw_unread(error: InputError) -> None:
    show_error(error)
    source = draft.current().source
    if isinstance(source, File):
        sources.reading_controls(source, None)
    st.button("Discard this file", on_click=draft.discard)


def _draw_table(table: Table, dataset: Dataset | None, problem: InputError | None) -> None:
    """The page's body. Controls are drawn first, so that they show while a model trains."""
    left, result = st.columns(2, border=True)
    with left:
        _draw_roles(table, dataset)
    st.header("The first rows, as they were read", anchor=False)
    if isinstance(table.source, File):
        sources.reading_controls(table.source, table.reading)
    sources.show_preview(table)
    with result:
        st.header("Groups" if dataset or problem else "What each column holds", anchor=False)
        scored = None if draft.is_pending() else _open_scored()
        dataset = scored.dataset if scored else dataset
        _draw_result(table, dataset, scored, problem)
    if dataset:
        _draw_row_counts(table, dataset, scored)


def _draw_row_counts(table: Table, dataset: Dataset, scored: ScoredData | None) -> None:
    """The row counts and, for a bundled dataset, its description beside them."""
    card = BUNDLED[table.source.name].card if isinstance(table.source, Bundled) else None
    panels = st.columns(2 if card else 1, border=True)
    with panels[0].container(key="data-ledger"):
        st.header("Where every row went", anchor=False)
        show_row_counts(dataset, scored.scores if scored else None)
    if card:
        with panels[1]:
            st.header("About this dataset", anchor=False)
            sources.show_card(card)


def _try_draft(table: Table) -> tuple[Dataset | None, InputError | None]:
    roles = draft.current().roles
    if not ((roles.outcome or roles.recorded or roles.score) and roles.groups):
        return None, None
    try:
        if roles.audits_decisions:
            return decisions.draft_audit().people, None
        return draft.dataset(table), None
    except InputError as error:
        return None, error


def _draw_roles(table: Table, dataset: Dataset | None) -> None:
    inputs = draft.current()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header("Columns", anchor=False)
        _draw_actions(ready=dataset is not None)
    columns.outcome_controls(table)
    columns.group_controls(table)
    score, how = st.columns(2)
    with score:
        columns.score_control(table)
    with how:
        if inputs.roles.score:
            columns.direction_control()
        elif inputs.roles.recorded is None:
            model.model_control()
    columns.order_control(table)
    if isinstance(table.source, File):
        decided, when = st.columns(2)
        with decided:
            decisions.decision_controls(table)
        with when:
            dates.date_controls(table)
    if dataset and _chooses_features():
        model.feature_controls(draft.candidates(table))
    label = "Wording, baseline, ID, counts, weights and the split"
    fold(label, "data-more", partial(_draw_other_roles, table))


def _draw_other_roles(table: Table) -> None:
    columns.wording_controls()
    columns.rarer_controls(table)
    if not draft.current().roles.lacking:
        model.split_controls()
        dates.hold_out_control()


def _draw_actions(*, ready: bool) -> None:
    with st.container(horizontal=True, key="data-actions", width="content"):
        if draft.is_pending():
            st.button(
                "Confirm",
                type="primary",
                key="data-confirm",
                disabled=not ready,
                on_click=draft.confirm,
            )
            st.button("Discard", key="data-discard", type="tertiary", on_click=draft.discard)
            return
        onward = "Review" if draft.current().roles.audits_decisions else "Explore"
        if st.button(
            onward, type="primary", icon=":material/arrow_forward:", icon_position="right"
        ):
            st.switch_page(PAGES[onward][0])


def _draw_result(
    table: Table, dataset: Dataset | None, scored: ScoredData | None, problem: InputError | None
) -> None:
    if problem:
        show_error(problem)
    elif dataset is None:
        has_groups = draft.current().roles.groups
        missing = "the outcome or the recorded decision" if has_groups else "a column to group by"
        st.info(f"Choose {missing}, and the groups appear here.")
        sources.show_contents(table)
    elif not dataset.has_outcomes:
        decisions.show_selection(decisions.draft_audit())
    else:
        groups.show_groups(dataset, scored.curves if scored else None)
        findings = [*dataset.findings, *_scoring_findings(table, scored)]
        show_findings(finding for finding in findings if finding.code in _GROUP_CODES)
        groups.remedies(dataset)
        show_findings(finding for finding in findings if finding.code not in _GROUP_CODES)
    if draft.current().roles.groups and (names := draft.groups(table)):
        label = "Merge or rename groups, or set some aside"
        fold(label, "data-groups", partial(groups.adjustments, names))


def _scoring_findings(table: Table, scored: ScoredData | None) -> list[Finding]:
    """The scores' findings or, before training, the features', so that leakage is flagged early."""
    if scored:
        return list(scored.scores.findings)
    if not _chooses_features():
        return []
    candidates = draft.candidates(table)
    return feature_findings(candidates, model.chosen_features(candidates))


def _chooses_features() -> bool:
    inputs = draft.current()
    return not (inputs.roles.score or inputs.roles.lacking or inputs.training.preset)


def _open_scored() -> ScoredData | None:
    """The open inputs' scored data, training a model if needed. None for recorded decisions."""
    if state.settings().inputs.roles.audits_decisions:
        state.decision_audit()
        return None
    return state.analysis().scored


def _summary(table: Table, dataset: Dataset | None) -> str:
    inputs = draft.current()
    name, roles = inputs.title, inputs.roles
    rows = f"{number(len(table.frame))} rows"
    if dataset and dataset.row_counts.dropped and not draft.is_pending():
        rows = f"{number(dataset.row_counts.used)} of its {number(dataset.row_counts.read)} rows"
    if dataset and roles.count:
        rows = f"{number(dataset.row_counts.people_used)} people in {rows}"
    if draft.is_pending() and inputs.source != state.settings().inputs.source:
        return f"{name} has {rows}. Check its columns, then confirm. {_still_open()}"
    if draft.is_pending():
        return f"Your changes to {name} take effect when you confirm them."
    trained = ("the " if inputs.training.preset else "") + model_name(inputs.training).lower()
    grouped = listed([repr(group) for group in roles.groups])
    scorer = repr(roles.score) if roles.score else trained
    how = f"decided as in {roles.recorded!r}" if roles.recorded else f"scored by {scorer}"
    return f"{name} is open: {rows}, grouped by {grouped} and {how}."


def _still_open() -> str:
    return f"{state.settings().inputs.title} is still open."


def show_row_counts(dataset: Dataset, scores: Scores | None) -> None:
    """The rows read, dropped and used and, once they are scored, how the used ones are split."""
    row_counts = dataset.row_counts
    lines = {"Read": (number(row_counts.read), "")}
    for entry in row_counts.dropped:
        more = ", …" if entry.rows > len(entry.examples) else ""
        examples = ("Row " if entry.rows == 1 else "Rows ") + ", ".join(map(str, entry.examples))
        detail = ". ".join(filter(None, [dropped_people(entry), examples + more]))
        lines[f"Dropped: {entry.reason}"] = (number(entry.rows), detail)
    people = dataset.weight.sum() if dataset.weight is not None and dataset.weight_is_count else 0
    lines["Used"] = (number(row_counts.used), f"{number(people)} people" if people else "")
    if row_counts.training_only:
        lines["… to train the model"] = (number(row_counts.training_only), "")
    if scores and scores.tuning:
        trains = scores.model and not row_counts.training_only
        note = "Also train the model; scored out of fold"
        lines["… to tune the policy"] = _part(scores.tuning, dataset, note if trains else "")
    if scores and scores.held_out:
        lines["… held out, to judge it"] = _part(scores.held_out, dataset, "")
    frame = pd.DataFrame.from_dict(lines, orient="index", columns=["Rows", "Detail"])
    show_table(frame.loc[:, frame.ne("").any()].rename_axis(index="Step"))


def _part(part: ScoredRows, dataset: Dataset, note: str) -> tuple[str, str]:
    """The size and note of one side of the split.

    A table of counts is split by people, and a row can be on both sides, so it shows no row count.
    """
    if dataset.weight_is_count and part.weight is not None:
        return "", f"{number(part.weight.sum())} people"
    return number(len(part.rows)), note
