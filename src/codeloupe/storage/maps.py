"""What a language model wrote about each layer of a map, as JSON text."""

import json
from typing import NamedTuple

from codeloupe.storage.database import Database


class LayerKey(NamedTuple):
    source: str
    generation: str
    writer: str
    """Identifies the model and its prompts."""
    breadcrumbs: tuple[str, ...]


def read_annotations(database: Database, key: LayerKey) -> str | None:
    with database.transaction() as connection:
        row = connection.execute(
            "SELECT words FROM map_words "
            "WHERE source = ? AND generation = ? AND writer = ? AND layer = ?",
            _columns(key),
        ).fetchone()
    return row[0] if row else None


def write_annotations(database: Database, key: LayerKey, text: str) -> None:
    """Store them unless the source was removed or updated meanwhile. Older generations' go."""
    with database.transaction() as connection:
        connection.execute(
            "INSERT OR REPLACE INTO map_words SELECT name, generation, ?3, ?4, ?5 "
            "FROM sources WHERE name = ?1 AND generation = ?2",
            (*_columns(key), text),
        )
        connection.execute(
            "DELETE FROM map_words WHERE source = ?1 "
            "AND generation != (SELECT generation FROM sources WHERE name = ?1)",
            (key.source,),
        )


def _columns(key: LayerKey) -> tuple[str, ...]:
    return key.source, key.generation, key.writer, json.dumps(key.breadcrumbs)
