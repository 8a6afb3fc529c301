"""Text and tables on a page, in which the user's text stays text."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd
import streamlit as st

from fairness.findings import Finding
from fairness.render.html import table_html

# What Markdown would read as markup. Nothing else is escaped, since a screen reader is given a
# widget's label as it is written.
_MARKUP = re.compile(
    r"""[\\`*\[\]<~$|{\#]    # anywhere
    | (?<![^\W_])_ | _(?![^\W_])    # an underscore, unless inside a word
    | &(?=[\w\#]) | :$ | ^[!-/:-@^}]    # an entity, a directive, and whatever starts a block
    | (?<=\d)[.)](?=\s|$)    # a list's number
    """,
    re.VERBOSE,
)
# Escapes do not stop what Streamlit rewrites after parsing: links, arrows, emoji and icon codes.
_REWRITTEN = re.compile(r"(?<=www)(?=\.)|(?<=:)(?=\S)|(?=@)|(?<=[<>~-])(?=[=>-])", re.IGNORECASE)
# An empty span. It separates two characters and, unlike a zero-width space, is not copied.
_SEPARATOR = ":small[]"

_ROW_BUTTONS = Path(__file__).with_name("row_buttons.js").read_text(encoding="utf-8")


def plain(text: str) -> str:
    """Markdown that shows as exactly this text, on one line."""
    pieces = _REWRITTEN.split(" ".join(text.split()))
    return _SEPARATOR.join(_MARKUP.sub(r"\\\g<0>", piece) for piece in pieces)


def show_findings(findings: Iterable[Finding]) -> None:
    """Warnings in one box, and then notes as captions."""
    listed = list(findings)
    if warnings := [plain(each.message) for each in listed if each.level == "warning"]:
        st.warning("\n\n".join(warnings), icon=":material/warning:")
    for note in (each for each in listed if each.level != "warning"):
        st.caption(plain(note.message))


def fold(label: str, key: str, draw: Callable[[], object]) -> None:
    """An expander that is drawn only while it is open, which makes its page quicker to show."""
    expander = st.expander(label, key=key, on_change="rerun")
    if expander.open:
        with expander:
            draw()


def show_table(frame: pd.DataFrame) -> None:
    """A frame of text, its index as row headings."""
    st.html(_scrolling(frame))


def pick_row(
    frame: pd.DataFrame,
    *,
    key: str,
    current: int | None,
    on_pick: Callable[[str], None],
) -> None:
    """A table with a button that puts each row to use. ``on_pick`` is given that row's name."""
    component = st.components.v2.component("row_buttons", js=_ROW_BUTTONS, isolate_styles=False)
    component(
        key=key,
        data={"html": _scrolling(frame), "current": current, "names": list(frame.index)},
        on_pick_change=lambda: on_pick(st.session_state[key]["pick"]["name"]),
    )


def _scrolling(frame: pd.DataFrame) -> str:
    return f'<div class="eo-scroll" tabindex="0">{table_html(frame)}</div>'
