"""The turns of conversations, each a question with its answer as JSON text."""

from collections.abc import Set
from datetime import UTC, datetime

from codeloupe.storage.database import Database

_SOURCES_OF_LAST_TURN = """
    SELECT source FROM quoted_sources WHERE turn = (
        SELECT max(turn) FROM quoted_sources JOIN turns ON id = turn WHERE conversation = ?
    )"""


def titles(database: Database) -> dict[str, str]:
    """Each conversation's first question by its id, the most recently used first."""
    query = """
        SELECT conversation, question FROM turns
        JOIN (SELECT min(id) AS id, max(id) AS last FROM turns GROUP BY conversation) USING (id)
        ORDER BY last DESC"""
    with database.transaction() as connection:
        return {row["conversation"]: row["question"] for row in connection.execute(query)}


def answers(database: Database, conversation: str) -> list[str]:
    query = "SELECT answer FROM turns WHERE conversation = ? ORDER BY id"
    with database.transaction() as connection:
        return [answer for (answer,) in connection.execute(query, [conversation])]


def add_turn(
    database: Database,
    conversation: str,
    question: str,
    answer: str,
    sources: Set[str],
    is_follow_up: bool,
) -> bool:
    """Store a turn that is erased with any of `sources`. False if one of them is gone already.

    A follow-up repeats a name from the turn before, so it is erased with that turn's sources too.
    """
    with database.transaction() as connection:
        connection.execute("BEGIN IMMEDIATE")
        if not sources <= {name for (name,) in connection.execute("SELECT name FROM sources")}:
            return False
        if is_follow_up:
            earlier = connection.execute(_SOURCES_OF_LAST_TURN, [conversation])
            sources = {*sources, *(name for (name,) in earlier)}
        turn = connection.execute(
            "INSERT INTO turns VALUES (NULL, ?, ?, ?, ?)",
            (conversation, question, answer, datetime.now(UTC).isoformat()),
        ).lastrowid
        rows = [(turn, source) for source in sources]
        connection.executemany("INSERT INTO quoted_sources VALUES (?, ?)", rows)
    return True


def delete(database: Database, conversation: str) -> None:
    with database.transaction() as connection:
        connection.execute("DELETE FROM turns WHERE conversation = ?", [conversation])
