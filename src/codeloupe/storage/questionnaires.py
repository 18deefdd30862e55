"""The rows of questionnaires and their answers. Columns and parts are JSON."""

from collections.abc import Iterable, Sequence, Set
from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple

from codeloupe.errors import NotFoundError
from codeloupe.storage.database import Database


class Kind(StrEnum):
    DRAFT = "draft"
    APPROVED = "approved"


class QuestionnaireRow(NamedTuple):
    id: int
    name: str
    columns: str
    library: tuple[str, ...]


class Key(NamedTuple):
    questionnaire: int
    item: str
    question: str


class Part(NamedTuple):
    content: str
    sources: Set[str] = frozenset()
    """It is erased with any of them."""


class AnswerRow(NamedTuple):
    key: Key
    questionnaire: str
    saved_at: str
    lost_a_source: bool
    parts: list[str]


_ANSWERS = """SELECT answers.*, name, answer_parts.content AS part
    FROM questionnaire_answers AS answers
    JOIN questionnaires ON questionnaires.id = questionnaire
    JOIN answer_parts ON answer = answers.id
    WHERE kind = ? AND coalesce(questionnaire = ?, 1) ORDER BY answers.id, answer_parts.id"""
_NAMES = "SELECT name FROM questionnaires ORDER BY id DESC"
_DELETE_ANSWER = """DELETE FROM questionnaire_answers
    WHERE (questionnaire, item, question, kind) = (?, ?, ?, ?)"""


class QuestionnaireTable:
    def __init__(self, database: Database) -> None:
        self._database = database

    def names(self) -> list[str]:
        """The newest first."""
        return [name for (name,) in self._database.rows(_NAMES)]

    def get(self, name: str) -> QuestionnaireRow:
        with self._database.transaction() as connection:
            query = "SELECT id, columns FROM questionnaires WHERE name = ?"
            if (row := connection.execute(query, (name,)).fetchone()) is None:
                names = ", ".join(self.names())
                known = f"The questionnaires are: {names}." if names else "Add one first."
                raise NotFoundError(f"There is no questionnaire named {name!r}. {known}")
            query = "SELECT source FROM questionnaire_libraries WHERE questionnaire = ? ORDER BY 1"
            library = tuple(source for (source,) in connection.execute(query, (row["id"],)))
        return QuestionnaireRow(row["id"], name, row["columns"], library)

    def content(self, questionnaire: int) -> bytes:
        with self._database.transaction() as connection:
            query = "SELECT content FROM questionnaires WHERE id = ?"
            if (row := connection.execute(query, (questionnaire,)).fetchone()) is None:
                raise NotFoundError("That questionnaire has been deleted.")
        return bytes(row["content"])

    def add(self, names: Iterable[str], columns: str, content: bytes) -> str:
        """Under the first of the names that is free, or that has this very file."""
        with self._database.transaction() as connection:
            connection.execute("BEGIN IMMEDIATE")
            query = "SELECT 1 FROM questionnaires WHERE name = ? AND content != ?"
            name = next(n for n in names if not connection.execute(query, (n, content)).fetchone())
            insert = "INSERT OR IGNORE INTO questionnaires VALUES (NULL, ?, ?, ?)"
            connection.execute(insert, (name, columns, content))
        return name

    def set_columns(self, questionnaire: int, columns: str) -> None:
        with self._database.transaction() as connection:
            update = "UPDATE questionnaires SET columns = ? WHERE id = ?"
            connection.execute(update, (columns, questionnaire))

    def set_library(self, questionnaire: int, sources: Sequence[str]) -> None:
        with self._database.transaction() as connection:
            delete = "DELETE FROM questionnaire_libraries WHERE questionnaire = ?"
            connection.execute(delete, (questionnaire,))
            connection.executemany(
                "INSERT INTO questionnaire_libraries SELECT id, sources.name "
                "FROM questionnaires, sources WHERE id = ? AND sources.name = ?",
                [(questionnaire, source) for source in sources],
            )

    def delete(self, questionnaire: int) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM questionnaires WHERE id = ?", (questionnaire,))

    def answers(self, kind: Kind, questionnaire: int | None = None) -> list[AnswerRow]:
        """The oldest first. One that has no part left is gone."""
        found: dict[int, AnswerRow] = {}
        with self._database.transaction() as connection:
            for row in connection.execute(_ANSWERS, (kind, questionnaire)):
                key = Key(row["questionnaire"], row["item"], row["question"])
                answer = AnswerRow(
                    key, row["name"], row["saved_at"], bool(row["lost_a_source"]), []
                )
                found.setdefault(row["id"], answer).parts.append(row["part"])
        return list(found.values())

    def save(self, key: Key, kind: Kind, parts: Sequence[Part]) -> None:
        """Replace an answer. Nothing is stored that quotes a source which is gone by now."""
        with self._database.transaction() as connection:
            connection.execute("BEGIN IMMEDIATE")
            sources = {name for (name,) in connection.execute("SELECT name FROM sources")}
            kept = [part for part in parts if part.sources <= sources]
            connection.execute(_DELETE_ANSWER, (*key, kind))
            saved = connection.execute(
                "INSERT INTO questionnaire_answers "
                "SELECT NULL, id, ?, ?, ?, ?, ? FROM questionnaires WHERE id = ? RETURNING id",
                (
                    *key[1:],
                    kind,
                    datetime.now(UTC).isoformat(),
                    len(kept) < len(parts),
                    key.questionnaire,
                ),
            ).fetchone()
            for part in kept if saved else ():
                insert = "INSERT INTO answer_parts VALUES (NULL, ?, ?)"
                number = connection.execute(insert, (saved["id"], part.content)).lastrowid
                rows = [(number, source) for source in part.sources]
                connection.executemany("INSERT INTO answer_part_sources VALUES (?, ?)", rows)

    def delete_answer(self, key: Key, kind: Kind) -> None:
        with self._database.transaction() as connection:
            connection.execute(_DELETE_ANSWER, (*key, kind))
