"""Cached reading and training. Training has its own thread, so a rerun never restarts it.

Results for bundled data are shared by all visitors. Any other result is private to its visitor.
"""

from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from threading import Thread
from typing import Self, TypeVar

import streamlit as st

from fairness.audit.scored_data import ScoredData, build_scored_data
from fairness.audit.settings import Inputs
from fairness.io.files.reading import ReadOptions
from fairness.io.files.table import Table
from fairness.io.load import build_dataset, read_table
from fairness.io.record import Record, build_record
from fairness.io.source import Bundled, Source
from fairness.runtime import cached

T = TypeVar("T")

KEY = "visitor"
_POLL_SECONDS = 0.15


class _Owner:
    """The object that cached results belong to. A session restored after a reload shares it."""

    def __deepcopy__(self, memo: object) -> Self:
        return self


_EVERYONE = _Owner()


class _Job:
    """A background thread that scores a dataset, with its progress and its future result."""

    def __init__(self, inputs: Inputs, table: Table) -> None:
        self.scored: Future[ScoredData] = Future()
        self.progress = (0.0, "Checking the rows")
        Thread(target=self._build, args=(inputs, table), daemon=True).start()

    def _build(self, inputs: Inputs, table: Table) -> None:
        try:
            dataset = build_dataset(table, inputs.roles.without_decision())
            self.scored.set_result(build_scored_data(inputs, dataset, progress=self._report))
        except Exception as error:  # raised again on the page's thread
            self.scored.set_exception(error)

    def _report(self, share: float, doing: str) -> None:
        self.progress = (share, doing)


def table_for(source: Source, reading: ReadOptions) -> Table:
    """The source as a table, read once."""
    # The key is a repr, which for a file holds the SHA-256 of all its bytes.
    key, read = (source, reading), partial(read_table, source, reading)
    if isinstance(source, Bundled):
        return cached(_EVERYONE, "table", key, read, keep=4)
    with st.spinner("Reading the file…"):
        return for_visitor("table", key, read)


def _start_scoring(inputs: Inputs) -> _Job:
    """The job that scores these inputs, which is begun only once."""
    start = partial(_Job, inputs, table_for(inputs.source, inputs.reading))
    if isinstance(inputs.source, Bundled):
        return cached(_EVERYONE, "scored", inputs, start, keep=16)
    return for_visitor("scored", inputs, start, keep=4)


def scored_data_for(inputs: Inputs) -> ScoredData:
    """The scored data of these inputs, with a progress bar while it is being built."""
    bar = st.empty()
    job = _start_scoring(inputs)
    shown = None
    while not wait([job.scored], _POLL_SECONDS).done:
        if shown != job.progress:  # every update makes the browser redraw the page
            shown = share, doing = job.progress
            bar.progress(share, f"{doing}…")
    bar.empty()
    return job.scored.result()


def record_for(inputs: Inputs) -> Record:
    """The recorded decisions of these inputs. No model is trained, so no thread is needed."""
    table = table_for(inputs.source, inputs.reading)
    key = (inputs.source, inputs.reading, inputs.roles)
    with st.spinner("Checking the rows…"):
        return for_visitor("record", key, partial(build_record, table, inputs.roles))


def for_visitor(kind: str, key: object, compute: Callable[[], T], *, keep: int = 2) -> T:
    """Compute a result, cached for this visitor alone and freed when their session ends."""
    return cached(visitor(), kind, key, compute, keep=keep)


def visitor() -> object:
    return st.session_state.setdefault(KEY, _Owner())
