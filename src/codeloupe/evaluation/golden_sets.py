"""The golden sets that have a name: those that ship, and those that the user saved."""

import os
import sqlite3
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from pydantic import TypeAdapter

from codeloupe.errors import CodeloupeError, NotFoundError
from codeloupe.evaluation import files
from codeloupe.evaluation.model import GoldenSet, Question
from codeloupe.text.wording import valid_text
from codeloupe.tools.resources import Resources

_FOLDER = Path(__file__).with_name("sets")
_SAMPLES = ("parcel-service", "parcel-spec", "rfp", "case-studies")
SHIPPED = {"samples": _SAMPLES, **{name: (name,) for name in (*_SAMPLES, "flask", "requests")}}
"""Each shipped set, with the files that it is made of."""

_LONGEST_NAME = 100
_QUESTION = TypeAdapter(Question)


class GoldenSets:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._database = resources.store.database

    def saved(self) -> list[str]:
        """The most recently changed first."""
        query = "SELECT golden FROM golden_questions GROUP BY golden ORDER BY max(id) DESC"
        return [name for (name,) in self._database.rows(query)]

    def get(self, golden: str | os.PathLike[str]) -> GoldenSet:
        """The set of that name, or else the file."""
        settings, saved = self._resources.settings(), self.saved()
        if isinstance(golden, str) and golden in SHIPPED:
            parts = [files.read_file(_FOLDER / f"{n}.jsonl", settings) for n in SHIPPED[golden]]
            return GoldenSet(golden, tuple(q for part in parts for q in part.questions))
        if isinstance(golden, str) and golden in saved:
            query = "SELECT question FROM golden_questions WHERE golden = ? ORDER BY id"
            with self._database.transaction() as connection:
                rows = connection.execute(query, [golden]).fetchall()
            return GoldenSet(golden, tuple(_QUESTION.validate_json(row[0]) for row in rows))
        if not os.path.exists(path := os.path.expanduser(golden)):  # noqa: PTH110, PTH111
            raise NotFoundError(
                f"There is no golden set or file named {os.fspath(golden)!r}. Give a CSV or JSON "
                f"Lines file, or one of: {', '.join([*saved, *SHIPPED])}."
            )
        return files.read_file(Path(path), settings)

    def add(self, name: str, questions: Iterable[Question], quoting: Collection[str] = ()) -> str:
        """Add or update questions, which are erased with any source in `quoting`."""
        name = _checked(name)
        with self._database.transaction() as connection:
            _write(connection, name, questions, quoting)
        return name

    def create(self, name: str, questions: Iterable[Question], quoting: Collection[str]) -> str:
        return self.add(self.unused(name), questions, quoting)

    def unused(self, name: str) -> str:
        if (name := _checked(name)) in self.saved():
            raise CodeloupeError(f"A set named {name!r} exists. Choose another name, or delete it.")
        return name

    def rewrite(self, name: str, questions: Sequence[Question]) -> None:
        """Make these the set's questions. A reworded one may quote any that it replaces."""
        name, kept = _checked(name), {question.key for question in questions}
        query = """
            SELECT key, source FROM golden_questions LEFT JOIN golden_sources ON id = question_id
            WHERE golden = ?"""
        with self._database.transaction() as connection:
            connection.execute("BEGIN IMMEDIATE")
            before = connection.execute(query, [name]).fetchall()
            known = {key for key, _ in before}
            connection.execute("DELETE FROM golden_questions WHERE golden = ?", [name])
            for question in questions:
                heir_to = {question.key} if question.key in known else known - kept
                quoting = {source for key, source in before if source and key in heir_to}
                _write(connection, name, [question], quoting)

    def delete(self, name: str) -> None:
        self.rewrite(name, ())

    def quoted_by(self, name: str) -> set[str]:
        return {source for golden, source in self._quotations() if golden == name}

    def _quotations(self) -> list[sqlite3.Row]:
        return self._database.rows(
            "SELECT golden, source FROM golden_questions JOIN golden_sources ON id = question_id"
        )


def _checked(name: str) -> str:
    name = " ".join(valid_text(name).split())
    if name in SHIPPED:
        raise CodeloupeError(f"The set {name!r} ships with Codeloupe. Choose another name.")
    if not 0 < len(name) <= _LONGEST_NAME or name.lower().endswith(files.SUFFIXES):
        raise CodeloupeError(
            f"Give the set a name of up to {_LONGEST_NAME} characters, with no file extension."
        )
    return name


def _write(
    connection: sqlite3.Connection,
    name: str,
    questions: Iterable[Question],
    quoting: Collection[str],
) -> None:
    for question in questions:
        key = (name, question.key)
        connection.execute("DELETE FROM golden_questions WHERE golden = ? AND key = ?", key)
        row = connection.execute(
            "INSERT INTO golden_questions VALUES (NULL, ?, ?, ?)",
            (*key, _QUESTION.dump_json(question).decode()),
        ).lastrowid
        try:
            connection.executemany(
                "INSERT INTO golden_sources VALUES (?, ?)", [(row, s) for s in set(quoting)]
            )
        except sqlite3.IntegrityError:
            raise NotFoundError("The source was removed, so nothing was saved.") from None
