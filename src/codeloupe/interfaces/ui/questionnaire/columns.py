"""How each table of a questionnaire was read, and correcting that."""

import streamlit as st

from codeloupe.interfaces.ui.components.messages import show_warnings, showing_errors
from codeloupe.interfaces.ui.components.widgets import plain
from codeloupe.interfaces.ui.session import workbench
from codeloupe.questionnaires.model import Questionnaire, Role, Table
from codeloupe.text.wording import counted

_LABELS = {
    Role.TEXT: "Written answer",
    Role.CHOICE: "Yes, No or other choice",
    Role.TICK: "Tick one of",
    Role.REFERENCE: "Place of the evidence",
}
_LONGEST_TITLE = 40


def show_columns(form: Questionnaire) -> None:
    used = sum(bool(table.questions) for table in form.tables)
    questions, total = counted(len(form.items), "question"), counted(len(form.tables), "table")
    if not form.items:
        show_warnings(["No question was found. Say which columns hold the questions and answers."])
    with st.expander(
        f"{questions} in {used:,} of {total}. Check the columns", expanded=not form.items
    ):
        tables = {table.name: table for table in form.tables}
        name = st.selectbox(
            "Sheet or table",
            tables,
            index=next((at for at, table in enumerate(form.tables) if table.questions), 0),
            format_func=lambda name: f"{name}: {counted(tables[name].questions, 'question')}",
            key=f"table-{form.name}",
        )
        _correct(form.name, tables[name])


def _correct(name: str, table: Table) -> None:
    columns, letters = table.columns, list(table.titles)
    if not letters:
        plain("It is empty.", "muted")
        return

    def titled(letter: str) -> str:
        return f"{letter}: {table.titles[letter][:_LONGEST_TITLE]}".removesuffix(": ")

    with st.form(f"columns-{name}-{table.name}-{columns}", border=False):
        with st.container(horizontal=True):
            header_row = st.number_input(
                "Last row of the header", 0, value=columns.header_row, width=200
            )
            question = st.selectbox("Questions", letters, letters.index(columns.question), titled)
        answers: dict[str, str] = {}
        with st.container(horizontal=True):
            for role, label in _LABELS.items():
                chosen = [letter for letter, own in columns.answers.items() if own is role]
                picked = st.multiselect(label, letters, chosen, titled, placeholder="None")
                answers |= dict.fromkeys(picked, role)
        with st.container(gap=None):
            plain("A table with no answer column is left out.", "muted")
            for why in table.left_out:
                plain(f"Not asked. {why}.", "muted")
        if st.form_submit_button("Use these columns"):
            with showing_errors():
                workbench().questionnaires.set_columns(
                    name, table.name, header_row=header_row, question=question, answers=answers
                )
                st.rerun()
