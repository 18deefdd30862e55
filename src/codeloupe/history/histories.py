"""The history of any source. Where there is none, a result says why instead of raising."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from codeloupe.errors import CodeloupeError
from codeloupe.evidence import Symbol
from codeloupe.history import names
from codeloupe.history.definitions import commits_of_definition
from codeloupe.history.log import authors_of, commits_under
from codeloupe.history.model import Commit, CommitSearch, Coverage, History, NameChange
from codeloupe.history.repository import SHALLOW, NoHistoryError, Repository, open_repository
from codeloupe.history.search import CommitIndex
from codeloupe.ingestion import git
from codeloupe.jobs import holding
from codeloupe.settings import Settings
from codeloupe.storage.catalog import SourceKind, SourceRecord
from codeloupe.storage.home import plain_storage_errors
from codeloupe.storage.store import Store
from codeloupe.text.masking import masked
from codeloupe.text.wording import valid_text

_SECONDS = 60
_MOST_LISTED = 2_000
_MOST_SEARCHED = 50_000


class Histories:
    def __init__(self, store: Store, settings: Callable[[], Settings]) -> None:
        self._store = store
        self._settings = settings

    def of_path(self, source: str, path: str = "") -> History:
        """A file, followed through renames, or a folder, or with no path the whole source.

        The path need not exist any more.
        """
        record = self._store.catalog.get(source)
        path = _checked_path(path)
        within = _scope(record) or path
        is_file = any(file.path == within for file in self._store.generation(record).files)
        try:
            repository = self._open(record, within)
            inner = f"{within}/".removeprefix(repository.prefix).rstrip("/")
            commits = commits_under(repository, inner, _MOST_LISTED, follow=is_file)
        except NoHistoryError as error:
            return History(source=source, path=path, coverage=error.coverage, notices=(str(error),))
        return _history(source, path, repository, commits)

    def of_symbol(self, symbol: Symbol) -> History:
        """The commits that touch a definition's lines, followed as they move within their file."""
        source, path = symbol.source, symbol.path
        if symbol.page:
            whole = self.of_path(source, path)
            return replace(whole, notices=(*whole.notices, "This is the whole notebook's history."))
        record = self._store.catalog.get(source)
        generation = self._store.generation(record)
        text = generation.text(generation.file(path))
        try:
            repository = self._open(record, path)
            commits, notices = commits_of_definition(repository, symbol, text, _MOST_LISTED)
        except NoHistoryError as error:
            found = History(source=source, path=path, coverage=error.coverage)
            return replace(found, symbol=symbol, notices=(str(error),))
        found = _history(source, path, repository, commits)
        return replace(found, symbol=symbol, notices=(*found.notices, *notices))

    def search(self, source: str, query: str, k: int = 10) -> CommitSearch:
        """The commits whose message matches, or which added or removed a name in the query."""
        query = valid_text(query).replace("\0", " ").strip()
        if not query or k < 1:
            raise CodeloupeError("Give some words or a name to look for, and ask for 1 or more.")
        record = self._store.catalog.get(source)
        try:
            repository = self._open(record)
            index = self._index(record, repository)
        except NoHistoryError as error:
            return CommitSearch(source=source, coverage=error.coverage, notices=(str(error),))
        changes, name_gaps = _name_changes(repository, index.names_in(query), _scope(record))
        hits = [replace(hit, commit=_masked(hit.commit)) for hit in index.ranked(query, changes, k)]
        gaps = (*_gaps(repository, len(index.commits), _MOST_SEARCHED), *name_gaps)
        coverage = Coverage.PARTIAL if gaps else Coverage.WHOLE
        return CommitSearch(source=source, hits=tuple(hits), coverage=coverage, notices=gaps)

    def fetch(self, source: str) -> None:
        """Download the history of a source that was added by git URL, up to its indexed commit."""
        folder = self._store.folder(self._store.catalog.get(source).name)
        with plain_storage_errors("The index is intact."), holding(folder.text_lock()):
            record = self._store.catalog.get(source)  # it may have been updated or removed
            remote = git.parse_remote(record.origin) if record.kind is SourceKind.GIT else None
            if remote is None or not record.revision:
                raise CodeloupeError(
                    f"{source} was not indexed from a git URL, so there is nothing to fetch."
                )
            seconds = self._settings().clone_seconds
            git.fetch_history(remote, record.revision, folder.history, seconds)

    def _open(self, record: SourceRecord, path: str = "") -> Repository:
        return open_repository(record, self._store.folder(record.name), _SECONDS, path)

    def _index(self, record: SourceRecord, repository: Repository) -> CommitIndex:
        def build() -> CommitIndex:
            return CommitIndex(commits_under(repository, _scope(record), _MOST_SEARCHED))

        if repository.is_shallow:  # it can be deepened under the same head
            return build()
        return self._store.generation(record).derive(f"commits {repository.head}", build)


def _scope(record: SourceRecord) -> str:
    """A single file's history must not show the other files in its folder."""
    return Path(record.origin).name if record.kind is SourceKind.FILE else ""


def _checked_path(typed: str) -> str:
    path = PurePosixPath(valid_text(typed).replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or "\0" in typed:
        raise CodeloupeError(f"{typed!r} is not in the source. Give a path relative to it.")
    return "/".join(path.parts)


def _history(source: str, path: str, repository: Repository, commits: Sequence[Commit]) -> History:
    gaps = _gaps(repository, len(commits), _MOST_LISTED)
    return History(
        source=source,
        path=path,
        commits=tuple(map(_masked, commits)),
        authors=authors_of(commits),
        coverage=Coverage.PARTIAL if gaps else Coverage.WHOLE,
        notices=gaps if commits or gaps else (f"No commit touches {path or source}.",),
    )


def _gaps(repository: Repository, read: int, most: int) -> tuple[str, ...]:
    if read >= most:
        return (f"Only the latest {most:,} commits were read.",)
    return (SHALLOW,) if repository.is_shallow else ()


def _name_changes(
    repository: Repository, wanted: Sequence[str], path: str
) -> tuple[list[dict[Commit, NameChange]], list[str]]:
    changes, gaps = [], []
    for name in wanted:
        try:
            found = names.name_history(repository, name, path)
        except NoHistoryError:
            gaps.append(f"git could not look for {name} in the changes, only in the messages.")
            continue
        changes.append(found.changes)
        if found.is_cut:
            gaps.append(f"Only the latest {names.MOST_COMMITS} changes to {name} were read.")
    return changes, gaps


def _masked(commit: Commit) -> Commit:
    return replace(commit, subject=masked(commit.subject), body=commit.body and masked(commit.body))
