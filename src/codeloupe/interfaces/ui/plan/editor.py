"""Editing the steps of a plan that are not finished."""

from dataclasses import replace
from typing import Any

import streamlit as st

from codeloupe.interfaces.ui.plan.shared import act
from codeloupe.interfaces.ui.session import workbench
from codeloupe.planning.model import PlanState, Step


def edit_steps(state: PlanState) -> None:
    st.session_state["edited-steps"] = list(enumerate(state.open_steps))
    _edit(state.plan.id)


@st.dialog("Edit the steps", width="large")
def _edit(plan_id: str) -> None:
    """Each row keeps its number as its key, so that what was typed moves with it."""
    rows: list[tuple[int, Step]] = st.session_state["edited-steps"]
    st.caption("Finished steps stay as they are. A path that does not exist becomes a new file.")
    edited = [_step_fields(rows, position) for position in range(len(rows))]
    with st.container(horizontal=True):
        saved = st.button("Save", type="primary")
        blank = (max((key for key, _ in rows), default=0) + 1, Step(id="", title="", files=[]))
        st.button("Add a step", icon=":material/add:", on_click=rows.append, args=(blank,))
    if saved:
        act(lambda: workbench().plans.edit_steps(plan_id, edited))


def _step_fields(rows: list[tuple[int, Step]], position: int) -> Step:
    key, step = rows[position]

    def button(label: str, icon: str, **options: Any) -> None:
        st.button(label, icon=f":material/{icon}:", key=f"step-{icon}-{key}", **options)

    def move_up() -> None:
        rows.insert(position - 1, rows.pop(position))

    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            title = st.text_input("Title", step.title, key=f"step-title-{key}")
            button("Move up", "arrow_upward", disabled=not position, on_click=move_up)
            button("Remove", "delete", on_click=rows.pop, args=(position,))
        left, right = st.columns(2)
        files = left.text_area("Files, one a line", "\n".join(step.files), key=f"step-files-{key}")
        rationale = right.text_area("What to do and why", step.rationale, key=f"step-why-{key}")
        removes = st.text_input(
            "Definitions or files that it may remove, with commas between them",
            ", ".join(step.removes),
            key=f"step-removes-{key}",
        )
    return replace(
        step,
        title=title.strip(),
        files=_items(files, "\n"),
        rationale=rationale,
        removes=tuple(_items(removes, ",")),
    )


def _items(typed: str, separator: str) -> list[str]:
    return list(filter(None, map(str.strip, typed.split(separator))))
