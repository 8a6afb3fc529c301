"""One visit: its work, the changes that can be undone, and the analysis of that work."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self, TypeVar, cast

import streamlit as st

from fairness.app.session.cache import for_visitor, record_for, scored_data_for
from fairness.app.session.work import Project, Work, changed_part, side_effects
from fairness.app.widgets.errors import with_control
from fairness.audit.analysis import Analysis, analyse
from fairness.audit.audit import Audit, audit_policy, audit_record
from fairness.audit.settings import Inputs, Settings
from fairness.errors import InputError
from fairness.io.bundled import BUNDLED
from fairness.policy.goal import MethodName
from fairness.policy.policy import Policy

T = TypeVar("T")

KEY = "visit"
# The most changes that can be undone, and the most replaced uploads that they keep in memory.
_MOST_STEPS, _MOST_REPLACED_FILES = 100, 2


class Step(NamedTuple):
    """The work on the other side of one change, and the page on which that change was made."""

    work: Work
    page: str


class Lacking(InputError):
    """The page needs an outcome or a score, and the open data has only recorded decisions."""

    def __init__(self, name: str, lacking: Sequence[str]) -> None:
        needs, them = " and ".join(lacking), "neither" if len(lacking) > 1 else "none"
        super().__init__(f"This page needs {needs} for each person, and {name} has {them} chosen.")


@dataclass
class Visit:
    """The work, its history, and what must not be undone with it."""

    work: Work
    # The latest settings that could be analysed. Any that cannot are rolled back to these.
    working: Settings
    past: list[Step] = field(default_factory=list)
    undone: list[Step] = field(default_factory=list)
    # True once a gesture has changed the work. Its further changes join the same step.
    is_mid_step: bool = False
    page: str = ""
    # Counts the changes not made by dragging. A new value tells the interactive board to resync.
    epoch: int = 0
    # By dataset SHA-256, the policies seen on held-out rows. Each one makes a pass less reliable.
    looks: dict[str, set[object]] = field(default_factory=dict)
    # Identifies the last opening of a link, so that Back can tell whether it crosses one.
    link: str = ""
    # Tells this visit from an earlier one in the same tab, whose storage the browser still has.
    serial: str = field(default_factory=secrets.token_hex)
    # An error for the top of the next page drawn, and a toast. Each is shown once.
    notice: str | None = None
    aside: str | None = None

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(Work.of(settings), settings)


def visit() -> Visit:
    if KEY not in st.session_state:
        st.session_state[KEY] = Visit.of(Project.on(Inputs.bundled()).settings)
    current: Visit = st.session_state[KEY]
    return current


def work() -> Work:
    return visit().work


def project() -> Project:
    return work().project


def settings() -> Settings:
    return project().settings


def datasets() -> dict[str, Inputs]:
    """By title, the inputs of each bundled dataset and of the visitor's own, as they were left."""
    bundled = {preset.title: Inputs.bundled(name) for name, preset in BUNDLED.items()}
    return bundled | {title: each.settings.inputs for title, each in work().projects.items()}


def change(new: Work, *, dragged: bool = False) -> None:
    """Replace the work, undoably. Safe in a callback: nothing is computed until ``analysis()``."""
    current = visit()
    if not dragged and new.project.settings is not settings():
        current.epoch += 1
    if new == current.work:
        return
    if not current.is_mid_step:
        current.past.append(Step(current.work, current.page))
    current.work, current.undone, current.is_mid_step = new, [], True
    current.aside = side_effects(current.past[-1].work, new)
    _limit_history()


def amend(new: Work) -> None:
    """Replace the work with no step to undo: a page is finishing what the last change began."""
    visit().work = new


def end_step() -> None:
    visit().is_mid_step = False


def _limit_history() -> None:
    past, held = visit().past, work().files
    del past[:-_MOST_STEPS]
    while (
        past[1:]
        and len({f for step in past for f in step.work.files} - held) > _MOST_REPLACED_FILES
    ):
        del past[0]


def undo() -> None:
    _travel(visit().past, visit().undone, "Undid")


def redo() -> None:
    _travel(visit().undone, visit().past, "Redid")


def _travel(source: list[Step], target: list[Step], done: str) -> None:
    if not source:
        return
    current, (earlier, page) = visit(), source.pop()
    target.append(Step(current.work, page))
    part = changed_part(current.work, earlier)
    current.aside = f"{done} your change{f' to {part}' if part else ''} on {page}."
    current.work, current.is_mid_step = earlier, False
    current.epoch += 1


