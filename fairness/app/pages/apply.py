"""The Apply page: how do I run the policy on new people?

From the top: the policy's downloads, one person's decision, and tabs that decide on many people
from a file, the command line, Python or SQL.
"""

import io
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePath
from typing import Any, Self

import pandas as pd
import streamlit as st

from fairness.app.session import state
from fairness.app.session.cache import for_visitor
from fairness.app.shell import heading, show_chart
from fairness.app.sidebar import PAGES
from fairness.app.widgets.errors import IN_SQL, ON_APPLY, show_error
from fairness.app.widgets.mirror import remembered
from fairness.app.widgets.policy_notices import offer_fair_policy, show_price, warn_unless_allowed
from fairness.app.widgets.text import plain, show_findings, show_table
from fairness.app.widgets.uploads import pick_kept_file
from fairness.audit.adjusting import scorecard_lines
from fairness.audit.analysis import Analysis
from fairness.deploy.apply import Run
from fairness.deploy.batches import open_people
from fairness.deploy.checks import (
    MODEL_SCORE,
    Columns,
    group_columns,
    model_fingerprint,
    score_column,
)
from fairness.deploy.dialects import DIALECTS
from fairness.deploy.downloads import SAMPLE_ROWS, sample_file, spreadsheet_csv
from fairness.deploy.files import read_policy
from fairness.deploy.lookup import Lookup, look_up
from fairness.deploy.model_file import model_bytes, read_model
from fairness.deploy.sql import policy_sql, sql_findings
from fairness.errors import InputError
from fairness.findings import UNLIKE_INPUT
from fairness.io.dataset import Dataset
from fairness.io.files.cells import find_column, parse_numbers
from fairness.io.files.formats import check_size
from fairness.io.files.layout import sniff_decimal
from fairness.io.files.opened import FORMATS
from fairness.io.files.reading import SEPARATORS, ReadOptions
from fairness.io.source import File
from fairness.models.scores import TrainedModel
from fairness.policy.bins import Bins
from fairness.policy.levels import Order
from fairness.policy.policy import Policy
from fairness.render.applying import (
    MODEL_FILE,
    POLICY_FILE,
    command_snippet,
    needs_sentence,
    preview_table,
    python_snippet,
    run_sentence,
)
from fairness.render.figures.rule import example_person, rule_figure
from fairness.render.palette import group_styles
from fairness.render.policy import ALL_GROUPS, legal_cautions, rule_sentence
from fairness.render.scorecard import how_to_read, scorecard_figure
from fairness.wording import DEFAULT_WORDING, Wording

_POLICY, _MODEL = "policy", "model"

_TITLE = "How do I run it on new people?"

_FIELD_PIXELS = 170


@dataclass(frozen=True)
class Deployment:
    """A policy, with its model if it has one, and the data that it was made on if that is open."""

    policy: Policy
    model: TrainedModel | None
    dataset: Dataset | None = None

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        return cls(analysis.chosen.policy, analysis.scored.scores.model, analysis.scored.dataset)

    @property
    def id_name(self) -> str:
        """The ID column that the code to copy names."""
        return self.policy.id_column or "id"


def _pick_saved() -> tuple[str, Deployment] | None:
    """A saved policy's name and content, if one was given. It may still lack its model."""
    with st.expander(
        "Run a saved policy instead", expanded=state.recall(_POLICY, None) is not None
    ):
        left, right = st.columns(2)
    with left:
        file = pick_kept_file("The policy file", _POLICY)
    if file is None:
        return None
    policy = read_policy(file.read(), file.name)
    with right:
        given = (
            pick_kept_file("The model file saved with it", _MODEL)
            if model_fingerprint(policy)
            else None
        )
    return file.name, Deployment(policy, _model_in(given, policy) if given else None)


def _model_in(file: File, policy: Policy) -> TrainedModel:
    read = partial(read_model, io.BytesIO(file.read()), file.name, policy)
    return for_visitor("saved-model", (file.sha256, model_fingerprint(policy)), read, keep=1)


def draw() -> None:
    top = st.container()
    try:
        saved = _pick_saved()
    except InputError as error:
        with top:
            heading(_TITLE, "A saved file could not be used. Replace it, or remove it.")
        show_error(error)
        return
    if saved:
        with top:
            heading(_TITLE, needs_sentence(saved[1].policy))
        _draw_saved(*saved)
    else:
        with top:
            analysis = state.analysis()
            heading(_TITLE, needs_sentence(analysis.chosen.policy))
            _draw_downloads(analysis)
        with st.container():
            warn_unless_allowed(analysis.chosen.policy)
            show_price(analysis)
            _draw_caution(analysis.chosen.policy, analysis.dataset.wording)
        _draw_rule(analysis)
        _draw_tabs(Deployment.of(analysis))


