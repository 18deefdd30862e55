"""One answer: its statements, each with its citations, and how it came about."""

import streamlit as st

from codeloupe.answering.answer import Answer, Table
from codeloupe.answering.citations import by_file
from codeloupe.answering.markdown import NOTHING_FOUND
from codeloupe.answering.pipeline import NODES
from codeloupe.answering.responding import QUOTED
from codeloupe.grounding.sentences import Form, Sentence, Verdict, code_span
from codeloupe.ui.diagram import show_diagram
from codeloupe.ui.listing import listing
from codeloupe.ui.messages import show_warnings
from codeloupe.ui.verdicts import verdict_mark
from codeloupe.ui.viewer import citation_buttons
from codeloupe.ui.widgets import literal, plain, row, statement
from codeloupe.wording import counted

_VERDICT_BADGES = {
    Verdict.SUPPORTED: ":green-badge[:material/check: supported]",
    Verdict.UNSUPPORTED: ":red-badge[:material/close: removed]",
    Verdict.NOT_CHECKED: ":gray-badge[not checked, not shown]",
}


@st.fragment  # so that opening a citation does not interrupt an answer that is being written
def show_answer(answer: Answer, key: str) -> None:
    show_warnings(answer.notices)
    if answer.model:
        _byline(answer, key)
    if answer.lead:
        statement(answer.lead, "muted" if answer.lead.startswith(QUOTED) else "")
    if answer.diagram:
        show_diagram(answer.diagram, key)
    with st.container(gap="xsmall" if answer.diagram else "small"):
        for number, sentence in enumerate(answer.prose):
            _sentence(sentence, answer, f"{key}-{number}")
    if answer.table:
        _table(answer.table, key)
    for number, choice in enumerate(answer.choices):
        if st.button(code_span(choice.label), key=f"row-choice-{key}-{number}"):
            st.session_state.suggested = choice.question
            st.rerun()
    if answer.nearest:
        with row():
            plain("Closest passages:", "muted")
            citation_buttons(answer.nearest, f"{key}-nearest")
    _details(answer, key)


def _byline(answer: Answer, key: str) -> None:
    cost = f" {counted(answer.usage.total, 'token')}." if answer.usage.total else ""
    line = f"Written by {answer.model} and checked: confidence {answer.confidence:.0%}.{cost}"
    with row():
        plain(line, "muted")
        if answer.cached_from:
            st.badge("From the cache", icon=":material/history:", color="violet")
            if answer.cached_from != answer.resolved:
                plain(f"First asked as: {answer.cached_from}", "muted")
            if st.button("Ask afresh", key=f"afresh-{key}", type="tertiary"):
                st.session_state.update(suggested=answer.resolved, fresh=True)
                st.rerun()


def _table(table: Table, key: str) -> None:
    widths = [1, *[3] * len(table.sides)]
    with st.container(border=True, gap="xsmall", key=f"comparison-{key}"):
        for column, side in zip(st.columns(widths)[1:], table.sides, strict=True):
            with column:
                statement(side, "heading")
        for at, compared in enumerate(table.rows):
            label, *columns = st.columns(widths, gap="small")
            with label:
                plain(compared.aspect, "muted")
            for side_at, (column, cell) in enumerate(zip(columns, compared.cells, strict=True)):
                with column.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                    for number, sentence in enumerate(cell):
                        statement(sentence.text, markup=sentence.form is not Form.QUOTATION)
                        citation_buttons(sentence.citations, f"{key}-{at}-{side_at}-{number}")
                    if not cell:
                        plain(NOTHING_FOUND, "muted")


def _sentence(sentence: Sentence, answer: Answer, key: str) -> None:
    if sentence.form is Form.CODE and not answer.model:
        listing(sentence.citations[0])
        return
    with row():
        if sentence.form is Form.CODE:
            st.code(sentence.text, language=None)
        else:
            statement(sentence.text, sentence.form, markup=sentence.form is not Form.QUOTATION)
        if sentence.form is not Form.HEADING:
            citation_buttons(sentence.citations, key)
            if answer.model:
                verdict_mark(sentence, key)


def _details(answer: Answer, key: str) -> None:
    files = by_file(answer.citations)
    title = f"{counted(len(files), 'file')} cited · how this was answered" if files else "Why"
    with st.expander(title, type="compact"):
        sources, verdicts, trace, budget = st.tabs(
            ["Sources", "Verdicts", "Trace", "Prompt budget"]
        )
        with sources:
            for number, file in enumerate(files):
                with row():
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
        "The check compares a sentence's names, values, calls and negations with the text that it "
        "cites. A subtler error can pass, so open the citations that matter."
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
