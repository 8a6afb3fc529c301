"""Showing users' text as text, where Streamlit would read it as Markdown."""

import re
from collections.abc import Iterable

import streamlit as st

from fairness.core.finding import Finding

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Escapes do not stop what Streamlit rewrites after parsing: links, arrows, emoji and icon codes.
_REWRITTEN = re.compile(r"(?<=www)(?=\.)|(?<=:)(?=\S)|(?=@)|(?<=[<>~-])(?=[=>-])", re.IGNORECASE)
# An empty span. It separates two characters and, unlike a zero-width space, is not copied.
_SEPARATOR = ":small[]"


def plain(text: str) -> str:
    """Markdown that shows as exactly this text, on one line."""
    pieces = _REWRITTEN.split(" ".join(text.split()))
    return _SEPARATOR.join(_PUNCTUATION.sub(r"\\\g<0>", piece) for piece in pieces)


def show_findings(findings: Iterable[Finding]) -> None:
    """Warnings in one box, and then notes as captions."""
    listed = list(findings)
    if warnings := [plain(each.message) for each in listed if each.level == "warning"]:
        st.warning("\n\n".join(warnings), icon=":material/warning:")
    for note in (each for each in listed if each.level != "warning"):
        st.caption(plain(note.message))
