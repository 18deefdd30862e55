"""One plan's working copy of its source: where it is, its patch, and applying that patch."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from codeloupe.errors import CodeloupeError
from codeloupe.ingestion import git
from codeloupe.ingestion.git_process import Git, GitMissingError
from codeloupe.ingestion.origins import origin_of_record
from codeloupe.ingestion.scan import is_archive
from codeloupe.planning.model import Plan
from codeloupe.planning.records import PlanRecords
from codeloupe.planning.workspace.copier import PACKED, Copier, project_root
from codeloupe.planning.workspace.repository import Repository
from codeloupe.planning.workspace.transaction import Transaction, Versions
from codeloupe.settings import Settings
from codeloupe.storage import journal
from codeloupe.storage.catalog import SourceKind
from codeloupe.storage.home import erase
from codeloupe.storage.store import Store
from codeloupe.text.wording import some_of

_ASKING_SECONDS = 30
_NO_FOLDER = {
    SourceKind.SAMPLE: "The samples are part of Codeloupe's installation",
    SourceKind.GIT: "This source is a git address, not a folder of yours",
    SourceKind.UPLOAD: "This source was uploaded, so Codeloupe does not know your folder",
    SourceKind.FILE: "This source is an archive",
}


def plan_folder(store: Store, plan: Plan) -> Path:
    return store.folder(plan.source).root / "plans" / plan.id


class Workspace:
    def __init__(self, store: Store, plan: Plan) -> None:
        self._store, self._plan_id = store, plan.id
        self._source = source = store.catalog.get(plan.source)
        self._folder = plan_folder(store, plan) / "copy"
        is_folder = source.kind is SourceKind.FOLDER
        # The source may itself be a package, whose name its code imports. Dotted names are ours.
        name = (Path(source.origin).name.lstrip(".") if is_folder else "") or "source"
        # A copy keeps its name when the source moves.
        copies = (found.parent for found in sorted(self._folder.glob("[!.]*/.git")))
        self.repository = Repository(next(copies, self._folder / name))

    @cached_property
    def root(self) -> str:
        """The project's folder within the source. It is empty or ends in a slash."""
        return project_root(self._source.kind, self._store.generation(self._source))

    @property
    def original(self) -> Path | None:
        """The user's own folder, if the source has one."""
        kind, origin = self._source.kind, Path(self._source.origin)
        if kind is SourceKind.FILE and not is_archive(origin.name):
            return origin.parent
        return origin if kind is SourceKind.FOLDER else None

    @property
    def why_no_apply(self) -> str:
        source, folder = self._source, self.original
        if folder is None:
            return f"{_NO_FOLDER[source.kind]}. Download the patch, and use git apply."
        if self.needs_confirming:
            return (
                f"This plan does not record its folder, and {source.name} has been ingested again "
                f"since it was made. Confirm that it is for {folder} before you apply it."
            )
        if folder.resolve() != folder:
            return (
                f"{folder} now leads to {folder.resolve()}. If the project has moved there, ingest "
                f"it under the name {source.name} and say that it has moved."
            )
        return ""

    @property
    def needs_confirming(self) -> bool:
        """Earlier releases did not record a plan's folder, and let any other take its name."""
        made_from = PlanRecords(self._store.database).origin(self._plan_id)
        return self.original is not None and made_from != self._source.origin

    def confirm(self) -> None:
        """The user says that the plan is for the source's present folder."""
        PlanRecords(self._store.database).set_origin(self._plan_id, self._source.origin)

    def create(self, settings: Settings) -> tuple[str, list[str]]:
        """Make a fresh copy. Return its first commit, and what the user should know about it."""
        self.erase()
        where, notices = origin_of_record(self._store, self._source).where, []
        clone = self._folder / ".clone"
        if isinstance(where, git.Remote):
            if (commit := git.clone(where, clone, settings.clone_seconds)) != self._source.revision:
                notices.append(
                    f"The remote has moved on since it was indexed. The patch is for {commit[:12]}."
                )
            where = clone
        copier = Copier(self.repository.folder, self._store.home, settings)
        copier.copy(where, self._source.kind in PACKED, self._source.included)
        erase(clone)
        # dotenv libraries search upwards, and would else load our keys from the home folder.
        (self._folder / ".env").touch()
        if copier.left_out:
            notices.append(
                "The copy lacks what cannot be read, links that lead outside, and ignored files "
                f"that are large or secret: {some_of(sorted(copier.left_out), 8)}."
            )
        return self.repository.start(copier.copied, copier.dependencies), notices

    def erase(self) -> None:
        erase(self._folder)

    def patch(self, base: str, head: str) -> str:
        return self.repository.patch(base, head, self.root, self._prefix())

    @contextmanager
    def applying(self, base: str, head: str) -> Iterator[None]:
        """Write the change. It stays in the journal until the block has stored that it is done."""
        if self.original is None or self.why_no_apply:
            raise CodeloupeError(self.why_no_apply)
        origin_of_record(self._store, self._source)  # says so if the folder is gone
        copy = self.repository
        versions = {
            path: Versions(copy.content(base, path), copy.content(head, path))
            for path in copy.changed(base, head)
        }
        entry = journal.entry_file(self._store.home, journal.APPLY, self._plan_id)
        transaction = Transaction.prepare(self.original, head, versions)
        transaction.run(entry, self._store.folder(self._source.name))
        yield
        entry.unlink()

    def _prefix(self) -> str:
        """In a repository's subfolder, git apply silently skips paths that are not from the top."""
        with suppress(GitMissingError, TimeoutError):
            if self.original:
                asking = Git(self.original, time.monotonic() + _ASKING_SECONDS)
                return asking.run("rev-parse", "--show-prefix").output.removesuffix("\n")
        return ""
