"""A section of a review on a page, and its figures as a file."""

from functools import partial

import pandas as pd
import streamlit as st

from fairness.deploy.spreadsheet import spreadsheet_csv
from fairness.ui.shell import show_chart
from fairness.ui.widgets.table import show_table
from fairness.ui.widgets.text import plain
from fairness.views.figures.chart import in_own_words
from fairness.views.section import Chart, Heading, Note, Section
from fairness.wording import Wording


def show_section(section: Section, wording: Wording) -> None:
    for block in section.blocks:
        if isinstance(block, str):
            st.markdown(plain(block))
        elif isinstance(block, Heading):
            st.header(plain(block.text), anchor=False)
        elif isinstance(block, Note):
            st.caption(plain(block.text))
        elif isinstance(block, Chart):
            show_chart(in_own_words(block.draw(), wording))
        else:
            show_table(block.rename(columns=wording.say))
    if section.numbers is not None:
        offer_csv(section.file_name or section.title.split()[0].lower(), section.numbers)


def offer_csv(name: str, frame: pd.DataFrame) -> None:
    st.download_button(
        "Download as CSV",
        partial(spreadsheet_csv, frame),
        f"{name}.csv",
        "text/csv",
        key=f"csv_{name}",
        on_click="ignore",
        icon=":material/download:",
        type="tertiary",
    )
