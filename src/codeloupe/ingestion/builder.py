"""Building the next generation of a source beside the current one."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from functools import cached_property, partial
from pathlib import Path

from codeloupe.ingestion.comparison import Comparison
from codeloupe.ingestion.parsing import Outcome, parse_batch, without_parser
from codeloupe.ingestion.report import OnProgress, Progress, Stage
from codeloupe.ingestion.scan import Candidate
from codeloupe.ingestion.tasks import Task
from codeloupe.ingestion.workers import WorkerPool
from codeloupe.jobs import check_cancelled
from codeloupe.reading.filetypes import Category, file_type
from codeloupe.reading.model import ReadOptions
from codeloupe.storage.generation import Generation, original_file
from codeloupe.storage.generation_writer import GenerationWriter
from codeloupe.storage.manifest import Entry, Skipped

_FILES_PER_REPORT = 20


class Builder:
    """One build. The previous generation is the cache: only unseen content is parsed."""

    def __init__(
        self,
        folder: Path,
        previous: Generation | None,
        comparison: Comparison,
        progress: OnProgress,
    ) -> None:
        self._folder = folder
        self._previous = previous
        self._base = previous if previous and previous.is_current else None
        self._comparison = comparison
        self._progress = progress
        self._cleanup = ExitStack()
        self._entries: list[Entry] = []
        self._parsing = 0
        reusable = [
            entry for entry in comparison.before.values() if self._base and _reusable(entry)
        ]
        self._failures = {entry.content: entry.reason for entry in reusable if entry.reason}
        self._retried = self._base.past_a_limit() if self._base else set()
        self._seen = {entry.content for entry in reusable} - self._retried
        self._has_mended = False

    def build(
        self, found: Sequence[Candidate | Skipped], pool: WorkerPool, options: ReadOptions
    ) -> bool:
        """Write the generation, and return False in its place if nothing changed."""
        with self._cleanup:
            work = partial(parse_batch, options)
            for task, outcome in pool.map(work, self._tasks(found), without_parser):
                self._keep(task.key, outcome)
                self._parsing -= 1
                if task.is_document or self._parsing % _FILES_PER_REPORT == 0:
                    self._report(len(found))
            pool.close()
            entries = [
                entry._replace(reason=self._failures.get(entry.content, ""))
                if entry.content
                else entry
                for entry in self._entries
            ]
            if self._comparison.same_outcome(entries) and not self._has_mended:
                return False
            self._progress(Progress(Stage.INDEXING))
            self._writer.finish(entries, self._comparison.rules)
            return True

    def _keep(self, key: str, outcome: Outcome) -> None:
        if isinstance(outcome, str):
            self._failures[key] = outcome
        elif key not in self._retried:
            self._writer.add(key, outcome)
        elif not outcome.reading.problems:
            self._writer.replace(key, outcome)
            self._has_mended = True

    @cached_property
    def _writer(self) -> GenerationWriter:
        return self._cleanup.enter_context(closing(GenerationWriter(self._folder, self._base)))

    def _tasks(self, found: Sequence[Candidate | Skipped]) -> Iterator[Task]:
        for number, item in enumerate(found):
            if number % _FILES_PER_REPORT == 0:
                check_cancelled()
                self._report(len(found))
            entry, data = self._comparison.look(item)
            if entry.content and entry.content not in self._seen and data is None:
                assert isinstance(item, Candidate)
                entry, data = self._comparison.look(item._replace(stamp=""))
            self._entries.append(entry)
            if data is not None and entry.content not in self._seen:
                self._seen.add(entry.content)
                self._parsing += 1
                yield Task(entry.content, entry.path, self._unlocked(entry) or data)

    def _unlocked(self, entry: Entry) -> bytes | None:
        """A PDF that is read again, with OCR or by a newer reader, needs no password twice."""
        kept = original_file(self._previous.folder, entry.content) if self._previous else None
        return kept.read_bytes() if kept and kept.exists() else None

    def _report(self, total: int) -> None:
        self._progress(Progress(Stage.READING, len(self._entries) - self._parsing, total))


def _reusable(entry: Entry) -> bool:
    """A document that failed is tried again: a password, a limit or OCR may have changed."""
    failed_document = entry.reason and file_type(entry.path).category is Category.DOCUMENT
    return bool(entry.content) and not failed_document
