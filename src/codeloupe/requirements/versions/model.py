"""A version of a document, and how the requirements of two versions differ."""

import re
from dataclasses import dataclass
from datetime import datetime
from difflib import SequenceMatcher
from enum import StrEnum
from typing import NamedTuple

from codeloupe.ingestion.uploads import Replaced
from codeloupe.requirements.model import Requirement

_TOKEN = re.compile(r"\w+(?:[.,]\d+)*|[<>≤≥=%$€£]")


@dataclass(frozen=True)
class Version:
    path: str
    """A document, or an uploaded archive of documents."""
    saved_at: datetime | None = None
    replaced: Replaced | None = None
    """Set if it is no longer in the index."""

    def __str__(self) -> str:
        return f"{self.path}@{self.replaced.folder.name}" if self.replaced else self.path


class Edit(StrEnum):
    KEPT = "kept"
    REMOVED = "removed"
    ADDED = "added"


class Run(NamedTuple):
    """A stretch of words in a word-by-word diff."""

    edit: Edit
    text: str


@dataclass(frozen=True)
class Change:
    old: Requirement
    new: Requirement

    @property
    def runs(self) -> tuple[Run, ...]:
        """The new wording, with what was taken out and put in."""
        old, new = self.old.statement.split(), self.new.statement.split()
        runs = []
        for tag, *edges in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            before, after = " ".join(old[edges[0] : edges[1]]), " ".join(new[edges[2] : edges[3]])
            kept = [Run(Edit.KEPT, after)]
            runs += kept if tag == "equal" else [Run(Edit.REMOVED, before), Run(Edit.ADDED, after)]
        return tuple(run for run in runs if run.text)

    @property
    def notes(self) -> tuple[str, ...]:
        """The changes that matter most, which are easy to overlook."""
        old, new = self.old, self.new
        notes = {
            f"{old.level} → {new.level}": old.level is not new.level,
            "a figure changed": _figures(old) != _figures(new),
            f"was {old.name}": bool(old.own_id) and old.own_id != new.own_id,
        }
        return tuple(note for note, holds in notes.items() if holds)


@dataclass(frozen=True)
class Comparison:
    added: tuple[Requirement, ...]
    removed: tuple[Requirement, ...]
    changed: tuple[Change, ...]
    unchanged: int
    """Moved, renumbered and rewrapped requirements count as unchanged."""

    @property
    def earlier_count(self) -> int:
        return len(self.removed) + len(self.changed) + self.unchanged

    @property
    def later_count(self) -> int:
        return len(self.added) + len(self.changed) + self.unchanged


def compared_tokens(requirement: Requirement) -> tuple[str, ...]:
    """Its words, numbers and signs, without a last "and", which moves when a list grows."""
    tokens = _TOKEN.findall(requirement.statement.casefold())
    return tuple(tokens[:-1] if tokens[-1:] == ["and"] else tokens)


def _figures(requirement: Requirement) -> list[str]:
    return [token for token in compared_tokens(requirement) if token[0].isdigit()]
