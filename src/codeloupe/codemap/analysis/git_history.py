"""How often files change and who changes them, from git."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from codeloupe.codemap.model import History
from codeloupe.history.log import authors_of, commits_under
from codeloupe.history.model import Commit
from codeloupe.history.repository import SHALLOW, NoHistoryError, open_repository
from codeloupe.storage.catalog import SourceKind, SourceRecord
from codeloupe.storage.home import SourceFolder
from codeloupe.text.wording import counted

SECONDS = 5
MOST_COMMITS = 2000
_AUTHORS = 3


@dataclass(frozen=True)
class GitLog:
    note: str
    total: int = 0
    commits: dict[str, list[Commit]] = field(default_factory=dict)

    def of(self, files: Iterable[str]) -> History | None:
        commits = {c.hash: c for path in files for c in self.commits.get(path, ())}.values()
        if not commits:
            return None
        busiest = tuple((name, count) for name, count in authors_of(commits)[:_AUTHORS])
        return History(len(commits), max(commit.day for commit in commits), busiest)


def read_log(record: SourceRecord, folder: SourceFolder) -> GitLog:
    if record.kind is SourceKind.FILE:
        return GitLog("No history: the map shows it only for a whole repository or a folder.")
    try:
        repository = open_repository(record, folder, SECONDS)
        commits = commits_under(repository, "", MOST_COMMITS)
    except NoHistoryError as error:
        return GitLog(str(error))
    if not commits:
        reason = SHALLOW if repository.is_shallow else "No commit touches this folder."
        return GitLog(f"No history. {reason}")
    by_path: dict[str, list[Commit]] = defaultdict(list)
    for commit in commits:
        for file in commit.files:
            by_path[file.path].append(commit)
    note = f"History is from {counted(len(commits), 'commit')}"
    note += ", the latest ones." if repository.is_shallow or len(commits) == MOST_COMMITS else "."
    return GitLog(note, len(commits), dict(by_path))