def edit_project(**changes: Any) -> None:
    change(work().showing(replace(project(), **changes)))


def edit_view(**changes: Any) -> None:
    edit_project(view=replace(project().view, **changes))


def recall(name: str, default: T) -> T:
    """A page's own value. It must be immutable, since the history shares it."""
    return cast(T, work().values.get(name, default))


def keep(name: str, value: object) -> None:
    change(replace(work(), values={**work().values, name: value}))


def propose(new: Settings, *, dragged: bool = False) -> None:
    """Change the settings. If they cannot be analysed, the change is rolled back with a notice."""
    change(work().with_settings(new), dragged=dragged)


def choose_method(method: MethodName) -> None:
    propose(settings().solved_by(method))


def choose_offer(offered: Settings, drawn: Settings) -> None:
    """Adopt settings that a page offered, keeping any edits to the goal made since it was drawn.

    ``drawn`` are the settings at the time of drawing. The offer is ignored if the inputs have
    changed.
    """
    latest = settings()
    if latest.inputs == drawn.inputs:
        if latest.number_is_default and (share := drawn.goal.selection_rate):
            # The number to select was only a default, and is now part of what the visitor chose.
            goal = replace(latest.goal, selection_rate=share)
            latest = replace(latest, goal=goal, number_is_default=False)
        edits = {
            name: new for name, new in vars(latest.goal).items() if new != vars(drawn.goal)[name]
        }
        goal = replace(replace(offered.goal, **edits), method=offered.goal.method)
        propose(replace(latest, inputs=offered.inputs, goal=goal, choice=offered.choice))


def choose_inputs(inputs: Inputs) -> None:
    change(work().with_inputs(inputs))


def refuse(why: str) -> None:
    """Say at the top of the next page drawn why a change was not made."""
    visit().notice = f"{why} Nothing was changed."


def analysis() -> Analysis:
    """The analysis of the latest choices. A page that needs one stops here if there is none."""
    if lacking := settings().inputs.roles.lacking:
        raise Lacking(decision_audit().people.name, lacking)
    return _try_settings(_analyse)


def policy_audit() -> Audit:
    """The audit of the chosen policy. Invalid limits, such as an unknown reference, are undone."""
    return _try_settings(lambda wanted: audit_policy(_analyse(wanted)))


def decision_audit() -> Audit:
    """The audit of the recorded decisions, beside whichever policy has been chosen."""

    def audit(wanted: Settings) -> Audit:
        is_rule = not (wanted.inputs.roles.lacking or wanted.is_today)
        wanted = replace(wanted, choice=_analyse(wanted).chosen.policy) if is_rule else wanted
        return for_visitor("audit", wanted, lambda: audit_record(wanted, record_for(wanted.inputs)))

    return _try_settings(audit)


def _analyse(wanted: Settings) -> Analysis:
    return analyse(wanted, scored_data_for(wanted.inputs))


def _try_settings(compute: Callable[[Settings], T]) -> T:
    """Run ``compute`` on the settings. If new ones raise, roll them back and rerun the page."""
    current, wanted = visit(), settings()
    try:
        result = compute(wanted)
    except InputError as error:
        if settings() is wanted:
            if wanted == current.working:
                raise
            _roll_back()
            refuse(with_control(error))
        st.rerun()
    # A newer click may have changed the settings during this run. Do not vouch for those.
    if settings() is wanted:
        current.working = wanted
    return result


def _roll_back() -> None:
    """Return to the latest work whose settings could be analysed, leaving no step behind."""
    current = visit()
    known = [
        n for n, step in enumerate(current.past) if step.work.project.settings == current.working
    ]
    if known:
        current.work, current.past = current.past[known[-1]].work, current.past[: known[-1]]
    else:
        current.work = current.work.with_settings(current.working)
    current.aside, current.is_mid_step = None, False
    current.epoch += 1


def count_looks(analysis: Analysis, *shown: Policy) -> int:
    """Record policies shown on held-out rows, and count all so far except the baseline."""
    seen = visit().looks.setdefault(analysis.scored.dataset.sha256, set())
    inputs = analysis.settings.inputs
    seen.update(
        (
            inputs.roles,
            inputs.training,
            policy.scorecard,
            policy.everyone,
            *policy.group_rules.items(),
        )
        for policy in shown
        if policy.transforms_score or policy.everyone != analysis.baseline.policy.everyone
    )
    return len(seen)
