"""Building a generation: a copy of the previous one, patched with what changed."""

import json
import os
import shutil
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from codeloupe.errors import LimitError
from codeloupe.storage import checksums, postings
from codeloupe.storage.content import Content, Field, short_digest
from codeloupe.storage.generation import DATABASE, KEYS, Generation, original_file
from codeloupe.storage.home import flush
from codeloupe.storage.keywords import Counts, write_keywords
from codeloupe.storage.manifest import Entry
from codeloupe.storage.terms import packed_ids

# Rows hang on content, not on a path: a renamed or repeated file is parsed and stored once.
_SCHEMA = """
CREATE TABLE rules (fingerprint TEXT);
CREATE TABLE entries (path TEXT PRIMARY KEY, stamp TEXT, content TEXT, reason TEXT, overridable);
CREATE TABLE contents (
    id INTEGER PRIMARY KEY, key TEXT UNIQUE, passages INTEGER, symbols INTEGER, problems TEXT
);
CREATE TABLE terms (content INTEGER PRIMARY KEY, digests, title, defines, passage);
CREATE TABLE parts (content INTEGER, page INTEGER, page_label TEXT, text TEXT);
CREATE UNIQUE INDEX parts_by_page ON parts (content, page);
CREATE TABLE passages (
    content INTEGER, ordinal INTEGER, page INTEGER, start INTEGER, stop INTEGER,
    start_line INTEGER, end_line INTEGER, heading TEXT, names TEXT,
    PRIMARY KEY (content, ordinal)
) WITHOUT ROWID;
CREATE TABLE definitions (
    content INTEGER, page INTEGER, name TEXT, qualified TEXT, kind TEXT,
    start_line INTEGER, end_line INTEGER, signature TEXT, doc TEXT
);
CREATE INDEX definitions_by_content ON definitions (content);
"""


class GenerationWriter:
    def __init__(self, folder: Path, previous: Generation | None) -> None:
        self._folder = folder
        self._previous = previous
        folder.mkdir(parents=True)
        if previous:
            shutil.copyfile(previous.folder / DATABASE, folder / DATABASE)
        self._connection = sqlite3.connect(folder / DATABASE)
        # An unfinished build is thrown away whole, so it needs no journal.
        self._connection.executescript(
            "PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
            "PRAGMA secure_delete = ON;" + ("" if previous else _SCHEMA)
        )

    def close(self) -> None:
        self._connection.close()

    def add(self, key: str, content: Content) -> None:
        parts = content.reading.parts
        passages = [(part.page or 0, passage) for part in parts for passage in part.passages]
        definitions = [(part.page or 0, *found) for part in parts for found in part.definitions]
        execute, execute_many = self._connection.execute, self._connection.executemany
        row = execute(
            "INSERT INTO contents VALUES (NULL, ?, ?, ?, ?)",
            (key, len(passages), len(definitions), json.dumps(content.reading.problems)),
        ).lastrowid
        terms = (content.title_terms, content.defines_terms, content.passage_terms)
        execute("INSERT INTO terms VALUES (?, ?, ?, ?, ?)", (row, content.passage_digests, *terms))
        execute_many(
            "INSERT INTO parts VALUES (?, ?, ?, ?)",
            ((row, part.page or 0, part.page_label, part.text) for part in parts),
        )
        execute_many(
            "INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (row, ordinal, page, *passage[:-1], "\n".join(passage.names))
                for ordinal, (page, passage) in enumerate(passages)
            ),
        )
        execute_many(
            "INSERT INTO definitions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            ((row, *definition) for definition in definitions),
        )
        if content.original:
            original_file(self._folder, key).write_bytes(content.original)

    def replace(self, key: str, content: Content) -> None:
        self._drop("key = ?", key)
        self.add(key, content)

    def finish(self, entries: Sequence[Entry], rules: str) -> None:
        """Record the manifest, drop what it no longer names, and index the keywords."""
        execute = self._connection.execute
        execute("DELETE FROM rules")
        execute("INSERT INTO rules VALUES (?)", (rules,))
        execute("DELETE FROM entries")
        self._connection.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", entries)
        self._drop("key NOT IN (SELECT content FROM entries)")
        self._connection.commit()
        self._carry_originals(entries)
        self._index()
        self.close()
        checksums.seal(self._folder)
        flush(self._folder)

    def _drop(self, condition: str, *values: str) -> None:
        query = f"DELETE FROM contents WHERE {condition} RETURNING id"
        dropped = self._connection.execute(query, values).fetchall()
        for table in ("terms", "parts", "passages", "definitions"):
            self._connection.executemany(f"DELETE FROM {table} WHERE content = ?", dropped)

    def _carry_originals(self, entries: Sequence[Entry]) -> None:
        if not self._previous:
            return
        wanted = {entry.digest for entry in entries}
        for old in self._previous.folder.glob("*.pdf"):
            new = self._folder / old.name
            if old.stem in wanted and not new.exists():
                with suppress(OSError):  # not every file system has hard links
                    os.link(old, new)
                if not new.exists():
                    shutil.copyfile(old, new)

    def _index(self) -> None:
        paths, sizes = self._column("path"), self._column("passages")
        first_rows = np.cumsum([0, *sizes]).tolist()
        rows = first_rows.pop()
        if rows > postings.MAX_ROWS:
            raise LimitError(
                f"The source has {rows:,} passages, and the limit is {postings.MAX_ROWS:,}. "
                "Ingest its folders as separate sources."
            )
        file_of_row = np.repeat(np.arange(len(paths), dtype=np.int32), sizes)
        for field in (Field.TITLE, Field.DEFINES, Field.PASSAGE):
            counts = Counts.of(postings.join(self._column(field), first_rows))
            write_keywords(self._folder / field, counts, rows)
        write_keywords(self._folder / Field.FILE, counts.grouped(file_of_row), len(paths))
        path_terms = postings.pack([packed_ids(path) for path in paths])
        write_keywords(self._folder / Field.PATH, Counts.of(path_terms), len(paths))

        # What is embedded depends on a passage's text and path, but not on its position.
        of_text = np.frombuffer(b"".join(self._column("digests")), dtype=np.uint64)
        of_path = np.frombuffer(b"".join(map(short_digest, paths)), dtype=np.uint64)
        np.save(self._folder / KEYS, of_text ^ of_path[file_of_row])

    def _column(self, name: str) -> list[Any]:
        """One value for each indexed file, in the order that numbers the passages."""
        query = f"""
            SELECT {name} FROM entries
            CROSS JOIN contents ON contents.key = entries.content
            CROSS JOIN terms ON terms.content = contents.id ORDER BY path"""
        return [value for (value,) in self._connection.execute(query)]
