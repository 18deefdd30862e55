"""The results of looking into a source's history."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from codeloupe.evidence import Symbol

_SHORT_HASH = 10


class Coverage(StrEnum):
    """How much of the history could be read."""

    WHOLE = "whole"
    PARTIAL = "partial"
    """The clone is shallow, or only the latest commits were read."""
    NOT_FETCHED = "not fetched"
    """The source was added by git URL, and its history can be fetched."""
    NONE = "none"


class FileStatus(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    DELETED = "deleted"
    RENAMED = "renamed"


@dataclass(frozen=True)
class ChangedFile:
    path: str
    status: FileStatus
    old_path: str = ""


@dataclass(frozen=True, kw_only=True)
class Commit:
    hash: str
    author: str
    date: datetime
    """When it was authored, in the author's time zone."""
    subject: str
    body: str
    files: tuple[ChangedFile, ...] = ()
    """Only those that were asked about. A definition's commits have none."""

    @property
    def label(self) -> str:
        """The citation."""
        return self.hash[:_SHORT_HASH]

    @property
    def day(self) -> str:
        return self.date.date().isoformat()


class Author(NamedTuple):
    name: str
    commits: int


@dataclass(frozen=True, kw_only=True)
class History:
    """The commits that touch a source, a folder, a file or a definition, the newest first."""

    source: str
    path: str
    symbol: Symbol | None = None
    commits: tuple[Commit, ...] = ()
    authors: tuple[Author, ...] = ()
    """The busiest first."""
    coverage: Coverage
    notices: tuple[str, ...] = ()

    @property
    def subject(self) -> str:
        return self.symbol.id if self.symbol else self.path or self.source


class NameEvent(StrEnum):
    """What a commit did to a name. The first two are about code, without tests and documents."""

    INTRODUCED = "introduced"
    """It is the oldest commit that put the name in the code."""
    REMOVED = "removed"
    """The code no longer has the name, and this commit took the last of it away."""
    MORE = "added uses of"
    FEWER = "removed uses of"


@dataclass(frozen=True)
class NameChange:
    name: str
    event: NameEvent
    paths: tuple[str, ...]


@dataclass(frozen=True)
class CommitHit:
    commit: Commit
    score: float
    names: tuple[NameChange, ...] = ()
    """The query's names that it added or removed. With none, only its words match."""


@dataclass(frozen=True, kw_only=True)
class CommitSearch:
    source: str
    hits: tuple[CommitHit, ...] = ()
    coverage: Coverage
    notices: tuple[str, ...] = ()
