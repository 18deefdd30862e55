"""The analyst's decisions, and finding their requirements again after a document changes."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from difflib import SequenceMatcher
from enum import StrEnum

from codeloupe.requirements.model import Requirement
from codeloupe.storage.database import Database
from codeloupe.wording import valid_text

_REWORDED = 0.6  # the share of words in common above which two texts are one requirement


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
    code_digest: str


@dataclass(frozen=True, kw_only=True)
class Review:
    """`statement` and the digests are as they were when the analyst last looked."""

    id: int | None = None
    requirement_id: str
    own_id: str
    statement: str
    finding: Finding | None = None
    note: str = ""
    code_digest: str
    decisions: Mapping[str, Decision]
    """By symbol id."""

    @property
    def is_empty(self) -> bool:
        return not (self.finding or self.note or self.decisions)


class Reviews:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, document: str, source: str) -> list[Review]:
        pair = "WHERE document = ? AND source = ?"
        decisions: dict[int, dict[str, Decision]] = defaultdict(dict)
        with self._database.transaction() as connection:
            for review, symbol, choice, digest in connection.execute(
                "SELECT review, symbol, choice, trace_links.code_digest FROM trace_links "
                f"JOIN trace_reviews ON id = review {pair} ORDER BY trace_links.rowid",
                (document, source),
            ):
                decisions[review][symbol] = Decision(Choice(choice), digest)
            rows = connection.execute(f"SELECT * FROM trace_reviews {pair}", (document, source))
            return [_review(row, decisions[row["id"]]) for row in rows]

    def save(self, document: str, source: str, review: Review) -> None:
        if review.is_empty:
            return self.forget(review)
        now = datetime.now(UTC).isoformat()
        about = (review.requirement_id, review.own_id, review.statement)
        said = (review.finding or "", valid_text(review.note), review.code_digest, now)
        with self._database.transaction() as connection:
            (number,) = connection.execute(
                "INSERT INTO trace_reviews VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL) "
                "ON CONFLICT DO UPDATE SET (requirement_id, own_id, statement, finding, note, "
                "code_digest, reviewed_at) = (?4, ?5, ?6, ?7, ?8, ?9, ?10) RETURNING id",
                (review.id, document, source, *about, *said),
            ).fetchone()
            slots = ", ".join("?" * len(review.decisions))
            connection.execute(
                f"DELETE FROM trace_links WHERE review = ? AND symbol NOT IN ({slots})",
                (number, *review.decisions),
            )
            connection.executemany(
                "INSERT INTO trace_links VALUES (?, ?, ?, ?, ?, NULL) ON CONFLICT DO UPDATE SET "
                "(choice, code_digest, decided_at) = (?3, ?4, ?5) "
                "WHERE (choice, code_digest) != (?3, ?4)",
                [(number, s, d.choice, d.code_digest, now) for s, d in review.decisions.items()],
            )
        return None

    def forget(self, review: Review) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM trace_reviews WHERE id = ?", (review.id,))


def paired(
    reviews: Sequence[Review], requirements: Sequence[Requirement]
) -> tuple[dict[str, Review], list[Review]]:
    """Each review by the id that its requirement has now, and those whose requirement is gone."""
    keys: tuple[Callable[[str, str, str], object], ...] = (
        lambda id, own_id, words: (id, words),
        lambda id, own_id, words: words,
        lambda id, own_id, words: own_id or object(),
    )
    found: dict[str, Review] = {}
    left = list(reviews)
    for key in keys:
        free = [r for r in reversed(requirements) if r.id not in found]
        ids = {key(r.id, r.own_id, wording(r.statement)): r.id for r in free}
        waiting, left = left, []
        for review in waiting:
            if now := ids.pop(key(review.requirement_id, review.own_id, review.statement), None):
                found[now] = review
            else:
                left.append(review)
    gone = []
    for review in left:
        free = [r for r in requirements if r.id not in found and not (r.own_id and review.own_id)]
        likeness, now = max(((_likeness(review, r), r.id) for r in free), default=(0, ""))
        if likeness >= _REWORDED:
            found[now] = review
        else:
            gone.append(review)
    return found, gone


def wording(statement: str) -> str:
    """A requirement's words, however its lines happen to break."""
    return " ".join(statement.split())


def _likeness(review: Review, requirement: Requirement) -> float:
    matcher = SequenceMatcher(None, review.statement.split(), requirement.statement.split(), False)
    return matcher.ratio() if matcher.quick_ratio() >= _REWORDED else 0


def _review(row: sqlite3.Row, decisions: Mapping[str, Decision]) -> Review:
    fields = ("id", "requirement_id", "own_id", "statement", "note", "code_digest")
    finding = Finding(row["finding"]) if row["finding"] else None
    return Review(**{name: row[name] for name in fields}, finding=finding, decisions=decisions)
