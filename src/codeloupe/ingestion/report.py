"""What ingestion tells its caller."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from codeloupe.storage.catalog import SourceKind
from codeloupe.storage.generation import Generation
from codeloupe.storage.manifest import Skipped


class Stage(StrEnum):
    QUEUED = "waiting for its turn"
    WAITING = "waiting for another update of this source"
    CLONING = "cloning"
    SCANNING = "listing files"
    READING = "reading files"
    INDEXING = "indexing keywords"
    LINKING = "resolving calls"
    INVENTORY = "listing endpoints, tables and settings"
    LOADING_MODEL = "loading a model"
    EMBEDDING = "embedding passages"
    EVALUATING = "asking the questions"


@dataclass(frozen=True)
class Progress:
    stage: Stage
    done: int = 0
    total: int = 0


OnProgress = Callable[[Progress], object]


@dataclass(frozen=True)
class Duplicate:
    """A file with the same bytes as an earlier one. Both can be read; search shows one."""

    path: str
    same_as: str


@dataclass(frozen=True, kw_only=True)
class IngestReport:
    source: str
    indexed: tuple[str, ...]
    """The paths that are new or changed."""
    unchanged: tuple[str, ...]
    removed: tuple[str, ...]
    duplicates: tuple[Duplicate, ...]
    skipped: tuple[Skipped, ...]
    notices: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        counts = {
            "indexed": self.indexed,
            "unchanged": self.unchanged,
            "removed": self.removed,
            "duplicated": self.duplicates,
            "skipped": self.skipped,
        }
        return ", ".join(f"{len(paths):,} {name}" for name, paths in counts.items())


@dataclass(frozen=True, kw_only=True)
class IngestStatus:
    """A background ingest. Once it has ended, it has either a report or an error."""

    job_id: str
    source: str
    is_running: bool
    progress: Progress
    files_parsed: int
    report: IngestReport | None
    error: str


class SourceState(StrEnum):
    PENDING = "pending"
    """Uploaded, and never ingested."""
    EMPTY = "empty"
    SEARCHABLE = "searchable"
    """Keywords and symbols work. Vectors are missing or not complete."""
    READY = "ready"


@dataclass(frozen=True, kw_only=True)
class Source:
    name: str
    kind: SourceKind
    origin: str
    revision: str
    state: SourceState
    files: int
    passages: int
    symbols: int
    indexed_at: datetime | None


def duplicates(generation: Generation) -> tuple[Duplicate, ...]:
    files = generation.files
    return tuple(
        Duplicate(files[number].path, files[first].path)
        for first, *others in generation.files_by_digest.values()
        for number in others
    )
