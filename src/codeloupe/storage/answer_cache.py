"""Cached answers as JSON text, found by a hash of everything but the question."""

from collections.abc import Set

from codeloupe.storage.database import Database

_MOST_KEPT = 500


def entries(database: Database, context: str) -> list[tuple[str, str]]:
    """Each question with its answer, the newest first."""
    query = "SELECT question, answer FROM cached_answers WHERE context = ? ORDER BY id DESC"
    with database.transaction() as connection:
        return [(question, answer) for question, answer in connection.execute(query, [context])]


def add(database: Database, context: str, question: str, answer: str, sources: Set[str]) -> None:
    """Store an answer that is erased with any of `sources`, and drop the oldest over the limit."""
    with database.transaction() as connection:
        connection.execute("BEGIN IMMEDIATE")
        if not sources <= {name for (name,) in connection.execute("SELECT name FROM sources")}:
            return  # a source was removed while this was being answered, and must stay erased
        row = connection.execute(
            "INSERT INTO cached_answers VALUES (NULL, ?, ?, ?)", (context, question, answer)
        ).lastrowid
        connection.executemany(
            "INSERT INTO cached_sources VALUES (?, ?)", [(row, name) for name in sources]
        )
        connection.execute("DELETE FROM cached_answers WHERE id <= ? - ?", (row, _MOST_KEPT))
