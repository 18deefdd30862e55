"""Removing a source: what is erased with it, and finishing a removal that was interrupted.

Deleting the catalog's row is the commit point. Nothing is erased before it, so a journal entry
for a source that is still listed is dropped, and one for an unlisted source is carried out.
"""

import logging
from contextlib import ExitStack, suppress
from pathlib import Path

from filelock import Timeout

from codeloupe.errors import StorageError
from codeloupe.jobs import holding
from codeloupe.storage import journal
from codeloupe.storage.catalog import SourceKind
from codeloupe.storage.home import SourceFolder, erase, plain_storage_errors
from codeloupe.storage.store import Store
from codeloupe.text.wording import counted

_log = logging.getLogger(__name__)


def replaced_uploads(folder: SourceFolder) -> Path:
    return folder.uploads.with_suffix(".replaced")


class Removals:
    def __init__(self, store: Store) -> None:
        self._store = store

    def losses(self, name: str) -> list[str]:
        """Everything that removing a source erases, as phrases for a warning."""
        catalog, folder = self._store.catalog, self._store.folder(name)
        record, rows = catalog.get(name), catalog.dependants(name)
        uploads = _count_files(folder.uploads) if record.kind is SourceKind.UPLOAD else 0
        conversations = counted(rows.conversations, "conversation")
        counts = (
            (uploads, "uploaded file", ""),
            (_count_files(replaced_uploads(folder)), "replaced version", " of uploaded files"),
            (rows.answers, "stored answer", f" quoting it, in {conversations}"),
            (rows.cached_answers, "cached answer", ""),
            *(
                (count, "requirement review", f" of {document} traced against {code}")
                for document, code, count in rows.reviews
            ),
            (rows.judgements, "requirement judgement", " by a model"),
            (rows.bid_decisions, "decision", " about the bid, such as owners and corrections"),
            (rows.questionnaire_drafts, "draft", " in questionnaires"),
            (
                rows.approved_answers,
                "approval",
                " in questionnaires, with the sentences that quote it. Your own words are kept",
            ),
            (rows.plans, "plan", ", with any code that was written but not applied"),
            (rows.map_layers, "map layer", " that a model described"),
            (rows.golden_questions, "golden question", " about it"),
            (rows.evaluation_runs, "evaluation run", ""),
            (
                len(catalog.backups_of(name)),
                "backup",
                " of the whole catalog, taken before an upgrade",
            ),
        )
        index = [f"its index of {counted(record.files, 'file')}"] if record.generation else []
        return index + [counted(count, noun) + rest for count, noun, rest in counts if count]

    def remove(self, name: str, keep: Path | None = None) -> None:
        """The caller holds the text lock. `keep` is the generation that will take the name."""
        folder, entry = self._store.folder(name), self._entry(name)
        with plain_storage_errors(f"{name} is still listed."):
            journal.write_atomically(entry, name.encode(), folder)
        try:
            self._store.catalog.delete(name)  # which also ends another process's work on it
        except StorageError as error:
            with suppress(OSError):
                entry.unlink()
            raise StorageError(f"{error} {name} is still listed.") from error
        self._erase_files(name, keep)

    def settle(self, name: str) -> str:
        """Deal with an interrupted removal, and say how. The caller holds the text lock."""
        if not self.is_interrupted(name):
            return ""
        if self._store.catalog.find(name):
            self._entry(name).unlink()
            outcome = "before anything was erased. It is still listed, and can be removed again."
        else:
            self._erase_files(name)
            outcome = "and has now been finished."
        _log.warning(notice := f"The removal of {name} was interrupted {outcome}")
        return notice

    def is_interrupted(self, name: str) -> bool:
        return self._entry(name).exists()

    def recover(self) -> list[str]:
        """Settle every removal that no live process is working on. This never waits."""
        notices = []
        for entry in journal.entries(self._store.home, journal.REMOVAL):
            try:
                with plain_storage_errors(""), suppress(Timeout, FileNotFoundError):
                    notices.append(self._settle_if_free(entry.read_bytes().decode()))
            except StorageError as error:
                _log.warning(notice := f"An interrupted removal cannot be finished yet. {error}")
                notices.append(notice)
        return list(filter(None, notices))

    def _settle_if_free(self, name: str) -> str:
        folder = self._store.folder(name)
        with folder.text_lock().acquire(timeout=0):
            if not self._store.catalog.find(name):
                for lock in (folder.graph_lock(), folder.vector_lock()):
                    with lock.acquire(timeout=0):  # once free, nobody takes it for this source
                        pass
            return self.settle(name)

    def _erase_files(self, name: str, keep: Path | None = None) -> None:
        folder = self._store.folder(name)
        self._store.release(name)
        with plain_storage_errors(f"Some files of {name} remain; the next start erases them."):
            for backup in self._store.catalog.backups_of(name):
                backup.unlink(missing_ok=True)
            erase(folder.uploads)
            erase(replaced_uploads(folder))
            with ExitStack() as locks:
                for lock in (folder.graph_lock(), folder.vector_lock()):
                    locks.enter_context(holding(lock))
                _erase_except(folder.root, keep)
            self._store.collect()  # which deletes its collection on a Chroma server
            self._entry(name).unlink()

    def _entry(self, name: str) -> Path:
        key = self._store.folder(name).root.name
        return journal.entry_file(self._store.home, journal.REMOVAL, key)


def _erase_except(path: Path, keep: Path | None) -> None:
    if keep and path in keep.parents:
        for child in set(path.iterdir()) - {keep}:
            _erase_except(child, keep)
    elif path.is_dir():
        erase(path)
    else:
        path.unlink(missing_ok=True)


def _count_files(folder: Path) -> int:
    return sum(file.is_file() for file in folder.rglob("*"))
