"""The Learn page: the lessons, the sandbox and the glossary.

The lessons and the sandbox keep their own policies, and leave the visitor's analysis alone.
"""

from dataclasses import dataclass, field, replace
from pathlib import Path
from secrets import token_hex
from string import ascii_uppercase
from typing import Any

import streamlit as st

from fairness.app.session import state
from fairness.app.session.cache import for_visitor, scored_data_for
from fairness.app.sidebar import PAGES
from fairness.app.widgets.board import ExtraPanel, drag_chart
from fairness.app.widgets.links import LESSON, lesson_link_button
from fairness.app.widgets.mirror import mirror
from fairness.app.widgets.presentation import present_button
from fairness.app.widgets.text import plain
from fairness.audit.formats.link import (
    AUCS,
    BASE_RATES,
    GROUPS,
    SIZES,
    Query,
    fits_sandbox,
    write_query,
)
from fairness.audit.scored_data import ScoredData, build_scored_data
from fairness.audit.settings import Settings
from fairness.board.board import Board
from fairness.io.source import Simulated, SimulatedGroup
from fairness.lessons.course import COURSE, Topic
from fairness.lessons.lesson import WEB, Lesson
from fairness.lessons.simulated import SOURCE, simulated_inputs, simulated_people
from fairness.models.training import MAX_SEED
from fairness.policy.goal import Goal
from fairness.policy.policy import Policy
from fairness.render.glossary import GLOSSARY, glossary_html
from fairness.render.words import number

# page.css sets this variable to the height that the rest of the page leaves free.
_BOARD_HEIGHT = "var(--eo-board-height)"

# On a narrow screen, page.css hides what is in italics.
_STEPS = {name: f"{n} *{topic.label}*" for n, (name, topic) in enumerate(COURSE.items(), 1)} | {
    "sandbox": "Sandbox",
    "glossary": "Glossary",
}
_CURRENT = "learn_current"
_STYLES = (Path(__file__).with_name("learn.css"), *sorted(WEB.glob("*.css")))

_FIRST_GROUPS = (SimulatedGroup(5000, 0.3, 0.88), SimulatedGroup(2000, 0.15, 0.78))
_NEW_GROUP = SimulatedGroup(2000, 0.25, 0.83)
_ROUND_SIZES = (50, 100, 200, 500, 1000, 2000, 5000, 10_000)


@dataclass
class Attempt:
    """A visitor's progress in one lesson. With no policy, the lesson's start or answer is shown."""

    name: str
    variant: int = 0
    policy: Policy | None = None
    answer_shown: bool = False
    # The browser remembers, by the board's key, how much of a curve has been swept. These two are
    # part of that key, so that a restart and a new visit both begin with an empty chart.
    restarts: int = 0
    serial: str = field(default_factory=token_hex)

    @property
    def topic(self) -> Topic:
        return COURSE[self.name]

    def adopt(self, policy: Policy) -> None:
        self.policy = policy

    def restart(self) -> None:
        self.policy, self.answer_shown, self.restarts = None, False, self.restarts + 1

    def show_answer(self) -> None:
        self.policy, self.answer_shown = None, True

    def next_variant(self, *_: object) -> None:
        self.variant = (self.variant + 1) % self.topic.variants


def _attempt_at(name: str) -> Attempt:
    return state.kept(f"lesson-{name}", lambda: Attempt(name))


def _show_lesson(attempt: Attempt) -> None:
    topic = attempt.topic
    st.title(topic.title, anchor=False)
    with st.container(key="learn_progress"):
        lesson = topic.build(scored_data_for, attempt.variant)
    with st.container(key="learn_columns"):
        with st.container(key="learn_story", gap=None):
            st.caption(lesson.source)
            st.markdown("\n\n".join(lesson.story))
        with st.container(key="learn_board"):
            _board(attempt, lesson)
        with st.container(key="learn_ending", gap="xsmall"):
            st.container(key="learn_takeaway").markdown(f"**Takeaway.** {lesson.takeaway}")
            _own_data(topic)


