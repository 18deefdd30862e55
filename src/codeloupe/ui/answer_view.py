"""One answer: its statements, each with its citations, and how it came about."""

import streamlit as st

from codeloupe.answering.answer import Answer, shown
from codeloupe.answering.citations import by_file
from codeloupe.answering.pipeline import NODES
from codeloupe.answering.responding import QUOTED
from codeloupe.grounding.sentences import Form, Sentence, Verdict, code_span
from codeloupe.ui.diagram import show_diagram
from codeloupe.ui.listing import listing
from codeloupe.ui.viewer import citation_buttons
from codeloupe.ui.widgets import literal, plain, statement
from codeloupe.wording import counted

_VERDICT_BADGES = {
    Verdict.SUPPORTED: ":green-badge[:material/check: supported]",
    Verdict.UNSUPPORTED: ":red-badge[:material/close: removed]",
    Verdict.NOT_CHECKED: ":gray-badge[not checked, not shown]",
}


@st.fragment  # so that opening a citation does not interrupt an answer that is being written
def show_answer(answer: Answer, key: str) -> None:
    for notice in answer.notices:
        st.warning(literal(notice), icon=":material/info:")
    if answer.model:
        plain(f"Written by {answer.model}, and checked against the cited text.", "muted")
    else:
        statement(answer.lead, "muted" if answer.lead.startswith(QUOTED) else "")
    if answer.diagram:
        show_diagram(answer.diagram, key)
    with st.container(gap="xsmall" if answer.diagram else "small"):
        for number, sentence in enumerate(shown(answer.sentences)):
            _sentence(sentence, answer, f"{key}-{number}")
    for number, choice in enumerate(answer.choices):
        if st.button(code_span(choice.label), key=f"row-choice-{key}-{number}"):
            st.session_state.suggested = choice.question
            st.rerun()
    if answer.nearest:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            plain("Closest passages:", "muted")
            citation_buttons(answer.nearest, f"{key}-nearest")
    _details(answer, key)


def _sentence(sentence: Sentence, answer: Answer, key: str) -> None:
    if sentence.form is Form.CODE and not answer.model:
        listing(sentence.citations[0])
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if sentence.form is Form.CODE:
            st.code(sentence.text, language=None)
        else:
            statement(sentence.text, sentence.form, markup=sentence.form is not Form.QUOTATION)
        if sentence.form is not Form.HEADING:
            citation_buttons(sentence.citations, key)


def _details(answer: Answer, key: str) -> None:
    files = by_file(answer.citations)
    title = f"{counted(len(files), 'file')} cited · how this was answered" if files else "Why"
    with st.expander(title, type="compact"):
        sources, verdicts, trace, budget = st.tabs(
            ["Sources", "Verdicts", "Trace", "Prompt budget"]
        )
        with sources:
            for number, file in enumerate(files):
                with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                    plain(f"{file.source}: {file.path}")
                    citation_buttons(file.places, f"{key}-file-{number}", with_name=False)
            if not files:
                st.caption("Nothing is cited.")
        with verdicts:
            _verdicts(answer)
        with trace:
            for step in answer.trace:
                st.markdown(f"**{NODES[step.node].doing}** &ensp; {literal(step.detail)}")
        with budget:
            _budget(answer)


def _verdicts(answer: Answer) -> None:
    st.caption(
        "The check looks for a sentence's names, numbers and subject in the text that it cites. "
        "It cannot judge meaning, so open the citations that matter."
    )
    for sentence in answer.sentences:
        with st.container(gap=None):
            removed = sentence.verdict is Verdict.UNSUPPORTED
            statement(sentence.text.split("\n")[0], "removed" if removed else "")
            st.caption(f"{_VERDICT_BADGES[sentence.verdict]} {literal(sentence.reason)}")


def _budget(answer: Answer) -> None:
    if answer.budget is None:
        st.caption("No prompt was built, and nothing was sent to a model.")
        return
    budget, usage = answer.budget, answer.usage
    st.progress(min(1.0, budget.used / budget.limit), f"{budget.used:,} of {budget.limit:,} tokens")
    st.caption(f"The provider counted {usage.input_tokens:,} in and {usage.output_tokens:,} out.")
    for dropped in budget.dropped:
        plain(f"Dropped to fit: {dropped}", "muted")
