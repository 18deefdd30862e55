"""Finds the git repository that holds a source's history, and reads from it."""

import time
from dataclasses import dataclass
from pathlib import Path

from codeloupe.errors import CodeloupeError
from codeloupe.history.model import Coverage
from codeloupe.ingestion.git_process import Git, GitMissingError
from codeloupe.storage.catalog import SourceKind, SourceRecord
from codeloupe.storage.home import SourceFolder

SHALLOW = (
    "This is a shallow clone, so older commits are missing. `git fetch --unshallow` brings them."
)
_NOT_FETCHED = (
    "No history yet: a git URL is indexed without it. Fetch it in Explore, or with "
    "`codeloupe history SOURCE --fetch`."
)
_NO_COMMITS = "No history: git has no commits for this source, or does not trust its folder."
# A path is never a pattern, and a partial clone must not try to download what it lacks.
_ENVIRONMENT = {"GIT_LITERAL_PATHSPECS": "1", "GIT_NO_LAZY_FETCH": "1"}
_CONFIGURATION = ("log.follow=false", "core.quotePath=false", "grep.fullName=false")


class NoHistoryError(CodeloupeError):
    """The message says why, and is shown as a notice."""

    def __init__(self, reason: str, coverage: Coverage = Coverage.NONE) -> None:
        super().__init__(reason)
        self.coverage = coverage


@dataclass(frozen=True)
class Repository:
    git: Git
    head: str
    """The indexed commit of a git URL, or the commit that a folder has checked out."""
    is_shallow: bool
    prefix: str = ""
    """The folder in the source where git runs, if that is a repository of its own."""

    def read(self, *arguments: str) -> str | None:
        """A command's output, or None if it failed."""
        return _output(self.git, *arguments)

    def text_of(self, path: str) -> str | None:
        is_bare = "GIT_DIR" in self.git.environment
        return self.read("cat-file", "blob", f"{self.head}:{'' if is_bare else './'}{path}")


def open_repository(
    record: SourceRecord, folder: SourceFolder, seconds: float, path: str = ""
) -> Repository:
    """All of its commands share the `seconds`. A `path` may lead into a submodule."""
    deadline = time.monotonic() + seconds
    if record.kind is SourceKind.GIT:
        return _fetched(record, folder.history, deadline)
    if record.kind not in (SourceKind.FOLDER, SourceKind.FILE):
        raise NoHistoryError("No history: samples and uploads have none.")
    root = Path(record.origin) if record.kind is SourceKind.FOLDER else Path(record.origin).parent
    prefix = _nested_repository(root, path)
    if repository := _opened(Git(root / prefix, deadline, environment=_ENVIRONMENT), prefix):
        return repository
    raise NoHistoryError(_NO_COMMITS)


def _fetched(record: SourceRecord, folder: Path, deadline: float) -> Repository:
    git = Git(folder, deadline, environment=_ENVIRONMENT | {"GIT_DIR": str(folder)})
    repository = _opened(git)
    if repository is None or repository.head != record.revision:
        raise NoHistoryError(_NOT_FETCHED, Coverage.NOT_FETCHED)
    return repository


def _nested_repository(root: Path, path: str) -> str:
    for parent in (Path(path), *Path(path).parents)[:-1]:
        inner = root / parent
        if inner.resolve() == inner and (inner / ".git").exists():  # a link could lead outside
            return f"{parent.as_posix()}/"
    return ""


def _opened(git: Git, prefix: str = "") -> Repository | None:
    facts = _output(git, "rev-parse", "--is-shallow-repository", "--verify", "HEAD^{commit}")
    if facts is None:
        return None
    shallow, head = facts.split()
    return Repository(git, head, shallow == "true", prefix)


def _output(git: Git, *arguments: str) -> str | None:
    try:
        outcome = git.run(*arguments, configuration=_CONFIGURATION, cancellable=True)
    except TimeoutError:
        raise NoHistoryError("No history: git took too long to read it.") from None
    except GitMissingError:
        raise NoHistoryError("No history: git is not installed.") from None
    return outcome.output if outcome.succeeded else None
