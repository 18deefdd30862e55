"""Asking a question: for its answer, as a stream of events, or in the background."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from codeloupe.answering import pipeline
from codeloupe.answering.cache import AnswerCache
from codeloupe.answering.conversations import ConversationStore
from codeloupe.answering.model import Answer, AnswerJob, AnswerProgress, Event, EventKind
from codeloupe.answering.state import State
from codeloupe.answering.telemetry import Spans
from codeloupe.errors import StorageError
from codeloupe.ingestion.uploads import Uploads
from codeloupe.jobs import Job, JobRunner, check_cancelled
from codeloupe.search.searcher import check_length
from codeloupe.storage.catalog import Scope
from codeloupe.text.wording import valid_text
from codeloupe.tools.resources import Resources

if TYPE_CHECKING:
    from codeloupe.codemap.maps import MapService
    from codeloupe.requirements.finder import RequirementFinder
    from codeloupe.requirements.rfp.analyst import Analyst
    from codeloupe.verification.checker import Checker

_TOKEN = re.compile(r"\s*\S+")


class Answerer:
    """Other features are passed as functions, so that each is loaded only when it is needed."""

    def __init__(
        self,
        resources: Resources,
        uploads: Uploads,
        checker: Callable[[], Checker],
        maps: Callable[[], MapService],
        analyst: Callable[[], Analyst],
        finder: Callable[[], RequirementFinder],
    ) -> None:
        self._resources = resources
        self._uploads = uploads
        self._checker = checker
        self._maps = maps
        self._analyst = analyst
        self._finder = finder
        self._conversations = ConversationStore(resources.store)
        # By job id: a job that was stopped may still be ending when the next one starts.
        self._jobs = JobRunner[str, AnswerProgress, Event]()

    def ask(self, question: str, scope: Scope, conversation: str | None, fresh: bool) -> Answer:
        events = self.stream(question, scope, conversation, fresh)
        return next(event.answer for event in events if event.answer)

    def stream(
        self, question: str, scope: Scope, conversation: str | None, fresh: bool
    ) -> Iterator[Event]:
        """Bad arguments raise here, before the first event is asked for."""
        resources, settings = self._resources, self._resources.settings()
        check_length(question, settings)
        conversation = conversation and valid_text(conversation)
        history = [] if conversation is None else self._conversations.answers(conversation)
        state = State(
            resources=resources,
            settings=settings,
            uploads=self._uploads,
            checker=self._checker(),
            finder=self._finder,
            maps=self._maps,
            analyst=self._analyst,
            spans=Spans(settings.otlp_endpoint),
            question=valid_text(question).strip(),
            scope=scope,
            records=tuple(resources.store.catalog.in_scope(scope)),
            history=tuple(history),
            fresh=fresh,
        )
        return self._events(state, conversation)

    def start(self, question: str, scope: Scope, conversation: str, fresh: bool) -> AnswerJob:
        """Answer in the background. Unless the job is cancelled, its answer is stored."""
        events = self.stream(question, scope, conversation, fresh)

        def work(job: AnswerJob) -> Event:
            for event in events:
                if event.kind is EventKind.STATE:
                    job.progress = replace(job.progress, steps=(*job.progress.steps, event.doing))
            return event

        for finished in self._jobs.all():
            self._jobs.forget(finished)
        job = Job(work, AnswerProgress(conversation, question))
        return self._jobs.start(job.id, job)

    def running(self, conversation: str) -> list[AnswerJob]:
        """The conversation's jobs that have neither ended nor been cancelled, oldest first."""
        jobs = (job for job in self._jobs.all().values() if job.is_running and not job.is_cancelled)
        return [job for job in jobs if job.progress.conversation == conversation]

    def close(self) -> None:
        self._jobs.close()

    def _events(self, start: State, conversation: str | None) -> Iterator[Event]:
        yield _starting(pipeline.FIRST)
        with start.spans.answering():
            for state in pipeline.run(start):
                check_cancelled()
                if name := pipeline.next_node(state):
                    yield _starting(name)
            assert state.answer
            start.spans.describe(state.answer)
        answer, stored = replace(state.answer, trace=state.trace), False
        try:
            stored = self._store(answer, state, conversation)
        except StorageError as error:  # a full disk does not cost the answer
            answer = replace(answer, notices=(*answer.notices, f"This was not stored. {error}"))
        yield from (Event(EventKind.TOKEN, token) for token in _TOKEN.findall(answer.text))
        yield Event(EventKind.DONE, answer=answer, stored=stored)

    def _store(self, answer: Answer, state: State, conversation: str | None) -> bool:
        """Cache a model's answer, and add the answer to its conversation. True if it was added."""
        if state.cache_context and answer.model and not state.judge_notice:
            cache = AnswerCache(self._resources)
            cache.add(state.cache_context, state.records, replace(answer, notices=()))
        if conversation is None:
            return False
        return self._conversations.add(conversation, answer, state.choices_from, state.scope)


def _starting(node: str) -> Event:
    return Event(EventKind.STATE, node, doing=pipeline.activity(node))
