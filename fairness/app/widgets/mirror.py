"""Widgets that show the visitor's state, and can never undo a newer choice with an older value.

The browser sends back every value that it remembers on every run, even from a closed popover. So
Python gives a widget a value only once: to show another, it draws a new widget in its place. Any
change in a widget's value is then the visitor's own edit.
"""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from fairness.app.session import state
from fairness.app.widgets.errors import with_control
from fairness.errors import InputError


@dataclass
class _Widget:
    key: str
    page: str | None
    # The value that the widget was created with, or its latest edit.
    value: object
    on_change: Callable[[Any], None]


def mirror(name: str, value: object, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """Keywords for a widget that shows ``value``, and hands each edit to ``on_change``.

    An edit that is not adopted is undone on screen; one that raises ``InputError`` is told why.
    """
    widgets, page = _widgets().setdefault(name, []), st.context.url
    if not (widgets and widgets[-1].page == page and _same(widgets[-1].value, value)):
        key = f"{name}--{secrets.token_hex(4)}"
        st.session_state[key] = value
        widgets.append(_Widget(key, page, value, on_change))
        # Keep the previous widget too: it stays on screen for a moment, and may be edited there.
        while len(widgets) > 2:
            st.session_state.pop(widgets.pop(0).key, None)
    widget = widgets[-1]
    widget.on_change = on_change
    return {
        "key": widget.key,
        "on_change": partial(take_edits, last=widget.key),
        "persist_state": "session",
    }


def remembered(name: str, default: object) -> dict[str, Any]:
    """Keywords for a widget whose value is no setting, but survives page changes and reloads."""
    values: dict[str, object] = state.kept("controls", dict)
    return mirror(name, recalled(name, default), partial(values.__setitem__, name))


def recalled(name: str, default: object) -> object:
    """The value of a ``remembered`` widget, from any page."""
    values: dict[str, object] = state.kept("controls", dict)
    return values.get(name, default)


def take_edits(last: str | None = None) -> None:
    """Call ``on_change`` for every widget whose value has changed, the one keyed ``last`` last.

    All widgets are checked, because a quick second click can interrupt the first one's callback.
    """
    widgets = [widget for named in list(_widgets().values()) for widget in named]
    for widget in sorted(widgets, key=lambda widget: widget.key == last):
        value = st.session_state.get(widget.key, widget.value)
        if not _same(value, widget.value):
            try:
                widget.on_change(value)
            except InputError as error:
                state.visit().notice = with_control(error)
            widget.value = value


def _widgets() -> dict[str, list[_Widget]]:
    widgets: dict[str, list[_Widget]] = st.session_state.setdefault("mirrors", {})
    return widgets


def _same(one: object, other: object) -> bool:
    """Equality that ignores tuple against list, since a widget given one may return the other."""
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return list(one) == list(other)
    return one == other
