"""Carrying a change into the user's folder: every file, or none."""

import shutil
import uuid
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from codeloupe.errors import CodeloupeError
from codeloupe.planning.editing.paths import content, file_in
from codeloupe.wording import some_of

_LISTED = 8


class Versions(NamedTuple):
    """None where the file does not exist."""

    before: bytes | None
    after: bytes | None


def apply(folder: Path, changes: Mapping[str, Versions]) -> None:
    """A file that has its new content already is passed over, so a killed Apply can be repeated."""
    try:
        now = {path: content(folder, path) for path in changes}
        if changed := [path for path, versions in changes.items() if now[path] not in versions]:
            raise CodeloupeError(
                f"Nothing was applied, because these files changed after the copy was made: "
                f"{some_of(changed, _LISTED)}. Merge the patch yourself, or start the change again."
            )
        waiting = {path: after for path, (_, after) in changes.items() if now[path] != after}
        _swap({file_in(folder, path): data for path, data in waiting.items()})
    except OSError as error:
        raise CodeloupeError(
            f"Nothing was applied, because {error.filename or folder} cannot be written: "
            f"{error.strerror}. Fix that and apply again."
        ) from error


def _swap(contents: Mapping[Path, bytes | None]) -> None:
    """Write everything beside its place first, so that only renames remain, which can be undone."""
    with ExitStack() as tidying, ExitStack() as undoing:
        staged = {}
        for file, data in contents.items():
            new, old = (file.with_name(f".codeloupe-{uuid.uuid4().hex}") for _ in range(2))
            for folder in reversed([up for up in file.parents if not up.exists()]):
                folder.mkdir()
                undoing.callback(folder.rmdir)
            if file.exists():
                tidying.callback(_discard, old)
                shutil.copy2(file, old)
            if data is not None:
                undoing.callback(_discard, new)
                new.write_bytes(data)
                if file.exists():
                    shutil.copymode(file, new)
            staged[file] = new, old
        for file, (new, old) in staged.items():
            if contents[file] is None:
                file.unlink()
            else:
                new.replace(file)
            undoing.callback(_restore, file, old)
        undoing.pop_all()


def _restore(file: Path, old: Path) -> None:
    if old.exists():
        old.replace(file)
    else:
        file.unlink()


def _discard(file: Path) -> None:
    if file.exists():
        file.chmod(0o600)  # Windows does not delete what is read-only
        file.unlink()
