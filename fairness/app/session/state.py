"""One visitor's choices. A change is only proposed until it is known to work."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import streamlit as st

from fairness.app.session.cache import for_visitor, record_for, scored_data_for
from fairness.app.widgets.errors import with_control
from fairness.audit.analysis import Analysis, analyse
from fairness.audit.audit import Audit, audit_policy, audit_record
from fairness.audit.settings import Choice, Inputs, Settings
from fairness.errors import InputError
from fairness.io.source import File, Simulated
from fairness.policy.goal import Goal, MethodName
from fairness.policy.policy import Policy

T = TypeVar("T")

KEY = "visit"
_MOST_LEFT = 20


class Lacking(InputError):
    """The page needs an outcome or a score, and the open data has only recorded decisions."""

    def __init__(self, name: str, lacking: Sequence[str]) -> None:
        needs, them = " and ".join(lacking), "neither" if len(lacking) > 1 else "none"
        super().__init__(f"This page needs {needs} for each person, and {name} has {them} chosen.")


@dataclass
class Visit:
    """What a visitor has chosen, on every page."""

    working: Settings = field(default_factory=lambda: Settings(Inputs.bundled()))
    proposed: Settings | None = None
    # Counts the changes not made by dragging. A new value tells the interactive board to resync.
    epoch: int = 0
    # The last upload and simulation that worked, so that the sidebar can return to them.
    upload: Inputs | None = None
    simulation: Inputs | None = None
    # By dataset SHA-256, the policies seen on held-out rows. Each one makes a pass less reliable.
    looks: dict[str, set[object]] = field(default_factory=dict)
    show_held_out: bool = False
    # The settings of each link opened, oldest first. None for a link that was invalid.
    links: dict[str, Settings | None] = field(default_factory=dict)
    # Shown once, at the top of the next page drawn.
    notice: str | None = None
    # The goal, policy and report-only groups last used with other data or groups, oldest first.
    left: dict[str, tuple[Goal, Choice, tuple[str, ...]]] = field(default_factory=dict)
    # A toast to show once the proposed settings have been applied successfully.
    aside: str | None = None
    # State that belongs to a single page, by name. See ``kept``.
    kept: dict[str, Any] = field(default_factory=dict)


def visit() -> Visit:
    if KEY not in st.session_state:
        st.session_state[KEY] = Visit()
    current: Visit = st.session_state[KEY]
    return current


def kept(name: str, start: Callable[[], T]) -> T:
    """A page's own mutable state, created by ``start`` on first use. It must support deepcopy."""
    parts = visit().kept
    if name not in parts:
        parts[name] = start()
    part: T = parts[name]
    return part


def settings() -> Settings:
    """The latest settings: the proposed ones if there are any, or else the last that worked."""
    return visit().proposed or visit().working


def propose(new: Settings, *, dragged: bool = False) -> None:
    """Request new settings. Safe in a callback, as nothing is computed until ``analysis()``."""
    visit().proposed, visit().aside = new, None
    if not dragged:
        visit().epoch += 1


def choose(choice: Choice, *, dragged: bool = False) -> None:
    propose(replace(settings(), choice=choice), dragged=dragged)


def choose_method(method: MethodName) -> None:
    propose(settings().solved_by(method))


def choose_offer(offered: Settings, drawn: Settings) -> None:
    """Adopt settings that a page offered, keeping any edits to the goal made since it was drawn.

    ``drawn`` are the settings at the time of drawing. The offer is ignored if the inputs have
    changed.
    """
    latest = settings()
    if latest.inputs == drawn.inputs:
        edits = {
            name: new for name, new in vars(latest.goal).items() if new != vars(drawn.goal)[name]
        }
        goal = replace(replace(offered.goal, **edits), method=offered.goal.method)
        propose(replace(latest, inputs=offered.inputs, goal=goal, choice=offered.choice))


def choose_inputs(inputs: Inputs) -> None:
    """Switch to other inputs. The current policy is remembered, and restored on switching back."""
    before, left = settings(), visit().left
    after = before.with_inputs(inputs)
    if before.inputs.curves_part == inputs.curves_part:
        propose(after)
        return
    here, there = _place(before.inputs), _place(inputs)
    left.pop(here, None)
    if there in left and (after.is_today or inputs.source != before.inputs.source):
        goal, choice, reported_only = left[there]
        as_left = replace(inputs, roles=replace(inputs.roles, reported_only=reported_only))
        after = replace(after, inputs=as_left, goal=goal, choice=choice)
    if not before.is_today:
        left[here] = before.goal, before.choice, before.inputs.roles.reported_only
    visit().left = dict(list(left.items())[-_MOST_LEFT:])
    propose(after)
    if not before.is_today and inputs.source == before.inputs.source:
        visit().aside = _policy_change_notice(before, after)


def _place(inputs: Inputs) -> str:
    """A key for the data and groups, whichever of the groups are only reported on."""
    return repr(replace(inputs, roles=replace(inputs.roles, reported_only=())).curves_part)


def _policy_change_notice(before: Settings, after: Settings) -> str | None:
    name = f"“{before.policy_name}”"
    if after.is_today:
        return f"{name} does not carry over, so today’s cutoff is in use. Go back to restore it."
    if after.is_solved and after.inputs.roles.of_groups != before.inputs.roles.of_groups:
        return f"“{after.policy_name}” is now solved for these groups, so it is another policy."
    return None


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


def _try_settings(work: Callable[[Settings], T]) -> T:
    """Run ``work`` on the latest settings, and keep them if it succeeds.

    If proposed settings raise an InputError, they are dropped and the page reruns with a notice.
    """
    current, wanted = visit(), settings()
    try:
        result = work(wanted)
    except InputError as error:
        if settings() is not wanted:
            st.rerun()
        if current.proposed is None:
            raise
        current.proposed = current.aside = None
        refuse(with_control(error))
        current.epoch += 1
        st.rerun()
    # A newer click may have changed the settings during this run. Do not overwrite them.
    if settings() is not wanted:
        return result
    current.working = wanted
    if current.aside:
        st.toast(current.aside)
        current.aside = None
    if current.proposed is wanted:
        current.proposed = None
    if isinstance(wanted.inputs.source, File):
        current.upload = wanted.inputs
    elif isinstance(wanted.inputs.source, Simulated):
        current.simulation = wanted.inputs
    return result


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
