"""Limiting which local paths an ingest may read, for callers that are not the user's own shell."""

import os
from collections.abc import Sequence
from pathlib import Path
from urllib.request import url2pathname

from codeloupe.errors import CodeloupeError
from codeloupe.ingestion.git_remote import Remote


class LocationNotAllowedError(CodeloupeError):
    """The location would read from this machine, outside the allowed folders."""


def check_allowed(where: Remote | Path | str, folders: Sequence[Path]) -> None:
    if not all(_is_under(path, folders) for path in _local_paths(where)):
        # It does not repeat the location, which may be a mistyped URL with a password.
        raise LocationNotAllowedError(
            "That is neither a remote git URL nor a full path under an allowed folder. "
            "To ingest a local folder over HTTP, list it in CODELOUPE_API_FOLDERS."
        )


def _is_under(path: str, folders: Sequence[Path]) -> bool:
    if not (path.isprintable() and Path(path).is_absolute()):
        return False
    return any(Path(os.path.realpath(path)).is_relative_to(top) for top in folders)


def _local_paths(where: Remote | Path | str) -> list[str]:
    """Every path on this machine from which ingesting could read."""
    if not isinstance(where, Remote):
        return [str(where)]
    if where.url.lower().startswith("file:"):
        rest = where.url.removeprefix("file://").removeprefix("localhost")
        path = url2pathname(rest) if rest.startswith("/") else ""
    elif Path(where.url).is_absolute():
        path = where.url
    else:
        return []
    guesses = (path.rstrip("/") + ending for ending in ("/.git", ".git", ".git/.git"))  # as git's
    return [path, *filter(os.path.lexists, guesses)]
