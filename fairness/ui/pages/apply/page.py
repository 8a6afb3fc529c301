"""The page from top to bottom: the downloads, one person, then many."""

import math
from functools import partial

import pandas as pd
import streamlit as st

from fairness.analysis.analysis import Analysis
from fairness.core.levels import Order
from fairness.core.policy import Policy
from fairness.data.files.cells import parse_numbers
from fairness.data.files.layout import sniff_decimal
from fairness.deploy.columns import model_of
from fairness.deploy.lookup import Lookup, look_up
from fairness.deploy.model_file import model_bytes
from fairness.errors import InputError
from fairness.ui.pages.apply.adjusted import draw_adjusted_rule
from fairness.ui.pages.apply.code import draw_command, draw_python, draw_sql
from fairness.ui.pages.apply.file import draw_file
from fairness.ui.pages.apply.saved import Deployment, pick_saved
from fairness.ui.session import state
from fairness.ui.shell import heading, show_chart
from fairness.ui.widgets.allowed import offer_fair_policy, warn_unless_allowed
from fairness.ui.widgets.errors import show_error
from fairness.ui.widgets.price import show_price
from fairness.ui.widgets.text import plain
from fairness.views.figures.rule import example_person, rule_figure
from fairness.views.palette import group_styles
from fairness.views.text.applying import needs_sentence
from fairness.views.text.sentences import LEGAL_CAUTION, rule_sentence
from fairness.views.text.snippets import MODEL_FILE, POLICY_FILE

_TITLE = "How do I run it on new people?"


def draw() -> None:
    top = st.container()
    try:
        saved = pick_saved()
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
            _draw_caution(analysis.chosen.policy)
        _draw_rule(analysis)
        _draw_ways(Deployment.of(analysis))


def _draw_saved(name: str, deployment: Deployment) -> None:
    policy = deployment.policy
    made_on = f", made on {policy.origin.dataset}" if policy.origin else ""
    st.markdown(f"**{plain(name)}**{plain(made_on)}, stands in for the open analysis here.")
    rules = {who: rule_sentence(policy, who) for who in policy.staircases or ["Everyone"]}
    st.markdown("\n".join(f"- **{plain(who)}**: {plain(rule)}" for who, rule in rules.items()))
    _draw_caution(policy)
    if model_of(policy) and deployment.model is None:
        st.info("This policy decides on its own model’s scores. Add the model file above.")
    else:
        _draw_ways(deployment)


def _draw_caution(policy: Policy) -> None:
    if policy.uses_group:
        st.caption(f":material/gavel: {plain(LEGAL_CAUTION)}")


def _draw_ways(deployment: Deployment) -> None:
    tabs = {
        "A file": draw_file,
        "Command line": draw_command,
        "Python": draw_python,
        "SQL": draw_sql,
    }
    for tab, draw_tab in zip(st.tabs(list(tabs), key="apply-way"), tabs.values(), strict=True):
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


def _draw_rule(analysis: Analysis) -> None:
    if analysis.chosen.policy.scorecard:
        draw_adjusted_rule(analysis, _ask_score)
        return
    picture, form = st.container(key="beside").columns([3, 2], gap="medium")
    with form.container(border=True):
        person = _look_up(analysis)
    styles = group_styles(analysis.scored.dataset.groups)
    with picture:
        who = plain(analysis.people.wording.fill("who is {selected} at each score."))
        st.markdown(f"**{analysis.settings.policy_name}:** {who}")
        show_chart(rule_figure(analysis.chosen.policy, analysis.scored.curves, styles, person))


def _look_up(analysis: Analysis) -> Lookup | None:
    """The fields have no key, so that they start again from each new policy's example."""
    policy, groups = analysis.chosen.policy, list(analysis.scored.curves.groups)
    group, example = example_person(policy, analysis.scored.curves)
    st.markdown("**Look up one person**")
    with st.container(horizontal=True):
        if policy.uses_group:
            group = st.selectbox("Group", groups, groups.index(group))
        score = _ask_score(policy.score_order, example)
        person = st.text_input("ID", "1001", width=120) if policy.has_lottery else ""
    if not math.isfinite(score):
        st.markdown(f"Give the score as a number, such as {example:.15g}.")
        return None
    found = look_up(policy, group, score, person)
    say = analysis.scored.dataset.wording.say
    st.markdown(plain(say(found.reason)))
    if policy.has_lottery:  # the reason itself gives a plain cutoff
        rule = rule_sentence(policy, group, analysis.people.wording)
        st.caption(plain(f"The rule for {group if policy.uses_group else 'everyone'}: {rule}."))
    return found


def _ask_score(order: Order, example: float) -> float:
    if order:
        return float(order.index(st.selectbox("Score", order, int(example), width=140)))
    typed = st.text_input("Score", f"{example:.15g}", width=100)
    return float(parse_numbers(pd.Series([typed]), sniff_decimal([[typed]]) or ".")[0])
