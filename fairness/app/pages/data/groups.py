"""The groups: their sizes, base rates and AUCs, and merging them or setting some aside."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

import streamlit as st

from fairness.app.pages.data import draft
from fairness.app.widgets.text import plain
from fairness.io.checks import GroupSize, fragile_groups, group_sizes, groups_to_merge
from fairness.io.dataset import Dataset
from fairness.io.files.cells import tidy
from fairness.metrics.curves import Curves
from fairness.render.palette import GroupStyle, group_styles
from fairness.render.words import UNDEFINED, listed, number, percent


def show_groups(dataset: Dataset, curves: Curves | None) -> None:
    """One row for each group, with its AUC once there are ``curves``."""
    styles = group_styles(dataset.groups)
    rows = "".join(
        _row(size, styles[size.name], _remarks(dataset, size.name), curves)
        for size in group_sizes(dataset)
    )
    auc = "<th>AUC</th>" if curves else ""
    st.html(
        '<div class="eo-scroll eo-groups" tabindex="0"><table class="eo-table"><thead><tr>'
        f"<th>Group</th><th>People</th><th>Positive</th><th>Base rate</th>{auc}"
        f"</tr></thead><tbody>{rows}</tbody></table></div>"
    )
    notes = [f"Positive: people who {dataset.wording.positive}."]
    if dataset.roles.outcome in dataset.wording.positive and not dataset.roles.positive_words:
        notes.append("Say it in your own words under “Wording, baseline, …”.")
    if dataset.has_survey_weights:
        notes.append("The base rate is weighted.")
    if curves:
        notes.append("AUC is on the tuning rows: 0.5 is a coin toss, and 1 a perfect ranking.")
    st.caption(plain(" ".join(notes)))


def remedies(dataset: Dataset) -> None:
    """Buttons to merge, or only report on, groups that are small or have only one outcome."""
    roles, fragile = draft.current().roles, fragile_groups(dataset)
    if not fragile:
        return
    members = groups_to_merge(dataset)
    constraining = len(dataset.groups) - len(dataset.reported_only)
    with st.container(horizontal=True):
        if constraining - len(members) >= 1 and len(members) > 1:
            pair = listed([repr(member) for member in members])
            st.button(
                plain(f"Merge {pair}" if len(members) == 2 else f"Merge {len(members)} groups"),
                icon=":material/merge:",
                key="data-merge-small",
                on_click=draft.adjust_groups,
                args=(roles.merging(_merged_name(members), members),),
            )
        if constraining - len(fragile) >= 2:
            st.button(
                "Only report on " + ("it" if len(fragile) == 1 else "them"),
                icon=":material/visibility:",
                key="data-report-small",
                on_click=draft.adjust_groups,
                args=(replace(roles, reported_only=(*roles.reported_only, *fragile)),),
            )


def adjustments(names: Sequence[str]) -> None:
    roles = draft.current().roles
    left, right = st.columns(2)
    with left:
        _pick_groups("Leave out", "left_out", names, "Their rows are dropped.")
    with right:
        kept = [name for name in names if name not in roles.left_out]
        _pick_groups("Only report on", "reported_only", kept, "Shown, but they constrain nothing.")
    with st.form("data-merge", border=False, clear_on_submit=True):
        members, name, submit = st.columns([5, 3, 2], vertical_alignment="bottom")
        members.multiselect(
            "Merge", names, placeholder="Groups, or one to rename", key="data-members"
        )
        name.text_input("Into", placeholder="A name", key="data-merged-name")
        submit.form_submit_button("Merge", on_click=_merge, width="stretch")
    for merge in roles.merges:
        st.button(
            plain(f"Split {merge.name!r} again"),
            icon=":material/call_split:",
            type="tertiary",
            key=f"data-split-{merge.name}",
            on_click=draft.adjust_groups,
            args=(roles.unmerging(merge.name),),
        )


def _pick_groups(label: str, role: str, names: Sequence[str], help: str) -> None:
    chosen = list(getattr(draft.current().roles, role))
    st.multiselect(
        label,
        list(dict.fromkeys([*names, *chosen])),
        placeholder="None",
        help=help,
        **draft.field(role, chosen, lambda picked: draft.edit_roles(**{role: tuple(picked)})),
    )


def _merge() -> None:
    if members := st.session_state["data-members"]:
        name = tidy(st.session_state["data-merged-name"]) or _merged_name(members)
        draft.adjust_groups(draft.current().roles.merging(name, members))


def _merged_name(members: Sequence[str]) -> str:
    return " + ".join(members) if len(members) <= 2 else f"{members[0]} + {len(members) - 1} others"


def _remarks(dataset: Dataset, name: str) -> list[str]:
    """Notes for a group's row: the groups merged into it, and whether it is only reported on."""
    merged = (merge.members for merge in dataset.roles.merges if merge.name == name)
    members = [listed(names) for names in merged if " + ".join(names) != name]
    return members + (["reported only"] if name in dataset.reported_only else [])


def _row(size: GroupSize, style: GroupStyle, remarks: list[str], curves: Curves | None) -> str:
    marker = f'<span aria-hidden="true" style="color:{style.colour}">{style.glyph}</span>'
    aside = "".join(f" <small>{escape(remark)}</small>" for remark in remarks)
    bar = f'<i style="width:{size.base_rate:.1%};background:{style.colour}"></i>'
    rate = f'<span class="eo-rate">{escape(percent(size.base_rate))}</span>'
    cells = [
        number(size.people),
        number(size.positives),
        f'<span class="eo-bar">{bar}</span>{rate}',
    ]
    if curves:
        auc = curves.groups[size.name].auc if size.name in curves.groups else None
        cells.append(UNDEFINED if auc is None else number(auc, 3))
    body = "".join(f"<td>{cell}</td>" for cell in cells)
    return f'<tr><th scope="row">{marker} {escape(size.name)}{aside}</th>{body}</tr>'
