"""Ask: a conversation with the sources."""

import uuid
from functools import partial

import streamlit as st

from codeloupe.answering.markdown import conversation_markdown
from codeloupe.answering.model import Answer
from codeloupe.answering.pipeline import NODES
from codeloupe.answering.runs import Run
from codeloupe.answering.suggestions import suggestions
from codeloupe.interfaces.ui import STATIC
from codeloupe.interfaces.ui.ask import save_question
from codeloupe.interfaces.ui.ask.answer_view import show_answer
from codeloupe.interfaces.ui.components.confirmation import confirm
from codeloupe.interfaces.ui.components.history import Past, show_history
from codeloupe.interfaces.ui.components.messages import show_warnings, showing_errors
from codeloupe.interfaces.ui.components.provider_offer import offer_found_keys
from codeloupe.interfaces.ui.components.scope import choose_sources, scope_picker
from codeloupe.interfaces.ui.components.welcome import welcome_unless_ready
from codeloupe.interfaces.ui.components.widgets import literal, plain
from codeloupe.interfaces.ui.handoff import take_question
from codeloupe.interfaces.ui.session import services
from codeloupe.interfaces.ui.tour import offer_tour
from codeloupe.llm.providers import destination
from codeloupe.storage.catalog import Scope

AVATAR = str(STATIC / "icon.svg")
POLL_SECONDS = 0.1
# Streamlit's own Stop would end only the script that shows the progress.
WITHOUT_SCRIPT_STOP = '<style>[data-testid="stStatusWidget"] { display: none; }</style>'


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
    services().asker.runs.stop(conversation)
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
            delete = partial(delete_conversation, current)
            confirm("Delete", "Delete this conversation", current, delete, width="stretch")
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


def followed() -> dict[str, Run]:
    """By conversation, this tab's last run, until it has given an answer."""
    runs: dict[str, Run] = st.session_state.setdefault("followed-runs", {})
    return runs


def show_progress(run: Run) -> None:
    st.html(WITHOUT_SCRIPT_STOP)
    st.button("Stop", icon=":material/stop_circle:", on_click=run.stopped.set)
    status, shown = st.status("Starting", expanded=True, type="compact"), 0
    if waiting := st.session_state.get("suggested"):
        plain(f"Next: {waiting}", "muted")
    scroll_to_last_question(uuid.uuid4().hex)
    # Reading the session's state lets Streamlit interrupt the script for a click.
    while run.conversation in followed() and run.is_active:
        for step in run.steps[shown:]:
            status.update(label=NODES[step].doing, expanded=True)
            status.caption(NODES[step].doing)
            shown += 1
        run.finished.wait(POLL_SECONDS)


def current_run(conversation: str) -> Run | None:
    """The run to show below the turns: one that is active, was stopped or has failed."""
    for active in services().asker.runs.active(conversation):  # such as after a reload
        followed()[conversation] = active
    run = followed().get(conversation)
    if not (run and run.answer):
        return run
    del followed()[conversation]
    if len(services().conversations.turns(conversation)) == run.position:
        unstored(conversation).append((run.position, run.answer))
    return None


def show_run(run: Run, is_busy: bool) -> None:
    show_question(run.question)
    with st.chat_message("assistant", avatar=AVATAR), showing_errors():
        if is_busy:
            show_progress(run)
            st.rerun()
        if run.error:
            raise run.error
        st.caption("Stopped. This question was not stored.")
        st.button(
            "Ask again", on_click=st.session_state.update, args=({"suggested": run.question},)
        )


welcome_unless_ready()
if carried := take_question():
    st.session_state.suggested, sources = carried
    choose_sources(sources)
open_conversation(
    st.query_params.get("conversation") or st.session_state.get("conversation") or uuid.uuid4().hex
)
current = st.session_state.conversation
run = current_run(current)
is_busy = bool(run and (run.is_active or run.answer))
turns = turns_of(current)
with st.sidebar:
    sidebar(current, turns)
with st.bottom:
    scope = scope_picker(current)
    typed = st.chat_input("Ask about the code or the documents", submit_mode="disable")
if typed:
    st.session_state.suggested = typed
# A question that is asked during a run waits for its end.
question = None if is_busy else st.session_state.pop("suggested", None)

first_words = st.empty()  # so that none of the opening lingers while an answer is written
with st.container():
    for number, turn in enumerate(turns):
        show_question(turn.question)
        with st.chat_message("assistant", avatar=AVATAR):
            show_answer(turn, f"turn-{number}")
            save_question.show(turn, f"turn-{number}")
    if question:
        with showing_errors():
            fresh = st.session_state.pop("fresh", False)
            run = followed()[current] = services().asker.start(question, scope, current, fresh)
            is_busy = True
    if run:
        show_run(run, is_busy)
    elif turns:
        scroll_to_last_question((current, len(turns)))
    elif not question:
        with first_words.container():
            opening(scope)
