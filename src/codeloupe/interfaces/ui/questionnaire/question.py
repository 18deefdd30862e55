"""One question: the answer to edit and approve, beside its evidence."""

import hashlib
from typing import Literal

import streamlit as st

from codeloupe.evidence import Excerpt
from codeloupe.interfaces.ui import address
from codeloupe.interfaces.ui.components.listing import listing
from codeloupe.interfaces.ui.components.messages import show_warnings, showing_errors
from codeloupe.interfaces.ui.components.outdated import offer_update, outdated_among
from codeloupe.interfaces.ui.components.verdicts import verdict_mark
from codeloupe.interfaces.ui.components.viewer import citation_buttons, citation_row
from codeloupe.interfaces.ui.components.widgets import flow, literal, plain, quotation, statement
from codeloupe.interfaces.ui.session import workbench
from codeloupe.questionnaires.model import (
    Approved,
    Draft,
    Field,
    Item,
    Questionnaire,
    Role,
    Status,
)
from codeloupe.text.markdown import escape, one_line
from codeloupe.verification.model import Form

OPEN = "open-question"
COLOURS: dict[Status, Literal["gray", "blue", "violet", "orange", "red", "green"]] = {
    Status.OPEN: "gray",
    Status.FILLED: "gray",
    Status.NO_EVIDENCE: "red",
    Status.DRAFTED: "blue",
    Status.OFFERED: "violet",
    Status.LOOK_AGAIN: "orange",
    Status.APPROVED: "green",
}


def open_question(question_id: str) -> None:
    address.put(OPEN, question_id)


def show_question(form: Questionnaire, item: Item) -> None:
    _toolbar(form, item)
    plain(item.question.text, "requirement")
    if offer_update(outdated_among(item.evidence), "questionnaire"):
        st.rerun()
    answer, evidence = st.columns(2, gap="large")
    with answer:
        _editor(form, item)
    with evidence:
        if earlier := item.approved or item.offered:
            _approved(earlier, is_own=item.approved is not None)
        if item.draft and not (earlier and earlier.evidence and not earlier.look_again):
            _draft(item.draft)
        elif not earlier:
            st.caption("This has no draft.")


def _toolbar(form: Questionnaire, item: Item) -> None:
    question, at = item.question, form.items.index(item)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Back", icon=":material/arrow_back:", on_click=open_question, args=("",))
        plain(question.label, "title")
        st.badge(item.status, color=COLOURS[item.status])
        where = (f"{at + 1:,} of {len(form.items):,}", question.table, question.section)
        plain(" · ".join(filter(None, where)), "muted")
        st.space("stretch")
        for label, to in (("Previous", at - 1), ("Next", at + 1)):
            other = form.items[to % len(form.items)].question.id
            exists = 0 <= to < len(form.items)
            st.button(label, disabled=not exists, on_click=open_question, args=(other,))


def _editor(form: Questionnaire, item: Item) -> None:
    questionnaires, question, proposed = workbench().questionnaires, item.question, item.proposed
    # A widget keeps what was typed for as long as its key lasts.
    key = hashlib.sha256(ascii((form.name, question.id, proposed)).encode()).hexdigest()[:16]
    with st.form(f"answer-{key}", border=False, enter_to_submit=False):
        cells = {
            field.column: _input(field, proposed[field.column], f"answer-{key}-{field.column}")
            for field in question.fields
        }
        with st.container(horizontal=True):
            approves = st.form_submit_button("Approve", type="primary", icon=":material/check:")
            withdraws = bool(item.approved) and st.form_submit_button("Withdraw and erase")
    with showing_errors():
        if approves:
            approved = questionnaires.approve(form.name, question.id, cells=cells)
            if approved.status is Status.APPROVED:
                open_question(form.next_to_review(question.id))
            st.rerun()
        if withdraws:
            questionnaires.withdraw(form.name, question.id)
            st.rerun()


def _input(field: Field, value: str, key: str) -> str:
    # Screen readers are given a label with its escapes, so there are no more than are needed.
    label, value = escape(field.title), value or field.existing
    if field.options:
        options = list(dict.fromkeys(filter(None, (*field.options, field.existing))))
        index = options.index(value) if value in options else None
        return st.selectbox(label, options, index, key=key, placeholder="Yours to choose") or ""
    if field.role is Role.CHOICE:
        return st.text_input(label, value, key=key, placeholder="Yours to give")
    return st.text_area(label, value, key=key, height=220 if field.role is Role.TEXT else 80)


def _approved(answer: Approved, is_own: bool) -> None:
    if is_own:
        st.caption(f"Approved on {answer.approved_at[:10]}.")
    else:
        choice = f", with “{answer.choice}”," if answer.choice else ""
        plain(
            f"Approved on {answer.approved_at[:10]}{choice} in {answer.questionnaire}, for:",
            "muted",
        )
        quotation(answer.question)
    show_warnings(answer.look_again)
    changes = {change.was: change.now for change in answer.changes}
    for number, place in enumerate(answer.evidence):
        _evidence(place, f"approved-{number}", "It read:" if place in changes else "")
        if now := changes.get(place):
            _evidence(now, f"now-{number}", "The nearest text now reads:")
    if not answer.evidence:
        st.caption("It cites no evidence, so no change in a source will mark it.")


def _evidence(place: Excerpt, key: str, lead: str = "") -> None:
    with st.container(gap="xxsmall"):
        if lead:
            plain(lead, "muted")
        if workbench().files.language(place):
            listing(place)
            citation_row([place], key)
            return
        with flow(key):
            quotation(one_line(place.text))
            citation_buttons([place], key)


def _draft(draft: Draft) -> None:
    st.caption(literal(draft.summary))
    show_warnings(draft.notices)
    for number, sentence in enumerate(draft.sentences):
        key = f"draft-{number}"
        if sentence.form is Form.CODE:
            _evidence(sentence.citations[0], key)
            continue
        with flow(key):
            (statement if draft.model else quotation)(sentence.text)
            citation_buttons({place.label: place for place in sentence.citations}.values(), key)
            if draft.text:
                verdict_mark(sentence, key)
