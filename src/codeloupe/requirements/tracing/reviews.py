"""The analyst's decisions, as they are stored."""

import sqlite3
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeVar

from pydantic import TypeAdapter

from codeloupe.requirements.tracing.fingerprints.model import Fingerprint
from codeloupe.storage.database import Database

_Stored = TypeVar("_Stored")


class Choice(StrEnum):
    CONFIRMED = "confirmed"
    REJECTED = "rejected"
    ADDED = "added"


class Finding(StrEnum):
    """A person's word on a requirement, which no trace gives."""

    MET = "met"
    PARTLY_MET = "partly met"
    NOT_MET = "not met"
    NOT_FOR_CODE = "not for code"


@dataclass(frozen=True)
class Decision:
    choice: Choice
    fingerprint: Fingerprint | None
    """None if the code was gone, or if the decision is from format 1 and its code has changed."""
    code_digest: str = ""
    """What format 1 kept in place of a fingerprint."""


@dataclass(frozen=True)
class Baseline:
    """The code on which a finding was made, by symbol id."""

    revision: str
    links: Mapping[str, Fingerprint]
    nearby: Mapping[str, str]
    """The digests of the code that the trace had found but not linked."""


@dataclass(frozen=True)
class Identity:
    """What tells a requirement from the others in its source."""

    id: str
    statement: str
    path: str = ""
    section: str = ""


@dataclass(frozen=True)
class Context:
    """Where a review's requirement was last found, and the others that resembled it there."""

    generation: str
    requirement: Identity
    lookalikes: tuple[Identity, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Review:
    """`statement` and the fingerprints are as they were when the analyst last looked."""

    id: int | None = None
    document: str
    source: str
    requirement_id: str
    own_id: str
    statement: str
    context: Context | None
    finding: Finding | None = None
    note: str = ""
    baseline: Baseline | None = None
    code_digest: str = ""
    """What format 1 kept in place of a baseline."""
    decisions: Mapping[str, Decision] = field(default_factory=dict)
    """By symbol id."""
    reviewed_at: str = ""

    @property
    def is_empty(self) -> bool:
        return not (self.finding or self.note or self.decisions)


_FINGERPRINT, _BASELINE, _CONTEXT = (
    TypeAdapter(Fingerprint),
    TypeAdapter(Baseline),
    TypeAdapter(Context),
)


class Reviews:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, document: str, source: str) -> list[Review]:
        with self._database.transaction() as connection:
            connection.execute("BEGIN")
            return _read(connection, "document = ? AND source = ?", document, source)

    def pairs_with(self, name: str) -> list[tuple[str, str]]:
        """Each document and code base with reviews, of which this source is one."""
        query = "SELECT DISTINCT document, source FROM trace_reviews WHERE ? IN (document, source)"
        with self._database.transaction() as connection:
            return [(document, source) for document, source in connection.execute(query, (name,))]

    def swap(self, old: Review | None, new: Review) -> bool:
        """Store `new`, unless another thread or process has changed `old` since it was read."""
        with self._database.transaction() as connection:
            connection.execute("BEGIN IMMEDIATE")
            if old:
                is_current = _read(connection, "id = ?", old.id) == [old]
            else:
                same = (new.document, new.source, new.statement)
                others = _read(connection, "(document, source, statement) = (?, ?, ?)", *same)
                is_current = all(other.context != new.context for other in others)
            if is_current and new.is_empty:
                connection.execute("DELETE FROM trace_reviews WHERE id = ?", (new.id,))
            elif is_current:
                _write(connection, new)
        return is_current


def wording(statement: str) -> str:
    """A requirement's words, however its lines happen to break."""
    return " ".join(statement.split())


def _read(connection: sqlite3.Connection, condition: str, *values: object) -> list[Review]:
    decisions: dict[int, dict[str, Decision]] = defaultdict(dict)
    for review, symbol, choice, fingerprint, digest in connection.execute(
        "SELECT review, symbol, choice, fingerprint, trace_links.code_digest FROM trace_links "
        f"JOIN trace_reviews ON id = review WHERE {condition} ORDER BY trace_links.rowid",
        values,
    ):
        decision = Decision(Choice(choice), _loaded(_FINGERPRINT, fingerprint), digest)
        decisions[review][symbol] = decision
    reviews = []
    for row in connection.execute(f"SELECT * FROM trace_reviews WHERE {condition}", values):
        decoded = {
            "finding": Finding(row["finding"]) if row["finding"] else None,
            "context": _loaded(_CONTEXT, row["context"]),
            "baseline": _loaded(_BASELINE, row["baseline"]),
        }
        reviews.append(Review(**{**row, **decoded}, decisions=decisions[row["id"]]))
    return reviews


def _write(connection: sqlite3.Connection, review: Review) -> None:
    row = {name: value for name, value in vars(review).items() if name != "decisions"} | {
        "finding": review.finding or "",
        "context": _dumped(_CONTEXT, review.context),
        "baseline": _dumped(_BASELINE, review.baseline),
    }
    updates = ", ".join(f"{column} = excluded.{column}" for column in row)
    (number,) = connection.execute(
        f"INSERT INTO trace_reviews ({', '.join(row)}) VALUES ({', '.join('?' * len(row))}) "
        f"ON CONFLICT DO UPDATE SET {updates} RETURNING id",
        tuple(row.values()),
    ).fetchone()
    at, slots = review.reviewed_at, ", ".join("?" * len(review.decisions))
    connection.execute(
        f"DELETE FROM trace_links WHERE review = ? AND symbol NOT IN ({slots})",
        (number, *review.decisions),
    )
    connection.executemany(
        "INSERT INTO trace_links (review, symbol, choice, code_digest, fingerprint, decided_at) "
        "VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
        "(choice, code_digest, fingerprint, decided_at) = (?3, ?4, ?5, ?6) "
        "WHERE (choice, code_digest, fingerprint) IS NOT (?3, ?4, ?5)",
        [
            (number, symbol, d.choice, d.code_digest, _dumped(_FINGERPRINT, d.fingerprint), at)
            for symbol, d in review.decisions.items()
        ],
    )


def _loaded(adapter: TypeAdapter[_Stored], text: str | None) -> _Stored | None:
    return adapter.validate_json(text) if text else None


def _dumped(adapter: TypeAdapter[_Stored], value: _Stored | None) -> str | None:
    return adapter.dump_json(value).decode() if value else None