def _lesson_controls(attempt: Attempt) -> None:
    """The control that changes the lesson's variant, and buttons to restart or see an answer."""
    topic = attempt.topic
    if topic.variants == 2:
        shown = bool(attempt.variant)
        st.toggle(topic.control, **mirror("learn_variant", shown, attempt.next_variant))
    elif topic.variants > 2:
        st.button(topic.control, icon=":material/casino:", on_click=attempt.next_variant)
    st.button("Start again", type="tertiary", icon=":material/replay:", on_click=attempt.restart)
    st.button(
        "Show an answer", type="tertiary", icon=":material/lightbulb:", on_click=attempt.show_answer
    )


def _board(attempt: Attempt, lesson: Lesson) -> None:
    challenge = lesson.challenge
    attempt.policy = attempt.policy or (challenge.answer if attempt.answer_shown else lesson.start)
    drag_chart(
        lesson.board,
        attempt.policy,
        key=f"lesson_{attempt.name}_{attempt.restarts}_{attempt.serial}",
        on_change=attempt.adopt,
        move=lesson.move,
        show=[each for each in lesson.show if not (each == "sweep" and attempt.answer_shown)],
        extras=[ExtraPanel(WEB / f"{panel.script}.js", panel.data) for panel in lesson.all_panels],
        height=_BOARD_HEIGHT,
    )


def _own_data(topic: Topic) -> None:
    with st.container(key="learn_own_data", gap=None):
        script, icon = PAGES["Data"]
        st.page_link(script, label="**Try it on your own data**", icon=icon)
        st.caption(f"Load a table. Then, in {topic.page}, {topic.on_your_data}.")


def show_learn() -> None:
    for sheet in _STYLES:
        st.html(sheet)
    name = _current_step()
    st.segmented_control(
        "Lesson",
        list(_STEPS),
        format_func=_STEPS.__getitem__,
        required=True,
        label_visibility="collapsed",
        width="stretch",
        **mirror("learn_steps", name, _go_to),
    )
    with st.container(key="learn_body"):
        if name in COURSE:
            _show_lesson(_attempt_at(name))
        elif name == "sandbox":
            _show_sandbox()
        else:
            st.title("Glossary", anchor=False)
            st.html(glossary_html())
    _footer(name)


def _current_step() -> str:
    """The step that the address names, or else the one last seen. The address then names it."""
    name: str = state.visit().kept.get(_CURRENT, next(iter(_STEPS)))
    asked = st.query_params.get(LESSON, name).lower()
    notice = st.empty()
    if asked in _STEPS:
        name = asked
    else:
        known = ", ".join(_STEPS)
        notice.warning(plain(f"There is no lesson {asked[:40]!r}. A link can name: {known}."))
    _go_to(name)
    return name


def _go_to(name: str) -> None:
    state.visit().kept[_CURRENT] = name
    if st.query_params.get(LESSON) != name:
        st.query_params[LESSON] = name


def _footer(name: str) -> None:
    names = list(_STEPS)
    at = names.index(name)
    with st.container(key="learn_footer", horizontal=True, gap="xsmall"):
        st.button(
            "Previous",
            icon=":material/arrow_back:",
            disabled=at == 0,
            on_click=lambda: _go_to(names[at - 1]),
        )
        st.button(
            "Next",
            icon=":material/arrow_forward:",
            icon_position="right",
            type="primary",
            disabled=at == len(names) - 1,
            on_click=lambda: _go_to(names[at + 1]),
        )
        with st.container(key="learn_controls", horizontal=True, vertical_alignment="center"):
            if name in COURSE:
                _lesson_controls(_attempt_at(name))
            elif name == "sandbox":
                _sandbox_controls()
            else:
                st.caption("The help texts on every page use these definitions.")
        lesson_link_button(name, _sandbox_query() if name == "sandbox" else {})
        present_button()


