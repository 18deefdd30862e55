"""Asking a question, as a stream of events or for its answer alone."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from codeloupe.answering import pipeline
from codeloupe.answering.conversations import Conversations
from codeloupe.answering.model import Answer, Event, EventKind
from codeloupe.answering.runs import Run, Runs
from codeloupe.answering.state import State, Toolkit
from codeloupe.answering.telemetry import Spans
from codeloupe.errors import StorageError
from codeloupe.jobs import check_cancelled
from codeloupe.search.searcher import check_length
from codeloupe.storage.catalog import Catalog, Scope
from codeloupe.text.wording import valid_text

_TOKEN = re.compile(r"\s*\S+")


class Answerer:
    def __init__(
        self, catalog: Catalog, conversations: Conversations, toolkit: Callable[[], Toolkit]
    ) -> None:
        self._catalog = catalog
        self._conversations = conversations
        self._toolkit = toolkit
        self.runs = Runs()

    def start(self, question: str, scope: Scope, conversation: str, fresh: bool) -> Run:
        """Answer in the background. Unless the run is stopped, its answer is stored."""
        events = self.stream(question, scope, conversation, fresh)
        run = Run(conversation, question, len(self._conversations.turns(conversation)))
        self.runs.start(run, events)
        return run

    def ask(self, question: str, scope: Scope, conversation: str | None, fresh: bool) -> Answer:
        events = self.stream(question, scope, conversation, fresh)
        return next(event.answer for event in events if event.answer)

    def stream(
        self, question: str, scope: Scope, conversation: str | None, fresh: bool
    ) -> Iterator[Event]:
        """Bad arguments raise here, before the first event is asked for."""
        toolkit = self._toolkit()
        check_length(question, toolkit.settings)
        conversation = conversation and valid_text(conversation)
        state = State(
            toolkit=toolkit,
            spans=Spans(toolkit.settings.otlp_endpoint),
            question=valid_text(question).strip(),
            scope=scope,
            records=tuple(self._catalog.in_scope(scope)),
            history=() if conversation is None else tuple(self._conversations.turns(conversation)),
            fresh=fresh,
        )
        return self._events(state, conversation)

    def _events(self, start: State, conversation: str | None) -> Iterator[Event]:
        yield Event(EventKind.STATE, pipeline.FIRST)
        with start.spans.answering():
            for state in pipeline.run(start):
                check_cancelled()
                if name := pipeline.next_node(state):
                    yield Event(EventKind.STATE, name)
            assert state.answer
            start.spans.describe(state.answer)
        answer = replace(state.answer, trace=state.trace)
        try:
            self._store(answer, state, conversation)
        except StorageError as error:  # a full disk does not cost the answer
            answer = replace(answer, notices=(*answer.notices, f"This was not stored. {error}"))
        yield from (Event(EventKind.TOKEN, token) for token in _TOKEN.findall(answer.text))
        yield Event(EventKind.DONE, answer=answer)

    def _store(self, answer: Answer, state: State, conversation: str | None) -> None:
        if state.cache_context and answer.model:
            state.toolkit.cache.add(state.cache_context, state.records, replace(answer, notices=()))
        if conversation is not None:
            self._conversations.add(conversation, answer, state.choices_from, state.scope)
