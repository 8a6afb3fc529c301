"""The file picker, which keeps only the latest file that it was given."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from fairness.app.session import state
from fairness.app.widgets.text import plain
from fairness.io.limits import MAX_BYTES


@dataclass(frozen=True)
class Upload:
    """An uploaded file. ``key`` identifies its content, in the keys of caches and widgets."""

    key: str
    name: str
    content: bytes


def pick_kept_file(label: str, purpose: str) -> Upload | None:
    """An uploader whose file outlasts a change of page and a reload, unlike Streamlit's own."""
    files, key = _kept_files(), f"upload-{purpose}"

    def forget() -> None:
        if not st.session_state.get(key):
            files.pop(purpose, None)

    upload = pick_file(label, purpose, key=key, on_change=forget)
    if upload:
        files[purpose] = Upload(upload.file_id, upload.name, upload.getvalue())
    elif purpose in files:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                f":material/draft: {plain(files[purpose].name)} is loaded.", width="content"
            )
            st.button("Remove", key=f"remove-{purpose}", on_click=forget)
    return files.get(purpose)


def kept_file(purpose: str) -> Upload | None:
    return _kept_files().get(purpose)


def _kept_files() -> dict[str, Upload]:
    return state.kept("files", dict)


def pick_file(label: str, purpose: str, **options: Any) -> UploadedFile | None:
    """An uploader. A new file frees the one before it that had the same ``purpose``."""
    upload: UploadedFile | None = st.file_uploader(
        label, max_upload_size=MAX_BYTES // 2**20, **options
    )
    latest = st.session_state.setdefault("latest-uploads", {})
    if upload:
        if latest.setdefault(purpose, upload.file_id) != upload.file_id:
            _free(latest[purpose])
        latest[purpose] = upload.file_id
    return upload


def _free(file_id: str) -> None:
    """Release an upload, which Streamlit would hold until the visit ends once its picker is gone.

    This uses Streamlit's private API, so it does nothing if that has changed.
    """
    with suppress(ImportError, AttributeError, TypeError):
        from streamlit.runtime.scriptrunner import get_script_run_ctx

        run: Any = get_script_run_ctx()
        run.uploaded_file_mgr.remove_file(run.session_id, file_id)