@dataclass
class _Sandbox:
    """The population, the group whose sliders are showing, and the policy if it was dragged."""

    source: Simulated = field(default_factory=lambda: Simulated(_FIRST_GROUPS))
    picked: int = 0
    policy: Policy | None = None
    # The visitor's settings at the time that the sandbox last copied from them.
    start: Settings | None = None

    def start_from(self, settings: Settings) -> None:
        """Copy the settings' simulated population, if the sliders can show it, and its policy."""
        self.start, source = settings, settings.inputs.source
        if isinstance(source, Simulated) and fits_sandbox(source.groups):
            is_plain = settings.inputs == simulated_inputs(source)
            self.source, self.picked, self.policy = source, 0, settings.given if is_plain else None

    def resize(self, count: int) -> None:
        groups = (*self.source.groups, *[_NEW_GROUP] * count)[:count]
        self.source, self.picked, self.policy = replace(self.source, groups=groups), count - 1, None

    def edit(self, **changes: Any) -> None:
        groups = list(self.source.groups)
        groups[self.picked] = replace(groups[self.picked], **changes)
        self.source = replace(self.source, groups=tuple(groups))

    def new_sample(self) -> None:
        self.source = replace(self.source, seed=(self.source.seed + 1) % (MAX_SEED + 1))


def _show_sandbox() -> None:
    box = _sandbox()
    st.title("Sandbox: make up a population", anchor=False)
    with st.container(key="learn_columns"):
        with st.container(key="learn_dials", gap="xsmall"):
            st.caption(f"{SOURCE}: nobody here is real")
            _group_controls(box)
        with st.container(key="learn_board", gap="xsmall"):
            # Cached apart from other scored data, so that the sandbox never evicts an upload.
            scored = for_visitor("sandbox", box.source, lambda: _scored(box.source), keep=1)
            drag_chart(
                Board.of(scored, Goal()),
                box.policy or scored.baseline,
                key="sandbox_chart",
                on_change=lambda policy: setattr(box, "policy", policy),
                show=("headline", "roc", "region", "summary", "rates", "histograms"),
                height=_BOARD_HEIGHT,
            )
        st.container(key="learn_ending").caption(
            f"The chart counts {number(scored.curves.people)} people; the rest are held out. "
            "Open it in Explore, and every page works on it."
        )


def _sandbox_controls() -> None:
    box = _sandbox()
    st.button("Draw a new sample", icon=":material/casino:", on_click=box.new_sample)
    script, icon = PAGES["Explore"]
    if st.button("Open in Explore", icon=icon):
        state.choose_inputs(simulated_inputs(box.source))
        state.choose(box.policy or "baseline")
        st.switch_page(script)


def _sandbox_query() -> Query:
    """What a link needs to reopen this population, with its cutoffs."""
    box = _sandbox()
    return write_query(Settings(simulated_inputs(box.source), choice=box.policy or "baseline"))


def _sandbox() -> _Sandbox:
    """The visitor's sandbox, copied from the current settings at first and after each link."""
    box, settings = state.kept("sandbox", _Sandbox), state.settings()
    is_linked = any(settings is link for link in state.visit().links.values())
    if box.start is None or (is_linked and box.start is not settings):
        if settings.given:
            state.analysis()  # refuses rules for groups that are not there
        box.start_from(settings)
    return box


def _scored(source: Simulated) -> ScoredData:
    return build_scored_data(simulated_inputs(source), simulated_people(source))


def _group_controls(box: _Sandbox) -> None:
    groups = box.source.groups
    st.slider("Number of groups", *GROUPS, **mirror("sandbox_groups", len(groups), box.resize))
    st.pills(
        "Group to change",
        range(len(groups)),
        format_func=ascii_uppercase.__getitem__,
        required=True,
        **mirror("sandbox_picked", box.picked, lambda index: setattr(box, "picked", index)),
    )
    _picked_group_controls(box, groups[box.picked])


def _picked_group_controls(box: _Sandbox, group: SimulatedGroup) -> None:
    st.select_slider(
        "People",
        sorted({*SIZES, *_ROUND_SIZES, group.size}),
        format_func=number,
        **mirror("sandbox_size", group.size, lambda size: box.edit(size=size)),
    )
    st.slider(
        "Base rate",
        *BASE_RATES,
        format="percent",
        help=GLOSSARY["Base rate"],
        **mirror("sandbox_rate", group.base_rate, lambda rate: box.edit(base_rate=round(rate, 2))),
    )
    st.slider(
        "Score quality (AUC)",
        *AUCS,
        help=GLOSSARY["AUC"],
        **mirror("sandbox_auc", group.auc, lambda auc: box.edit(auc=round(auc, 2))),
    )
