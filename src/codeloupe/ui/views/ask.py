"""Ask: a conversation with the sources."""

import uuid
from collections import deque

import streamlit as st

from codeloupe.answering.answer import Answer, EventKind
from codeloupe.answering.markdown import conversation_markdown
from codeloupe.answering.pipeline import NODES
from codeloupe.answering.suggestions import suggestions
from codeloupe.llm.providers import destination
from codeloupe.storage.catalog import Scope
from codeloupe.ui import STATIC, eval_saving
from codeloupe.ui.answer_view import show_answer
from codeloupe.ui.handoff import take_question
from codeloupe.ui.history import Past, show_history
from codeloupe.ui.messages import show_warnings, showing_errors
from codeloupe.ui.provider_offer import offer_found_keys
from codeloupe.ui.scope import choose_sources, scope_picker
from codeloupe.ui.session import services
from codeloupe.ui.tour import offer_tour
from codeloupe.ui.welcome import welcome_unless_ready
from codeloupe.ui.widgets import literal, plain

AVATAR = str(STATIC / "icon.svg")


def open_conversation(conversation: str) -> None:
    st.session_state.conversation = st.query_params["conversation"] = conversation


def unstored(conversation: str) -> list[tuple[int, Answer]]:
    """Answers that the disk refused, each with its place. They last as long as the tab."""
    kept: list[tuple[int, Answer]] = st.session_state.setdefault(f"unstored-{conversation}", [])
    return kept


def turns_of(conversation: str) -> list[Answer]:
    turns = services().conversations.turns(conversation)
    for position, answer in reversed(unstored(conversation)):
        turns.insert(position, answer)
    return turns


def delete_conversation(conversation: str) -> None:
    services().conversations.delete(conversation)
    unstored(conversation).clear()
    open_conversation(uuid.uuid4().hex)


def sidebar(current: str, turns: list[Answer]) -> None:
    st.button(
        "New conversation",
        icon=":material/add:",
        width="stretch",
        on_click=open_conversation,
        args=(uuid.uuid4().hex,),
    )
    if turns:
        with st.container(horizontal=True):
            st.download_button(
                "Export",
                conversation_markdown(turns),
                "conversation.md",
                "text/markdown",
                icon=":material/download:",
                on_click="ignore",
                width="stretch",
            )
            with st.popover("Delete", width="stretch"):
                st.button("Delete this conversation", on_click=delete_conversation, args=(current,))
    earlier = [Past(one.id, one.title) for one in services().conversations.all()]
    show_history("conversation", earlier, current, open_conversation)


def opening(scope: Scope) -> None:
    st.title("What do you want to know?", anchor=False)
    st.caption(literal(destination(services().settings())))
    offer_found_keys()
    store = services().store
    records, damage = store.undamaged(store.catalog.in_scope(scope))
    show_warnings(damage)
    with st.container(key="suggestions"):
        for number, question in enumerate(suggestions(store, records, 6)):
            st.button(
                literal(question),
                key=f"row-suggestion-{number}",
                width="stretch",
                wrap=True,
                on_click=st.session_state.update,
                args=({"suggested": question},),
            )
    offer_tour()


def show_question(question: str) -> None:
    with st.chat_message("user", avatar=":material/person:"):
        plain(question)


def scroll_to_last_question(occasion: object) -> None:
    """The script runs again only when its text changes, so once for each occasion."""
    script = (STATIC / "scroll.js").read_text(encoding="utf-8")
    st.html(f"<script>/* {hash(occasion)} */{script}</script>", unsafe_allow_javascript=True)


def answer_live(question: str, scope: Scope, conversation: str) -> None:
    show_question(question)
    scroll_to_last_question(uuid.uuid4().hex)
    with st.chat_message("assistant", avatar=AVATAR), showing_errors():
        fresh = st.session_state.pop("fresh", False)
        stored = len(services().conversations.turns(conversation))
        events = services().asker.stream(question, scope, conversation, fresh)
        try:
            with st.status("Starting", expanded=True, type="compact") as status:
                for event in events:
                    if event.kind is EventKind.STATE:
                        status.update(label=NODES[event.text].doing, expanded=True)
                        st.caption(NODES[event.text].doing)
        finally:
            deque(events, maxlen=0)  # finish and store the answer even if the user leaves the page
        if event.answer and len(services().conversations.turns(conversation)) == stored:
            unstored(conversation).append((stored, event.answer))
        st.rerun()


welcome_unless_ready()
if carried := take_question():
    st.session_state.suggested, sources = carried
    choose_sources(sources)
open_conversation(
    st.query_params.get("conversation") or st.session_state.get("conversation") or uuid.uuid4().hex
)
current = st.session_state.conversation
turns = turns_of(current)
with st.sidebar:
    sidebar(current, turns)
with st.bottom:
    scope = scope_picker()
    typed = st.chat_input("Ask about the code or the documents", submit_mode="disable")
question = typed or st.session_state.pop("suggested", None)

first_words = st.empty()  # so that none of the opening lingers while an answer is written
with st.container():
    for number, turn in enumerate(turns):
        show_question(turn.question)
        with st.chat_message("assistant", avatar=AVATAR):
            show_answer(turn, f"turn-{number}")
            eval_saving.show(turn, f"turn-{number}")
    if question:
        answer_live(question, scope, current)
    elif turns:
        scroll_to_last_question((current, len(turns)))
    else:
        with first_words.container():
            opening(scope)
