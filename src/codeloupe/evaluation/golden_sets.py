"""The golden sets that have a name: those that ship, and those that the user saved."""

import os
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from pydantic import TypeAdapter

from codeloupe.errors import CodeloupeError, NotFoundError
from codeloupe.evaluation import files
from codeloupe.evaluation.model import GoldenSet, Question
from codeloupe.storage.evaluations import GoldenSetTable, QuestionRow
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
        self._table = GoldenSetTable(resources.store.database)

    def saved(self) -> list[str]:
        """The most recently changed first."""
        return self._table.names()

    def get(self, golden: str | os.PathLike[str]) -> GoldenSet:
        """The set of that name, or else the file."""
        settings, saved = self._resources.settings(), self.saved()
        if isinstance(golden, str) and golden in SHIPPED:
            parts = [files.read_file(_FOLDER / f"{n}.jsonl", settings) for n in SHIPPED[golden]]
            return GoldenSet(golden, tuple(q for part in parts for q in part.questions))
        if isinstance(golden, str) and golden in saved:
            questions = map(_QUESTION.validate_json, self._table.questions(golden))
            return GoldenSet(golden, tuple(questions))
        if not os.path.exists(path := os.path.expanduser(golden)):  # noqa: PTH110, PTH111
            raise NotFoundError(
                f"There is no golden set or file named {os.fspath(golden)!r}. Give a CSV or JSON "
                f"Lines file, or one of: {', '.join([*saved, *SHIPPED])}."
            )
        return files.read_file(Path(path), settings)

    def add(self, name: str, questions: Iterable[Question], quoting: Collection[str] = ()) -> str:
        """Add or update questions, which are erased with any source in `quoting`."""
        name = _valid_name(name)
        self._table.add(name, map(_row, questions), quoting)
        return name

    def create(self, name: str, questions: Iterable[Question], quoting: Collection[str]) -> str:
        return self.add(self.check_new_name(name), questions, quoting)

    def check_new_name(self, name: str) -> str:
        """The name as it would be stored. Raises if it is invalid or taken."""
        if (name := _valid_name(name)) in self.saved():
            raise CodeloupeError(f"A set named {name!r} exists. Choose another name, or delete it.")
        return name

    def rewrite(self, name: str, questions: Sequence[Question]) -> None:
        """Make these the set's only questions."""
        self._table.replace(_valid_name(name), [_row(question) for question in questions])

    def delete(self, name: str) -> None:
        self.rewrite(name, ())

    def quoted_by(self, name: str) -> set[str]:
        """The sources that a saved set's questions quote."""
        return self._table.quoted_sources(name)


def _valid_name(name: str) -> str:
    name = " ".join(valid_text(name).split())
    if name in SHIPPED:
        raise CodeloupeError(f"The set {name!r} ships with Codeloupe. Choose another name.")
    if not 0 < len(name) <= _LONGEST_NAME or name.lower().endswith(files.SUFFIXES):
        raise CodeloupeError(
            f"Give the set a name of up to {_LONGEST_NAME} characters, with no file extension."
        )
    return name


def _row(question: Question) -> QuestionRow:
    return QuestionRow(question.key, _QUESTION.dump_json(question).decode())
