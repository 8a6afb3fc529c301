"""A visitor's write-ups, one for each dataset, and reopening a saved analysis."""

from dataclasses import replace
from typing import TYPE_CHECKING

import streamlit as st

from fairness.app.session import state
from fairness.app.session.cache import scored_data_for
from fairness.app.widgets.text import plain
from fairness.app.widgets.uploads import pick_file
from fairness.audit.formats.saved import read_saved, reopen
from fairness.audit.settings import WriteUp
from fairness.errors import InputError
from fairness.io.dataset import Dataset
from fairness.io.regroup import regroup_columns
from fairness.io.source import File

if TYPE_CHECKING:
    from fairness.audit.formats.saved_schema import SavedAnalysis


def write_up_for(dataset: Dataset) -> WriteUp:
    write_up = _write_ups().setdefault(dataset.sha256, WriteUp())
    # The groups may have changed since the other column was chosen.
    column = write_up.other_column
    if column and dataset.has_outcomes and column not in regroup_columns(dataset):
        write_up.other_column = None
    return write_up


def reopen_button() -> None:
    if st.button("Reopen an analysis", icon=":material/folder_open:", type="tertiary"):
        _reopen_dialog()


def _write_ups() -> dict[str, WriteUp]:
    write_ups: dict[str, WriteUp] = state.kept("write-ups", dict)
    return write_ups


@st.dialog("Reopen a saved analysis")
def _reopen_dialog() -> None:
    chosen = pick_file("The file made by “Save analysis” on the Review page", "analysis")
    if chosen is None:
        return
    try:
        saved = read_saved(chosen.getvalue())
        data = saved.data
        upload = _ask_for_data(data.name, data.sha256) if data.kind == "file" else None
        if (upload or data.kind != "file") and (write_up := _ask_about_notes(saved)):
            _open(saved, upload, write_up)
    except InputError as error:
        st.error(plain(f"{error} Nothing was changed."), icon=":material/error:")


def _ask_for_data(name: str, sha256: str) -> File | None:
    """The data, unless it is the visitor's last upload already."""
    last = state.visit().upload
    if last and isinstance(last.source, File) and last.source.sha256 == sha256:
        return last.source
    chosen = pick_file(plain(f"An analysis holds no rows. Now choose its data: {name}"), "its data")
    return File.from_bytes(chosen.name, chosen.getvalue()) if chosen else None


def _ask_about_notes(saved: "SavedAnalysis") -> WriteUp | None:
    """The write-up to go on with. Where the visitor's own words would be lost, they choose."""
    theirs, own = saved.write_up, _write_ups().get(saved.data.sha256, WriteUp())
    written = {
        name: mine for name in ("title", "notes", "sign_off") if (mine := getattr(own, name))
    }
    if replace(theirs, **written) == theirs:
        return theirs
    st.markdown("You have written a title or notes for this data, and the file’s are different.")
    with st.container(horizontal=True):
        keeps, replaces = st.button("Keep mine", type="primary"), st.button("Use the file’s")
    if keeps:
        return replace(theirs, **written)
    return theirs if replaces else None


def _open(saved: "SavedAnalysis", upload: File | None, write_up: WriteUp) -> None:
    reopened = reopen(saved, upload, scored_data_for)
    audit, visit = reopened.audit, state.visit()
    _write_ups()[saved.data.sha256] = write_up
    if analysis := audit.analysis:
        # The policies seen before saving are only counted, so numbers stand in for them.
        earlier = saved.looks - state.count_looks(analysis, analysis.chosen.policy)
        visit.looks[saved.data.sha256].update(range(earlier))
    visit.notice = reopened.warning
    state.propose(audit.settings)
    st.switch_page("pages/Review.py")
