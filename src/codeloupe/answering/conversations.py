"""Conversations in the catalog. A stored answer keeps the excerpts that it cites."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime

from pydantic import TypeAdapter

from codeloupe.answering.model import Answer
from codeloupe.storage.catalog import Scope
from codeloupe.storage.database import Database

STORED_ANSWER = TypeAdapter(Answer)
_QUOTED_LAST = """
    SELECT source FROM quoted_sources WHERE turn = (
        SELECT max(turn) FROM quoted_sources JOIN turns ON id = turn WHERE conversation = ?
    )"""


@dataclass(frozen=True)
class Conversation:
    id: str
    title: str


class Conversations:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Conversation]:
        """The most recently used first, each titled by its first question."""
        query = """
            SELECT conversation, question FROM turns
            JOIN (SELECT min(id) AS id, max(id) AS last FROM turns GROUP BY conversation) USING (id)
            ORDER BY last DESC"""
        with self._database.transaction() as connection:
            return [Conversation(*row) for row in connection.execute(query)]

    def turns(self, conversation: str) -> list[Answer]:
        query = "SELECT answer FROM turns WHERE conversation = ? ORDER BY id"
        with self._database.transaction() as connection:
            return [
                STORED_ANSWER.validate_json(row[0])
                for row in connection.execute(query, [conversation])
            ]

    def scope_of(self, conversation: str) -> Scope | None:
        """The scope of its last question, less any removed source. None if that is not known."""
        query = "SELECT answer FROM turns WHERE conversation = ? ORDER BY id DESC LIMIT 1"
        with self._database.transaction() as connection:
            row = connection.execute(query, [conversation]).fetchone()
            names = [name for (name,) in connection.execute("SELECT name FROM sources")]
        stored: Scope | None = json.loads(row[0]).get("scope") if row else None
        if isinstance(stored, list):
            return [name for name in names if _digest(name) in stored]
        return stored

    def add(
        self,
        conversation: str,
        answer: Answer,
        named: Collection[str] = (),
        scope: Scope | None = None,
    ) -> None:
        """It is erased with any source that it cites, and with those that are `named`."""
        places = (*answer.nearest, *(p for s in answer.sentences for p in s.citations))
        stored = STORED_ANSWER.dump_python(answer, mode="json") | {"scope": _stored_scope(scope)}
        values = (conversation, answer.question, json.dumps(stored, ensure_ascii=False))
        quoted = {*named, *(place.source for place in places)}
        with self._database.transaction() as connection:
            connection.execute("BEGIN IMMEDIATE")
            if not quoted <= {name for (name,) in connection.execute("SELECT name FROM sources")}:
                return  # a source was removed while this was being answered, and must stay erased
            if answer.resolved != answer.question:  # it repeats a name from the turn before
                quoted |= {name for (name,) in connection.execute(_QUOTED_LAST, [conversation])}
            turn = connection.execute(
                "INSERT INTO turns VALUES (NULL, ?, ?, ?, ?)",
                (*values, datetime.now(UTC).isoformat()),
            ).lastrowid
            rows = [(turn, source) for source in quoted]
            connection.executemany("INSERT INTO quoted_sources VALUES (?, ?)", rows)

    def quoting(self, source: str) -> int:
        """How many stored answers would be erased with a source."""
        query = "SELECT count(*) FROM quoted_sources WHERE source = ?"
        with self._database.transaction() as connection:
            return int(connection.execute(query, [source]).fetchone()[0])

    def delete(self, conversation: str) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM turns WHERE conversation = ?", [conversation])


def _stored_scope(scope: Scope | None) -> Scope | None:
    """Names are hashed, since an answer that does not quote a source outlives its removal."""
    if scope is None or scope in ("all", "upload", "sample"):
        return scope
    return [_digest(name) for name in ([scope] if isinstance(scope, str) else scope)]


def _digest(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:16]
