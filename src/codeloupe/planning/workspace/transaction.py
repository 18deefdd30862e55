"""Carrying a change into the user's folder: every file or none, even if the process is killed.

The change is first recorded in the journal. Each new file is then staged beside its place, and
only when all are staged are they renamed into place.
"""

import stat
import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from pydantic import BaseModel, ConfigDict

from codeloupe.errors import CodeloupeError
from codeloupe.planning.editing.blocks import RefusedError
from codeloupe.planning.editing.paths import content, file_in
from codeloupe.storage import journal
from codeloupe.storage.home import SourceFolder, plain_storage_errors
from codeloupe.text.wording import some_of

_LISTED = 8


class Versions(NamedTuple):
    """None where the file does not exist."""

    before: bytes | None
    after: bytes | None


class Outcome(NamedTuple):
    finished: bool
    """If not, the change was undone."""
    edited: list[str]
    """The files that someone else has changed since. They were left as they are."""


class _Stored(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")


class _File(_Stored):
    path: str
    before: bytes | None
    after: bytes | None
    mode: int | None
    staged: str
    """The name of the temporary file beside it. For a deletion that is an empty marker."""


class Transaction(_Stored):
    """One Apply, as the journal holds it."""

    folder: Path
    head: str
    """The commit that is being applied."""
    files: list[_File]
    new_folders: list[str]
    renaming: bool = False

    @classmethod
    def prepare(cls, folder: Path, head: str, changes: Mapping[str, Versions]) -> Self:
        """Write nothing yet. A file that has its new content already is passed over."""
        try:
            now = {path: content(folder, path) for path in changes}
            files = [
                _File(
                    path=path,
                    before=before,
                    after=after,
                    mode=None if before is None else stat.S_IMODE((folder / path).stat().st_mode),
                    staged=f".codeloupe-{uuid.uuid4().hex}",
                )
                for path, (before, after) in changes.items()
                if now[path] == before != after
            ]
            parents = {up.as_posix() for file in files for up in Path(file.path).parents}
            missing = sorted(up for up in parents if not (folder / up).exists())
        except OSError as error:
            raise _not_applied(folder, error) from error
        if changed := [path for path, versions in changes.items() if now[path] not in versions]:
            raise CodeloupeError(
                f"Nothing was applied, because these files changed after the copy was made: "
                f"{some_of(changed, _LISTED)}. Merge the patch yourself, or start the change again."
            )
        return cls(folder=folder, head=head, files=files, new_folders=missing)

    def run(self, entry: Path, owner: SourceFolder) -> None:
        """The caller deletes the journal's `entry` once it has stored that the plan is applied."""
        self._save(entry, owner)
        try:
            for path in self.new_folders:
                (self.folder / path).mkdir(exist_ok=True)
            for file in self.files:
                _write(self._staged(file), file.after or b"", file.mode)
            self.renaming = True
            self._save(entry, owner)
            self._finish()
        except BaseException as error:
            with plain_storage_errors("Part of the change remains; the next start deals with it."):
                self._undo()
                entry.unlink()
            if isinstance(error, OSError):
                raise _not_applied(self.folder, error) from error
            raise

    def recover(self) -> Outcome:
        """After a kill, finish the change if that overwrites nobody's edit, and else undo it."""
        edited = [
            file.path
            for file in self.files
            if not (self._holds(file, file.before) or self._holds(file, file.after))
        ]
        if self.renaming and all(map(self._can_finish, self.files)):
            with suppress(OSError):  # such as a file that another program holds open
                self._finish()
                return Outcome(True, edited)
        self._undo()
        return Outcome(False, edited)

    def _can_finish(self, file: _File) -> bool:
        try:
            staged = self._staged(file)
        except RefusedError:
            return False
        if not staged.exists():  # it was renamed; if it is as before, the user has reverted it
            return not self._holds(file, file.before)
        is_untouched = self._holds(file, file.before) or self._holds(file, file.after)
        return is_untouched and staged.read_bytes() == (file.after or b"")

    def _finish(self) -> None:
        for file in self.files:
            if not (staged := self._staged(file)).exists():
                continue
            if file.after is None:
                (self.folder / file.path).unlink(missing_ok=True)
                _discard(staged)
            else:
                staged.replace(self.folder / file.path)

    def _undo(self) -> None:
        """It can be run again after any step."""
        for file in self.files:
            with suppress(RefusedError):  # its folder is now a link, which is never followed
                staged, place = self._staged(file), self.folder / file.path
                restored = staged.with_name(f"{staged.name}.old")
                _discard(restored)
                if self.renaming and self._holds(file, file.after):
                    if file.before is None:
                        place.unlink()
                    elif place.parent.is_dir():
                        _write(restored, file.before, file.mode)
                        restored.replace(place)
        # Edited files go last, or after a kill here they would be taken for renamed ones.
        for file in sorted(self.files, key=lambda file: not self._holds(file, file.before)):
            with suppress(RefusedError):
                _discard(self._staged(file))
        for path in reversed(self.new_folders):
            with suppress(OSError):  # it stays if the user has put something in it
                (self.folder / path).rmdir()

    def _holds(self, file: _File, data: bytes | None) -> bool:
        try:
            return content(self.folder, file.path) == data
        except RefusedError:
            return False

    def _staged(self, file: _File) -> Path:
        return file_in(self.folder, Path(file.path).with_name(file.staged).as_posix())

    def _save(self, entry: Path, owner: SourceFolder) -> None:
        with plain_storage_errors("Nothing was applied."):
            journal.write_atomically(entry, self.model_dump_json().encode(), owner)


def _write(file: Path, data: bytes, mode: int | None) -> None:
    journal.write_synced(file, data)
    if mode is not None:
        file.chmod(mode)


def _discard(file: Path) -> None:
    if file.exists():
        file.chmod(0o600)  # Windows does not delete what is read-only
        file.unlink()


def _not_applied(folder: Path, error: OSError) -> CodeloupeError:
    return CodeloupeError(
        f"Nothing was applied, because {error.filename2 or error.filename or folder} cannot be "
        f"written: {error.strerror}. Fix that and apply again."
    )
