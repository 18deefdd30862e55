"""Refuses paths that an edit must not write: outside the source, in .git, or through a link."""

import os
import re
from pathlib import Path

from codeloupe.planning.editing.blocks import RefusedError

_LONGEST_NAME = 255
# Windows and macOS take several spellings for `.git`.
_GIT_FOLDER = re.compile(r"\.git[. ]*|git~\d", re.IGNORECASE)


def check_path(path: str) -> None:
    parts = path.split("/")
    is_odd = not path.isprintable() or "\\" in path or re.match("[A-Za-z]:", path)
    if is_odd or any(
        part in ("", ".", "..") or len(part.encode()) > _LONGEST_NAME for part in parts
    ):
        raise RefusedError(f"{path!r} is not a relative path to a file inside the source.")
    if any(_GIT_FOLDER.fullmatch(part.partition(":")[0]) for part in parts):
        raise RefusedError(f"{path} is inside .git, which is never edited.")


def file_in(root: Path, path: str) -> Path:
    """Where a path leads, if that is an ordinary file under `root` or room for one."""
    check_path(path)
    file = root.resolve() / path
    if Path(os.path.realpath(file)) != file:
        raise RefusedError(f"{path} is reached through a link, so it is not edited.")
    if (file.exists() and not file.is_file()) or any(up.is_file() for up in file.parents):
        raise RefusedError(f"{path} is a folder, or lies under a file. Name an ordinary file.")
    return file


def content(root: Path, path: str) -> bytes | None:
    file = file_in(root, path)
    return file.read_bytes() if file.exists() else None
