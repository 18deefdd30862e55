"""Making, editing and exporting golden sets."""

from pathlib import PurePath

import streamlit as st

from codeloupe.app.evaluations import DRAFTED_QUESTIONS, SHIPPED
from codeloupe.evaluation.model import GoldenSet
from codeloupe.interfaces.ui import address
from codeloupe.interfaces.ui.components.confirmation import confirm
from codeloupe.interfaces.ui.components.messages import show_warnings, showing_errors
from codeloupe.interfaces.ui.components.widgets import download
from codeloupe.interfaces.ui.session import has_model, workbench

FORMAT = (
    "Separate places with semicolons: `a.py`, `a.py:10-20`, `a.py::Class.method` or "
    "`a.pdf, p. 3`. Write `none` for a question that should be declined."
)
_MOST_DRAFTED = 200


def _choose(name: str) -> None:
    st.session_state["made-golden"] = name
    st.rerun()


def _delete(name: str) -> None:
    workbench().evaluations.delete_set(name)
    st.query_params.clear()
    address.put("golden", None)


@st.dialog("Draft a golden set")
def draft(sources: list[str]) -> None:
    st.caption(
        "Questions are made from the source's own docstrings, names and sentences, and labelled "
        "as generated. They are easier than real ones: read them, and reword them."
    )
    source = st.selectbox("Source", sources)
    name = st.text_input("Name", f"{source} draft")
    count = st.number_input("Questions", 1, _MOST_DRAFTED, DRAFTED_QUESTIONS)
    with_model = has_model() and st.checkbox(
        "Let the model word them", help="One request for each question, with its passage."
    )
    if st.button("Draft", type="primary"):
        bar = st.progress(0.0)
        with showing_errors():
            saved = workbench().evaluations.draft_set(
                name,
                source,
                count,
                with_model=with_model,
                progress=lambda progress: bar.progress(progress.done / progress.total),
            )
            _choose(saved)


@st.dialog("Import a golden set")
def import_file() -> None:
    st.markdown(
        "A CSV or JSON Lines file with `question`, `expected` and, if you like, `reference`. "
        + FORMAT
    )
    if (file := st.file_uploader("File")) is None:
        return
    with showing_errors():
        golden = workbench().evaluations.parse_set(file.name, file.getvalue())
        show_warnings(golden.notices)
        stem = PurePath(golden.name).stem
        name = st.text_input("Name", f"my {stem}" if stem in SHIPPED else stem)
        if st.button(f"Import {len(golden.questions):,}", type="primary"):
            _choose(workbench().evaluations.create_set(name, golden.questions))


def show_questions(golden: GoldenSet) -> None:
    evaluations, shipped = workbench().evaluations, golden.name in SHIPPED
    column = st.column_config.TextColumn
    rows = st.data_editor(
        evaluations.set_rows(golden.name),
        key=f"golden-rows-{hash(golden)}",
        disabled=shipped,
        num_rows="fixed" if shipped else "dynamic",
        hide_index=True,
        column_config={
            "question": column("Question", width=340),
            "expected": column("Expected places", width=260),
            "reference": column("Reference answer", width=200),
            "ignore": column("Ignored files"),
            "origin": column("Origin"),
        },
    )
    st.caption(FORMAT)
    with st.container(horizontal=True):
        if shipped:
            copy = st.button("Edit a copy", icon=":material/content_copy:")
        else:
            save = st.button("Save changes", icon=":material/save:")
        for label, suffix in (("CSV", "csv"), ("JSON Lines", "jsonl")):
            download(label, evaluations.export_set(golden.name, suffix), f"{golden.name}.{suffix}")
        if not shipped:
            confirm(
                "Delete",
                "Delete this set",
                golden.name,
                lambda: _delete(golden.name),
                question=f"Delete the questions of {golden.name}? Its runs are kept.",
                icon=":material/delete:",
            )
    with showing_errors():
        if shipped and copy:
            _choose(evaluations.create_set(f"my {golden.name}", golden.questions))
        elif not shipped and save:
            evaluations.edit_set(golden.name, rows)
            st.rerun()
