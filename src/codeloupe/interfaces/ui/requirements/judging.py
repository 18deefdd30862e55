"""Starting, watching and stopping the model's run over a matrix."""

import streamlit as st

from codeloupe.interfaces.ui.components.messages import show_warnings, showing_errors
from codeloupe.interfaces.ui.components.polling import every
from codeloupe.interfaces.ui.components.progress import show_run
from codeloupe.interfaces.ui.session import has_model, workbench
from codeloupe.requirements.reviews.model import Matrix

_REFRESH_SECONDS = 0.7


def show_judging(matrix: Matrix) -> None:
    reviews, pair = workbench().reviews, (matrix.document, matrix.source)
    state = reviews.judging(*pair)
    if state and state.is_running:
        _progress(*pair)
        return
    judged, total = matrix.judged
    if judged:
        st.caption(
            f"A model has judged {judged:,} of {total:,}. The rest are leads."
            if judged < total
            else f"A model has judged all {total:,} that have candidate code."
        )
    if state and state.error:
        show_warnings([f"The run stopped, and what it judged is kept. {state.error}"])
    elif state and state.total and state.done == state.total and not judged:
        show_warnings(["None of the model's verdicts could be used. Every row is still a lead."])
    if not has_model():
        st.caption("With a model, chosen in Settings, each lead is judged against its code.")
    elif total and st.button(
        "Resume judging" if 0 < judged < total else "Judge with the model",
        icon=":material/gavel:",
        help="Sends each requirement that this model has not judged, with its nearest code.",
    ):
        with showing_errors():
            reviews.start_judging(*pair)
            st.rerun()


@every(_REFRESH_SECONDS)
def _progress(document: str, source: str) -> None:
    state = workbench().reviews.judging(document, source)
    if state is None or not state.is_running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        words = f"Judged {state.done:,} of {state.total:,}"
        show_run(state.done, state.total, words, state.resumes_at)
        st.button("Stop", on_click=workbench().reviews.stop_judging, args=(document, source))
