"""Reading settings from the page's address, and writing a link that holds the current ones."""

import re
from urllib.parse import urlencode

import streamlit as st

from fairness.app.session import state
from fairness.app.widgets import presentation
from fairness.app.widgets.text import plain
from fairness.audit.formats.link import KEYS, Query, read_query, write_query
from fairness.audit.settings import Settings
from fairness.errors import InputError
from fairness.wording import listing

LESSON = "lesson"
# Query parameters that other code reads, or that mail and social sites add. Any other unknown
# parameter is reported, since it may be a misspelt setting.
_NOT_A_SETTING = re.compile(rf"{LESSON}|{presentation.KEY}|utm_\w+|\w+clid")


def follow_link(*, again: bool) -> None:
    """Adopt the settings in the address. They are removed from it once the visitor changes any.

    A link that comes back by a reload, Back or Forward is not followed, unless ``again``.
    """
    params, followed = st.query_params, state.visit().links
    given = {key: params.get_all(key) for key in params if not _NOT_A_SETTING.fullmatch(key)}
    if not given:
        return
    link = urlencode(sorted(given.items()), doseq=True)
    if again or link not in followed:
        followed.pop(link, None)
        followed[link] = _adopt(given)
    if followed[link] != state.settings():
        params.from_dict({key: params.get_all(key) for key in params if key not in given})


def _adopt(given: Query) -> Settings | None:
    query = {key: values for key, values in given.items() if key in KEYS}
    if others := [key[:40] for key in given if key not in KEYS]:
        st.toast(plain(f"Ignored in the link, as no setting has that name: {listing(others, 3)}."))
    if not query:
        return None
    try:
        settings = read_query(query)
    except InputError as error:
        state.refuse(f"This link could not be opened. {error}")
        return None
    state.propose(settings)
    return settings


def link_button(settings: Settings) -> None:
    """Offer a link to this page with these settings, or say why there can be none."""
    with st.popover("Link", icon=":material/link:"):
        try:
            _show_link(write_query(settings), "this dataset, model, goal and policy")
        except InputError as error:
            st.markdown(plain(str(error)))


def lesson_link_button(name: str, query: Query) -> None:
    with st.popover("Link", icon=":material/link:"):
        _show_link({LESSON: [name], **query}, "this page")


def _show_link(query: Query, what: str) -> None:
    address = f"{st.context.url or ''}?{urlencode(query, doseq=True, safe=':,@')}"
    st.code(address, language=None, wrap_lines=True)
    st.caption(f"Reopens {what}, for anyone who can reach this address.")
