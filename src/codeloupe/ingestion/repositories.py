"""Telling whether two origins are one project, however each is spelled."""

import os
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from codeloupe.ingestion.git_remote import Remote, parse_remote
from codeloupe.storage.catalog import SourceKind, SourceRecord

_DEFAULT_PORTS = {"http": 80, "https": 443, "ssh": 22, "git": 9418}


class _Address(NamedTuple):
    host: str
    """Empty for a path on this machine."""
    path: str
    ref: str | None = None


def same_project(one: SourceRecord, other: SourceRecord) -> bool:
    """One folder or file, or any branches of one repository."""
    if {one.kind, other.kind} & {SourceKind.UPLOAD, SourceKind.SAMPLE}:
        return (one.kind, one.origin) == (other.kind, other.origin)
    left, right = _address(one), _address(other)
    if left.host or right.host:
        return (left.host, left.path) == (right.host, right.path)
    return left.path == right.path or _differ_only_in_case(left.path, right.path)


def same_origin(one: SourceRecord, other: SourceRecord) -> bool:
    """One project, read in the same way and at the same branch."""
    same_kind = one.kind is other.kind
    return same_kind and same_project(one, other) and _address(one).ref == _address(other).ref


def _differ_only_in_case(one: str, other: str) -> bool:
    """Paths are stored resolved. A link made since then may lead anywhere, so it does not count."""
    spellings = {unicodedata.normalize("NFC", path).casefold() for path in (one, other)}
    with suppress(OSError):
        return len(spellings) == 1 and Path(one).samefile(other)
    return False


def _address(record: SourceRecord) -> _Address:
    remote = parse_remote(record.origin) if record.kind is SourceKind.GIT else None
    return _remote_address(remote) if remote else _Address("", record.origin)


def _remote_address(remote: Remote) -> _Address:
    url = remote.public_url
    if Path(url).is_absolute():  # a bare repository
        return _Address("", url.removesuffix(f"{os.sep}.git"), remote.ref)
    try:
        parts = urlsplit(url if "://" in url else f"ssh://{url.replace(':', '/', 1)}")
        port = "" if parts.port in (None, _DEFAULT_PORTS.get(parts.scheme)) else f":{parts.port}"
    except ValueError:
        return _Address(url, "", remote.ref)
    if parts.scheme == "file":
        path = os.path.realpath(url2pathname(parts.path))
        return _Address("", path.removesuffix(f"{os.sep}.git"), remote.ref)
    # Hosting services ignore case and the `.git` ending.
    path = unquote(parts.path).casefold().strip("/").removesuffix(".git").rstrip("/")
    return _Address(f"{parts.hostname}{port}", path, remote.ref)