def _draw_saved(name: str, deployment: Deployment) -> None:
    policy = deployment.policy
    made_on = f", made on {policy.origin.dataset}" if policy.origin else ""
    st.markdown(f"**{plain(name)}**{plain(made_on)}, stands in for the open analysis here.")
    rules = {who: rule_sentence(policy, who) for who in policy.group_rules or [ALL_GROUPS]}
    st.markdown("\n".join(f"- **{plain(who)}**: {plain(rule)}" for who, rule in rules.items()))
    _draw_caution(policy)
    if model_fingerprint(policy) and deployment.model is None:
        st.info("This policy decides on its own model’s scores. Add the model file above.")
    else:
        _draw_tabs(deployment)


def _draw_caution(policy: Policy, wording: Wording = DEFAULT_WORDING) -> None:
    for caution in legal_cautions(wording, policy):
        st.caption(f":material/gavel: {plain(caution)}")


def _draw_tabs(deployment: Deployment) -> None:
    tabs = {"Command line": _draw_command, "Python": _draw_python, "SQL": _draw_sql}
    first, *others = st.tabs(["A file", *tabs], key="apply-way")
    with first:
        if person := _draw_file(deployment):
            deployment = replace(deployment, policy=replace(deployment.policy, id_column=person))
    for tab, draw_tab in zip(others, tabs.values(), strict=True):
        with tab:
            draw_tab(deployment)


def _draw_downloads(analysis: Analysis) -> None:
    settings, model = analysis.settings, analysis.scored.scores.model
    download = partial(st.download_button, icon=":material/download:", on_click="ignore")
    with st.container(horizontal=True, vertical_alignment="center"):
        policy = analysis.chosen.policy.to_json()
        download("Download the policy", policy, POLICY_FILE, "application/json", type="primary")
        if model is not None:
            download("Download the model", partial(model_bytes, model), MODEL_FILE)
        if settings.is_today:
            st.caption("This is today’s cutoff, with nothing done about the gap.", width="content")
            offer_fair_policy("Use the best fair policy")
        else:
            st.page_link("pages/Review.py", label="Read its verdict first", icon=PAGES["Review"][1])


def _draw_rule(analysis: Analysis) -> None:
    if analysis.chosen.policy.scorecard:
        _draw_scorecard(analysis)
        return
    picture, form = st.container(key="beside").columns([3, 2], gap="medium")
    with form.container(border=True):
        person = _look_up(analysis)
    styles = group_styles(analysis.scored.dataset.groups)
    with picture:
        who = plain(analysis.dataset.wording.fill("who is {selected} at each score."))
        st.markdown(f"**{analysis.settings.policy_name}:** {who}")
        curves, scores = analysis.scored.curves, analysis.scored.distinct_scores()
        show_chart(rule_figure(analysis.chosen.policy, curves, scores, styles, person))


def _look_up(analysis: Analysis) -> Lookup | None:
    """A form that explains one decision."""
    policy, groups = analysis.chosen.policy, list(analysis.scored.curves.groups)
    group, example = example_person(policy, analysis.scored.curves)
    st.markdown("**Look up one person**")
    with st.container(horizontal=True):
        if policy.uses_group:
            group = st.selectbox("Group", groups, **_person("group", groups, group))
        score = _ask_score(policy.score_order, example)
        person = (
            st.text_input("ID", width=120, **_person("id", (), "1001"))
            if policy.has_lottery
            else ""
        )
    if not math.isfinite(score):
        st.markdown(f"Give the score as a number, such as {example:.15g}.")
        return None
    found = look_up(policy, group, score, person or "", wording=analysis.dataset.wording)
    st.markdown(plain(found.reason))
    if policy.has_lottery:  # otherwise the reason has already stated the threshold
        rule = rule_sentence(
            policy, group, analysis.dataset.wording, analysis.scored.distinct_scores()
        )
        st.caption(plain(f"The rule for {group if policy.uses_group else 'everyone'}: {rule}."))
    return found


def _person(field: str, options: Sequence[str], default: str) -> dict[str, Any]:
    """Keywords for a field of the person who is looked up. Each dataset has its own."""
    return _remembered(f"{state.work().title}-{field}-{hash(tuple(options))}", default)


def _ask_score(order: Order, example: float) -> float:
    if order:
        return float(
            order.index(
                st.selectbox(
                    "Score", order, width=140, **_person("score", order, order[int(example)])
                )
            )
        )
    typed = st.text_input("Score", width=100, **_person("score", (), f"{example:.15g}")) or ""
    return float(parse_numbers(pd.Series([typed]), sniff_decimal([[typed]]) or ".")[0])


