"""How often files change and who changes them, from git."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from codeloupe.codemap.model import History
from codeloupe.ingestion.git_process import Git, GitMissingError
from codeloupe.storage.catalog import SourceKind, SourceRecord
from codeloupe.text.wording import counted, valid_text

SECONDS = 5
MOST_COMMITS = 2000
_AUTHORS = 3
# A repository's own configuration could name a program for each of the things switched off here.
_LOG = (
    *("log", "--no-show-signature", "--no-ext-diff", "--no-textconv", "--no-notes", "--no-color"),
    *("--no-merges", "--no-renames", "--name-only", "--relative", "--root", "--encoding=UTF-8"),
    *("-z", "--format=%x01%as %aN", f"--max-count={MOST_COMMITS}", "HEAD", "--", "."),
)


class Commit(NamedTuple):
    number: int
    date: str
    author: str


@dataclass(frozen=True)
class GitLog:
    note: str
    total: int = 0
    commits: dict[str, list[Commit]] = field(default_factory=dict)

    def of(self, files: Iterable[str]) -> History | None:
        commits = {commit for path in files for commit in self.commits.get(path, ())}
        if not commits:
            return None
        authors = Counter(commit.author for commit in commits)
        busiest = sorted(authors.items(), key=lambda item: (-item[1], item[0]))[:_AUTHORS]
        return History(len(commits), max(commit.date for commit in commits), tuple(busiest))


def read_log(record: SourceRecord) -> GitLog:
    if record.kind is SourceKind.GIT:
        return GitLog(
            "No history: a git URL is fetched without it. Clone the repository and add its "
            "folder to see how often each part changes, and who changes it."
        )
    if record.kind is not SourceKind.FOLDER:
        return GitLog("No history: only a folder in a git repository has one.")
    git = Git(Path(record.origin), time.monotonic() + SECONDS)
    try:
        outcome = git.run(*_LOG, configuration=("log.follow=false",))
        shallow = git.run("rev-parse", "--is-shallow-repository").output.strip() == "true"
    except TimeoutError:
        return GitLog(f"No history: git took more than {SECONDS} seconds to list it.")
    except GitMissingError:
        return GitLog("No history: git is not installed.")
    if not outcome.succeeded or not outcome.output:
        return GitLog("No history: git has no commits for this folder.")
    entries = outcome.output.split("\x01")[1:]
    if shallow:  # its oldest commit seems to have written every file
        entries.pop()
    if not entries:
        return GitLog("No history: this is a shallow clone. `git fetch --unshallow` brings it.")
    commits: dict[str, list[Commit]] = defaultdict(list)
    for number, entry in enumerate(entries):
        heading, *paths = valid_text(entry).split("\0")
        date, _, author = heading.partition(" ")
        for path in paths:
            commits[path.lstrip("\n")].append(Commit(number, date, author))
    note = f"History is from {counted(len(entries), 'commit')}"
    note += ", the latest ones." if shallow or len(entries) == MOST_COMMITS else "."
    return GitLog(note, len(entries), dict(commits))
