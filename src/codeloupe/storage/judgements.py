"""The rows of `trace_judgements`: a language model's judgements of requirements, as JSON."""

import json
from collections.abc import Sequence, Set

from codeloupe.storage.database import Database


def read_judgements(database: Database, keys: Sequence[str]) -> dict[str, str]:
    """The judgements that are stored under any of these keys."""
    query = (
        "SELECT key, judgement FROM trace_judgements WHERE key IN (SELECT value FROM json_each(?))"
    )
    with database.transaction() as connection:
        return dict(connection.execute(query, (json.dumps(keys),)).fetchall())


def save_judgement(database: Database, key: str, judgement: str, sources: Set[str]) -> None:
    """It is deleted with any of the `sources` that it quotes, and not saved if one is gone."""
    with database.transaction() as connection:
        connection.execute("BEGIN IMMEDIATE")
        if sources <= {name for (name,) in connection.execute("SELECT name FROM sources")}:
            connection.execute(
                "INSERT INTO trace_judgements VALUES (?, ?) "
                "ON CONFLICT DO UPDATE SET judgement = excluded.judgement",
                (key, judgement),
            )
            connection.executemany(
                "INSERT OR IGNORE INTO judged_sources VALUES (?, ?)",
                [(key, source) for source in sources],
            )