def _draw_scorecard(analysis: Analysis) -> None:
    """The scorecard, beside a form that looks up one person in it."""
    policy, scored = analysis.chosen.policy, analysis.scored
    assert policy.scorecard is not None
    picture, form = st.container(key="beside").columns([3, 2], gap="medium")
    with picture:
        rule = rule_sentence(policy, "", analysis.dataset.wording)
        st.markdown(f"**{analysis.settings.policy_name}:** {plain(rule)}.")
        if lines := scorecard_lines(policy, scored):
            show_chart(scorecard_figure(policy, lines))
            st.caption(plain(how_to_read(policy)))
    with form.container(border=True):
        st.markdown("**Look up one person**")
        _, example = example_person(scored.baseline, scored.curves)
        with st.container(horizontal=True):
            score = _ask_score(policy.score_order, example)
            cells = {c.bins.column: [_ask_cell(c.bins)] for c in policy.scorecard.columns}
        if math.isfinite(score):
            found = look_up(policy, "", score, "", cells, wording=analysis.dataset.wording)
            st.markdown(plain(found.reason))
        else:
            st.markdown(f"Give the score as a number, such as {example:.15g}.")


def _ask_cell(bins: Bins) -> float | str:
    """Ask for one of a column's bins, and return a value that falls in it."""
    cells = (*bins.edges, bins.edges[-1] + abs(bins.edges[-1]) + 1) if bins.edges else bins.values
    label = st.selectbox(
        plain(bins.column),
        bins.labels,
        width=_FIELD_PIXELS,
        **_person(f"cell-{bins.column}", bins.labels, bins.labels[0]),
    )
    return cells[bins.labels.index(label)]


def _draw_file(deployment: Deployment) -> str | None:
    """Returns the ID column that was chosen for the file, so that the other tabs use it too."""
    file, columns = _choose_file(deployment), None
    if file is None:
        return None
    choices = st.container(horizontal=True, vertical_alignment="bottom")
    result = st.container()
    rare = st.expander("How the file is read").container(horizontal=True)
    try:
        with rare:
            prefix = st.text_input(
                "Prefix for added columns", placeholder="None", **_remembered("prefix", "")
            )
            reading = _choose_reading(file.sha256)
        names = for_visitor("names", (file.sha256, reading), partial(_column_names, file, reading))
        with choices:
            columns = _choose_columns(deployment, names, file.sha256)
            leave = st.toggle(
                "Leave rows undecided rather than stop", **_remembered("leave", False)
            )
            explain = st.toggle("Give each decision’s reason", **_remembered("explain", False))
        with result:
            if columns is None:
                st.info("Choose the columns above to see the decisions.")
            else:
                columns = replace(columns, prefix=prefix)
                _draw_decisions(
                    deployment, file, reading, columns, leave_undecided=leave, explain=explain
                )
    except InputError as error:
        with result:
            show_error(error, ON_APPLY)
    return columns.id if columns else None


def _choose_file(deployment: Deployment) -> File | None:
    label = f"Drop in a table of new people: {FORMATS}"
    if upload := pick_kept_file(label, "new people"):
        return upload
    dataset = deployment.dataset
    offer = f"No file at hand? Try the first {SAMPLE_ROWS:,} rows of this dataset"
    if dataset and not dataset.weight_is_count and st.toggle(offer, **_remembered("sample", False)):
        return File.from_bytes("sample", sample_file(dataset))
    for_visitor("decisions", None, lambda: None, keep=1)  # frees the previous file's decisions
    return None


def _remembered(name: str, default: object) -> dict[str, Any]:
    return remembered(f"apply-{name}", default)


def _choose_reading(key: str) -> ReadOptions:
    choose = partial(st.selectbox, index=None, placeholder="Automatic")
    separator = choose("Separator", list(SEPARATORS), **_remembered(f"separator-{key}", None))
    decimal = choose("Decimal mark", [".", ","], **_remembered(f"decimal-{key}", None))
    header_row = st.number_input(
        "Header row (0 for none)",
        0,
        value=None,
        placeholder="Automatic",
        **_remembered(f"header-{key}", None),
    )
    encoding = st.text_input("Encoding", placeholder="utf-8", **_remembered(f"encoding-{key}", ""))
    sheet = st.text_input("Sheet", placeholder="Automatic", **_remembered(f"sheet-{key}", ""))
    return ReadOptions(
        SEPARATORS.get(separator or ""), decimal, header_row, encoding or None, sheet or None
    )


