"""The Compare page: given what I may and must do, which policy is best, and what does it cost?"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from fairness.app.session import state
from fairness.app.session.cache import for_visitor, scored_data_for, table_for
from fairness.app.shell import heading
from fairness.app.widgets.adjust import choose_columns, show_scorecard
from fairness.app.widgets.errors import show_error
from fairness.app.widgets.goal_controls import edit_goal, goal_controls, held_out_switch
from fairness.app.widgets.mirror import mirror, remembered, viewed
from fairness.app.widgets.policy_notices import answers, show_price
from fairness.app.widgets.text import pick_row, plain, show_findings, show_table
from fairness.audit.alternatives import (
    Allowed,
    Option,
    Recommendation,
    compare_options,
    recommend,
    without_harm,
)
from fairness.audit.analysis import Analysis
from fairness.audit.compared_scores import (
    ComparedScores,
    compare_columns,
    compare_models,
    model_inputs,
    rival_scores,
    score_columns,
)
from fairness.audit.settings import Inputs, Settings
from fairness.errors import InputError
from fairness.metrics.paired import MOST_SCORES
from fairness.policy.goal import Goal
from fairness.render import words
from fairness.render.alternatives import (
    KEEP_NUMBER,
    MAY_USE_GROUP,
    MAY_USE_LOTTERY,
    best_sentence,
    common_warnings,
    demands_sentence,
    effect_phrase,
    nearest_and_objections,
    option_notes,
    options_table,
    relaxing_sentence,
)
from fairness.render.compared_scores import (
    differences_table,
    fairer_sentence,
    method_sentence,
    scores_table,
)
from fairness.render.figures.chart import PLOTLY_CONFIG
from fairness.render.figures.frontier import frontier_figure
from fairness.render.policy import legal_cautions
from fairness.render.price import price_of
from fairness.render.words import CRITERION_LABELS
from fairness.runtime import cached
from fairness.solve.search import FrontierPoint

# Notes on the other options that are longer than this in total go in an expander.
_MOST_LETTERS_SHOWN = 400

# The session key of the settings that each point of the frontier chart adopts. They are not passed
# to the chart's callback, which Streamlit keeps for the whole visit, upload and all.
_TARGETS = "frontier-targets"

YES, NO = "Yes", "No"

_RIVALS_TITLE = "Which model is fairer?"


def draw() -> None:
    """Draw the page. The best policy takes one solve, so it is shown before the other options."""
    analysis = state.analysis()
    settings, scored = analysis.settings, analysis.scored
    st.html(Path(__file__).with_name("compare.css"))
    top = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium", key="questions"):
        allowed = _ask_constraints(analysis)
        with st.popover(_goal_label(settings.goal), icon=":material/tune:", key="goal"):
            goal_controls(settings.goal, adopt=False)
    with st.container(border=True, key="best"):
        with st.container(), st.spinner("Finding the best policy…"):
            best = partial(recommend, settings, scored, allowed)
            found = for_visitor("recommendation", (settings, allowed), best, keep=1)
        with top:
            heading("What are my options?", best_sentence(found))
        _draw_recommendation(found, analysis, allowed)
    has_rivals = scored.dataset.score is not None and bool(rival_scores(scored.dataset))
    if has_rivals:
        with st.container():
            _draw_rivals(analysis, all_models=False)
    with st.container():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader("Beside the others", anchor=False)
            held_out = held_out_switch(available=scored.held_out is not None)
        with st.container(), st.spinner("Solving the other options…"):
            options = for_visitor(
                "options", settings, partial(compare_options, settings, scored), keep=1
            )
        _draw_options(analysis, options, found.best, allowed, held_out)
    frontier, compared_scores = st.container(), st.container()
    with compared_scores:
        all_models = _models_switch(analysis)
    with frontier:
        _draw_frontier(analysis, options, all_models)
    if not has_rivals:
        with compared_scores:
            _draw_rivals(analysis, all_models)
    for caution in legal_cautions(scored.dataset.wording):
        st.caption(plain(caution))


def _goal_label(goal: Goal) -> str:
    """The criterion and any tolerance, which a click on the frontier also sets."""
    label = f"Goal: {CRITERION_LABELS[goal.criterion].lower()}"
    if goal.tolerance is None or not goal.constrained_rates:
        return label
    return f"{label}, gap up to {words.points(goal.tolerance)}"


def _draw_recommendation(found: Recommendation, analysis: Analysis, allowed: Allowed) -> None:
    best = found.best
    if best is None:
        _draw_no_offer(found, analysis, allowed)
    elif found.levels_down:
        first, second = st.columns(2, gap="medium")
        with first:
            _draw_offer(best, analysis, best.name, "use_best", "Use this policy")
        with st.container(), st.spinner("Finding one that leaves no group worse off…"):
            harmless = without_harm(analysis.settings, analysis.scored, allowed)
        with second:
            _draw_without_harm(harmless, analysis, allowed)
    else:
        _draw_offer(best, analysis, best.name, "use_best", "Use this policy")
    adjusted = best.analysis if best and best.settings.goal.method_info.adjusts else None
    if adjusted or not allowed.group:
        choose_columns(analysis, adopt=False)
    if adjusted and st.toggle("The scorecard", **remembered("scorecard", False)):
        show_scorecard(adjusted)


def _draw_no_offer(found: Recommendation, analysis: Analysis, allowed: Allowed) -> None:
    if found.is_met:
        st.markdown(
            "**No change is needed for this goal.** To aim for a smaller gap, set a smaller "
            "“Gap to aim for (points)” under Goal. Review has the verdict, which allows for chance."
        )
        return
    nearest, objections = nearest_and_objections(found.nearest) if found.nearest else ("", [])
    st.markdown(f"**Nothing is recommended.** {plain(nearest)}")
    if objections:
        st.markdown("\n".join(f"- {plain(each)}" for each in objections))
    st.markdown(plain(relaxing_sentence(analysis.settings.goal, allowed, analysis.dataset.wording)))


def _draw_without_harm(option: Option | None, analysis: Analysis, allowed: Allowed) -> None:
    if option is None:
        st.markdown(
            "**With no group worse off,** no useful policy that fits your answers meets this goal."
        )
        goal, wording = analysis.settings.goal, analysis.dataset.wording
        st.markdown(plain(relaxing_sentence(goal, allowed, wording)))
    else:
        title = f"{option.name}, with no group worse off"
        effect = f"It {effect_phrase(option)}."
        _draw_offer(option, analysis, title, "use_harmless", "Use this one instead", effect)


def _draw_offer(
    option: Option, analysis: Analysis, title: str, key: str, label: str, effect: str = ""
) -> None:
    """A policy with its price, and the button that adopts it."""
    assert option.analysis is not None
    in_use = option.analysis.chosen.policy == analysis.chosen.policy
    with st.container(horizontal=True, vertical_alignment="center"):
        text = plain(f"{effect} {demands_sentence(option)}".strip())
        st.markdown(f"**{plain(title)}.** {text}", width="stretch")
        # Streamlit keeps a callback's arguments for the whole visit, so pass it no data.
        st.button(
            "In use" if in_use else label,
            type="primary" if key == "use_best" else "secondary",
            icon=":material/check:" if in_use else None,
            disabled=in_use,
            key=key,
            on_click=state.choose_offer,
            args=(option.settings, analysis.settings),
        )
    price = price_of(option.analysis)
    if price.warnings:
        st.warning("  \n".join(map(plain, price.warnings)), icon=":material/warning:")
    st.markdown(f"**Its price.** {plain(price.change)}")


def _draw_options(
    analysis: Analysis,
    options: Sequence[Option],
    best: Option | None,
    allowed: Allowed,
    held_out: bool,
) -> None:
    found = [(option, option.analysis.chosen.policy) for option in options if option.analysis]
    policies = [policy for _, policy in found]
    if held_out:
        state.count_looks(analysis, *policies)
    chosen = analysis.chosen.policy
    table = options_table(options, held_out=held_out)
    if allowed != Allowed():
        table.insert(
            0, "Allowed", ["yes" if allowed.admits(policy) else "no" for policy in policies]
        )
    offers = {option.name: option.settings for option in options}
    pick_row(
        table,
        key="options",
        current=policies.index(chosen) if chosen in policies else None,
        on_pick=lambda name: state.choose_offer(offers[name], analysis.settings),
    )
    if best and best.analysis and best.analysis.chosen.policy == chosen:
        show_findings(common_warnings(options))
    else:
        show_price(analysis)
    described = {best and best.name, *(option.name for option, policy in found if policy == chosen)}
    others = [option for option in options[1:] if option.name not in described]
    if notes := option_notes([options[0], *others]):
        is_long = sum(map(len, notes)) > _MOST_LETTERS_SHOWN
        place = st.expander("What is wrong with the others") if is_long else st.container()
        place.caption("  \n".join(f":material/warning: {plain(note)}" for note in notes))
    if allowed.group and not any(
        option.settings.goal.method_info.adjusts for option in options[1:]
    ):
        choose_columns(analysis, adopt=False)


def _ask_constraints(analysis: Analysis) -> Allowed:
    """Ask whether the group and a lottery are allowed, and whether the selection rate is fixed.

    The first two answers are returned. The third is stored in the goal.
    """
    group = _question(
        MAY_USE_GROUP,
        "Lenders and employers often may not treat two people differently because of their group.",
        _answer("may_use_group"),
    )
    if group:
        _question(
            MAY_USE_LOTTERY,
            "An exact match of both error rates usually means deciding a few people by lot.",
            _answer("may_use_lottery"),
        )
    share = analysis.settings.goal.selection_rate
    fixed = [] if share is None or share == "today" else [f"Fixed at {words.percent(share)}"]

    def keep(answer: str) -> None:
        if answer in (YES, NO):
            edit_goal({"selection_rate": "today" if answer == YES else None}, adopt=False)

    _question(
        plain(analysis.dataset.wording.fill(KEEP_NUMBER)),
        "Otherwise a policy may close the gap by selecting more people, or fewer.",
        mirror("keep_number", next(iter(fixed), YES if share else NO), keep),
        *fixed,
    )
    return answers()


def _answer(name: str) -> dict[str, Any]:
    shown = YES if getattr(state.project().view, name) else NO
    return mirror(name, shown, lambda answer: state.edit_view(**{name: answer == YES}))


def _question(label: str, why: str, keywords: dict[str, Any], *others: str) -> bool:
    answer = st.segmented_control(label, [YES, NO, *others], required=True, help=why, **keywords)
    return bool(answer == YES)


def _draw_frontier(analysis: Analysis, options: Sequence[Option], overlay: bool) -> None:
    settings = analysis.settings
    assert analysis.chosen.tuning is not None
    lines = _frontiers(settings, overlay)
    marked = {option.name: option.tuning for option in options[:-1] if option.tuning}
    # What a click adopts, by trace and then by point.
    allowed = answers()
    is_open = allowed == Allowed()  # the policies on a frontier use the group and a lottery
    targets = [
        [_settings_at(settings, inputs, point) if is_open else None for point in points]
        for inputs, points in lines.values()
    ]
    targets += [
        [option.settings if allowed.admits(option.analysis.chosen.policy) else None]
        for option in options
        if option.analysis and option.name in marked
    ]
    key = f"frontier_{state.visit().epoch}"
    st.session_state[_TARGETS] = {key: (targets, settings)}
    draw_figure = partial(
        frontier_figure,
        {name: points for name, (_, points) in lines.items()},
        marked,
        analysis.chosen.tuning,
        settings.goal,
    )
    figure = for_visitor("frontier", (settings, overlay), draw_figure, keep=1)
    st.subheader("The price of a smaller gap", anchor=False)
    line = "its model’s line" if overlay else "the line"
    use = (
        "Click a point to use it: its gap becomes the gap to aim for (the tolerance)."
        if is_open
        else "Its policies use the group and a lottery, which your answers rule out."
    )
    st.markdown(f"No rule on the score alone beats {line} for this goal. {use}")
    adopt = partial(_adopt_clicked, key)
    st.plotly_chart(figure, key=key, config=PLOTLY_CONFIG, on_select=adopt, selection_mode="points")


def _adopt_clicked(key: str) -> None:
    if key in st.session_state[_TARGETS]:
        targets, drawn = st.session_state[_TARGETS][key]
        for point in st.session_state[key]["selection"]["points"][:1]:
            if target := targets[point["curve_number"]][point["point_index"]]:
                state.choose_offer(target, drawn)
            else:
                state.visit().aside = "Your answers rule that policy out, so it was not used."
                state.visit().epoch += 1


def _frontiers(
    settings: Settings, overlay: bool
) -> dict[str, tuple[Inputs, tuple[FrontierPoint, ...]]]:
    """The current scores' frontier first, then the other models'."""
    inputs = settings.inputs
    named = model_inputs(inputs) if overlay else {"Best at each gap": inputs}
    goal = replace(settings.goal, method="optimal", tolerance=None, adjust=())
    by_name = {name: scored_data_for(each) for name, each in named.items()}
    with st.spinner("Tracing the frontier…"):
        return {name: (scored.inputs, scored.frontier(goal)) for name, scored in by_name.items()}


def _settings_at(settings: Settings, inputs: Inputs, point: FrontierPoint) -> Settings:
    goal = replace(settings.goal, method="optimal", tolerance=point.tolerance)
    return replace(settings, inputs=inputs, goal=goal, choice="goal")


def _models_switch(analysis: Analysis) -> bool:
    """A toggle to compare our three models, offered only where all would use the same split."""
    inputs = analysis.settings.inputs
    if inputs.roles.score is not None or inputs.training.preset is not None:
        return False
    st.subheader(_RIVALS_TITLE, anchor=False)
    explanation = "Trains the other two, compares their gaps, and draws each one’s frontier above."
    return st.toggle("All three models", help=explanation, **viewed("all_models"))


def _draw_rivals(analysis: Analysis, all_models: bool) -> None:
    """Compare the gaps of our three models, or of the table's other score columns."""
    settings, inputs = analysis.settings, analysis.settings.inputs
    if all_models:
        models = {name: scored_data_for(each) for name, each in model_inputs(inputs).items()}
        _draw_comparison(analysis, None, partial(compare_models, settings, models))
        return
    own = analysis.scored.dataset.score_column
    others, likely = score_columns(analysis.dataset)[0], rival_scores(analysis.dataset)
    if own is None or not others:
        return
    st.subheader(_RIVALS_TITLE, anchor=False)
    chosen = state.project().view.compared_scores
    shown = likely[: MOST_SCORES - 1] if chosen is None else [n for n in chosen if n in others]
    picked = st.multiselect(
        plain(f"Other scores to set against {own!r}"),
        others,
        max_selections=MOST_SCORES - 1,
        placeholder="Choose columns that hold another model’s scores",
        **mirror(
            f"rivals_{hash(others)}",
            list(shown),
            lambda names: state.edit_view(compared_scores=tuple(names)),
        ),
    )
    if picked:
        table = table_for(inputs.source, inputs.reading)
        _draw_comparison(
            analysis, picked, partial(compare_columns, table, settings, [own, *picked])
        )


def _draw_comparison(
    analysis: Analysis, columns: list[str] | None, compare: Callable[[], ComparedScores]
) -> None:
    settings, wording = analysis.settings, analysis.dataset.wording
    key = replace(settings, choice="baseline"), columns
    try:
        with st.spinner("Comparing…"):
            compared_scores = cached(analysis.scored, "rivals", key, compare, keep=2)
    except InputError as error:
        show_error(error)
        return
    st.markdown(plain(fairer_sentence(compared_scores.comparison)))
    show_table(scores_table(compared_scores.comparison, wording))
    show_table(differences_table(compared_scores.comparison))
    st.caption(plain(method_sentence(compared_scores, wording)))
    show_findings(f for f in compared_scores.findings if f not in analysis.findings)
