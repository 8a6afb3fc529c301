"""The sandbox on the Learn page: make up a population, and drag its cutoffs."""

from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import Any

import streamlit as st

from fairness.app.session import state
from fairness.app.session.cache import for_visitor
from fairness.app.sidebar import PAGES
from fairness.app.widgets.board import drag_chart
from fairness.app.widgets.links import SANDBOX
from fairness.app.widgets.mirror import mirror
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
from fairness.lessons.simulated import SOURCE, simulated_inputs, simulated_people
from fairness.models.training import MAX_SEED
from fairness.policy.goal import Goal
from fairness.policy.policy import Policy
from fairness.render.glossary import GLOSSARY
from fairness.render.words import number

_FIRST_GROUPS = (SimulatedGroup(5000, 0.3, 0.88), SimulatedGroup(2000, 0.15, 0.78))
_NEW_GROUP = SimulatedGroup(2000, 0.25, 0.83)
_ROUND_SIZES = (50, 100, 200, 500, 1000, 2000, 5000, 10_000)


@dataclass(frozen=True)
class _Sandbox:
    """The population, the group whose sliders are showing, and the policy if it was dragged.

    Only the first ``count`` groups are in use. The others wait for the count to rise again.
    """

    groups: tuple[SimulatedGroup, ...] = _FIRST_GROUPS
    count: int = len(_FIRST_GROUPS)
    seed: int = 0
    picked: int = 0
    dragged: Policy | None = None

    @property
    def source(self) -> Simulated:
        return Simulated(self.groups[: self.count], self.seed)

    @property
    def policy(self) -> Policy | None:
        """The dragged policy, unless it was made for another number of groups."""
        return (
            self.dragged
            if self.dragged and len(self.dragged.group_rules) in (0, self.count)
            else None
        )


def _edit(**changes: Any) -> None:
    state.keep(SANDBOX, replace(_sandbox(), **changes))


def _resize(count: int) -> None:
    groups = _sandbox().groups
    _edit(groups=(*groups, *[_NEW_GROUP] * (count - len(groups))), count=count, picked=count - 1)


def _edit_group(**changes: Any) -> None:
    groups, picked = list(_sandbox().groups), _sandbox().picked
    groups[picked] = replace(groups[picked], **changes)
    _edit(groups=tuple(groups))


def _draw_new_sample() -> None:
    _edit(seed=(_sandbox().seed + 1) % (MAX_SEED + 1))


def show_sandbox(board_height: str) -> None:
    if isinstance(state.settings().inputs.source, Simulated) and state.settings().given:
        state.analysis()  # refuses a link's rules for groups that are not there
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
                on_change=lambda policy: _edit(dragged=policy),
                show=("headline", "roc", "region", "summary", "rates", "histograms"),
                height=board_height,
            )
        st.container(key="learn_ending").caption(
            f"The chart counts {number(scored.curves.people)} people; the rest are held out. "
            "Open it in Explore, and every page works on it."
        )


def sandbox_controls() -> None:
    box = _sandbox()
    st.button("Draw a new sample", icon=":material/casino:", on_click=_draw_new_sample)
    script, icon = PAGES["Explore"]
    if st.button("Open in Explore", icon=icon):
        state.choose_inputs(simulated_inputs(box.source))
        state.propose(replace(state.settings(), choice=box.policy or "baseline"))
        st.switch_page(script)


def sandbox_query() -> Query:
    """What a link needs to reopen this population, with its cutoffs."""
    box = _sandbox()
    return write_query(Settings(simulated_inputs(box.source), choice=box.policy or "baseline"))


def _sandbox() -> _Sandbox:
    """The visitor's sandbox. Until it is changed, it shows the open simulation if there is one."""
    box: _Sandbox | None = state.recall(SANDBOX, None)
    settings = state.settings()
    source = settings.inputs.source
    if box or not (isinstance(source, Simulated) and fits_sandbox(source.groups)):
        return box or _Sandbox()
    policy = settings.given if settings.inputs == simulated_inputs(source) else None
    return _Sandbox(source.groups, len(source.groups), source.seed, dragged=policy)


def _scored(source: Simulated) -> ScoredData:
    return build_scored_data(simulated_inputs(source), simulated_people(source))


def _group_controls(box: _Sandbox) -> None:
    groups = box.source.groups
    st.slider("Number of groups", *GROUPS, **mirror("sandbox_groups", len(groups), _resize))
    st.pills(
        "Group to change",
        range(len(groups)),
        format_func=ascii_uppercase.__getitem__,
        required=True,
        **mirror("sandbox_picked", box.picked, lambda index: _edit(picked=index)),
    )
    _picked_group_controls(groups[box.picked])


def _picked_group_controls(group: SimulatedGroup) -> None:
    st.select_slider(
        "People",
        sorted({*SIZES, *_ROUND_SIZES, group.size}),
        format_func=number,
        **mirror("sandbox_size", group.size, lambda size: _edit_group(size=size)),
    )
    st.slider(
        "Base rate",
        *BASE_RATES,
        format="percent",
        help=GLOSSARY["Base rate"],
        **mirror(
            "sandbox_rate", group.base_rate, lambda rate: _edit_group(base_rate=round(rate, 2))
        ),
    )
    st.slider(
        "Score quality (AUC)",
        *AUCS,
        help=GLOSSARY["AUC"],
        **mirror("sandbox_auc", group.auc, lambda auc: _edit_group(auc=round(auc, 2))),
    )
