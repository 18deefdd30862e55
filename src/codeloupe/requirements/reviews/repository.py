"""Loads and saves reviews, converting between their typed form and the stored rows."""

from typing import Any, TypeVar

from pydantic import TypeAdapter

from codeloupe.requirements.reviews.fingerprints.model import Fingerprint
from codeloupe.requirements.reviews.model import (
    Baseline,
    Choice,
    Context,
    Decision,
    Finding,
    Review,
)
from codeloupe.storage.database import Database
from codeloupe.storage.reviews import LinkRow, ReviewRow, ReviewTable

_Stored = TypeVar("_Stored")

_FINGERPRINT = TypeAdapter(Fingerprint)
_BASELINE = TypeAdapter(Baseline)
_CONTEXT = TypeAdapter(Context)


class ReviewRepository:
    def __init__(self, database: Database) -> None:
        self._table = ReviewTable(database)

    def of(self, document: str, source: str) -> list[Review]:
        return list(map(_from_row, self._table.of(document, source)))

    def pairs_with(self, name: str) -> list[tuple[str, str]]:
        """Each document and code base with reviews, of which this source is one."""
        return self._table.pairs_with(name)

    def swap(self, old: Review | None, new: Review) -> bool:
        """Store `new`, unless another thread or process has changed `old` since it was read."""
        with self._table.locked() as rows:
            if old:
                is_current = list(map(_from_row, rows.with_id(old.id))) == [old]
            else:
                others = rows.with_statement(new.document, new.source, new.statement)
                is_current = all(_from_row(other).context != new.context for other in others)
            if is_current and new.is_empty:
                rows.delete(new.id)
            elif is_current:
                rows.save(_to_row(new))
        return is_current


def _from_row(row: ReviewRow) -> Review:
    fields: dict[str, Any] = vars(row) | {
        "finding": Finding(row.finding) if row.finding else None,
        "context": _loaded(_CONTEXT, row.context),
        "baseline": _loaded(_BASELINE, row.baseline),
    }
    decisions = {
        symbol: Decision(Choice(choice), _loaded(_FINGERPRINT, fingerprint), code_digest)
        for symbol, (choice, code_digest, fingerprint) in fields.pop("links").items()
    }
    return Review(**fields, decisions=decisions)


def _to_row(review: Review) -> ReviewRow:
    fields: dict[str, Any] = vars(review) | {
        "finding": review.finding or "",
        "context": _dumped(_CONTEXT, review.context),
        "baseline": _dumped(_BASELINE, review.baseline),
    }
    links = {
        symbol: LinkRow(one.choice, one.code_digest, _dumped(_FINGERPRINT, one.fingerprint))
        for symbol, one in fields.pop("decisions").items()
    }
    return ReviewRow(**fields, links=links)


def _loaded(adapter: TypeAdapter[_Stored], text: str | None) -> _Stored | None:
    return adapter.validate_json(text) if text else None


def _dumped(adapter: TypeAdapter[_Stored], value: _Stored | None) -> str | None:
    return adapter.dump_json(value).decode() if value else None
