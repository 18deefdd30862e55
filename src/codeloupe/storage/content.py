"""A file's content, read and tokenised. It depends on no path, so it can be reused."""

import hashlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from codeloupe.reading.model import Definition, Part, Passage, Reading
from codeloupe.storage import postings
from codeloupe.storage.terms import packed_id, packed_ids


class Field(StrEnum):
    """What keywords are matched against. A field has a row per passage or per file."""

    PASSAGE = "passage"
    TITLE = "title"
    DEFINES = "defines"
    FILE = "file"
    PATH = "path"

    @property
    def per_file(self) -> bool:
        return self in (Field.FILE, Field.PATH)


@dataclass(frozen=True)
class Content:
    reading: Reading
    passage_terms: bytes
    title_terms: bytes
    defines_terms: bytes
    passage_digests: bytes
    original: bytes | None = None
    """A PDF, kept for its page images."""


def short_digest(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()[:8]


def kind_term(kind: str) -> str:
    """The term under which a passage is listed when it defines a class, function and so on."""
    return f"kind:{kind}"


def tokenise(reading: Reading, original: bytes | None = None) -> Content:
    titles, bodies, defined = [], [], []
    for part in reading.parts:
        for passage, definitions in _with_definitions(part):
            titles.append(" ".join((passage.heading, *passage.names)))
            bodies.append(f"{titles[-1]}\n{part.text[passage.start : passage.end]}")
            defined.append({term for found in definitions for term in _exact_terms(found)})
    return Content(
        reading,
        postings.pack([packed_ids(body) for body in bodies]).tobytes(),
        postings.pack([packed_ids(title) for title in titles]).tobytes(),
        postings.pack([b"".join(map(packed_id, sorted(names))) for names in defined]).tobytes(),
        b"".join(map(short_digest, bodies)),
        original,
    )


def _with_definitions(part: Part) -> Iterator[tuple[Passage, list[Definition]]]:
    ordered = sorted(part.definitions, key=lambda definition: definition.start_line)
    lines = [definition.start_line for definition in ordered]
    for passage in part.passages:
        near = ordered[
            bisect_left(lines, passage.start_line) : bisect_right(lines, passage.end_line)
        ]
        yield passage, [definition for definition in near if definition.name in passage.names]


def _exact_terms(definition: Definition) -> tuple[str, ...]:
    with_owner = ".".join(definition.qualified.split(".")[-2:])
    name = definition.name
    return name, name.casefold(), with_owner.casefold(), kind_term(definition.kind)
