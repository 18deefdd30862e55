"""The tables of saved golden sets and of evaluation runs.

A question or a run is linked to each source that it quotes, and is erased with any of them.
"""

import sqlite3
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from codeloupe.errors import NotFoundError
from codeloupe.storage.database import Database


class QuestionRow(NamedTuple):
    key: str
    """Identifies the question within its set."""
    json: str


class GoldenSetTable:
    def __init__(self, database: Database) -> None:
        self._database = database

    def names(self) -> list[str]:
        """The most recently changed first."""
        query = "SELECT golden FROM golden_questions GROUP BY golden ORDER BY max(id) DESC"
        return [name for (name,) in self._database.rows(query)]

    def questions(self, name: str) -> list[str]:
        query = "SELECT question FROM golden_questions WHERE golden = ? ORDER BY id"
        with self._database.transaction() as connection:
            return [question for (question,) in connection.execute(query, [name])]

    def quoted_sources(self, name: str) -> set[str]:
        query = """
            SELECT source FROM golden_questions JOIN golden_sources ON id = question_id
            WHERE golden = ?"""
        with self._database.transaction() as connection:
            return {source for (source,) in connection.execute(query, [name])}

    def add(self, name: str, questions: Iterable[QuestionRow], sources: Collection[str]) -> None:
        """Add questions that quote these sources. One with a known key replaces the old one."""
        with self._database.transaction() as connection:
            for question in questions:
                _insert_question(connection, name, question, sources)

    def replace(self, name: str, questions: Sequence[QuestionRow]) -> None:
        """Make these the set's only questions.

        A known question keeps its sources. A new one may be a rewording of any that is dropped,
        so it gets the sources of them all.
        """
        query = """
            SELECT key, source FROM golden_questions LEFT JOIN golden_sources ON id = question_id
            WHERE golden = ?"""
        with self._database.transaction() as connection:
            connection.execute("BEGIN IMMEDIATE")
            before = connection.execute(query, [name]).fetchall()
            known = {key for key, _ in before}
            dropped = known - {question.key for question in questions}
            connection.execute("DELETE FROM golden_questions WHERE golden = ?", [name])
            for question in questions:
                replaced = {question.key} if question.key in known else dropped
                sources = {source for key, source in before if source and key in replaced}
                _insert_question(connection, name, question, sources)


def _insert_question(
    connection: sqlite3.Connection, name: str, question: QuestionRow, sources: Collection[str]
) -> None:
    key = (name, question.key)
    connection.execute("DELETE FROM golden_questions WHERE golden = ? AND key = ?", key)
    row = connection.execute(
        "INSERT INTO golden_questions VALUES (NULL, ?, ?, ?)", (*key, question.json)
    ).lastrowid
    try:
        connection.executemany(
            "INSERT INTO golden_sources VALUES (?, ?)", [(row, source) for source in set(sources)]
        )
    except sqlite3.IntegrityError:
        raise NotFoundError("The source was removed, so nothing was saved.") from None


class RunRow(NamedTuple):
    """Both are JSON. They are apart so that listing the runs does not read their cases."""

    summary: str
    cases: str


class RunTable:
    def __init__(self, database: Database) -> None:
        self._database = database

    def insert(self, run_id: str, run: RunRow, sources: Iterable[str]) -> None:
        with self._database.transaction() as connection:
            connection.execute("INSERT INTO evaluation_runs VALUES (?, ?, ?)", (run_id, *run))
            try:
                connection.executemany(
                    "INSERT INTO evaluated_sources VALUES (?, ?)",
                    [(run_id, source) for source in sources],
                )
            except sqlite3.IntegrityError:
                raise NotFoundError(
                    "A source was removed during the run, so it is not kept. Run it again."
                ) from None

    def summaries(self) -> list[str]:
        """The newest first."""
        rows = self._database.rows("SELECT summary FROM evaluation_runs ORDER BY rowid DESC")
        return [summary for (summary,) in rows]

    def get(self, run_id: str) -> RunRow | None:
        query = "SELECT summary, cases FROM evaluation_runs WHERE id = ?"
        with self._database.transaction() as connection:
            row = connection.execute(query, [run_id]).fetchone()
        return RunRow(*row) if row else None

    def delete(self, run_id: str) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM evaluation_runs WHERE id = ?", [run_id])
