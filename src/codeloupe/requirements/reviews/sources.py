"""Which sources to offer as the document and as the code, the likeliest first."""

from collections.abc import Sequence

from codeloupe.requirements.tracing.code_index import CodeIndex
from codeloupe.search.corpus import Member
from codeloupe.storage.catalog import SourceKind, SourceRecord
from codeloupe.storage.store import Store
from codeloupe.text.tokens import terms


def code_bases(store: Store) -> list[str]:
    with_code = [
        record
        for record in _indexed(store)
        if record.symbols or CodeIndex.of(Member(store.generation(record), None, False)).rows.any()
    ]
    return [record.name for record in sorted(with_code, key=_is_sample)]


def documents(store: Store, code: Sequence[str]) -> list[str]:
    """A code base may hold its own specification. A document named like one describes it."""
    named = set(terms(" ".join(code)))

    def order(record: SourceRecord) -> tuple[bool, ...]:
        return record.name in code, _is_sample(record), named.isdisjoint(terms(record.name))

    return [record.name for record in sorted(_indexed(store), key=order)]


def _indexed(store: Store) -> list[SourceRecord]:
    return [record for record in store.catalog.all() if record.generation]


def _is_sample(record: SourceRecord) -> bool:
    return record.kind is SourceKind.SAMPLE
