"""What a click on the Diagnose page changes. A button keeps its callback, so none holds a table."""

from dataclasses import dataclass, replace
from typing import Self

import streamlit as st

from fairness.analysis.assessment import Audit
from fairness.analysis.regrouping import by_segment, regrouped
from fairness.core.diagnosis.search import Where
from fairness.data.roles import Band, Roles
from fairness.errors import InputError
from fairness.ui.session import state
from fairness.ui.session.cache import table_for
from fairness.ui.widgets.text import plain
from fairness.views.text import words


@dataclass(frozen=True)
class _Regrouping:
    """What to go back to, for as long as the roles are those that a click led to."""

    before: Roles
    features: tuple[str, ...] | None
    after: Roles


@dataclass(frozen=True)
class Actions:
    """``features`` are the trained model's, and ``adjusted`` the scorecard's columns."""

    features: tuple[str, ...] | None
    can_adjust: bool
    adjusted: tuple[str, ...] = ()

    @classmethod
    def on(cls, audit: Audit) -> Self:
        if (analysis := audit.analysis) is None:
            return cls(None, can_adjust=False)
        model, settings = analysis.scored.scores.model, analysis.settings
        is_adjusted = settings.is_solved and settings.goal.method == "adjusted"
        adjusted = settings.goal.adjust if is_adjusted else ()
        return cls(model.features if model else None, can_adjust=True, adjusted=adjusted)

    def group_by_column(self, name: str, bands: tuple[Band, ...]) -> None:
        self._regroup(state.settings().inputs.roles.grouped_by([name], bands))

    def group_by_segment(self, where: Where) -> None:
        inputs = state.settings().inputs
        try:
            self._regroup(by_segment(inputs.roles, table_for(inputs.source, inputs.reading), where))
        except InputError as error:
            state.refuse(str(error))

    def adjust_on(self, name: str) -> None:
        settings = state.settings()
        try:
            goal = replace(settings.goal, adjust=(*self.adjusted, name))
        except InputError as error:
            state.refuse(str(error))
        else:
            state.propose(replace(settings, goal=goal).solved_by("adjusted"))

    def offer_way_back(self) -> None:
        if earlier := _leading_here():
            label = plain(f"Group by {words.listed(earlier.before.groups)} again")
            st.button(label, icon=":material/undo:", on_click=_go_back, args=(earlier,))

    def _regroup(self, roles: Roles) -> None:
        inputs = state.settings().inputs
        first = _leading_here() or _Regrouping(inputs.roles, inputs.training.features, roles)
        _regroupings().append(replace(first, after=roles))
        state.choose_inputs(regrouped(inputs, roles, self.features))


def _regroupings() -> list[_Regrouping]:
    return state.kept("regroupings", list)


def _leading_here() -> _Regrouping | None:
    roles = state.settings().inputs.roles
    return next((r for r in reversed(_regroupings()) if r.after == roles != r.before), None)


def _go_back(to: _Regrouping) -> None:
    inputs = state.settings().inputs
    training = replace(inputs.training, features=to.features)
    state.choose_inputs(replace(inputs, roles=to.before, training=training))
