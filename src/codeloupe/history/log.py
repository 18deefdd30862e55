"""Runs `git log` and parses its commits."""

import uuid
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime

from codeloupe.history.model import Author, ChangedFile, Commit, FileStatus
from codeloupe.history.repository import NoHistoryError, Repository
from codeloupe.text.wording import valid_text

# A repository's own configuration could name a program for each of the things switched off here.
_LOG = (
    *("log", "--no-show-signature", "--no-ext-diff", "--no-textconv", "--no-notes", "--no-color"),
    *("--no-merges", "--root", "--encoding=UTF-8", "-z"),
)
_FIELDS = ("%H", "%P", "%aN", "%aI", "%s", "%b")
_STATUSES = {
    "A": FileStatus.ADDED,
    "C": FileStatus.ADDED,
    "D": FileStatus.DELETED,
    "R": FileStatus.RENAMED,
}


def log(
    repository: Repository, *options: str, path: str | None = None
) -> Iterator[tuple[Commit, str]]:
    """Each commit, the newest first, with whatever the options print after it."""
    marker = uuid.uuid4().hex  # a message or a patch can hold any fixed separator
    layout = f"--format={marker}{'%x00'.join(_FIELDS)}%x00"
    paths = () if path is None else ("--", path or ".")
    output = repository.read(*_LOG, layout, *options, repository.head, *paths)
    if output is None:
        raise NoHistoryError(
            "No history: git cannot read it. The repository may be damaged, or a partial clone "
            "that lacks older files."
        )
    for entry in valid_text(output).split(marker)[1:]:
        name, parents, author, date, subject, body, rest = entry.split("\0", len(_FIELDS))
        if parents or not repository.is_shallow:  # a shallow root seems to have written every file
            commit = Commit(
                hash=name, author=author, date=_date(date), subject=subject, body=body.strip()
            )
            yield commit, rest.lstrip("\0\n")


def commits_under(
    repository: Repository, path: str, most: int, follow: bool = False
) -> list[Commit]:
    """The latest commits that touch a folder or a file. Only one file can be followed."""
    renames = ("--follow", "--find-renames") if follow else ("--no-renames",)
    options = ("--name-status", "--relative", f"--max-count={most}", *renames)
    return [
        replace(commit, files=tuple(_changed_files(listing, repository.prefix)))
        for commit, listing in log(repository, *options, path=path)
    ]


def authors_of(commits: Iterable[Commit]) -> tuple[Author, ...]:
    counts = Counter(commit.author for commit in commits)
    return tuple(Author(*item) for item in sorted(counts.items(), key=lambda i: (-i[1], i[0])))


def _changed_files(listing: str, prefix: str) -> Iterator[ChangedFile]:
    fields = iter(listing.split("\0")[:-1])
    for status in fields:
        old_path = prefix + next(fields) if status[0] in "RC" else ""
        path = prefix + next(fields)
        yield ChangedFile(path, _STATUSES.get(status[0], FileStatus.CHANGED), old_path)


def _date(written: str) -> datetime:
    try:
        return datetime.fromisoformat(written)
    except ValueError:  # old importers wrote time zones that do not exist
        return datetime.fromtimestamp(0, UTC)
