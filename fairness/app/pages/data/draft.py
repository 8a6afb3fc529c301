"""The draft: inputs that are being edited on the Data page.

They replace the open analysis only after the user confirms them and they load without error.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from fairness.app.session import state
from fairness.app.session.cache import for_visitor, table_for
from fairness.app.widgets.mirror import mirror
from fairness.audit.settings import Inputs
from fairness.errors import InputError
from fairness.io.dataset import Dataset
from fairness.io.files.reading import ReadOptions
from fairness.io.files.table import Table
from fairness.io.load import build_dataset
from fairness.io.partitions import group_names
from fairness.io.roles import Roles
from fairness.io.source import File
from fairness.io.suggest import suggest_roles
from fairness.models.features import Candidate, feature_candidates


@dataclass
class _Draft:
    inputs: Inputs | None = None
    # The draft is discarded as soon as the open inputs differ from these. None keeps it.
    lapses_after: Inputs | None = None
    # True until a new file, or new read options, have been read. The roles may not fit its columns.
    is_unread: bool = False
    # True while the read options are those carried over from an earlier file of the same name.
    is_inherited: bool = False


def _draft() -> _Draft:
    draft = state.kept("data-draft", _Draft)
    if draft.lapses_after not in (None, state.visit().working.inputs):
        draft.inputs = draft.lapses_after = None
    return draft


def current() -> Inputs:
    """The draft, or without one the inputs that are open."""
    return _draft().inputs or state.settings().inputs


def is_pending() -> bool:
    return current() != state.settings().inputs


def is_unconfirmed() -> bool:
    """Whether the draft has unconfirmed changes that are not about to be discarded anyway."""
    return is_pending() and _draft().lapses_after in (None, state.settings().inputs)


def field(name: str, value: object, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """The keyword arguments that bind a widget to a value of the draft.

    The widget's key includes the table's identity, so an edit that arrives after the table has
    changed is ignored. Streamlit keeps callbacks for the whole session, so ``on_change`` must not
    hold a reference to a table.
    """
    table_id = _table_id()

    def edit_this_table(new: object) -> None:
        if _table_id() == table_id:
            on_change(new)

    return mirror(f"data-{name}-{table_id}", value, edit_this_table)


def _table_id() -> int:
    return hash((current().source, current().reading))


def edit(**changes: Any) -> None:
    draft, inputs, open_now = _draft(), replace(current(), **changes), state.visit().working.inputs
    draft.inputs = inputs
    draft.lapses_after = open_now if inputs.source == open_now.source else None


def edit_roles(**changes: Any) -> None:
    edit(roles=replace(current().roles, **changes))


def edit_training(**changes: Any) -> None:
    edit(training=replace(current().training, **changes))


def edit_reading(**changes: Any) -> None:
    edit(reading=replace(current().reading, **changes))
    _draft().is_unread = True


def adjust_groups(roles: Roles) -> None:
    """Apply a change to the groups at once, unless other changes are still to be confirmed."""
    was_pending = is_pending()
    edit(roles=roles)
    if not was_pending:
        confirm()


def start(file: File) -> None:
    """Start a draft for an upload. A file with the same name as the last one keeps its choices."""
    earlier = [inputs for inputs in (current(), state.visit().upload) if inputs]
    files = [inputs for inputs in earlier if isinstance(inputs.source, File)]
    same = [replace(inputs, source=file) for inputs in files if inputs.source.name == file.name]
    edit(**vars(same[0] if same else Inputs(file, Roles("", ()))))
    _draft().is_unread, _draft().is_inherited = True, bool(same)


def suit_reading() -> None:
    """Reset read options inherited from an earlier file if they no longer yield its columns."""
    if _draft().is_inherited and not _reads_its_columns(current()):
        edit(reading=ReadOptions())
    _draft().is_inherited = False


def suit_to(table: Table) -> None:
    """After a table is newly read, replace any roles and features that name columns it lacks."""
    inputs, columns = current(), set(table.columns)
    if _draft().is_unread and is_pending():
        if not _has_roles(inputs, columns):
            edit(roles=suggest_roles(table))
        if not columns.issuperset(inputs.training.features or ()):
            edit_training(features=None)
    _draft().is_unread = False


def _reads_its_columns(inputs: Inputs) -> bool:
    try:
        columns = table_for(inputs.source, inputs.reading).columns
    except InputError:
        return False
    return _has_roles(inputs, set(columns))


def _has_roles(inputs: Inputs, columns: set[str]) -> bool:
    return bool(inputs.roles.columns) and columns.issuperset(inputs.roles.columns)


def confirm() -> None:
    state.choose_inputs(current())
    _draft().lapses_after = state.visit().working.inputs


def discard() -> None:
    _draft().inputs = None


def dataset(table: Table) -> Dataset:
    """The dataset that the draft describes, before any model is trained."""
    with st.spinner("Checking the rows…"):
        return for_visitor("dataset", _key(table), lambda: build_dataset(table, current().roles))


def candidates(table: Table) -> list[Candidate]:
    with st.spinner("Checking the features…"):
        return feature_candidates(dataset(table))


def groups(table: Table) -> tuple[str, ...]:
    """The draft's groups, even while it has too many or too few; none if they cannot be read."""
    try:
        return for_visitor("groups", _key(table), lambda: group_names(table, current().roles))
    except InputError:
        return ()


def _key(table: Table) -> object:
    return table.sha256, table.reading, current().roles
