"""The Data page's controls for the date column, and for holding out the latest rows."""

import streamlit as st

from fairness.app.pages.data import draft
from fairness.errors import InputError
from fairness.io.files.dates import DATE_ORDERS
from fairness.io.files.table import Table
from fairness.io.periods import dates_of, written_day
from fairness.metrics.periods import MONTHS_IN


def date_controls(table: Table) -> None:
    roles = draft.current().roles
    st.selectbox(
        "Date column",
        table.columns,
        index=None,
        placeholder="None",
        help="When each row was decided. Review then follows the gap from period to period.",
        **draft.field("date", roles.date, _set_date),
    )
    if roles.date is None:
        return
    try:
        dates, needs_order = dates_of(table, roles), False
    except InputError as error:  # the page shows it, beside the controls
        dates, needs_order = None, "date_order" in error.settings
    st.selectbox(
        "Follow it every",
        list(MONTHS_IN),
        format_func=str.title,
        **draft.field(
            "every",
            dates.every if dates else roles.every or "quarter",
            lambda every: draft.edit_roles(every=every),
        ),
    )
    if roles.date_order or needs_order:
        st.segmented_control(
            "Order of the dates",
            DATE_ORDERS,
            wrap=True,
            format_func=lambda order: order.replace("-", " ").capitalize(),
            width="stretch",
            **draft.field(
                "date-order", roles.date_order, lambda order: draft.edit_roles(date_order=order)
            ),
        )
    if dates:
        st.caption(f"The dates run from {written_day(dates, 0)} to {written_day(dates, -1)}.")


def hold_out_control() -> None:
    if draft.current().roles.date is None:
        return
    st.segmented_control(
        "Rows to hold out",
        ["Latest", "Random"],
        required=True,
        help="A policy is used on people who come later, so the latest rows are the harder test.",
        **draft.field(
            "hold-out",
            draft.current().training.hold_out.title(),
            lambda answer: draft.edit_training(hold_out=answer.lower()),
        ),
    )


def _set_date(column: str | None) -> None:
    draft.edit_roles(date=column, every=None, date_order=None)
    if features := draft.current().training.features:
        draft.edit_training(features=tuple(name for name in features if name != column))
