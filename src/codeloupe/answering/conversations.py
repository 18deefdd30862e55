"""Storing and loading conversations. A stored answer keeps the excerpts that it cites."""

import hashlib
import json
from collections.abc import Collection

from pydantic import TypeAdapter

from codeloupe.answering.model import Answer, Conversation
from codeloupe.storage import conversations
from codeloupe.storage.catalog import Scope
from codeloupe.storage.store import Store

STORED_ANSWER = TypeAdapter(Answer)


class ConversationStore:
    def __init__(self, store: Store) -> None:
        self._database = store.database
        self._catalog = store.catalog

    def all(self) -> list[Conversation]:
        """The most recently used first, each titled by its first question."""
        return [Conversation(*item) for item in conversations.titles(self._database).items()]

    def answers(self, conversation: str) -> list[Answer]:
        stored = conversations.answers(self._database, conversation)
        return [STORED_ANSWER.validate_json(answer) for answer in stored]

    def scope_of(self, conversation: str) -> Scope | None:
        """The scope of its last question, less any removed source. None if that is not known."""
        stored = conversations.answers(self._database, conversation)
        scope: Scope | None = json.loads(stored[-1]).get("scope") if stored else None
        if isinstance(scope, list):
            return [r.name for r in self._catalog.all() if _digest(r.name) in scope]
        return scope

    def add(
        self,
        conversation: str,
        answer: Answer,
        named: Collection[str] = (),
        scope: Scope | None = None,
    ) -> bool:
        """Store an answer, to be erased with any source that it cites or that is `named`.

        Returns False, and stores nothing, if such a source was removed while it was written.
        """
        places = (*answer.nearest, *(p for s in answer.sentences for p in s.citations))
        stored = STORED_ANSWER.dump_python(answer, mode="json") | {"scope": _stored_scope(scope)}
        return conversations.add_turn(
            self._database,
            conversation,
            answer.question,
            json.dumps(stored, ensure_ascii=False),
            sources={*named, *(place.source for place in places)},
            is_follow_up=answer.resolved != answer.question,
        )

    def delete(self, conversation: str) -> None:
        conversations.delete(self._database, conversation)


def _stored_scope(scope: Scope | None) -> Scope | None:
    """Names are hashed, since an answer that does not quote a source outlives its removal."""
    if scope is None or scope in ("all", "upload", "sample"):
        return scope
    return [_digest(name) for name in ([scope] if isinstance(scope, str) else scope)]


def _digest(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:16]
