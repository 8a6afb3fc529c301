"""A card for each segment: who they are, their rate beside everyone else's, and a way to act."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from fairness.analysis.diagnosis import Diagnosis
from fairness.core.diagnosis.segments import Segment
from fairness.core.measures import MEASURES
from fairness.ui.pages.diagnose.actions import Actions
from fairness.ui.widgets.text import plain
from fairness.views.text.diagnosis import (
    EARLIER,
    segment_name,
    segment_sentence,
    segments_sentence,
    segments_title,
    share_text,
)
from fairness.wording import Wording


def draw_segments(diagnosis: Diagnosis, actions: Actions) -> None:
    wording = diagnosis.dataset.wording
    st.header(plain(f"{segments_title(diagnosis)}?"), anchor=False)
    st.markdown(plain(segments_sentence(diagnosis)))
    _draw_cards(diagnosis.segments, wording, actions, "segments")
    if diagnosis.earlier:
        st.markdown(f"**Did the policy help?** {EARLIER}")
        _draw_cards(diagnosis.earlier, wording, actions, "earlier")


def _draw_cards(segments: Sequence[Segment], wording: Wording, actions: Actions, key: str) -> None:
    with st.container(key=f"cards-{key}"):
        for at, segment in enumerate(segments):
            with st.container(border=True, height="stretch"):
                st.html(_card(segment, wording))
                st.button(
                    "Group by this segment",
                    key=f"{key}-{at}",
                    icon=":material/workspaces:",
                    type="tertiary",
                    on_click=actions.group_by_segment,
                    args=(segment.where,),
                )


def _card(segment: Segment, wording: Wording) -> str:
    rates = {
        "These people": segment.rate,
        "… at today’s cutoff": segment.today,
        "The rest": segment.others,
    }
    bars = "".join(
        f'<span>{label}</span><i style="--share: {rate:.3f}"></i><b>{escape(share_text(rate))}</b>'
        for label, rate in rates.items()
        if rate is not None
    )
    return (
        f'<div class="eo-segment"><small>{escape(MEASURES[segment.mistake].heading(wording))}'
        f"</small><h3>{escape(segment_name(segment))}</h3>"
        f'<div class="eo-bars" aria-hidden="true">{bars}</div>'
        f"<p>{escape(segment_sentence(segment, wording))}</p></div>"
    )