def _choose_columns(deployment: Deployment, names: Sequence[str], key: str) -> Columns | None:
    """None until every column that the policy reads has been found or chosen."""
    policy, chosen = deployment.policy, []

    def choose(label: str, expected: str | None) -> str:
        found = None
        with suppress(InputError):
            found = find_column(names, expected) if expected else None
        kept = _remembered(f"{label}-{expected}-{key}-{hash(tuple(names))}", found)
        name = st.selectbox(label, names, None, width=190, **kept)
        chosen.append(name)
        return name or ""

    score = score_column(policy, Columns())
    groups = group_columns(policy, Columns())
    # A saved policy has made draws before, so its ID column is never guessed.
    person = deployment.id_name if deployment.dataset else policy.id_column
    columns = Columns(
        score=None if score is None else choose("Score", score),
        groups=tuple(choose(plain(f"Group ({name})"), name) for name in groups),
        id=choose("ID", person) if policy.has_lottery else None,
    )
    return None if None in chosen else columns


def _draw_decisions(
    deployment: Deployment, file: File, reading: ReadOptions, columns: Columns, **options: bool
) -> None:
    policy, model = deployment.policy, deployment.model

    def decide() -> tuple[Run, pd.DataFrame]:
        people = open_people(file.read(), reading)
        run = Run(policy, people, columns, model=model, accept=UNLIKE_INPUT, **options)
        return run, _decide_with_progress(run)

    key = (file.sha256, policy, reading, columns, *options.items())
    run, table = for_visitor("decisions", key, decide, keep=1)
    if unlike := run.unlike_inputs:
        messages = "\n\n".join(plain(finding.message) for finding in unlike)
        st.error(messages, icon=":material/error:")
        # The tick belongs to this file and these findings, so it never carries over to others.
        tick = _remembered(f"accept-{file.sha256}-{hash(messages)}", False)
        if not st.checkbox("Decide anyway: the file is right as it is", **tick):
            return
    found = run.people.reading
    style = {"separator": found.separator or ",", "decimal": found.decimal or "."}
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download the decisions",
            partial(spreadsheet_csv, table, **style),
            f"{PurePath(file.name).stem}-decisions.csv",
            "text/csv",
            help="For a spreadsheet: text that would start a formula gains an apostrophe.",
            icon=":material/download:",
            type="primary",
            on_click="ignore",
        )
        wording = deployment.dataset.wording if deployment.dataset else DEFAULT_WORDING
        st.markdown(plain(run_sentence(run.tally, wording)))
    show_findings([finding for finding in run.findings if finding not in unlike])
    show_table(preview_table(run, table))


def _column_names(file: File, reading: ReadOptions) -> list[str]:
    with st.spinner("Reading the file…"):
        check_size(file.read())
        return open_people(file.read(), reading).layout.names


def _decide_with_progress(run: Run) -> pd.DataFrame:
    bar, parts = st.progress(0.0, "Deciding…"), []
    try:
        for batch, added in run:
            cells = run.people.as_written(batch).set_axis(run.people.header, axis="columns")
            parts.append(pd.concat([cells, added], axis="columns"))
            bar.progress(run.share_done, "Deciding…")
    finally:
        bar.empty()
    return pd.concat(parts)


def _draw_command(deployment: Deployment) -> None:
    st.code(command_snippet(deployment.policy, deployment.id_name), "sh", wrap_lines=True)
    st.caption("It takes a file of any length, and copies every cell as it is.")


def _draw_python(deployment: Deployment) -> None:
    st.code(python_snippet(deployment.policy, deployment.id_name), "python", wrap_lines=True)


def _draw_sql(deployment: Deployment) -> None:
    policy = deployment.policy
    with st.container(horizontal=True):
        dialect = st.selectbox(
            "Engine",
            DIALECTS,
            format_func=lambda name: DIALECTS[name].label,
            **remembered("sql-engine", next(iter(DIALECTS))),
        )
        table = _ask_name("Table", "people")
        score = _ask_name("Score column", policy.score_column or MODEL_SCORE)
        person = _ask_name("ID column", deployment.id_name) if policy.has_lottery else ""
    if policy.score_column is None:
        st.info(
            "SQL needs a score column, and a database cannot run the model that was trained here. "
            "Score the rows with it first, and store the scores in the table."
        )
    try:
        query = policy_sql(policy, DIALECTS[dialect], table, Columns(score, id=person or None))
    except InputError as error:
        show_error(error, IN_SQL)
        return
    show_findings(sql_findings(policy))
    st.code(query, "sql", wrap_lines=True)
    st.caption("An unknown group, a missing score, or a missing ID in a lottery gives NULL.")


def _ask_name(label: str, usual: str) -> str:
    return st.text_input(label, **remembered(f"sql-{label}-{usual}", usual)) or ""
