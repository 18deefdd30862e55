"""Saving a question from Ask into a golden set."""

import streamlit as st

from codeloupe.answering.model import Answer, Intent
from codeloupe.evaluation.model import Question
from codeloupe.interfaces.ui.components.messages import show_success, showing_errors
from codeloupe.interfaces.ui.session import workbench

_FIRST_SET = "my questions"


def show(answer: Answer, key: str) -> None:
    if answer.intent in (Intent.AMBIGUOUS, Intent.PREVIOUS_SOURCES):
        return  # neither means anything outside its conversation
    if st.button(
        "Save to a golden set",
        key=f"golden-{key}",
        type="tertiary",
        icon=":material/bookmark_add:",
        help="Keep this question, with where its answer is, to measure later in Evaluate.",
    ):
        _save(answer)


@st.dialog("Save to a golden set")
def _save(answer: Answer) -> None:
    evaluations = workbench().evaluations
    text = st.text_input("Question", answer.resolved)
    unanswerable = st.checkbox("The sources do not hold the answer, so it should be declined")
    places = evaluations.suggested_places(answer)
    expected = st.multiselect(
        "Where the answer is",
        places,
        places[:1] if answer.citations else [],
        accept_new_options=True,
        disabled=unanswerable,
        placeholder="a.py:10-20, a.py::name or a.pdf, p. 3",
        help="Choose among the places that were shown, or type the one that should have been.",
    )
    reference = st.text_area("Reference answer", placeholder="optional", disabled=unanswerable)
    name = st.selectbox(
        "Golden set",
        evaluations.saved_sets() or [_FIRST_SET],
        accept_new_options=True,
        help="Type a name to start another set.",
    )
    ready = bool(text.strip() and (expected or unanswerable))
    if st.button("Save", type="primary", disabled=not ready):
        question = Question(
            text=text.strip(),
            expected=() if unanswerable else tuple(expected),
            unanswerable=unanswerable,
            reference="" if unanswerable else reference.strip(),
        )
        with showing_errors():
            show_success(f"Saved in {evaluations.save_question(name or '', question, answer)}.")
