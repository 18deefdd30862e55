"""Stored conversations, and answers that are written in the background."""

from dataclasses import dataclass

from codeloupe.answering.conversations import ConversationStore
from codeloupe.answering.markdown import conversation_markdown
from codeloupe.answering.model import Answer, AnswerJob, Conversation
from codeloupe.answering.pipeline import activity
from codeloupe.answering.suggestions import suggestions
from codeloupe.app.application import Application
from codeloupe.storage.catalog import Scope

__all__ = ["Conversations", "Scope", "Suggestions", "activity", "conversation_markdown"]


@dataclass(frozen=True)
class Suggestions:
    questions: tuple[str, ...]
    notices: tuple[str, ...]
    """One for each source that was left out because its index is damaged."""


class Conversations:
    def __init__(self, app: Application) -> None:
        self._app = app
        self._stored = ConversationStore(app.store)

    def all(self) -> list[Conversation]:
        """Every stored conversation, the most recently used first."""
        return self._stored.all()

    def answers(self, conversation: str) -> list[Answer]:
        """A conversation's answers in order, each with its question. Empty if it is unknown."""
        return self._stored.answers(conversation)

    def scope(self, conversation: str) -> Scope | None:
        """The sources that its last question was put to, or None if that is not known."""
        return self._stored.scope_of(conversation)

    def export(self, conversation: str) -> str:
        """A conversation as Markdown, with its citations."""
        return conversation_markdown(self.answers(conversation))

    def delete(self, conversation: str) -> None:
        """Erase a conversation, and stop any answer that is being written for it."""
        for job in self._app.answerer.running(conversation):
            job.cancel()
        self._stored.delete(conversation)

    def suggestions(self, sources: Scope = "all", count: int = 6) -> Suggestions:
        """Questions to start with, drawn from the sources."""
        store = self._app.store
        records, damage = store.undamaged(store.catalog.in_scope(sources))
        return Suggestions(tuple(suggestions(store, records, count)), tuple(damage))

    def start(
        self, question: str, sources: Scope, conversation: str, *, fresh: bool = False
    ) -> AnswerJob:
        """Ask in the background. The job can be cancelled, and its result is the `done` event."""
        return self._app.answerer.start(question, sources, conversation, fresh)

    def running(self, conversation: str) -> AnswerJob | None:
        """The job that is answering the conversation's latest question, if there is one."""
        return next(reversed(self._app.answerer.running(conversation)), None)
