"""The rows of `trace_reviews` and `trace_links`: an analyst's reviews of requirements."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from codeloupe.storage.database import Database


class LinkRow(NamedTuple):
    choice: str
    code_digest: str
    fingerprint: str | None
    """JSON."""


@dataclass(frozen=True, kw_only=True)
class ReviewRow:
    """`context` and `baseline` are JSON, and `links` is by symbol id."""

    id: int | None
    document: str
    source: str
    requirement_id: str
    own_id: str
    statement: str
    context: str | None
    finding: str
    note: str
    baseline: str | None
    code_digest: str
    reviewed_at: str
    links: Mapping[str, LinkRow]


class ReviewTransaction:
    """Reads and writes that no other thread or process can come between."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def with_id(self, review_id: int | None) -> list[ReviewRow]:
        return _select(self._connection, "id = ?", review_id)

    def with_statement(self, document: str, source: str, statement: str) -> list[ReviewRow]:
        condition = "(document, source, statement) = (?, ?, ?)"
        return _select(self._connection, condition, document, source, statement)

    def delete(self, review_id: int | None) -> None:
        self._connection.execute("DELETE FROM trace_reviews WHERE id = ?", (review_id,))

    def save(self, review: ReviewRow) -> None:
        """Insert or update a review. A link that is unchanged keeps the time of its decision."""
        row = {name: value for name, value in vars(review).items() if name != "links"}
        updates = ", ".join(f"{column} = excluded.{column}" for column in row)
        (review_id,) = self._connection.execute(
            f"INSERT INTO trace_reviews ({', '.join(row)}) VALUES ({', '.join('?' * len(row))}) "
            f"ON CONFLICT DO UPDATE SET {updates} RETURNING id",
            tuple(row.values()),
        ).fetchone()
        slots = ", ".join("?" * len(review.links))
        self._connection.execute(
            f"DELETE FROM trace_links WHERE review = ? AND symbol NOT IN ({slots})",
            (review_id, *review.links),
        )
        self._connection.executemany(
            "INSERT INTO trace_links "
            "(review, symbol, choice, code_digest, fingerprint, decided_at) "
            "VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
            "(choice, code_digest, fingerprint, decided_at) = (?3, ?4, ?5, ?6) "
            "WHERE (choice, code_digest, fingerprint) IS NOT (?3, ?4, ?5)",
            [(review_id, name, *link, review.reviewed_at) for name, link in review.links.items()],
        )


class ReviewTable:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, document: str, source: str) -> list[ReviewRow]:
        with self._database.transaction() as connection:
            connection.execute("BEGIN")
            return _select(connection, "document = ? AND source = ?", document, source)

    def pairs_with(self, name: str) -> list[tuple[str, str]]:
        """Each document and code base with reviews, of which this source is one."""
        query = "SELECT DISTINCT document, source FROM trace_reviews WHERE ? IN (document, source)"
        with self._database.transaction() as connection:
            return [(document, source) for document, source in connection.execute(query, (name,))]

    @contextmanager
    def locked(self) -> Iterator[ReviewTransaction]:
        with self._database.transaction() as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield ReviewTransaction(connection)


def _select(connection: sqlite3.Connection, condition: str, *values: object) -> list[ReviewRow]:
    links: dict[int, dict[str, LinkRow]] = defaultdict(dict)
    for review, symbol, *link in connection.execute(
        "SELECT review, symbol, choice, trace_links.code_digest, fingerprint FROM trace_links "
        f"JOIN trace_reviews ON id = review WHERE {condition} ORDER BY trace_links.rowid",
        values,
    ):
        links[review][symbol] = LinkRow(*link)
    rows = connection.execute(f"SELECT * FROM trace_reviews WHERE {condition}", values)
    return [ReviewRow(**row, links=links[row["id"]]) for row in rows]
